"""Each part against a naive version of itself."""

import re
from dataclasses import replace
from itertools import takewhile
from operator import eq

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

from kalends._dating.cell_distributions import CellDistributions, Tails
from kalends._dating.clauses import DatingClauses
from kalends._dating.timeline import Timeline
from kalends._ensemble.coverage import Coverage
from kalends._ensemble.ridge import Ridge
from kalends._ensemble.sparse_rows import SparseRows
from kalends._ensemble.wording import Wording
from kalends._native import core
from kalends._text.shingle_rules import word_rules

WORDS, LETTERS = word_rules(), word_rules(5, "char")
CLAUSES = DatingClauses.of("auto")


def test_new_shingles_count_in_the_norm_and_known_texts_encode_as_learned(drift):
    wording, learned = Wording.learn(drift.texts[:50], LETTERS, 1, False)
    again = wording.encode([*drift.texts[:50], drift.texts[0] + " zzzzz yyyyy", ""])
    assert (again.items.matrix[:50] != learned.items.matrix).nnz == 0
    assert np.allclose(again.scales[:50], learned.scales)
    assert np.allclose(learned.items.matrix @ wording.weights * learned.scales**2, 1)
    assert again.scales[50] < learned.scales[0]
    assert again.scales[51] == 0


@pytest.mark.parametrize("dual", [True, False])
def test_held_out_ridge_equals_refitting(dual, monkeypatch):
    monkeypatch.setattr("kalends._ensemble.ridge.COLUMNS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    features, targets = (random.random((30, size), np.float32) for size in (6, 3))
    gram, folds = features @ features.T, random.integers(15, size=30)
    if dual:
        ridge = Ridge.of_gram(gram.copy(), np.full(30, 0.5), targets)
    else:
        ridge = Ridge.of_features(features, 0.5, targets)
    for row, found in enumerate(ridge.held_out(folds, np.arange(30))):
        kept = folds != folds[row]
        system = gram[kept][:, kept] + 0.5 * np.eye(kept.sum())
        assert np.allclose(
            found, gram[row, kept] @ np.linalg.solve(system, targets[kept]), atol=1e-3
        )


def naive_scores(network, features, context):
    n_features = features.shape[1]
    settings = context @ network[: -n_features * core.N_HIDDEN].reshape(context.shape[1], -1)
    linear, biases, mixing = np.hsplit(settings, [n_features, n_features + core.N_HIDDEN])
    inner = network[-n_features * core.N_HIDDEN :].reshape(n_features, -1)
    hidden = np.maximum(inner.T @ features + biases[:, :, None], 0)
    return (linear[:, None] @ features + mixing[:, None] @ hidden)[:, 0]


def random_training_set(n_cells):
    random = np.random.default_rng(n_cells)
    shapes = (5, 3, n_cells), (5, n_cells), (5, 2), (2, 6 + 7 * core.N_HIDDEN)
    arrays = [random.normal(0, 0.5, shape).astype(np.float32) for shape in shapes]
    return *arrays, random.random((5, n_cells), np.float32)


@pytest.mark.parametrize("n_cells", [1, 6, 16, 41])
def test_pool_predicts_the_softmax_of_its_mean_scores(n_cells, instruction_set):
    features, offsets, context, networks, _ = random_training_set(n_cells)
    scores = np.mean([naive_scores(each, features, context) for each in networks], axis=0)
    found = core.Cells(features, offsets, context).predict(networks, np.array([4, 0, 2]))
    assert np.allclose(found, softmax(scores + offsets, axis=1)[[4, 0, 2]], rtol=1e-4)


@pytest.mark.parametrize("n_cells", [6, 41])
def test_pool_trains_like_adam_on_finite_differences(n_cells):
    features, offsets, context, (start, _), allowed = random_training_set(n_cells)
    batches = np.array([[0, 0, 1, 3], [1, 2, 4, 4], [0, 2, 3, 4]])
    rates, precisions = np.float32([0.02, 0.01, 0.03]), np.full(len(start), 0.3, np.float32)

    def loss(network, rows):
        probabilities = softmax(naive_scores(network, features, context) + offsets, axis=1)
        prior = precisions @ (network - start) ** 2 / 2
        return prior - np.log((probabilities * allowed).sum(axis=1))[rows].mean()

    expected, means, squares = start.astype(float), 0, 0
    for rows, rate in zip(batches, rates, strict=True):
        nudges = 1e-6 * np.eye(len(start))
        slopes = (
            np.array([loss(expected + n, rows) - loss(expected - n, rows) for n in nudges]) / 2e-6
        )
        means, squares = 0.9 * means + 0.1 * slopes, 0.99 * squares + 0.01 * slopes**2
        expected -= rate * means / (np.sqrt(squares) + 1e-6)

    trained = []
    for name in core.instruction_sets():
        core.use_instruction_set(name)
        trained.append(start.copy())
        core.Cells(features, offsets, context).train(
            trained[-1], allowed, batches, rates, precisions
        )
    assert np.allclose(trained[0], expected, atol=2e-4)
    assert (np.array(trained) == trained[0]).all()


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_least_shares_are_those_at_which_intervals_begin_to_hold(level):
    random = np.random.default_rng(0)
    masses, outside = random.dirichlet(np.full(30, 0.3), 300), random.random((300, 2)) ** 4 / 8
    found = CellDistributions(
        Timeline(2 * np.arange(31.0) - 0.5, 1),
        masses,
        Tails(outside, random.uniform(0.3, 1, 300), None),
    )
    years = random.integers(0, 119, 300) / 2
    lower, _, upper = found.intervals(level)
    held = found.least_shares(years) <= level
    assert np.array_equal(held, (lower <= years) & (years <= upper))


@pytest.mark.parametrize("seed", range(20))
def test_surface_counts_match_naive_ones(seed):
    random = np.random.default_rng(seed)
    pieces = [
        *" . .!?,;:()-–—'‘’\"“”«»\n\xa0",
        "et",
        "carta",
        "λόγος",
        "testimonium",
        "12",
        " " * 2,
    ]
    text = "".join(random.choice(pieces, random.integers(1500)))
    words, marks = WORDS.tokens(text), (*",;:?!(", "-–—", "'‘’", '"“”«»')
    lengths = np.array([len(word) for word in words])
    assert core.count_surface(WORDS.cutter, ["", text])[1].tolist() == [
        len(words),
        len(re.findall(r"[.!?]\W*(?:\s|$)", text)),
        *(lengths.sum(), (lengths >= 7).sum(), (lengths >= 10).sum()),
        len(set(words[: core.OPENING_WORDS])),
        *(sum(map(text.count, each)) for each in marks),
    ]


@pytest.mark.parametrize("seed", range(60))
def test_shared_passages_match_a_naive_search(seed):
    random = np.random.default_rng(seed)
    ours, theirs = (
        random.integers(2 + seed % 5, size=random.integers(2 + seed)).tolist() for _ in "ab"
    )
    runs, place = [], 0
    while place + 1 < len(theirs):
        firsts = [n for n in range(len(ours)) if ours[n : n + 2] == theirs[place : place + 2]][:4]
        found = [
            (-len(list(takewhile(bool, map(eq, ours[n:], theirs[place:])))), n, place)
            for n in firsts
        ]
        runs += sorted(found)[:1]
        place += -min(found)[0] - 1 if found else 1
    expected, taken = [], set()
    for negated, first, place in sorted(runs):
        if not taken & (words := set(range(first, first - negated))):
            expected.append([first, place, -negated])
            taken |= words
    found = core.shared_passages(np.array(ours, np.uint64), np.array(theirs, np.uint64), 5)
    assert found.tolist() == expected[:5]


@pytest.mark.parametrize("seed", range(5))
def test_searching_near_stems_finds_every_clause(seed):
    random = np.random.default_rng(seed)
    pieces = [
        "anno",
        "ANNI domini",
        "annus ab",
        "annuatim",
        "Iohanni",
        "annotatio",
        "indictione",
        "vindicta",
        "incarnacionis",
        "milleſimo",
        "Milesima",
        "ducentesimo",
        "in the",
        "twenty-third",
        "year",
        "year of grace",
        "l'an",
        "L’AN",
        "en lan",
        "en\nlan",
        "en\xa0lan",
        "im Jahre",
        "nach Cristes geburte",
        "nach gotes Geburt",
        "λόγος",
        "città",
        "...",
        "\n",
    ]
    pieces += ["et", "testibus", "presentibus"] * 30
    pieces += [
        "annı domini",
        "İNDICTIONE",
        "millesımo",
        "octingentesimo",
        "sōxcentesima",
        "in",
        "the",
    ]
    gaps = np.array([" "] * 9 + ["\u2009", "\f", "\n" + " " * 60, ", ", ""], object)
    texts = [" ".join(random.choice(pieces, random.integers(60))) for _ in range(400)]
    texts = [re.sub(" ", lambda _: gaps[random.integers(len(gaps))], text) for text in texts]
    assert CLAUSES.blank(texts) == replace(CLAUSES, stems={}).blank(texts) != texts


def test_quantiles_invert_the_distribution_function():
    random = np.random.default_rng(0)
    timeline = Timeline.covering(
        np.sort(random.integers(-500, 500, (80, 2))).astype(float), np.ones(80)
    )
    found = CellDistributions(timeline, random.dirichlet(np.ones(len(timeline.widths)), 9))
    shares, no_limits = random.random(4), np.tile([-np.inf, np.inf], (9, 1))
    years = found.quantiles(shares, no_limits)
    assert ((found.below(years - 0.5) <= shares) & (shares <= found.below(years + 0.5))).all()
    ends = np.tile(timeline.years + 0.5, (9, 1))
    assert np.allclose(found.below(ends), found.by_year(no_limits).cumsum(axis=1))


@pytest.mark.parametrize("shape", [0.7, 1, 1.5])
def test_calibration_restores_the_coverage(shape):
    random, size = np.random.default_rng(0), 20_000
    tails = Tails(np.zeros((size, 2)), np.ones(size), None)
    found = CellDistributions(
        Timeline(np.arange(0, 1001.0, 10) - 0.5, 1), np.full((size, 100), 0.01), tails
    )
    known, new = np.floor(1000 * random.beta(shape, shape, (2, size)))
    shares = found.least_shares(known)
    coverage = Coverage.learn(shares, shares, np.ones(size), size)
    calibrated = replace(found, calibration=replace(tails, coverage=coverage))
    for level in (0.5, 0.8, 0.9):
        lower, _, upper = calibrated.intervals(level)
        assert np.mean((lower <= new) & (new <= upper)) == pytest.approx(level, abs=0.02)


@pytest.mark.parametrize(
    "clause",
    [
        "anno domini MCCXXX",
        "Anno regni regis Henrici tercio",
        "millesimo ducentesimo quinto",
        "indictione V",
        "an-\nno domini mille-\nsimo",
        "in[di]ctione V",
        "annᵒ domini MCC",
        "ab incarnatione domini DCCCXL",
        "in the twenty-third year of our reign",
        "in the year of our Lord twelve hundred and ten",
        "l’an de grace mil deux cens",
        "nach Christi geburt drewzehen hundert jar",
    ],
)
def test_dating_clauses_are_blanked_in_place(clause):
    text = f"vixit annos XX testes Petrus. {clause}"
    (read,) = CLAUSES.blank([text])
    assert len(read) == len(text)
    assert read.replace(" ab ", "").rstrip() == "vixit annos XX testes Petrus."


def test_arcsinh_agrees_with_numpy(instruction_set):
    random = np.random.default_rng(0)
    values = (random.normal(size=(37, 101)) * 10 ** random.uniform(-9, 15, 101)).astype(np.float32)
    np.testing.assert_allclose(core.arcsinh(values), np.arcsinh(values), rtol=1e-6, atol=1e-6)
    assert core.arcsinh(np.zeros((0, 3))).shape == (0, 3)


def test_stored_rows_outlast_the_sorting_of_their_matrix():
    matrix = sparse.csr_array(([1.0, 2.0], np.array([1, 0]), np.array([0, 2])), (1, 2))
    rows = SparseRows.of(matrix)
    matrix.sort_indices()
    assert rows.matrix.toarray().tolist() == [[2, 1]]
