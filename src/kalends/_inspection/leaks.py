"""The likely leaks of an inspection in words, for the terminal and the workbench."""

from collections.abc import Iterator
from typing import NamedTuple

from .._io.columns import shortened
from .._io.corpus import Corpus
from .findings import Excerpt, Inspection

_PASSAGE_CHARACTERS, _OPENING_CHARACTERS, _CONTEXT_CHARACTERS = 300, 70, 25
_OWN_YEAR = "Containing their own year, in a form that the dating"


class Leak(NamedTuple):
    """Each case has a row, the start and the end of a stretch in it if any, and words to show."""

    id: str
    title: str
    advice: str
    cases: list[tuple[int, tuple[int, ...], str]]


def describe_leaks(corpus: Corpus, found: Inspection) -> Iterator[Leak]:
    def in_context(excerpt: Excerpt) -> tuple[int, tuple[int, ...], str]:
        start, end = max(excerpt.start - _CONTEXT_CHARACTERS, 0), excerpt.end + _CONTEXT_CHARACTERS
        context = " ".join(corpus.texts[excerpt.row][start:end].split())
        return excerpt.row, (excerpt.start, excerpt.end), f"...{context}..."

    for number, passage in enumerate(found.recurring_passages):
        quoted = shortened(passage.excerpts[0].text, _PASSAGE_CHARACTERS)
        yield Leak(
            f"recurring-{number}",
            f'Having the passage of {passage.n_words:,} words "{quoted}"',
            "If an editor or an archive added it, remove it. A formula of the documents may stay.",
            [(each.row, (each.start, each.end), "") for each in passage.excerpts],
        )
    yield Leak(
        "years",
        f"{_OWN_YEAR} would read",
        "It takes these numerals for words, so its error may look too small. Remove them.",
        [in_context(year.excerpt) for year in found.stated_years if year.read_by_dater],
    )
    yield Leak(
        "unread-years",
        f"{_OWN_YEAR} would not read",
        "Numerals and dating clauses are no evidence, so these may stay. Check only that the words "
        "around the year are not an editor's.",
        [in_context(year.excerpt) for year in found.stated_years if not year.read_by_dater],
    )
    yield Leak(
        "brackets",
        "With a square bracket that has no partner",
        "The restored letters beside it are taken for surviving ones. Add the missing bracket.",
        list(map(in_context, found.unbalanced_brackets)),
    )
    yield Leak(
        "html",
        "With HTML tags or entities",
        "Their names are read as words. Save the texts without them.",
        list(map(in_context, found.html)),
    )
    yield Leak(
        "languages",
        "Perhaps in another language than the rest",
        "Translations and editors' notes should be left out. Lists of names can show here too.",
        [(n, (), shortened(corpus.texts[n], _OPENING_CHARACTERS)) for n in found.other_language],
    )
