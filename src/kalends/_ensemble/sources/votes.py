"""Sources that take a weighted mean of the labels of similar documents."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..._base.arrays import Array
from ..._base.parallel import map_ranges
from ..holdouts import Holdout
from ..indexed_corpus import IndexedCorpus
from ..neighbors import Neighbors
from ..omission import Omission
from .base import BlurWeights, Form, LabelWeights, OutOfFold, Query, Removal, Sample, Source
from .blocks import ROWS_AT_ONCE


@dataclass(frozen=True)
class NeighborVote(Source, stored_as="neighbor_vote"):
    """The mean of the neighbours' targets, each weighted by its similarity to a power."""

    name = "vote"
    form = Form.VOTE
    blur_weights = BlurWeights(finest=0, fine=0.1, medium=0.2, broad=0.2)
    label_weights = LabelWeights(compressed=0.3)

    power: float = 4

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        source, corpus = cls(), sample.corpus
        return source, lambda holdout: source._vote(corpus, holdout.neighbors)

    def curves(self, query: Query) -> Array:
        return self._vote(query.corpus, query.neighbors)

    def curves_omitting(self, query: Query, omission: Omission) -> tuple[Array, Array]:
        return self.curves(query), self._vote(query.corpus, omission.neighbors)

    def without(self, removal: Removal) -> Self:
        return self

    def _vote(self, corpus: IndexedCorpus, neighbors: Neighbors) -> Array:
        nearest = np.maximum(neighbors.similarity_at(rank=1), 1e-9)
        weights = (neighbors.similarities / nearest[:, None]) ** self.power
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1)
        return neighbors.sum_targets(weights, corpus.targets)


@dataclass(frozen=True)
class BroadVote(Source, stored_as="broad_vote"):
    """The mean of all the sample's targets, each weighted by its similarity to the power 3/2.

    It hears the many documents that are each only a little like the text.
    """

    name = "broad vote"
    form = Form.VOTE
    blur_weights = BlurWeights(finest=None, fine=0, medium=0, broad=None)

    targets: Array

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        source, n_sample = cls(sample.targets), sample.corpus.n_sample

        def out_of_fold(holdout: Holdout) -> Array:
            def vote(start: int, stop: int) -> Array:
                rows = holdout.rows[start:stop]
                similarities = sample.similarities[rows]
                similarities[holdout.folds[rows, None] == holdout.folds[:n_sample]] = 0
                return _mean(*source._sums(similarities))

            parts = map_ranges(vote, len(holdout.rows), ROWS_AT_ONCE, sample.options.n_jobs)
            return np.vstack([source.targets[:0], *parts])

        return source, out_of_fold

    def curves(self, query: Query) -> Array:
        return _mean(*self._sums(query.similarities[:, : len(self.targets)]))

    def curves_omitting(self, query: Query, omission: Omission) -> tuple[Array, Array]:
        sums, totals = self._sums(query.similarities[:, : len(self.targets)])
        curves, (texts, entries) = _mean(sums, totals), omission.among_first(len(self.targets))
        weights = query.similarities[texts, entries, None] ** 1.5
        np.subtract.at(sums, texts, weights * self.targets[entries])
        np.subtract.at(totals, texts, weights)
        # What rounding leaves of a text's only parallel is no vote.
        return curves, _mean(sums.clip(0), totals) * (omission.neighbors.similarities[:, :1] > 0)

    def without(self, removal: Removal) -> Self:
        return replace(self, targets=removal.after.targets.matrix[: len(self.targets)].toarray())

    def _sums(self, similarities: Array) -> tuple[Array, Array]:
        weights = np.sqrt(similarities)
        weights *= similarities
        return weights @ self.targets, weights.sum(axis=1, keepdims=True)


def _mean(sums: Array, totals: Array) -> Array:
    return sums / np.maximum(totals, 1e-20)
