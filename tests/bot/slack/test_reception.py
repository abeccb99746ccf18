import asyncio

import pytest

from reprocheck_bot.slack.reception import Reception


@pytest.mark.both_databases
async def test_of_many_deliveries_at_once_each_is_new_once_and_kept_in_order(office, space):
    reception, keys = Reception(space.inbox), ["b", "a", "b", "c", "a"]
    new = await asyncio.gather(*(reception.store(key, {"n": n}) for n, key in enumerate(keys)))
    assert new == [True, True, False, True, False] and not await reception.store("c", {})
    with office.space() as next_process:
        assert next_process.inbox.take_over() == [("b", {"n": 0}), ("a", {"n": 1}), ("c", {"n": 3})]


async def test_a_commit_that_fails_does_not_fail_the_next(space):
    reception = Reception(space.inbox)
    with pytest.raises(TypeError):
        await reception.store("a", {"not JSON": object()})
    assert await reception.store("a", {})
