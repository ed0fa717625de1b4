"""All the distances between two collections."""

import numpy as np

from .._base.arrays import Appender, Array
from .._base.checks import check_cells
from .._base.sparse_types import TextsOrCounts
from .._text.counts import count_documents
from .._text.rules import Folding, ShingleRules, Tokenizer
from .measure import CountFunction, Measure
from .snapshot import Snapshot


def pairwise_distances(
    texts: TextsOrCounts,
    others: TextsOrCounts | None = None,
    metric: str = "resemblance",
    order: int = 2,
    alpha: float = 1.0,
    *,
    g: CountFunction = None,
    idf: bool = False,
    unit: str = "word",
    lowercase: bool = False,
    fold: Folding = False,
    keep_numbers: bool = False,
    keep_underdots: bool = False,
    tokenizer: Tokenizer | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Array:
    """Exact correspondence distances (sections 2.2 and 2.3), from 0 to 1.

    A text without shingles is at distance 1 from every text, itself too.

    Parameters
    ----------
    texts : sequence of str, or sparse matrix of counts
        One for each row of the result.
    others : the same, or None
        One for each column; by default `texts`. With `idf`, rarity is measured among these.
    metric, order, alpha, g, idf
        As in `NeighborIndex`.
    unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`.

    Returns
    -------
    ndarray of shape (len(texts), len(others))
    """
    columns = texts if others is None else others
    check_cells(count_documents(texts), count_documents(columns), "Use a NeighborIndex.")
    rules = ShingleRules(
        order,
        unit,
        lowercase=lowercase,
        fold=fold,
        keep_numbers=keep_numbers,
        keep_underdots=keep_underdots,
        tokenizer=tokenizer,
    )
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
