import numpy as np
import pytest
from synthetic import FILLER, coverage, lexicon, write

from kalends import Dater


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


@pytest.mark.parametrize("size", [2, 3, 5])
def test_a_handful_of_documents_gives_wide_enough_intervals(drift, size):
    shares = []
    for start in range(0, 20 * size, size):
        dater = Dater().fit(drift.texts[start : start + size], drift.years[start : start + size])
        shares.append(coverage(dater.estimate(drift.unseen[:50]), drift.unseen_years[:50]))
    assert np.mean(shares) > 0.87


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


@pytest.mark.parametrize("level", [0.5, 0.8, 0.9])
def test_intervals_cover_as_often_as_they_say(dater, drift, level):
    result = dater.estimate(drift.unseen, level)
    assert coverage(result, drift.unseen_years) == pytest.approx(level, abs=0.07)


def test_an_unfamiliar_archive_gets_wider_intervals(drift):
    random = np.random.default_rng(0)

    def archive_of(number, size):
        years = random.integers(1100, 1280) + random.integers(0, 12, size)
        own = drift.lexicon(40, 100 + number)
        texts = [
            " ".join([*t.split()[:25], *random.choice(own, 12)]) for t in drift.write(years, number)
        ]
        return texts, years

    texts, years = map(np.array, zip(*(archive_of(n, 30) for n in range(24)), strict=True))
    groups = np.repeat(np.arange(18), 25)
    dater = Dater().fit(texts[:18, :25].ravel(), years[:18, :25].ravel(), groups)
    assert dater.group_cv_.mean_error > 1.5 * dater.cv_.mean_error
    familiar, strange = dater.estimate(texts[:18, 25:].ravel()), dater.estimate(texts[18:].ravel())
    assert np.nanmedian(strange.upper - strange.lower) > 2 * np.median(
        familiar.upper - familiar.lower
    )
    assert coverage(strange, years[18:].ravel()) > 0.75
