"""Choose the documents that can be learnt from among those given to `fit`."""

import warnings
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.checks import StrayDateWarning, as_texts, has_words
from .._base.labels import as_categories, as_groups
from .._base.places import as_places
from .._base.strays import describe_strays, stray_ends
from .._base.types import Dates, Ids, Labels, Numbers, Texts
from .._base.years import as_ranges, check_span, is_closed, known_ends, time_step
from .._results.documents import DatedDocuments, LabelledDocuments
from .._results.places import PlacedDocuments


def dated_documents(
    texts: Texts,
    years: Dates,
    groups: Labels | None,
    ids: Ids | None,
    open_ranges: bool = True,
    step: float | None = None,
) -> tuple[DatedDocuments, Array]:
    """The documents, and their rows among those given. By default the dates decide the `step`."""
    ranges = as_ranges(years, "years", by_day=True)
    # Numbers that are given with their own step are no years, and may well have long tails.
    strays = np.zeros(ranges.shape, bool) if step else stray_ends(ranges)
    step = step or time_step(np.where(strays, np.nan, ranges))
    ranges = as_ranges(years, "years", by_day=step < 1)
    kept = np.where(strays, [-np.inf, np.inf], ranges)
    dated = np.asarray(np.isfinite(kept).any(axis=1)) if open_ranges else is_closed(kept)
    rows, columns = _usable(texts, dated, groups, ids, "dated")
    check_span(known_ends(kept[rows]), step)
    documents = DatedDocuments(**columns, ranges=kept[rows], step=step)
    if strays.any():
        names = np.arange(len(ranges)) if ids is None else np.array(ids)
        warnings.warn(describe_strays(ranges, strays, names), StrayDateWarning, stacklevel=3)
    return documents, rows


def labelled_documents(
    texts: Texts, labels: Labels, groups: Labels | None, ids: Ids | None
) -> LabelledDocuments:
    classes, codes = as_categories(labels, "labels")
    rows, columns = _usable(texts, codes >= 0, groups, ids, "labelled")
    # A label that only empty texts have is not a class.
    used, codes = np.unique(codes[rows], return_inverse=True)
    return LabelledDocuments(**columns, classes=classes[used], codes=codes)


def placed_documents(
    texts: Texts, places: Numbers, groups: Labels | None, ids: Ids | None
) -> PlacedDocuments:
    degrees = as_places(places, "places")
    rows, columns = _usable(texts, ~np.isnan(degrees[:, 0]), groups, ids, "located")
    return PlacedDocuments(**columns, places=degrees[rows])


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
