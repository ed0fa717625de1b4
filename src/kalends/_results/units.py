"""How the answers of an estimator of dates are written: as years, as days or as plain numbers."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .._base.arrays import Array
from .._base.day_fractions import as_days
from .._base.year_arrays import DAY, year_label


@dataclass(frozen=True)
class Unit:
    """A quantity that is no date, such as a longitude. `step` is its resolution."""

    step: float
    name: ClassVar[str] = "value"
    plural: ClassVar[str] = ""  # what errors are counted in

    @property
    def is_time(self) -> bool:
        return self.name != "value"

    @property
    def decimals(self) -> int:
        return len(np.format_float_positional(self.step, 6, fractional=False).partition(".")[2])

    def positions(self, values: Array) -> Array:
        """Where the values lie on a chart's axis, on which one step is 1."""
        return values / self.step

    def whole_positions(self, values: Array) -> list[int]:
        """The nearest whole positions of the values that are known."""
        return list(map(round, self.positions(values[np.isfinite(values)]).tolist()))

    def cells(self, values: Array) -> list[Any]:
        """The values for a table, with None for a missing one."""
        digits = self.decimals or None
        return [round(x, digits) + 0 if np.isfinite(x) else None for x in values.tolist()]

    def label(self, value: float) -> str:
        (cell,) = self.cells(np.array([value], dtype=float))
        return f"{cell:.{self.decimals}f}" if isinstance(cell, float) else str(cell)

    def range_label(self, earliest: float | None, latest: float | None) -> str:
        """None or NaN is an open end."""
        first, last = (
            None if end is None or not np.isfinite(end) else self.label(end)
            for end in (earliest, latest)
        )
        if first is None and last is None:
            return "open at both ends"
        if first is None or last is None:
            later, earlier = ("later", "earlier") if self.is_time else ("more", "less")
            return f"{first} or {later}" if last is None else f"{last} or {earlier}"
        return first if first == last else f"{first} to {last}"

    def error_cells(self, errors: Array) -> list[float | None]:
        return [float(self.error_figure(x)) if np.isfinite(x) else None for x in errors.tolist()]

    def error_figure(self, error: float) -> str:
        return f"{error:.{max(self.decimals, 1)}f}"

    def error_label(self, error: float) -> str:
        return f"{self.error_figure(error)} {self.plural}".strip()


@dataclass(frozen=True)
class Years(Unit):
    """Years BC are negative. An axis has a 0, which the calendar lacks. It is written as 1 BC."""

    step: float = 1
    name = "year"
    plural = "years"

    def cells(self, values: Array) -> list[Any]:
        return [-1 if year == 0 else year for year in super().cells(values)]

    def label(self, value: float) -> str:
        return year_label(round(value)) if np.isfinite(value) else super().label(value)

    def range_label(self, earliest: float | None, latest: float | None) -> str:
        return re.sub(r"(?<=BC to )(?=\d+$)", "AD ", super().range_label(earliest, latest))


@dataclass(frozen=True)
class Days(Unit):
    """Years with fractions, which are written as ISO dates. Their errors are counted in days."""

    step: float = DAY
    name = "day"
    plural = "days"

    def positions(self, values: Array) -> Array:
        """Days since the start of 1970, as browsers count them."""
        return (as_days(values) - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")

    def cells(self, values: Array) -> list[Any]:
        return [None if np.isnat(day) else str(day) for day in as_days(values)]

    def error_figure(self, error: float) -> str:
        return f"{error / DAY:.1f}"


def unit_of(estimator: Any) -> Unit:
    """The unit of a fitted estimator of dates. One that was given a resolution has no years."""
    return unit_for(estimator, estimator.documents_.step)


def unit_for(estimator: Any, step: float) -> Unit:
    if getattr(estimator, "resolution", "auto") != "auto":
        return Unit(step)
    return Days() if step < 1 else Years()
