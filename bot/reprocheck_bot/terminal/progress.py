"""Following a run to its end, with a progress bar."""

import importlib
import time

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from reprocheck.actions.publishing import build_page
from reprocheck.errors import ReprocheckError
from reprocheck.store.checks import Check
from reprocheck.store.lifecycle import State
from reprocheck_bot.conversation.stages.run import describe_progress
from reprocheck_bot.jobs.worker import Worker

_LOOK_SECONDS = 0.1
_LOOKS_PER_TAKEOVER = 20
_LOOKS_BEFORE_WARMING = 10


def follow(worker: Worker, number: int, console: Console) -> Check:
    """If another process has the run, this watches it, and takes over should that process die."""
    try:
        _watch(worker, number, console)
    except KeyboardInterrupt:
        raise ReprocheckError(
            "Interrupted. The answers so far are kept: `reprocheck resume` goes on."
        ) from None
    return build_page(worker.space, worker.space.checks.get(number))


def _watch(worker: Worker, number: int, console: Console) -> None:
    space = worker.space
    check = space.checks.get(number)
    if check.state is State.RUNNING and check.plan:
        columns = (TextColumn("Calls"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
        with Progress(*columns, TextColumn("{task.description}", markup=False), console=console) as bar:
            task = bar.add_task("", total=check.plan.calls(len(space.sets.items(check.draft.item_set))))
            priced, looks = check.plan.route.price is not None, 0
            while check.state is State.RUNNING:
                if looks % _LOOKS_PER_TAKEOVER == 0:
                    worker.take_on(check)
                looks += 1
                # This thread is idle, and the page builder is slow to import.
                if looks == _LOOKS_BEFORE_WARMING:
                    for module in ("mkdocs.commands.build", "reprocheck.archive.pages"):
                        importlib.import_module(module)
                time.sleep(_LOOK_SECONDS)
                check, progress = space.checks.get(number), space.ledgers.progress(number)
                bar.update(
                    task, completed=progress.answered, description=describe_progress(progress, priced=priced)
                )
        worker.wait()
