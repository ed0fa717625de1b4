"""Spread work over threads, in order, with a progress bar and a quick answer to Ctrl-C."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar

import joblib
import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

QUIET_SECONDS = 1.0
TASKS_PER_THREAD = 3

# Counting reads a container's CPU quota from files, which takes longer than a single query.
_available_cores = cache(joblib.cpu_count)


def thread_count(n_jobs: int | None) -> int:
    """None and -1 mean every available CPU, -2 all but one, and so on."""
    if n_jobs is None:
        return _available_cores()
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0; got {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, _available_cores() + 1 + int(n_jobs))


def map_ordered(
    work: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None
) -> Iterator[Result]:
    """`map` on `n_jobs` threads, the caller's among them, reading only a little ahead."""
    n_threads, waiting = thread_count(n_jobs), iter(items)
    opening = list(islice(waiting, 2))
    waiting = chain(opening, waiting)
    if n_threads == 1 or len(opening) < 2:
        yield from map(work, waiting)
        return
    # A pool for each call leaves no thread behind, so forking is safe.
    pool = ThreadPoolExecutor(n_threads - 1)
    tasks: deque[tuple[Future[Result], Item]] = deque()
    try:
        while True:
            fresh = islice(waiting, TASKS_PER_THREAD * n_threads - len(tasks))
            tasks.extend((pool.submit(work, item), item) for item in fresh)
            if not tasks:
                return
            # While the oldest task is running, this thread works on a later one.
            oldest, _ = tasks[0]
            if oldest.done() or not _take_over(work, tasks):
                tasks.popleft()
                yield oldest.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _take_over(work: Callable[[Item], Result], tasks: deque[tuple[Future[Result], Item]]) -> bool:
    """Do the first task that no thread has begun, if there is one."""
    for place, (future, item) in enumerate(tasks):
        if future.cancel():
            done: Future[Result] = Future()
            done.set_result(work(item))
            tasks[place] = done, item
            return True
    return False


def with_progress(
    results: Iterable[Result], title: str | None, total: int | None, size: Callable[[Result], int]
) -> Iterator[Result]:
    """Pass results on, and show a bar once they have kept a person waiting."""
    remaining, done = iter(results), 0
    patience = time.monotonic() + QUIET_SECONDS
    for result in remaining:
        yield result
        done += size(result)
        if title and time.monotonic() > patience:
            break
    else:
        return
    from tqdm import tqdm

    hidden = False if "ipykernel" in sys.modules else None  # None: unless on a terminal
    with tqdm(desc=title, total=total, initial=done, leave=False, disable=hidden, unit="") as bar:
        for result in remaining:
            yield result
            bar.update(size(result))


def map_ranges(
    work: Callable[[int, int], Result],
    n_items: int,
    step: int,
    n_jobs: int | None,
    progress: str | None = None,
) -> Iterator[Result]:
    """The results of `work(start, stop)`, in order. Ctrl-C waits for one step, so keep it short."""

    def work_from(start: int) -> tuple[int, Result]:
        stop = min(start + step, n_items)
        return stop - start, work(start, stop)

    sized = map_ordered(work_from, range(0, n_items, step), n_jobs)
    return (result for _, result in with_progress(sized, progress, n_items, lambda pair: pair[0]))


def run_ranges(
    work: Callable[[int, int], object],
    n_items: int,
    step: int,
    n_jobs: int | None,
    progress: str | None = None,
) -> None:
    """`map_ranges`, for work that writes its own results."""
    deque(map_ranges(work, n_items, step, n_jobs, progress), maxlen=0)
