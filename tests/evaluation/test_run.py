"""`evaluate` against folds and scores worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from kernel import naive, samples
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from kalends import Attributor, Dater, KernelClassifier, KernelRegressor, evaluate
from kalends._evaluation import run

TEXTS, YEARS = samples.charters(0, 120)
FOLDS = KFold(4, shuffle=True, random_state=0)
ROWS = np.arange(120)


class Echo(RegressorMixin, BaseEstimator):
    """Answers with X itself, and has the methods of `Dater`."""

    def fit(self, X, y, groups=None, validation=None):
        self.record(X, y, groups, validation)
        return self

    def record(self, *fitted):
        pass

    def predict(self, X):
        return np.asarray(X, dtype=float)

    def predict_interval(self, X, level):
        return self.predict(X)[:, None] + (-10 * level, 10 * level)

    def predict_distribution(self, X):
        raise NotImplementedError


@pytest.fixture
def fits(monkeypatch):
    seen = []
    monkeypatch.setattr(Echo, "record", lambda self, *fitted: seen.append(fitted))
    return seen


def test_any_regressor():
    pipeline = make_pipeline(TfidfVectorizer(), Ridge(solver="lsqr"))
    result = evaluate(pipeline, TEXTS, YEARS, cv=4, period=100)
    misses = cross_val_predict(pipeline, TEXTS, YEARS, cv=FOLDS) - YEARS
    trivial = abs(cross_val_predict(DummyRegressor(), TEXTS, YEARS, cv=FOLDS) - YEARS)
    assert_allclose(result.predictions, YEARS + misses)
    assert_allclose(
        [result.mean_error, result.median_error, result.rmse, result.baseline.mean_error],
        [abs(misses).mean(), np.median(abs(misses)), np.mean(misses**2) ** 0.5, trivial.mean()],
    )
    assert result.within == {10: np.mean(abs(misses) <= 10), 25: np.mean(abs(misses) <= 25)}
    assert result.coverage is result.range_error is None
    assert [period.start for period in result.by_period] == [1000, 1100, 1200]
    last, late = result.by_period[-1], YEARS >= 1200
    assert_allclose(
        [last.n_documents, last.bias, last.mean_error, last.baseline_error],
        [late.sum(), misses[late].mean(), abs(misses[late]).mean(), trivial[late].mean()],
    )
    line = next(line for line in str(result).splitlines() if line.startswith("Mean error"))
    assert line.split()[2:] == [f"{result.mean_error:.1f}", f"{trivial.mean():.1f}"]


def test_ranges_open_ends_and_intervals(fits):
    y = [
        [0, 40],
        [100, 110],
        [90, 100],
        [np.nan, 50],
        [200, np.inf],
        [np.nan] * 2,
        [0, 20],
        [20, 40],
    ]
    answers = [0, 0, 108, 70, 300, 0, 10, np.nan]
    result = evaluate(Echo(), answers, y, cv=[([0, 1], [2, 3, 4, 5, 6, 7])], level=0.8)
    assert_array_equal(fits[0][1], y[:2])
    assert (result.rows.tolist(), result.n_unanswered) == ([2, 3, 4, 6, 7], 1)
    assert_array_equal(result.errors, [13, np.nan, np.nan, 0, 32.5])
    assert result.range_error == (8 + 20 + 0 + 0 + 22.5) / 5
    assert (result.coverage, result.range_coverage) == (2 / 3, 4 / 5)
    assert result.baseline.range_error == (27.5 + 12.5 + 137.5 + 42.5 + 22.5) / 5
    assert "80% interval" in str(result)


def test_other_estimators_train_on_the_middles_of_closed_ranges():
    ranges = YEARS[:, None] + (-5.0, 5.0)
    ranges[0, 0] = np.nan
    split = [(ROWS[:90], ROWS[90:])]
    result = evaluate(KernelRegressor(), TEXTS, ranges, split, kind="range")
    estimates, s = KernelRegressor().fit(TEXTS[1:90], YEARS[1:90]).predict(TEXTS[90:], True)
    assert_allclose(result.predictions, estimates)
    assert_allclose(result.intervals, np.c_[estimates - 1.644854 * s, estimates + 1.644854 * s])
    assert result.range_error == pytest.approx(
        np.maximum(abs(estimates - YEARS[90:]) - 5, 0).mean()
    )


@pytest.mark.parametrize(("cv", "n_fits"), [(3, 3), (50, 8), ("loo", 8), ("three-way", 1)])
def test_groups_are_held_out_whole_and_passed_on(cv, n_fits, fits):
    result = evaluate(Echo(), ROWS, YEARS, cv, groups=[f"archive {row % 8}" for row in ROWS])
    assert len(fits) == n_fits
    for rows, _, groups, _ in fits:
        assert_array_equal(groups, rows % 8)
        assert not set(rows % 8) & set(np.setdiff1d(ROWS, rows) % 8)
    assert len(result.rows) == (15 if cv == "three-way" else 120)


def test_two_groups_are_enough():
    result = evaluate(KernelRegressor(), TEXTS, YEARS, groups=ROWS % 2)
    assert_allclose(
        result.predictions[::2], KernelRegressor().fit(TEXTS[1::2], YEARS[1::2]).predict(TEXTS[::2])
    )


def test_the_three_way_split_has_the_papers_sizes(fits):
    rows = np.arange(3353)
    result = evaluate(Echo(), rows, rows, "three-way")
    ((train, _, _, (validation, _)),) = fits
    assert (len(train), len(validation), len(result.rows)) == (3034, 167, 152)
    assert_array_equal(np.sort(np.r_[train, validation, result.rows]), rows)


@pytest.mark.parametrize("m", [5, None])
def test_leave_one_out_without_refits_equals_refitting(m, monkeypatch):
    monkeypatch.setattr(run, "_MOST_REFITS", 20)
    model, y = KernelRegressor(n_neighbors=m, bandwidth=0.02), np.where(ROWS == 3, np.nan, YEARS)
    texts, years = np.delete(TEXTS[:30], 3), np.delete(YEARS[:30], 3)
    expected = cross_val_predict(model, texts, years, cv=LeaveOneOut())
    calls, fit = [], KernelRegressor.fit
    monkeypatch.setattr(KernelRegressor, "fit", lambda *args: calls.append(fit(*args)))
    result = evaluate(model, TEXTS[:30], y[:30], "loo")
    assert len(calls) == 11
    assert_allclose(result.predictions, expected)
    assert_allclose(result.baseline.errors, abs((years.sum() - years) / 28 - years))


@pytest.mark.parametrize(("count", "options"), [(120, {}), (15, {"bandwidth": "local"})])
def test_a_documents_label_has_no_part_in_its_own_answer(count, options):
    model, changed = KernelRegressor(loss="squared", **options), np.where(ROWS == 5, 1e6, YEARS)
    before, after = (evaluate(model, TEXTS[:count], y[:count], "loo") for y in (YEARS, changed))
    assert before.predictions[5] == after.predictions[5]
    assert_array_equal(before.intervals[5], after.intervals[5])


def test_categories():
    labels = np.array(["early", "middle", "late"])[np.searchsorted([1060, 1130], YEARS)]
    texts = ["nihil commune", *TEXTS[1:]]
    result = evaluate(KernelClassifier(), pd.Series(texts, ROWS[::-1]), pd.Series(labels), FOLDS)
    answers = cross_val_predict(KernelClassifier(fallback=True), texts, labels, cv=FOLDS)
    trivial = cross_val_predict(DummyClassifier(), texts, labels, cv=FOLDS)
    assert (result.n_unanswered, result.predictions[0]) == (1, None)
    assert result.accuracy == np.mean(answers == labels)
    assert result.balanced_accuracy == pytest.approx(balanced_accuracy_score(labels, answers))
    assert result.baseline.accuracy == np.mean(trivial == labels)
    assert_array_equal(result.confusion, confusion_matrix(labels, answers, labels=result.classes))
    assert str(result).splitlines()[-1].split() == ["middle", *map(str, result.confusion[2])]


def test_a_category_seen_only_in_validation_does_no_harm():
    labels = [str(row) if row % 2 else "common" for row in ROWS]
    assert len(evaluate(KernelClassifier(), TEXTS, labels, "three-way").rows) == 5


def test_many_rare_categories_print_as_a_list():
    result = evaluate(KernelClassifier(), TEXTS, (YEARS // 10).astype(int), "loo")
    assert result.accuracy > result.baseline.accuracy
    assert "Most often taken for" in str(result)


def test_dater_and_attributor():
    ranges, split = YEARS[:, None] + (-5.0, 5.0), [(ROWS[:90], ROWS[90:])]
    ranges[0, 0] = np.nan
    result = evaluate(Dater(), TEXTS, ranges, split, level=0.8)
    dater = Dater().fit(TEXTS[:90], ranges[:90])
    assert_allclose(result.predictions, dater.predict(TEXTS[90:]))
    assert_allclose(result.intervals, dater.predict_interval(TEXTS[90:], 0.8))
    result = evaluate(Attributor(), ["", *TEXTS[1:]], np.where(YEARS < 1150, "early", "late"), 2)
    assert result.accuracy > 0.8 > result.baseline.accuracy


def test_date_and_place():
    y = np.column_stack([YEARS, YEARS / 30, (YEARS / 10 + 245) % 360 - 180])
    result = evaluate(KernelRegressor(spherical=True), TEXTS, y, 3)
    date, place = result.components
    assert_allclose(date.errors, abs(result.predictions[:, 0] - YEARS))
    assert_allclose(
        place.errors, list(map(naive.haversine_km, result.predictions[:, 1:], y[:, 1:]))
    )
    assert place.mean_error < place.baseline.mean_error < 1000
    assert "Mean error (km)" in str(result)


def test_precomputed_distances_are_cut_both_ways():
    training, _, t = samples.finds(0, 2)
    theirs, ours = (
        KNeighborsRegressor(metric="precomputed"),
        KernelRegressor("precomputed", 2, 3, 0.2),
    )
    expected = cross_val_predict(clone(theirs), training[0], t, cv=FOLDS)
    assert_allclose(evaluate(theirs, training[0], t, 4).predictions, expected)
    expected = [naive.left_out(training, t, j, [0.2, 0.2], 3) for j in range(30)]
    assert_allclose(evaluate(ours, training, t, "loo").predictions, expected)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": "one text"}, "not one str"),
        ({"X": TEXTS[1:]}, "119 documents but 120 labels"),
        ({"X": [*TEXTS[:-1], None]}, "Text 119 is missing"),
        ({"y": [None] * 120}, "All 120 labels are missing"),
        ({"y": np.c_[YEARS, YEARS]}, "Say what they are"),
        ({"y": np.c_[YEARS, YEARS - 1], "kind": "range"}, "ends before it begins"),
        ({"kind": "range"}, "two columns"),
        ({"kind": "place"}, "latitude"),
        ({"groups": ["one"] * 120}, "at least 2 labelled groups"),
        ({"groups": [1, 2]}, "120 documents but 2 groups"),
        *(({"cv": cv}, "cv") for cv in (1, "all", None, 0.5, [], (ROWS[:9], ROWS[9:]))),
        ({"cv": [(ROWS[:9], ROWS[8:])]}, "Row 8 is in both"),
        ({"level": 90}, "level"),
        ({"within": 10}, "within"),
        ({"period": 0}, "period"),
    ],
)
def test_bad_input(changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        evaluate(KernelRegressor(), **{"X": TEXTS, "y": YEARS} | changes)


@pytest.mark.parametrize("cv", [5, "loo"])
def test_the_baseline_of_equally_common_categories_is_chance(cv):
    result = evaluate(KernelClassifier(n_neighbors=3, bandwidth=0.1), TEXTS, ROWS % 40, cv)
    assert result.baseline.accuracy == 1 / 40
