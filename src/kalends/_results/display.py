"""Show results as tables in a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from .listing import html_table

MOST_ROWS, MOST_ITEMS = 20, 3

Columns = Mapping[str, Sequence[Any] | np.ndarray]


class Displayed:
    """A dataclass whose single values, columns and lists of records a notebook shows as tables."""

    def _repr_html_(self) -> str:
        tables = (_table(title, columns) for title, columns in self._tables())
        return f"<b>{type(self).__name__}</b>{''.join(tables)}"

    def _tables(self) -> Iterator[tuple[str, Columns]]:
        values = _public_fields(self)
        lists = {name: each for name, each in values.items() if _is_records(each)}
        yield "", {name: [each] for name, each in values.items() if _is_plain(each)}
        for name, records in lists.items():
            rows = list(map(_public_fields, records))
            yield name, {key: [row[key] for row in rows] for key in rows[0]}
        yield "", self._columns()

    def _columns(self) -> Columns:
        """By default the arrays that are as long as the first, with one or two values to a row."""
        arrays = {k: x for k, x in _public_fields(self).items() if isinstance(x, np.ndarray)}
        n_rows = next(map(len, arrays.values()), 0)
        return {
            name: array
            for name, array in arrays.items()
            if array.shape in [(n_rows,), (n_rows, 2)] and name not in _NO_COLUMNS
        }


# These can have the shape of a column by chance.
_NO_COLUMNS = ("classes", "probabilities", "scores", "parallels", "similarities")


def _public_fields(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record) if each.name[0] != "_"}


def _is_plain(value: Any) -> bool:
    is_plain = isinstance(value, str | int | float | tuple | list | np.generic)
    return is_plain and not _is_records(value)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and is_dataclass(value[0])


def _table(title: str, columns: Columns) -> str:
    cells = {
        # A pair of numbers is a span, unless it is a latitude and a longitude.
        name: [_cell(each, ", " if name == "place" else " to ") for each in column[:MOST_ROWS]]
        for name, column in columns.items()
    }
    cells = {name: column for name, column in cells.items() if any(column)}
    if not cells:
        return ""
    n_rows = max(map(len, columns.values()))
    note = f"(the first {MOST_ROWS} of {n_rows:,} rows)" if n_rows > MOST_ROWS else ""
    return html_table(f"{title} {note}".strip(), cells, styles={})


def _cell(value: Any, between: str = " to ") -> str:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        value = [f"{key}: {_cell(item)}" for key, item in value.items()]
    if isinstance(value, list | tuple):
        items = [*map(_cell, value[:MOST_ITEMS]), *["…"] * (len(value) > MOST_ITEMS)]
        return ("; " if isinstance(value, list) else between).join(items)
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{round(value, 3 if abs(value) < 100 else 2):.10g}"
    return "" if value is None else str(getattr(value, "text", value))
