import _thread
import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import reference
from numpy.testing import assert_array_equal

from kalends import (
    Attributor,
    Dater,
    MinHasher,
    NeighborIndex,
    Shingler,
    pairwise_distances,
)
from kalends._base import parallel
from kalends._native import core
from kalends._search import postings

TEXTS = reference.office_texts(3, 1500)
QUERIES = TEXTS[-20:]
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.mark.parametrize(
    "operation",
    [
        lambda index: index.fit(TEXTS[:100]),
        lambda index: index.add(TEXTS[100:102]),
        lambda index: index.kneighbors(QUERIES, 3),
        lambda index: index.radius_neighbors(QUERIES),
        lambda index: index.distances(QUERIES),
        lambda index: index.distances(QUERIES[:1], [[1, 2]]),
        lambda index: Shingler().tokenize(TEXTS[0]),
        lambda index: MinHasher(n_jobs=1).transform(QUERIES),
    ],
)
def test_each_allocation_can_fail(operation):
    index = NeighborIndex("cosine", 2, "lsh", None, num_perm=4, candidates=20, n_jobs=1)
    index.fit(TEXTS[:100])
    before = index.kneighbors(QUERIES)
    for nth in itertools.count(1):
        core.refuse_allocation(nth)
        try:
            operation(index)
            break
        except MemoryError:
            pass
        finally:
            assert core.refuse_allocation(0) == 0
        assert_array_equal(index.kneighbors(QUERIES), before)
    assert nth > 3


@pytest.mark.parametrize(
    ("kind", "method", "refit"),
    [(Dater, "exact", False), (Dater, "lsh", False), (Attributor, "exact", True)],
)
def test_each_allocation_of_an_estimator_can_fail(kind, method, refit, monkeypatch):
    monkeypatch.setattr("kalends._ensemble.indexed_corpus.MAX_SAMPLE", 20)
    model = kind(method, n_jobs=1).fit(TEXTS[:30], np.arange(30) % 3)
    before = model.estimate(QUERIES).probabilities
    for nth in itertools.count(1):
        core.refuse_allocation(nth)
        try:
            model.fit(TEXTS[:30], np.arange(30) % 3) if refit else model.explain_all(QUERIES[:2])
            break
        except MemoryError:
            pass
        finally:
            assert core.refuse_allocation(0) == 0
        assert_array_equal(model.estimate(QUERIES).probabilities, before)
    assert nth > 20


@pytest.mark.parametrize("method", ["exact", "lsh"])
def test_threads_query_while_another_adds(method):
    index = NeighborIndex(method=method, num_perm=32).fit(TEXTS[:200])
    matrix, finished = pairwise_distances(QUERIES, TEXTS), threading.Event()

    def query():
        while True:
            distances, ids = index.kneighbors(QUERIES)
            assert_array_equal(distances, np.take_along_axis(matrix, ids, axis=1))
            if method == "exact":
                assert_array_equal(distances, np.sort(matrix[:, : ids.max() + 1])[:, :10])
            if finished.is_set():
                return

    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(query) for _ in range(4)]
        for start in range(200, len(TEXTS), 10):
            index.add(TEXTS[start : start + 10])
        finished.set()
    for reader in readers:
        reader.result()
    assert index.kneighbors(QUERIES, 1)[0].max() == 0


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_an_index_that_was_being_added_to():
    index, reading, go_on = NeighborIndex().fit(TEXTS[:500]), threading.Event(), threading.Event()
    expected = NeighborIndex().fit(TEXTS).kneighbors(QUERIES)

    def stalled():
        yield from TEXTS[500:] * 10
        reading.set()
        go_on.wait()

    def in_child():
        assert_array_equal(index.add(TEXTS[500:]).kneighbors(QUERIES), expected)

    adding = threading.Thread(target=index.add, args=[stalled()])
    adding.start()
    reading.wait()
    child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    child.start()
    go_on.set()
    child.join(60)
    adding.join()
    assert child.exitcode == 0


def test_ctrl_c_stops_the_work_and_its_threads(request):
    # Background jobs start with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    begun, n_threads = [], threading.active_count()

    def work(start, stop):
        begun.append(start)
        if start == 5:
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        parallel.run_ranges(work, 100_000, 1, n_jobs=3)
    assert len(begun) < 1000
    assert threading.active_count() == n_threads


@pytest.mark.parametrize("progress", [True, False])
def test_long_work_shows_a_bar_on_a_terminal(progress, monkeypatch, capsys):
    monkeypatch.setattr(parallel, "QUIET_SECONDS", -1)
    monkeypatch.setattr(postings, "STEP_ENTRIES", 10_000)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    NeighborIndex(progress=progress).fit(TEXTS).kneighbors()
    shown = capsys.readouterr().err
    assert all((title in shown) == progress for title in ("Shingling", "Indexing", "Searching"))


@pytest.mark.skipif(sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="caps memory")
def test_limits_are_refused_before_memory_is_taken():
    script = """if True:
        import itertools, resource
        from kalends import MinHasher, NeighborIndex, Shingler, pairwise_distances
        many, huge = ["a b"] * 100_000, "a " * 50_000_001
        index = NeighborIndex(n_jobs=1, method="exact").fit(many)
        with open("/proc/self/statm") as sizes:
            cap = int(sizes.read().split()[0]) * resource.getpagesize() + 200_000_000
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        for call in [
            lambda: Shingler().fit([huge]),
            lambda: Shingler(order=1001).fit(many),
            lambda: NeighborIndex().fit(itertools.repeat("a b", 100_000_001)),
            lambda: NeighborIndex(bands=200, rows=200).fit(many),
            lambda: MinHasher(16_385).transform(many),
            lambda: MinHasher(16_384).transform(many),
            lambda: pairwise_distances(many),
            lambda: index.distances(),
            lambda: index.kneighbors(None, 50_000),
        ]:
            try:
                call()
            except ValueError as error:
                print("the limit is" in str(error))"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.split() == ["True"] * 9, result.stderr
