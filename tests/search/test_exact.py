import functools
import math

import numpy as np
import pytest
import reference
from copied_texts import corpus, shingles
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from kalends import (
    NeighborIndex,
    Shingler,
    pairwise_distances,
)
from kalends._native import core
from kalends._search import exact

DOCUMENTS = reference.random_texts(1, 1100, vocabulary=60)
QUERIES = [*reference.random_texts(2, 8, vocabulary=90, longest=90), DOCUMENTS[5], "", "zz yy xx"]
SETTINGS = [
    *({"metric": metric, "order": order} for metric in reference.METRICS for order in (1, 2, 3)),
    *({"metric": metric, "idf": True} for metric in reference.METRICS),
    *({"metric": "containment", "idf": idf} for idf in (False, True)),
    *({"metric": metric, "unit": "char", "order": 4} for metric in ("resemblance", "overlap")),
    {"metric": "cosine", "alpha": 0.5, "order": 1},
    {"metric": "cosine", "g": "log", "idf": True, "unit": "char", "order": 2},
    {"metric": "tanimoto", "alpha": 3},
    {"metric": "tanimoto", "g": math.atan},
]


@functools.cache
def expected_distances(number):
    return reference.distances(QUERIES, DOCUMENTS, **SETTINGS[number])


@pytest.mark.parametrize("number", range(len(SETTINGS)), ids=map(str, SETTINGS))
def test_every_path_agrees_with_the_reference(number, instruction_set):
    settings, expected = SETTINGS[number], expected_distances(number)
    matrix = pairwise_distances(QUERIES, DOCUMENTS, **settings)
    assert_allclose(matrix, expected, rtol=0, atol=1e-11)

    index = NeighborIndex(method="exact", **settings).fit(DOCUMENTS)
    assert_array_equal(index.distances(QUERIES), matrix)
    everything = np.tile(np.arange(len(DOCUMENTS)), (len(QUERIES), 1))
    assert_allclose(index.distances(QUERIES, everything), matrix, rtol=0, atol=1e-15)
    for n_neighbors in (1, 10, 150, len(DOCUMENTS)):
        distances, ids = index.kneighbors(QUERIES, n_neighbors)
        assert_array_equal(ids, np.argsort(matrix, axis=1, kind="stable")[:, :n_neighbors])
        assert_array_equal(distances, np.take_along_axis(matrix, ids, axis=1))
    for radius in (0, 0.8, 1):
        for row, ids in zip(matrix, index.radius_neighbors(QUERIES, radius)[1], strict=True):
            assert_array_equal(ids, np.argsort(row, kind="stable")[: (row <= radius).sum()])


@pytest.mark.parametrize("metric", reference.METRICS)
def test_ties_go_to_the_lower_id(metric):
    expected = expected_distances(SETTINGS.index({"metric": metric, "order": 2}))
    ids = NeighborIndex(metric).fit(DOCUMENTS).kneighbors(QUERIES, 40)[1]
    assert_array_equal(ids, reference.nearest(expected, 40)[1])


@pytest.mark.parametrize("settings", SETTINGS[::3], ids=str)
def test_threads_batches_and_instruction_sets_change_no_bit(settings, monkeypatch):
    expected = NeighborIndex(n_jobs=1, **settings).fit(DOCUMENTS).kneighbors()
    monkeypatch.setattr(exact, "MOST_STEP", 20_000)
    for name in core.instruction_sets():
        core.use_instruction_set(name)
        assert_array_equal(
            NeighborIndex(n_jobs=3, **settings).fit(DOCUMENTS).kneighbors(), expected
        )


@pytest.mark.parametrize("settings", SETTINGS[1::3], ids=str)
def test_a_collection_against_itself(settings):
    matrix = pairwise_distances(DOCUMENTS[:300], **settings)
    assert (matrix == matrix.T).all() == (settings.get("metric") != "containment")
    shingling = {key: settings[key] for key in settings.keys() & {"order", "unit"}}
    empty = [not reference.shingle_counts(text, **shingling) for text in DOCUMENTS[:300]]
    assert_array_equal(matrix.diagonal(), empty)

    np.fill_diagonal(matrix, 2)
    ids = NeighborIndex(**settings).fit(DOCUMENTS[:300]).kneighbors()[1]
    assert_array_equal(ids, np.argsort(matrix, axis=1, kind="stable")[:, :10])


@functools.cache
def uneven_counts(seed, n_rows, longest):
    """Rows of very different lengths, with common and rare columns, some of them repeated."""
    rng = np.random.default_rng(seed)
    rows = np.repeat(np.arange(n_rows), (longest ** rng.random(n_rows)).astype(int) - 1)
    columns = (30_000 ** rng.random(len(rows))).astype(int) - 1
    return sparse.csr_array((np.ones(len(rows), int), (rows, columns)), (n_rows, 30_000))


@pytest.mark.parametrize("longest", [12, 400])
@pytest.mark.parametrize(
    "settings",
    [
        *({"metric": metric, "idf": idf} for metric in reference.METRICS for idf in (False, True)),
        {"metric": "containment"},
        {"metric": "cosine", "alpha": 4},
        {"metric": "tanimoto", "g": "log"},
    ],
    ids=str,
)
def test_pruning_and_estimates_lose_no_neighbour(settings, longest, instruction_set):
    ordinary = uneven_counts(1, 5000, longest)
    # Books overflow the estimates of their sums, and copies tie in greater numbers than are
    # worked out one at a time.
    books = sparse.csr_array(np.array([ordinary[start::3].sum(axis=0) for start in range(3)]))
    copied = int(np.diff(ordinary.indptr).argmax())
    documents = sparse.vstack([ordinary, books, ordinary[[copied] * 800]])
    queries = sparse.vstack([uneven_counts(2, 40, longest), books[:1], ordinary[[copied]] * 3])
    index = NeighborIndex(method="exact", **settings).fit(documents)
    matrix = index.distances(queries)
    for n_neighbors in (1, 10, 45):
        distances, ids = index.kneighbors(queries, n_neighbors)
        assert_array_equal(ids, np.argsort(matrix, axis=1, kind="stable")[:, :n_neighbors])
        assert_array_equal(distances, np.take_along_axis(matrix, ids, axis=1))
    for row, ids in zip(matrix, index.radius_neighbors(queries, 0.7)[1], strict=True):
        assert_array_equal(np.sort(ids), np.flatnonzero(row <= 0.7 + 2**-50))
    assert (matrix[:, -800:] == matrix[:, [copied]]).all()

    groups, query_groups = np.arange(matrix.shape[1]) % 2, np.arange(len(matrix)) % 2
    matrix[query_groups[:, None] == groups] = 2
    ids = index.kneighbors(queries, groups=groups, query_groups=query_groups)[1]
    assert_array_equal(ids, np.argsort(matrix, axis=1, kind="stable")[:, :10])


def test_tanimoto_breaks_the_triangle_inequality():
    matrix = pairwise_distances(["a", "a a", "a a a a"], metric="tanimoto", order=1)
    assert_allclose(matrix[[0, 1, 0], [1, 2, 2]], [1 / 3, 1 / 3, 9 / 13])


@pytest.mark.parametrize(
    ("metric", "expected"),
    [("resemblance", 0.5), ("cosine", 1 - 0.5**0.5), ("tanimoto", 0.5), ("overlap", 0)],
)
def test_counters_hold_a_million_words(metric, expected, instruction_set):
    distinct = [reference.word(number) for number in range(140_000)]
    for halves in (distinct, ["a"] * 500_000 + ["b"] * 500_000):
        whole, half = " ".join(halves), " ".join(halves[: len(halves) // 2])
        index = NeighborIndex(metric, order=1).fit([whole, half, *["z"] * 10])
        assert_allclose(index.kneighbors([whole], 2)[0], [[0, expected]], atol=1e-12)


def test_sparse_counts_stand_for_texts():
    counts = Shingler().fit_transform(DOCUMENTS + QUERIES)
    documents, queries = counts[: len(DOCUMENTS)], sparse.coo_array(counts[len(DOCUMENTS) :] * 1.0)
    index = NeighborIndex("cosine").fit(documents)
    assert_array_equal(index.distances(queries), pairwise_distances(QUERIES, DOCUMENTS, "cosine"))
    with pytest.raises(ValueError, match="fitted on a sparse matrix"):
        index.kneighbors(QUERIES)
    with pytest.raises(ValueError, match="whole numbers"):
        index.kneighbors(queries * 0.5)


@pytest.mark.parametrize(
    ("columns", "values"),
    [
        ([2, 0], [1, 2]),
        ([0, 2, 0], [1, 1, 1]),
        ([2, 1, 0], [1, 0, 2]),
        ([0, 2, 0], [2.5, 1, -0.5]),
    ],
)
def test_a_sparse_row_may_be_stored_in_any_way(columns, values):
    documents = sparse.csr_array([[2, 0, 1], [1, 1, 0], [0, 0, 3]])
    query = sparse.csr_array((values, columns, [0, len(columns)]), (1, 3))
    for metric in reference.METRICS:
        index = NeighborIndex(metric).fit(documents)
        assert_array_equal(index.distances(query), index.distances(documents[:1]))
    assert query.indices.tolist() == columns


@pytest.mark.parametrize(
    ("values", "message"),
    [
        *(([1, bad], "whole numbers") for bad in (-1, 0.5, np.nan)),
        *(([1, large], "add up") for large in (2**31 - 1, 2**32 + 1, np.inf)),
    ],
)
def test_a_query_must_hold_counts(values, message):
    index = NeighborIndex().fit(sparse.csr_array([[1, 1]]))
    with pytest.raises(ValueError, match=message):
        index.distances(sparse.csr_array([values]))


def test_empty_collections():
    assert pairwise_distances([]).shape == (0, 0)
    assert pairwise_distances(["a b"], []).shape == (1, 0)
    assert pairwise_distances([], ["a b"]).shape == (0, 1)
    assert pairwise_distances(["", "a"]).tolist() == [[1, 1], [1, 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "jaccard"}, "metric must be one of"),
        ({"alpha": 0}, "alpha must"),
        ({"alpha": float("nan")}, "alpha must"),
        ({"alpha": 500}, "too large"),
        ({"g": "sqrt"}, "g must be None"),
        ({"g": math.cos}, "increasing"),
        ({"g": "log", "alpha": 2}, "not both"),
    ],
)
def test_bad_measures(options, message):
    with pytest.raises(ValueError, match=message):
        pairwise_distances(["a a a a"], **{"metric": "cosine", **options})


def test_containment_is_the_share_of_the_query():
    texts = [*corpus(2, 150), "wbkq wbkr"]
    sets = [shingles(text) for text in texts]
    texts = [text for text, own in zip(texts, sets, strict=True) if len(own) == text.count(" ")]
    sets = [shingles(text) for text in texts]
    truth = 1 - np.array([[len(one & other) / len(one) for other in sets] for one in sets])
    assert_allclose(pairwise_distances(texts, metric="containment"), truth, atol=1e-12)
    index = NeighborIndex(metric="containment").fit(texts)
    assert_allclose(index.kneighbors(texts, 4)[0], np.sort(truth)[:, :4], atol=1e-12)
    assert [*map(len, index.radius_neighbors(texts, 0.33)[1])] == (truth <= 0.33).sum(1).tolist()
    with pytest.raises(ValueError, match="has a direction"):
        index.similar_pairs()
