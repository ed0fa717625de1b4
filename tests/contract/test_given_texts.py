import numpy as np
import pytest
from synthetic import coverage, lexicon, write

from kalends import Dater, RoundedDateWarning, SameWorkWarning, StrayDateWarning, evaluate


def test_a_stray_year_is_reported_and_harmless(small_dater, drift):
    with pytest.warns(StrayDateWarning, match="9999"):
        dater = Dater().fit(drift.texts[:151], np.append(drift.years[:150], 9999))
    assert np.array_equal(dater.predict(drift.unseen), small_dater.predict(drift.unseen))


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
def test_stand_ins_are_set_aside_however_many_they_are(small_dater, drift, year, count):
    with pytest.warns(StrayDateWarning, match=f"in {count} of"):
        dater = Dater().fit(drift.texts[: 150 + count], [*drift.years[:150], *[year] * count])
    assert np.array_equal(dater.predict(drift.unseen), small_dater.predict(drift.unseen))


def test_among_days_a_year_is_the_whole_year(drift):
    days = np.datetime64("1869-01-01") + 5 * (drift.years[:150] - 1100).astype("m8[D]")
    dater = Dater().fit([*drift.texts[:150], drift.texts[150]], [*days.tolist(), 1870])
    assert dater.documents_.ranges[-1] == pytest.approx([1870, 1871], abs=0.002)
    texts = write([1210, 1210], 1)
    result = dater.estimate(texts, limits=[[1869, 1870], [1870, 1870]])
    assert result.estimate == pytest.approx(dater.predict(texts), abs=0.05)
    assert 1870.2 < result.estimate[0] < 1870.8


@pytest.mark.parametrize(
    ("years", "options", "message"),
    [
        ([1200, 1210], {}, "3 texts but 2"),
        ([1200, None, None], {}, "At least 2"),
        (["1200", "c. 1210", "1220"], {}, "parse_date"),
        ([[1, 2], [9, 3], [4, 5]], {}, "Row 1 of years ends in 3"),
        ([[1, 2, 3]] * 3, {}, "shape"),
        ([12000101, 12100101, 12200101], {}, "limit is a span"),
        ([[None, 1], [None, 2], [None, 3]], {}, "open at the same end"),
        (None, {}, "must hold a number"),
        ([1, 2, 3], {"groups": [1]}, "groups"),
        ([1, 2, 3], {"ids": [1]}, "ids"),
    ],
)
def test_bad_labels_are_named(years, options, message):
    with pytest.raises(ValueError, match=message):
        Dater().fit(["a b", "b c", "c d"], years, **options)


def test_too_fine_a_resolution_is_named():
    with pytest.raises(ValueError, match=r"0.5 to 2.5; .* span of 0.02. Give a larger resolution"):
        Dater(resolution=1e-6).fit(["a b", "b c"], [0.5, 2.5])
