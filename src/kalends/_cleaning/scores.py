"""Which copy to keep, as the user words it: "first", "longest", "max:COLUMN" or "min:COLUMN"."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._io.columns import label
from .._io.number_column import as_numbers, is_word


def score_column(keep: str) -> str | None:
    """The column that `keep` names, if any."""
    if keep in ("longest", "first"):
        return None
    if not (isinstance(keep, str) and keep.startswith(("max:", "min:")) and keep[4:]):
        raise ValueError(f"keep must be longest, first, max:COLUMN or min:COLUMN; got {keep!r}.")
    return keep[4:]


def as_scores(cells: Sequence[Any], keep: str) -> Array:
    """Numbers or times, with the best the highest, and NaN for an empty cell."""
    sign = 1 if keep.startswith("max:") else -1
    if set(map(type, cells)) <= {int, float, bool, Decimal, type(None)}:
        return sign * np.array([np.nan if cell is None else cell for cell in cells], float)
    labels = list(map(label, cells))
    if (numbers := as_numbers(labels)) is not None or not any(labels):
        return sign * np.array(numbers or labels, float)
    seconds = [np.nan if cell is None else _seconds(cell) for cell in labels]
    if None in seconds:
        unread = [cell for cell, time in zip(labels, seconds, strict=True) if cell and time is None]
        raise ValueError(
            f"To keep the best by {keep[4:]!r}, it must hold only numbers or only times such as "
            f"2020-01-31; it has {next(filter(is_word, unread), unread[0])!r:.60}."
        )
    return sign * np.array(seconds)


def _seconds(cell: str) -> float | None:
    with suppress(ValueError):
        time = datetime.datetime.fromisoformat(cell)
        return time.replace(tzinfo=time.tzinfo or datetime.UTC).timestamp()
    return None
