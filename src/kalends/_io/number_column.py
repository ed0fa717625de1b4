"""Columns of numbers as people fill them in."""

import re
from collections.abc import Sequence

# A leading zero, as in "007", marks a code. So do more digits than a float can hold.
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,14}|[0-9]{0,15}\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_WITH_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_NO_NUMBER = frozenset({"na", "nan", "null", "none", "#n/a"})


def as_numbers(labels: Sequence[str | None]) -> list[float | None] | None:
    """Return the labels as numbers, or None unless all that are filled in are numbers."""
    cells = [None if x is None or x.casefold() in _NO_NUMBER else x for x in labels]
    filled = [cell.replace("−", "-") for cell in cells if cell is not None]
    comma = "" if _commas_part_thousands(filled) else "."
    plain = [cell.replace(",", comma) for cell in filled]
    if not plain or not all(map(_NUMBER.fullmatch, plain)):
        return None
    numbers = map(float, plain)
    return [None if cell is None else next(numbers) for cell in cells]


def is_word(label: str) -> bool:
    """Tell whether a label is neither a number nor a program's mark for a missing one."""
    return label.casefold() not in _NO_NUMBER and as_numbers([label]) is None


def _commas_part_thousands(cells: list[str]) -> bool:
    """A comma is a decimal mark unless the column looks like 950 and 1,200, or has 1,200.5."""
    with_commas = [cell for cell in cells if "," in cell]
    return all(map(_WITH_THOUSANDS.fullmatch, with_commas)) and any(
        cell.count(",") != 1 or "." in cell for cell in cells
    )
