"""Burrows's, Eder's and cosine Delta: distances between the rates of the commonest words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from .._base.arguments import check_count
from .._base.arrays import Appender, Array
from .._base.parallel import run_ranges
from .._base.sparse_types import TextsOrCounts
from .._text.counts import Counter, ShingleCounts
from .._text.shingle_rules import ShingleRules
from .._text.vocabulary import Vocabulary

DELTAS = ("burrows_delta", "cosine_delta", "eder_delta")
N_WORDS = 500
CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Delta:
    """A reference corpus, which decides the words and the mean and deviation of their rates."""

    metric: str
    counter: Counter
    columns: Array
    means: Array
    deviations: Array
    reference: Array  # the z-scores of its own texts

    @classmethod
    def of(
        cls,
        texts: TextsOrCounts,
        metric: str,
        rules: ShingleRules,
        n_words: int = N_WORDS,
        n_jobs: int | None = None,
        progress: bool = True,
        culling: float = 0,
    ) -> Self:
        """`culling` is the percentage of the texts that must have a word."""
        check_count("n_words", n_words)
        if not 0 <= culling <= 100:
            raise ValueError(f"culling must be a percentage from 0 to 100; got {culling!r}.")
        counter = Counter(rules, Vocabulary(), n_jobs, progress)
        rows = counter.learn(texts, ShingleCounts.empty(counted=True), Appender())
        has_words = np.diff(rows.offsets) > 0
        if has_words.sum() < 2:
            raise ValueError(
                "Delta measures rates against their spread in a corpus, so it needs at least 2 "
                f"texts with words to compare with; found {has_words.sum()}."
            )
        totals = np.bincount(rows.columns, rows.counts)
        is_shared = 100 * np.bincount(rows.columns) >= culling * has_words.sum()
        if not is_shared.any():
            raise ValueError(f"No word is in {culling:g}% of the texts. Cull less.")
        ranked = np.argsort(-totals, kind="stable")
        columns = ranked[is_shared[ranked]][:n_words]
        rates = _rates(rows, columns, len(counter.vocabulary))
        known = rates[has_words]
        # A word whose rate is the same everywhere has no z-score, and tells nothing apart.
        varies = np.ptp(known, axis=0) > 0
        means, deviations = known.mean(axis=0)[varies], known.std(axis=0, ddof=1)[varies]
        reference = (rates[:, varies] - means) / deviations
        return cls(metric, counter, columns[varies], means, deviations, reference)

    def rates(self, texts: TextsOrCounts) -> Array:
        """A row for each text. It is NaN for a text without words."""
        rows = self.counter.look_up(texts, counted=True)
        return _rates(rows, self.columns, len(self.counter.vocabulary))

    def z_scores(self, texts: TextsOrCounts) -> Array:
        return (self.rates(texts) - self.means) / self.deviations

    def distances(self, z_scores: Array) -> Array:
        """From each row to each text of the reference corpus."""
        if not len(self.columns):
            raise ValueError(
                "The texts all use their words at the same rates, so Delta cannot tell them apart."
            )
        if self.metric == "cosine_delta":
            cosines = _unit_rows(z_scores) @ _unit_rows(self.reference).T
            return np.subtract(1, cosines, out=cosines).clip(0, 2, out=cosines)
        from scipy.spatial.distance import cdist  # slow to import, and seldom needed

        distances, n_words = np.empty((len(z_scores), len(self.reference))), len(self.columns)
        reference = self.reference
        if self.metric == "eder_delta":
            weights = (n_words + 1 - np.arange(n_words)) / n_words
            z_scores, reference = z_scores * weights, reference * weights

        def compare(start: int, stop: int) -> None:
            distances[start:stop] = cdist(z_scores[start:stop], reference, "cityblock") / n_words

        step = max(1, CELLS_AT_ONCE // len(self.reference))
        title = "Comparing" if self.counter.progress else None
        run_ranges(compare, len(z_scores), step, self.counter.n_jobs, title)
        return distances


def _rates(rows: ShingleCounts, columns: Array, n_columns: int) -> Array:
    """The share of each text's words that each of the chosen columns has."""
    # Words that the vocabulary lacks are numbered -1. They count towards the text's length.
    counts = sparse.csr_array(
        (rows.counts, rows.columns + 1, rows.offsets), (len(rows), n_columns + 1)
    )
    lengths = counts.sum(axis=1)
    return counts[:, columns + 1].toarray() / np.where(lengths > 0, lengths, np.nan)[:, None]


def _unit_rows(z_scores: Array) -> Array:
    return z_scores / np.linalg.norm(z_scores, axis=1, keepdims=True).clip(1e-300)
