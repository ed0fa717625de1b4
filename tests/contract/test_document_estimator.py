import re
from html import escape

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from synthetic import lexicon, write

import kalends
from kalends._base.sphere import distance_km
from kalends._ensemble import indexed_corpus as corpus_module
from kalends._ensemble.sources import WordingRidge

YEARS = np.random.default_rng(0).integers(1100, 1301, 900)
TEXTS = write(YEARS, paired=True)
IDS = np.array([f"<i>{number}" for number in range(900)])
QUERIES = TEXTS[800:]
KINDS = [
    kalends.Dater,
    kalends.PaperDater,
    kalends.Attributor,
    kalends.PaperAttributor,
    kalends.Locator,
]


def fit(kind, rows, texts=TEXTS):
    labels = YEARS[rows]
    if kind is kalends.Locator:
        labels = np.column_stack([labels / 25, labels / 50])
    elif issubclass(kind, kalends.LabelEstimator):
        labels = np.where(labels < 1200, "early", "late")
    return kind(n_jobs=1).fit([texts[row] for row in rows], labels, rows % 3, IDS[rows])


@pytest.mark.parametrize("kind", KINDS)
def test_without_and_judge_equal_a_new_fit(kind):
    texts = [TEXTS[1] + " amen", *TEXTS[1:]]
    model, never = fit(kind, np.arange(40), texts), fit(kind, np.arange(2, 40))
    assert_array_equal(model.without(IDS[:2]).predict(QUERIES[:5]), never.predict(QUERIES[:5]))
    judgement = model.judge(IDS[1])
    assert judgement.left_out == IDS[:2].tolist()
    assert judgement.estimates.to_frame().equals(never.estimate([texts[1]]).to_frame())
    assert judgement.explanation == never.explain(texts[1])
    assert len(model.documents_) == 40

    for shown in judgement, judgement.explanation, model.cv_:
        page = shown._repr_html_()
        assert escape("<i>") in page
        assert set(re.findall(r"<(\w+)", page)) <= {
            "b",
            "div",
            "p",
            "table",
            "thead",
            "tbody",
            "tr",
            "th",
            "td",
        }


def test_ids_are_checked():
    model = fit(kalends.Dater, np.arange(12))
    with pytest.raises(ValueError, match="has the id 3"):
        model.without([3])
    with pytest.raises(TypeError, match="not a mask"):
        model.without(YEARS[:12] > 1200)
    with pytest.raises(TypeError, match="one id"):
        model.judge(IDS[:2])
    with pytest.raises(ValueError, match="At least 2"):
        model.without(IDS[:12])
    assert len(model.without(IDS[0]).documents_) == 11
    assert model.judge(IDS[0], with_group=True).left_out == IDS[:12:3].tolist()


def assert_within_tolerance(quick, new):
    shares = np.abs(quick.estimate - new.estimate) / (new.upper - new.lower)
    assert (np.quantile(shares, [0.5, 0.9]) <= [0.05, 0.2]).all()


@pytest.fixture(scope="module")
def large():
    # The first three texts are one entry, with two dates.
    texts = [TEXTS[0]] * 3 + TEXTS[3:700]
    years = np.append(YEARS[[0, 0]], YEARS[2:700])
    covariates = {"shelf": np.append([0, 0, 0], YEARS[3:700] // 70).astype(str)}
    return kalends.Dater(n_jobs=1).fit(
        texts, years, None, IDS[:700], covariates, write(YEARS[:200], 1)
    )


def test_the_quick_way_is_near_a_new_fit(large, tmp_path):
    ids = np.unique([*large.estimate(QUERIES).parallels[:, 0], IDS[0]])
    quick, new = large.without(ids), large.without(ids, refit=True)
    assert quick._fitted.uncertainty.timeline is large._fitted.uncertainty.timeline
    assert new.covariate_names_ == ["shelf"]
    found = quick.estimate(QUERIES)
    assert_within_tolerance(found, new.estimate(QUERIES))
    assert_array_equal(quick.documents_.ids, new.documents_.ids)
    assert not {*found.parallels.ravel(), *quick.cv_.ids, *(x.id for x in quick.outliers(0.5))} & {
        *ids
    }

    own = large.documents_.texts[large.documents_.rows_of(ids[-1])[0]]
    for phrase in quick.explain(own).phrases:
        assert phrase.n_documents > 0
        assert not set(quick.phrase_history(phrase.text).ids) & set(ids)
    quick.save(tmp_path / "model")
    assert_array_equal(kalends.load(tmp_path / "model").predict(QUERIES), found.estimate)


def test_a_large_locator_forgets_a_place_without_a_new_fit(tmp_path):
    places = np.column_stack([YEARS[:700] // 10 / 3, YEARS[:700] // 10 / 6])
    places[0] = 50, 30
    model = kalends.Locator(n_jobs=1).fit(TEXTS[:700], places, ids=IDS[:700])
    quick, new = (model.without(IDS[:40], refit=refit) for refit in (False, True))
    assert quick._fitted.surface is model._fitted.surface
    assert model.predict(TEXTS[:1]).tolist() == [[50, 30]]
    assert quick.predict(TEXTS[:1])[0, 0] < 45
    found, expected = quick.estimate(QUERIES), new.estimate(QUERIES)
    apart = distance_km(found.estimate, expected.estimate)
    assert apart.mean() < 0.5 * expected.expected_error.mean()
    cited = {*found.parallels.ravel(), *quick.cv_.ids, *(each.id for each in quick.outliers(0.5))}
    assert not cited & set(IDS[:40])
    quick.save(tmp_path / "model")
    assert_array_equal(kalends.load(tmp_path / "model").predict(QUERIES), found.estimate)


def test_the_tolerance_on_the_charters(charters):
    known = [each for each in charters if each["split"] == "train"][::6]
    asked = [each["text"] for each in charters if each["split"] == "test"][::5]
    model = kalends.Dater().fit([each["text"] for each in known], [each["year"] for each in known])
    ids = model.estimate(asked).parallels[:, 0]
    assert_within_tolerance(*(model.without(ids, refit=x).estimate(asked) for x in (False, True)))


def assert_ridge_is_solved(model):
    ensemble = model._fitted.model.ensemble
    corpus = ensemble.corpus
    (ridge,) = (each.ridge for each in ensemble.sources if isinstance(each, WordingRidge))
    gram = corpus.comparer.exact.similarities(corpus.comparer.documents).astype(float)
    gram = gram[: corpus.n_in_blocks]
    gram += np.diag(WordingRidge.strength + corpus.vagueness[: len(gram)])
    for block in corpus.sample, *corpus.other_blocks:
        exact = np.linalg.solve(gram[np.ix_(block, block)], corpus.targets.matrix[block].toarray())
        share = ridge.sample_share * len(block) / corpus.n_sample
        assert_allclose(ridge.dual[block], share * exact, atol=1e-4)
    left = corpus.sample[corpus.comparer.documents.scales[corpus.sample] > 0]
    assert_allclose(ridge.diagonal[left], np.linalg.inv(gram[np.ix_(left, left)]).diagonal(), 1e-3)


def test_the_ridge_is_corrected_exactly(large):
    reduced = large.without(IDS[[2, 10, 11]])
    entry = reduced._fitted.model.ensemble.document_entries[0]
    assert reduced._fitted.model.ensemble.corpus.targets.matrix[[entry]].toarray().max() == 1
    assert_ridge_is_solved(reduced)
    assert_ridge_is_solved(reduced.without(IDS[[0, 12]]))


def test_documents_outside_the_sample(monkeypatch):
    monkeypatch.setattr(corpus_module, "MAX_SAMPLE", 250)
    monkeypatch.setattr("kalends._ensemble.comparer.MOST_COMPARED", 550)
    model = fit(kalends.Dater, np.arange(700))
    reduced = model.without(IDS[:60])
    assert_ridge_is_solved(reduced)
    assert_within_tolerance(
        reduced.estimate(QUERIES), model.without(IDS[:60], refit=True).estimate(QUERIES)
    )
    assert not {each.id for each in reduced.outliers(0.5)} & set(IDS[:60])


def test_a_document_is_no_evidence_for_itself(large):
    words = " ".join(f"{word}x" for word in lexicon(40, seed=9))
    model = fit(kalends.Dater, np.arange(520), [words, *TEXTS[1:]])
    assert not model.estimate([words]).no_evidence[0]
    assert model.judge(IDS[0]).estimates.no_evidence[0]
    assert large.judge(IDS[1]).left_out == IDS[:3].tolist()
