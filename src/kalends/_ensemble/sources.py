"""The sources of evidence. Each turns a text into a curve over the cells.

A curve is a weighted sum of the labelled documents' targets. The sources differ in the weights. To
add one, write its class here and name it in `DATE_SOURCES` or `LABEL_SOURCES`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.parallel import run_ranges, thread_count
from .._storage import Stored
from .._text.counts import ShingleCounts
from .corpus import IndexedCorpus, Options
from .holdouts import Holdout
from .neighbors import Neighbors
from .ridge import Ridge, StandardizedRidge
from .style import common_word_frequencies, rank_common_words, surface_measures

WORDING_STRENGTH, STYLE_STRENGTH = 0.03, 0.3
N_COMMON_WORDS = 300
# Idle BLAS threads spin for a while and slow ours, so only a long factorisation wakes them.
LEAST_THREADED = 2000
ROWS_AT_ONCE = 256


class DateWeights(NamedTuple):
    """A curve's starting weight at each width of blur. The ridges' are divided by their number."""

    finest: float = 0
    fine: float = 0
    medium: float = 0
    broad: float = 0


class LabelWeights(NamedTuple):
    """A curve's starting weight as it is, and with its large values compressed."""

    plain: float = 0
    compressed: float = 0


@dataclass(frozen=True)
class Query:
    """Some texts to gather evidence about."""

    corpus: IndexedCorpus
    texts: list[str]
    similarities: Array  # to each document of the sample
    neighbors: Neighbors

    @cached_property
    def word_counts(self) -> ShingleCounts:
        return self.corpus.wording.words.look_up(self.texts, counted=True)


@dataclass(frozen=True)
class Sample(Query):
    """The documents of the sample, with their labels, for the sources to learn from."""

    targets: Array
    options: Options


# Gives the curves of held-out documents, each found without the documents of its fold.
OutOfFold = Callable[[Holdout], Array]


class Source(Stored):
    name: ClassVar[str]
    # A ridge's weights can be negative and need not sum to one. A vote's are shares.
    is_ridge: ClassVar[bool] = True
    # Where the network starts from. A corpus too small to train on is left with these.
    date_weights: ClassVar[DateWeights] = DateWeights()
    label_weights: ClassVar[LabelWeights] = LabelWeights()

    @classmethod
    def applies_to(cls, corpus: IndexedCorpus) -> bool:
        return True

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        raise NotImplementedError

    def curves(self, query: Query) -> Array:
        raise NotImplementedError


@dataclass(frozen=True)
class WordingRidge(Source, stored_as="wording_ridge"):
    """Kernel ridge regression on the whole sample: k (K + strength + vagueness)^-1 targets.

    k holds the text's similarities to the sample, and K those within the sample. Unlike a vote,
    this discounts documents that only repeat each other.
    """

    name = "wording"
    date_weights = DateWeights(finest=0.1, fine=0.3, medium=0.6, broad=0.6)
    label_weights = LabelWeights(plain=0.5, compressed=0.5)

    dual: Array

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        strengths = WORDING_STRENGTH + sample.corpus.vagueness[sample.corpus.sample]
        threaded = len(sample.texts) > LEAST_THREADED
        with blas_threads(thread_count(sample.options.n_jobs) if threaded else 1):
            # This overwrites the similarities, to save a copy of the largest array of the fit.
            ridge = Ridge.of_gram(sample.similarities, strengths, sample.targets)
        return cls(ridge.dual), _out_of_fold(ridge, sample)

    def curves(self, query: Query) -> Array:
        return query.similarities @ self.dual


@dataclass(frozen=True)
class LocalRidge(Source, stored_as="local_ridge"):
    """The same regression on the text's own neighbours, to bring in those outside the sample."""

    name = "local"
    date_weights = WordingRidge.date_weights

    strength: float = 0.4

    @classmethod
    def applies_to(cls, corpus: IndexedCorpus) -> bool:
        return len(corpus.sample) < len(corpus)

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        source, n_jobs, title = (
            cls(),
            sample.options.n_jobs,
            sample.options.title("Cross-validating"),
        )
        return source, lambda holdout: source._sum(sample.corpus, holdout.neighbors, n_jobs, title)

    def curves(self, query: Query) -> Array:
        return self._sum(query.corpus, query.neighbors, n_jobs=1, title=None)

    def _sum(
        self, corpus: IndexedCorpus, neighbors: Neighbors, n_jobs: int | None, title: str | None
    ) -> Array:
        weights, strengths = np.empty_like(neighbors.similarities), self.strength + corpus.vagueness

        def solve(start: int, stop: int) -> None:
            some = neighbors[start:stop]
            native = corpus.comparer.native
            weights[start:stop] = native.ridge_weights(some.rows, some.similarities, strengths)

        run_ranges(solve, len(weights), ROWS_AT_ONCE, n_jobs, title)
        return neighbors.sum_targets(weights, corpus.targets)


@dataclass(frozen=True)
class NeighborVote(Source, stored_as="neighbor_vote"):
    """The mean of the neighbours' targets, each weighted by its similarity to a power."""

    name = "vote"
    is_ridge = False
    date_weights = DateWeights(finest=0, fine=0.1, medium=0.2, broad=0.2)
    label_weights = LabelWeights(compressed=0.3)

    power: float = 4

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        source = cls()
        return source, lambda holdout: source._vote(sample.corpus, holdout.neighbors)

    def curves(self, query: Query) -> Array:
        return self._vote(query.corpus, query.neighbors)

    def _vote(self, corpus: IndexedCorpus, neighbors: Neighbors) -> Array:
        nearest = np.maximum(neighbors.similarity_at(rank=1), 1e-9)
        weights = (neighbors.similarities / nearest[:, None]) ** self.power
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1)
        return neighbors.sum_targets(weights, corpus.targets)


@dataclass(frozen=True)
class CommonWordRidge(Source, stored_as="common_word_ridge"):
    """Ridge regression on the frequencies of the commonest words, which writers use by habit."""

    name = "common words"
    label_weights = LabelWeights(compressed=0.3)

    ranks: Array
    ridge: StandardizedRidge

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        n_words = len(sample.corpus.wording.words.vocabulary)
        ranks = rank_common_words(sample.word_counts, n_words, N_COMMON_WORDS)
        frequencies = common_word_frequencies(sample.word_counts, ranks)
        stored, ridge = StandardizedRidge.learn(frequencies, STYLE_STRENGTH, sample.targets)
        return cls(ranks, stored), _out_of_fold(ridge, sample)

    def curves(self, query: Query) -> Array:
        return self.ridge.predict(common_word_frequencies(query.word_counts, self.ranks))


@dataclass(frozen=True)
class SurfaceRidge(Source, stored_as="surface_ridge"):
    """Ridge regression on the lengths of words and sentences, on variety and on punctuation."""

    name = "surface"

    ridge: StandardizedRidge

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        stored, ridge = StandardizedRidge.learn(
            cls._measure(sample), STYLE_STRENGTH, sample.targets
        )
        return cls(stored), _out_of_fold(ridge, sample)

    def curves(self, query: Query) -> Array:
        return self.ridge.predict(self._measure(query))

    @staticmethod
    def _measure(query: Query) -> Array:
        return surface_measures(query.texts, query.word_counts, query.corpus.wording.words.rules)


def _out_of_fold(ridge: Ridge, sample: Sample) -> OutOfFold:
    return lambda holdout: ridge.held_out(holdout.folds[sample.corpus.sample], holdout.places)


DATE_SOURCES: list[type[Source]] = [WordingRidge, LocalRidge, NeighborVote]
LABEL_SOURCES: list[type[Source]] = [
    WordingRidge,
    CommonWordRidge,
    SurfaceRidge,
    LocalRidge,
    NeighborVote,
]
