"""Equations (3.1) and (3.2), and s(i), at given settings."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import reference
from kernel import naive, samples
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from kalends import KernelRegressor, NoEvidenceWarning, Shingler

TEXTS, YEARS = samples.charters(0, 50)
QUERIES = samples.charters(1, 8)[0]


@pytest.mark.parametrize("kernel", naive.LOG_KERNELS)
@pytest.mark.parametrize("m", [1, 4, None])
@pytest.mark.parametrize("h", [[0.5], [0.7, 0.9, 1.2]])
def test_estimates_and_their_errors(kernel, m, h):
    training, queries, t = samples.finds(0, len(h))
    model = KernelRegressor("precomputed", 2, m, h, kernel).fit(training, t)
    estimates, errors = model.predict(queries, return_std=True)
    assert_allclose(estimates, naive.predictions(queries, t, h, m, kernel=kernel))
    rows = zip(*queries, strict=True)
    assert_allclose(
        errors, [naive.error_estimate(training, r, t, h, m, kernel=kernel) for r in rows]
    )


@pytest.mark.parametrize("m", [3, None])
def test_error_estimate_leaves_out_whole_groups(m):
    training, queries, t = samples.finds(1)
    groups = np.array(list("abcde") * 6)
    model = KernelRegressor("precomputed", 2, m, 0.1).fit(training, t, groups)
    expected = [naive.error_estimate(training, [r], t, [0.1], m, groups) for r in queries[0]]
    assert_allclose(model.predict(queries, return_std=True)[1], expected)


@pytest.mark.parametrize(
    ("metrics", "orders", "options"),
    [
        *(([metric], [2], {}) for metric in reference.METRICS),
        (["resemblance"], [1, 2, 3], {}),
        (["cosine", "overlap"], [1, 2], {"idf": True}),
        (["tanimoto"], [2], {"alpha": 0.5}),
        (["cosine"], [5], {"g": "log", "unit": "char", "lowercase": True}),
    ],
)
def test_texts(metrics, orders, options):
    known, years = TEXTS[:25], YEARS[:25]
    training, queries = (
        [
            reference.distances(texts, known, metric, order=order, **options).round(13)
            for metric in metrics
            for order in orders
        ]
        for texts in (known, QUERIES)
    )
    h = 0.02 * np.arange(1, len(queries) + 1)
    for m in (5, None):
        model = KernelRegressor(metrics, orders, m, h, **options).fit(known, years)
        estimates, errors = model.predict(QUERIES, return_std=True)
        assert_allclose(estimates, naive.predictions(queries, years, h, m, unrelated=1))
        rows = zip(*queries, strict=True)
        assert_allclose(
            errors, [naive.error_estimate(training, r, years, h, m, unrelated=1) for r in rows]
        )


@pytest.mark.parametrize("kernel", ["exponential", "gaussian"])
def test_weights_survive_any_bandwidth(kernel):
    training, queries, t = samples.finds(2)
    narrow, wide = (KernelRegressor("precomputed", 2, None, h, kernel) for h in (1e-300, 1e300))
    assert_allclose(narrow.fit(training, t).predict(queries), t[queries[0].argmin(axis=1)])
    assert_allclose(wide.fit(training, t).predict(queries), t.mean())


def test_a_users_kernel():
    training, queries, t = samples.finds(3)
    model = KernelRegressor("precomputed", 2, 5, 0.1, lambda x: np.exp(-x)).fit(training, t)
    assert_allclose(model.predict(queries), naive.predictions(queries, t, [0.1], 5))


@pytest.mark.parametrize(
    ("kernel", "m"), [("exponential", 7), ("exponential", None), ("uniform", 4)]
)
def test_weighted_median(kernel, m):
    training, queries, t = samples.finds(4)
    model = KernelRegressor("precomputed", 2, m, 0.9, kernel, statistic="median").fit(training, t)
    expected = naive.predictions(queries, t, [0.9], m, naive.median, kernel=kernel)
    assert_allclose(model.predict(queries), expected)


@pytest.mark.parametrize("m", [5, None])
def test_length_keywords_and_columns_are_further_factors(m):
    seals = np.random.default_rng(0).random(58)
    words = [text.split() for text in TEXTS + QUERIES]
    variables = [np.log([len(w) for w in words]), [w.count("faka") / len(w) for w in words], seals]
    matrices = [reference.distances(QUERIES, TEXTS)]
    matrices += [abs(np.subtract.outer(values[50:], values[:50])) for values in variables]
    table, h = pd.DataFrame({"text": TEXTS + QUERIES, "seal": seals}), [0.05, 0.3, 0.02, 0.4]
    model = KernelRegressor(
        n_neighbors=m, bandwidth=h, length=True, keywords=["FAKA"], lowercase=True
    )
    expected = naive.predictions(matrices, YEARS, h, m, searched=1, unrelated=1)
    assert_allclose(model.fit(table[:50], YEARS).predict(table[50:]), expected)
    assert_allclose(model.predict(list(zip(QUERIES, seals[50:], strict=True))), expected)


@pytest.mark.parametrize("metrics", [["cosine"], ["euclidean", "chebyshev"], ["mahalanobis"]])
def test_vectors(metrics):
    vectors, h = np.random.default_rng(0).random((58, 3)), [0.2] * len(metrics)
    extra = {"VI": np.linalg.inv(np.cov(vectors[:50].T))} if "mahalanobis" in metrics else {}
    matrices = [cdist(vectors[50:], vectors[:50], metric, **extra) for metric in metrics]
    model = KernelRegressor(metrics, 2, 4, h).fit(vectors[:50], YEARS)
    assert_allclose(model.predict(vectors[50:]), naive.predictions(matrices, YEARS, h, 4))


def test_stacked_matrices_and_counts_equal_the_plain_forms():
    training, queries, t = samples.finds(5, 2)
    listed = KernelRegressor("precomputed").fit(training, t).predict(queries)
    model = KernelRegressor("precomputed").fit(np.stack(training, -1), t)
    assert_array_equal(model.predict(np.stack(queries, -1)), listed)
    counts = Shingler().fit_transform(TEXTS + QUERIES)
    from_counts = KernelRegressor().fit(counts[:50], YEARS).predict(counts[50:])
    assert_array_equal(from_counts, KernelRegressor().fit(TEXTS, YEARS).predict(QUERIES))


def test_components_with_their_own_bandwidths():
    training, queries, t = samples.finds(6)
    y = np.column_stack([t, t[::-1]])
    model = KernelRegressor("precomputed", 2, 5, [0.05, 0.4], shared_bandwidth=False)
    estimates, errors = model.fit(training, y).predict(queries, return_std=True)
    for column, h in enumerate([[0.05], [0.4]]):
        assert_allclose(estimates[:, column], naive.predictions(queries, y[:, column], h, 5))
        expected = [naive.error_estimate(training, [r], y[:, column], h, 5) for r in queries[0]]
        assert_allclose(errors[:, column], expected)


@pytest.mark.parametrize("shared", [True, False])
def test_date_and_place_across_the_date_line(shared):
    training, queries, t = samples.finds(7)
    places = np.random.default_rng(0).uniform((50, 170), (80, 190), (30, 2))
    places[:, 1] = (places[:, 1] + 180) % 360 - 180
    model = KernelRegressor("precomputed", 2, 5, 0.2, spherical=True, shared_bandwidth=shared)
    estimates, errors = model.fit(training, np.c_[t, places]).predict(queries, return_std=True)
    assert_allclose(estimates[:, 0], naive.predictions(queries, t, [0.2], 5))
    assert_allclose(estimates[:, 1:], naive.predictions(queries, places, [0.2], 5, naive.place))
    assert (abs(estimates[:, 2]) > 170).all()
    squares = [
        naive.haversine_km(p, naive.left_out(training, places, j, [0.2], 5, None, naive.place)) ** 2
        for j, p in enumerate(places)
    ]
    expected = np.sqrt(naive.predictions(queries, squares, [0.2], 5))
    assert_allclose(errors[:, 1:], np.c_[expected, expected])


def test_documents_that_share_nothing_are_no_neighbours():
    texts = ["alpha beta", "gamma delta", "one two three four five", "kappa lambda", "mu nu"]
    model = KernelRegressor(n_neighbors=3, bandwidth=1.0).fit(texts, [1, 2, 300, 4, 5])
    assert model.predict(["one two"]) == 300


@pytest.mark.parametrize("m", ["cv", 5, None])
@pytest.mark.parametrize("bandwidth", ["cv", "local", 0.01])
def test_no_evidence_gives_nan_and_one_warning(m, bandwidth):
    model = KernelRegressor(n_neighbors=m, bandwidth=bandwidth, cv_iterations=2)
    model.fit([*TEXTS, "", "lone words"], [*YEARS, 1100, 1200])
    with pytest.warns(NoEvidenceWarning, match="3 of 4 documents") as caught:
        results = model.predict(["", "nihil commune habet", QUERIES[0], "\ud800"], return_std=True)
    assert len(caught) == 1
    assert caught[0].filename == __file__
    assert_array_equal(np.isnan(results), [[True, True, False, True]] * 2)
    with pytest.warns(NoEvidenceWarning):
        assert np.isnan(model.predict([""], return_std=True)).all()
    mean = np.mean([*YEARS, 1200])  # without the empty text's year
    assert model.set_params(fallback=True).predict([""]) == pytest.approx(mean)


def test_a_compact_kernel_that_reaches_nothing():
    model = KernelRegressor(bandwidth=0.01, kernel="triangular").fit(TEXTS, YEARS)
    with pytest.warns(NoEvidenceWarning):
        assert np.isnan(model.predict(QUERIES)).all()


def test_unlabelled_documents_are_left_out_and_keep_their_numbers():
    training, queries, t = samples.finds(8)
    known = np.arange(30) % 3 > 0
    y = [year if keep else None for year, keep in zip(t, known, strict=True)]
    model = KernelRegressor("precomputed", 2, 4, 0.1).fit(training, y)
    expected = naive.predictions([queries[0][:, known]], t[known], [0.1], 4)
    assert_allclose(model.predict(queries), expected)
    assert_allclose(model.neighbor_weights(queries) @ np.where(known, t, np.nan), expected)


def test_smoothing_over_all_never_holds_all_pairs():
    vectors = np.random.default_rng(0).random((5000, 1))
    tracemalloc.start()
    model = KernelRegressor("cityblock", n_neighbors=None, n_jobs=1).fit(vectors, vectors[:, 0])
    estimates = model.predict(vectors)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_allclose(estimates, vectors[:, 0], atol=0.01)
    assert peak < 5000**2 * 8 / 2
