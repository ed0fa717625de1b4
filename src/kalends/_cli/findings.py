"""Print the likely leaks and mistakes in a corpus."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._inspection.findings import Copies, Inspection, RecurringPassage, StatedYear
from .._inspection.languages import LEAST_TEXTS
from .._io.corpus import Corpus
from .console import INDENT, counted, say, shortened
from .contents import date_of, say_heading

_EXAMPLES = 3
_OWN_YEAR = "Containing their own year, in a form that `kalends date`"
_PASSAGE_CHARACTERS, _OPENING_CHARACTERS, _CONTEXT_CHARACTERS = 300, 70, 25


class _Finding(NamedTuple):
    summary: str
    advice: str
    cases: list[str]


def say_findings(corpus: Corpus, inspection: Inspection, list_all: bool) -> None:
    findings = [
        *_strays(corpus, inspection),
        *(_recurring(corpus, passage) for passage in inspection.recurring_passages),
        *_stated_years(corpus, inspection.stated_years),
        *_other_language(corpus, inspection.other_language),
        *_copies(corpus, inspection.copies, list_all),
    ]
    say_heading("Likely leaks and mistakes")
    if not findings:
        say(f"{INDENT}Found none.")
    if len(corpus) < LEAST_TEXTS:
        say(f"{INDENT}There are too few texts to tell whether some are in another language.")
    for summary, advice, cases in findings:
        say(INDENT + summary)
        say(INDENT + advice)
        shown = cases if list_all else cases[:_EXAMPLES]
        for case in shown:
            say(2 * INDENT + case)
        if len(cases) > len(shown):
            say(f"{2 * INDENT}and {len(cases) - len(shown):,} more (--all-findings lists them)")


def _strays(corpus: Corpus, inspection: Inspection) -> Iterator[_Finding]:
    if rows := inspection.stray_dates:
        yield _Finding(
            f"Dated far from all the others: {counted(len(rows), 'document')}.",
            "`kalends date` takes such a year for a slip, and does not use it. Correct the date.",
            [_with_date(corpus, row) for row in rows],
        )


def _recurring(corpus: Corpus, passage: RecurringPassage) -> _Finding:
    quoted = shortened(passage.excerpts[0].text, _PASSAGE_CHARACTERS)
    return _Finding(
        f"A passage of {passage.n_words:,} words is in {len(passage.excerpts):,} of the "
        f'{len(corpus):,} texts: "{quoted}"',
        "If an editor or an archive added it, remove it. A formula of the documents may stay.",
        [corpus.ids[excerpt.row] for excerpt in passage.excerpts],
    )


def _stated_years(corpus: Corpus, years: list[StatedYear]) -> Iterator[_Finding]:
    if read := [year for year in years if year.read_by_dater]:
        yield _Finding(
            f"{_OWN_YEAR} would read: {counted(len(read), 'text')}.",
            "It takes these numerals for words, so its error may look too small. Remove them.",
            [_in_context(corpus, year) for year in read],
        )
    if unread := [year for year in years if not year.read_by_dater]:
        yield _Finding(
            f"{_OWN_YEAR} would not read: {counted(len(unread), 'text')}.",
            "It reads numerals as # and skips dating clauses. Check that the words around the "
            "year are not an editor's.",
            [_in_context(corpus, year) for year in unread],
        )


def _in_context(corpus: Corpus, year: StatedYear) -> str:
    excerpt = year.excerpt
    start, end = max(excerpt.start - _CONTEXT_CHARACTERS, 0), excerpt.end + _CONTEXT_CHARACTERS
    context = " ".join(corpus.texts[excerpt.row][start:end].split())
    return f"{_with_date(corpus, excerpt.row)}: ...{context}..."


def _other_language(corpus: Corpus, rows: list[int]) -> Iterator[_Finding]:
    if rows:
        yield _Finding(
            f"Perhaps in another language than the rest: {counted(len(rows), 'text')}.",
            "Translations and editors' notes should be left out. Lists of names can show here too.",
            [f"{corpus.ids[n]}: {shortened(corpus.texts[n], _OPENING_CHARACTERS)}" for n in rows],
        )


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
    if list_all or len(rows) <= _EXAMPLES:
        return ", ".join(_with_date(corpus, row) for row in rows)
    earliest, latest = corpus.years[rows].T
    ends_first = rows[np.nan_to_num(latest, nan=np.inf).argmin()]
    begins_last = rows[np.nan_to_num(earliest, nan=-np.inf).argmax()]
    shown = list(dict.fromkeys([ends_first, begins_last, *rows]))[:_EXAMPLES]
    return f"{_members(corpus, shown, True)} and {len(rows) - len(shown):,} more"


def _with_date(corpus: Corpus, row: int) -> str:
    return f"{corpus.ids[row]} ({date_of(corpus, row)})"
