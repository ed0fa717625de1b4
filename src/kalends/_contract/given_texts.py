"""Choose the documents that can be learnt from among those given to `fit`, and link them."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._base.arguments import (
    RoundedDateWarning,
    SameWorkWarning,
    StrayDateWarning,
    StrayPlaceWarning,
    as_texts,
    has_words,
)
from .._base.arrays import Array
from .._base.label_arrays import as_categories, as_groups
from .._base.place_arrays import as_places
from .._base.plurals import counted
from .._base.rounding import rounding_of
from .._base.strays import describe_strays, stray_ends, stray_places
from .._base.types import Dates, Ids, Labels, Numbers, Texts
from .._base.year_arrays import (
    as_dates,
    check_span,
    is_closed,
    known_ends,
    read_ends,
    time_step,
    year_label,
)
from .._results.documents import DatedDocuments, Documents, LabelledDocuments
from .._results.places import PlacedDocuments
from .._scoring.chapters import labelled_works
from .._scoring.copies import number_copies
from .._scoring.works import Read, dated_works, placed_works
from .._text.notation import Notation, NotationChoice, choose_notation, read, warn_if_unbalanced

# Warnings point to the line that called `fit` or `evaluate`.
_CALLER = 4

Known = TypeVar("Known", bound=Documents)


class GivenTexts(NamedTuple):
    """The texts given to `fit`. Documents are chosen and linked by the wording that survives."""

    written: list[str]
    notation: Notation
    surviving: list[str]
    others: list[str]  # what survives of the texts in question

    @classmethod
    def read(
        cls, texts: Texts, others: Texts | None, choice: NotationChoice, ids: Ids | None
    ) -> Self:
        texts, others = as_texts(texts), [] if others is None else as_texts(others)
        notation = choose_notation(choice, texts + others)
        warn_if_unbalanced(texts, notation, as_ids(ids, len(texts)))
        return cls(texts, notation, read(texts, notation), read(others, notation))

    def as_written(self, documents: Known, rows: Array) -> Known:
        """The documents of some rows, with their brackets."""
        return replace(documents, texts=[self.written[row] for row in rows], notation=self.notation)


def usable_dates(years: Dates, ids: Ids | None, step: float | None) -> tuple[Array, float]:
    """The ranges to learn from, and their step. Numbers with a given `step` are no years."""
    if step:
        return as_dates(years, "years", step), step
    ends = read_ends(years, "years", fractions=True)
    strays = stray_ends(ends)
    if strays.any():
        message = describe_strays(ends, strays, as_ids(ids, len(ends)))
        warnings.warn(message, StrayDateWarning, stacklevel=_CALLER)
    step = time_step(np.where(strays, np.nan, ends))
    ranges = np.where(strays, [-np.inf, np.inf], as_dates(years, "years", step))
    rounding, rounded = rounding_of(ranges)
    if rounding:
        year = ranges[rounded, 0].max()
        stated, first, last = (year_label(year + n * (rounding // 2)) for n in (0, -1, 1))
        ranges[rounded] += -(rounding // 2), rounding // 2
        warnings.warn(
            f"The years of {counted(rounded.sum(), 'document')} are rounded to steps of "
            f"{rounding}, so each was read as a range: {stated} as {first} to {last}.",
            RoundedDateWarning,
            stacklevel=_CALLER,
        )
    return ranges, step


def usable_places(places: Numbers, ids: Ids | None) -> Array:
    """Degrees, with NaN for a place that is unknown."""
    degrees = as_places(places, "places")
    if (strays := stray_places(degrees)).any():
        degrees[strays] = np.nan
        warnings.warn(
            f"The place 0, 0 of {counted(strays.sum(), 'document')}, such as "
            f"{as_ids(ids, len(degrees)).item(strays.argmax())!r}, was taken for a missing one.",
            StrayPlaceWarning,
            stacklevel=_CALLER,
        )
    return degrees


def dated_documents(
    texts: Texts,
    years: Dates,
    groups: Labels | None,
    ids: Ids | None,
    n_jobs: int | None,
    open_ranges: bool = True,
    step: float | None = None,
) -> tuple[DatedDocuments, Array]:
    """The documents, and their rows among those given. By default the dates decide the `step`."""
    ranges, step = usable_dates(years, ids, step)
    dated = np.asarray(np.isfinite(ranges).any(axis=1)) if open_ranges else is_closed(ranges)
    rows, columns = _usable(texts, dated, groups, ids, "dated", n_jobs)
    check_span(known_ends(ranges[rows]), step)
    return DatedDocuments(**columns, ranges=ranges[rows], step=step), rows


def find_works(documents: DatedDocuments, read: Read, n_jobs: int | None) -> Array:
    """A number for each document's work. The user is told of those that the wording shows."""
    return _announced(*dated_works(documents, read, n_jobs), documents.ids, "dates", _CALLER)


def find_books(documents: LabelledDocuments, n_jobs: int | None) -> Array:
    """The same for labelled documents."""
    return _announced(*labelled_works(documents, n_jobs), documents.ids, "labels", _CALLER + 1)


def _announced(works: Array, evident: Array, ids: Array, known: str, caller: int) -> Array:
    if evident.any():
        one, other = ids[works == np.bincount(works[evident]).argmax()][:2].tolist()
        warnings.warn(
            f"By their {known} and wording, {evident.sum():,} documents are passages of "
            f"{counted(len(set(works[evident])), 'work')}, such as {one!r} and {other!r}. Each "
            "work was held out whole, so errors are those for a text from a new work.",
            SameWorkWarning,
            stacklevel=caller,
        )
    return works


def labelled_documents(
    texts: GivenTexts, labels: Labels, groups: Labels | None, ids: Ids | None, n_jobs: int | None
) -> LabelledDocuments:
    classes, codes = as_categories(labels, "labels")
    rows, columns = _usable(texts.surviving, codes >= 0, groups, ids, "labelled", n_jobs)
    # A label that only empty texts have is not a class.
    used, codes = np.unique(codes[rows], return_inverse=True)
    found = LabelledDocuments(**columns, classes=classes[used], codes=codes)
    return texts.as_written(replace(found, works=find_books(found, n_jobs)), rows)


def placed_documents(
    texts: GivenTexts, places: Numbers, groups: Labels | None, ids: Ids | None, n_jobs: int | None
) -> PlacedDocuments:
    degrees = usable_places(places, ids)
    located = ~np.isnan(degrees[:, 0])
    rows, columns = _usable(texts.surviving, located, groups, ids, "located", n_jobs)
    found = PlacedDocuments(**columns, places=degrees[rows])
    return texts.as_written(replace(found, works=placed_works(found, n_jobs)), rows)


def usable_rows(texts: list[str], known: Array) -> Array:
    """The rows of the texts that have words and whose date or label is `known`."""
    if len(known) != len(texts):
        raise ValueError(f"There are {len(texts):,} texts but {len(known):,} labels.")
    return np.flatnonzero(known & has_words(texts))


def scored_rows(
    texts: list[str], known: Array, sample_weight: ArrayLike | None, needed: str
) -> tuple[Array, Array]:
    """The rows that a score is taken over, and their weights."""
    if not len(rows := usable_rows(texts, known)):
        raise ValueError(f"A score needs texts that have words and {needed}.")
    weights = np.ones(len(texts)) if sample_weight is None else np.asarray(sample_weight, float)
    if weights.shape != (len(texts),):
        raise ValueError(
            f"There are {len(texts):,} texts but sample_weight has shape {weights.shape}."
        )
    return rows, weights[rows]


def as_ids(ids: Ids | None, n_texts: int) -> Array:
    names = np.arange(n_texts) if ids is None else np.array(ids)
    if names.shape != (n_texts,):
        raise ValueError(f"There are {n_texts:,} texts but ids has shape {names.shape}.")
    return names


def _usable(
    texts: Texts,
    known: Array,
    groups: Labels | None,
    ids: Ids | None,
    adjective: str,
    n_jobs: int | None,
) -> tuple[Array, dict[str, Any]]:
    texts = as_texts(texts)
    rows, names = usable_rows(texts, known), as_ids(ids, len(texts))
    if len(rows) < 2:
        raise ValueError(f"At least 2 {adjective} texts with words are needed; found {len(rows)}.")
    numbers = None
    if groups is not None:
        numbers = np.unique(as_groups(groups, len(texts))[rows], return_inverse=True)[1]
        numbers = numbers if numbers.any() else None
    texts = [texts[row] for row in rows]
    copies = number_copies(texts, n_jobs, progress=False)
    links = {"groups": numbers, "copies": copies, "works": copies}
    return rows, {"ids": names[rows], "texts": texts} | links
