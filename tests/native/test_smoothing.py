"""The C loops against NumPy, and the checks that keep them in bounds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from kalends._native.core import instruction_sets, select_nearest, sweep_means, use_instruction_set


@pytest.mark.parametrize("width", [1, 7, 8, 9, 256, 257, 700])
@pytest.mark.parametrize("with_offsets", [False, True])
@pytest.mark.parametrize("with_codes", [False, True])
def test_sweep(width, with_offsets, with_codes):
    rng = np.random.default_rng(width)
    labels = rng.integers(3, size=50) if with_codes else rng.normal(size=(50, 3))
    ids, penalties = rng.integers(50, size=(5, width)), rng.uniform(0.9, 1, (5, width))
    penalties[1, 1::2] = penalties[4] = np.inf
    offsets = -900 * rng.random((5, width)) if with_offsets else None
    rates = 2 ** (np.arange(-12, 50) / 3)
    means = sweep_means(labels, 3, ids, penalties, offsets, rates, 3)
    for name in instruction_sets():
        use_instruction_set(name)
        assert_array_equal(means, sweep_means(labels, 3, ids, penalties, offsets, rates, 3))
    logs = (offsets[:4, None] if with_offsets else 0) - rates[:, None] * penalties[:4, None]
    points = np.eye(3)[labels] if with_codes else labels
    assert_allclose(means[:4], softmax(logs, axis=-1) @ points[ids[:4]], atol=1e-9)
    assert np.isnan(means[4]).all()


@pytest.mark.parametrize("n_classes", [2, 10, 11])
@pytest.mark.parametrize("n_rows", [1, 8, 19])
def test_sweep_sums_up_shares_for_the_loss(n_classes, n_rows, instruction_set):
    rng = np.random.default_rng(n_rows)
    codes, truth = rng.integers(n_classes, size=50), rng.integers(n_classes, size=n_rows)
    ids, penalties = rng.integers(50, size=(1, 40)), rng.random((n_rows, 40))
    penalties[0] = 0.5  # ties go to the first class
    rates = 2 ** (np.arange(30) / 3)
    shares = softmax(-rates[:, None] * penalties[:, None], axis=-1) @ np.eye(n_classes)[codes[ids]]
    assert_allclose(
        sweep_means(codes, n_classes, ids, penalties, None, rates, 3), shares, atol=1e-9
    )
    squares, true_share, winners = sweep_means(
        codes, n_classes, ids, penalties, None, rates, 3, truth
    )
    assert_allclose(squares, (shares**2).sum(axis=-1))
    assert_allclose(true_share, shares[np.arange(n_rows), :, truth], atol=1e-9)
    assert_array_equal(winners, shares.round(12).argmax(axis=-1))


@pytest.mark.parametrize("count", [1, 5, 20])
def test_selection_breaks_ties_by_id_and_skips_groups(count):
    rng = np.random.default_rng(count)
    matrix, groups = rng.integers(30, size=(9, 96)).astype(float), np.arange(96) % 3
    rows = np.array([8, 0, 3, 3])
    distances, ids = select_nearest(matrix, rows, count, groups, groups[rows])
    masked = np.where(groups[rows, None] == groups, np.inf, matrix[rows])
    assert_array_equal(ids, masked.argsort(axis=1, kind="stable")[:, :count])
    assert_array_equal(distances, np.sort(masked, axis=1)[:, :count])


def test_distances_just_below_zero_tie_at_zero():
    matrix = np.array([[1e-9, -0.0, -1e-7, 0.0, 0.5]])
    distances, ids = select_nearest(matrix, np.array([0]), 4, None, None)
    assert (distances.tolist(), ids.tolist()) == ([[0, 0, 0, 1e-9]], [[1, 2, 3, 0]])


def test_indices_out_of_bounds_are_refused():
    ids, ones = np.array([[0, 2]]), np.ones((1, 2))
    with pytest.raises(ValueError, match="do not agree"):
        sweep_means(np.ones((2, 1)), 1, ids, ones, None, np.ones(1), 1)
    with pytest.raises(ValueError, match="do not agree"):
        sweep_means(np.array([0, 1, 2]), 2, ids, ones, None, np.ones(1), 1)
    with pytest.raises(ValueError, match="offsets"):
        sweep_means(np.ones((3, 1)), 1, ids, ones, np.ones((1, 1)), np.ones(1), 1)
    with pytest.raises(ValueError, match="do not agree"):
        select_nearest(ones, np.array([1]), 1, None, None)
    with pytest.raises(ValueError, match="one group"):
        select_nearest(ones, np.array([0]), 1, np.array([0]), np.array([0]))
