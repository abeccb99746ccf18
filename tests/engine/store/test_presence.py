import datetime as dt

import pytest

from reprocheck.store import presence
from reprocheck.store.database import now

pytestmark = pytest.mark.both_databases


@pytest.fixture
def wait(monkeypatch):
    """Moves the time on. Nobody beats but those who are named."""
    time = now()
    monkeypatch.setattr(presence, "now", lambda: time)
    monkeypatch.setattr(presence.Presence, "_keep_beating", lambda _: None)

    def wait(seconds, *beating):
        nonlocal time
        for _ in range(seconds // 5):
            time += dt.timedelta(seconds=5)
            for process in beating:
                process._beat()

    return wait


@pytest.mark.parametrize("folder", ["workers", "another-machine"])
def test_a_process_is_silent_once_it_alone_has_stopped_beating(wait, space, folder):
    with space.presence as us, presence.Presence(space.database, space.home / folder) as other:
        wait(25, us)
        assert us.of(other.id) == "alive"
        wait(10, us)
        assert us.of(other.id) == "silent"
    assert us.of(other.id) == "dead"


def test_after_an_outage_the_others_get_time_to_beat_again(wait, space):
    with space.presence as us, presence.Presence(space.database, space.home / "another-machine") as other:
        wait(60)
        assert us.of(other.id) == "alive"
        wait(10, us)
        assert us.of(other.id) == "alive"
        wait(15, us)
        assert us.of(other.id) == "silent"
