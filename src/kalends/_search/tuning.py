"""Find the cheapest way to use the bands that gives the recall asked for.

A plan says how many candidates to rank, and which queries to hand to exact search because LSH has
probably missed some of their neighbours. Handing over every query is exact search, so any recall
can be reached. Costs are counted and never timed, so that a corpus always gets the same plan.
"""

from dataclasses import dataclass, replace

import numpy as np

from .._base.arrays import Array
from .._storage import Stored
from .exact import ExactSearch, mean_size
from .lsh import Bands, Proposal
from .queries import Queries

# Recall cannot be measured on a sample smaller than LEAST_SAMPLE_SIZE.
SAMPLE_SIZE, LEAST_SAMPLE_SIZE = 1500, 100
CANDIDATES_PER_NEIGHBOR = (1.5, 2.2, 3.2, 4.5, 7, 12, 25, 50)
SECONDERS = (0, 1, 2, 4)
# A real query uses the shingles that at least 2 documents have. A sampled query is itself one of
# the documents, so to behave alike it must ask for 3.
SAMPLE_HOLDERS = 3
STANDARD_ERRORS = 1.65  # one-sided, 95%
# An event that never occurs in a sample of n may still have a probability of 3 / n (the rule of
# three). So allow for that many queries whose neighbours are all missed.
UNSEEN_MISSES = 3

MOST_HOLDERS = (24, 96, 384, 1536)
HOLDERS_SAMPLE_SIZE, ENOUGH_REACH = 100, 0.8

# Nanoseconds, measured on one AVX-512 machine; only their ratios matter.
PER_BAND, PER_SKETCHED_SHINGLE, PER_VOTE = 15, 4, 3
PER_CANDIDATE, PER_CANDIDATE_SHINGLE = 60, 0.7
PER_POSTING, PER_BITMAP_DOCUMENT, PER_DOCUMENT = 0.8, 0.003, 0.08


@dataclass(frozen=True)
class SearchPlan(Stored, stored_as="search_plan"):
    n_candidates: int
    n_seconders: int
    # An answer's doubt is its expected share of misses, linear in `_signs`.
    doubt_weights: tuple[float, ...]
    most_doubt: float
    recall: float = 1.0
    speedup: float = 1.0

    def doubts(self, proposal: Proposal, queries: Queries) -> Array:
        """Which queries to answer exactly."""
        return _doubt(_signs(proposal, queries), self.doubt_weights) >= self.most_doubt


EXACT = SearchPlan(n_candidates=0, n_seconders=0, doubt_weights=(), most_doubt=-np.inf)


def search(
    plan: SearchPlan, bands: Bands, exact: ExactSearch, queries: Queries, n_neighbors: int
) -> tuple[Array, Array]:
    if plan == EXACT:
        return exact.nearest(queries, n_neighbors)
    proposal = bands.propose(exact, queries, n_neighbors, plan.n_candidates, plan.n_seconders)
    distances, rows = proposal.distances, proposal.rows
    if len(doubtful := np.flatnonzero(plan.doubts(proposal, queries))):
        distances[doubtful], rows[doubtful] = exact.nearest(queries[doubtful], n_neighbors)
    return distances, rows


def exact_cost(frequencies: Array, n_documents: int, common: int) -> float:
    """The modelled time of one exact query that is like the documents."""
    with_frequency = np.bincount(frequencies)
    frequency = np.arange(len(with_frequency))
    each = np.where(frequency < common, PER_POSTING * frequency, PER_BITMAP_DOCUMENT * n_documents)
    return float(PER_DOCUMENT * n_documents + (with_frequency * frequency) @ each / n_documents)


def choose_most_holders(
    exact: ExactSearch, documents: Queries, frequencies: Array, seed: int
) -> int:
    """The most documents that a shingle may occur in and still be used in signatures.

    A lower limit makes search quicker, so take the lowest at which most neighbours share a shingle.
    """
    sample = documents[_draw(len(documents), HOLDERS_SAMPLE_SIZE, seed)]
    n_neighbors, shingles_of = min(10, len(documents) - 1), documents.rows.shingles_of
    neighbors = exact.nearest(sample, n_neighbors)[1] if n_neighbors else np.empty((1, 0), int)
    rarest = [
        frequencies[np.intersect1d(shingles_of(row), shingles_of(other), assume_unique=True)].min(
            initial=2**30
        )
        for row, others in zip(sample.chosen, neighbors, strict=True)
        for other in others
    ]
    reach = np.searchsorted(np.sort(rarest), MOST_HOLDERS, "right")
    return MOST_HOLDERS[(reach >= ENOUGH_REACH * reach[-1]).argmax()]


@dataclass(frozen=True)
class Tuner:
    bands: Bands
    exact: ExactSearch
    documents: Queries  # the indexed ones, each skipping itself
    exact_cost: float
    seed: int

    def plan(self, n_neighbors: int, recall: float | None, n_candidates: int | None) -> SearchPlan:
        drawn = _draw(len(self.documents), 2 * SAMPLE_SIZE, self.seed)
        unmeasurable = recall is not None and len(drawn) < 2 * LEAST_SAMPLE_SIZE
        if recall == 1 or unmeasurable or n_neighbors >= len(self.documents) // 2:
            return EXACT
        tuning, checking = self.documents[drawn[::2]], self.documents[drawn[1::2]]
        truth = self.exact.nearest(tuning, n_neighbors)[0]
        sizes = [round(factor * n_neighbors) for factor in CANDIDATES_PER_NEIGHBOR]
        sizes = [n_candidates] if n_candidates else sizes
        # Cost falls and then rises along each setting, so walk downhill from the middle.
        tried: dict[tuple[int, int], SearchPlan] = {}
        here, before = (min(2, len(sizes) - 1), 1), None
        while here != before:
            for size, seconders in [here, *_steps(here, len(sizes), len(SECONDERS))]:
                if (size, seconders) not in tried:
                    settings = sizes[size], SECONDERS[seconders]
                    tried[size, seconders] = self._fit(tuning, truth, recall, *settings)
            here, before = max(tried, key=lambda place: tried[place].speedup), here
        best = tried[here]

        proposal = self._propose(checking, n_neighbors, best.n_candidates, best.n_seconders)
        misses = _misses(proposal, self.exact.nearest(checking, n_neighbors)[0])
        return replace(best, recall=float(1 - (misses * ~best.doubts(proposal, checking)).mean()))

    def _propose(self, sample: Queries, wanted: int, candidates: int, seconders: int) -> Proposal:
        return self.bands.propose(self.exact, sample, wanted, candidates, seconders, SAMPLE_HOLDERS)

    def _fit(
        self,
        sample: Queries,
        truth: Array,
        recall: float | None,
        n_candidates: int,
        n_seconders: int,
    ) -> SearchPlan:
        proposal = self._propose(sample, truth.shape[1], n_candidates, n_seconders)
        signs, misses = _signs(proposal, sample), _misses(proposal, truth)
        answered = proposal.support > 0
        # Rounding keeps the plan the same whichever BLAS solves this.
        weights = tuple(
            np.linalg.lstsq(signs[answered], misses[answered], 1e-9)[0].round(4).tolist()
        )
        most_doubt = _most_doubt(_doubt(signs, weights), misses, recall)
        plan = SearchPlan(n_candidates, n_seconders, weights, most_doubt)

        size = mean_size(self.documents)
        cost = (
            (1 + n_seconders) * (PER_BAND * len(self.bands.entries) + PER_SKETCHED_SHINGLE * size)
            + PER_VOTE * proposal.n_votes.mean()
            + n_candidates * (PER_CANDIDATE + PER_CANDIDATE_SHINGLE * size)
            + plan.doubts(proposal, sample).mean() * self.exact_cost
        )
        return replace(plan, speedup=float(self.exact_cost / cost))


def _draw(n_documents: int, size: int, seed: int) -> Array:
    return np.random.default_rng(seed).choice(n_documents, min(size, n_documents), replace=False)


def _steps(place: tuple[int, int], height: int, width: int) -> list[tuple[int, int]]:
    y, x = place
    around = (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)
    return [(y, x) for y, x in around if 0 <= y < height and 0 <= x < width]


def _signs(proposal: Proposal, queries: Queries) -> Array:
    """The predictors of misses: votes, the last neighbour's similarity and the query's size.

    They are logarithms, after a column of ones, and NaN where LSH gave no answer.
    """
    measures = [proposal.support, 1 - proposal.distances[:, -1], queries.sizes]
    logarithms = np.log(np.where(proposal.support > 0, measures, np.nan))
    return np.column_stack([np.ones(len(queries)), *logarithms])


def _doubt(signs: Array, weights: tuple[float, ...]) -> Array:
    doubt = (signs * weights).sum(axis=1)
    return np.where(np.isnan(doubt), np.inf, doubt)


def _misses(proposal: Proposal, truth: Array) -> Array:
    """Each query's share of answers that are farther than its true last neighbour."""
    return np.where(proposal.support > 0, (proposal.distances > truth[:, -1:]).mean(axis=1), 0)


def _most_doubt(doubt: Array, misses: Array, recall: float | None) -> float:
    """The highest threshold whose recall, less its sampling error, is still `recall`."""
    if recall is None:
        return np.inf
    order, n = np.argsort(doubt, kind="stable"), len(doubt)
    mean, mean_square = np.cumsum(misses[order]) / n, np.cumsum(misses[order] ** 2) / n
    error = np.sqrt(np.maximum(mean_square - mean**2, 0) / n)
    too_many = mean + STANDARD_ERRORS * error + UNSEEN_MISSES / n > 1 - recall
    if too_many[0]:
        return -np.inf
    return float(doubt[order][too_many.argmax()]) if too_many.any() else np.inf
