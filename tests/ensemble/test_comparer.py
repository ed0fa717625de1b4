"""Similarities, neighbours and their weights, against dense products."""

import numpy as np
import pytest
from scipy import sparse

from kalends._ensemble.comparer import Comparer
from kalends._ensemble.neighbors import N_NEIGHBORS, Neighbors
from kalends._ensemble.sparse_rows import SparseRows
from kalends._ensemble.wording import EncodedTexts, Wording


def random_comparer(random, n_rows, width, density, method="exact"):
    """With half its documents in the sample; and the dense sets, weights and cosines."""
    dense = random.random((n_rows, width)) < density * random.random(width) ** 3
    weights = np.ceil(65_535 ** random.random(width) ** 2)
    shared = dense * weights @ dense.T
    scales = (np.where(dense.any(axis=1), shared.diagonal(), np.inf) ** -0.5).astype(np.float32)
    matrix, sizes = sparse.csr_array(dense), dense.sum(axis=1)
    sets = SparseRows(matrix.indptr.astype(np.int64), matrix.indices, width)
    documents = EncodedTexts(sets, scales, sizes, sizes, 0 * sizes)
    comparer = Comparer.build(Wording(None, None, None, weights), documents, n_rows // 2, method, 1)
    return comparer, dense, weights, shared * scales * scales[:, None]


def naive_ridge(cosines, neighbors, strengths):
    weights = np.zeros(neighbors.rows.shape)
    for text, (rows, values) in enumerate(zip(neighbors.rows, neighbors.similarities, strict=True)):
        rows, values = rows[values > 0], values[values > 0]
        system = cosines[np.ix_(rows, rows)] + np.diag(strengths[rows])
        weights[text, : len(rows)] = np.linalg.solve(system, values)
    return weights


@pytest.mark.parametrize("seed", range(12))
def test_comparisons_match_dense_products(seed, instruction_set):
    random = np.random.default_rng(seed)
    n_rows, width = random.integers(1, 40 if seed % 2 else 1500, 2)
    comparer, dense, weights, cosines = random_comparer(random, n_rows, width, random.random())
    documents, native = comparer.documents, comparer.exact.native
    rows, chosen = random.integers(n_rows, size=7), random.integers(n_rows, size=(7, 5))

    similarities = comparer.exact.similarities(documents, rows)
    assert np.allclose(similarities, cosines[rows][:, comparer.exact.rows], atol=1e-6)
    shared = native.shared_with(documents.items.native, rows, chosen)
    assert np.allclose(shared, (dense * weights @ dense.T)[rows[:, None], chosen])
    among = comparer.exact.among(chosen)
    assert np.allclose(among, native.cosines_among(chosen), atol=1e-5)
    assert np.allclose(among, cosines[chosen[:, :, None], chosen[:, None]], atol=1e-5)

    values, columns = random.random(n_rows), np.arange(width)
    sums, counts = native.sum_over_holders(columns, values[comparer.exact.rows])
    assert np.allclose(sums, values @ dense)
    assert (counts == dense.sum(axis=0)).all()

    neighbors = comparer.nearest(documents, rows, comparer.similarities(documents, rows))
    strengths = 0.4 + random.random(n_rows, np.float32)
    for _ in range(2):  # the second time on scratch that the first has used
        found = native.ridge_weights(neighbors.rows, neighbors.similarities, strengths)
        assert np.allclose(found, naive_ridge(cosines, neighbors, strengths), atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_further_documents_are_neighbours_if_they_share_something_rare(seed, monkeypatch):
    monkeypatch.setattr("kalends._ensemble.comparer.MOST_COMPARED", 100)
    monkeypatch.setattr("kalends._ensemble.sparse_rows.ITEMS_AT_ONCE", 500)
    random, rows, folds = np.random.default_rng(seed), np.arange(40), np.arange(600) % 5
    comparer, dense, _, cosines = random_comparer(random, 600, 900, 0.1, "auto")
    rare = dense[:, dense.sum(axis=0) <= 6].astype(int)
    candidates = (rare[rows] @ rare.T > 0) | (np.arange(600) < 100)
    expected = cosines[rows] * candidates * (folds[rows, None] != folds)
    similarities = comparer.similarities(comparer.documents, rows)
    found = comparer.nearest(comparer.documents, rows, similarities, folds, folds[rows])
    assert (found.rows[found.similarities > 0] >= 100).any()
    assert np.allclose(found.similarities, -np.sort(-expected)[:, :N_NEIGHBORS], atol=1e-6)


def test_long_neighbours_are_compared_on_a_sample():
    comparer, dense, weights, cosines = random_comparer(np.random.default_rng(0), 70, 12_000, 1)
    neighbors = Neighbors.best_of(cosines[:3].astype(np.float32), np.arange(70)[None])
    assert 2 < dense[neighbors.rows[0]].sum() / 64_000 < 4
    sampled = dense[:, ::4] * np.sqrt(weights[::4])
    sampled /= np.linalg.norm(sampled, axis=1, keepdims=True)
    strengths = np.full(70, 0.4, np.float32)
    found = comparer.exact.native.ridge_weights(neighbors.rows, neighbors.similarities, strengths)
    assert np.allclose(found, naive_ridge(sampled @ sampled.T, neighbors, strengths), atol=1e-4)


@pytest.mark.parametrize("width", [0, 1, 63, 64, 65, 300, 5000])
@pytest.mark.parametrize("levels", [3, 1000])
def test_neighbours_are_the_most_similar_outside_the_fold(width, levels, instruction_set):
    random = np.random.default_rng(width)
    similarities = random.integers(levels, size=(6, width)) / np.float32(levels - 1)
    similarities = (similarities * (random.random(width) < 0.7)).astype(np.float32)
    rows, folds = random.permutation(width), random.integers(4, size=width)
    own = random.integers(4, size=6)
    neighbors = Neighbors.best_of(similarities, rows[None], folds, own)
    for text, values in enumerate(similarities * (folds[rows] != own[:, None])):
        best = np.lexsort((rows, -values))[: min(np.count_nonzero(values), N_NEIGHBORS)]
        assert neighbors.rows[text, : len(best)].tolist() == rows[best].tolist()
        assert (neighbors.similarities[text] == np.pad(values[best], (0, 64 - len(best)))).all()
        assert len(set(neighbors.rows[text, :width])) == min(width, N_NEIGHBORS)


def test_spreading_is_a_weighted_sum_of_targets():
    random = np.random.default_rng(0)
    targets = random.random((20, 9), np.float32) * (random.random((20, 9)) < 0.3)
    rows, weights = random.integers(20, size=(4, 64)), random.random((4, 64), np.float32)
    found = Neighbors(rows, weights).sum_targets(weights, SparseRows.of(sparse.csr_array(targets)))
    assert np.allclose(found, (weights[:, None] @ targets[rows])[:, 0])
