"""All the distances between two collections."""

import numpy as np

from .._base.arguments import check_cells, check_choice
from .._base.arrays import Appender, Array
from .._base.sparse_types import TextsOrCounts
from .._native import core
from .._text.counts import count_documents
from .._text.shingle_rules import Folding, ShingleRules, Tokenizer
from .delta import DELTAS, N_WORDS, Delta
from .measure import CountFunction, Measure
from .snapshot import Snapshot


def pairwise_distances(
    texts: TextsOrCounts,
    others: TextsOrCounts | None = None,
    metric: str = "resemblance",
    order: int | None = None,
    alpha: float = 1.0,
    *,
    g: CountFunction = None,
    idf: bool = False,
    n_words: int | None = None,
    unit: str = "word",
    lowercase: bool | None = None,
    fold: Folding = False,
    keep_numbers: bool = False,
    keep_underdots: bool = False,
    tokenizer: Tokenizer | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Array:
    """Exact correspondence distances (sections 2.2 and 2.3), from 0 to 1, or Delta.

    A text without shingles is at distance 1 from every text, itself too. Its Delta is NaN.

    Parameters
    ----------
    texts : sequence of str, or sparse matrix of counts
        One for each row of the result.
    others : the same, or None
        One for each column; by default `texts`. These decide the rarity of a shingle for `idf`,
        and for Delta the commonest words and the mean and deviation of their rates.
    metric : str
        One of `NeighborIndex`'s, or "burrows_delta", "cosine_delta" or "eder_delta".
    order : int or None
        Words or characters in a shingle; by default 2, or 1 for Delta.
    alpha, g, idf
        As in `NeighborIndex`. Delta takes none of them.
    n_words : int or None
        For Delta, how many of the commonest words or shingles to compare; by default 500.
    lowercase : bool or None
        Ignore letter case. By default only Delta does, unless it is given a `tokenizer`.
    unit, fold, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`.

    Returns
    -------
    ndarray of shape (len(texts), len(others))
    """
    columns = texts if others is None else others
    check_cells(count_documents(texts), count_documents(columns), "Use a NeighborIndex.")
    check_choice("metric", metric, (*core.METRICS, *DELTAS))
    is_delta = metric in DELTAS
    rules = ShingleRules(
        (1 if is_delta else 2) if order is None else order,
        unit,
        lowercase=(is_delta and tokenizer is None) if lowercase is None else lowercase,
        fold=fold,
        keep_numbers=keep_numbers,
        keep_underdots=keep_underdots,
        tokenizer=tokenizer,
    )
    if is_delta:
        if alpha != 1 or g is not None or idf:
            raise ValueError("Delta standardises each word's rate, so it takes no alpha, g or idf.")
        n_words = N_WORDS if n_words is None else n_words
        delta = Delta.of(columns, metric, rules, n_words, n_jobs, progress)
        return delta.distances(delta.reference if others is None else delta.z_scores(texts))
    if n_words is not None:
        raise ValueError(f"n_words is for Delta; the metric {metric!r} compares all the shingles.")
    snapshot = Snapshot.empty(rules, Measure(metric, alpha, g, idf), columns)
    snapshot = snapshot.added(columns, None, Appender(), n_jobs, progress)
    snapshot = snapshot.rebuilt(None, n_jobs, progress)
    if others is None:
        queries = snapshot.documents(skip_self=False)
    else:
        queries = snapshot.encode(texts, n_jobs, progress)
    if not len(snapshot):
        return np.empty((len(queries), 0))
    return snapshot.exact(queries, n_jobs, progress).distances(queries)
