"""Run every check on a corpus."""

from collections import defaultdict

import numpy as np

from .._base.arguments import has_words
from .._io.corpus import Corpus
from .._io.stray_records import stray_coordinates, stray_dates
from .._scoring.copies import number_copies
from .._text.notation import find_notation, read
from .findings import Copies, Inspection
from .languages import find_other_language
from .recurring import find_recurring_passages
from .stated_years import find_stated_years
from .stray_markup import find_html, find_unbalanced, find_unknown_markup


def inspect_corpus(
    corpus: Corpus, *, n_jobs: int | None = None, progress: bool = True
) -> Inspection:
    """Look for likely leaks and mistakes in a corpus, without fitting anything.

    It finds passages that recur in most documents, texts that contain their own year, texts in
    another language than the rest, copies, stray dates and places, and markup that was not
    understood. Each is a reason to read the document, not proof of a fault.

    Parameters
    ----------
    corpus : Corpus
        As `read_corpus` returns it.
    n_jobs : int or None
        Threads. None uses every available core.
    progress : bool
        Show a bar during long work, in a terminal or notebook.

    Returns
    -------
    Inspection
    """
    if not isinstance(corpus, Corpus):
        raise TypeError(f"Pass a Corpus, as read_corpus returns it, not {type(corpus).__name__}.")
    notation = find_notation(corpus.texts)
    return Inspection(
        find_recurring_passages(corpus.texts),
        find_stated_years(corpus.texts, corpus.years),
        find_other_language(read(corpus.texts, notation, restored=True), n_jobs, progress),
        _sets_of_copies(corpus, n_jobs, progress),
        list(stray_dates(corpus)),
        list(stray_coordinates(corpus)),
        notation,
        find_unbalanced(corpus.texts) if notation == "leiden" else [],
        find_html(corpus.texts),
        find_unknown_markup(corpus),
    )


def dates_disagree(ranges: np.ndarray) -> bool:
    """Whether no date fits all the ranges. An open end is NaN, which these two pass over."""
    return bool(np.fmax.reduce(ranges[:, 0]) > np.fmin.reduce(ranges[:, 1]))


def _sets_of_copies(corpus: Corpus, n_jobs: int | None, progress: bool) -> list[Copies]:
    rows = np.flatnonzero(has_words(corpus.texts)).tolist()
    numbers = number_copies([corpus.texts[row] for row in rows], n_jobs, progress)
    members: defaultdict[int, list[int]] = defaultdict(list)
    for row, number in zip(rows, numbers.tolist(), strict=True):
        members[number].append(row)
    sets = [rows for rows in members.values() if len(rows) > 1]
    found = [Copies(rows, dates_disagree(corpus.years[rows])) for rows in sets]
    return sorted(found, key=lambda copies: not copies.dates_disagree)
