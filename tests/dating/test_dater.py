import pickle

import numpy as np
import pytest
from sklearn.base import clone
from synthetic import coverage, error, lexicon, write

import kalends
from kalends import Dater, evaluate
from kalends._dating.dater import DateModel
from kalends._ensemble import comparer, indexed_corpus


def test_it_dates_well_and_knows_how_well(dater, drift):
    assert error(dater, drift) < 8
    assert dater.cv_.mean_error == pytest.approx(error(dater, drift), rel=0.2)
    assert dater.group_cv_ is None
    assert len(dater.cv_.predictions) == len(drift.texts)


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


@pytest.mark.parametrize("words_cut", [0, 6])
def test_copies_do_not_flatter(dater, drift, words_cut):
    copies = [" ".join(text.split()[words_cut:]) for text in drift.texts]
    doubled = Dater().fit(drift.texts + copies, np.tile(drift.years, 2))
    assert doubled.cv_.mean_error > 0.9 * dater.cv_.mean_error
    assert coverage(doubled.estimate(drift.unseen), drift.unseen_years) > 0.84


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


def test_the_charters_are_dated_within_ten_years(charters):
    train, test = ([row for row in charters if row["split"] == s] for s in ("train", "test"))
    ranges = [[row["year_min"], row["year_max"]] for row in train]
    dater = Dater().fit([row["text"] for row in train], ranges)
    result, years = dater.estimate([row["text"] for row in test]), [row["year"] for row in test]
    assert np.abs(result.estimate - years).mean() < 9.7
    assert coverage(result, np.array(years)) == pytest.approx(0.9, abs=0.025)


@pytest.mark.parametrize("kind", [Dater, kalends.Attributor])
def test_hundreds_of_near_copies_can_be_fitted(drift, kind):
    words = drift.texts[0].split()
    texts = [" ".join(words[: len(words) - number % 10]) for number in range(1000)]
    model = kind().fit(texts, 1100 + np.arange(1000) % 10)
    comparer = (model._fitted.model if kind is Dater else model._fitted).ensemble.corpus.comparer
    gram = comparer.exact.similarities(comparer.documents)
    assert np.abs(gram - gram.T).max() < 1e-6
    assert np.abs(model.predict(texts[:10]) - np.arange(1100, 1110)).max() < 1


def test_many_damaged_copies_do_not_flatter(drift):
    random = np.random.default_rng(0)
    texts = [
        " ".join(word for word in text.split() if random.random() > 0.05)
        for text in drift.texts[:80] * 12
    ]
    dater = Dater().fit(texts, np.tile(drift.years[:80], 12))
    assert dater.cv_.mean_error > 0.75 * error(dater, drift)


def test_a_script_without_spaces_is_dated_from_its_characters(small_dater, drift):
    def unspaced(texts):
        return ["".join(chr(0xE01 + ord(c) % 40) for c in t.replace(" ", "")) for t in texts]

    dater = Dater().fit(unspaced(drift.texts[:150]), drift.years[:150])
    result = dater.estimate(unspaced(drift.unseen))
    assert result.no_evidence.mean() < 0.02
    assert np.abs(result.estimate - drift.unseen_years).mean() < 2 * error(small_dater, drift)


def test_the_headline_is_over_all_dated_documents_as_in_evaluate(drift):
    random = np.random.default_rng(0)
    ranges = (
        drift.years[:, None]
        + random.integers(1, 60, (500, 2)) * [-1, 1] * (np.arange(500) > 40)[:, None]
    )
    cv, tested = Dater().fit(drift.texts, ranges).cv_, evaluate(Dater(), drift.texts, ranges)
    assert cv.mean_error == pytest.approx(tested.mean_error, rel=0.1)
    assert cv.mean_error > 1.5 * cv.precise_error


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


def test_three_years_of_news_are_dated_to_the_week():
    stories, random = lexicon(2300, 30), np.random.default_rng(0)
    days, unseen_days = random.integers(0, 1096, 900), random.integers(0, 1096, 200)

    def reports(days):
        return [" ".join(stories[2 * day + random.integers(0, 30, 12)]) for day in days]

    dater = Dater().fit(reports(days), np.datetime64("2021-01-01") + days.astype("m8[D]"))
    result = dater.estimate(reports(unseen_days))
    assert np.abs(result.estimate - 2021 - (unseen_days + 0.5) / 365.25).mean() * 365 < 4
    assert np.median(result.upper - result.lower) * 365 < 14
