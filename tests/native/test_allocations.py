import itertools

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
)
from kalends._native import core

TEXTS = reference.office_texts(3, 150)
QUERIES = TEXTS[-20:]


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
    texts, answers = reference.office_texts(3, 32, passages=6), np.arange(30) % 3
    texts, queries = texts[:30], texts[30:]
    model = kind(method, n_jobs=1).fit(texts, answers)
    before = model.estimate(queries).probabilities
    for nth in itertools.count(1):
        core.refuse_allocation(nth)
        try:
            model.fit(texts, answers) if refit else model.explain_all(queries[:1])
            break
        except MemoryError:
            pass
        finally:
            assert core.refuse_allocation(0) == 0
        assert_array_equal(model.estimate(queries).probabilities, before)
    assert nth > 20
