"""Keep the rows whose columns have or lack certain values, or lie beyond a number or a date."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._dates.column import parse_column
from .._dates.days import parse_days
from .._dates.reigns import Reigns
from .applicability import Applicability
from .columns import column_key, label, listing, named_column
from .corpus import with_fractions
from .label_column import known_labels
from .number_column import as_numbers, is_word

Conditions = str | Sequence[str] | Mapping[str, str | float | Iterable[str | float]]

_CONDITION = re.compile(r"([^=<>]+?)\s*(!=|==?(?![<>])|[<>]=?)(.*)", re.DOTALL)
# Each compares one end of a cell's range with one end of the bound's, so that all of it must fit.
_COMPARISONS = {
    "<": (1, operator.lt, 0),
    "<=": (1, operator.le, 1),
    ">": (0, operator.gt, 1),
    ">=": (0, operator.ge, 0),
}
_VALUES_SHOWN = 10


def matching_rows(
    columns: Mapping[str, Sequence[Any]],
    where: Conditions,
    source: str,
    applicability: Applicability,
    reigns: Reigns | None = None,
) -> list[int]:
    """Return the rows that have one of the wanted values in each column, and meet all the rest."""
    values: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for column, sign, value in _conditions(where):
        try:
            values[named_column(columns, column, source), sign].add(label(value) or "")
        except ValueError as error:
            applicability.failed(_option(column), error)
            note = f"{source} has no column {column!r}, so that condition does not apply to it."
            if note not in applicability.notes:
                applicability.notes.append(note)
    rows = list(range(len(next(iter(columns.values())))))
    for (column, sign), listed in values.items():
        cells = columns[column]
        if sign in _COMPARISONS:
            fits, is_unread = _compare(cells, sign, listed, reigns)
            left = [row for row in rows if fits[row]]
            unread = [label(cells[row]) for row in rows if is_unread[row]]
            if unread and left:
                applicability.notes.append(
                    f"Left out {counted(len(unread), 'document')} of {source} whose {column!r} "
                    f"cannot be compared, such as {unread[0]!r}."
                )
        else:
            keys = set(map(_key, listed))
            left = [row for row in rows if _has_any(cells[row], keys) == (sign == "=")]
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


def _conditions(where: Conditions) -> Iterable[tuple[str, str, object]]:
    """Yield the column, the sign and the value of each."""
    if isinstance(where, Mapping):
        for column, values in where.items():
            several = isinstance(values, Iterable) and not isinstance(values, str)
            listed = list(values) if several else [values]  # type: ignore[arg-type]
            if not listed:
                raise ValueError(f"The where option has no value for {column!r}.")
            yield from ((column, "=", value) for value in listed)
        return
    for condition in [where] if isinstance(where, str) else where:
        match = _CONDITION.fullmatch(condition.strip())
        if not match:
            raise ValueError(
                f"The where option takes column=value, or !=, <, <=, > or >= in place of =, not "
                f"{condition!r}. In a shell, put a condition with < or > in quotes."
            )
        yield match[1], match[2].replace("==", "="), match[3]


def _compare(
    cells: Sequence[Any], sign: str, bounds: set[str], reigns: Reigns | None
) -> tuple[Array, Array]:
    """Which cells meet all the bounds, and which are filled but cannot be read.

    They are compared as numbers, unless more of them can be read as dates.
    """
    labels = known_labels(list(map(label, cells)))
    ranges, limits = _as_numbers(labels), _as_numbers(list(bounds))
    if np.isnan(limits).any() or np.isnan(ranges).any():
        dates, date_limits = _as_dates(cells, reigns), _as_dates(list(bounds), reigns)
        is_more = np.isfinite(dates).any(axis=1).sum() > np.isfinite(ranges).any(axis=1).sum()
        if np.isnan(limits).any() or (is_more and np.isfinite(date_limits).all()):
            ranges, limits = dates, date_limits
    if not np.isfinite(limits).all():
        raise ValueError(
            f"The where option needs a number or a date after {sign}, not {listing(bounds)}."
        )
    end, holds, bound_end = _COMPARISONS[sign]
    is_filled = np.array([x is not None for x in labels])
    fits = holds(ranges[:, end, None], limits[:, bound_end]).all(axis=1)
    return fits, is_filled & np.isnan(ranges).all(axis=1)


def _as_numbers(labels: Sequence[str | None]) -> Array:
    """As ranges, with NaN for whatever is no number."""
    numbers = as_numbers([None if x is None or is_word(x) else x for x in labels])
    return np.array(numbers or [None] * len(labels), float).repeat(2).reshape(-1, 2)


def _as_dates(cells: Sequence[Any], reigns: Reigns | None) -> Array:
    """The first and last day of each, as years with fractions."""
    spans = parse_column(cells, reigns)
    years = np.array([(None, None) if isinstance(x, ValueError) else x for x in spans], float)
    days = np.array(parse_days(cells, spans), "datetime64[D]")
    ranges = with_fractions(years, days)
    # A date with an open end, or none, was read, but fits no bound on that side.
    is_read = np.array([not isinstance(x, ValueError) for x in spans])
    return np.where(np.isnan(ranges) & is_read[:, None], [-np.inf, np.inf], ranges)


def _key(value: object) -> str:
    return (label(value) or "").casefold()


def _has_any(cell: object, listed: set[str]) -> bool:
    """Tell whether a cell is one of the values, or lists one between semicolons."""
    key = _key(cell)
    return key in listed or not listed.isdisjoint(key.split("; "))
