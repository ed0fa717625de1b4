"""Tell whether a text is less like the corpus than the corpus's own documents are.

A text from well outside the corpus's period is not dated to its end. It only has distant
neighbours, and word pairs that no document has. Short texts have both by chance, so a text is
compared with held-out documents, and fragments of them, of its own length.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ranges
from .._storage import Stored
from .corpus import IndexedCorpus
from .evidence import profiles
from .neighbors import Neighbors

# The share of held-out documents that are called unfamiliar.
FALSE_ALARMS = 0.04
# The measures of a profile that count, with their weights.
MEASURES = {"closeness": 1.0, "known_pairs": 0.5}
MOST_FRAGMENTS, SHORTEST_FRAGMENT = 2000, 50  # the second is in characters
MOST_BINS, LEAST_IN_BIN = 8, 400


def held_out_profiles(
    corpus: IndexedCorpus, texts: list[str], folds: Array, own: Array, n_jobs: int | None
) -> Array:
    """The texts' profiles, each without the documents in the fold that `own` gives for it."""
    comparer, encoded = corpus.comparer, corpus.wording.encode(texts)

    def find(start: int, stop: int) -> Neighbors:
        rows = np.arange(start, stop)
        similarities = comparer.exact.similarities(encoded, rows)
        return comparer.nearest(encoded, rows, similarities, folds, own[rows])

    neighbors = Neighbors.join(list(map_ranges(find, len(texts), comparer.rows_at_once, n_jobs)))
    return profiles(
        neighbors, corpus.known_outside_folds(encoded, np.arange(len(texts)), folds, own)
    )


def cut_fragments(texts: list[str]) -> tuple[list[str], Array]:
    """Stretches of the texts, whose lengths are even on a scale of logarithms, and their rows."""
    random = np.random.default_rng(0)
    rows = np.arange(min(MOST_FRAGMENTS, 5 * len(texts))) % len(texts)
    fragments = []
    for row, (size, place) in zip(rows, random.random((len(rows), 2)), strict=True):
        text = " ".join(texts[row].split())
        shortest = min(SHORTEST_FRAGMENT, len(text))
        length = round(shortest * (max(len(text), 1) / max(shortest, 1)) ** size)
        start = text.rfind(" ", 0, round(place * (len(text) - length))) + 1 if " " in text else 0
        end = text.find(" ", start + length)
        fragments.append(text[start : end if end > 0 else start + length])
    return fragments, rows


@dataclass(frozen=True)
class Usual(Stored, stored_as="usual"):
    """The profiles that are usual at each of some lengths. Between those it is interpolated."""

    lengths: Array
    means: dict[str, Array]  # of each measure of a profile
    deviations: dict[str, Array]
    thresholds: Array
    weights: dict[str, float] = field(default_factory=MEASURES.copy)

    @classmethod
    def learn(cls, held_out: Array) -> Self:
        n_bins = int(np.clip(len(held_out) // LEAST_IN_BIN, 1, MOST_BINS))
        bins = np.array_split(held_out[np.argsort(held_out["length"], kind="stable")], n_bins)
        usual = cls(
            lengths=np.array([each["length"].mean() for each in bins]),
            means={name: np.array([each[name].mean() for each in bins]) for name in MEASURES},
            deviations={
                name: np.array([each[name].std() + 0.01 for each in bins]) for name in MEASURES
            },
            thresholds=np.zeros(n_bins),
        )
        return replace(
            usual, thresholds=np.array([_threshold(usual.margins(each)) for each in bins])
        )

    def margins(self, texts: Array) -> Array:
        def at_length(values: Array) -> Array:
            return np.interp(texts["length"], self.lengths, values)

        scores = [
            weight * (texts[name] - at_length(self.means[name])) / at_length(self.deviations[name])
            for name, weight in self.weights.items()
        ]
        return np.sum(scores, axis=0) - at_length(self.thresholds)


@dataclass(frozen=True)
class Familiarity(Stored, stored_as="familiarity"):
    """A short text may be a short document or a piece of a long one, so either makes it usual."""

    documents: Usual
    fragments: Usual

    @classmethod
    def learn(cls, documents: Array, fragments: Array) -> Self:
        """Few fragments are long, so the longer documents stand in for those."""
        longer = documents[documents["length"] > np.median(documents["length"])]
        return cls(Usual.learn(documents), Usual.learn(np.concatenate([fragments, longer])))

    def margins(self, texts: Array) -> Array:
        """From the texts' profiles. A text is unfamiliar if its margin is negative."""
        return np.maximum(self.documents.margins(texts), self.fragments.margins(texts))


def _threshold(scores: Array) -> float:
    rank = int(FALSE_ALARMS * (len(scores) + 1))
    # With too few documents to place that quantile, stay well below them all.
    return float(np.sort(scores)[rank - 1] if rank else scores.min() - 1)
