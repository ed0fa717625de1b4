"""Choose the documents that can be learnt from among those given to `fit`."""

from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.checks import as_texts, has_words
from .._base.labels import as_categories, as_groups
from .._base.types import Ids, Labels, Numbers, Texts
from .._base.years import as_ranges, is_closed
from .._results.documents import DatedDocuments, LabelledDocuments


def dated_documents(
    texts: Texts, years: Numbers, groups: Labels | None, ids: Ids | None, open_ranges: bool
) -> DatedDocuments:
    ranges = as_ranges(years, "years")
    dated = np.asarray(np.isfinite(ranges).any(axis=1)) if open_ranges else is_closed(ranges)
    rows, columns = _usable(texts, dated, groups, ids, "dated")
    return DatedDocuments(**columns, ranges=ranges[rows])


def labelled_documents(
    texts: Texts, labels: Labels, groups: Labels | None, ids: Ids | None
) -> LabelledDocuments:
    classes, codes = as_categories(labels, "labels")
    rows, columns = _usable(texts, codes >= 0, groups, ids, "labelled")
    # A label that only empty texts have is not a class.
    used, codes = np.unique(codes[rows], return_inverse=True)
    return LabelledDocuments(**columns, classes=classes[used], codes=codes)


def usable_rows(texts: list[str], known: Array) -> Array:
    """The rows of the texts that have words and whose date or label is `known`."""
    if len(known) != len(texts):
        raise ValueError(f"There are {len(texts):,} texts but {len(known):,} labels.")
    return np.flatnonzero(known & has_words(texts))


def _usable(
    texts: Texts, known: Array, groups: Labels | None, ids: Ids | None, adjective: str
) -> tuple[Array, dict[str, Any]]:
    texts = as_texts(texts)
    rows = usable_rows(texts, known)
    names = np.arange(len(texts)) if ids is None else np.array(ids)
    if names.shape != (len(texts),):
        raise ValueError(f"There are {len(texts):,} texts but ids has shape {names.shape}.")
    if len(rows) < 2:
        raise ValueError(f"At least 2 {adjective} texts with words are needed; found {len(rows)}.")
    numbers = None
    if groups is not None:
        numbers = np.unique(as_groups(groups, len(texts))[rows], return_inverse=True)[1]
        numbers = numbers if numbers.any() else None
    return rows, {"ids": names[rows], "texts": [texts[row] for row in rows], "groups": numbers}
