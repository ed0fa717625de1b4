"""The documents that a page can show, and which of them the model has learnt from."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._io.columns import shortened
from .._io.corpus import Corpus
from .._io.table import cell_text
from .._targets.target import Target
from .catalogue import Catalogue

_CELL_CHARACTERS = 200


class Collection:
    """A corpus beside a model. `known_rows` are its documents' rows in the model, or -1."""

    def __init__(self, target: Target, corpus: Corpus, known_rows: Array | None = None) -> None:
        self.target, self.corpus = target, corpus
        self.known_rows = target.known_rows(corpus) if known_rows is None else known_rows
        # Those that were learnt from by the year that they state, for want of a record.
        self.stated_rows = set[int]()

    def with_known(self, rows: Array) -> "Collection":
        """This collection, followed by those of these rows of the model that it lacks."""
        if not len(rows := np.setdiff1d(rows, self.known_rows)):
            return self
        documents = self.target.model.documents_
        years = self.target.known_ranges[rows] if self.target.unit.is_time else None
        columns = {}
        if documents.groups is not None and not self.corpus.columns:
            columns["group"] = (documents.groups[rows] + 1).tolist()  # A model keeps no names.
        texts = [documents.texts[row] for row in rows.tolist()]
        more = Corpus(documents.ids[rows].tolist(), texts, years, columns=columns)
        corpus = self.corpus.join(more) if len(self.corpus) else more
        return Collection(self.target, corpus, np.concatenate([self.known_rows, rows]))

    @cached_property
    def names(self) -> list[str]:
        return distinct_ids(self.corpus.ids)

    @cached_property
    def _rows_by_name(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def row_named(self, name: str) -> int:
        if name not in self._rows_by_name:
            raise ValueError(f"No document has the id {name!r:.200}.")
        return self._rows_by_name[name]

    @cached_property
    def rows_of_known(self) -> Array:
        """For each of the model's documents, its row here, or -1."""
        rows = np.full(len(self.target.model.documents_), -1)
        learnt = np.flatnonzero(self.known_rows >= 0)
        rows[self.known_rows[learnt]] = learnt
        return rows

    @cached_property
    def _known_by_id(self) -> dict[str, list[int]]:
        return _rows_by(list(map(str, self.target.model.documents_.ids.tolist())))

    def row_of_known(self, id: Any, text: str | None = None) -> int:
        """The row of a document that the model cites. Its text tells equal ids apart."""
        texts, rows = self.target.model.documents_.texts, self._known_by_id[str(id)]
        return self.rows_of_known.item(next((n for n in rows if texts[n] == text), rows[0]))

    def name_of_known(self, id: Any) -> str:
        return self.names[self.row_of_known(id)]

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.corpus)

    def cite(self, row: int, *span: int) -> tuple[dict[str, Any], str | None]:
        """A table's cells for a document and its record. The first leads to a start and an end."""
        return {
            "id": self.names[row],
            **dict(zip(("start", "end"), span, strict=False)),
        }, self.recorded(row)

    @cached_property
    def ranges(self) -> Array:
        """Each document's recorded date or value, with NaN for an end that is not known."""
        ranges, learnt = self.target.ranges(self.corpus).copy(), self.known_rows >= 0
        ranges[learnt] = self.target.known_ranges[self.known_rows[learnt]]
        return ranges

    def recorded(self, row: int) -> str | None:
        """A document's recorded date, label or place, as it is written on the page."""
        known_row, written = (
            self.known_rows.item(row),
            self._range_label(self.ranges[row].tobytes()),
        )
        if written is None and known_row >= 0:
            return self.target.label(self.target.model.documents_.record(known_row))
        return f"{written} (stated)" if row in self.stated_rows else written

    @cached_property
    def _range_label(self) -> Callable[[bytes], str | None]:
        """Many documents share each range. It comes as bytes, since NaN equals nothing."""

        def label(packed: bytes) -> str | None:
            ends = np.frombuffer(packed)
            return None if np.isnan(ends).all() else self.target.unit.range_label(*ends)

        return cache(label)


def distinct_ids(ids: Sequence[str]) -> list[str]:
    """A repeated id gets a number, as in "a (2)", so that each document has a link of its own."""
    taken, seen, names = set(ids), Counter[str](), list(ids)
    if len(taken) < len(ids):
        for row, id in enumerate(ids):
            seen[id] += 1
            if seen[id] > 1:
                while f"{id} ({seen[id]})" in taken:
                    seen[id] += 1
                names[row] = f"{id} ({seen[id]})"
    return names


def shown_cells(cells: Sequence[Any]) -> list[str]:
    return [x if len(x) <= _CELL_CHARACTERS else shortened(x) for x in map(cell_text, cells)]


def sample(n_rows: int, most: int) -> Array:
    """At most so many rows, in order. They are the same each time."""
    return np.sort(np.random.default_rng(0).permutation(n_rows)[:most])


def _rows_by(keys: Sequence[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, key in enumerate(keys):
        rows.setdefault(key, []).append(row)
    return rows
