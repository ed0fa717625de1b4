"""The records of a corpus that `fit` takes for slips, as problems to list."""

import numpy as np

from .._base.strays import stray_ends, stray_places
from .._base.year_arrays import year_label
from .coordinates import read_coordinates
from .corpus import Corpus
from .table import Problem


def stray_dates(corpus: Corpus) -> dict[int, Problem]:
    """By row."""
    rows = np.flatnonzero(corpus.dated)
    strays = stray_ends(corpus.dates()[rows])
    message = "The year {} lies far from all the others, so it was taken for a slip and not used."
    return {
        rows.item(n): Problem(
            "date", corpus.ids[rows[n]], message.format(year_label(corpus.years[rows[n], end]))
        )
        for n, end in np.argwhere(strays)
    }


def stray_coordinates(corpus: Corpus, **columns: str) -> dict[int, Problem]:
    """By row. There are none unless the columns are named or have usual names."""
    try:
        places = read_coordinates(corpus, **columns).places
    except ValueError:
        return {}
    message = "0, 0 lies in the open sea, so it was taken for a missing place and not used."
    rows = np.flatnonzero(stray_places(places)).tolist()
    return {row: Problem("coordinates", f"Document {corpus.ids[row]}", message) for row in rows}
