"""A worker with no Slack and no archive."""

import signal
import threading

from reprocheck.workspace import Workspace
from reprocheck_bot.incidents import log
from reprocheck_bot.jobs.clock import Clock
from reprocheck_bot.jobs.worker import Worker
from reprocheck_bot.logs import start_logging


def run_worker() -> None:
    start_logging()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with (
        Workspace.from_environment() as space,
        Worker(space, lasting=True, builds=False) as worker,
        Clock(worker),
    ):
        if not space.config.endpoints:
            log.warning(
                "%s names no endpoint, so every run that this worker takes will stop.", space.config_file.path
            )
        log.info("The worker is ready.")
        while not stop.wait(1):
            pass
