"""All of an index's documents within a distance of queries, or of each other."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._base.arrays import Array
from .._native import core
from . import pairs
from .exact import ExactSearch
from .join import ROUNDING, Join
from .queries import Queries
from .sets import ShingleSets
from .snapshot import Snapshot

# Nanoseconds, as measured: for each shingle that is given to a join, and for measuring a possible
# pair, in all and for each shingle. A scan is slower if its counters are fractional.
LISTING_COST, PAIR_COST, SHINGLE_COST, FRACTIONAL_SLOWDOWN = 25, 200, 3, 2
# The possible pairs of this share of the documents tell what measuring them all would cost.
COSTED_SHARE = 1 / 64


def within(
    exact: ExactSearch, queries: Queries, radius: float, times_found: int = 1
) -> Iterator[tuple[Array, Array, Array]]:
    """`ExactSearch.within`, up to the limit on pairs, each of which is found so many times."""
    radius, n_found = _widened(radius), 0
    if len(queries) * exact.n_rows > times_found * pairs.MAX_FOUND:

        def count(some: Array) -> float:
            return sum(len(rows) for *_, rows in exact.within(queries[some], radius)) / times_found

        pairs.foresee_count(count, len(queries), exact.n_rows / times_found)
    for sizes, distances, rows in exact.within(queries, radius):
        pairs.check_found((n_found := n_found + len(rows)) / times_found)
        yield sizes, distances, rows


def indexed_pairs(
    snapshot: Snapshot, least: float, n_jobs: int | None, progress: bool
) -> tuple[Array, Array]:
    """The similarities and rows of all pairs, by a join or by a scan, whichever is the quicker."""
    if snapshot.measure.metric == "containment":
        raise ValueError("Containment has a direction, which a pair has not; use radius_neighbors.")
    scanning = scan_cost(len(snapshot), len(snapshot.rows.columns))
    if snapshot.measure.idf or snapshot.measure.transforms_counts:
        scanning *= FRACTIONAL_SLOWDOWN
    # A join's cost is known only once it is built, so it is tried only if that wastes little.
    if least > 0 and scanning > 2 * LISTING_COST * len(snapshot.rows.columns):
        join, cost = _join(snapshot, least, scanning, n_jobs, progress)
        if cost <= scanning:
            pairs.refuse_too_many(join)
            return pairs.all_pairs(join)
        del join
    return scanned_pairs(snapshot, least, n_jobs, progress)


def scan_cost(n_documents: int, n_shingles: int) -> float:
    """Roughly the nanoseconds that comparing each document with all the others takes."""
    return n_shingles * (10 + n_documents / 200) + n_documents**2 / 10


def scanned_pairs(
    snapshot: Snapshot, least: float, n_jobs: int | None, progress: bool
) -> tuple[Array, Array]:
    documents = snapshot.documents(skip_self=True)
    exact = snapshot.exact(documents, n_jobs, progress)

    def once_each() -> Iterator[tuple[Array, Array, Array]]:
        done = 0
        for sizes, distances, rows in within(exact, documents, 1 - least, times_found=2):
            firsts = np.repeat(np.arange(done, done := done + len(sizes)), sizes)
            once = firsts < rows
            yield 1 - distances[once], firsts[once], rows[once]

    return pairs.gathered(once_each(), len(documents), least)


def _widened(radius: float) -> float:
    return radius if radius == 1 else min(radius + ROUNDING, 1 - 2**-53)


def _join(
    snapshot: Snapshot, least: float, budget: float, n_jobs: int | None, progress: bool
) -> tuple[Join, float]:
    """A join, and what searching it costs. Past the `budget`, that is only a lower bound."""
    sets = ShingleSets.of_columns(snapshot.rows.offsets, snapshot.rows.columns)
    if not (snapshot.measure.counted or snapshot.measure.idf):
        pairs.refuse_too_many_equal(sets)
        join = Join.of(sets, least, n_jobs, progress)
        return join, join.cost
    documents = snapshot.documents(skip_self=False)
    exact = snapshot.exact(documents, n_jobs=1, progress=False)
    assert snapshot.norms is not None
    row_at = np.argsort(snapshot.norms, kind="stable")

    def measured(possible: Array) -> Array:
        queries, rows = documents[row_at[possible["later"]]], row_at[possible["earlier"], None]
        distances = exact.distances_to(queries, rows).ravel()
        possible["similarity"] = 1 - distances
        return possible[distances <= _widened(1 - least)]

    shares = _least_shares(snapshot.measure.metric, least)
    join = Join.of_weighted(sets, _weights(snapshot), row_at, shares, n_jobs, progress)
    cost = join.cost
    if cost <= budget:
        for possible in join.search(pairs.sample_of(len(join), COSTED_SHARE)):
            sizes = join.size_at[possible["later"]] + join.size_at[possible["earlier"]]
            cost += (PAIR_COST * len(possible) + SHINGLE_COST * sizes.sum()) / COSTED_SHARE
    return replace(join, least=least, measured=measured), cost


def _least_shares(metric: str, least: float) -> tuple[float, float]:
    """How much of the lower norm of a pair, and of the higher, comes from what the two share."""
    of_mean = 2 * least / (1 + least)
    # The second and third follow from the Cauchy-Schwarz inequality.
    return {
        "resemblance": (of_mean, least),
        "cosine": (least**2, least**2),
        "tanimoto": (of_mean**2, of_mean**2),
        "overlap": (least, 0.0),
    }[metric]


def _weights(snapshot: Snapshot) -> Array:
    """Each shingle's f(u, u), in parts of its document's norm."""
    rows = snapshot.rows
    assert snapshot.norms is not None
    terms = core.WHOLE_WEIGHT / np.repeat(snapshot.norms, np.diff(rows.offsets))
    if rows.counts is not None:
        factors = rows.counts if snapshot.g_table is None else snapshot.g_table[rows.counts]
        for _ in range(2 if snapshot.measure.products else 1):
            terms *= factors
    if snapshot.weights is not None:
        terms *= snapshot.weights[rows.columns]
    return np.ceil(terms, out=terms).astype(np.uint32)
