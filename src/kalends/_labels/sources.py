"""Sources on a writer's habits, which do not depend on the subject."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._ensemble.ridge import StandardizedRidge
from .._ensemble.sources import LocalRidge, NeighborVote, WordingRidge
from .._ensemble.sources.base import LabelWeights, OutOfFold, Query, Sample, Source, Texts
from .._native import core
from .._text.counts import ShingleCounts

N_COMMON_WORDS = 300
STRENGTH = 0.3


@dataclass(frozen=True)
class CommonWordRidge(Source, stored_as="common_word_ridge"):
    """Ridge regression on the frequencies of the commonest words, which writers use by habit."""

    name = "common words"
    label_weights = LabelWeights(compressed=0.3)

    ranks: Array
    ridge: StandardizedRidge

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        counts, n_words = sample.texts.word_counts, len(sample.corpus.wording.words.vocabulary)
        ranks = rank_common_words(counts, n_words, N_COMMON_WORDS)
        ridge, out_of_fold = _learn_ridge(common_word_frequencies(counts, ranks), sample)
        return cls(ranks, ridge), out_of_fold

    def curves(self, query: Query) -> Array:
        return self.ridge.predict(common_word_frequencies(query.word_counts, self.ranks))


@dataclass(frozen=True)
class SurfaceRidge(Source, stored_as="surface_ridge"):
    """Ridge regression on the lengths of words and sentences, on variety and on punctuation."""

    name = "surface"

    ridge: StandardizedRidge

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        ridge, out_of_fold = _learn_ridge(surface_measures(sample.texts), sample)
        return cls(ridge), out_of_fold

    def curves(self, query: Query) -> Array:
        return self.ridge.predict(surface_measures(query))


LABEL_SOURCES: list[type[Source]] = [
    WordingRidge,
    CommonWordRidge,
    SurfaceRidge,
    LocalRidge,
    NeighborVote,
]


def _learn_ridge(measures: Array, sample: Sample) -> tuple[StandardizedRidge, OutOfFold]:
    stored, ridge = StandardizedRidge.learn(measures, STRENGTH, sample.targets)
    return stored, lambda holdout: ridge.held_out(holdout.folds[: len(measures)], holdout.rows)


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
