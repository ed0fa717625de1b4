import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from synthetic import write

from kalends import Dater, NoEvidenceWarning


def test_limits_that_contradict_the_wording_are_a_conflict(dater):
    limits = [[1250, None], [1120, None], [None, None], [1900, 1950]]
    result = dater.estimate(write([1130] * 4, seed=3), limits=limits)
    assert result.conflict.tolist() == [True, False, False, True]
    assert result.upper[0] - result.lower[0] > 35


def test_limits_narrow_the_result(dater, drift):
    limits = [[None, 1198], [1202, np.nan], [1290, 1291], [None, None], [1700, 1750]]
    texts = drift.write([1200], seed=3) * 5
    result = dater.estimate(texts, limits=limits)
    assert 1180 < result.estimate[0] <= result.upper[0] <= 1198
    assert 1202 <= result.lower[1] <= result.estimate[1] < 1220
    assert result.probabilities[2, np.isin(result.grid, [1290, 1291])].sum() == pytest.approx(1)
    assert result.estimate[3] == pytest.approx(dater.predict(texts[:1])[0], abs=0.01)
    assert (result.lower[4], result.upper[4]) == (1700, 1750)
    assert result.no_evidence.tolist() == [False, False, False, False, True]
    after = dater.estimate(texts[:1], limits=[[1700, None]])
    assert (after.lower[0], after.upper[0]) == (1700, np.inf)


def test_every_view_of_the_distribution_agrees(dater, drift):
    texts = drift.unseen[:20]
    totals = dater.predict_distribution(texts).cumsum(axis=1)
    assert totals.shape == (20, len(dater.grid_))
    assert np.allclose(totals[:, -1], 1)
    assert np.array_equal(dater.grid_[(totals < 0.5).sum(axis=1)], dater.predict(texts).round())
    lower, upper = dater.predict_interval(texts, 0.8).T[:, :, None]
    held = dater.predict_distribution(texts) * (lower <= dater.grid_) * (dater.grid_ <= upper)
    assert held.sum(axis=1).mean() == pytest.approx(0.8, abs=0.07)
    assert dater.predict(texts[3:4]) == pytest.approx(dater.predict(texts)[3], abs=0.01)
    assert dater.predict_interval([]).shape == (0, 2)


def test_no_evidence_is_flagged_and_has_no_interval(dater, drift):
    english = "We walked down to the harbour and watched the boats come in before the storm. " * 3
    texts = [english, " ".join(drift.fashions[:3]), "", drift.unseen[0]]
    result = dater.estimate(texts)
    assert result.no_evidence.tolist() == [True, True, True, False]
    assert np.isnan([result.lower[:3], result.upper[:3]]).all()
    with pytest.warns(NoEvidenceWarning, match="3 of the 4"):
        dater.predict(texts)
    assert dater.explain("").parallels == dater.explain(english).phrases == []


def test_bad_arguments_are_named(dater):
    with pytest.raises(NotFittedError):
        Dater().predict(["a"])
    with pytest.raises(TypeError, match="one str"):
        dater.predict("a")
    with pytest.raises(ValueError, match="level"):
        dater.predict_interval(["a"], 90)
    with pytest.raises(ValueError, match="limits must have shape"):
        dater.predict(["a", "b"], limits=[1200, 1250])
    with pytest.raises(ValueError, match="regular expression"):
        Dater(dating_clause="(").fit(["a", "b"], [1, 2])
