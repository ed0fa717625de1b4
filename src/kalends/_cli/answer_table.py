"""A table of answers as the terminal shows it. A file has the same columns whatever its answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from .._results.units import Years

_YEARS = {"estimate", "lower", "upper", "without_parallel"}
# With several labels, a column's name begins with its label's.
_FLAGS = "no_evidence", "none_of_these", "unfamiliar", "fragile", "limits_conflict"
# No estimate is certain, though its probability may be rounded to 0 or 1.
_ROUNDED = {0: "<0.001", 1: ">0.999"}
_LONG = "parallels", "limited_by"


def for_reading(results: Mapping[str, Sequence[Any]], in_years: bool) -> dict[str, list[Any]]:
    """With years BC written as such, no empty columns, and all the flags in one."""
    shown = {name: list(cells) for name, cells in results.items() if _is_filled(cells)}
    for name in shown.keys() & _YEARS if in_years else ():
        shown[name] = [year and Years().label(year) for year in shown[name]]
    for name in shown:
        if name.endswith("probability"):
            shown[name] = [_ROUNDED.get(share, share) for share in shown[name]]
    flags = {name: shown.pop(name) for name in list(shown) if _is_flag(name)}
    if any(map(any, flags.values())):
        shown["doubts"] = [
            [name for name, is_set in zip(flags, row, strict=True) if is_set]
            for row in zip(*flags.values(), strict=True)
        ]
    return dict(sorted(shown.items(), key=lambda column: column[0].endswith(_LONG)))


def _is_flag(name: str) -> bool:
    return name == "conflict" or name.endswith(_FLAGS)


def _is_filled(cells: Sequence[Any]) -> bool:
    return any(cell not in (None, "") for cell in cells)
