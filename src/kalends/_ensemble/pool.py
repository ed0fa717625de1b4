"""Pool the evidence about each cell into a probability.

One small network scores every cell from that cell's features, so it has few parameters and cannot
learn which cells are which. How familiar the text is shifts its weights. It starts as a fixed
log-linear rule, and moves away only as far as the number of documents warrants.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ordered
from .._native import core
from .._storage import Storable

BATCH, MOST_STEPS, LEAST_STEPS = 48, 650, 40
LEARNING_RATE = 0.02
# The precision of the Gaussian prior on the log-linear rule, and on everything else.
RULE_PRECISION, NETWORK_PRECISION = 1.0, 10.0
# Holding one of a very few documents out distorts the rest too much to learn from.
FEW_DOCUMENTS, MANY_DOCUMENTS = 10, 2000


@dataclass(frozen=True)
class Cells:
    """What the pool sees of some texts."""

    features: Array  # (texts, features, cells)
    offsets: Array  # (texts, cells): the logarithm of the prior
    context: Array  # (texts, measures)

    def with_room_for(self, n_texts: int) -> "Cells":
        return Cells(*(np.empty((n_texts, *a.shape[1:]), a.dtype) for a in vars(self).values()))

    def fill(self, start: int, piece: "Cells") -> int:
        """Returns where the piece ends."""
        for name, array in vars(piece).items():
            getattr(self, name)[start : start + len(array)] = array
        return start + len(piece.context)


@dataclass(frozen=True)
class Lesson:
    cells: Cells
    allowed: Array  # (texts, cells): the share of each cell that the label allows
    weights: Array
    documents: Array  # rows of one document and its copies have the same number


@dataclass(frozen=True)
class Pool(Storable):
    """Networks that each learned without a part of the documents. Their scores are averaged."""

    networks: Array  # one to a row, laid out as csrc/dating/pool.h says
    # Rows: the mean, deviation, least and most of each measure of context.
    context_summary: Array

    @classmethod
    def learn(cls, lesson: Lesson, rule: Array, n_jobs: int | None) -> tuple[Self, Array]:
        """The pool, and each row's probabilities from the network that did not see it."""
        context = lesson.cells.context
        summary = np.array(
            [context.mean(axis=0), context.std(axis=0) + 0.05, context.min(0), context.max(0)]
        )
        cells = _native(lesson.cells, summary)
        numbers, documents = np.unique(lesson.documents, return_inverse=True)
        n_parts = 2 if len(numbers) > MANY_DOCUMENTS else 4
        parts = np.random.default_rng(0).permutation(len(numbers))[documents] % n_parts
        held_out = np.empty(lesson.allowed.shape)

        def learn_without(part: int) -> Array:
            network = _train(cells, lesson, lesson.weights * (parts != part), rule, part)
            unseen = np.flatnonzero(parts == part)
            held_out[unseen] = cells.predict(network[None], unseen)
            return network

        networks = np.array(list(map_ordered(learn_without, range(n_parts), n_jobs)))
        return cls(networks, summary), held_out

    def predict(self, cells: Cells) -> Array:
        texts = np.arange(len(cells.context))
        return _native(cells, self.context_summary).predict(self.networks, texts)


def _native(cells: Cells, summary: Array) -> core.Cells:
    mean, deviation, least, most = summary
    context = np.ones((len(cells.context), 1 + len(mean)), np.float32)
    context[:, 1:] = (cells.context.clip(least, most) - mean) / (3 * deviation)
    return core.Cells(cells.features, cells.offsets, context)


def _train(cells: core.Cells, lesson: Lesson, weights: Array, rule: Array, seed: int) -> Array:
    """Adam on the posterior, with a learning rate that falls to zero."""
    random, total = np.random.default_rng(seed), weights.sum()
    n_features, n_measures = len(rule), 1 + lesson.cells.context.shape[1]
    inner = random.normal(0, n_features**-0.5, (core.N_HIDDEN, n_features))
    biases = random.normal(0, 0.5, (n_measures, core.N_HIDDEN))
    settings = np.hstack([np.zeros((n_measures, n_features)), biases, np.zeros_like(biases)])
    settings[0, :n_features] = rule
    network = np.append(settings, inner.T).astype(np.float32)
    if total < FEW_DOCUMENTS:
        return network
    precisions = np.full(len(network), NETWORK_PRECISION / total, np.float32)
    precisions[:n_features] = RULE_PRECISION / total
    steps = np.arange(1, 1 + int(np.clip(total / 2, LEAST_STEPS, MOST_STEPS)))
    batches = np.sort(random.choice(len(weights), (len(steps), BATCH), p=weights / total))
    rates = LEARNING_RATE * np.minimum(1, 2 - 2 * steps / len(steps))
    rates *= np.sqrt(1 - 0.99**steps) / (1 - 0.9**steps)
    cells.train(network, lesson.allowed, batches, rates.astype(np.float32), precisions)
    return network
