"""scikit-learn's conventions, model files and bad input."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
import reference
from kernel import samples
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import kalends
from kalends import KernelClassifier, KernelRegressor, NoEvidenceWarning

TEXTS, YEARS = samples.charters(0, 60)
TEXTS[7], TEXTS[33] = "", "nihil commune habet"
PERIODS = np.where(YEARS < 1150, "early", "late")
QUERIES = samples.charters(1, 5)[0]
BOTH = pytest.mark.parametrize(
    ("kind", "y"), [(KernelRegressor, YEARS), (KernelClassifier, PERIODS)]
)


@BOTH
def test_grid_search_over_a_pipeline_with_texts_that_share_nothing(kind, y):
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), kind())
    name = pipeline.steps[-1][0]
    grid = {f"{name}__order": [1, (1, 2)], f"{name}__bandwidth": [0.01, "cv"]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(TEXTS, y)
    assert (search.cv_results_["mean_test_score"] > 0.7).all()


def test_scores_count_no_evidence_as_the_training_mean():
    model = KernelRegressor().fit(TEXTS[10:30], YEARS[10:30])
    texts = [text or "nothing in common" for text in TEXTS]
    with pytest.warns(NoEvidenceWarning):
        estimates = np.nan_to_num(model.predict(texts), nan=YEARS[10:30].mean())
    assert model.score(texts, YEARS) == pytest.approx(r2_score(YEARS, estimates))
    errors = cross_val_score(
        KernelRegressor(fallback=True), TEXTS, YEARS, scoring="neg_mean_absolute_error"
    )
    assert -errors.mean() < 25


def test_the_score_of_places_does_not_depend_on_the_meridian():
    def score(shift):
        places = np.column_stack([YEARS / 30, (YEARS / 10 + shift + 180) % 360 - 180])
        return (
            KernelRegressor(spherical=True)
            .fit(TEXTS[:40], places[:40])
            .score(TEXTS[40:], places[40:])
        )

    assert 0.8 < score(0) == pytest.approx(score(65))


def test_scikit_learn_slices_precomputed_distances():
    training, _, t = samples.finds(0, 2, n=60)
    assert cross_val_score(KernelRegressor("precomputed"), np.stack(training, -1), t).mean() > 0.5


@BOTH
@pytest.mark.parametrize("options", [{}, {"order": (1, 2), "bandwidth": "local", "length": True}])
def test_clones_pickles_and_files_answer_alike(kind, y, options, tmp_path):
    model = kind(**options).fit(TEXTS, y)
    model.save(tmp_path / "model")
    copies = clone(model).fit(TEXTS, y), pickle.loads(pickle.dumps(model))
    for other in (*copies, kalends.load(tmp_path / "model")):
        assert_array_equal(other.predict(QUERIES), model.predict(QUERIES))
        assert other.get_params() == model.get_params()
        with pytest.warns(NoEvidenceWarning):
            assert pd.isna(other.predict(["nusquam visum"])).all()


@pytest.mark.parametrize("metric", ["precomputed", "seuclidean"])
def test_files_of_other_spaces_ask_for_the_users_kernel(metric, tmp_path):
    def kernel(x):
        return 1 / (1 + x**4)

    (training,), (queries,), t = samples.finds(0)
    model = KernelRegressor(metric, kernel=kernel).fit(training, t)
    model.save(tmp_path / "model")
    loaded = kalends.load(tmp_path / "model", kernel=kernel)
    assert_array_equal(loaded.predict(queries, True), model.predict(queries, True))


def test_a_file_whose_labels_do_not_match_is_refused(tmp_path):
    model = KernelRegressor().fit(TEXTS, YEARS)
    model._fitted.rules[0].attribute.labels = np.zeros((3, 1))
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="labels do not match"):
        kalends.load(tmp_path / "model")


def test_columns_of_tables_and_streams():
    expected = KernelRegressor().fit(TEXTS, YEARS).predict(QUERIES)
    index = np.arange(60)[::-1]
    for X in (np.array(TEXTS), pd.Series(TEXTS, index), pd.DataFrame({"text": TEXTS}), iter(TEXTS)):
        model = KernelRegressor().fit(X, pd.Series(YEARS, index, dtype="Int64"))
        assert_array_equal(model.predict(QUERIES), expected)
    assert model.predict([]).shape == (0,)
    assert KernelRegressor().fit(TEXTS, YEARS[:, None]).predict(QUERIES).shape == (5, 1)


def test_lsh_reaches_the_index_and_agrees_with_exact_search():
    texts = reference.office_texts(0, 640)
    y = np.random.default_rng(0).random(600)
    exact, approximate = (
        KernelRegressor(n_neighbors=5, bandwidth=0.01, method=method, recall=0.99).fit(
            texts[:600], y
        )
        for method in ("exact", "lsh")
    )
    (index,) = approximate._fitted.space.indexes
    assert (index.method_, index.recall) == ("lsh", 0.99)
    results = [model.predict(texts[600:], return_std=True) for model in (exact, approximate)]
    same_estimate, same_error = np.isclose(*results).mean(axis=1)
    # An estimate rests on 5 neighbours found, and its s(i) on 30: 0.99 ** 30 is 0.74.
    assert same_estimate > 0.8
    assert same_error > 0.5


def test_tiny_corpora():
    assert KernelRegressor(n_neighbors=9, bandwidth=1).fit(["a b"], [5]).predict(["a b"]) == 5
    assert_allclose(
        KernelRegressor().fit(["a b", "a b c"], [5, 5]).predict(["a b"], True), [[5], [0]]
    )
    assert KernelRegressor().fit(["a b", "c d"], [5, 7]).predict(["c d"]) == 7
    with pytest.raises(ValueError, match="at least two labelled documents"):
        KernelRegressor().fit(["a b"], [5])


def test_a_failed_fit_leaves_the_earlier_one():
    model = KernelRegressor().fit(TEXTS, YEARS)
    expected = model.predict(QUERIES)
    with pytest.raises(TypeError):
        model.fit([None, "a"], [[1, 2], [3, 4]])
    assert_array_equal(model.predict(QUERIES), expected)
    with pytest.raises(NotFittedError):
        KernelRegressor().predict(QUERIES)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"bandwidth": h}, "positive") for h in (0, -1, np.nan, np.inf, None, "auto", [1, 0])),
        ({"bandwidth": [1, 2]}, "each of the 1 kernel factors"),
        *(({"n_neighbors": m}, "n_neighbors") for m in (0, -1, 2.5, "all")),
        ({"cv_neighbors": 0}, "cv_neighbors"),
        ({"cv_iterations": 0}, "cv_iterations"),
        ({"kernel": "cubic"}, "kernel must be"),
        ({"kernel": lambda x: 1 - x}, "not negative"),
        ({"kernel": lambda x: math.exp(-x)}, "vectorize"),
        ({"loss": "rounded"}, "loss"),
        ({"statistic": "mode"}, "statistic"),
        ({"metric": "euclidean"}, "metric must be"),
        ({"metric": "precomputed"}, "matrices of numbers"),
        ({"metric": ["precomputed"] * 2}, "alone"),
        ({"method": "fast"}, "method"),
        ({"order": []}, "empty"),
        ({"order": 0}, "order"),
        ({"keywords": ["two words"]}, "one word"),
        ({"spherical": True}, "latitude and longitude"),
    ],
)
def test_bad_parameters(options, message):
    with pytest.raises(ValueError, match=message):
        KernelRegressor(**options).fit(TEXTS, YEARS)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "no labelled documents"),
        ("a b", [1, 2, 3], "not one str"),
        (None, [1], "sequence of texts"),
        (["a b", None], [1, 2], "Text 1 is missing"),
        (["a b", b"c d"], [1, 2], "Decode"),
        (["a b", "c d"], [1], "2 documents but 1 labels"),
        (["a b", "c d"], None, "requires y"),
        (["a b", "c d"], [np.nan, None], "All 2 labels are missing"),
        (["a b", "c d"], [1, np.inf], "infinite"),
        (["a b", "c d"], ["1200", "early"], "must hold numbers"),
        (["a b", "c d"], np.array(["1200", "1201"], "M8[Y]"), "as years"),
        (["a b", "c d"], [[1, 2], [3, np.nan]], "Row 1 of y has only some"),
        ([("a b", 1), ("c d", None)], [1, 2], "row 1 has no number"),
        (np.eye(2), [1, 2], "set metric"),
        ([(1, "a b"), (2, "c d")], [1, 2], "texts in its first column"),
    ],
)
def test_bad_data(X, y, message):
    with pytest.raises((TypeError, ValueError), match=message):
        KernelRegressor().fit(X, y)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -0.5])
def test_bad_distances(bad):
    (training,), (queries,), t = samples.finds(0)
    model = KernelRegressor("precomputed").fit(training, t)
    with pytest.raises(ValueError, match="30 training items"):
        model.predict(queries[:, 1:])
    with pytest.raises(ValueError, match="square"):
        model.fit(training[:, 1:], t)
    queries[2, 3] = bad
    with pytest.raises(ValueError, match="finite and not negative"):
        model.predict(queries)


def test_swapped_columns_and_impossible_places_are_refused():
    table = pd.DataFrame({"text": TEXTS, "lines": YEARS % 7, "seals": YEARS % 3})
    model = KernelRegressor().fit(table, YEARS)
    with pytest.raises(ValueError, match="Expected the columns"):
        model.predict(table[["text", "seals", "lines"]])
    with pytest.raises(ValueError, match="2 numeric columns"):
        model.predict(TEXTS)
    with pytest.raises(ValueError, match="latitude"):
        KernelRegressor(spherical=True).fit(TEXTS, np.full((60, 2), 100))


def test_real_charters(charters):
    (texts, years), (queries, truth) = (
        zip(*((c["text"], c["year"]) for c in charters if c["split"] == split), strict=True)
        for split in ("train", "test")
    )
    papers, default = (
        np.abs(model.fit(texts, years).predict(queries) - truth).mean()
        for model in (KernelRegressor(n_neighbors=5, bandwidth=0.0067), KernelRegressor())
    )
    assert papers == pytest.approx(19.7, abs=0.5)
    assert default <= 20.5
