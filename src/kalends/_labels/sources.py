"""Sources on a writer's habits, which do not depend on the subject."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._ensemble.omission import Omission
from .._ensemble.ridge import StandardizedRidge
from .._ensemble.sources import LocalRidge, NeighborVote, WordingRidge
from .._ensemble.sources.base import LabelWeights, OutOfFold, Query, Removal, Sample, Source, Texts
from .._native import core
from .._text.counts import ShingleCounts

N_COMMON_WORDS = 300
STRENGTH = 0.3


@dataclass(frozen=True)
class MeasureRidge(Source):
    """Ridge regression on a few measures of each text."""

    ridge: StandardizedRidge
    features: Array  # of the sample, with zeros for a document that was taken out

    def curves(self, query: Query) -> Array:
        return self.ridge.predict(self._measures(query))

    def curves_omitting(self, query: Query, omission: Omission) -> tuple[Array, Array]:
        asked, coefficients = self.ridge.standardize(self._measures(query)), self.ridge.coefficients
        curves, (texts, entries) = asked @ coefficients, omission.among_first(len(self.features))
        own, rest = self.features[entries], curves.copy()
        pulls = own @ self._inverse
        residuals = query.corpus.targets.matrix[entries].toarray() - own @ coefficients
        # The texts that lose equally many entries are solved together.
        sizes = np.bincount(texts)[texts]
        for size in np.unique(sizes):
            rows = np.flatnonzero(sizes == size).reshape(-1, size)
            systems, some = np.eye(size) - pulls[rows] @ own[rows].swapaxes(1, 2), texts[rows[:, 0]]
            shares = np.einsum("ijk,ik->ij", pulls[rows], asked[some])
            rest[some] -= np.einsum("ij,ijk->ik", shares, np.linalg.solve(systems, residuals[rows]))
        return curves, rest

    def without(self, removal: Removal) -> Self:
        stays = ~np.isin(np.arange(len(self.features)), removal.gone)
        reduced = replace(self, features=self.features * stays[:, None])
        sums = reduced.features.T @ removal.after.targets.matrix[: len(stays)]
        coefficients = (reduced._inverse @ sums).astype(np.float32)
        return replace(reduced, ridge=replace(self.ridge, coefficients=coefficients))

    @cached_property
    def _inverse(self) -> Array:
        wide = self.features.astype(float)
        return np.linalg.inv(wide.T @ wide + STRENGTH * np.eye(wide.shape[1]))

    def _measures(self, query: Query) -> Array:
        raise NotImplementedError

    @classmethod
    def _learn(cls, measures: Array, sample: Sample, **fields: Array) -> tuple[Self, OutOfFold]:
        stored, ridge = StandardizedRidge.learn(measures, STRENGTH, sample.targets)
        source = cls(stored, stored.standardize(measures), **fields)
        return source, lambda holdout: ridge.held_out(holdout.folds[: len(measures)], holdout.rows)


@dataclass(frozen=True)
class CommonWordRidge(MeasureRidge, stored_as="common_word_ridge"):
    """On the frequencies of the commonest words, which writers use by habit."""

    name = "common words"
    label_weights = LabelWeights(compressed=0.3)

    ranks: Array

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        counts, n_words = sample.texts.word_counts, len(sample.corpus.wording.words.vocabulary)
        ranks = rank_common_words(counts, n_words, N_COMMON_WORDS)
        return cls._learn(common_word_frequencies(counts, ranks), sample, ranks=ranks)

    def _measures(self, query: Query) -> Array:
        return common_word_frequencies(query.word_counts, self.ranks)


@dataclass(frozen=True)
class SurfaceRidge(MeasureRidge, stored_as="surface_ridge"):
    """On the lengths of words and sentences, on variety and on punctuation."""

    name = "surface"

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        return cls._learn(surface_measures(sample.texts), sample)

    def _measures(self, query: Query) -> Array:
        return surface_measures(query)


LABEL_SOURCES: list[type[Source]] = [
    WordingRidge,
    CommonWordRidge,
    SurfaceRidge,
    LocalRidge,
    NeighborVote,
]


def rank_common_words(words: ShingleCounts, n_columns: int, n_common: int) -> Array:
    """Each word's rank among the commonest, from 0.

    Every other word gets the number of common words. So does the one extra entry at the end, which
    is where the column -1 of an unknown word leads.
    """
    common = np.argsort(-np.bincount(words.columns), kind="stable")[:n_common]
    ranks = np.full(n_columns + 1, len(common), np.int16)
    ranks[common] = np.arange(len(common))
    return ranks


def common_word_frequencies(words: ShingleCounts, ranks: Array) -> Array:
    """The square root of each common word's share of each text."""
    assert words.counts is not None
    rows, n_common = np.repeat(np.arange(len(words)), np.diff(words.offsets)), ranks[-1]
    sizes = np.bincount(rows, words.counts, len(words))
    roots = np.zeros((len(words), n_common + 1))
    roots[rows, ranks[words.columns]] = np.sqrt(words.counts / sizes[rows])
    return roots[:, :n_common]


def surface_measures(batch: Texts) -> Array:
    # The columns are listed in csrc/ensemble/surface.h.
    rules = batch.corpus.wording.words.rules
    count = partial(core.count_surface, rules.cutter)
    counts = np.vstack(list(rules.map_batches(count, batch.texts, batch.n_jobs, progress=False))).T
    n_words, n_sentences, n_letters, n_long, n_very_long, n_distinct_in_opening, *marks = counts
    n_words, n_sentences = np.maximum(n_words, 1), np.maximum(n_sentences, 1)
    n_distinct = np.diff(batch.word_counts.offsets)
    return np.column_stack(
        [
            np.log(n_words),
            np.log(n_words / n_sentences),
            n_letters / n_words,
            n_long / n_words,
            n_very_long / n_words,
            n_distinct / np.sqrt(n_words),
            n_distinct_in_opening / np.minimum(n_words, core.OPENING_WORDS),
            *(np.sqrt(n_marks / n_words) for n_marks in marks),
        ]
    )
