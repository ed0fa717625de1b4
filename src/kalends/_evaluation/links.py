"""The documents given to `evaluate`, in whatever form the estimator takes them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._base.arguments import as_column, as_texts, has_words
from .._base.types import Ids
from .._contract.dates import DateEstimator
from .._contract.given_texts import (
    GivenTexts,
    as_ids,
    find_books,
    find_works,
    usable_dates,
    usable_places,
)
from .._kernel.inputs import check_lengths, usable_documents
from .._kernel.kernel_estimator import KernelEstimator
from .._results.documents import DatedDocuments, LabelledDocuments
from .._scoring.copies import group_of_first_copy, number_copies
from .._text.shingle_rules import word_rules
from .estimators import final_step, gives_regions, is_pairwise, notation_choice

# A column of strings is taken to hold texts, and not names or categories, if its cells have at
# least this many words on average. The average is taken over a sample of about _SAMPLE_SIZE cells.
_LEAST_WORDS, _SAMPLE_SIZE = 5, 200


def indexable(estimator: Any, X: Any, labelled: np.ndarray) -> Any:
    """Check X, and return it in a form from which a fold's rows can be taken."""
    if sparse.issparse(X):
        X = X.tocsr()
    elif not hasattr(X, "shape"):
        X = list(as_column(X))
    if len(getattr(X, "shape", (0,))) == 1 and any(isinstance(item, str) for item in X):
        # Check the texts now. An error from within a fold would give the wrong row number.
        as_texts(X)
    if is_pairwise(estimator):
        if isinstance(X, list) and len(X) > 0 and np.ndim(X[0]) == 2:
            X = np.stack(X, axis=-1)
        X = X if sparse.issparse(X) else np.asarray(X)
        if X.ndim < 2 or X.shape[0] != X.shape[1]:
            raise ValueError(f"Precomputed distances must be square; got shape {X.shape}.")
    check_lengths(len(X) if isinstance(X, list) else X.shape[0], labelled)
    return X


def as_fitted(
    estimator: Any, y: Any, kind: str, ids: Ids | None
) -> tuple[Any, str, tuple[np.ndarray, float] | None]:
    """y and its kind as `fit` would read them in every fold. For dates, also ranges and a step."""
    if gives_regions(estimator):
        return usable_places(y, ids), kind, None
    if not isinstance(dater := final_step(estimator), DateEstimator):
        return y, kind, None
    ranges, step = usable_dates(y, ids, dater._given_step())
    ends = np.where(np.isfinite(ranges), ranges, np.nan)
    if np.shape(y)[1:] == (2,) or (ends[:, 0] < ends[:, 1]).any():
        return ends, "range", (ranges, step)
    return ends[:, 0], kind, (ranges, step)


class Links(NamedTuple):
    """Which documents can be tested, and for each the numbers that `DatedDocuments` describes."""

    usable: np.ndarray
    copies: np.ndarray
    works: np.ndarray


def link_documents(
    estimator: Any,
    X: Any,
    labelled: np.ndarray,
    groups: np.ndarray | None,
    ids: Ids | None,
    dates: tuple[np.ndarray, float] | None,
    codes: np.ndarray | None,
    progress: bool,
) -> Links:
    """`dates` are the ranges and their step, if the estimator is one that dates.

    `codes` number the categories, if those are what it estimates.
    """
    usable, copies, texts = labelled, np.arange(len(labelled)), None
    if not is_pairwise(estimator) and not sparse.issparse(X) and (texts := _texts_in(estimator, X)):
        texts = GivenTexts.read(texts, None, notation_choice(estimator), ids).surviving
        usable = usable_documents(labelled, has_words(texts))
    rows, n_jobs = np.flatnonzero(usable), getattr(estimator, "n_jobs", None)
    if not texts and (not sparse.issparse(X) or is_pairwise(estimator)):
        return Links(usable, copies, copies)
    documents = [texts[row] for row in rows] if texts else X[rows]
    numbers, works = number_copies(documents, n_jobs, progress), copies.copy()
    copies[rows] = group_of_first_copy(rows, numbers)
    known = as_ids(ids, len(labelled))[rows], documents, None if groups is None else groups[rows]
    if dates is not None:
        dated = DatedDocuments(*known, dates[0][rows], dates[1], copies=numbers, works=numbers)
        numbers = find_works(dated, final_step(estimator)._read, n_jobs)
    elif codes is not None and texts:
        classes, own = np.unique(codes[rows], return_inverse=True)
        found = LabelledDocuments(*known, classes, own, copies=numbers, works=numbers)
        numbers = find_books(found, n_jobs)
    works[rows] = group_of_first_copy(rows, numbers)
    return Links(usable, copies, works)


def _texts_in(estimator: Any, X: Any) -> list[str] | None:
    """X if it is a column of texts, or else the table's column of texts that has most words."""
    is_rows = isinstance(X, list) and isinstance(X[0], list | tuple)
    if not is_rows and len(getattr(X, "shape", (0,))) == 1:
        return as_texts(X) if isinstance(next(iter(X)), str) else None
    if isinstance(X, np.ndarray) and X.dtype.kind in "biuf":
        return None
    columns = np.asarray(X, dtype=object).T.tolist()
    of_strings = [cells for cells in columns if all(isinstance(cell, str) for cell in cells)]
    if isinstance(estimator, KernelEstimator):
        # These read a table's first column as texts, however short they are.
        return of_strings[0] if of_strings else None
    tokens, step = word_rules().tokens, 1 + len(X) // _SAMPLE_SIZE
    sizes = [np.mean([len(tokens(cell)) for cell in cells[::step]]) for cells in of_strings]
    return of_strings[np.argmax(sizes)] if sizes and max(sizes) >= _LEAST_WORDS else None
