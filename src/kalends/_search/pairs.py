"""From a join to all its pairs, within the limit on their number."""

from collections.abc import Iterable, Iterator

import numpy as np

from .._base.arrays import Array
from .._base.checks import MAX_DENSE_CELLS
from .._native import core
from .join import Join

MAX_FOUND = MAX_DENSE_CELLS // 4
# To foresee a result past the limit, this share of the documents is searched first. Their pairs
# must pass their share of the limit by so many standard deviations.
FORESEEN_SHARE, DEVIATIONS = 1 / 256, 6


def all_pairs(join: Join) -> tuple[Array, Array]:
    """The similarities and rows of the pairs, in the order of their rows."""
    if np.minimum(join.lengths, np.arange(len(join))).sum() > MAX_FOUND:
        foresee_count(map(len, join.search(sample_of(len(join)))), len(join))
    found = np.concatenate(
        [np.empty(0, core.PAIR), *_within_limit(join.search(np.arange(len(join))))]
    )
    ones, others = join.row_at[found["earlier"]], join.row_at[found["later"]]
    firsts, seconds = np.minimum(ones, others), np.maximum(ones, others)
    order = np.argsort(firsts * len(join) + seconds)
    return found["similarity"][order], np.column_stack([firsts[order], seconds[order]])


def sample_of(n_documents: int) -> Array:
    random = np.random.default_rng(0)
    return random.choice(n_documents, int(FORESEEN_SHARE * n_documents), replace=False)


def foresee_count(counts: Iterable[float], n_documents: int) -> None:
    """Refuse at once if the pairs of `sample_of` the documents show that all have too many."""
    at_limit, total = FORESEEN_SHARE * MAX_FOUND, 0.0
    # No document has more pairs than there are documents, which bounds the variance.
    surely_past = at_limit + DEVIATIONS * (np.sqrt(at_limit * n_documents) + n_documents)
    for count in counts:
        if (total := total + count) > surely_past:
            raise too_many_pairs()


def too_many_pairs() -> ValueError:
    return ValueError(
        f"More than {MAX_FOUND:,} pairs are that close, which is the limit. "
        "Ask for closer ones, or use find_copies, which gives clusters in place of pairs."
    )


def _within_limit(batches: Iterable[Array]) -> Iterator[Array]:
    n_found = 0
    for batch in batches:
        if (n_found := n_found + len(batch)) > MAX_FOUND:
            raise too_many_pairs()
        yield batch
