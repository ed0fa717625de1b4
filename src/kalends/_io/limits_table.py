"""A user's table of persons or phrases with their years, and the limits that it sets."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._base.arguments import as_texts, has_words
from .._base.arrays import Array
from .._base.types import FilePath, Texts
from .._dates.mentions import Mention, Names
from .._dates.reigns import ReignTable
from .._dates.words import word_list
from .._results.units import Years
from .columns import DATE_ROLES, USUAL_NAMES, column_key, date_columns, label, listing
from .corpus import Corpus
from .date_columns import load_reigns, read_years
from .formats import read_table
from .table import Problem, Table

_NAME_HEADINGS = word_list("name names person persons phrase phrases holder officeholder nom nome")
_VARIANT_HEADINGS = word_list("variant variants spelling spellings alias aliases varianten")
_DATE_HEADINGS = {
    "date": word_list("tenure term reign period floruit attested inoffice amtszeit"),
    "earliest": word_list(
        "from start begin first firstyear firstattested accession since von ab de debut"
    ),
    "latest": word_list("to end last lastyear lastattested until till death bis a fin"),
}
_HEADINGS = USUAL_NAMES.union(_NAME_HEADINGS, *_DATE_HEADINGS.values())
# A remark in brackets, as in "Hugo (abbot of Cluny)", is no part of the name.
_REMARK, _BETWEEN_SPELLINGS = re.compile(r"\s\(.*?\)"), re.compile(r"[;|]|\s/\s")


@dataclass(frozen=True)
class Citation:
    """A row of a `LimitsTable` that a text names. ``str(citation)`` cites it.

    Attributes
    ----------
    name : str
        As the table has it.
    earliest, latest : int or None
        The row's years.
    place : str
        The file and the row.
    start, end : int
        Where the text names it.
    used : bool
        False if only an editor's restoration names it.
    dead : bool
        The text calls the person dead, as with *quondam*, so that only `earliest` is a limit.
    """

    name: str
    earliest: int | None
    latest: int | None
    place: str
    start: int
    end: int
    used: bool
    dead: bool

    @property
    def remark(self) -> str:
        return "only restored, so not used" if not self.used else "named as dead" * self.dead

    def __str__(self) -> str:
        notes = ", ".join(filter(None, [self.place, self.remark]))
        return f"{self.name}, {Years().range_label(self.earliest, self.latest)} ({notes})"


class LimitsTable:
    """Persons or phrases with their years, which limit the date of every text that names them.

    Names are found in any Latin or Greek case and in the usual variants of spelling. A text must
    fit every name that it has, and any one row of a name that has several. If no year fits them
    all, its limits run from the first of their years to the last.

    Parameters
    ----------
    source : path or mapping
        A table with a column of names and one or two of years, in any format that `read_corpus`
        takes, or a mapping such as ``{"Hugo abbas": "1049-1109"}``. Semicolons part the
        spellings of one name.
    reigns, encoding : optional
        As in `read_corpus`.
    """

    def __init__(
        self,
        source: FilePath | Mapping[str, Any],
        *,
        reigns: ReignTable | FilePath | None = None,
        encoding: str | None = None,
    ) -> None:
        if isinstance(source, Mapping):
            table = _as_table(source)
        elif not Path(source).is_file():
            raise FileNotFoundError(f"There is no file {os.fspath(source)!r}.")
        else:
            table = read_table(Path(source), _HEADINGS, encoding)
        self._rows, spellings = _read_rows(table, reigns)
        self._owners = [row for row, names in enumerate(spellings) for _ in names]
        self._names = Names([name for names in spellings for name in names])
        # The same texts are asked about for their limits, their columns and their summary.
        self._last: tuple[list[str], list[list[Mention]]] = [], []

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<LimitsTable of {len(self):,} rows>"

    def limits(self, texts: Texts, *, restored: bool = False, by_day: bool = False) -> Array:
        """Each text's earliest and latest year, or NaN, for the `limits` of `estimate`.

        Parameters
        ----------
        texts : sequence of str
        restored : bool
            Also count the names that an editor has restored.
        by_day : bool
            As in `Corpus.dates`.
        """
        return self._limits(as_texts(texts), restored, by_day)[0]

    def cite(self, texts: Texts, *, restored: bool = False) -> list[list[Citation]]:
        """For each text, the rows that it names.

        Parameters
        ----------
        texts, restored
            As in `limits`.
        """
        return [self._cite(found, restored) for found in self._find(as_texts(texts))]

    def _cite(self, mentions: list[Mention], restored: bool) -> list[Citation]:
        cited: dict[int, Citation] = {}
        for mention in sorted(mentions, key=lambda x: (x.is_restored and not restored, x.is_dead)):
            for row in self._rows_of(mention):
                first, last = (None if np.isnan(x) else int(x) for x in self._rows.years[row])
                is_used = restored or not mention.is_restored
                name, place = self._rows.texts[row], self._rows.ids[row]
                citation = Citation(
                    name, first, last, place, mention.start, mention.end, is_used, mention.is_dead
                )
                cited.setdefault(row, citation)
        return sorted(cited.values(), key=lambda x: x.start)

    def _limits(self, texts: list[str], restored: bool, by_day: bool) -> tuple[Array, Array]:
        """The limits, and which texts have names that no year fits."""
        dates = self._rows.dates(by_day)
        dates = np.where(np.isnan(dates), [-np.inf, np.inf], dates)
        limits, conflicts = np.full((len(texts), 2), np.nan), np.zeros(len(texts), bool)
        for number, mentions in enumerate(self._find(texts)):
            is_dead: defaultdict[tuple[int, ...], bool] = defaultdict(bool)
            for mention in mentions:
                if restored or not mention.is_restored:
                    is_dead[self._rows_of(mention)] |= mention.is_dead
            if is_dead:
                choices = [
                    dates[list(rows)] + [0, np.inf if x else 0] for rows, x in is_dead.items()
                ]
                limits[number], conflicts[number] = _common_years(choices)
        return np.where(np.isfinite(limits), limits, np.nan), conflicts

    def _rows_of(self, mention: Mention) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self._owners[name] for name in mention.names))

    def _find(self, texts: list[str]) -> list[list[Mention]]:
        last = self._last
        if last[0] != texts:
            self._last = last = list(texts), self._names.find(texts)
        return last[1]


def _common_years(choices: list[Array]) -> tuple[Array, bool]:
    """The first and last year that lie in one range of each choice, and whether there are none.

    Then one name is a predecessor's or a namesake's. Any may be, so no year of theirs is ruled out.
    """
    ends = np.concatenate(choices).ravel()
    fits = [((x[:, :1] <= ends) & (ends <= x[:, 1:])).any(axis=0) for x in choices]
    common = ends[np.all(fits, axis=0)]
    years = common if len(common) else ends
    return np.array([years.min(), years.max()]), not len(common)


def _as_table(source: Mapping[str, Any]) -> Table:
    pairs = [x if isinstance(x, tuple | list) and len(x) == 2 else None for x in source.values()]
    columns: dict[str, list[Any]] = {
        "name": list(source),
        "date": [None if pair else x for pair, x in zip(pairs, source.values(), strict=True)],
        "earliest": [pair and pair[0] for pair in pairs],
        "latest": [pair and pair[1] for pair in pairs],
    }
    return Table("The table of limits", columns, [f"row {n + 1}" for n in range(len(source))])


def _read_rows(
    table: Table, reigns: ReignTable | FilePath | None
) -> tuple[Corpus, list[list[str]]]:
    """The rows as documents, whose texts are the names, and each row's spellings."""
    used = _date_columns(table)
    others = [name for name in table.columns if name not in used.values()]
    named = [name for name in others if column_key(name) in _NAME_HEADINGS] or [
        name
        for name in others
        if any(re.search(r"[^\W\d]{2}", str(x)) for x in table.columns[name])
    ]
    if not used or not named:
        raise ValueError(
            f"{table.name} needs a column of names and one or two of years, under headings such as "
            f"'name', 'from' and 'to'; it has {listing(table.columns)}."
        )
    columns = [named[0], *(name for name in others if column_key(name) in _VARIANT_HEADINGS)]
    cells = [[label(cell) or "" for cell in table.columns[name]] for name in columns]
    dates = read_years(table, used, load_reigns(reigns))
    for date, place, is_named in zip(dates, table.places, has_words(cells[0]), strict=True):
        if isinstance(date.years, Problem):
            raise ValueError(str(date.years))
        if not is_named and date.source:
            raise ValueError(f"{place} has years but no name.")
    if not any(date.source for date in dates):
        raise ValueError(f"{table.name} gives no years.")
    years = np.array([date.years for date in dates], float)
    days = np.array([date.days for date in dates], "datetime64[D]")
    spellings = [
        _BETWEEN_SPELLINGS.split(_REMARK.sub("", ";".join(x))) for x in zip(*cells, strict=True)
    ]
    return Corpus(table.places, cells[0], years, days=days), spellings


def _date_columns(table: Table) -> dict[str, str]:
    keys = {column_key(name): name for name in table.columns}
    chosen = {
        role: keys[key] for role in DATE_ROLES for key in _DATE_HEADINGS[role][::-1] if key in keys
    }
    if len(chosen) > 1:
        chosen.pop("date", None)
    try:
        return date_columns(table, chosen, required=False)
    except ValueError:
        return {}  # Its advice names options that only a corpus has.
