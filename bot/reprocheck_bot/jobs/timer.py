"""Something that is due."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Timer:
    """Its action must be safe to repeat, and must take away its own reason to fire."""

    name: str
    due: dt.datetime
    action: Callable[[], object]
    check: int | None = None
    """Set where a command may fire it for one check alone."""
