"""A corpus in memory."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arguments import as_texts
from .._base.day_fractions import NO_DAY, as_days, as_decimal_years, whole_years_as_days, years_of
from .._base.extras import data_frame
from .._base.label_arrays import from_arrow
from .._base.strays import stray_ends
from .._base.types import Dates, FilePath, Texts
from .._base.year_arrays import DAY, MAX_STEPS, as_ranges, time_step
from .columns import label, named_column
from .coordinates import read_coordinates, read_place_names
from .document import Location
from .label_column import LabelColumn, known_labels, read_label_column
from .number_column import as_numbers
from .problems import give_warning
from .table import Problem, distinct_names

if TYPE_CHECKING:
    import pandas as pd


# A corpus is dated by the day only if more than this share of its dates name a month or a day.
_LEAST_FULL_DATES = 0.1
# Besides the columns, these attributes have an entry for each document.
_LISTS = ("ids", "texts", "date_sources", "kept_markup", "left_out_markup", "locations")
_ARRAYS = ("years", "days", "unreadable")


class MarkupTotal(NamedTuple):
    """How much of a corpus stands in one kind of markup."""

    markup: str
    kept: bool
    words: int
    documents: int


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Corpus:
    """Documents with their dates and other columns, as `read_corpus` returns them.

    You can also build one yourself, as in ``Corpus(ids=["a"], texts=["In dei nomine"])``. Only
    the ids and the texts are needed.

    Attributes
    ----------
    ids : list of str
        From the id column or the file names; otherwise "1", "2", and so on.
    texts : list of str
        The documents' words.
    years : ndarray of shape (n, 2)
        The earliest and latest year. An open or unknown end is NaN.
    days : ndarray of datetime64, of shape (n, 2)
        The first and last day, where a date names a month or a day. Other ends are NaT.
    unreadable : ndarray of bool
        True where a date was written but could not be read.
    columns : dict of str to list
        Every column but the id and the text, with the values as they were stored.
    used : dict of str to str
        The column that served as "id", "text", "date", "earliest" or "latest", where one did.
        "other date" and "xml date" fill the gaps in those dates.
    problems : list of Problem
        What could not be read.
    sources : tuple of Path
        The files and folders that were read. `write_results` never overwrites them.
    encodings : dict of str to str
        The code page that was assumed for each file that is not Unicode.
    date_sources : list of str or None
        The column or the element that each date came from, such as "origin/origDate". It is None
        where no date is stated.
    kept_markup, left_out_markup : list of dict of str to int
        For each document, the number of words in each kind of markup that is part of its text, and
        in each kind that is not. `markup_totals` adds them up.
    locations : list of tuple or None
        For a document from XML, ``(file, element)``: the file that holds it, and how many start
        tags come before its own there.
    """

    ids: list[str]
    texts: list[str]
    years: NDArray[np.float64]
    unreadable: NDArray[np.bool_]
    columns: dict[str, list[Any]]
    used: dict[str, str]
    problems: list[Problem]
    sources: tuple[Path, ...]
    encodings: dict[str, str]
    date_sources: list[str | None]
    kept_markup: list[dict[str, int]]
    left_out_markup: list[dict[str, int]]
    days: NDArray[np.datetime64]
    locations: list[Location | None]

    def __init__(
        self,
        ids: Iterable[str | int],
        texts: Texts,
        years: Dates | None = None,
        unreadable: ArrayLike | None = None,
        columns: Mapping[str, Iterable[Any]] | None = None,
        used: Mapping[str, str] | None = None,
        problems: Iterable[Problem] = (),
        sources: Iterable[FilePath] = (),
        encodings: Mapping[str, str] | None = None,
        date_sources: Iterable[str | None] | None = None,
        kept_markup: Iterable[Mapping[str, int]] | None = None,
        left_out_markup: Iterable[Mapping[str, int]] | None = None,
        days: ArrayLike | None = None,
        locations: Iterable[Location | None] | None = None,
    ) -> None:
        texts = as_texts(texts)
        ranges = as_ranges(np.full(len(texts), np.nan) if years is None else years, "years")
        no_markup: list[Mapping[str, int]] = [{}] * len(texts)
        vars(self).update(
            ids=list(map(str, from_arrow(ids))),
            texts=texts,
            years=np.where(np.isfinite(ranges), ranges, np.nan),
            days=_days_within(ranges, years, days),
            unreadable=np.array([False] * len(texts) if unreadable is None else unreadable, bool),
            columns={name: list(from_arrow(cells)) for name, cells in (columns or {}).items()},
            used=dict(used or {}),
            problems=list(problems),
            sources=tuple(map(Path, sources)),
            encodings=dict(encodings or {}),
            date_sources=[None] * len(texts) if date_sources is None else list(date_sources),
            kept_markup=list(map(dict, no_markup if kept_markup is None else kept_markup)),
            left_out_markup=list(
                map(dict, no_markup if left_out_markup is None else left_out_markup)
            ),
            locations=[None] * len(texts) if locations is None else list(locations),
        )
        own = {name: getattr(self, name) for name in _LISTS + _ARRAYS}
        for name, values in [*own.items(), *self.columns.items()]:
            if len(values) != len(texts):
                raise ValueError(
                    f"There are {len(texts):,} texts, but {name!r} has {len(values):,} values."
                )

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return (
            f"<Corpus of {len(self):,} documents: {self.dated.sum():,} dated, "
            f"{len(self.problems):,} problems>"
        )

    @property
    def name(self) -> str:
        """The name of the first file or folder that was read, or "The corpus" if none was."""
        return self.sources[0].name if self.sources else "The corpus"

    @property
    def dated(self) -> NDArray[np.bool_]:
        """True where both the earliest and the latest year are known."""
        return np.asarray(~np.isnan(self.years).any(axis=1))

    @property
    def undated(self) -> NDArray[np.bool_]:
        """True where there is no date, or one with an open end. Unreadable dates are not here."""
        return ~self.dated & ~self.unreadable

    @cached_property
    def by_day(self) -> bool:
        """Whether the corpus is dated by the day: it has full dates, nearly all within 40 years."""
        days, whole_years = self.days[self.dated], whole_years_as_days(self.years[self.dated])
        # Where only the year is known, databases write 1 January, or 31 December for the end.
        says_more = (days != whole_years) & (days != whole_years[:, :1])
        is_full = (says_more & ~np.isnat(days)).any(axis=1)
        if is_full.sum() <= _LEAST_FULL_DATES * len(days):
            return False
        ranges = self.dates(by_day=True)[self.dated]
        ends = ranges[~stray_ends(ranges)]
        return bool(time_step(ends) < 1 and np.ptp(ends) <= MAX_STEPS * DAY)

    def dates(self, by_day: bool | None = None) -> NDArray[np.float64]:
        """Return the dates to give to `fit` or as limits: `years`, or years with fractions.

        Parameters
        ----------
        by_day : bool, optional
            Whether to give fractions, in which a bare year runs from its first day to its last.
            By default `by_day` decides.
        """
        if not (self.by_day if by_day is None else by_day):
            return self.years
        return with_fractions(self.years, self.days)

    def labels(self, column: str) -> list[str | None]:
        """Return a column as labels or groups: trimmed text, and None for an empty cell.

        Parameters
        ----------
        column : str
            The column's name, in any letter case.
        """
        available = {self.used.get("id", "id"): self.ids} | self.columns
        cells = available[named_column(available, column, self.name)]
        return list(map(label, cells))

    def label_column(
        self,
        column: str,
        unknown: Iterable[str] = (),
        kind: Literal["auto", "numbers", "categories"] = "auto",
    ) -> LabelColumn:
        """Return a column to learn from as ``(values, resolution)``, as `attribute` reads it.

        The values are names, or numbers if the column holds only those, with None for a cell that
        is empty or holds "?", a dash, "n/a" or "unknown". `resolution` is None for names and
        grades, which are for `Attributor`. For a continuous quantity, give it to `Dater`.

        Parameters
        ----------
        column : str
            The column's name, in any letter case.
        unknown : str, or several
            Further words that stand for no label, such as "disputed".
        kind : {"auto", "numbers", "categories"}
            Whether numbers are a continuous quantity. "auto" goes by how many values they take.
        """
        return read_label_column(known_labels(self.labels(column), unknown), column, kind)

    def covariates(self, columns: Iterable[str]) -> dict[str, list[Any]]:
        """Return some columns as the `covariates` of a `Dater`, as ``--using`` reads them.

        A column that holds only numbers gives numbers. An empty or unknown cell is None.

        Parameters
        ----------
        columns : str, or several
            Their names, in any letter case.
        """
        names = [columns] if isinstance(columns, str) else columns
        cells = {name: known_labels(self.labels(name)) for name in names}
        return {name: as_numbers(labels) or labels for name, labels in cells.items()}

    def places(
        self, latitude: str | None = None, longitude: str | None = None
    ) -> NDArray[np.float64]:
        """Return each document's latitude and longitude, of shape (n, 2), with NaN for no place.

        Parameters
        ----------
        latitude, longitude : str, optional
            The columns, unless they have usual names such as "lat" and "lon". Degrees may be
            written as 48.85, 48,85, 3.2 W or 48°51′24″N.

        Warns
        -----
        CorpusWarning
            If some coordinates cannot be read. They are NaN too.
        """
        found = read_coordinates(self, latitude, longitude)
        give_warning(list(found.problems.values()), "These documents are given no place.")
        return found.places

    def place_names(
        self,
        column: str | None = None,
        *,
        latitude: str | None = None,
        longitude: str | None = None,
    ) -> dict[tuple[float, float], str]:
        """Return the name that most documents give each of the `places`, for reports and maps.

        Parameters
        ----------
        column : str, optional
            The column of names, unless it has a usual name such as "place" or "findspot".
        latitude, longitude : str, optional
            As in `places`.
        """
        return read_place_names(self, read_coordinates(self, latitude, longitude).places, column)

    def markup_totals(self) -> list[MarkupTotal]:
        """Return each kind of markup as ``(markup, kept, words, documents)``.

        The kinds that were kept come first, and within both groups those with the most words. A
        kept word counts for every kind that encloses it, and one that was left out only for the
        element that was left out.
        """
        totals = []
        for kept, counts in ((True, self.kept_markup), (False, self.left_out_markup)):
            words: Counter[str] = Counter()
            for of_document in counts:
                words.update(of_document)
            documents = Counter(name for of_document in counts for name in of_document)
            totals += [
                MarkupTotal(name, kept, n, documents[name]) for name, n in words.most_common()
            ]
        return totals

    def to_frame(self) -> "pd.DataFrame":
        """Return a pandas DataFrame with `id`, `text`, `earliest`, `latest` and the other columns.

        Another column with one of those four names gets a number, as in ``earliest_2``.
        """
        earliest, latest = self.years.T
        own = {"id": self.ids, "text": self.texts, "earliest": earliest, "latest": latest}
        names = distinct_names(self.columns, list(own))
        return data_frame(own | dict(zip(names, self.columns.values(), strict=True)))

    def select(self, rows: ArrayLike) -> "Corpus":
        """Return some of the documents.

        Parameters
        ----------
        rows : array of bool or int
            A mask such as `undated`, or positions.
        """
        chosen = np.arange(len(self))[np.asarray(rows) if np.size(rows) else slice(0)].tolist()
        columns = {name: [cells[n] for n in chosen] for name, cells in self.columns.items()}
        parts = {name: getattr(self, name)[chosen] for name in _ARRAYS}
        parts |= {name: list(map(getattr(self, name).__getitem__, chosen)) for name in _LISTS}
        return replace(self, columns=columns, **parts)

    def join(self, other: "Corpus") -> "Corpus":
        """Return these documents followed by another corpus's, with the columns of both.

        Parameters
        ----------
        other : Corpus
            Such as a separate file of undated texts.
        """
        columns = {name: cells + [None] * len(other) for name, cells in self.columns.items()}
        spellings = {name.casefold(): name for name in columns if name not in other.columns}
        for name, cells in other.columns.items():
            shared = name if name in columns else spellings.pop(name.casefold(), name)
            columns[shared] = self.columns.get(shared, [None] * len(self)) + cells
        ours, theirs = vars(self), vars(other)
        parts = {name: ours[name] + theirs[name] for name in (*_LISTS, "problems", "sources")}
        parts |= {name: np.concatenate([ours[name], theirs[name]]) for name in _ARRAYS}
        return replace(self, columns=columns, encodings=self.encodings | other.encodings, **parts)


def with_fractions(years: np.ndarray, days: np.ndarray) -> NDArray[np.float64]:
    """Return ranges as years with fractions. An end without a day is that of its whole year."""
    return as_decimal_years(np.where(np.isnat(days), whole_years_as_days(years), days))


def _days_within(ranges: np.ndarray, years: Dates | None, days: ArrayLike | None) -> np.ndarray:
    """Return the days that agree with the years, which may be calendar dates themselves."""
    if days is None:
        exact = ranges if years is None else as_ranges(years, "years", by_day=True)
        days = as_days(np.where(exact == ranges, np.nan, exact))
    given = np.asarray(days, dtype="datetime64[D]")
    if given.shape != ranges.shape:
        raise ValueError(f"days must have the shape {ranges.shape}; got {given.shape}.")
    is_backward = given[:, :1] > given[:, 1:]
    return np.where((years_of(given) == ranges) & ~is_backward, given, NO_DAY)
