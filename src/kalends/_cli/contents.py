"""Print what a corpus holds: its counts, dates, markup and columns, and some of its texts."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from .._base.arguments import has_words
from .._inspection.findings import Inspection
from .._io.columns import label, shortened
from .._io.corpus import Corpus, MarkupTotal
from .._io.xml.roles import Role, role_of_kind
from .._results.units import Days, Years
from .._text.notation import Notation, read
from .._text.shingle_rules import word_rules
from .console import INDENT, counted, say, show_table

EXAMPLES = 3
_SAMPLE_TEXTS = 3
# An editor's words are most often at the start or the end of a text, so both are shown.
_SAMPLE_START, _SAMPLE_END = 200, 80
# No language has words of so many characters on average.
_LONGEST_WORDS = 40
_VALUES_SHOWN, _VALUE_CHARACTERS = 3, 24
_KINDS_SHOWN = 6
_NOTATIONS = {
    "leiden": "Notation: Leiden. Letters in [ ] are an editor's, and only --restored reads them.",
    "plain": "Notation: plain. Letters in brackets are read like any others.",
}


def say_contents(corpus: Corpus, inspection: Inspection, list_all: bool) -> None:
    _say_lengths(corpus, inspection.notation, list_all)
    _say_dates(corpus)
    _say_markup(corpus, inspection.unknown_markup, list_all)
    _say_columns(corpus)
    rows = np.flatnonzero(has_words(corpus.texts))
    if len(rows):
        say_heading("Sample texts (--show ID prints any text whole)")
        evenly = np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLE_TEXTS)).astype(int)
        say_texts(corpus, rows[evenly].tolist(), whole=False)


def say_heading(heading: str) -> None:
    say()
    say(heading)


def say_cases(cases: list[str], list_all: bool) -> None:
    shown = cases if list_all else cases[:EXAMPLES]
    for case in shown:
        say(2 * INDENT + case)
    if len(cases) > len(shown):
        say(f"{2 * INDENT}and {len(cases) - len(shown):,} more (--all-findings lists them)")


def say_texts(corpus: Corpus, rows: Iterable[int], *, whole: bool) -> None:
    for row in rows:
        source = f", from {corpus.date_sources[row]}" if corpus.date_sources[row] else ""
        say(f"{INDENT}{corpus.ids[row]} ({date_of(corpus, row)}{source})")
        text = " ".join(corpus.texts[row].split())
        if not whole and len(text) > _SAMPLE_START + _SAMPLE_END:
            text = f"{text[:_SAMPLE_START]} ... {text[-_SAMPLE_END:]}"
        say(2 * INDENT + text)


def date_of(corpus: Corpus, row: int) -> str:
    if corpus.unreadable[row]:
        return "date not read"
    if np.isnan(corpus.years[row]).all():
        return "no date"
    if corpus.by_day and not np.isnat(corpus.days[row]).all():
        return Days().range_label(*corpus.select([row]).dates(by_day=True)[0])
    return Years().range_label(*corpus.years[row])


def _end(corpus: Corpus, row: int, side: int) -> str:
    """A document's earliest (0) or latest (1) year, or that day in a corpus dated by the day."""
    year, day = corpus.years[row, side], corpus.days[row, side]
    if corpus.by_day and not np.isnat(day):
        return str(day)
    return Years().label(year)


def _say_lengths(corpus: Corpus, notation: Notation, list_all: bool) -> None:
    rules = word_rules()
    texts = read(corpus.texts, notation, restored=True)
    lengths = np.array([len(rules.spans(text)) for text in texts])
    say_heading("Texts")
    say(f"{INDENT}{counted(len(corpus), 'document')} with {counted(lengths.sum(), 'word')}.")
    if len(filled := lengths[lengths > 0]) > 1:
        say(
            f"{INDENT}The shortest text has {counted(filled.min(), 'word')}, the median "
            f"{np.median(filled):,.0f} and the longest {filled.max():,}."
        )
    is_unspaced = np.array(list(map(len, texts))) > _LONGEST_WORDS * lengths
    if ids := [corpus.ids[row] for row in np.flatnonzero(is_unspaced & (lengths > 0))]:
        say(
            f"{INDENT}With hardly any spaces between words: {counted(len(ids), 'document')}. "
            "Their words cannot be compared."
        )
        say_cases(ids, list_all)
    if n_empty := len(corpus) - len(filled):
        say(f"{INDENT}Without any words: {counted(n_empty, 'document')}.")
    say(INDENT + _NOTATIONS[notation])


def _say_dates(corpus: Corpus) -> None:
    say_heading("Dates")
    earliest, latest = corpus.years.T
    is_open = np.isnan(earliest) != np.isnan(latest)
    starts, ends = corpus.dates().T
    is_one_year = (earliest == latest) & np.isnat(corpus.days).all(axis=1)
    kinds = {
        f"dated to one {'day' if corpus.by_day else 'year'}": starts == ends,
        "dated only to a year": (starts < ends) & is_one_year,
        "dated to a range": (starts < ends) & ~is_one_year,
        "with only an earliest or a latest year": is_open,
        "undated": corpus.undated & ~is_open,
        "with a date that could not be read": corpus.unreadable,
    }
    counts = [f"{mask.sum():,} {kind}" for kind, mask in kinds.items() if mask.any()]
    say(f"{INDENT}{', '.join(counts)}.")
    if len(dated := np.flatnonzero(corpus.dated)) > 1:
        # A slip such as 124 for 1240, or 999 for "unknown", shows at one of the ends.
        first, last = dated[starts[dated].argmin()], dated[ends[dated].argmax()]
        say(
            f"{INDENT}They run from {_end(corpus, first, 0)} "
            f"({corpus.ids[first]}) to {_end(corpus, last, 1)} ({corpus.ids[last]})."
        )
    if sources := Counter(filter(None, corpus.date_sources)).most_common():
        rows = {source: row for row, source in reversed(list(enumerate(corpus.date_sources)))}
        examples = [rows[source] for source, _ in sources]
        table = {
            "Taken from": [source for source, _ in sources],
            "Documents": [f"{n:,}" for _, n in sources],
            "Example": [f"{corpus.ids[row]} ({date_of(corpus, row)})" for row in examples],
        }
        show_table(table, INDENT)


def _say_markup(corpus: Corpus, unknown: list[MarkupTotal], list_all: bool) -> None:
    totals = [kind for kind in corpus.markup_totals() if kind not in unknown]
    kept = [kind for kind in totals if kind.kept]
    # An editor's words are most often in a division or a paragraph of some type.
    kept.sort(key=lambda kind: role_of_kind(kind.markup) is not Role.BLOCK)
    for heading, kinds in {
        "Markup in no standard, and kept in the texts (--xpath-drop leaves it out)": unknown,
        "Markup kept in the texts (--xpath-drop leaves an element out)": kept,
        "Markup left out of the texts": [kind for kind in totals if not kind.kept],
    }.items():
        if not kinds:
            continue
        say_heading(heading)
        shown = kinds if list_all or len(kinds) <= _KINDS_SHOWN + 1 else kinds[:_KINDS_SHOWN]
        table = {
            "Markup": [kind.markup for kind in shown],
            "Words": [f"{kind.words:,}" for kind in shown],
            "Documents": [f"{kind.documents:,}" for kind in shown],
        }
        show_table(table, INDENT)
        if rest := kinds[len(shown) :]:
            tags = ", ".join(dict.fromkeys(kind.markup.partition("[")[0] for kind in rest))
            tags = tags if kinds is unknown else shortened(tags, _VALUE_CHARACTERS * 2)
            say(f"{INDENT}and {len(rest):,} more kinds (--all-findings lists them): {tags}")


def _say_columns(corpus: Corpus) -> None:
    if not corpus.columns:
        return
    values = [Counter(filter(None, map(label, cells))) for cells in corpus.columns.values()]
    say_heading("Other columns (for --where, --group, --using and --label)")
    table = {
        "Column": list(corpus.columns),
        "Filled": [f"{counts.total():,}" for counts in values],
        "Distinct": [f"{len(counts):,}" for counts in values],
        "Commonest values": list(map(_commonest, values)),
    }
    show_table(table, INDENT)


def _commonest(counts: Counter[str]) -> str:
    return ", ".join(
        f"{shortened(value, _VALUE_CHARACTERS)} ({n:,})"
        for value, n in counts.most_common(_VALUES_SHOWN)
    )
