"""The groups of known documents, such as archives, that a reader can leave out."""

from collections import Counter

import numpy as np

from .._base.arrays import Array
from .._io.columns import named_column
from .._report.collection import Collection
from .once import once

# A column with more values than this names documents rather than groups, and no menu holds them.
_MOST_VALUES = 2000
_LONGEST_VALUE = 200


class Groups:
    """`main` is the column that parallels are shown with. By default the model's groups tell."""

    def __init__(self, collection: Collection, main: str | None) -> None:
        corpus = collection.corpus
        self._collection = collection
        self._main = None if main is None else named_column(corpus.columns, main, corpus.name)
        self._columns = once(self._read)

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
        # The columns of dates are the least likely to be wanted.
        order = sorted(columns, key=lambda name: (name != self._main, name in corpus.used.values()))
        return {name: columns[name] for name in order}

    def _is_the_models(self, cells: list[str | None]) -> bool:
        if (numbers := self._collection.target.model.documents_.groups) is None:
            return False
        pairs = {pair for pair in zip(cells, numbers.tolist(), strict=True) if pair[0] is not None}
        return len(pairs) == len(dict(pairs)) == len({number for _, number in pairs})

    def describe(self) -> list[tuple[str, list[tuple[str, int]]]]:
        """Each column, with its values and how many known documents have each."""
        return [
            (name, sorted(Counter(filter(None, cells)).items()))
            for name, cells in self._columns().items()
        ]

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
