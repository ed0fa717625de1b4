"""The groups of known documents, such as archives, that a reader can leave out."""

from collections import Counter

import numpy as np

from .._base.arrays import Array
from .._io.columns import DATE_ROLES, column_key, is_usual_name, named_column
from .._io.coordinates import usual_place_columns
from .._io.settled import ACCEPTED_COLUMN
from .._report.collection import Collection
from .._targets.dates import ARCHIVE_COLUMNS
from .once import once

# A column with more values than this names documents rather than groups, and no menu holds them.
_MOST_VALUES = 2000
_LONGEST_VALUE = 200
# A column holds the answers if it pairs off with them but for this share of further spellings.
_OTHER_SPELLINGS = 0.2


class Groups:
    """`main` is the column that parallels are shown with. By default the model's groups tell."""

    def __init__(self, collection: Collection, main: str | None) -> None:
        corpus = collection.corpus
        self._collection = collection
        self._main = None if main is None else named_column(corpus.columns, main, corpus.name)
        self._columns, self._answers = once(self._read), once(self._read_answers)

    def _read(self) -> dict[str, list[str | None]]:
        """Each column's value for each of the model's documents."""
        corpus, rows = self._collection.corpus, self._collection.rows_of_known.tolist()
        columns = {}
        for name in corpus.columns:
            labels = corpus.labels(name)
            cells = [labels[row] for row in rows]
            values = set(filter(None, cells))
            if name == self._main or (
                1 < len(values) <= min(_MOST_VALUES, len(cells) - 1)
                and max(map(len, values)) <= _LONGEST_VALUE
            ):
                columns[name] = cells
        self._main = self._main or next(
            (x for x in columns if self._is_the_models(columns[x])), None
        )
        return columns

    def _rank(self, name: str) -> tuple[bool, ...]:
        """The likeliest group comes first: an archive, or what most documents share with others."""
        cells = self._columns()[name]
        n_shared = sum(n for n in Counter(filter(None, cells)).values() if n > 1)
        return (
            name != self._main,
            self._holds_answers(name),
            self._holds_dates(name) or name == ACCEPTED_COLUMN,
            column_key(name) not in ARCHIVE_COLUMNS,
            2 * n_shared < len(cells),
        )

    def _holds_dates(self, name: str) -> bool:
        is_used = name in self._collection.corpus.used.values()
        return is_used or any(is_usual_name(name, role) for role in DATE_ROLES)

    def _holds_answers(self, name: str) -> bool:
        collection, kind = self._collection, self._collection.target.kind
        if kind == "date" and self._holds_dates(name):
            return True
        if kind == "place" and name in usual_place_columns(collection.corpus):
            return True
        cells = self._columns()[name]
        pairs = {pair for pair in zip(cells, self._answers(), strict=True) if pair[0]}
        fewest = min(len(dict(pairs)), len({answer for _, answer in pairs}))
        return len(pairs) <= (1 + _OTHER_SPELLINGS) * fewest

    def _read_answers(self) -> list[tuple[object, ...]]:
        documents = self._collection.target.model.documents_
        records = map(documents.record, range(len(documents)))
        return [tuple(x for name, x in record.items() if name != "id") for record in records]

    def _is_the_models(self, cells: list[str | None]) -> bool:
        if (numbers := self._collection.target.model.documents_.groups) is None:
            return False
        pairs = {pair for pair in zip(cells, numbers.tolist(), strict=True) if pair[0] is not None}
        return len(pairs) == len(dict(pairs)) == len({number for _, number in pairs})

    def describe(self) -> list[tuple[str, list[tuple[str, int]]]]:
        """Each column, with its values and how many known documents have each.

        The page offers the first. If that would be the answer itself, a blank stands before it.
        """
        columns = self._columns()
        order = sorted(columns, key=self._rank)
        if order and order[0] != self._main and self._holds_answers(order[0]):
            order.insert(0, "")
        return [(x, sorted(Counter(filter(None, columns.get(x, []))).items())) for x in order]

    def of(self, known_row: int) -> tuple[str, str] | None:
        columns = self._columns()
        if self._main is None or (value := columns[self._main][known_row]) is None:
            return None
        return self._main, value

    def members(self, column: str, value: str) -> Array:
        """Their rows in the model."""
        cells = self._columns().get(column, [])
        if not len(rows := np.flatnonzero([cell == value for cell in cells])):
            raise ValueError(f"No known document has {value!r:.200} in the column {column!r:.200}.")
        return rows
