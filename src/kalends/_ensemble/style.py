"""Habits that do not depend on the subject: the commonest words, lengths and punctuation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .._storage import Storable
from .._text.counts import ShingleCounts
from .ridge import Ridge
from .wording import WORDS, Wording

N_COMMON_WORDS = 300
STRENGTH = 0.3
MOST_DEVIATIONS = 4


@dataclass(frozen=True)
class Style(Storable):
    """Two ridge regressions: on standardised word frequencies, and on surface measures."""

    places: Array  # each word's place among the commonest or, as for a new word, their number
    means: list[Array]
    scales: list[Array]
    coefficients: list[Array]

    @classmethod
    def learn(cls, wording: Wording, texts: list[str], targets: Array) -> tuple[Self, list[Ridge]]:
        words = wording.count_words(texts)
        common = np.argsort(-np.bincount(words.columns), kind="stable")[:N_COMMON_WORDS]
        places = np.full(wording.starts[1] + 1, len(common), np.int16)
        places[common] = np.arange(len(common))
        measures = [_frequencies(words, places), _surface(words, texts)]
        means = [each.mean(axis=0) for each in measures]
        scales = [1 / np.maximum(each.std(axis=0), 1e-6) for each in measures]
        features = list(map(_standardize, measures, means, scales))
        ridges = [Ridge.of_features(each, STRENGTH, targets) for each in features]
        coefficients = [each.T @ ridge.dual for each, ridge in zip(features, ridges, strict=True)]
        return cls(places, means, scales, coefficients), ridges

    def predict(self, wording: Wording, texts: list[str]) -> list[Array]:
        words = wording.count_words(texts)
        measures = _frequencies(words, self.places), _surface(words, texts)
        features = map(_standardize, measures, self.means, self.scales)
        return list(map(np.matmul, features, self.coefficients))


def _standardize(measures: Array, mean: Array, scale: Array) -> Array:
    scores = ((measures - mean) * scale).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
    return (scores / max(len(mean), 1) ** 0.5).astype(np.float32)


def _frequencies(words: ShingleCounts, places: Array) -> Array:
    assert words.counts is not None
    rows = np.repeat(np.arange(len(words)), np.diff(words.offsets))
    sizes = np.bincount(rows, words.counts, len(words))
    roots = np.zeros((len(words), places[-1] + 1))
    roots[rows, places[words.columns]] = np.sqrt(words.counts / sizes[rows])
    return roots[:, :-1]


def _surface(words: ShingleCounts, texts: list[str]) -> Array:
    counts = core.count_surface(WORDS.cutter, texts)
    n_words, n_sentences = np.maximum(counts[:, :2].T, 1)
    shares = counts / n_words[:, None]
    return np.column_stack(
        [
            np.log(n_words),
            np.log(n_words / n_sentences),
            shares[:, 2:5],  # letters, long words and very long ones
            np.diff(words.offsets) / np.sqrt(n_words),
            counts[:, 5] / np.minimum(n_words, core.OPENING_WORDS),
            np.sqrt(shares[:, 6:]),  # marks of punctuation
        ]
    )
