"""Habits that do not depend on the subject: the commonest words, lengths and punctuation."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from .._arrays import Array
from .._model_file import Storable
from .._text.shingler import Shingler
from .ridge import Ridge

N_COMMON_WORDS = 300
STRENGTH = 0.3
MOST_DEVIATIONS = 4
MARKS = (",", ";", ":", "?", "!", "(", "-–—", "'‘’", '"“”«»')
VARIETY_WINDOW = 200
_SENTENCE_END = re.compile(r"[.!?]\W*(?:\s|$)")


@dataclass(frozen=True)
class Style(Storable):
    """Two ridge regressions: on standardised word frequencies, and on surface measures."""

    shingler: Shingler
    common: Array
    means: list[Array]
    scales: list[Array]
    coefficients: list[Array]

    @classmethod
    def learn(cls, texts: list[str], targets: Array) -> tuple[Self, list[Ridge]]:
        shingler = Shingler(1, lowercase=True, fold=True, n_jobs=1, progress=False)
        counts = shingler.fit_transform(texts)
        common = np.argsort(-np.bincount(counts.indices), kind="stable")[:N_COMMON_WORDS]
        measures = _measure(shingler, common, texts)
        means = [each.mean(axis=0) for each in measures]
        scales = [1 / np.maximum(each.std(axis=0), 1e-6) for each in measures]
        features = list(map(_standardize, measures, means, scales))
        ridges = [Ridge.of_features(each, STRENGTH, targets) for each in features]
        coefficients = [each.T @ ridge.dual for each, ridge in zip(features, ridges, strict=True)]
        return cls(shingler, common, means, scales, coefficients), ridges

    def predict(self, texts: list[str]) -> list[Array]:
        measures = _measure(self.shingler, self.common, texts)
        features = map(_standardize, measures, self.means, self.scales)
        return list(map(np.matmul, features, self.coefficients))


def _standardize(measures: Array, mean: Array, scale: Array) -> Array:
    scores = np.clip((measures - mean) * scale, -MOST_DEVIATIONS, MOST_DEVIATIONS)
    return (scores / np.sqrt(max(len(mean), 1))).astype(np.float32)


def _measure(shingler: Shingler, common: Array, texts: list[str]) -> list[Array]:
    words = list(map(shingler.tokenize, texts))
    counts = sparse.csr_array(shingler.transform(texts))[:, common].toarray()
    sizes = np.array([max(len(each), 1) for each in words])
    return [np.sqrt(counts / sizes[:, None]), np.array(list(map(_surface, texts, words)))]


def _surface(text: str, words: list[str]) -> list[Any]:
    words = words or [""]
    lengths = np.fromiter(map(len, words), int)
    opening = words[:VARIETY_WINDOW]
    return [
        np.log(len(words)),
        np.log(len(words) / max(len(_SENTENCE_END.findall(text)), 1)),
        lengths.mean(),
        np.mean(lengths >= 7),
        np.mean(lengths >= 10),
        len(set(words)) / np.sqrt(len(words)),
        len(set(opening)) / len(opening),
        *(np.sqrt(sum(map(text.count, marks)) / len(words)) for marks in MARKS),
    ]
