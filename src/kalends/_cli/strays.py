"""Dates that lie so far from all the others that they are taken for slips."""

from dataclasses import replace

import numpy as np

from .._base.checks import has_words
from .._base.strays import stray_ends
from .._io.corpus import Corpus
from .._io.table import Problem
from .console import counted, first_few, warn
from .contents import date_of


def stray_rows(corpus: Corpus, learnt: np.ndarray) -> list[int]:
    """The rows among `learnt` that have a stray date. `fit` finds none among the rest."""
    rows = kept = np.flatnonzero(learnt & has_words(corpus.texts))
    while (strays := stray_ends(corpus.select(kept).dates()).any(axis=1)).any():
        kept = kept[~strays]
    return list(np.setdiff1d(rows, kept).tolist())


def without_strays(corpus: Corpus, learnt: np.ndarray) -> Corpus:
    """Report the stray dates, and from then on treat them like dates that cannot be read."""
    if not (rows := stray_rows(corpus, learnt)):
        return corpus
    named = first_few([f"{corpus.ids[row]} ({date_of(corpus, row)})" for row in rows])
    warn(
        f"Warning: Left out {counted(len(rows), 'document')} whose date lies far from all the "
        f"others and is probably a slip: {named}. Correct or empty each date."
    )
    message = "The date {} lies far from all the others, so it was taken for a slip and not used."
    problems = [Problem("date", corpus.ids[n], message.format(date_of(corpus, n))) for n in rows]
    is_stray = np.isin(np.arange(len(corpus)), rows)
    return replace(
        corpus,
        years=np.where(is_stray[:, None], np.nan, corpus.years),
        unreadable=corpus.unreadable | is_stray,
        problems=corpus.problems + problems,
    )
