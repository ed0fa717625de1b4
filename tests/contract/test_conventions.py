"""Every estimator, through the same conventions."""

import inspect
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.utils import estimator_checks
from synthetic import write

import kalends
import kalends.dask

DATERS = [kalends.Dater, kalends.PaperDater]
ATTRIBUTORS = [kalends.Attributor, kalends.PaperAttributor]
WITH_DOCUMENTS = [*DATERS, *ATTRIBUTORS, kalends.Locator]
ESTIMATORS = [*WITH_DOCUMENTS, kalends.KernelRegressor, kalends.KernelClassifier]
EVERYTHING = [*ESTIMATORS, kalends.NeighborIndex, kalends.Shingler, kalends.MinHasher]

ALL_YEARS = np.random.default_rng(0).integers(1100, 1301, 120)
ALL_TEXTS = write(ALL_YEARS, paired=True)
TEXTS, QUERIES = ALL_TEXTS[:100], ALL_TEXTS[100:]
IDS = [f"no. {number}" for number in range(100)]
FOREIGN = "nothing like this was ever written"


def labels_for(kind, years=ALL_YEARS[:100]):
    if kind is kalends.Locator:
        return np.column_stack([years / 25, years / 50])
    return np.where(years < 1160, "early", "late") if is_classifier(kind()) else years


def terms_of(kind):
    """The class of its estimates, the fields of a parallel's label, and the answer's columns."""
    if kind is kalends.Locator:
        return kalends.PlaceEstimates, ["latitude", "longitude"], ["latitude", "longitude"]
    if kind in DATERS:
        return kalends.DateEstimates, ["earliest"], "estimate"
    return kalends.LabelEstimates, ["label"], "label"


@pytest.fixture(scope="module")
def fitted():
    models = {}
    for kind in ESTIMATORS:
        extras = {"ids": IDS} if kind in WITH_DOCUMENTS else {}
        models[kind] = kind().fit(TEXTS, labels_for(kind), groups=np.arange(100) % 4, **extras)
    return models


@pytest.mark.parametrize("kind", EVERYTHING)
@pytest.mark.parametrize(
    "check",
    # The other checks fit estimators to arrays of numbers.
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
    ],
)
def test_scikit_learns_checks(kind, check):
    getattr(estimator_checks, check)(kind.__name__, kind())


@pytest.mark.parametrize("kind", [kalends.KernelRegressor, kalends.KernelClassifier])
@pytest.mark.parametrize(
    "check",
    [
        "check_set_params",
        "check_estimators_fit_returns_self",
        "check_estimators_overwrite_params",
        "check_estimators_unfitted",
        "check_estimators_pickle",
        "check_estimators_dtypes",
        "check_dict_unchanged",
        "check_dont_overwrite_parameters",
        "check_fit_idempotent",
        "check_fit_check_is_fitted",
        "check_methods_subset_invariance",
        "check_methods_sample_order_invariance",
        "check_pipeline_consistency",
        "check_readonly_memmap_input",
    ],
)
def test_scikit_learns_checks_on_vectors(kind, check):
    getattr(estimator_checks, check)(kind.__name__, kind("euclidean"))


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_clones_pickles_and_files_answer_alike(kind, fitted, tmp_path):
    model = fitted[kind]
    model.save(tmp_path / "model")
    again = clone(model).fit(TEXTS, labels_for(kind), groups=np.arange(100) % 4)
    for other in again, pickle.loads(pickle.dumps(model)), kalends.load(tmp_path / "model"):
        assert_array_equal(other.predict(QUERIES), model.predict(QUERIES))
        assert other.get_params() == model.get_params()
    assert len(model.predict([])) == 0


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_before_a_fit_and_after_a_failed_one(kind, fitted, tmp_path):
    kind().save(tmp_path / "model")
    with pytest.raises(NotFittedError):
        kalends.load(tmp_path / "model").predict(QUERIES)
    expected = fitted[kind].predict(QUERIES)
    with pytest.raises(ValueError, match="100"):
        fitted[kind].fit(TEXTS[1:], labels_for(kind))
    assert_array_equal(fitted[kind].predict(QUERIES), expected)


@pytest.mark.parametrize("kind", WITH_DOCUMENTS)
@pytest.mark.parametrize("n_weights", [99, 101])
def test_a_score_needs_a_weight_for_each_text(kind, fitted, n_weights):
    with pytest.raises(ValueError, match="100 texts but sample_weight"):
        fitted[kind].score(TEXTS, labels_for(kind), np.ones(n_weights))


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_scores_and_searches_take_gaps(kind):
    y = [None if row % 9 == 0 else label for row, label in enumerate(labels_for(kind).tolist())]
    y, folds = np.array(y, dtype=object), KFold(2)
    scores = cross_val_score(kind(), TEXTS, y, cv=folds, error_score="raise")
    assert scores.min() > 0.6
    search = GridSearchCV(kind(), {"n_jobs": [1]}, cv=folds, error_score="raise").fit(TEXTS, y)
    assert search.best_score_ == pytest.approx(scores.mean(), abs=0.01)
    assert len(kalends.evaluate(kind(), TEXTS, y, 2).rows) == 88


@pytest.mark.parametrize("kind", DATERS)
def test_a_score_takes_the_ranges_that_fit_takes(kind, fitted):
    ranges = ALL_YEARS[100:, None] + np.array([-4.0, 4.0])
    ranges[0, 0], ranges[1] = np.nan, np.nan
    expected = fitted[kind].score(QUERIES[2:], ALL_YEARS[102:])
    assert fitted[kind].score(QUERIES, ranges) == pytest.approx(expected)


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_a_text_without_evidence_gets_a_warning(kind, fitted):
    with pytest.warns(kalends.NoEvidenceWarning):
        (answer,) = fitted[kind].predict([FOREIGN])
    assert np.all(answer != "early")
    if kind in WITH_DOCUMENTS:
        assert fitted[kind].estimate([FOREIGN, QUERIES[0]]).no_evidence.tolist() == [True, False]
        assert fitted[kind].explain(FOREIGN).no_evidence


@pytest.mark.parametrize("kind", WITH_DOCUMENTS)
def test_documents_are_kept_and_cited(kind, fitted):
    model = fitted[kind]
    documents, result = model.documents_, model.estimate(QUERIES)
    assert (documents.texts, documents.ids.tolist()) == (TEXTS, IDS)
    result_class, fields, _ = terms_of(kind)
    assert isinstance(result, result_class)
    explanation = model.explain(TEXTS[7], n_parallels=3)
    closest = explanation.parallels[0]
    assert (closest.id, closest.text, len(explanation.parallels)) == ("no. 7", TEXTS[7], 3)
    assert [getattr(closest, name) for name in fields] == np.ravel(labels_for(kind)[7]).tolist()
    assert closest.passages[0].text == TEXTS[7]
    assert [each.parallels[0].id for each in model.explain_all(QUERIES)] == [
        *result.parallels[:, 0]
    ]
    assert model.explain(TEXTS[7], n_parallels=0).parallels == []


@pytest.mark.parametrize("kind", WITH_DOCUMENTS)
def test_results_become_frames(kind, fitted):
    model = fitted[kind]
    _, _, answer = terms_of(kind)
    assert_array_equal(model.estimate(QUERIES).to_frame()[answer], model.predict(QUERIES))
    for cv in model.cv_, model.group_cv_:
        assert_array_equal(cv.to_frame()[answer], cv.predictions)
        assert cv.to_frame()["id"].tolist() == model.documents_.ids[cv.rows].tolist()
    assert model.documents_.to_frame()["text"].tolist() == TEXTS
    assert model.explain(TEXTS[7]).to_frame()["id"][0] == "no. 7"
    tested = kalends.evaluate(kind(), TEXTS, labels_for(kind), 2)
    assert_array_equal(tested.to_frame()[answer], tested.predictions)


@pytest.mark.parametrize("kind", WITH_DOCUMENTS)
def test_empty_texts_are_not_learnt(kind):
    y = labels_for(kind)
    plain = kind().fit(TEXTS, y)
    padded = kind().fit([*TEXTS, *["", " \n", "[---]"] * 10], [*y, *[y[0]] * 30])
    assert len(padded.documents_) == 100
    assert_array_equal(padded.predict(QUERIES), plain.predict(QUERIES))
    assert_array_equal(padded.cv_.predictions, plain.cv_.predictions)


@pytest.mark.parametrize("kind", DATERS)
def test_limits_bound_every_view_of_a_date(kind, fitted):
    limits = [[None, 1150], [1250, None], [1200, 1201], [1900, None]]
    result = fitted[kind].estimate(QUERIES[:4], limits=limits)
    assert result.upper[0] <= 1150
    assert result.lower[1] >= 1250
    assert_allclose(result.probabilities[2, np.isin(result.grid, [1200, 1201])].sum(), 1)
    assert (result.no_evidence[3], result.lower[3], result.upper[3]) == (True, 1900, np.inf)


@pytest.mark.parametrize("kind", DATERS)
def test_a_misdated_document_is_an_outlier(kind):
    years, wrong = ALL_YEARS[:100].copy(), ALL_YEARS[:100].argmin()
    years[wrong] += 180
    assert kind().fit(TEXTS, years).outliers(0.9)[0].id == wrong


@pytest.mark.parametrize("kind", WITH_DOCUMENTS)
def test_a_report_takes_a_frame_or_a_corpus_built_by_hand(kind, fitted, tmp_path):
    frame = pd.DataFrame({"Text": QUERIES[:2], "archive": ["Ely", None]}, index=["first", "second"])
    corpus = kalends.Corpus(["first", "second"], QUERIES[:2], columns={"archive": ["Ely", None]})
    pages = []
    for documents in frame, corpus:
        kalends.write_report(tmp_path / "report.html", fitted[kind], documents)
        pages.append((tmp_path / "report.html").read_text("utf8"))
    assert pages[0] == pages[1]
    assert QUERIES[1] in pages[0]


def test_public_signatures_have_real_types():
    public = [getattr(kalends, name) for name in kalends.__all__ if name != "plots"]
    public += [getattr(m, name) for m in (kalends.plots, kalends.dask) for name in m.__all__]
    functions = [each for each in public if inspect.isfunction(each)]
    for cls in filter(inspect.isclass, public):
        functions += [
            member
            for name, member in inspect.getmembers(cls, inspect.isfunction)
            if member.__module__.startswith("kalends") and not re.match("_(?!_init__)", name)
        ]
    vague = [
        f"{function.__qualname__}({name})"
        for function in functions
        for name, parameter in inspect.signature(function).parameters.items()
        if re.fullmatch(r"(typing\.)?Any", str(parameter.annotation))
        # Options that are passed on have their types where they are taken.
        and parameter.kind is not parameter.VAR_KEYWORD
    ]
    assert vague == []
