"""Limit the threads of NumPy's and SciPy's linear algebra (BLAS), which compete with ours.

After each product they spin for a while. So a whole fit keeps to one, and only a long
factorisation within it asks for more.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limits: dict[object, int] = {}  # of the calls in progress, on any thread
_usual: list[int] = []  # each library's own number of threads


@cache
def _libraries() -> Any:
    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def blas_threads(most: int) -> Iterator[None]:
    """The setting is the whole process's, so the latest call that has not ended decides."""
    call = object()
    with _lock:
        if not _limits:
            _usual[:] = [library.num_threads for library in _libraries()]
        _limits[call] = most
        _apply()
    try:
        yield
    finally:
        with _lock:
            del _limits[call]
            _apply()


def _apply() -> None:
    for library, usual in zip(_libraries(), _usual, strict=True):
        library.set_num_threads(min(usual, next(reversed(_limits.values()), usual)))
