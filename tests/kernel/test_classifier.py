"""Section 3.2: categories on a line or a simplex."""

import numpy as np
import pandas as pd
import pytest
from kernel import naive, samples
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from kalends import KernelClassifier, NoEvidenceWarning

TRAINING, QUERIES, DATES = samples.finds(0, n_queries=60)
CODES = np.random.default_rng(0).permutation(30) % 3
NAMES = np.array(["low", "middle", "high"])
TRIANGLE = np.array([[0, 0], [1, 0], [4, 2.0]])
GEOMETRIES = [
    ({}, np.eye(3) / np.sqrt(2)),
    ({"ordered": True}, np.array([[0], [1], [2.0]])),
    ({"positions": [0, 1, 9]}, np.array([[0], [1], [9.0]])),
    ({"category_distances": cdist(TRIANGLE, TRIANGLE)}, TRIANGLE),
]


def naive_loss(labels, vertices, h, m, loss):
    points = [naive.left_out(TRAINING, vertices[labels], j, [h], m) for j in range(30)]
    errors = np.linalg.norm(points - vertices[labels], axis=1)
    rounded = vertices[cdist(points, vertices).argmin(axis=1)] - vertices[labels]
    losses = {"absolute": errors, "squared": errors**2, "rounded": errors**2 + (rounded**2).sum(1)}
    return losses[loss]


@pytest.mark.parametrize(("options", "vertices"), GEOMETRIES)
def test_the_mean_shrinks_to_the_nearest_vertex(options, vertices):
    model = KernelClassifier("precomputed", 2, 6, 0.1, categories=list(NAMES), **options)
    model.fit(TRAINING, NAMES[CODES])
    points = naive.predictions(QUERIES, vertices[CODES], [0.1], 6)
    assert_array_equal(model.predict(QUERIES), NAMES[cdist(points, vertices).argmin(axis=1)])
    indicators = 1.0 * (NAMES[CODES][:, None] == model.classes_)
    assert_allclose(model.predict_proba(QUERIES), naive.predictions(QUERIES, indicators, [0.1], 6))


@pytest.mark.parametrize("loss", ["rounded", "squared", "absolute"])
@pytest.mark.parametrize(("options", "vertices"), [*GEOMETRIES, ({}, np.eye(9) / np.sqrt(2))])
def test_cross_validation(options, vertices, loss):
    labels = DATES.argsort().argsort() * len(vertices) // 30
    model = KernelClassifier("precomputed", 2, 4, loss=loss, **options).fit(TRAINING, labels)
    losses = {h: naive_loss(labels, vertices, h, 4, loss).mean() for h in model.bandwidth_grid_}
    assert model.cv_loss_ == pytest.approx(losses[model.bandwidth_])
    assert model.cv_loss_ == pytest.approx(min(losses.values()))


def test_five_neighbours_stay_unless_clearly_beaten():
    kept = []
    for seed in range(8):
        labels = (DATES + np.random.default_rng(seed).normal(0, 30, 30) > 1100).astype(int)
        model = KernelClassifier("precomputed", bandwidth=0.2).fit(TRAINING, labels)
        vertices = np.eye(2) / np.sqrt(2)
        losses = {
            m: naive_loss(labels, vertices, 0.2, m, "rounded")
            for m in (1, 2, 3, 5, 7, 10, 15, 20, 30)
        }
        best = min(losses, key=lambda m: losses[m].mean())
        gains = losses[5] - losses[best]
        assert model.n_neighbors_ == (best if gains.mean() > gains.std() / np.sqrt(30) else 5)
        kept.append(model.n_neighbors_ == 5)
    assert set(kept) == {True, False}


def test_an_ordered_pandas_column_brings_its_order():
    column = pd.Series(pd.Categorical(NAMES[CODES], NAMES, ordered=True))
    model = KernelClassifier("precomputed", 2, 6, 0.1, ordered=True)
    expected = NAMES[model.fit(TRAINING, CODES).predict(QUERIES)]
    assert_array_equal(model.fit(TRAINING, column).predict(QUERIES), expected)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, ""])
def test_missing_labels_are_no_category(missing):
    labels = [missing, *NAMES[CODES[1:]]]
    model = KernelClassifier("precomputed").fit(TRAINING, labels)
    assert model.classes_.tolist() == sorted(NAMES)
    assert model.neighbor_weights(QUERIES)[:, 0].nnz == 0


def test_no_evidence():
    texts, years = samples.charters(0, 40)
    labels = np.where(years < 1080, "early", "late")
    model = KernelClassifier().fit(texts, labels)
    with pytest.warns(NoEvidenceWarning):
        assert model.predict(["nihil commune", texts[0]]).tolist() == [None, labels[0]]
    with pytest.warns(NoEvidenceWarning):
        assert np.isnan(model.predict_proba([""])).all()
    assert model.score(["nihil commune"] * 2, ["late", "early"], sample_weight=[3, 1]) == 0.75
    assert model.set_params(fallback=True).predict([""]) == "late"
    assert model.predict_proba([""])[0, 1] == pytest.approx(np.mean(labels == "late"))


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({}, ["a"] * 30, "only one class"),
        ({}, [None] * 30, "All 30 labels are missing"),
        ({}, DATES, "continuous"),
        ({}, ["a", 1] * 15, "only strings or only numbers"),
        ({"categories": ["low", "high"]}, NAMES[CODES], r"Unknown categories \['middle'\]"),
        ({"categories": [0, 1, 2, 2]}, CODES, "must not repeat"),
        ({"ordered": True}, NAMES[CODES], "in their order"),
        ({"positions": [0, 1]}, CODES, "3 different numbers"),
        ({"positions": [0, 1, 1]}, CODES, "3 different numbers"),
        ({"category_distances": [[0, 1, 3], [1, 0, 1], [3, 1, 0]]}, CODES, "no simplex"),
        ({"category_distances": [[0, 1, 1], [2, 0, 1], [1, 1, 0]]}, CODES, "symmetric"),
        ({"category_distances": np.ones((3, 3))}, CODES, "zero on the diagonal"),
        ({"category_distances": 1 - np.eye(2)}, CODES, "each of the 3"),
        ({"category_distances": 1 - np.eye(3), "ordered": True}, CODES, "unordered"),
    ],
)
def test_bad_categories(options, labels, message):
    with pytest.raises(ValueError, match=message):
        KernelClassifier("precomputed", **options).fit(TRAINING, labels)


def test_the_triangle_inequality_is_not_enough_for_a_simplex():
    star = np.array([[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, 2], [1, 2, 2, 0]])
    with pytest.raises(ValueError, match="no simplex"):
        KernelClassifier("precomputed", category_distances=star).fit(TRAINING, np.arange(30) % 4)
