"""Slow work that is done when it is first asked for, and then kept."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import TypeVar

Result = TypeVar("Result")


def once(work: Callable[[], Result]) -> Callable[[], Result]:
    """Requests that arrive while the work runs wait for it, and do not start it again."""
    lock, cached = Lock(), cache(work)

    def result() -> Result:
        with lock:
            return cached()

    return result
