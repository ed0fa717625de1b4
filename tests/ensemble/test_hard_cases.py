"""Corpora and texts that are not a random split of one clean collection."""

import numpy as np
import pytest
from synthetic import FASHIONS, FILLER, lexicon, write

from kalends import Attributor, Dater, StrayDateWarning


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


def test_a_heap_in_one_year_does_not_date_other_texts(drift):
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
        assert result.expected_error[rows].mean() == pytest.approx(errors[rows].mean(), rel=0.3)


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
