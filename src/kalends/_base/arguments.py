"""Checks of users' arguments, and the limits on their size."""

import re
from collections.abc import Collection, Iterable, Mapping, Set
from typing import Any

import numpy as np

from .._native import core
from .label_arrays import from_arrow

MAX_TEXT_LENGTH = 100_000_000
MAX_DOCUMENTS = 100_000_000
MAX_ORDER = 1_000
MAX_HASHES = 16_384
MAX_DENSE_CELLS = 1_000_000_000

# Editions of medieval texts put letters that Unicode lacks in its private use areas. The last
# character of those marks a gap.
_LETTER_OR_DIGIT = re.compile(r"[^\W_]|[\ue000-\uf8ff\U000f0000-\U0010fffc]")


class NoEvidenceWarning(UserWarning):
    """Some texts share nothing with the labelled documents, so nothing follows about them."""


class StrayDateWarning(UserWarning):
    """Some dates lie so far from all the others that they were taken for slips."""


class StrayPlaceWarning(UserWarning):
    """Some places are at latitude 0 and longitude 0, and were taken for missing ones."""


class RoundedDateWarning(UserWarning):
    """Years are rounded to steps, so each was read as the whole step around it."""


class SameWorkWarning(UserWarning):
    """Some documents are evidently passages of one work, and were held out together."""


class BracketWarning(UserWarning):
    """Some square brackets have no partner, so it is unknown which letters are restored."""


class LongGapWarning(UserWarning):
    """A gap has too many letters to be restored, so it is listed without readings."""


class RefittedWarning(UserWarning):
    """A model from an earlier release was fitted again on loading, since its method has changed."""


def as_column(texts: Any) -> Any:
    """The texts, to iterate over. Other iterables, such as a str or a table, are refused."""
    if isinstance(texts, str):
        raise TypeError("Expected a sequence of texts, not one str. Put it in a list: [text].")
    unordered = isinstance(texts, Mapping | Set)
    if unordered or isinstance(texts, bytes | bytearray) or not isinstance(texts, Iterable):
        raise TypeError(f"Expected a sequence of texts, not {type(texts).__name__}.")
    shape = getattr(texts, "shape", (0,))
    if len(shape) != 1:
        raise ValueError(f"Expected one column of texts, not a table of shape {tuple(shape)}.")
    return from_arrow(texts)


def check_texts(texts: list[Any], first: int = 0) -> None:
    """`first` is the number of the first text, for messages."""
    place = core.first_unfit(texts, MAX_TEXT_LENGTH)
    if place < 0:
        return
    item, name = texts[place], f"Text {first + place}"
    if isinstance(item, str):
        raise ValueError(
            f"{name} has {len(item):,} characters; the limit is {MAX_TEXT_LENGTH:,}. Split it."
        )
    found = "missing" if item is None else f"{item!r:.40} ({type(item).__name__})"
    advice = "Decode it first." if isinstance(item, bytes) else 'Drop it, or give "" for it.'
    raise TypeError(f"{name} is {found}, not a str. {advice}")


def as_texts(texts: Any) -> list[str]:
    texts = as_column(texts)
    listed = texts.tolist() if hasattr(texts, "tolist") else list(texts)
    check_texts(listed)
    return listed


def has_words(texts: Iterable[str]) -> np.ndarray:
    """Which texts have a letter or a digit. Nothing can be learnt from the others."""
    return np.array([_LETTER_OR_DIGIT.search(text) is not None for text in texts], dtype=bool)


def check_count(name: str, value: Any, most: int | None = None, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, at least {least}; got {value!r}.")
    if most is not None and int(value) > most:
        raise ValueError(f"{name} is {int(value):,}; the limit is {most:,}.")
    return int(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def check_cells(n_rows: int, n_columns: int, advice: str) -> None:
    if int(n_rows) * int(n_columns) > MAX_DENSE_CELLS:
        raise ValueError(
            f"The result would have {n_rows:,} x {n_columns:,} cells; "
            f"the limit is {MAX_DENSE_CELLS:,}. {advice}"
        )
