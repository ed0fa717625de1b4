"""Keep the rows whose columns have, or lack, certain values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .applicability import Applicability
from .columns import column_key, label, listing, named_column

Conditions = str | Sequence[str] | Mapping[str, str | float | Iterable[str | float]]

_CONDITION = re.compile(r"([^=]+?)\s*(!=|==?)(.*)", re.DOTALL)
_VALUES_SHOWN = 10


def matching_rows(
    columns: Mapping[str, Sequence[Any]],
    where: Conditions,
    source: str,
    applicability: Applicability,
) -> list[int]:
    """Return the rows that have one of the wanted values in each column, and no unwanted one."""
    values: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
    for column, wanted, value in _conditions(where):
        try:
            values[named_column(columns, column, source), wanted].add(_key(value))
        except ValueError as error:
            applicability.failed(_option(column), error)
            note = f"{source} has no column {column!r}, so that condition does not apply to it."
            if note not in applicability.notes:
                applicability.notes.append(note)
    rows = list(range(len(next(iter(columns.values())))))
    for (column, wanted), listed in values.items():
        cells = columns[column]
        left = [row for row in rows if _has_any(cells[row], listed) == wanted]
        if left:
            applicability.applied(_option(column))
        else:
            usual = Counter(label(cells[row]) or "" for row in rows).most_common(_VALUES_SHOWN)
            unmet = ValueError(
                f"No document of {source} meets the where option; the commonest values of "
                f"{column!r} are {listing(value for value, _ in usual)}."
            )
            applicability.failed(_option(column), unmet)
        rows = left
    return rows


def _option(column: str) -> str:
    return f"where {column_key(column)}"


def _conditions(where: Conditions) -> Iterable[tuple[str, bool, object]]:
    """Yield each column, whether its value is wanted or unwanted, and the value."""
    if isinstance(where, Mapping):
        for column, values in where.items():
            several = isinstance(values, Iterable) and not isinstance(values, str)
            listed = list(values) if several else [values]  # type: ignore[arg-type]
            if not listed:
                raise ValueError(f"The where option has no value for {column!r}.")
            yield from ((column, True, value) for value in listed)
        return
    for condition in [where] if isinstance(where, str) else where:
        match = _CONDITION.fullmatch(condition.strip())
        if not match or match[1].endswith(("<", ">")):
            raise ValueError(
                f"The where option takes column=value or column!=value, not {condition!r}."
            )
        yield match[1], match[2] != "!=", match[3]


def _key(value: object) -> str:
    return (label(value) or "").casefold()


def _has_any(cell: object, listed: set[str]) -> bool:
    """Tell whether a cell is one of the values, or lists one between semicolons."""
    key = _key(cell)
    return key in listed or not listed.isdisjoint(key.split("; "))
