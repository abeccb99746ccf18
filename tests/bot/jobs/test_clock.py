import threading
from types import SimpleNamespace

from reprocheck.store.database import now
from reprocheck_bot.jobs import clock
from reprocheck_bot.jobs.timer import Timer
from tests.support.office import eventually


def test_it_stops_even_when_a_timer_falls_due_at_that_moment(space, monkeypatch):
    sweeping, fired = threading.Event(), []
    ticking = clock.Clock(SimpleNamespace(space=space, builds=False, dispatch=lambda: None))

    def timers(*_, **__):
        sweeping.set()
        eventually(lambda: not ticking._scheduler.running)
        yield Timer("late", now(), lambda: fired.append("late"))

    def start_and_stop():
        with ticking:
            sweeping.wait()

    monkeypatch.setattr(clock, "timers", timers)
    (thread := threading.Thread(target=start_and_stop, daemon=True)).start()
    thread.join(30)
    assert not thread.is_alive() and not fired
