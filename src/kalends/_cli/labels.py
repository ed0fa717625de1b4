"""A column of labels as people fill it in."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from .._io.columns import listing
from .._io.corpus import Corpus
from .._io.numbers import as_numbers, is_word, known_labels
from .._results.units import Unit
from .console import say, warn
from .files import with_words

LABELS_NAMED = 8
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
    values: list[Any]  # with None for a document without a label
    resolution: float | None  # None unless the labels are a continuous quantity

    @property
    def labelled(self) -> np.ndarray:
        return np.array([value is not None for value in self.values], dtype=bool)


def read_labels(
    corpus: Corpus, column: str, unknown: Iterable[str], kind: str | None
) -> LabelColumn:
    """Read a column and say how. `kind` is "numbers", "categories", or None to go by the cells."""
    labels = known_labels(corpus, column, unknown)
    numbers = as_numbers(labels)
    if numbers is None and kind != "categories":
        _refuse_words_among_numbers(labels, column, insist=kind == "numbers")
    if numbers is not None and (kind == "numbers" or (kind is None and _is_continuous(numbers))):
        quantity = _quantity(corpus, numbers)
        if kind is None:
            say(
                f"Took {column!r} for a continuous quantity, to be estimated with an interval; "
                "add --as categories if its numbers are only names or grades."
            )
        return quantity

    # Grades become numbers so that they keep their order, unless "1.1" and "1.10" would merge.
    is_graded = numbers is not None and len(set(numbers)) == len(set(labels))
    _say_sizes(corpus, labels)
    if numbers is None or not is_graded:
        return LabelColumn(labels, None)
    if kind is None:
        say(f"Took {column!r} for ordered grades; add --as numbers if it is a continuous quantity.")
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
            "Correct such cells, name them with --unknown, or add --as categories."
        )


def _quantity(corpus: Corpus, numbers: list[float | None]) -> LabelColumn:
    known = np.array(numbers, dtype=float)
    n_missing = np.isnan(known).sum()
    known = known[with_words(corpus, ~np.isnan(known), "labelled")]
    unit = Unit(_resolution(known) if len(set(known)) > 1 else 1)
    span = unit.range_label(known.min(), known.max()) if len(known) else "none"
    say(f"{len(known):,} labelled ({span}), {n_missing:,} not.")
    return LabelColumn(numbers, unit.step)


def _resolution(numbers: np.ndarray) -> float:
    """A power of ten. Whole numbers are not told apart any more finely than they are given."""
    bulk = np.ptp(np.quantile(numbers, [0.01, 0.99])) or np.ptp(numbers)
    exponent = max(round(np.log10(bulk / _STEPS)), np.ceil(np.log10(np.ptp(numbers) / _MOST_STEPS)))
    return float(f"1e{int(exponent if (numbers % 1).any() else max(exponent, 0))}")


def _say_sizes(corpus: Corpus, labels: list[str | None]) -> None:
    learnable = with_words(corpus, LabelColumn(labels, None).labelled, "labelled")
    sizes = Counter(label for label in compress(labels, learnable) if label is not None)
    named = [f"{label} {size:,}" for label, size in sizes.most_common(LABELS_NAMED)]
    if len(sizes) > len(named):
        named.append(f"{len(sizes) - len(named):,} other labels")
    say(f"{sizes.total():,} labelled ({', '.join(named) or 'none'}), {labels.count(None):,} not.")

    spellings: dict[str, str] = {}
    for label in sizes:
        if (first := spellings.setdefault(label.casefold(), label)) != label:
            warn(f"Warning: {first!r} and {label!r} count as two labels; spell them alike if not.")


def check_learnable(labels: Iterable[Any], column: str) -> None:
    if (n := len(set(labels))) < 2:
        raise ValueError(f"At least 2 different labels are needed in {column!r}; found {n}.")
