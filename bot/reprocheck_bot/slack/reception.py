"""Storing what people send, so that it can be acknowledged at once however many are sending."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from reprocheck.store.messages import Inbox
from reprocheck_bot.slack.blocks import Json

_STORING = ThreadPoolExecutor(1, "reception")
"""Its own thread, which is never busy with the work on earlier messages."""


class Reception:
    """Whatever arrives during one commit goes into the next."""

    def __init__(self, inbox: Inbox) -> None:
        self._inbox, self._turn = inbox, asyncio.Lock()
        self._waiting: dict[str, Json] = {}
        self._next: asyncio.Task[set[str]] | None = None

    async def store(self, key: str, payload: Json) -> bool:
        """False for a second delivery."""
        is_first = self._waiting.setdefault(key, payload) is payload
        self._next = self._next or asyncio.create_task(self._commit())
        return key in await asyncio.shield(self._next) and is_first

    async def _commit(self) -> set[str]:
        async with self._turn:
            payloads, self._waiting, self._next = self._waiting, {}, None
            return await asyncio.get_running_loop().run_in_executor(_STORING, self._inbox.add_all, payloads)
