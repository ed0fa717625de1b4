import numpy as np
import pytest
from scipy.special import softmax

from kalends._native import core


def naive_scores(network, features, context):
    n_features = features.shape[1]
    settings = context @ network[: -n_features * core.N_HIDDEN].reshape(context.shape[1], -1)
    linear, biases, mixing = np.hsplit(settings, [n_features, n_features + core.N_HIDDEN])
    inner = network[-n_features * core.N_HIDDEN :].reshape(n_features, -1)
    hidden = np.maximum(inner.T @ features + biases[:, :, None], 0)
    return (linear[:, None] @ features + mixing[:, None] @ hidden)[:, 0]


def random_training_set(n_cells):
    random = np.random.default_rng(n_cells)
    shapes = (5, 3, n_cells), (5, n_cells), (5, 2), (2, 6 + 7 * core.N_HIDDEN)
    arrays = [random.normal(0, 0.5, shape).astype(np.float32) for shape in shapes]
    return *arrays, random.random((5, n_cells), np.float32)


@pytest.mark.parametrize("n_cells", [1, 6, 16, 41])
def test_pool_predicts_the_softmax_of_its_mean_scores(n_cells, instruction_set):
    features, offsets, context, networks, _ = random_training_set(n_cells)
    scores = np.mean([naive_scores(each, features, context) for each in networks], axis=0)
    found = core.Cells(features, offsets, context).predict(networks, np.array([4, 0, 2]))
    assert np.allclose(found, softmax(scores + offsets, axis=1)[[4, 0, 2]], rtol=1e-4)


@pytest.mark.parametrize("n_cells", [6, 41])
def test_pool_trains_like_adam_on_finite_differences(n_cells):
    features, offsets, context, (start, _), allowed = random_training_set(n_cells)
    batches = np.array([[0, 0, 1, 3], [1, 2, 4, 4], [0, 2, 3, 4]])
    rates, precisions = np.float32([0.02, 0.01, 0.03]), np.full(len(start), 0.3, np.float32)

    def loss(network, rows):
        probabilities = softmax(naive_scores(network, features, context) + offsets, axis=1)
        prior = precisions @ (network - start) ** 2 / 2
        return prior - np.log((probabilities * allowed).sum(axis=1))[rows].mean()

    expected, means, squares = start.astype(float), 0, 0
    for rows, rate in zip(batches, rates, strict=True):
        nudges = 1e-6 * np.eye(len(start))
        slopes = (
            np.array([loss(expected + n, rows) - loss(expected - n, rows) for n in nudges]) / 2e-6
        )
        means, squares = 0.9 * means + 0.1 * slopes, 0.99 * squares + 0.01 * slopes**2
        expected -= rate * means / (np.sqrt(squares) + 1e-6)

    trained = []
    for name in core.instruction_sets():
        core.use_instruction_set(name)
        trained.append(start.copy())
        core.Cells(features, offsets, context).train(
            trained[-1], allowed, batches, rates, precisions
        )
    assert np.allclose(trained[0], expected, atol=2e-4)
    assert (np.array(trained) == trained[0]).all()
