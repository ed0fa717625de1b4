"""No reported error is flattered by copies."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from synthetic import write

from kalends import Dater, KernelRegressor, PaperAttributor, PaperDater, Shingler, evaluate
from kalends._scoring.copies import holdout_units, number_copies
from kalends._scoring.error_figures import median, score_numbers

YEARS, UNSEEN_YEARS = np.random.default_rng(0).integers(1100, 1301, (2, 200))
TEXTS, UNSEEN = write(YEARS, paired=True), write(UNSEEN_YEARS, seed=1, paired=True)
# Each text again, without its first words.
TWICE = TEXTS + [" ".join(text.split()[3:]) for text in TEXTS]
YEARS_TWICE = np.tile(YEARS, 2)


def test_copies_are_found_and_a_shared_formula_makes_none():
    assert_array_equal(number_copies(TWICE, 1, False), np.tile(np.arange(200), 2))
    assert_array_equal(
        number_copies([t.upper() for t in TEXTS[:9]] + TEXTS[:9], 1, False) % 9, [*range(9)] * 2
    )
    counts = Shingler().fit_transform(TWICE)
    assert_array_equal(number_copies(counts, 1, False), np.tile(np.arange(200), 2))
    formulaic = [f"{TEXTS[0]} {TEXTS[1]} {text}" for text in TEXTS[2:]]
    assert len(set(number_copies(formulaic, 1, False))) == len(formulaic)
    assert number_copies(["one", "two", "one"] * 5000, 1, False).max() == 1


def test_any_number_of_nearly_identical_texts_are_copies():
    # Each has 40 nearer neighbours than the other half of the texts, which are copies all the same.
    halves = [f"{TEXTS[0]} {TEXTS[1]} {end} {n}" for end in ("a b", "c d") for n in range(41)]
    many = [f"{TEXTS[2]} {n}" for n in range(300)]
    assert (
        np.bincount(number_copies(halves + many + TEXTS[3:9], 1, False)).tolist()
        == [82, 300] + [1] * 6
    )


def test_copies_join_one_group_without_chaining_groups():
    groups, copies = np.array([0, 0, 1, 1, 2, 2]), np.array([0, 1, 1, 2, 2, 3])
    assert holdout_units(groups, copies).tolist() == [0, 0, 0, 1, 1, 2]


@pytest.mark.parametrize("cv", [5, "loo", KFold(5, shuffle=True, random_state=0)])
def test_evaluate_holds_copies_out(cv):
    result = evaluate(KernelRegressor(), TWICE, YEARS_TWICE, cv)
    assert result.mean_error > 0.85 * evaluate(KernelRegressor(), TEXTS, YEARS, cv).mean_error
    assert (result.n_with_copies, result.n_beside_copies) == (400, 0)


def test_copies_in_other_groups_are_not_learnt():
    groups = np.r_[np.arange(200) % 4, (np.arange(200) + 1) % 4]
    result = evaluate(KernelRegressor(), TWICE, YEARS_TWICE, groups=groups)
    assert result.mean_error > 0.85 * evaluate(KernelRegressor(), TEXTS, YEARS).mean_error
    with pytest.raises(ValueError, match="two groups hold the same texts"):
        evaluate(KernelRegressor(), TWICE, YEARS_TWICE, groups=np.arange(400) // 200)


def test_copies_are_found_in_a_table_for_any_estimator():
    table = pd.DataFrame({"archive": ["York", "Ely"] * 200, "wording": TWICE})
    columns = make_column_transformer((CountVectorizer(), "wording"))
    result = evaluate(make_pipeline(columns, KNeighborsRegressor(1)), table, YEARS_TWICE)
    assert result.n_with_copies == 400
    assert result.median_error > 5


def test_your_own_folds_are_kept_and_their_copies_counted():
    result = evaluate(KernelRegressor(), TWICE, YEARS_TWICE, [(range(200), range(200, 400))])
    assert result.n_beside_copies == 200
    assert "200 of them had a copy in training" in str(result)


def test_the_kernels_settings_are_chosen_without_copies():
    model = KernelRegressor().fit(TWICE, YEARS_TWICE)
    error = np.abs(model.predict(UNSEEN) - UNSEEN_YEARS).mean()
    assert model.n_neighbors_ > 3
    assert model.cv_loss_ == pytest.approx(error, rel=0.2)


@pytest.mark.parametrize("kind", [Dater, PaperDater])
@pytest.mark.parametrize("times", [1, 2])
def test_reported_errors_and_intervals_are_true_of_unseen_texts(kind, times):
    model = kind().fit(TWICE[: 200 * times], YEARS_TWICE[: 200 * times])
    result = model.estimate(UNSEEN)
    assert model.cv_.mean_error == pytest.approx(
        np.abs(result.estimate - UNSEEN_YEARS).mean(), rel=0.25
    )
    covered = (result.lower <= UNSEEN_YEARS) & (result.upper >= UNSEEN_YEARS)
    assert covered.mean() == pytest.approx(0.9, abs=0.07)


def test_the_papers_estimate_is_kept_whatever_the_interval():
    expected = KernelRegressor().fit(TEXTS, YEARS).predict(UNSEEN)
    np.testing.assert_allclose(PaperDater().fit(TEXTS, YEARS).predict(UNSEEN), expected)


@pytest.mark.parametrize("texts", [[TEXTS[0]] * 6, [TEXTS[0]] * 5 + [TEXTS[1]]])
def test_a_corpus_of_little_but_copies_can_be_fitted(texts):
    years, labels, groups = 1200 + np.arange(6), list("aaabbb"), np.arange(6) % 2
    assert 1200 <= PaperDater().fit(texts, years, groups).predict(texts[:1])[0] <= 1205
    assert PaperAttributor().fit(texts, labels, groups).predict(texts[:1])[0] == "a"


def test_weights_count_like_repeats():
    random = np.random.default_rng(0)
    estimates, repeats = random.normal(size=20), random.integers(1, 4, 20)
    ranges, intervals = np.sort(random.normal(size=(2, 20, 2)))
    ranges[0, 0] = -np.inf
    weighted = score_numbers(estimates, ranges, intervals, repeats.astype(float), within=[1])
    repeated = score_numbers(
        *(np.repeat(a, repeats, 0) for a in (estimates, ranges, intervals)), within=[1]
    )
    for name in vars(weighted).keys() - {"errors"}:
        assert getattr(weighted, name) == pytest.approx(getattr(repeated, name))
    assert median(estimates) == np.median(estimates)


def test_copies_are_found_in_a_table_of_short_texts_for_a_kernel_estimator():
    rows = [(" ".join(text.split()[:4]), 1.0) for text in TEXTS[:40]]
    assert evaluate(KernelRegressor(), rows * 2, np.tile(YEARS[:40], 2)).n_with_copies == 80


def test_copies_are_found_in_a_table_of_texts_without_spaces():
    codes = np.random.default_rng(0).integers(0x4E00, 0x5000, (40, 30))
    table = pd.DataFrame({"wording": ["".join(map(chr, row)) for row in codes] * 2})
    columns = make_column_transformer((CountVectorizer(analyzer="char"), "wording"))
    pipeline = make_pipeline(columns, KNeighborsRegressor(1))
    assert evaluate(pipeline, table, np.tile(YEARS[:40], 2)).n_with_copies == 80
