"""The steps of deduplicating documents: choose, cut and write."""

from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._copies.census import Census, preference
from .._copies.copy_rules import CopyRules
from .._copies.find_copies import read_wording
from .._copies.keeping import choose_kept
from .._copies.overlaps import OverlapFinder
from .._copies.repeats import check_min_words, find_repeats, without
from .._results.deduplication import Deduplication
from .destinations import Destination
from .scores import as_scores, score_column
from .source_texts import Documents, Edits


@dataclass(frozen=True)
class Job:
    rules: CopyRules
    keep: str = "longest"
    cut_repeats: int | None = None
    count_common: bool = False
    n_jobs: int | None = None
    progress: bool = True

    def __post_init__(self) -> None:
        score_column(self.keep)
        if self.cut_repeats is not None:
            check_min_words(self.cut_repeats)

    def run(
        self, documents: Documents, others: Documents | None, destination: Destination | None
    ) -> Deduplication:
        found = self._copies(documents) if others is None else self._overlaps(documents, others)
        edits = self._edits(documents, found)
        if destination is not None:
            sizes = np.ones(len(found.kept), int)
            if others is None:
                sizes += np.bincount(found.matches[~found.kept], minlength=len(sizes))
            destination.write(documents, found.kept, edits, sizes, self.n_jobs)
        return found

    def _copies(self, documents: Documents) -> Deduplication:
        wording, census = read_wording(
            documents.texts(), self.rules, self.count_common, self.n_jobs, self.progress
        )
        keep: Any = as_scores(documents.scores, self.keep) if score_column(self.keep) else self.keep
        preferred = partial(preference, keep, census.lengths, census.digests)
        kept = choose_kept(wording, self.rules.least, preferred, self.n_jobs, self.progress)
        is_kept = kept.representatives == np.arange(len(documents.ids))
        # Such a text would be a copy of any other that is as much common wording.
        formulaic = wording.common.sizes > self.rules.least * (
            wording.common.sizes + 2 * wording.own.sizes
        )
        return Deduplication(
            documents.ids,
            np.where(is_kept, -1, kept.representatives),
            np.where(is_kept, 0, kept.similarities),
            np.zeros(len(is_kept), bool),
            np.zeros(len(is_kept), int),
            documents.ids,
            int((formulaic & is_kept).sum()),
        )

    def _overlaps(self, documents: Documents, others: Documents) -> Deduplication:
        texts = list(others.texts())
        sample = None if self.count_common else Census.of(documents.texts()).sample
        finder = OverlapFinder(texts, self.rules, sample, self.n_jobs)
        found = finder.find(documents.texts(), self.n_jobs, self.progress)
        return Deduplication(documents.ids, *found, np.zeros_like(found.rows), others.ids, 0)

    def _edits(self, documents: Documents, found: Deduplication) -> Edits:
        """How to cut the kept texts. This also notes in `found` how much is cut."""
        if self.cut_repeats is None:
            return {}
        texts, rows = compress(documents.texts(), found.kept.tolist()), np.flatnonzero(found.kept)
        repeats = find_repeats(texts, self.cut_repeats, self.n_jobs, self.progress)
        cuts: dict[int, Array] = {rows.item(place): spans for place, spans in repeats.items()}
        for row, spans in cuts.items():
            found.characters_cut[row] = np.diff(spans).sum()
        return {row: partial(without, spans=spans) for row, spans in cuts.items()}
