"""What the page asks, with each field checked as it is read."""

from typing import Any, TypeVar

import numpy as np

from .._base.arrays import Array
from .._base.day_fractions import as_decimal_years
from .._dates.parser import parse_date
from .._io.number_column import as_numbers
from .._results.units import Days, Unit

Value = TypeVar("Value")

# No text has a larger offset, and no list as many rows.
_LARGEST = 10**12


class Question:
    """A JSON object. A field that is null counts as absent."""

    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise ValueError("The request must be a JSON object.")
        self._fields = fields

    def get(self, name: str, kind: type[Value]) -> Value | None:
        value = self._fields.get(name)
        return None if value is None else _checked(value, kind, name)

    def text(self, name: str) -> str:
        return self.get(name, str) or ""

    def number(self, name: str) -> int:
        if not 0 <= (number := self.get(name, int) or 0) <= _LARGEST:
            raise ValueError(f"{name} must not be negative, nor above {_LARGEST:,}.")
        return number

    def items(self, name: str, kind: type[Value]) -> list[Value]:
        return [_checked(item, kind, f"Each of {name}") for item in self.get(name, list) or []]

    @property
    def struck(self) -> list[tuple[int, int]]:
        spans = map(Question, self.items("struck", dict))
        return [(span.number("start"), span.number("end")) for span in spans]

    @property
    def groups(self) -> list[tuple[str, str]]:
        pairs = self.items("groups", list)
        if any(list(map(type, pair)) != [str, str] for pair in pairs):
            raise ValueError("Each of groups must be a column and a value.")
        return list(map(tuple, pairs))

    def as_case(self) -> dict[str, Any]:
        """The fields that a case's link has, and no others."""
        return {
            "id": self.get("id", str),
            "text": self.get("text", str),
            "struck": [{"start": start, "end": end} for start, end in self.struck],
            "without": self.items("without", str),
            "groups": self.groups,
            "earliest": self.text("earliest"),
            "latest": self.text("latest"),
        }

    def limits(self, unit: Unit) -> Array | None:
        """The limits as the reader typed them, such as "1150" or "44 BC". NaN is an open end."""
        typed = self.text("earliest").strip(), self.text("latest").strip()
        if not any(typed):
            return None
        ends = np.array(
            [_ends(x, unit)[side] if x else None for side, x in enumerate(typed)], float
        )
        if ends[0] > ends[1]:
            raise ValueError("The limits end before they begin. Put the earliest first.")
        return ends


def _checked(value: Any, kind: type[Value], name: str) -> Value:
    if type(value) is not kind:
        raise ValueError(f"{name} must be of type {kind.__name__}, not {type(value).__name__}.")
    return value


def _ends(typed: str, unit: Unit) -> tuple[float | None, float | None]:
    if isinstance(unit, Days):
        try:
            period = np.datetime64(typed)
        except ValueError:
            raise ValueError(
                f"Cannot read the day {typed!r:.60}; write it as 1914-07-28."
            ) from None
        step, _ = np.datetime_data(period.dtype)
        starts = period + np.array([0, 1], f"m8[{step}]")
        days = (starts - np.array([0, 1], "m8[s]")).astype("M8[D]")
        first, last = as_decimal_years(days).tolist()
        return first, last
    (number,) = as_numbers([typed]) or [None]
    if number is not None and (not unit.is_time or number.is_integer()):
        return number, number
    if not unit.is_time:
        raise ValueError(f"Cannot read the number {typed!r:.60}.")
    return parse_date(typed)
