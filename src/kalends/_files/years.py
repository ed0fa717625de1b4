"""Turn a table's date columns into years."""

import os
from collections.abc import Mapping
from pathlib import Path

from .columns import named_column
from .dates import Span, parse_column
from .reigns import Reigns, ReignTable, as_reigns
from .table import Problem, Table, cell_text
from .tables import TABLE_SUFFIXES, read_table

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
    """Return each row's years. The earliest and latest come first; the date serves without them."""
    blank = [None] * len(table.places)
    cells = [table.columns[used[r]] if r in used else blank for r in ("earliest", "latest", "date")]
    parsed = [parse_column(column, reigns) for column in cells]
    years: list[Span | Problem] = []
    for row, (first, last, single) in enumerate(zip(*parsed, strict=True)):
        place = table.places[row]
        if isinstance(first, ValueError):
            years.append(Problem("date", place, str(first), cells[0][row]))
        elif isinstance(last, ValueError):
            years.append(Problem("date", place, str(last), cells[1][row]))
        elif first == last == _UNDATED:
            years.append(
                Problem("date", place, str(single), cells[2][row])
                if isinstance(single, ValueError)
                else single
            )
        elif _is_range(first[0], last[1]):
            years.append((first[0], last[1]))
        else:
            pair = cells[0][row], cells[1][row]
            message = "Cannot read the dates {!r} to {!r}: the range runs backwards or has no end."
            years.append(Problem("date", place, message.format(*map(cell_text, pair)), pair))
    return years


def _is_range(first: int | None, last: int | None) -> bool:
    return first != last if first is None or last is None else first <= last
