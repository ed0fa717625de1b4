"""Limit the threads of NumPy's and SciPy's linear algebra (BLAS), which compete with ours."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limits: list[int] = []  # of the calls in progress, on any thread
_usual: list[int] = []  # each library's own number of threads


@cache
def _libraries() -> Any:
    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def blas_threads(most: int) -> Iterator[None]:
    """The setting is the whole process's, so the lowest limit holds until the last call ends."""
    with _lock:
        if not _limits:
            _usual[:] = [library.num_threads for library in _libraries()]
        _limits.append(most)
        _apply()
    try:
        yield
    finally:
        with _lock:
            _limits.remove(most)
            _apply()


def _apply() -> None:
    for library, usual in zip(_libraries(), _usual, strict=True):
        library.set_num_threads(min([usual, *_limits]))
