"""Measures of a writer's habits that do not depend on the subject."""

import numpy as np

from .._base.arrays import Array
from .._native import core
from .._text.counts import ShingleCounts
from .._text.rules import ShingleRules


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


def surface_measures(texts: list[str], words: ShingleCounts, rules: ShingleRules) -> Array:
    # The columns are listed in csrc/ensemble/surface.h.
    counts = core.count_surface(rules.cutter, texts).T
    n_words, n_sentences, n_letters, n_long, n_very_long, n_distinct_in_opening, *marks = counts
    n_words, n_sentences = np.maximum(n_words, 1), np.maximum(n_sentences, 1)
    n_distinct = np.diff(words.offsets)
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
