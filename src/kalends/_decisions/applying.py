"""Give a corpus the values that a table of decisions has fixed."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from .._base.plurals import counted
from .._base.types import FilePath
from .._io.columns import column_key, first_few
from .._io.coordinates import has_coordinates, read_coordinates, read_place_names
from .._io.corpus import Corpus
from .._io.settled import (
    DATE,
    PLACE,
    mark_accepted,
    parse_dating,
    parse_place,
    with_dates,
    with_labels,
    with_places,
)
from .._report.collection import distinct_ids
from .decision import ACCEPTED, Decision, incipit_of
from .decision_table import DecisionTable

#: For each row of a corpus, its decision on one question.
ByRow = dict[int, Decision]
Value = TypeVar("Value")


def apply_decisions(corpus: Corpus, path: FilePath) -> Corpus:
    """Return a corpus in which the accepted and corrected dates, places and labels are known.

    Parameters
    ----------
    corpus : Corpus
        A decided value takes the place of the one that it records.
    path : path
        The table that `explore` keeps.

    Raises
    ------
    ValueError
        If a row is unclear, or its value cannot be read.
    """
    decisions = DecisionTable(path).read().values()
    warn_of_absent(corpus, decisions)
    return with_decisions(corpus, match(corpus, decisions))


def warn_of_absent(corpus: Corpus, decisions: Iterable[Decision]) -> None:
    names = set(distinct_ids(corpus.ids))
    if absent := [decision.id for decision in decisions if decision.id not in names]:
        warnings.warn(
            f"No document was read for {counted(len(absent), 'decision')}: {first_few(absent)}.",
            stacklevel=3,
        )


def match(corpus: Corpus, decisions: Iterable[Decision]) -> dict[str, ByRow]:
    """Find each decision's document. The questions are given by their `column_key`."""
    rows = {name: row for row, name in enumerate(distinct_ids(corpus.ids))}
    found: dict[str, ByRow] = {}
    for decision in decisions:
        if (row := rows.get(decision.id)) is None:
            continue
        # Ids that only count the rows pass to other documents when the corpus is sorted.
        is_counted = "id" not in corpus.used or corpus.ids[row] != decision.id
        opening = _ascii_letters(incipit_of(corpus.texts[row]))
        if is_counted and decision.incipit and _ascii_letters(decision.incipit) != opening:
            raise ValueError(
                f"{decision.place}: document {decision.id} no longer begins {decision.incipit!r}. "
                "Give each document an id of its own, and correct the ids or incipits in the table."
            )
        found.setdefault(column_key(decision.question), {})[row] = decision
    return found


def with_decisions(
    corpus: Corpus, matched: dict[str, ByRow], place_columns: Sequence[str | None] = (None,) * 3
) -> Corpus:
    """`place_columns` are those of names, latitudes and longitudes, if the user chose them."""
    for question, decisions in matched.items():
        if not (fixed := {row: each for row, each in decisions.items() if each.gives_value}):
            continue
        name = next(iter(fixed.values())).question
        if question == DATE:
            corpus = with_dates(corpus, _values(fixed, parse_dating))
        elif question == PLACE:
            corpus = _with_places(corpus, fixed, place_columns)
        else:
            corpus = with_labels(corpus, name, _values(fixed, str))
        is_estimate = {row: each.decision == ACCEPTED for row, each in fixed.items()}
        corpus = mark_accepted(corpus, name, is_estimate)
    return corpus


def _with_places(corpus: Corpus, fixed: ByRow, columns: Sequence[str | None]) -> Corpus:
    names = {}
    if any(columns[1:]) or has_coordinates(corpus):
        names = read_place_names(corpus, read_coordinates(corpus, *columns[1:]).places, columns[0])
    return with_places(corpus, _values(fixed, lambda value: parse_place(value, names)), columns)


def _values(decisions: ByRow, parse: Callable[[str], Value]) -> dict[int, Value]:
    values = {}
    for row, decision in decisions.items():
        try:
            values[row] = parse(decision.value)
        except ValueError as error:
            raise ValueError(f"{decision.place}: {error}") from None
    return values


def _ascii_letters(text: str) -> str:
    """A spreadsheet that saves in a code page may have spoilt the others."""
    return "".join(x for x in text if x.isascii() and x.isalnum())
