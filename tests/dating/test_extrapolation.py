import numpy as np
import pytest
from synthetic import FASHIONS, coverage, error, write

from kalends import Dater, evaluate


def test_a_text_from_another_period_is_unfamiliar_and_may_lie_there(drift):
    def fashionable(texts):
        return [" ".join(word for word in text.split() if word in FASHIONS) for text in texts]

    early = drift.years < 1200
    dater = Dater().fit(np.array(fashionable(drift.texts))[early], drift.years[early])
    result = dater.estimate(fashionable(drift.unseen))
    later, within = drift.unseen_years > 1250, drift.unseen_years < 1200
    assert result.unfamiliar[later].mean() > 0.8
    assert result.unfamiliar[within].mean() < 0.08
    assert (result.upper[later] <= 1200).mean() < 0.2
    assert np.nanmedian((result.upper - result.lower)[within]) < 40


def test_a_later_batch_is_noticed_and_its_intervals_are_open():
    random = np.random.default_rng(0)
    years, within, later = (
        random.integers(*each) for each in [(1100, 1201, 300), (1100, 1201, 50), (1215, 1235, 50)]
    )
    texts, asked = write(years), write(later, 1)
    alone, dater = Dater().fit(texts, years), Dater().fit(texts, years, undated=asked)
    assert [shift.subject for shift in dater.shifts_] == ["wording", "later"]
    assert Dater().fit(texts, years, undated=write(within, 2)).shifts_ == alone.shifts_ == []
    result, before = dater.estimate(asked), alone.estimate(asked)
    assert coverage(result, later) > 0.9
    assert result.estimate.max() <= 1200
    assert np.nanmedian(result.lower) > 1150
    assert result.expected_error.mean() > 2 * before.expected_error.mean()
    # The batch says nothing of the dated documents, nor of a text that cannot be later.
    assert np.isfinite(dater.judge(int(np.abs(years - 1170).argmin())).estimates.upper[0])
    assert np.nanmax(dater.estimate(asked, limits=[[None, 1190]] * 50).upper) <= 1190


def test_no_year_outside_the_period_is_invented(small_dater, drift):
    result = small_dater.estimate([*drift.unseen, *write([1000, 1400] * 10, 3), ""], level=0.99)
    years = np.concatenate([result.lower, result.estimate, result.upper, result.grid])
    first, last = small_dater.documents_.span
    assert first <= years[np.isfinite(years)].min() < years[np.isfinite(years)].max() <= last
    assert np.isnan([result.lower[-1], result.upper[-1]]).all()


@pytest.mark.parametrize("appendix", [1000, 150.5])
def test_a_running_number_is_not_used_where_no_known_document_has_one_like_it(
    small_dater, drift, appendix
):
    order = np.argsort(drift.years[:150])
    texts, years = np.array(drift.texts)[order], drift.years[order]
    known = {"no": np.arange(150) + 1000 * (np.arange(150) >= 75) * (appendix < 1000)}
    asked = {"no": appendix + np.arange(400)}
    dater = Dater().fit(texts, years, covariates=known)
    assert np.array_equal(
        dater.predict(drift.unseen, covariates=asked), dater.predict(drift.unseen)
    )
    told = Dater().fit(texts, years, None, None, known, drift.unseen, asked)
    assert "no" in [shift.subject for shift in told.shifts_]
    assert told.cv_.mean_error == pytest.approx(error(told, drift), rel=0.25)
    assert error(told, drift) < 1.1 * error(small_dater, drift)
    extras = {"covariates": known, "undated": drift.unseen, "undated_covariates": asked}
    tested = evaluate(Dater(), texts, years, **extras)
    assert tested.mean_error == pytest.approx(error(told, drift), rel=0.3)
    in_one_table = Dater().fit(
        [*texts, *drift.unseen],
        [*years, *[None] * 400],
        covariates={"no": [*known["no"], *asked["no"]]},
    )
    assert [shift.subject for shift in in_one_table.shifts_] == ["no"]
