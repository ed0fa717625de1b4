"""Which copy to keep, as the user words it: "first", "longest", "max:COLUMN" or "min:COLUMN"."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from .._base.arrays import Array
from .._copies.census import exact_scores
from .._io.columns import label
from .._io.number_column import as_numbers, is_word

_LONG_INTEGER = re.compile(r"[-+]?[1-9][0-9]{15,99}")
_FRACTION = re.compile(r"[.,]([0-9]{1,9})")


def score_column(keep: str) -> str | None:
    """The column that `keep` names, if any."""
    if keep in ("longest", "first"):
        return None
    if not (isinstance(keep, str) and keep.startswith(("max:", "min:")) and keep[4:]):
        raise ValueError(f"keep must be longest, first, max:COLUMN or min:COLUMN; got {keep!r}.")
    return keep[4:]


def as_scores(cells: Sequence[Any], keep: str) -> Array:
    """The `exact_scores` of numbers or times, with the best the highest."""
    scores = exact_scores(_numbers(cells, keep[4:]))
    if keep.startswith("min:"):
        scores["rounded"] *= -1
        scores["rest"] *= -1
    return scores


def _numbers(cells: Sequence[Any], column: str) -> Sequence[Any]:
    if set(map(type, cells)) <= {int, float, bool, Decimal, type(None)}:
        return cells
    labels = list(map(label, cells))
    # Elsewhere so many digits mark a code, but this column was named for its order.
    long = {cell: int(cell) for cell in labels if cell and _LONG_INTEGER.fullmatch(cell)}
    if numbers := as_numbers(["0" if cell in long else cell for cell in labels]):
        return [long.get(cell or "", number) for cell, number in zip(labels, numbers, strict=True)]
    times = [cell and _nanoseconds(cell) for cell in labels]
    if unread := [cell for cell, time in zip(labels, times, strict=True) if cell and time is None]:
        raise ValueError(
            f"To keep the best by {column!r}, it must hold only numbers or only times such as "
            f"2020-01-31; it has {next(filter(is_word, unread), unread[0])!r:.60}."
        )
    return times


def _nanoseconds(cell: str) -> int | None:
    with suppress(ValueError):
        time = datetime.datetime.fromisoformat(cell)
        seconds = time.replace(microsecond=0, tzinfo=time.tzinfo or datetime.UTC).timestamp()
        # Python's own times stop at microseconds.
        digits = found[1] if (found := _FRACTION.search(cell)) else ""
        return int(seconds) * 10**9 + int(digits.ljust(9, "0"))
    return None
