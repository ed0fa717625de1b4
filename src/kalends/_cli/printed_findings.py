"""Print the likely leaks and mistakes in a corpus."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._inspection.findings import Copies, Inspection
from .._inspection.languages import LEAST_TEXTS
from .._inspection.leaks import describe_leaks
from .._io.corpus import Corpus
from .console import INDENT, counted, say
from .contents import EXAMPLES, date_of, say_cases, say_heading


class _Finding(NamedTuple):
    summary: str
    advice: str
    cases: list[str]


def say_findings(corpus: Corpus, inspection: Inspection, list_all: bool) -> None:
    findings = [*_leaks(corpus, inspection), *_copies(corpus, inspection.copies, list_all)]
    say_heading("Likely leaks and mistakes")
    if not findings:
        say(f"{INDENT}Found none.")
    if len(corpus) < LEAST_TEXTS:
        say(f"{INDENT}There are too few texts to tell whether some are in another language.")
    for summary, advice, cases in findings:
        say(INDENT + summary)
        say(INDENT + advice)
        say_cases(cases, list_all)


def _leaks(corpus: Corpus, inspection: Inspection) -> Iterator[_Finding]:
    if rows := inspection.stray_dates:
        yield _Finding(
            f"Dated far from all the others: {counted(len(rows), 'document')}.",
            "`kalends date` takes such a year for a slip, and does not use it. Correct the date.",
            [_with_date(corpus, row) for row in rows],
        )
    if rows := inspection.stray_places:
        yield _Finding(
            f"Placed at latitude 0 and longitude 0: {counted(len(rows), 'document')}.",
            "`kalends locate` does not learn from such a place. Empty both cells to locate them.",
            [corpus.ids[row] for row in rows],
        )
    for leak in describe_leaks(corpus, inspection):
        if cases := [f"{_with_date(corpus, n)} {words}".rstrip() for n, _, words in leak.cases]:
            yield _Finding(f"{leak.title}: {counted(len(cases), 'text')}.", leak.advice, cases)


def _copies(corpus: Corpus, sets: list[Copies], list_all: bool) -> Iterator[_Finding]:
    for disagree, title, advice in [
        (
            True,
            "Copies whose dates disagree",
            "One date may be wrong, or a later document may repeat an older one.",
        ),
        (
            False,
            "Copies with no conflict of dates",
            "They may stay: `kalends date` holds copies out together when it measures its error.",
        ),
    ]:
        if chosen := [copies.rows for copies in sets if copies.dates_disagree == disagree]:
            yield _Finding(
                f"{title}: {sum(map(len, chosen)):,} texts in {counted(len(chosen), 'set')}.",
                advice,
                [_members(corpus, rows, list_all) for rows in chosen],
            )


def _members(corpus: Corpus, rows: list[int], list_all: bool) -> str:
    """Name the documents of a set. If it is cut short, its first and last in time are kept."""
    if list_all or len(rows) <= EXAMPLES:
        return ", ".join(_with_date(corpus, row) for row in rows)
    earliest, latest = corpus.years[rows].T
    ends_first = rows[np.nan_to_num(latest, nan=np.inf).argmin()]
    begins_last = rows[np.nan_to_num(earliest, nan=-np.inf).argmax()]
    shown = list(dict.fromkeys([ends_first, begins_last, *rows]))[:EXAMPLES]
    return f"{_members(corpus, shown, True)} and {len(rows) - len(shown):,} more"


def _with_date(corpus: Corpus, row: int) -> str:
    return f"{corpus.ids[row]} ({date_of(corpus, row)})"
