"""Reading the estimators' parameters and X."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Set
from itertools import product
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from .._base.arguments import as_texts, check_count
from .._base.label_arrays import as_groups, is_missing
from .._scoring.copies import holdout_units, number_copies
from .._search.neighbor_index import NeighborIndex
from .._text.shingle_rules import ShingleRules
from .distance_space import Encoded, Space, names_of_columns
from .numeric_spaces import MatrixSpace, VectorSpace, read_matrices, read_vectors
from .smoothing_rules import NEIGHBOR_COUNTS
from .text_space import TextSpace, TextTable

Metric: TypeAlias = str | Callable[..., float]

TEXT_METRICS = ("resemblance", "cosine", "tanimoto", "overlap")
CANDIDATE_ORDERS = (1, 2, 3)
_TOKEN_OPTIONS = ("lowercase", "fold", "keep_numbers", "keep_underdots", "tokenizer")
_SEARCH_OPTIONS = ("method", "recall", "alpha", "g", "idf", "unit", "n_jobs", "progress")


def make_space(
    estimator: Any, X: Any, labelled: np.ndarray, groups: Any, copies: np.ndarray | None
) -> tuple[Space, np.ndarray]:
    """The space of the labelled rows of X, and a mask of the rows that are in it.

    Texts without words are left out.
    """
    metrics = _listed("metric", estimator.metric)
    if "precomputed" in metrics and not is_word(estimator.metric, "precomputed"):
        raise ValueError("Give metric='precomputed' alone, however many matrices there are.")
    if not _holds_texts(X, metrics):
        return _make_numeric_space(estimator, X, labelled, groups, metrics), labelled
    # The user's own tokens are used as they are.
    table = TextTable.read(X).surviving("plain" if estimator.tokenizer else estimator.notation)
    usable = usable_documents(labelled, table.with_words(estimator.tokenizer is not None))
    table = table.take(np.flatnonzero(usable))
    if copies is None:
        copies = number_copies(table.documents, estimator.n_jobs, estimator.progress)
    units = holdout_units(_group_numbers(groups, usable), copies)
    return _make_text_space(estimator, table, units, metrics), usable


def usable_documents(labelled: np.ndarray, with_words: np.ndarray) -> np.ndarray:
    """Which documents have both a label and words, and so can be learnt from or scored."""
    check_lengths(len(with_words), labelled)
    if not (usable := labelled & with_words).any():
        raise ValueError("No labelled document has any words.")
    return usable


def scorable(queries: Encoded, labelled: np.ndarray) -> np.ndarray:
    """`usable_documents` for encoded queries, which need not be texts."""
    everyone = np.ones(len(queries), bool)
    return usable_documents(
        labelled, everyone if queries.with_words is None else queries.with_words
    )


def _group_numbers(groups: Any, kept: np.ndarray) -> np.ndarray:
    """The groups of the documents in the mask `kept`, numbered from 0 without gaps."""
    return np.unique(as_groups(groups, len(kept))[kept], return_inverse=True)[1].astype(np.int64)


def _make_numeric_space(
    estimator: Any, X: Any, labelled: np.ndarray, groups: Any, metrics: list
) -> Space:
    kept, codes = np.flatnonzero(labelled), _group_numbers(groups, labelled)
    if estimator.length or estimator.keywords is not None:
        raise ValueError(f"length and keywords need texts, and a metric of {TEXT_METRICS}.")
    if is_word(estimator.metric, "precomputed"):
        matrices = read_matrices(X)
        space = MatrixSpace(matrices, kept[kept < len(matrices[0])], codes)
        check_lengths(space.n_given, labelled)
        return space
    vectors = read_vectors(X)
    check_lengths(len(vectors), labelled)
    return VectorSpace(vectors[kept], codes, metrics, estimator.metric_params, names_of_columns(X))


def _make_text_space(
    estimator: Any, table: TextTable, groups: np.ndarray, metrics: list
) -> TextSpace:
    orders = (
        CANDIDATE_ORDERS if is_word(estimator.order, "cv") else _listed("order", estimator.order)
    )
    if sparse.issparse(table.documents) and len(orders) > 1:
        raise ValueError("Several shingle orders need texts, not a matrix of counts.")
    tokens = {name: getattr(estimator, name) for name in _TOKEN_OPTIONS}
    options = tokens | {name: getattr(estimator, name) for name in _SEARCH_OPTIONS}
    if isinstance(estimator.n_neighbors, Integral) and 0 < int(estimator.n_neighbors) < len(table):
        options["n_neighbors"] = estimator.n_neighbors  # what LSH is first tuned for
    indexes = [NeighborIndex(*factor, **options) for factor in product(metrics, orders)]
    keywords = (
        [] if estimator.keywords is None else as_texts(_listed("keywords", estimator.keywords))
    )
    words = ShingleRules(order=1, unit="word", **tokens)
    return TextSpace(table, groups, indexes, words, bool(estimator.length), keywords)


def neighbor_counts(n_neighbors: Any, n_documents: int) -> list[int | None]:
    """The numbers of neighbours to try; None is all."""
    if is_word(n_neighbors, "cv"):
        return [*sorted({min(count, n_documents) for count in NEIGHBOR_COUNTS})]
    if n_neighbors is None:
        return [None]
    count = check_count("n_neighbors, unless 'cv' or None,", n_neighbors)
    return [count if count < n_documents else None]


def given_bandwidths(bandwidth: Any, n_rules: int, n_layers: int) -> np.ndarray | None:
    """One row of bandwidths for each rule, or None if they are to be sought."""
    if is_word(bandwidth, "cv") or is_word(bandwidth, "local"):
        return None
    try:
        given = np.asarray(bandwidth, dtype=float)
    except (TypeError, ValueError):
        given = np.array(np.nan)
    if not (np.isfinite(given) & (given > 0)).all():
        raise ValueError(f"bandwidth must be 'cv', 'local' or positive numbers; got {bandwidth!r}.")
    if n_layers == 1 and given.shape == (n_rules,):
        given = given[:, None]
    if given.shape not in ((), (n_layers,), (n_rules, n_layers)):
        rows = f", or {n_rules} such rows" if n_rules > 1 else ""
        raise ValueError(
            f"bandwidth must be one number, or one for each of the {n_layers} kernel "
            f"factors{rows}; got shape {given.shape}."
        )
    return np.broadcast_to(given, (n_rules, n_layers))


def is_word(parameter: Any, word: str) -> bool:
    return isinstance(parameter, str) and parameter == word


def _listed(name: str, parameter: Any) -> list[Any]:
    if isinstance(parameter, Set):
        raise ValueError(f"{name} must be a list, not a set: the bandwidths follow its order.")
    several = isinstance(parameter, Iterable) and not isinstance(parameter, str)
    values = list(parameter) if several else [parameter]
    if not values and name != "keywords":
        raise ValueError(f"{name} must not be empty.")
    return values


def _holds_texts(X: Any, metrics: list[Any]) -> bool:
    """SciPy has a cosine too, so under that name the data decide."""
    if any(metric in TEXT_METRICS and metric != "cosine" for metric in metrics):
        return True
    if "precomputed" in metrics:
        return False
    sliceable = hasattr(X, "__getitem__") and not (isinstance(X, Mapping) or sparse.issparse(X))
    first = np.asarray(X[:1] if sliceable else [], dtype=object)
    if not first.size or isinstance(first.flat[0], str):
        return True
    return first.ndim == 1 and is_missing(first[0])


def check_lengths(n_documents: int, labelled: np.ndarray) -> None:
    if n_documents != len(labelled):
        raise ValueError(f"There are {n_documents:,} documents but {len(labelled):,} labels.")
