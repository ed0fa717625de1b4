"""Each part against a naive version of itself."""

import numpy as np
import pytest
from scipy import sparse

from kalends._dating import pool
from kalends._dating.calibration import Calibration
from kalends._dating.clauses import without_clauses
from kalends._dating.lists import SparseRows
from kalends._dating.ridge import Ridge
from kalends._dating.timeline import Timeline
from kalends._dating.wording import LETTERS, Wording
from kalends._native import dating


@pytest.mark.parametrize("seed", range(20))
def test_shared_weights_match_dense_products(seed):
    random = np.random.default_rng(seed)
    n_rows, width = random.integers(1, 40, 2)
    dense = random.random((n_rows, width)) < random.random()
    weights = random.random(width).astype(np.float32)
    expected = dense * weights @ dense.T
    documents = SparseRows.of(sparse.csr_array(dense)).native
    holders = SparseRows.of(sparse.csr_array(dense.T), ascending=True).native
    rows, stops = random.integers(n_rows, size=7), random.integers(n_rows + 1, size=7)
    chosen = random.integers(n_rows, size=(7, 5))

    with_all = dating.shared_with_all(documents, rows, holders, weights, stops)
    assert np.allclose(with_all, expected[rows] * (np.arange(n_rows) < stops[:, None]))
    with_chosen = dating.shared_with_chosen(documents, rows, documents, weights, chosen)
    assert np.allclose(with_chosen, expected[rows[:, None], chosen])
    among = dating.shared_among(documents, weights, chosen)
    assert np.allclose(among, expected[chosen[:, :, None], chosen[:, None]])


@pytest.mark.parametrize(
    ("offsets", "items"),
    [([], []), ([0, 3], [0, 1]), ([0, 5, 2], [0, 1]), ([0, 2], [0, 3]), ([0, 2], [1, 0])],
)
def test_broken_lists_never_reach_c(offsets, items):
    with pytest.raises(ValueError, match=r"offsets|order|outside"):
        dating.Lists(np.array(offsets, np.int64), np.array(items, np.int32), 3, True)


def test_new_shingles_count_in_the_norm_and_known_texts_encode_as_learned(drift):
    wording, learned = Wording.learn(drift.texts[:50], LETTERS, 1, False)
    again = wording.encode([*drift.texts[:50], drift.texts[0] + " zzzzz yyyyy", ""])
    assert (again.shingles.matrix[:50] != learned.shingles.matrix).nnz == 0
    assert np.allclose(again.scales[:50], learned.scales)
    assert np.allclose(learned.shingles.matrix @ wording.weights * learned.scales**2, 1)
    assert again.scales[50] < learned.scales[0]
    assert again.scales[51] == 0


@pytest.mark.parametrize("dual", [True, False])
def test_held_out_ridge_equals_refitting(dual):
    random = np.random.default_rng(0)
    features, targets = (random.random((30, size), np.float32) for size in (6, 3))
    gram, folds = features @ features.T, random.integers(15, size=30)
    if dual:
        ridge = Ridge.of_gram(gram.copy(), np.full(30, 0.5), targets)
    else:
        ridge = Ridge.of_features(features, 0.5, targets)
    for row, found in enumerate(ridge.held_out(folds)):
        kept = folds != folds[row]
        system = gram[kept][:, kept] + 0.5 * np.eye(kept.sum())
        assert np.allclose(
            found, gram[row, kept] @ np.linalg.solve(system, targets[kept]), atol=1e-3
        )


def test_pool_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    network = [random.normal(0, 0.3, shape) for shape in ((2, 3), (4, 3), (2, 4), (2, 4))]
    features, offsets, context = (random.normal(size=s) for s in ((5, 3, 6), (5, 6), (5, 2)))
    allowed = random.random((5, 6))

    def loss():
        probabilities = pool._softmax(pool._score(network, features, context)[0] + offsets)
        return -np.log((probabilities * allowed).sum(axis=1)).mean()

    slopes, before = pool.gradients(network, features, offsets, context, allowed), loss()
    for layer, slope in zip(network, slopes, strict=True):
        for place in np.ndindex(layer.shape):
            layer[place] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(slope[place], abs=1e-5)
            layer[place] -= 1e-6


def test_quantiles_invert_the_distribution_function():
    random = np.random.default_rng(0)
    timeline = Timeline.covering(np.sort(random.integers(-500, 500, (80, 2))).astype(float))
    masses, shares = random.dirichlet(np.ones(len(timeline.widths)), 9), random.random((9, 4))
    assert np.allclose(timeline.below(masses, timeline.quantiles(masses, shares)), shares)
    ends = np.tile(timeline.years + 0.5, (9, 1))
    assert np.allclose(timeline.below(masses, ends), timeline.by_year(masses).cumsum(axis=1))


@pytest.mark.parametrize("shape", [0.7, 1, 2])
def test_calibration_restores_coverage(shape):
    shares = np.random.default_rng(0).beta(shape, shape, 20_000)
    spreads = np.linspace(0, 1, len(shares))
    masses = np.column_stack([shares, 1 - shares])
    calibration = Calibration.learn(spreads, masses, lambda m: m[:, [0, 0]], np.ones(len(shares)))
    mapped = calibration.apply(spreads, masses)[:, 0]
    for level in (0.5, 0.8, 0.9):
        assert np.mean(np.abs(2 * mapped - 1) < level) == pytest.approx(level, abs=0.02)


@pytest.mark.parametrize(
    "clause",
    [
        "anno domini MCCXXX",
        "Anno regni regis Henrici tercio",
        "millesimo ducentesimo quinto",
        "indictione V",
        "ab incarnatione domini DCCCXL",
        "in the twenty-third year of our reign",
        "in the year of our Lord twelve hundred and ten",
        "l’an de grace mil deux cens",
        "nach Christi geburt drewzehen hundert jar",
    ],
)
def test_dating_clauses_are_blanked_in_place(clause):
    text = f"vixit annos XX testes Petrus. {clause}"
    (read,) = without_clauses([text], "auto")
    assert len(read) == len(text)
    assert read.replace(" ab ", "").rstrip() == "vixit annos XX testes Petrus."
