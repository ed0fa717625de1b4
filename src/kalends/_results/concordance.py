"""Every occurrence of a phrase, in its context."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from unicodedata import bidirectional

import numpy as np

from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.plurals import counted
from .._base.types import Label
from .documents import Documents
from .listing import SHOWN_CHARACTERS, SHOWN_ROWS, LazySequence, html_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Occurrence:
    """One place where a document has a phrase.

    Attributes
    ----------
    id
        The document's id.
    row : int
        Its position in the estimator's `documents_`.
    start, end : int
        Where the phrase stands in the document, in characters.
    left, text, right : str
        What comes before, the phrase as the document has it, and what comes after.
    earliest, latest, label, latitude, longitude
        What is known of the document, as in `Parallel`.
    """

    id: Label
    row: int
    start: int
    end: int
    left: str
    text: str
    right: str
    earliest: float | None = None
    latest: float | None = None
    label: Label | None = None
    latitude: float | None = None
    longitude: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Concordance(LazySequence[Occurrence]):
    """A sequence of a phrase's occurrences, in order of date if the documents have dates.

    `len` counts them all. Each is made only when it is read, so a page such as ``[200:250]`` of a
    huge concordance is quick.

    Attributes
    ----------
    phrase : str
        What was looked up.
    counts : ndarray
        How often each of the estimator's `documents_` has it.
    """

    phrase: str
    counts: Array
    _documents: Documents
    _context: int
    # From the numbers of some occurrences, their documents' rows and their spans.
    _locate: Callable[[Array], tuple[Array, Array]]

    @property
    def n_documents(self) -> int:
        """How many documents have the phrase."""
        return int(np.count_nonzero(self.counts))

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with a row for each occurrence."""
        return data_frame(self._columns(np.arange(len(self))))

    def __len__(self) -> int:
        return int(self.counts.sum())

    def __repr__(self) -> str:
        return f"<Concordance: {self._summary}>"

    def _repr_html_(self) -> str:
        columns = self._columns(np.arange(min(len(self), 2 * SHOWN_ROWS)))
        del columns["row"], columns["start"], columns["end"]
        styles = {"left": "text-align:end", "text": "text-align:center;font-weight:bold"}
        rest = f"; the first {2 * SHOWN_ROWS} are shown" if len(self) > 2 * SHOWN_ROWS else ""
        columns["left"] = [left[-SHOWN_CHARACTERS:] for left in columns["left"]]
        is_leftward = not {"R", "AL"}.isdisjoint(map(bidirectional, self.phrase))
        return html_table(self._summary + rest, columns, styles, "rtl" if is_leftward else "ltr")

    @property
    def _summary(self) -> str:
        occurrences = counted(len(self), "occurrence")
        return f"{occurrences} of {self.phrase!r} in {counted(self.n_documents, 'document')}"

    def _make(self, numbers: Array) -> list[Occurrence]:
        columns = self._columns(numbers)
        rows = zip(*columns.values(), strict=True)
        return [Occurrence(**dict(zip(columns, cells, strict=True))) for cells in rows]

    def _columns(self, numbers: Array) -> dict[str, list[Any]]:
        found, spans = self._locate(numbers)
        rows, (starts, ends) = found.tolist(), spans.T.tolist()
        texts, width = self._documents.texts, self._context
        records = {row: self._documents.record(row) for row in set(rows)}
        known = {name: [records[row][name] for row in rows] for name in self._documents.record(0)}
        places = list(zip(rows, starts, ends, strict=True))
        return known | {
            "row": rows,
            "start": starts,
            "end": ends,
            "left": [texts[row][max(start - width, 0) : start] for row, start, _ in places],
            "text": [texts[row][start:end] for row, start, end in places],
            "right": [texts[row][end : end + width] for row, _, end in places],
        }
