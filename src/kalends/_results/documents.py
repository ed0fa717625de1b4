"""The documents that an estimator has learnt from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.types import Ids
from .._base.year_arrays import known_ends, middles
from .._storage import Stored
from .._text.notation import Notation, read

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Documents(Stored):
    ids: Array
    texts: list[str]
    groups: Array | None
    copies: Array = field(kw_only=True)
    works: Array = field(kw_only=True)
    notation: Notation = field(default="plain", kw_only=True)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} documents>"

    @cached_property
    def in_order(self) -> Array:
        # The rows in the order for a list of results: by date where there are dates.
        return np.arange(len(self))

    def _surviving(self) -> Self:
        """With only the wording that is on the stone or the page."""
        return replace(self, texts=read(self.texts, self.notation), notation="plain")

    def _with_restorations(self) -> list[str] | None:
        """None if the notation has no restorations."""
        return None if self.notation == "plain" else read(self.texts, self.notation, restored=True)

    def rows_of(self, ids: Ids | str | int) -> Array:
        """The positions of the documents with these ids, in ascending order.

        Parameters
        ----------
        ids : one id, or several
        """
        wanted = set(ids) if isinstance(ids, Iterable) and not isinstance(ids, str) else {ids}
        if any(isinstance(each, bool | np.bool_) for each in wanted):
            raise TypeError("Expected ids, not a mask. Give documents_.ids[mask].")
        own = self.ids.tolist()
        if missing := wanted.difference(own):
            raise ValueError(
                f"None of the documents that were learnt from has the id {min(missing, key=str)!r}."
                f" Their ids are like {own[0]!r}."
            )
        return np.flatnonzero([name in wanted for name in own])

    def _take(self, rows: Array) -> Self:
        """Some of the documents, whose numbers are counted from 0 again."""
        if len(rows) < 2:
            raise ValueError(f"At least 2 documents are needed; {len(rows)} would be left.")
        groups = None if self.groups is None else _renumbered(self.groups[rows])
        return replace(
            self,
            ids=self.ids[rows],
            texts=[self.texts[row] for row in rows],
            groups=groups if groups is not None and groups.any() else None,
            copies=_renumbered(self.copies[rows]),
            works=_renumbered(self.works[rows]),
            **self._labels_of(rows),
        )

    def _labels_of(self, rows: Array) -> dict[str, Any]:
        raise NotImplementedError

    def record(self, row: int) -> dict[str, Any]:
        """What is known of one document, under the names that `Parallel` uses."""
        raise NotImplementedError

    def attestation(self, rows: Array) -> dict[str, Any]:
        """What is known of the documents that have a phrase, under the names that `Phrase` uses."""
        return {"n_documents": len(rows)}

    def _check_columns(self, labels: Array) -> None:
        groups = self.ids if self.groups is None else self.groups
        if set(map(len, [self.ids, groups, self.copies, self.works, labels])) != {len(self)}:
            raise ValueError("its texts, ids and labels differ in number")


@dataclass(frozen=True, eq=False, repr=False)
class DatedDocuments(Documents, stored_as="dated_documents"):
    """The documents that an estimator of dates has learnt from.

    Attributes
    ----------
    ids : ndarray
        As given to `fit`, or else the documents' positions among the texts given to it.
    texts : list of str
        The documents.
    ranges : ndarray of shape (n, 2)
        Each one's earliest and latest year. An open end is infinite.
    groups : ndarray or None
        A number for each one's group, if there are two groups or more.
    copies : ndarray
        A number that each one shares with its copies.
    works : ndarray
        A number that it shares with all that is held out with it: its copies, and any other
        passages of the same work.
    notation : {"leiden", "plain"}
        How the texts are read.
    step : float
        The smallest unit of time, in years: 1, or a day if a short corpus has full dates.
    """

    ranges: Array
    step: float = 1

    @property
    def span(self) -> tuple[float, float]:
        """The first and the last year that any document's date names."""
        years = self.ranges[np.isfinite(self.ranges)]
        return float(years.min()), float(years.max())

    @cached_property
    def in_order(self) -> Array:
        return np.argsort(middles(known_ends(self.ranges)), kind="stable")

    def record(self, row: int) -> dict[str, Any]:
        return {"id": self.ids.item(row), **_ends(*self.ranges[row].tolist())}

    def _labels_of(self, rows: Array) -> dict[str, Any]:
        return {"ranges": self.ranges[rows]}

    def attestation(self, rows: Array) -> dict[str, Any]:
        earliest, latest = self.ranges[rows].T
        return {"n_documents": len(rows), **_ends(float(earliest.min()), float(latest.max()))}

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with the columns `id`, `text`, `earliest` and `latest`."""
        return data_frame({"id": self.ids, "text": self.texts, **range_columns(self.ranges)})

    def _check_loaded(self) -> None:
        self._check_columns(self.ranges)


@dataclass(frozen=True, eq=False, repr=False)
class LabelledDocuments(Documents, stored_as="labelled_documents"):
    """The documents that an estimator of labels has learnt from.

    Attributes
    ----------
    ids, texts, groups, copies, works, notation
        As in `DatedDocuments`.
    classes, codes : ndarray
        The distinct labels in sorted order, and the place of each document's label among them.
    """

    classes: Array
    codes: Array

    @property
    def labels(self) -> Array:
        """Each document's label."""
        return self.classes[self.codes]

    def record(self, row: int) -> dict[str, Any]:
        return {"id": self.ids.item(row), "label": self.classes.item(self.codes[row])}

    def _labels_of(self, rows: Array) -> dict[str, Any]:
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return {"classes": self.classes[used], "codes": codes}

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with the columns `id`, `text` and `label`."""
        return data_frame({"id": self.ids, "text": self.texts, "label": self.labels})

    def _check_loaded(self) -> None:
        self._check_columns(self.labels)


def _ends(earliest: float, latest: float) -> dict[str, float | None]:
    return {
        name: None if np.isinf(end) else int(end) if end.is_integer() else end
        for name, end in (("earliest", earliest), ("latest", latest))
    }


def _renumbered(numbers: Array) -> Array:
    return np.unique(numbers, return_inverse=True)[1]


def range_columns(ranges: Array) -> dict[str, Array]:
    """Ranges as two columns of a table, with NaN for an open end."""
    earliest, latest = np.where(np.isfinite(ranges), ranges, np.nan).T
    return {"earliest": earliest, "latest": latest}
