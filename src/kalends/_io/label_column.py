"""A column of labels as people fill it in: names, grades or a continuous quantity."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .._base.arguments import check_choice
from .columns import listing
from .number_column import as_numbers, is_word

LABELS_NAMED = 8
_UNKNOWN = frozenset({"?", "??", "???", "-", "–", "—", "n/a", "unknown"})
# Numbers are grades if they take at most so many values, or half as many if some have fractions.
_MOST_GRADES = 20
# Whole numbers that count from 0 or 1 without a gap, up to this many, are codes, as for scribes.
_MOST_NUMBERED = 100
# In a column with this share of numbers, the other cells are mistakes and not labels.
_MOSTLY = 0.9
# A continuous quantity is told apart in about so many steps, and in at most so many if a few of
# its values lie far out.
_STEPS, _MOST_STEPS = 1000, 15_000


class LabelColumn(NamedTuple):
    """Each document's label or None, and a resolution if the labels are a continuous quantity."""

    values: list[Any]
    resolution: float | None


def known_labels(cells: Iterable[str | None], unknown: Iterable[str] = ()) -> list[str | None]:
    """Return the cells, with None where one says that the label is unknown."""
    words = [unknown] if isinstance(unknown, str) else unknown
    missing = _UNKNOWN | {word.strip().casefold() for word in words}
    return [None if x is None or x.casefold() in missing else x for x in cells]


def read_label_column(labels: list[str | None], column: str, kind: str) -> LabelColumn:
    check_choice("kind", kind, ("auto", "numbers", "categories"))
    if (numbers := as_numbers(labels)) is None:
        if kind != "categories":
            _refuse_words_among_numbers(labels, column, insist=kind == "numbers")
        return LabelColumn(labels, None)
    if kind == "numbers" or (kind == "auto" and _is_continuous(numbers)):
        return LabelColumn(numbers, _resolution(np.array([x for x in numbers if x is not None])))
    # Grades become numbers so that they keep their order, unless "1.1" and "1.10" would merge.
    if len(set(numbers)) != len(set(labels)):
        return LabelColumn(labels, None)
    is_whole = all(number.is_integer() for number in filter(None, numbers))
    return LabelColumn([int(x) if is_whole and x is not None else x for x in numbers], None)


def _is_continuous(numbers: list[float | None]) -> bool:
    known = [number for number in numbers if number is not None]
    values = np.unique(known)
    if (values % 1).any():
        return len(values) > _MOST_GRADES / 2
    is_numbering = (
        len(values) <= min(_MOST_NUMBERED, len(known) / 2)
        and values[0] in (0, 1)
        and (np.diff(values) == 1).all()
    )
    return len(values) > _MOST_GRADES and not is_numbering


def _refuse_words_among_numbers(labels: list[str | None], column: str, insist: bool) -> None:
    """One "c. 12" must not turn a thousand longitudes into a thousand categories."""
    filled = list(filter(None, labels))
    words = dict.fromkeys(filter(is_word, filled))
    numbers = as_numbers([label for label in filled if label not in words]) or []
    if words and (insist or (len(numbers) >= _MOSTLY * len(filled) and _is_continuous(numbers))):
        raise ValueError(
            f"{column!r} should hold numbers, but has {listing(list(words)[:LABELS_NAMED])}. "
            "Correct such cells, name them with the unknown option, or set the kind option to "
            "categories."
        )


def _resolution(numbers: np.ndarray) -> float:
    """A power of ten. Whole numbers are not told apart any more finely than they are given."""
    if not np.ptp(numbers):
        return 1
    bulk = np.ptp(np.quantile(numbers, [0.01, 0.99])) or np.ptp(numbers)
    exponent = max(round(np.log10(bulk / _STEPS)), np.ceil(np.log10(np.ptp(numbers) / _MOST_STEPS)))
    return float(f"1e{int(exponent if (numbers % 1).any() else max(exponent, 0))}")
