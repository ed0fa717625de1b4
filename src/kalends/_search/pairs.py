"""Gather pairs, within the limit on their number."""

from collections.abc import Callable, Iterable
from math import log

import numpy as np

from .._base.arguments import MAX_DENSE_CELLS
from .._base.arrays import Appender, Array
from .join import Join
from .sets import ShingleSets

MAX_FOUND = MAX_DENSE_CELLS // 4
# To foresee a result past the limit, up to this share of the documents is searched first.
FORESEEN_SHARE, FIRST_FORESEEN = 1 / 256, 4
# Just past the limit, a sample convinces only if it has so many. It may then be this share.
CONVINCING, LARGEST_FORESEEN_SHARE = 2048, 1 / 8
RISK = 1e-9  # that a result within the limit is refused


def all_pairs(join: Join) -> tuple[Array, Array]:
    """The similarities and rows of the pairs, in the order of their rows."""
    batches = (
        (found["similarity"], join.row_at[found["earlier"]], join.row_at[found["later"]])
        for found in join.search(np.arange(len(join)))
    )
    return gathered(batches, len(join), join.least)


def gathered(
    batches: Iterable[tuple[Array, Array, Array]], n_rows: int, least: float
) -> tuple[Array, Array]:
    """Batches of similarities and two rows, sorted by their rows, with the lower one first."""
    appender, similarities, keys = Appender(), np.empty(0), np.empty(0, np.int64)
    for found, ones, others in batches:
        check_found(len(keys) + len(found))
        # A pair at the threshold may have been rounded to just below it.
        similarities = appender.append("similarities", similarities, np.maximum(found, least))
        keys = appender.append(
            "keys", keys, np.minimum(ones, others) * n_rows + np.maximum(ones, others)
        )
    del appender
    similarities = similarities[np.argsort(keys)]
    keys.sort()
    rows = np.empty((len(keys), 2), np.int64)
    np.divmod(keys, n_rows, out=(rows[:, 0], rows[:, 1]))
    return similarities, rows


def refuse_too_many(join: Join) -> None:
    if np.minimum(join.lengths, np.arange(len(join))).sum() > MAX_FOUND:
        foresee_count(lambda some: sum(map(len, join.search(some))), len(join), len(join))


def refuse_too_many_equal(sets: ShingleSets) -> None:
    """The pairs of equal sets are counted without a search."""
    if len(sets) * (len(sets) - 1) // 2 > MAX_FOUND:
        n_equal = np.unique(sets.digests[sets.sizes > 0], return_counts=True)[1]
        check_found((n_equal * (n_equal - 1) // 2).sum())


def sample_of(n_documents: int, share: float) -> Array:
    return np.random.default_rng(0).choice(n_documents, int(share * n_documents), replace=False)


def foresee_count(count: Callable[[Array], float], n_queries: int, most_each: float) -> None:
    """Refuse at once if a sample of the queries shows that all have too many pairs.

    `count` gives the number of pairs of some queries. The sample doubles until it is convincing.
    """
    share = np.clip(CONVINCING / n_queries, FORESEEN_SHARE, LARGEST_FORESEEN_SHARE)
    sample, total, start = sample_of(n_queries, share), 0.0, 0
    while start < len(sample):
        stop = min(max(2 * start, FIRST_FORESEEN), len(sample))
        total, start = total + count(sample[start:stop]), stop
        found, at_limit = total / most_each, MAX_FOUND * stop / n_queries / most_each
        # By Chernoff's bound, this is minus the log of the chance of so many within the limit.
        if found > at_limit and found * log(found / at_limit) - found + at_limit > -log(RISK):
            check_found(total * n_queries / stop)
        if stop >= FORESEEN_SHARE * n_queries and found <= at_limit:
            return


def check_found(n_pairs: float) -> None:
    if n_pairs > MAX_FOUND:
        raise ValueError(
            f"More than {MAX_FOUND:,} pairs are that close, which is the limit. "
            "Ask for closer ones, or use find_copies, which gives clusters in place of pairs."
        )
