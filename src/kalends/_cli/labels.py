"""A column of labels as people fill it in."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np

from .._io.corpus import Corpus
from .console import say, warn
from .files import with_words

_UNKNOWN = frozenset({"?", "??", "???", "-", "–", "—", "n/a", "unknown"})
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_LABELS_NAMED = 8


def read_labels(corpus: Corpus, column: str, unknown: Iterable[str]) -> list[Any]:
    """Each document's label or None. Whole numbers become numbers, so that grades keep order."""
    missing = _UNKNOWN | {word.strip().casefold() for word in unknown}
    cells = corpus.labels(column)
    labels = [None if cell is None or cell.casefold() in missing else cell for cell in cells]
    learnable = with_words(corpus, is_labelled(labels), "labelled")
    sizes = Counter(label for label in compress(labels, learnable) if label is not None)
    named = [f"{label} {size:,}" for label, size in sizes.most_common(_LABELS_NAMED)]
    if len(sizes) > len(named):
        named.append(f"{len(sizes) - len(named):,} other labels")
    say(f"{sizes.total():,} labelled ({', '.join(named) or 'none'}), {labels.count(None):,} not.")

    spellings: dict[str, str] = {}
    for label in sizes:
        if (first := spellings.setdefault(label.casefold(), label)) != label:
            warn(f"Warning: {first!r} and {label!r} count as two labels; spell them alike if not.")
    if all(map(_WHOLE_NUMBER.fullmatch, filter(None, labels))):
        return [None if label is None else int(label) for label in labels]
    return labels


def is_labelled(labels: Iterable[Any]) -> np.ndarray:
    return np.array([label is not None for label in labels], dtype=bool)


def check_learnable(labels: Iterable[Any], column: str) -> None:
    if (n := len(set(labels))) < 2:
        raise ValueError(f"At least 2 different labels are needed in {column!r}; found {n}.")
