"""The year that a text states, beside its estimate and its record."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._contract.dates import CONFLICT_PROBABILITY
from .._dates.stated.own_year import StatedDate, find_stated_dates
from .._results.distributions import DateDistributions, Intervals
from .._results.units import Unit
from .target import Columns, Statement, some_details

# The year began at Christmas, Lady Day or Easter, so that a stated year may be one off ours.
_STYLE_YEARS = 1


class Stated(NamedTuple):
    date: StatedDate
    # What the record and the wording say, where they disagree with it.
    record: str | None
    wording: str | None
    years_apart: float

    @property
    def against_wording(self) -> bool:
        return self.wording is not None

    @property
    def label(self) -> str:
        earliest, latest = self.date[:2]
        return str(earliest) if earliest == latest else f"{earliest}/{latest % 100:02}"

    @property
    def disagreement(self) -> str:
        others = [
            f"the {name} says {x}" for name in ("wording", "record") if (x := getattr(self, name))
        ]
        return f", but {' and '.join(others)}" if others else ""


def compare_stated(
    texts: list[str], unit: Unit, records: Array, wording: Intervals | None = None
) -> list[Stated | None]:
    """An end of a record or of an interval is NaN or infinite if it is open."""

    def years_apart(date: StatedDate, ends: Any) -> float:
        first, last = np.floor(np.add(ends, 0.5 if unit.step == 1 else 0))
        return float(np.nanmax([first - date.latest, date.earliest - last, 0]))

    def compare(date: StatedDate, row: int) -> Stated:
        from_record, from_wording, says = years_apart(date, records[row]), 0.0, None
        if wording is not None:
            from_wording = years_apart(date, [wording.lower[row], wording.upper[row]])
            says = unit.label(wording.median[row]) if from_wording > _STYLE_YEARS else None
        record = unit.range_label(*records[row]) if from_record > _STYLE_YEARS else None
        return Stated(date, record, says, max(from_record, from_wording))

    return [date and compare(date, row) for row, date in enumerate(find_stated_dates(texts))]


def by_wording(distributions: DateDistributions, is_unknown: Array) -> Intervals:
    """What a stated year is held against: the same intervals as a text's limits are."""
    found = distributions.intervals(1 - CONFLICT_PROBABILITY)
    return Intervals(*(np.where(is_unknown, np.nan, years) for years in found))


def stated_columns(stated: list[Stated | None]) -> Columns:
    def conflict(x: Stated) -> str | None:
        return " and ".join(name for name in ("wording", "record") if getattr(x, name)) or None

    return {
        "stated_year": [x and x.date.earliest for x in stated],
        "stated_conflict": [x and conflict(x) for x in stated],
    }


def describe_disagreements(
    ids: Sequence[Any], stated: list[Stated | None], line: str
) -> Iterator[Statement]:
    """The widest first. `line` has a place for the number of documents."""
    found = [(id, x) for id, x in zip(ids, stated, strict=True) if x and x.disagreement]
    if found:
        found.sort(key=lambda pair: -pair[1].years_apart)
        details = [f"{id}: states {x.label}{x.disagreement}" for id, x in found]
        line = line.format(counted(len(found), "document"))
        yield Statement(line, is_doubt=True, details=some_details(details))
