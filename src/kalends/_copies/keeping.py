"""Choose the texts to keep, so that every other one resembles a text that is kept."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ordered
from .._native import core
from .._search.clusters import find_clusters
from .._search.join import ROUNDING, Join, commonness, spans_costing
from .common_wording import Wording

# Chains are matched in bundles whose lists stay in the processor's cache.
BUNDLE_SHINGLES, STEP_TEXTS = 1 << 16, 4096


class Kept(NamedTuple):
    representatives: Array  # for each text, the row that is kept for it, which may be its own
    similarities: Array  # to that one


def choose_kept(
    wording: Wording,
    least: float,
    preferred: Callable[[Array], Array],
    n_jobs: int | None,
    progress: bool,
) -> Kept:
    """Take the texts in order of preference, and keep each unless it resembles one that was kept.

    `preferred` puts ascending rows in that order. Only texts that a chain of pairs links can affect
    each other, so any part of a corpus that holds whole chains gives the same answers for them.
    """
    chains = find_clusters(Join.of(wording.own, least, n_jobs, progress))
    rows = preferred(np.flatnonzero(np.bincount(chains)[chains] > 1))
    rows = rows[np.argsort(chains[rows], kind="stable")]
    starts = np.append(np.flatnonzero(np.diff(chains[rows], prepend=-1)), len(rows))
    shingles_before = np.append(0, np.cumsum(wording.own.sizes[rows]))[starts]
    spans = spans_costing(np.diff(shingles_before), BUNDLE_SHINGLES)
    levels, native = commonness(wording.own, rows), wording.native
    kept = Kept(np.arange(len(chains)), np.ones(len(chains)))

    def match(span: tuple[int, int]) -> None:
        bundle = rows[starts[span[0]] : starts[span[1]]]
        matcher = core.SetMatcher(*native, levels, bundle, least * (1 - ROUNDING), False)
        found = np.concatenate([matcher.list_unmatched(STEP_TEXTS) for _ in bundle[::STEP_TEXTS]])
        dropped, found = bundle[found["row"] >= 0], found[found["row"] >= 0]
        kept.representatives[dropped], kept.similarities[dropped] = (
            found["row"],
            found["similarity"],
        )

    list(map_ordered(match, spans, n_jobs))
    return kept
