import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import reference
from numpy.testing import assert_array_equal

from kalends import (
    NeighborIndex,
    pairwise_distances,
)

TEXTS = reference.office_texts(3, 1500)
QUERIES = TEXTS[-20:]
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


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
