"""Tell how much less like the corpus a text is than the corpus's own documents are.

A text from another time or place has only distant neighbours, and word pairs that no document has.
Short texts have both by chance, so a text is compared with held-out documents, and fragments of
them, of its own length.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.special import ndtri

from .._base.arrays import Array
from .._base.parallel import map_ranges
from .._storage import Stored
from .evidence import profiles
from .indexed_corpus import IndexedCorpus
from .neighbors import Neighbors

# The share of held-out documents that are called unfamiliar.
FALSE_ALARMS = 0.04
# The measures of a profile that count, with their weights.
MEASURES = {"closeness": 1.0, "known_pairs": 0.5}
MOST_FRAGMENTS, SHORTEST_FRAGMENT = 1000, 50  # the second is in characters
# What is usual is found at so many lengths, from the texts within about this much of each on the
# scale of logarithms.
N_LENGTHS, BANDWIDTH = 16, 0.3
# So few documents may well miss the rarest profiles, so their scatter is taken to be twice as wide.
FEW_DOCUMENTS = 10


@dataclass(frozen=True)
class Familiarity(Stored, stored_as="familiarity"):
    lengths: Array
    means: dict[str, Array]  # of each measure of a profile, at each of the lengths
    deviations: dict[str, Array]
    median: float = 0
    scale: float = 1
    least_usual: float = float(ndtri(FALSE_ALARMS))
    weights: dict[str, float] = field(default_factory=MEASURES.copy)

    @classmethod
    def learn(cls, held_out: Array, weights: Array, n_documents: float) -> Self:
        """From the profiles of held-out documents and fragments."""
        own, caution = held_out["length"], 1 + FEW_DOCUMENTS / n_documents
        lengths = np.linspace(own.min(), own.max(), N_LENGTHS)
        offsets = own - lengths[:, None]
        kernel = weights * np.exp(-((offsets / (BANDWIDTH * caution)) ** 2) / 2) + 1e-12
        kernel /= kernel.sum(axis=1, keepdims=True)
        # A line is fitted around each length, since a mean would be biased at the ends.
        centers = (kernel * offsets).sum(axis=1, keepdims=True)
        variances = (kernel * (offsets - centers) ** 2).sum(axis=1, keepdims=True) + 0.01
        smoother = kernel * (1 - centers * (offsets - centers) / variances)
        means = {name: smoother @ held_out[name] for name in MEASURES}
        deviations = {
            name: np.sqrt(kernel @ (held_out[name] - np.interp(own, lengths, mean)) ** 2) + 0.01
            for name, mean in means.items()
        }
        unscaled = cls(lengths, means, deviations)
        scores = unscaled.scores(held_out)
        order = np.argsort(scores)
        shares = weights[order].cumsum() / weights.sum()
        least, median = np.interp([FALSE_ALARMS, 0.5], shares, scores[order])
        scale = max((least - median) / cls.least_usual, 0.5) * caution
        return replace(unscaled, median=float(median), scale=float(scale))

    def scores(self, texts: Array) -> Array:
        """From the texts' profiles. For the corpus's own texts these are about standard normal."""

        def at_length(values: Array) -> Array:
            return np.interp(texts["length"], self.lengths, values)

        parts = [
            weight * (texts[name] - at_length(self.means[name])) / at_length(self.deviations[name])
            for name, weight in self.weights.items()
        ]
        return (np.sum(parts, axis=0) - self.median) / self.scale


def learn_familiarity(
    corpus: IndexedCorpus, texts: list[str], held_out: Array, weights: Array, n_jobs: int | None
) -> Familiarity:
    """`held_out` and `weights` have the profile and weight of each of the sample's `texts`."""
    fragments, owners = _cut_fragments(texts)
    comparer, encoded, works = corpus.comparer, corpus.wording.encode(fragments), corpus.works

    def find(start: int, stop: int) -> Neighbors:
        rows = np.arange(start, stop)
        similarities = comparer.similarities(encoded, rows)
        return comparer.nearest(encoded, rows, similarities, works, works[owners[rows]])

    nearest = Neighbors.join(list(map_ranges(find, len(owners), comparer.rows_at_once, n_jobs)))
    words = corpus.known_outside_folds(encoded, np.arange(len(owners)), works, works[owners])
    # Fragments count for little beside documents of their length, but often there are none.
    shares = np.append(weights, weights[owners] * len(texts) / len(owners) / 4)
    return Familiarity.learn(np.append(held_out, profiles(nearest, words)), shares, weights.sum())


def _cut_fragments(texts: list[str]) -> tuple[list[str], Array]:
    """Stretches of the texts, whose lengths are even on a scale of logarithms, and their rows."""
    random = np.random.default_rng(0)
    rows = np.arange(min(MOST_FRAGMENTS, 5 * len(texts))) % len(texts)
    fragments = []
    for row, (size, place) in zip(rows, random.random((len(rows), 2)), strict=True):
        text = texts[row]
        shortest = min(SHORTEST_FRAGMENT, len(text))
        length = round(shortest * (max(len(text), 1) / max(shortest, 1)) ** size)
        start = text.rfind(" ", 0, round(place * (len(text) - length))) + 1 if " " in text else 0
        end = text.find(" ", start + length)
        fragments.append(text[start : end if end > 0 else start + length])
    return fragments, rows
