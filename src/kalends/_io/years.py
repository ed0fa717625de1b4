"""Turn a table's date columns into years."""

import os
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from .._dates.parser import Span, parse_column
from .._dates.reigns import Reigns, ReignTable, as_reigns
from .columns import named_column
from .formats import TABLE_SUFFIXES, read_table
from .table import Problem, Table, cell_text

_UNDATED = (None, None)
_REIGN_COLUMNS = ("ruler", "start", "end")


def reigns_file(reigns: ReignTable | os.PathLike[str] | None) -> Path | None:
    """Return the file that the `reigns` argument names, if it names one."""
    if isinstance(reigns, str | os.PathLike) and Path(reigns).suffix.lower() in TABLE_SUFFIXES:
        return Path(reigns)
    return None


def load_reigns(reigns: ReignTable | os.PathLike[str] | None) -> Reigns | None:
    """Return the chosen reigns, reading them from a table if need be."""
    if not (path := reigns_file(reigns)):
        return as_reigns(os.fspath(reigns) if isinstance(reigns, os.PathLike) else reigns)
    table = read_table(path, _REIGN_COLUMNS)
    rulers, starts, ends = (
        map(cell_text, table.columns[named_column(table.columns, name, table.name)])
        for name in _REIGN_COLUMNS
    )
    return Reigns(dict(zip(rulers, zip(starts, ends, strict=True), strict=True)))


def read_years(
    table: Table, used: Mapping[str, str], reigns: Reigns | None
) -> list[Span | Problem]:
    """Return each row's years, from its earliest and latest or, without those, from its date."""

    def read(role: str) -> list[Span | Problem]:
        if role not in used:
            return [_UNDATED] * len(table.places)
        cells = table.columns[used[role]]
        spans: list[Any] = parse_column(cells, reigns)
        for row in [row for row, span in enumerate(spans) if type(span) is not tuple]:
            spans[row] = Problem("date", table.places[row], str(spans[row]), cells[row])
        return spans

    sources = [read(role) for role in ("date", "other date", "xml date") if role in used]
    if "earliest" in used or "latest" in used or not sources:
        sources.insert(0, list(map(_between, table.places, read("earliest"), read("latest"))))
    return reduce(lambda years, more: list(map(_fuller, years, more)), sources)


def _fuller(first: Span | Problem, second: Span | Problem) -> Span | Problem:
    """Return the first choice, unless it has an open end and the second says more."""
    if isinstance(first, Problem) or None not in first:
        return first
    if isinstance(second, Problem):
        return second
    return second if second.count(None) < first.count(None) else first


def _between(place: str, earliest: Span | Problem, latest: Span | Problem) -> Span | Problem:
    if isinstance(earliest, Problem) or earliest == latest:
        return earliest
    if isinstance(latest, Problem):
        return latest
    first, last = earliest[0], latest[1]
    if first is None and last is None:
        return Problem("date", place, "The earliest and the latest date are both open.")
    if first is not None and last is not None and first > last:
        message = f"The range runs backwards, from {first} to {last}."
        return Problem("date", place, message, (first, last))
    return first, last
