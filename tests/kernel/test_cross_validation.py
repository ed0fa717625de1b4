"""Equation (3.3) in its local, iterated, global and validation-set forms."""

import numpy as np
import pytest
from kernel import naive, samples
from numpy.testing import assert_allclose, assert_array_equal

from kalends import KernelRegressor, NeighborIndex
from kalends._kernel import cross_validation, smoother
from kalends._kernel.smoothing_rules import NEIGHBOR_COUNTS


def assert_least_along_every_axis(loss, chosen, grids):
    chosen, least = list(chosen), loss(chosen)
    for axis, grid in enumerate(grids):
        tried = [loss([*chosen[:axis], h, *chosen[axis + 1 :]]) for h in grid]
        assert least == pytest.approx(min(tried), rel=1e-7)


def grids_of(model):
    grids = model.bandwidth_grid_
    return grids if isinstance(grids, list) else [grids]


@pytest.mark.parametrize(
    ("n_factors", "m", "kernel", "loss"),
    [
        (1, 5, "exponential", "squared"),
        (1, None, "exponential", "absolute"),
        (1, None, "gaussian", "squared"),
        (1, 5, "epanechnikov", "squared"),
        (3, 3, "exponential", "squared"),
        (2, None, "gaussian", "absolute"),
        (2, 3, "triangular", "absolute"),
    ],
)
def test_global(n_factors, m, kernel, loss):
    training, _, t = samples.finds(0, n_factors, n=20)
    model = KernelRegressor("precomputed", 2, m, "cv", kernel, loss=loss).fit(training, t)

    def total(h):
        return naive.global_loss(training, t, h, m, kernel=kernel, power=1 + (loss == "squared"))

    chosen = np.atleast_1d(model.bandwidth_)
    assert model.cv_loss_ == pytest.approx(total(chosen))
    assert_least_along_every_axis(total, chosen, grids_of(model))


def test_the_grid_is_wide_and_fine_enough_at_any_scale():
    training, _, t = samples.finds(1, n=20)
    finest = min(naive.global_loss(training, t, [h], None) for h in np.geomspace(1e-4, 100, 150))
    for scale in (1e-9, 1, 1e9):
        model = KernelRegressor("precomputed", n_neighbors=None, loss="squared")
        assert model.fit(training[0] * scale, t).cv_loss_ < finest * 1.01


@pytest.mark.parametrize("bandwidth", ["cv", 0.3])
def test_neighbours_and_bandwidth_are_chosen_together(bandwidth):
    training, _, t = samples.finds(2, n=16)
    model = KernelRegressor("precomputed", bandwidth=bandwidth, loss="squared").fit(training, t)
    losses = {
        (m, h): naive.global_loss(training, t, [h], m)
        for m in NEIGHBOR_COUNTS[:7]
        for h in model.bandwidth_grid_
    }
    assert losses[model.n_neighbors_, model.bandwidth_] == pytest.approx(min(losses.values()))


def test_groups_and_the_median():
    training, _, t = samples.finds(3, n=20)
    groups = np.arange(20) % 4
    model = KernelRegressor("precomputed", 2, 5, statistic="median").fit(training, t, groups)

    def total(h):
        return naive.global_loss(training, t, h, 5, power=1, groups=groups, statistic=naive.median)

    assert_least_along_every_axis(total, [model.bandwidth_], grids_of(model))


def test_validation_set():
    training, queries, t = samples.finds(4, 2, n_queries=12)
    truth = naive.predictions(queries, t, [0.1, 0.3], 4) + np.tile([3, -3], 6)
    truth[5] = np.nan
    model = KernelRegressor("precomputed", 2, 4, loss="squared")
    model.fit(training, t, validation=(queries, truth))

    def total(h):
        return np.nanmean((naive.predictions(queries, t, h, 4) - truth) ** 2)

    assert model.cv_loss_ == pytest.approx(total(model.bandwidth_))
    assert_least_along_every_axis(total, model.bandwidth_, grids_of(model))


@pytest.mark.parametrize(
    ("n_factors", "m", "kernel"),
    [(1, 5, "exponential"), (1, None, "exponential"), (2, 3, "gaussian"), (1, 6, "epanechnikov")],
)
def test_local_and_iterated(n_factors, m, kernel):
    training, queries, t = samples.finds(5, n_factors, n=20, n_queries=3)
    model = KernelRegressor("precomputed", 2, m, "local", kernel, cv_neighbors=4, loss="squared")
    first = model.fit(training, t).local_bandwidths(queries)
    estimates, errors = model.set_params(fallback=True).predict(queries, return_std=True)
    second = model.set_params(cv_iterations=2).fit(training, t).local_bandwidths(queries)
    assert len(np.unique(first, axis=0)) > 1
    for i, rows in enumerate(zip(*queries, strict=True)):
        a = naive.weights(rows, first[i], m, kernel)
        assert estimates[i] == pytest.approx(naive.mean(a, t) if a else t.mean())
        expected = naive.error_estimate(training, rows, t, first[i], m, kernel=kernel)
        assert errors[i] == pytest.approx(expected, nan_ok=True)
        for chosen, judges in (first, dict.fromkeys(naive.neighbourhood(rows, 4), 1)), (second, a):
            assert_least_along_every_axis(
                lambda h, judges=judges: naive.loss(training, t, judges, h, m, kernel=kernel),
                chosen[i],
                grids_of(model),
            )


def test_shared_bandwidths_ignore_units_and_separate_ones_match_separate_fits():
    training, queries, t = samples.finds(6)
    y = np.column_stack([t, np.random.default_rng(0).random(30)])
    shared = KernelRegressor("precomputed").fit(training, y).predict(queries)
    rescaled = KernelRegressor("precomputed").fit(training, y * (1, 1e6)).predict(queries)
    assert_allclose(rescaled, shared * (1, 1e6))
    model = KernelRegressor("precomputed", shared_bandwidth=False).fit(training, y)
    singles = [KernelRegressor("precomputed").fit(training, column) for column in y.T]
    assert model.bandwidth_ == [single.bandwidth_ for single in singles]
    assert_allclose(model.predict(queries).T, [single.predict(queries) for single in singles])


def test_places_are_judged_in_kilometres():
    training, _, t = samples.finds(7, n=20)
    places = np.column_stack([t / 20, t - 1000])
    model = KernelRegressor("precomputed", 2, 5, spherical=True).fit(training, places)
    guesses = [
        naive.left_out(training, places, j, [model.bandwidth_], 5, None, naive.place)
        for j in range(20)
    ]
    assert model.cv_loss_ == pytest.approx(np.mean(list(map(naive.haversine_km, guesses, places))))


def test_the_informative_order_is_chosen_from_one_search_each(monkeypatch):
    # Every text has the same words, and only the way they are paired tells the year. The pairs are
    # shuffled, so that texts of one year are not copies of each other.
    rng = np.random.default_rng(0)
    pairings = [rng.permutation(list("abcdefghijklmnop")).reshape(-1, 2) for _ in range(3)]
    kinds = rng.integers(3, size=60)
    texts = [" ".join(rng.permutation(pairings[kind]).ravel()) for kind in kinds]
    searches, search = [], NeighborIndex.kneighbors

    def counted(index, *args, **options):
        searches.append(index.order)
        return search(index, *args, **options)

    monkeypatch.setattr(NeighborIndex, "kneighbors", counted)
    model = KernelRegressor(order="cv").fit(texts, 100.0 * kinds)
    assert (model.order_, searches) == (2, [1, 2, 3])
    assert_allclose(model.predict(texts), 100 * kinds)


@pytest.mark.parametrize("m", [4, None])
def test_blocks_caches_and_threads_change_nothing(m, monkeypatch):
    texts, years = samples.charters(0, 48)

    def run(n_jobs):
        model = KernelRegressor(order=(1, 2), n_neighbors=m, bandwidth="local", n_jobs=n_jobs)
        return model.fit(texts[:40], years[:40]).predict(texts[40:], return_std=True)

    expected = run(1)
    assert_array_equal(run(2), expected)
    monkeypatch.setattr(cross_validation, "_BLOCK_CELLS", 3000)
    monkeypatch.setattr(cross_validation, "_CACHED_CELLS", 0)
    monkeypatch.setattr(smoother, "_BATCH_ROWS", 3)
    assert_allclose(run(2), expected)


@pytest.mark.parametrize("seed", range(10))
def test_the_widest_of_equally_good_bandwidths_is_chosen(seed):
    random = np.random.default_rng(seed)
    points = np.arange(60.0)[:, None] % 8
    values = 10 * points[:, 0] + random.normal(size=60)
    model = KernelRegressor("euclidean", kernel="uniform", n_neighbors=None).fit(points, values)
    assert model.bandwidth_ == max(h for h in model.bandwidth_grid_ if h < 1)
