"""Pool the evidence about each cell into a probability.

One small network scores every cell from that cell's features, so it has few parameters and cannot
learn which cells are which. How familiar the text is shifts its weights. It starts as a fixed
log-linear rule, and moves away only as far as the number of documents warrants.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._arrays import Array
from .._model_file import Storable
from .._parallel import map_ordered

N_HIDDEN = 12
BATCH, MOST_STEPS, LEAST_STEPS = 48, 650, 150
LEARNING_RATE = 0.02
# The precision of the Gaussian prior on the log-linear rule, and on everything else.
RULE_PRECISION, NETWORK_PRECISION = 1.0, 10.0
# Holding one of a very few documents out distorts the rest too much to learn from.
FEW_DOCUMENTS, MANY_DOCUMENTS = 10, 2000
TINY = 1e-30


@dataclass(frozen=True)
class Cells:
    """What the pool sees of some texts."""

    features: Array  # (texts, features, cells)
    offsets: Array  # (texts, cells): the logarithm of the prior
    context: Array  # (texts, measures)


@dataclass(frozen=True)
class Lesson:
    cells: Cells
    allowed: Array  # (texts, cells): the share of each cell that the label allows
    weights: Array
    documents: Array  # rows of one document and its copies have the same number


@dataclass(frozen=True)
class Pool(Storable):
    """Networks that each learned without a part of the documents. Their scores are averaged."""

    networks: list[list[Array]]
    # Rows: the mean, deviation, least and most of each measure of context.
    context_summary: Array

    @classmethod
    def learn(cls, lesson: Lesson, rule: Array, n_jobs: int | None) -> tuple[Self, Array]:
        """The pool, and each row's probabilities from the network that did not see it."""
        context = lesson.cells.context
        summary = np.array(
            [context.mean(axis=0), context.std(axis=0) + 0.05, context.min(0), context.max(0)]
        )
        context = _standardize(context, summary)
        numbers, documents = np.unique(lesson.documents, return_inverse=True)
        n_parts = 2 if len(numbers) > MANY_DOCUMENTS else 4
        parts = np.random.default_rng(0).permutation(len(numbers))[documents] % n_parts
        held_out = np.empty(lesson.allowed.shape)

        def learn_without(part: int) -> list[Array]:
            network = _train(lesson, context, lesson.weights * (parts != part), rule, part)
            unseen = np.flatnonzero(parts == part)
            for rows in np.array_split(unseen, 1 + len(unseen) // 128):
                scores = _score(network, lesson.cells.features[rows], context[rows])[0]
                held_out[rows] = _softmax(scores + lesson.cells.offsets[rows])
            return network

        return cls(list(map_ordered(learn_without, range(n_parts), n_jobs)), summary), held_out

    def predict(self, cells: Cells) -> Array:
        context = _standardize(cells.context, self.context_summary)
        scores = [_score(network, cells.features, context)[0] for network in self.networks]
        return _softmax(np.mean(scores, axis=0, dtype=float) + cells.offsets)


def _standardize(context: Array, summary: Array) -> Array:
    mean, deviation, least, most = summary
    scores = (np.clip(context, least, most) - mean) / (3 * deviation)
    return np.column_stack([np.ones(len(context)), scores]).astype(np.float32)


def _softmax(scores: Array) -> Array:
    # The floor keeps clear of subnormal numbers, which are slow.
    odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -40))
    return odds / odds.sum(axis=1, keepdims=True)


def _score(network: list[Array], features: Array, context: Array) -> tuple[Array, Array, Array]:
    """The cells' scores; and, for the gradient, the hidden units and their weights."""
    linear, inner, bias, outer = network
    hidden = inner @ features
    hidden += (context @ bias)[:, :, None]
    np.maximum(hidden, 0, out=hidden)
    mixing = context @ outer
    scores = (context @ linear)[:, None] @ features + mixing[:, None] @ hidden
    return scores[:, 0], hidden, mixing


def gradients(
    network: list[Array], features: Array, offsets: Array, context: Array, allowed: Array
) -> list[Array]:
    """Of the mean of -log P(the cell is one that the label allows)."""
    scores, hidden, mixing = _score(network, features, context)
    predicted = _softmax(scores + offsets)
    agreeing = predicted * allowed
    slopes = (predicted - agreeing / (agreeing.sum(axis=1, keepdims=True) + TINY)) / len(scores)
    active = (hidden > 0) * slopes[:, None]
    return [
        context.T @ (features @ slopes[:, :, None])[..., 0],
        np.einsum("nhf,nh->hf", active @ features.transpose(0, 2, 1), mixing),
        context.T @ (active.sum(axis=2) * mixing),
        context.T @ (hidden @ slopes[:, :, None])[..., 0],
    ]


def _train(lesson: Lesson, context: Array, weights: Array, rule: Array, seed: int) -> list[Array]:
    """Adam on the posterior, with a learning rate that falls to zero."""
    random, cells = np.random.default_rng(seed), lesson.cells
    n_features, n_measures, total = len(rule), context.shape[1], weights.sum()
    linear = np.zeros((n_measures, n_features))
    linear[0] = rule
    inner = random.normal(0, n_features**-0.5, (N_HIDDEN, n_features))
    bias = random.normal(0, 0.5, (n_measures, N_HIDDEN))
    start = [each.astype(np.float32) for each in (linear, inner, bias, np.zeros_like(bias))]
    if total < FEW_DOCUMENTS:
        return start
    precisions = [np.full(each.shape, NETWORK_PRECISION / total, np.float32) for each in start]
    precisions[0][0] = RULE_PRECISION / total
    network = [each.copy() for each in start]
    means, squares = ([np.zeros_like(each) for each in start] for _ in range(2))
    n_steps = int(np.clip(total / 2, LEAST_STEPS, MOST_STEPS))
    batches = random.choice(len(weights), (n_steps, BATCH), p=weights / total)
    for step, rows in enumerate(batches, 1):
        batch = cells.features[rows], cells.offsets[rows], context[rows], lesson.allowed[rows]
        rate = LEARNING_RATE * min(1, 2 - 2 * step / n_steps)
        rate *= (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for layer, slope in enumerate(gradients(network, *batch)):
            slope += precisions[layer] * (network[layer] - start[layer])
            means[layer] += 0.1 * (slope - means[layer])
            squares[layer] += 0.01 * (slope**2 - squares[layer])
            network[layer] -= rate * means[layer] / (np.sqrt(squares[layer]) + 1e-6)
    return network
