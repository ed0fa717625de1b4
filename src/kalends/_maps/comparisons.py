"""The two ways in which a map compares texts with some others, the reference."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from .._base.arrays import Array
from .._search.delta import Delta
from .._search.pairwise import pairwise_distances
from .._text.shingle_rules import ShingleRules


class Style(Delta):
    def shortened(self, n_words: int) -> Self:
        """With only the commonest of its words."""
        cut = {
            name: getattr(self, name)[..., :n_words]
            for name in ("columns", "means", "deviations", "reference")
        }
        return replace(self, **cut)

    def keeping(self, rows: Array) -> Self:
        """With only some texts to compare with. The means and deviations stay those of all."""
        return replace(self, reference=self.reference[rows])

    def features(self, texts: list[str]) -> Array:
        """The words, each in its commonest spelling in the first of the texts that has it."""
        rules = self.counter.rules
        # Unfolded runs of characters would not correspond one to one to the folded ones.
        written = rules.as_spelt() if rules.unit == "word" else rules
        names: dict[int, str] = {}
        missing = set(self.columns.tolist())
        for text in texts:
            if not missing:
                break
            columns = self.counter.look_up([text], counted=False).columns.tolist()
            if not missing.isdisjoint(columns):
                read = rules.shingles(text)
                column_of = dict(zip(dict.fromkeys(read), columns, strict=True))
                pairs = Counter(zip(read, written.shingles(text), strict=True))
                for (shingle, spelling), _ in pairs.most_common():
                    names.setdefault(column_of[shingle], spelling)
                missing.difference_update(columns)
        # An array of NumPy's strings would pad every word to the longest.
        return np.array([names[column] for column in self.columns.tolist()], object)

    def among_reference(self) -> Array:
        distances = self.distances(self.reference)
        np.fill_diagonal(distances, 0)
        return distances

    def to_reference(self, texts: list[str]) -> Array:
        return self.distances(self.z_scores(texts))


@dataclass(frozen=True)
class Wording:
    reference: list[str]
    rules: ShingleRules
    n_jobs: int | None
    progress: bool

    def keeping(self, rows: Array) -> Self:
        return replace(self, reference=[self.reference[row] for row in rows])

    def among_reference(self) -> Array:
        return self._distances(self.reference, None)

    def to_reference(self, texts: list[str]) -> Array:
        return self._distances(texts, self.reference)

    def _distances(self, texts: list[str], others: list[str] | None) -> Array:
        settings: dict[str, Any] = asdict(self.rules) | {
            "n_jobs": self.n_jobs,
            "progress": self.progress,
        }
        return pairwise_distances(texts, others, "cosine", g="log", idf=True, **settings)
