"""What `deduplicate` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.plurals import counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Deduplication:
    """Which documents were dropped, and for which text.

    Attributes
    ----------
    ids : list of str
        Every document's, in the order of reading. Without a column of ids, its row's number.
    matches : ndarray of shape (n_documents,)
        The place of the text for which it was dropped, or -1. That is a kept document or, with
        `others`, one of those.
    similarities : ndarray of shape (n_documents,)
        Its similarity to that text, or 0.
    contained : ndarray of shape (n_documents,)
        Whether it contains that text without being a copy of it.
    characters_cut : ndarray of shape (n_documents,)
        How much `cut_repeats` took out of it.
    match_ids : list of str
        The ids of the documents whose places are in `matches`.
    n_formulaic : int
        How many of the kept documents are nearly all common wording, which did not count.
    """

    ids: list[str]
    matches: Array
    similarities: Array
    contained: Array
    characters_cut: Array
    match_ids: list[str]
    n_formulaic: int

    @property
    def kept(self) -> Array:
        """For each document, whether it was kept."""
        return self.matches < 0

    def to_columns(self) -> dict[str, list[Any]]:
        """The columns of `to_frame` as lists, which need no pandas."""
        rows = np.flatnonzero(~self.kept)
        return {
            "id": [self.ids[row] for row in rows.tolist()],
            "dropped_for": [self.match_ids[row] for row in self.matches[rows].tolist()],
            "relation": np.where(self.contained[rows], "contains", "copies").tolist(),
            "similarity": self.similarities[rows].round(4).tolist(),
        }

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with a row for each dropped document."""
        return data_frame(self.to_columns())

    def __repr__(self) -> str:
        return f"<Deduplication: kept {self.kept.sum():,} of {counted(len(self.ids), 'document')}>"
