"""Pool the features of each cell into a probability.

One small network scores every cell from that cell's features. It therefore has few parameters, and
cannot learn which cells are which. It starts as a weighted sum of the features, and moves away
from that only as far as the number of documents warrants.
"""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ordered
from .._native import core
from .._storage import Stored

BATCH_SIZE, MOST_STEPS, LEAST_STEPS = 48, 1000, 40
# Beyond so many documents, both the batches and the steps grow as the square of their number.
USUAL_DOCUMENTS = 6000
# The precision of the Gaussian prior around the starting weights, and around all other parameters.
STARTING_PRECISION, OTHER_PRECISION = 1.0, 10.0
# The learning rate at these numbers of documents. Among a few, holding one out changes the rest too
# much to learn from. Many documents bring many steps, which can be smaller and so less noisy.
DOCUMENT_COUNTS, LEARNING_RATES = (6, 25, 800, 1600), (0, 0.02, 0.02, 0.01)
# Above this, half of the documents are enough to train on, so two networks do the work of four.
MANY_DOCUMENTS = 2000

Piece = TypeVar("Piece", bound=Sized)


class NetworkInput(NamedTuple):
    features: Array  # (texts, features, cells)
    log_prior: Array  # (texts, cells), added to the network's scores
    context: Array  # (texts, context features)

    @classmethod
    def of_pieces(
        cls, compute: Callable[[Piece], "NetworkInput"], pieces: Sequence[Piece], n_jobs: int | None
    ) -> "NetworkInput":
        """Each piece is written into place at once, since features are too large to hold twice."""
        first, starts = compute(pieces[0]), np.cumsum([0, *map(len, pieces)])
        joined = cls(*(np.empty((starts[-1], *each.shape[1:]), each.dtype) for each in first))

        def fill(number: int) -> None:
            for whole, part in zip(
                joined, compute(pieces[number]) if number else first, strict=True
            ):
                whole[starts[number] : starts[number + 1]] = part

        list(map_ordered(fill, range(len(pieces)), n_jobs))
        return joined


@dataclass(frozen=True)
class TrainingSet:
    """Out-of-fold features with their labels. A document has a row for each way of holding out."""

    inputs: NetworkInput
    allowed: Array  # (rows, cells): the share of each cell that the label allows
    weights: Array
    works: Array  # the rows of all the documents of one work have the same number


@dataclass(frozen=True)
class ContextScaling(Stored, stored_as="context_scaling"):
    """Standardises the context, and keeps it within the range that training saw."""

    mean: Array
    spread: Array
    least: Array
    most: Array

    @classmethod
    def learn(cls, context: Array) -> Self:
        spread = 3 * (context.std(axis=0) + 0.05)
        return cls(context.mean(axis=0), spread, context.min(axis=0), context.max(axis=0))

    def apply(self, context: Array) -> Array:
        return (context.clip(self.least, self.most) - self.mean) / self.spread

    def native(self, inputs: NetworkInput) -> core.Cells:
        # The first column stays 1. It carries the weights that do not depend on the context.
        context = np.ones((len(inputs.context), 1 + len(self.mean)), np.float32)
        context[:, 1:] = self.apply(inputs.context)
        return core.Cells(inputs.features, inputs.log_prior, context)


@dataclass(frozen=True)
class PoolingNetwork(Stored, stored_as="pooling_network"):
    """Networks that were each trained without a part of the documents. It averages their scores."""

    members: Array  # one to a row, laid out as csrc/ensemble/pool.h says
    context: ContextScaling

    @classmethod
    def learn(
        cls, training: TrainingSet, starting_weights: Array, n_jobs: int | None
    ) -> tuple[Self, Array]:
        """The network, and each row's probabilities from the member that did not train on it."""
        scaling = ContextScaling.learn(training.inputs.context)
        cells = scaling.native(training.inputs)
        numbers, documents = np.unique(training.works, return_inverse=True)
        n_parts = 2 if len(numbers) > MANY_DOCUMENTS else 4
        parts = np.random.default_rng(0).permutation(len(numbers))[documents] % n_parts
        effort = max(len(numbers) / USUAL_DOCUMENTS, 1) ** 2
        probabilities = np.empty(training.allowed.shape)

        def train_without(part: int) -> Array:
            random = np.random.default_rng(part)
            member = _untrained(starting_weights, len(scaling.mean), random)
            weights = training.weights * (parts != part)
            if weights.sum() > DOCUMENT_COUNTS[0]:
                _train(member, cells, training, weights, effort, random)
            unseen = np.flatnonzero(parts == part)
            probabilities[unseen] = cells.predict(member[None], unseen)
            return member

        members = np.array(list(map_ordered(train_without, range(n_parts), n_jobs)))
        return cls(members, scaling), probabilities

    def predict(self, inputs: NetworkInput) -> Array:
        return self.context.native(inputs).predict(self.members, np.arange(len(inputs.context)))


def _untrained(starting_weights: Array, n_context: int, random: np.random.Generator) -> Array:
    """A network that only sums the features by their starting weights."""
    n_features, n_rows = len(starting_weights), 1 + n_context
    hidden_inputs = random.normal(0, n_features**-0.5, (core.N_HIDDEN, n_features))
    hidden_biases = random.normal(0, 0.5, (n_rows, core.N_HIDDEN))
    hidden_outputs = np.zeros((n_rows, core.N_HIDDEN))
    linear = np.vstack([starting_weights, np.zeros((n_context, n_features))])
    by_context = np.hstack([linear, hidden_biases, hidden_outputs])
    return np.append(by_context, hidden_inputs.T).astype(np.float32)


def _train(
    member: Array,
    cells: core.Cells,
    training: TrainingSet,
    weights: Array,
    effort: float,
    random: np.random.Generator,
) -> None:
    """Maximise the posterior with Adam, in place. The learning rate falls to zero at the end."""
    total, n_features = weights.sum(), training.inputs.features.shape[1]
    precisions = np.full(len(member), OTHER_PRECISION / total, np.float32)
    precisions[:n_features] = STARTING_PRECISION / total
    steps = np.arange(1, 1 + int(np.clip(total / 2, LEAST_STEPS, effort * MOST_STEPS)))
    shape = len(steps), int(effort * BATCH_SIZE)
    batches = np.sort(random.choice(len(weights), shape, p=weights / total))
    rates = np.minimum(1, 2 - 2 * steps / len(steps))
    rates *= np.interp(total, DOCUMENT_COUNTS, LEARNING_RATES)
    rates *= np.sqrt(1 - 0.99**steps) / (1 - 0.9**steps)  # Adam's correction of its early bias
    cells.train(member, training.allowed, batches, rates.astype(np.float32), precisions)
