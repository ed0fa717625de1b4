"""Turn a table's date columns into years, and into days where they give them."""

import os
import re
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from .._dates.column import parse_column
from .._dates.days import NO_DAYS, Days, parse_days
from .._dates.reigns import Reigns, ReignTable, as_reigns
from .._dates.spans import Span
from .columns import named_column
from .formats import TABLE_SUFFIXES, read_table
from .table import Problem, Table, cell_text

_UNDATED = (None, None)
_REIGN_COLUMNS = ("ruler", "start", "end")
_QUOTED = r"""(?:'[^']*'|"[^"]*")"""


class RowDate(NamedTuple):
    """A row's years, or why they could not be read, and the column or element they came from."""

    years: Span | Problem
    source: str | None
    days: Days = NO_DAYS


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


def read_years(table: Table, used: Mapping[str, str], reigns: Reigns | None) -> list[RowDate]:
    """Return each row's years, from its earliest and latest or, without those, from its date."""
    choices = [
        _read_column(table, used[role], reigns)
        for role in ("date", "other date", "xml date")
        if role in used
    ]
    if "earliest" in used or "latest" in used or not choices:
        ends = [_read_column(table, used.get(role), reigns) for role in ("earliest", "latest")]
        choices.insert(0, list(map(_from_ends, table.places, *ends)))
    return reduce(lambda dates, more: list(map(_fuller, dates, more)), choices)


def _read_column(table: Table, column: str | None, reigns: Reigns | None) -> list[RowDate]:
    if column is None:
        return [RowDate(_UNDATED, None)] * len(table.places)
    cells, dates = table.columns[column], []
    in_markup = [each.date for each in table.documents] if column == table.xml_date else None
    spans, all_stated = parse_column(cells, reigns), in_markup or [None] * len(cells)
    in_full = [(x and x.in_full) or cell for x, cell in zip(all_stated, cells, strict=True)]
    days = parse_days(in_full, spans)
    for row, (span, stated) in enumerate(zip(spans, all_stated, strict=True)):
        if stated and stated.fault:
            span = ValueError(f"Cannot read the date {stated.label!r}: {stated.fault}.")
        source = None if span == _UNDATED else stated.source if stated else column
        if isinstance(span, ValueError):
            problem = Problem("date", table.places[row], str(span), cells[row], _cause(str(span)))
            dates.append(RowDate(problem, source))
        else:
            dates.append(RowDate(span, source, days[row]))
    return dates


def _cause(message: str) -> str:
    """Return what many messages share, which is the reason without quotations or advice."""
    match = re.fullmatch(r"Cannot read the date .*['\".]: (.*?)\.?", message, re.DOTALL)
    if not match:
        return ""
    reason = re.sub(rf"^{_QUOTED}", "a word", match[1]).partition(";")[0]
    return "Date not read: " + re.sub(rf"(?<!\w){_QUOTED}|-?\b\d{{2,}}\b", "...", reason)


def _fuller(first: RowDate, second: RowDate) -> RowDate:
    """Return the first choice, unless it has an open end and the second says more."""
    if first.years == second.years and first.days == NO_DAYS:
        return first._replace(days=second.days)
    if isinstance(first.years, Problem) or None not in first.years:
        return first
    if isinstance(second.years, Problem):
        return second
    return second if second.years.count(None) < first.years.count(None) else first


def _from_ends(place: str, earliest: RowDate, latest: RowDate) -> RowDate:
    sources = dict.fromkeys(filter(None, [earliest.source, latest.source]))
    years = _between(place, earliest.years, latest.years)
    return RowDate(years, " and ".join(sources) or None, (earliest.days[0], latest.days[1]))


def _between(place: str, earliest: Span | Problem, latest: Span | Problem) -> Span | Problem:
    if isinstance(earliest, Problem) or earliest == latest:
        return earliest
    if isinstance(latest, Problem):
        return latest
    first, last = earliest[0], latest[1]
    if first is None and last is None:
        message = "The earliest and the latest date are both open."
        return Problem("date", place, message, cause="Date not read: it is open at both ends")
    if first is not None and last is not None and first > last:
        message = f"The range runs backwards, from {first} to {last}."
        return Problem(
            "date", place, message, (first, last), "Date not read: the range runs backwards"
        )
    return first, last
