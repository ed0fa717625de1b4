"""No reported error is flattered by copies."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import KFold
from synthetic import write

from kalends import Dater, KernelRegressor, PaperDater, Shingler, evaluate
from kalends._scoring.copies import holdout_units, number_copies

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
