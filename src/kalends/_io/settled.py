"""Put the dates, places and labels that a user has settled on into a corpus."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._dates.days import Days, parse_days
from .._dates.parser import parse_date
from .._dates.spans import Span
from .columns import column_key
from .coordinates import parse_coordinates, usual_place_columns
from .corpus import Corpus

#: An answer is to a question, which is one of these two or else the column of a label.
DATE, PLACE = "date", "place"
#: The source of a date that the user has accepted or corrected.
SETTLED = "decision"
#: The column that names, for each document, the questions whose answer is an accepted estimate.
#: As a column it stays with the documents when they are selected, joined or written to a table.
ACCEPTED_COLUMN = "accepted_estimates"
_COLUMN = " (column)"

_DEGREES = r"[-+−]?\d+(?:[.,]\d+)?°?(?: ?[NSEW]\b)?"
_PLACE = re.compile(
    rf"(?:(.*?)[ (:]+)??({_DEGREES})(?: ?; ?|, |,(?=-?\d+\.)| )({_DEGREES})\)?",
    re.IGNORECASE,
)
_LONGEST_PLACE = 500


class Place(NamedTuple):
    name: str
    latitude: float
    longitude: float

    @property
    def degrees(self) -> tuple[str, str]:
        north, east = (np.format_float_positional(x, 5, trim="-") for x in self[1:])
        return north, east

    def __str__(self) -> str:
        pair = ", ".join(self.degrees)
        return f"{self.name} ({pair})" if self.name else f"({pair})"


def question_of(column: str) -> str:
    """The question of a label. Even a column that is called "place" holds only labels."""
    name = " ".join(column.split())
    return name + _COLUMN if column_key(name) in (DATE, PLACE) else name


def parse_place(value: str, names: Mapping[tuple[float, float], str] | None = None) -> Place:
    """Read "Palermo (38.1, 13.3)", the two numbers alone, or one of the `names` alone."""
    value = " ".join(value.split())
    meant = [at for at, name in (names or {}).items() if name.casefold() == value.casefold()]
    if len(meant) == 1:
        return Place((names or {})[meant[0]], *meant[0])
    if len(value) <= _LONGEST_PLACE and (found := _PLACE.fullmatch(value)):
        try:
            return Place(found[1] or "", *parse_coordinates(found[2], found[3]))
        except ValueError as error:
            raise ValueError(f"Cannot read the place {value!r}: {error}.") from None
    if meant:
        choices = " or ".join(str(Place(value, *at)) for at in sorted(meant)[:5])
        raise ValueError(f"Several places have that name; give one such as {choices}.")
    raise ValueError(
        f"Cannot find the place {value!r:.80}. Give the name of a known one, or its latitude and "
        "longitude, as in Palermo (38.13, 13.34)."
    )


def parse_dating(value: str) -> tuple[Span, Days]:
    years = parse_date(value)
    if years == (None, None):
        raise ValueError(f"{value!r:.80} names no date.")
    return years, parse_days([value], [years])[0]


def with_dates(corpus: Corpus, dates: Mapping[int, tuple[Span, Days]]) -> Corpus:
    years, days, unreadable = corpus.years.copy(), corpus.days.copy(), corpus.unreadable.copy()
    sources = list(corpus.date_sources)
    for row, (span, ends) in dates.items():
        years[row], days[row] = np.array(span, float), np.array(ends, "M8[D]")
        unreadable[row], sources[row] = False, SETTLED
    return replace(corpus, years=years, days=days, unreadable=unreadable, date_sources=sources)


def with_places(
    corpus: Corpus, places: Mapping[int, Place], columns: Sequence[str | None] = (None,) * 3
) -> Corpus:
    """`columns` are those of names, latitudes and longitudes, where the user has chosen them."""
    usual = usual_place_columns(corpus)
    for n, (chosen, name) in enumerate(zip(columns, usual, strict=True)):
        cells = {row: place[n] for row, place in places.items() if place[n] != ""}
        corpus = with_labels(corpus, chosen or name, cells)
    return corpus


def with_labels(corpus: Corpus, question: str, labels: Mapping[int, Any]) -> Corpus:
    if not labels:
        return corpus
    wanted = question.removesuffix(_COLUMN)
    alike = [name for name in corpus.columns if column_key(name) == column_key(wanted)]
    name = wanted if wanted in alike or not alike else alike[0]
    cells = corpus.columns.get(name, [None] * len(corpus))
    filled = [labels.get(row, cell) for row, cell in enumerate(cells)]
    return replace(corpus, columns=corpus.columns | {name: filled})


def accepted_questions(corpus: Corpus) -> list[list[str]]:
    """For each document, the questions whose answer is an estimate that the user has accepted."""
    cells = corpus.columns.get(ACCEPTED_COLUMN, [None] * len(corpus))
    return [cell.split("; ") if isinstance(cell, str) and cell else [] for cell in cells]


def mark_accepted(corpus: Corpus, question: str, is_estimate: Mapping[int, bool]) -> Corpus:
    """Note of some rows whether their answer is an accepted estimate or the user's own."""
    marked, cells = accepted_questions(corpus), {}
    for row, is_accepted in is_estimate.items():
        others = [x for x in marked[row] if column_key(x) != column_key(question)]
        if (questions := others + [question] * is_accepted) != marked[row]:
            cells[row] = "; ".join(questions) or None
    return with_labels(corpus, ACCEPTED_COLUMN, cells)


def with_accepted(corpus: Corpus, accepted: Sequence[Mapping[str, str]]) -> Corpus:
    """Take in what is marked as accepted in each document's markup. The dates are in already.

    A corrected value has the same mark there, so it too is taken for an accepted estimate.
    """
    if accepted:
        dated = [row for row, source in enumerate(corpus.date_sources) if source == SETTLED]
        corpus = mark_accepted(corpus, DATE, dict.fromkeys(dated, True))
    for question in dict.fromkeys(question for each in accepted for question in each):
        values = {row: each[question] for row, each in enumerate(accepted) if question in each}
        corpus = mark_accepted(corpus, question, dict.fromkeys(values, True))
        if question != PLACE:
            corpus = with_labels(corpus, question, values)
            continue
        places = {}
        for row, value in values.items():
            try:
                places[row] = parse_place(value)
            except ValueError as error:
                raise ValueError(f"{corpus.ids[row]} has an accepted place. {error}") from None
        corpus = with_places(corpus, places)
    return corpus
