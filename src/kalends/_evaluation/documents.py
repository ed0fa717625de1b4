"""The documents given to `evaluate`, in whatever form the estimator takes them."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from .._base.checks import as_texts, check_column, has_words
from .._kernel.estimator import KernelEstimator
from .._scoring.copies import group_of_first_copy, number_copies
from .._text.rules import word_rules
from .estimators import is_pairwise

# A column of strings is taken to hold texts, and not names or categories, if its cells have at
# least this many words on average. The average is taken over a sample of about _SAMPLE_SIZE cells.
_LEAST_WORDS, _SAMPLE_SIZE = 5, 200


def indexable(estimator: Any, X: Any, n_labels: int) -> Any:
    """Check X, and return it in a form from which a fold's rows can be taken."""
    if sparse.issparse(X):
        X = X.tocsr()
    elif not hasattr(X, "shape"):
        check_column(X)
        X = list(X)
    if len(getattr(X, "shape", (0,))) == 1 and any(isinstance(item, str) for item in X):
        # Check the texts now. An error from within a fold would give the wrong row number.
        as_texts(X)
    if is_pairwise(estimator):
        if isinstance(X, list) and len(X) > 0 and np.ndim(X[0]) == 2:
            X = np.stack(X, axis=-1)
        X = X if sparse.issparse(X) else np.asarray(X)
        if X.ndim < 2 or X.shape[0] != X.shape[1]:
            raise ValueError(f"Precomputed distances must be square; got shape {X.shape}.")
    n_documents = len(X) if isinstance(X, list) else X.shape[0]
    if n_documents != n_labels:
        raise ValueError(f"There are {n_documents:,} documents but {n_labels:,} labels.")
    return X


def usable_and_copies(
    estimator: Any, X: Any, labelled: np.ndarray, progress: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Which documents can be tested, and for each a number that it shares with its copies."""
    usable, copies, texts = labelled, np.arange(len(labelled)), None
    if not is_pairwise(estimator) and not sparse.issparse(X) and (texts := _texts_in(estimator, X)):
        usable = labelled & has_words(texts)
        if not usable.any():
            raise ValueError("No labelled document has any words.")
    rows, n_jobs = np.flatnonzero(usable), getattr(estimator, "n_jobs", None)
    if texts or (sparse.issparse(X) and not is_pairwise(estimator)):
        documents = [texts[row] for row in rows] if texts else X[rows]
        copies[rows] = group_of_first_copy(rows, number_copies(documents, n_jobs, progress))
    return usable, copies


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
