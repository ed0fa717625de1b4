"""Labels, tables and parameters in the containers that users keep them in."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from kernel import samples
from numpy.testing import assert_array_equal
from scipy.spatial.distance import seuclidean

import kalends
from kalends import KernelClassifier, KernelRegressor, evaluate
from kalends._search import exact

TEXTS, YEARS = samples.charters(0, 60)
QUERIES = samples.charters(1, 5)[0]
CENTURIES = (YEARS // 100).astype(int)
ROWS = np.arange(60)
VECTORS = np.column_stack([YEARS, ROWS % 7])


@pytest.mark.parametrize(("kind", "y"), [(KernelRegressor, YEARS), (KernelClassifier, CENTURIES)])
def test_masked_labels_are_missing(kind, y):
    masked = np.ma.masked_equal(np.where(ROWS % 2, -999, y), -999)
    expected = kind().fit(TEXTS[::2], y[::2]).predict(QUERIES)
    assert_array_equal(kind().fit(TEXTS, masked).predict(QUERIES), expected)


def test_whole_numbers_in_a_polars_column_with_gaps_stay_whole():
    labels = pl.Series([None, *(CENTURIES[1:] + 2**60).tolist()])
    classes = KernelClassifier().fit(TEXTS, labels).classes_
    assert classes.tolist() == [2**60 + century for century in (10, 11, 12)]


def test_attribute_columns_in_another_order_are_refused(tmp_path):
    table = pd.DataFrame(VECTORS, columns=["height", "rim"])
    KernelRegressor("euclidean").fit(table, YEARS).save(tmp_path / "model")
    model = kalends.load(tmp_path / "model")
    assert_array_equal(model.predict(table), model.predict(VECTORS))
    with pytest.raises(ValueError, match="Expected the columns"):
        model.predict(table[["rim", "height"]])


@pytest.mark.parametrize(
    "geometry",
    [
        {"positions": pd.Series({12: 5, 10: 0, 11: 1})},
        {
            "category_distances": pd.DataFrame(
                [[0, 5, 5], [5, 0, 1], [5, 1, 0]], *[[12, 10, 11]] * 2
            )
        },
    ],
)
def test_a_labelled_table_must_follow_the_categories(geometry):
    with pytest.raises(ValueError, match=r"is labelled \[12, 10, 11\]"):
        KernelClassifier(**geometry).fit(TEXTS, CENTURIES)
    model = KernelClassifier(categories=[12, 10, 11], **geometry).fit(TEXTS, CENTURIES)
    assert model.score(TEXTS, CENTURIES) > 0.9


def test_threads_set_after_fitting_reach_the_search(monkeypatch):
    model, asked = KernelRegressor(n_jobs=2).fit(TEXTS, YEARS), set()
    monkeypatch.setattr(exact, "thread_count", lambda n_jobs: asked.add(n_jobs) or 1)
    model.set_params(n_jobs=1).predict(QUERIES)
    assert asked == {1}


def test_narrow_numpy_integers_as_parameters():
    ours, expected = (
        KernelRegressor(bandwidth="local", cv_neighbors=count).fit(TEXTS, YEARS).predict(QUERIES)
        for count in (np.uint8(20), 20)
    )
    assert_array_equal(ours, expected)


@pytest.mark.parametrize("metric", ["SEuclidean", seuclidean])
def test_every_name_of_a_scipy_metric_is_scaled_by_the_training_vectors(metric):
    ours, expected = (
        KernelRegressor(name).fit(VECTORS, YEARS).predict(VECTORS[:3])
        for name in (metric, "seuclidean")
    )
    assert ours == pytest.approx(expected)


def test_errors_name_their_cause():
    with pytest.raises(ValueError, match="keywords must be a list, not a set"):
        KernelRegressor(keywords={"dedi", "trado"}).fit(TEXTS, YEARS)
    with pytest.raises(TypeError, match="Text 0 is missing"):
        KernelRegressor("cosine").fit([None, *TEXTS[1:]], YEARS)
    with pytest.raises(ValueError, match="list them all in `categories`"):
        KernelClassifier(positions=[0, 1, 2, 3]).fit(TEXTS, CENTURIES)
    with pytest.raises(ValueError, match="rows of the 60"):
        evaluate(KernelRegressor(), TEXTS, YEARS, [(ROWS[:50], [60])])
