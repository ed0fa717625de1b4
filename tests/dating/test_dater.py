import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from threadpoolctl import threadpool_info, threadpool_limits

import kalends
from kalends import Dater, NoEvidenceWarning
from kalends._base.blas import blas_threads
from kalends._ensemble import comparer, indexed_corpus


def error(dater, drift):
    return np.abs(dater.predict(drift.unseen) - drift.unseen_years).mean()


def coverage(result, years):
    return np.mean(((result.lower <= years) & (years <= result.upper))[~result.no_evidence])


def test_it_dates_well_and_knows_how_well(dater, drift):
    assert error(dater, drift) < 8
    assert dater.cv_.mean_error == pytest.approx(error(dater, drift), rel=0.2)
    assert dater.group_cv_ is None
    assert len(dater.cv_.predictions) == len(drift.texts)


@pytest.mark.parametrize("level", [0.5, 0.8, 0.9])
def test_intervals_cover_as_often_as_they_say(dater, drift, level):
    result = dater.estimate(drift.unseen, level)
    assert coverage(result, drift.unseen_years) == pytest.approx(level, abs=0.07)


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


def test_labels_unrelated_to_the_texts_are_not_learned(drift):
    dater = Dater().fit(drift.texts, np.random.default_rng(0).permutation(drift.years))
    assert dater.cv_.mean_error > 46
    assert coverage(dater.estimate(drift.unseen), drift.unseen_years) > 0.83


def test_two_peaks_stay_two_peaks(drift):
    # The same fashions come round again after three centuries.
    years = drift.years + 300 * (np.arange(500) % 2)
    dater = Dater().fit(drift.texts, years)
    shares = dater.predict_distribution(drift.write([1200] * 20, seed=5)).mean(axis=0)
    early, between, late = (shares[abs(dater.grid_ - y) < 40].sum() for y in (1200, 1350, 1500))
    assert min(early, late) > 0.3
    assert between < 0.02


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


def test_ranges_open_ends_and_bce(drift):
    random = np.random.default_rng(0)
    ranges = drift.years[:, None] - 1250.0 + random.integers(0, 25, (500, 2)) * [-1, 1]
    ranges[:40, 0], ranges[40:80, 1], ranges[80:90] = np.nan, np.inf, np.nan
    dater = Dater().fit(drift.texts, ranges)
    assert np.abs(dater.predict(drift.unseen) + 1250 - drift.unseen_years).mean() < 9.7
    assert len(dater.cv_.ids) == 490
    first = dater.explain(drift.texts[0]).parallels[0]
    assert (first.id, first.earliest, first.latest) == (0, None, ranges[0, 1])


@pytest.mark.parametrize("factor", [0.3, 8])
def test_it_scales_to_the_span(dater, drift, factor):
    scaled = Dater().fit(drift.texts, np.round(drift.years * factor))
    errors = np.abs(scaled.predict(drift.unseen) / factor - drift.unseen_years)
    assert errors.mean() == pytest.approx(error(dater, drift), rel=0.1)


@pytest.mark.parametrize(("opening", "rule"), [("anno domini", "auto"), ("etous", r"etous \w+")])
def test_dating_clauses_do_not_flatter(dater, drift, opening, rule):
    names = drift.lexicon(301, 7)
    texts = [
        f"{t} {opening} {names[y - 1000]}" for t, y in zip(drift.texts, drift.years, strict=True)
    ]
    careful = Dater(dating_clause=rule).fit(texts, drift.years)
    assert careful.cv_.mean_error == pytest.approx(dater.cv_.mean_error, rel=0.02)
    # In texts of one length, a word that only one year has would mark them as passages of a work.
    texts = [text + " et" * (number % 9) for number, text in enumerate(texts)]
    naive = Dater(dating_clause=None).fit(texts, drift.years)
    assert naive.cv_.mean_error < 0.7 * dater.cv_.mean_error


@pytest.mark.parametrize("words_cut", [0, 6])
def test_copies_do_not_flatter(dater, drift, words_cut):
    copies = [" ".join(text.split()[words_cut:]) for text in drift.texts]
    doubled = Dater().fit(drift.texts + copies, np.tile(drift.years, 2))
    assert doubled.cv_.mean_error > 0.9 * dater.cv_.mean_error
    assert coverage(doubled.estimate(drift.unseen), drift.unseen_years) > 0.84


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


def test_no_evidence_is_flagged_and_has_no_interval(dater, drift):
    english = "We walked down to the harbour and watched the boats come in before the storm. " * 3
    texts = [english, " ".join(drift.fashions[:3]), "", drift.unseen[0]]
    result = dater.estimate(texts)
    assert result.no_evidence.tolist() == [True, True, True, False]
    assert np.isnan([result.lower[:3], result.upper[:3]]).all()
    with pytest.warns(NoEvidenceWarning, match="3 of the 4"):
        dater.predict(texts)
    assert dater.explain("").parallels == dater.explain(english).phrases == []


def test_explanations_point_into_both_texts(dater, drift):
    borrowed = " ".join(drift.texts[7].split()[5:30])
    early, late = " ".join(drift.fashions[60:64]), " ".join(drift.fashions[530:534])
    text = f"Œ 𝔄 {early}, {borrowed.upper()}; {late}."
    explanation = dater.explain(text)
    parallel = explanation.parallels[0]
    assert (parallel.id, parallel.earliest) == ("doc-7", drift.years[7])
    passage = parallel.passages[0]
    assert text[passage.start : passage.end] == passage.text == borrowed.upper()
    assert parallel.text[passage.parallel_start : passage.parallel_end] == borrowed
    phrases = explanation.phrases
    assert all(text[each.start : each.end] == each.text for each in phrases)
    assert dater.explain_all([drift.unseen[0], text])[1].parallels[0].passages == parallel.passages


def test_phrase_history_peaks_when_the_word_was_in_fashion(dater, drift):
    word = drift.fashions[300]
    history = dater.phrase_history(word.upper())
    assert abs(history.grid[history.share.argmax()] - 1200) < 25
    assert len(history.ids) == sum(word in text.split() for text in drift.texts)
    assert not dater.phrase_history(word[:-1]).share.any()
    with pytest.raises(ValueError, match="no words"):
        dater.phrase_history("...")


@pytest.mark.parametrize("sample", [500, 300])
def test_outliers_find_misdated_documents(drift, monkeypatch, sample):
    monkeypatch.setattr(indexed_corpus, "MAX_SAMPLE", sample)
    years, wrong = drift.years.copy(), np.flatnonzero(drift.years < 1150)[:4]
    years[wrong] += 130
    outliers = Dater().fit(drift.texts, years).outliers(0.98)
    assert {each.id for each in outliers[:5]} >= set(wrong)
    assert all(not each.lower <= each.earliest <= each.upper for each in outliers)


@pytest.mark.parametrize(
    ("method", "sample", "compared"),
    [("lsh", 500, 500), ("exact", 499, 500), ("auto", 400, 500), ("auto", 400, 499)],
)
def test_accuracy_does_not_jump_where_the_method_changes(
    dater, drift, monkeypatch, method, sample, compared
):
    monkeypatch.setattr(comparer, "MOST_COMPARED", compared)
    monkeypatch.setattr(indexed_corpus, "MAX_SAMPLE", sample)
    other = Dater(method).fit(drift.texts, drift.years, groups=np.arange(500) % 3)
    assert error(other, drift) == pytest.approx(error(dater, drift), rel=0.1)


@pytest.mark.parametrize(("sample", "compared"), [(200, 200), (100, 200), (100, 150)])
def test_saving_and_pickling_change_nothing(drift, tmp_path, monkeypatch, sample, compared):
    monkeypatch.setattr(comparer, "MOST_COMPARED", compared)
    monkeypatch.setattr(indexed_corpus, "MAX_SAMPLE", sample)
    dater, texts = Dater().fit(drift.texts[:200], drift.years[:200]), drift.unseen[:9]
    expected = dater.predict_distribution(texts)
    dater.save(tmp_path / "model")
    for copy in kalends.load(tmp_path / "model"), pickle.loads(pickle.dumps(dater)):
        assert np.array_equal(copy.predict_distribution(texts), expected)
        assert copy.explain(texts[0]) == dater.explain(texts[0])
        assert copy.outliers(0.9) == dater.outliers(0.9)


def test_threads_change_nothing(dater, drift):
    threaded = clone(dater).set_params(n_jobs=2).fit(drift.texts, drift.years)
    assert np.allclose(threaded.predict(drift.unseen), dater.predict(drift.unseen), atol=0.5)


@pytest.mark.parametrize("size", [2, 3, 6, 20])
def test_a_handful_of_documents_is_enough_to_lean_the_right_way(drift, size):
    years = np.linspace(1100, 1300, size).round()
    texts = drift.write(years)
    result = Dater().fit(texts, years).estimate([texts[0][:-60], texts[-1][60:]])
    assert result.estimate[0] < 1160
    assert result.estimate[1] > 1240


@pytest.mark.parametrize("method", ["auto", "lsh"])
@pytest.mark.parametrize(
    ("texts", "years"),
    [
        (["a b c", "a b d", "e f"], [1200] * 3),
        (["one text"] * 80, [1200, 1210] * 40),
        (["a", "b", "..."], [1200, 1210, 1900]),
        (["a b", "b c"], [[None, 1200], [1210, None]]),
    ],
)
def test_degenerate_corpora_give_sound_answers(texts, years, method):
    dater = Dater(method).fit(texts, years, groups=np.arange(len(texts)) % 2)
    result = dater.estimate([*texts[:2], "new words"])
    assert np.allclose(result.probabilities.sum(axis=1), 1)
    assert (np.abs(result.estimate - 1205) < 10).all()
    assert np.isfinite([dater.cv_.mean_error, dater.group_cv_.coverage]).all()
    assert len(dater.explain_all(texts)) == len(texts)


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


def test_the_charters_are_dated_within_ten_years(charters):
    train, test = ([row for row in charters if row["split"] == s] for s in ("train", "test"))
    ranges = [[row["year_min"], row["year_max"]] for row in train]
    dater = Dater().fit([row["text"] for row in train], ranges)
    result, years = dater.estimate([row["text"] for row in test]), [row["year"] for row in test]
    assert np.abs(result.estimate - years).mean() < 9.7
    assert coverage(result, np.array(years)) == pytest.approx(0.9, abs=0.025)


def test_overlapping_calls_leave_blas_threads_as_they_were():
    def counts():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    with threadpool_limits(3, "blas"):
        first, second = blas_threads(1), blas_threads(2)
        first.__enter__()
        assert counts() == {1}
        with second:
            assert counts() == {2}
            first.__exit__(None, None, None)
            assert counts() == {2}
        assert counts() == {3}


@pytest.mark.parametrize("kind", [Dater, kalends.Attributor])
def test_hundreds_of_near_copies_can_be_fitted(drift, kind):
    words = drift.texts[0].split()
    texts = [" ".join(words[: len(words) - number % 10]) for number in range(1000)]
    model = kind().fit(texts, 1100 + np.arange(1000) % 10)
    comparer = (model._fitted.model if kind is Dater else model._fitted).ensemble.corpus.comparer
    gram = comparer.exact.similarities(comparer.documents)
    assert np.abs(gram - gram.T).max() < 1e-6
    assert np.abs(model.predict(texts[:10]) - np.arange(1100, 1110)).max() < 1
