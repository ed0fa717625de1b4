"""Corpora and texts that are not a random split of one clean collection."""

import numpy as np
import pytest
from synthetic import FASHIONS, FILLER, lexicon, write

from kalends import (
    Attributor,
    Dater,
    RoundedDateWarning,
    SameWorkWarning,
    StrayDateWarning,
    evaluate,
)
from kalends._dating.dater import DateModel


def coverage(result, years):
    return np.mean(((result.lower <= years) & (years <= result.upper))[~result.no_evidence])


def error(dater, drift):
    return np.abs(dater.estimate(drift.unseen).estimate - drift.unseen_years).mean()


@pytest.fixture(scope="module")
def few(drift):
    return Dater().fit(drift.texts[:150], drift.years[:150])


@pytest.mark.parametrize("rows", ["sorted", "reversed", "twice"])
def test_order_and_repeats_change_nothing(few, drift, rows):
    order = np.argsort(drift.years[:150])
    order = {"sorted": order, "reversed": order[::-1], "twice": np.r_[order, order[:90]]}[rows]
    other = Dater().fit(np.array(drift.texts)[order], drift.years[order])
    assert np.array_equal(*(each.predict_distribution(drift.unseen) for each in (few, other)))
    assert other.cv_.mean_error == pytest.approx(few.cv_.mean_error)


def test_order_changes_no_attribution(drift):
    texts, labels = np.array(drift.texts[:150]), (drift.years[:150] // 50).astype(str)
    order = np.argsort(labels)
    found = [
        Attributor().fit(texts[rows], labels[rows]).predict_proba(drift.unseen)
        for rows in (order, order[::-1])
    ]
    assert np.array_equal(*found)


def test_many_damaged_copies_do_not_flatter(drift):
    random = np.random.default_rng(0)
    texts = [
        " ".join(word for word in text.split() if random.random() > 0.05)
        for text in drift.texts[:80] * 12
    ]
    dater = Dater().fit(texts, np.tile(drift.years[:80], 12))
    assert dater.cv_.mean_error > 0.75 * error(dater, drift)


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


def test_a_bare_formula_spans_the_years_in_which_it_was_used():
    formula = "sciant presentes et futuri quod ego dedi concessi et confirmavi"
    result = Dater().fit([formula] * 500, np.linspace(1100, 1300, 500).round()).estimate([formula])
    assert result.estimate[0] == pytest.approx(1200, abs=5)
    assert [result.lower[0], result.upper[0]] == pytest.approx([1110, 1290], abs=8)


def test_passages_of_a_new_work_get_intervals_that_hold():
    def passages(years, seed):
        own_words = lexicon(6 * len(years), seed).reshape(-1, 6)
        texts = write(np.repeat(years, 5), seed)
        return [f"{text} {' '.join(own_words[n // 5])}" for n, text in enumerate(texts)]

    years, unseen = np.random.default_rng(0).integers(1100, 1301, (2, 80))
    dater = Dater().fit(passages(years, 10), np.repeat(years, 5), np.repeat(np.arange(80), 5))
    result = dater.estimate(passages(unseen, 11))
    assert coverage(result, np.repeat(unseen, 5)) > 0.85
    assert result.unfamiliar.mean() < 0.1


def test_a_formula_that_undated_texts_lack_is_found_and_ignored(few, drift):
    digits = lexicon(30, 20).reshape(3, 10)
    spelt = [
        " ".join(digits[place, int(digit)] for place, digit in enumerate(str(year)[1:]))
        for year in drift.years[:150]
    ]
    texts = [f"{text} gegeben {year} jare" for text, year in zip(drift.texts, spelt, strict=False)]
    dater = Dater().fit(texts, drift.years[:150], undated=drift.unseen[:60])
    assert {"gegeben", "jare"} <= set(dater.formula_words_)
    assert dater.cv_.mean_error == pytest.approx(few.cv_.mean_error, rel=0.1)
    assert not Dater().fit(drift.texts, drift.years, undated=drift.unseen[:60]).formula_words_


def test_many_documents_of_one_year_do_not_date_other_texts(drift):
    heap = write([1150] * 600, seed=5)
    dater = Dater().fit(heap + drift.texts[:60], np.append([1150] * 600, drift.years[:60]))
    assert coverage(dater.estimate(drift.unseen), drift.unseen_years) > 0.8


def test_limits_that_contradict_the_wording_are_a_conflict(dater):
    limits = [[1250, None], [1120, None], [None, None], [1900, 1950]]
    result = dater.estimate(write([1130] * 4, seed=3), limits=limits)
    assert result.conflict.tolist() == [True, False, False, True]
    assert result.upper[0] - result.lower[0] > 35


def test_a_stray_year_is_reported_and_harmless(few, drift):
    with pytest.warns(StrayDateWarning, match="9999"):
        dater = Dater().fit(drift.texts[:151], np.append(drift.years[:150], 9999))
    assert np.array_equal(dater.predict(drift.unseen), few.predict(drift.unseen))


@pytest.mark.parametrize("size", [2, 3, 5])
def test_a_handful_of_documents_gives_wide_enough_intervals(drift, size):
    shares = []
    for start in range(0, 20 * size, size):
        dater = Dater().fit(drift.texts[start : start + size], drift.years[start : start + size])
        shares.append(coverage(dater.estimate(drift.unseen[:50]), drift.unseen_years[:50]))
    assert np.mean(shares) > 0.87


def test_a_script_without_spaces_is_dated_from_its_characters(few, drift):
    def unspaced(texts):
        return ["".join(chr(0xE01 + ord(c) % 40) for c in t.replace(" ", "")) for t in texts]

    dater = Dater().fit(unspaced(drift.texts[:150]), drift.years[:150])
    result = dater.estimate(unspaced(drift.unseen))
    assert result.no_evidence.mean() < 0.02
    assert np.abs(result.estimate - drift.unseen_years).mean() < 2 * error(few, drift)


def test_expected_errors_follow_each_texts_difficulty():
    def some_vague(years, seed):
        random = np.random.default_rng(seed)
        vague = np.arange(len(years)) % 2 == 0
        texts = write(years + vague * random.normal(0, 25, len(years)), seed)
        marks = " ".join(FILLER[:15])
        return [f"{t} {marks}" if v else t for t, v in zip(texts, vague, strict=True)], vague

    years, unseen_years = np.random.default_rng(0).integers(1100, 1301, (2, 800))
    unseen, vague = some_vague(unseen_years, 1)
    result = Dater().fit(some_vague(years, 0)[0], years).estimate(unseen)
    errors = np.abs(result.estimate - unseen_years)
    assert result.expected_error[vague].mean() > 2 * result.expected_error[~vague].mean()
    for rows in np.split(np.argsort(result.expected_error), 4):
        # It is learnt from held-out documents, which have fewer neighbours than a new text has.
        assert 0.85 < result.expected_error[rows].mean() / errors[rows].mean() < 1.5


def test_a_fragment_gets_an_interval_that_holds(dater, drift):
    result = dater.estimate([" ".join(text.split()[:16]) for text in drift.unseen])
    assert coverage(result, drift.unseen_years) > 0.85


def test_a_held_out_year_is_not_found_by_its_absence(drift):
    """One work a year, in wording that says little about the time."""
    random, words = np.random.default_rng(0), drift.lexicon(300, 5)

    def write(years):
        places = (years[:, None] - 1900) / 2 + random.normal(0, 40, (len(years), 30))
        return [" ".join(words[n] for n in row) for row in places.astype(int) + 100]

    words, years = [*words, *words], np.repeat(np.arange(1900, 1980), 12)
    dater = Dater().fit(write(years), years, groups=years)
    error = np.abs(dater.predict(write(years)) - years).mean()
    assert dater.group_cv_.mean_error == pytest.approx(error, rel=0.2)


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


def test_no_year_outside_the_period_is_invented(few, drift):
    result = few.estimate([*drift.unseen, *write([1000, 1400] * 10, 3), ""], level=0.99)
    years = np.concatenate([result.lower, result.estimate, result.upper, result.grid])
    first, last = few.documents_.span
    assert first <= years[np.isfinite(years)].min() < years[np.isfinite(years)].max() <= last
    assert np.isnan([result.lower[-1], result.upper[-1]]).all()


@pytest.mark.parametrize("appendix", [1000, 150.5])
def test_a_running_number_is_not_used_where_no_known_document_has_one_like_it(few, drift, appendix):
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
    assert error(told, drift) < 1.1 * error(few, drift)
    extras = {"covariates": known, "undated": drift.unseen, "undated_covariates": asked}
    tested = evaluate(Dater(), texts, years, **extras)
    assert tested.mean_error == pytest.approx(error(told, drift), rel=0.3)
    in_one_table = Dater().fit(
        [*texts, *drift.unseen],
        [*years, *[None] * 400],
        covariates={"no": [*known["no"], *asked["no"]]},
    )
    assert [shift.subject for shift in in_one_table.shifts_] == ["no"]


def test_passages_without_groups_are_held_out_together():
    def passages(years, seed):
        names, random = lexicon(8 * len(years), seed).reshape(-1, 8), np.random.default_rng(seed)
        texts = write(np.repeat(years, 8), seed)
        return [
            " ".join([t, *random.choice(names[n // 8], 4 + n % 9)]) for n, t in enumerate(texts)
        ]

    years, unseen = np.random.default_rng(0).choice(np.arange(1100, 1301), (2, 50), replace=False)
    texts, truth = passages(years, 10), np.repeat(unseen, 8)
    with pytest.warns(SameWorkWarning, match="400 documents are passages of 50 works"):
        dater = Dater().fit(texts, np.repeat(years, 8))
    real = np.abs(dater.estimate(passages(unseen, 11)).estimate - truth).mean()
    assert dater.cv_.mean_error == pytest.approx(real, rel=0.3)
    assert dater.judge(0).left_out == list(range(8))
    with pytest.warns(SameWorkWarning) as caught:
        tested = evaluate(Dater(), texts, np.repeat(years, 8))
    assert len(caught) == 1
    assert tested.mean_error == pytest.approx(real, rel=0.4)


@pytest.mark.parametrize("n_exact", [0, 1, 100])
def test_rounded_years_are_read_as_ranges(drift, n_exact):
    years = np.where(
        np.arange(500) < n_exact, drift.years, drift.years.clip(max=1299) // 50 * 50 + 25
    )
    with pytest.warns(RoundedDateWarning, match="steps of 50"):
        dater = Dater().fit(drift.texts, years)
    assert coverage(dater.estimate(drift.unseen), drift.unseen_years) > 0.8


@pytest.mark.parametrize("year", [1, 2000, 9999])
@pytest.mark.parametrize("count", [4, 5, 8, 100])
def test_stand_ins_are_set_aside_however_many_they_are(few, drift, year, count):
    with pytest.warns(StrayDateWarning, match=f"in {count} of"):
        dater = Dater().fit(drift.texts[: 150 + count], [*drift.years[:150], *[year] * count])
    assert np.array_equal(dater.predict(drift.unseen), few.predict(drift.unseen))


def test_the_headline_is_over_all_dated_documents_as_in_evaluate(drift):
    random = np.random.default_rng(0)
    ranges = (
        drift.years[:, None]
        + random.integers(1, 60, (500, 2)) * [-1, 1] * (np.arange(500) > 40)[:, None]
    )
    cv, tested = Dater().fit(drift.texts, ranges).cv_, evaluate(Dater(), drift.texts, ranges)
    assert cv.mean_error == pytest.approx(tested.mean_error, rel=0.1)
    assert cv.mean_error > 1.5 * cv.precise_error


def test_among_days_a_year_is_the_whole_year(drift):
    days = np.datetime64("1869-01-01") + 5 * (drift.years[:150] - 1100)
    dater = Dater().fit([*drift.texts[:150], drift.texts[150]], [*days.tolist(), 1870])
    assert dater.documents_.ranges[-1] == pytest.approx([1870, 1871], abs=0.002)
    texts = write([1210, 1210], 1)
    result = dater.estimate(texts, limits=[[1869, 1870], [1870, 1870]])
    assert result.estimate == pytest.approx(dater.predict(texts), abs=0.05)
    assert 1870.2 < result.estimate[0] < 1870.8


def test_without_the_latest_documents_nothing_is_dated_after_the_rest():
    years = np.random.default_rng(0).integers(1100, 1301, 700)
    texts, kept = write(years), years <= 1265
    reduced = Dater().fit(texts, years).without(np.flatnonzero(~kept))
    fresh, later = Dater().fit(np.array(texts)[kept], years[kept]), write([1275] * 50, 1)
    assert np.array_equal(reduced.estimate(later).estimate, fresh.estimate(later).estimate)


def test_cv_estimate_and_judge_apply_the_same_corrections(drift, monkeypatch):
    def all_in_the_first_cell(self, answers, options):
        masses = np.zeros_like(answers.probabilities)
        masses[:, 0] = 1
        return answers._replace(probabilities=masses)

    monkeypatch.setattr(DateModel, "corrected", all_in_the_first_cell)
    dater = Dater().fit(drift.texts[:150], drift.years[:150])
    judged = dater.judge(int(np.argsort(drift.years[:150])[100])).estimates.estimate
    for found in dater.cv_.predictions, dater.predict(drift.unseen), judged:
        assert found.max() < drift.years[:150].min() + 5
