"""Find the cheapest use of the bands that gives the recall asked.

A plan has two settings: how many candidates to rank, and the support below which a query is
answered exactly instead. Raising the second leads to exact search, so any recall can be met.
Costs are modelled from counts, never timed, so that the same corpus gets the same plan.
"""

from dataclasses import dataclass, replace

import numpy as np

from .._arrays import Array
from .._model_file import Storable
from .exact import ExactSearch, mean_size
from .lsh import Bands, Proposal
from .queries import Queries

SAMPLE_SIZE = 1000
CANDIDATES_PER_NEIGHBOR = (1.5, 3, 6, 12, 25, 50)
# The sample is indexed and real queries are not: a shingle needs one holder more to be telling.
SAMPLE_HOLDERS = 3
STANDARD_ERRORS = 1.0

# Nanoseconds, measured on one AVX-512 machine; only their ratios matter.
PER_BAND, PER_ENTRY_READ, PER_CANDIDATE, PER_CANDIDATE_SHINGLE = 25, 4, 60, 0.7
PER_POSTING, PER_BITMAP_DOCUMENT, PER_DOCUMENT = 0.8, 0.003, 0.08


@dataclass(frozen=True)
class SearchPlan(Storable):
    n_candidates: int
    least_support: float
    recall: float = 1.0
    speedup: float = 1.0


EXACT = SearchPlan(0, np.inf)


def exact_cost(frequencies: Array, n_documents: int, common: int) -> float:
    """The modelled time of one exact query that is like the documents."""
    with_frequency = np.bincount(frequencies)
    frequency = np.arange(len(with_frequency))
    each = np.where(frequency < common, PER_POSTING * frequency, PER_BITMAP_DOCUMENT * n_documents)
    return float(PER_DOCUMENT * n_documents + (with_frequency * frequency) @ each / n_documents)


def search(
    plan: SearchPlan, bands: Bands, exact: ExactSearch, queries: Queries, n_neighbors: int
) -> tuple[Array, Array]:
    if plan.least_support == np.inf:
        return exact.nearest(queries, n_neighbors)
    distances, rows, support, _ = bands.propose(exact, queries, n_neighbors, plan.n_candidates)
    doubtful = np.flatnonzero(_doubtful(support, plan))
    if len(doubtful):
        distances[doubtful], rows[doubtful] = exact.nearest(queries[doubtful], n_neighbors)
    return distances, rows


@dataclass(frozen=True)
class Tuner:
    bands: Bands
    exact: ExactSearch
    documents: Queries  # the indexed ones, each skipping itself
    exact_cost: float
    seed: int

    def plan(self, n_neighbors: int, recall: float | None, n_candidates: int | None) -> SearchPlan:
        n_sampled = min(SAMPLE_SIZE, len(self.documents) // 2)
        if recall == 1 or n_neighbors >= n_sampled:
            return EXACT
        drawn = np.random.default_rng(self.seed).choice(len(self.documents), 2 * n_sampled, False)
        tuning, checking = self.documents[drawn[::2]], self.documents[drawn[1::2]]
        truth = self.exact.nearest(tuning, n_neighbors)[0]
        best = None
        options = [round(factor * n_neighbors) for factor in CANDIDATES_PER_NEIGHBOR]
        for option in [n_candidates] if n_candidates else options:
            proposal = self.bands.propose(self.exact, tuning, n_neighbors, option, SAMPLE_HOLDERS)
            cost = self._cost(proposal, option)
            plan = SearchPlan(option, _least_support(proposal, truth, recall))
            cost += _doubtful(proposal.support, plan).mean() * self.exact_cost
            if best is not None and self.exact_cost / cost < best.speedup:
                break
            best = replace(plan, speedup=float(self.exact_cost / cost))
        assert best is not None

        proposal = self.bands.propose(
            self.exact, checking, n_neighbors, best.n_candidates, SAMPLE_HOLDERS
        )
        misses = _misses(proposal, self.exact.nearest(checking, n_neighbors)[0])
        return replace(best, recall=float(1 - (misses * ~_doubtful(proposal.support, best)).mean()))

    def _cost(self, proposal: Proposal, n_candidates: int) -> float:
        ranking = n_candidates * (PER_CANDIDATE + PER_CANDIDATE_SHINGLE * mean_size(self.documents))
        voting = PER_BAND * len(self.bands.entries) + PER_ENTRY_READ * proposal.entries_read.mean()
        return voting + ranking


def _doubtful(support: Array, plan: SearchPlan) -> Array:
    return (support == 0) | (support < plan.least_support)


def _misses(proposal: Proposal, truth: Array) -> Array:
    """Each query's share of answers that are farther than its true last neighbour."""
    return np.where(proposal.support > 0, (proposal.distances > truth[:, -1:]).mean(axis=1), 0)


def _least_support(proposal: Proposal, truth: Array, recall: float | None) -> float:
    """The lowest threshold whose recall, less its sampling error, is still `recall`."""
    if recall is None:
        return 0.0
    order = np.argsort(-proposal.support, kind="stable")
    support, misses, n = proposal.support[order], _misses(proposal, truth)[order], len(order)
    mean, mean_square = np.cumsum(misses) / n, np.cumsum(misses**2) / n
    error = np.sqrt(np.maximum(mean_square - mean**2, 0) / n)
    too_many = mean + STANDARD_ERRORS * error > 1 - recall
    return float(np.nextafter(support[too_many.argmax()], np.inf)) if too_many.any() else 0.0
