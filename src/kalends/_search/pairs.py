"""Gather pairs, within the limit on their number."""

from collections.abc import Callable
from math import log

import numpy as np

from .._base.arrays import Array
from .._base.checks import MAX_DENSE_CELLS
from .._native import core
from .join import Join

MAX_FOUND = MAX_DENSE_CELLS // 4
# To foresee a result past the limit, up to this share of the documents is searched first.
FORESEEN_SHARE, FIRST_FORESEEN = 1 / 256, 4
RISK = 1e-9  # that a result within the limit is refused


def all_pairs(join: Join) -> tuple[Array, Array]:
    """The similarities and rows of the pairs, in the order of their rows."""
    batches, n_found = [np.empty(0, core.PAIR)], 0
    for batch in join.search(np.arange(len(join))):
        check_found(n_found := n_found + len(batch))
        batches.append(batch)
    found = np.concatenate(batches)
    del batches
    ones, others = join.row_at[found["earlier"]], join.row_at[found["later"]]
    return in_order(np.maximum(found["similarity"], join.least), ones, others, len(join))


def refuse_too_many(join: Join) -> None:
    if np.minimum(join.lengths, np.arange(len(join))).sum() > MAX_FOUND:
        foresee_count(lambda some: sum(map(len, join.search(some))), len(join), len(join))


def in_order(similarities: Array, ones: Array, others: Array, n_rows: int) -> tuple[Array, Array]:
    """With the lower row of each pair first, and the pairs sorted by their rows."""
    keys = np.minimum(ones, others) * n_rows + np.maximum(ones, others)
    order, rows = np.argsort(keys), np.empty((len(keys), 2), np.int64)
    np.divmod(keys[order], n_rows, out=(rows[:, 0], rows[:, 1]))
    return similarities[order], rows


def sample_of(n_documents: int, share: float) -> Array:
    return np.random.default_rng(0).choice(n_documents, int(share * n_documents), replace=False)


def foresee_count(count: Callable[[Array], float], n_queries: int, most_each: float) -> None:
    """Refuse at once if a sample of the queries shows that all have too many pairs.

    `count` gives the number of pairs of some queries. The sample doubles until it is convincing.
    """
    sample, total, start = sample_of(n_queries, FORESEEN_SHARE), 0.0, 0
    while start < len(sample):
        stop = min(max(2 * start, FIRST_FORESEEN), len(sample))
        total, start = total + count(sample[start:stop]), stop
        found, at_limit = total / most_each, MAX_FOUND * stop / n_queries / most_each
        # By Chernoff's bound, this is minus the log of the chance of so many within the limit.
        if found > at_limit and found * log(found / at_limit) - found + at_limit > -log(RISK):
            check_found(total * n_queries / stop)


def check_found(n_pairs: float) -> None:
    if n_pairs > MAX_FOUND:
        raise ValueError(
            f"More than {MAX_FOUND:,} pairs are that close, which is the limit. "
            "Ask for closer ones, or use find_copies, which gives clusters in place of pairs."
        )
