"""Find pairs through bands of MinHash values, for corpora in which no shingle is rare."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._base.parallel import run_ranges
from .._native import core
from .join import Join
from .pairs import all_pairs, sample_of
from .sets import ShingleSets, scrambled

MOST_ROWS, MOST_BANDS = 16, 512
# Nanoseconds, as measured: for one hash of one shingle, for each hash and each band of a document,
# and for comparing two sets, in all and for each shingle.
HASH_COST, VALUE_COST, BAND_COST, PAIR_COST, SHINGLE_COST = 0.08, 2, 40, 100, 1
# MinHash is taken if it needs at most this share of the time of exact search.
WORTHWHILE_SHARE = 2 / 3
# Planning compares so many documents with each other, which takes about so many nanoseconds.
PLANNING_SAMPLE, PLANNING_COST = 500, 1e8
# Recall is measured on the pairs of this share of the documents.
TESTED_SHARE = 1 / 32
STEP_COST = 20_000_000


class Plan(NamedTuple):
    cost: float
    bands: int
    rows: int


def minhash_pairs(
    sets: ShingleSets, exact: Join, least: float, recall: float, exact_cost: float
) -> tuple[tuple[Array, Array], float] | None:
    """Pairs and their measured recall, or None if MinHash is not quicker or misses too many."""
    if exact_cost < PLANNING_COST:
        return None
    plan = _cheapest_plan(sets, least, recall)
    if plan is None or plan.cost + TESTED_SHARE * exact.cost > WORTHWHILE_SHARE * exact_cost:
        return None
    keys = band_keys(sets, plan, exact.n_jobs, exact.progress)
    join = Join.of_keys(sets, keys, least, exact.n_jobs, exact.progress)
    found, tested = all_pairs(join), sample_of(len(sets), TESTED_SHARE)
    n_found, n_true = (sum(map(len, each.search(tested))) for each in (join, exact))
    if n_found < recall * n_true:
        return None
    return found, n_found / n_true if n_true else np.nan


def _cheapest_plan(sets: ShingleSets, least: float, recall: float) -> Plan | None:
    """Among those under which even a pair at the threshold is found with the chance `recall`."""
    n_sets, mean_size = len(sets), len(sets.fingerprints) / len(sets)
    sample = sets.take(sample_of(n_sets, min(1, PLANNING_SAMPLE / n_sets)))
    matrix = sample.as_matrix()
    shared = sparse.triu(matrix @ matrix.T, 1, "coo")
    resemblances = shared.data / (sample.sizes[shared.row] + sample.sizes[shared.col] - shared.data)
    plans = []
    for rows in range(1, MOST_ROWS + 1):
        if (bands := bands_needed(least, rows, recall)) is None:
            break
        n_compared = (1 - (1 - resemblances**rows) ** bands).sum() * (n_sets / len(sample)) ** 2
        comparing = n_compared * (PAIR_COST + SHINGLE_COST * mean_size)
        plans.append(Plan(n_sets * _keys_cost(mean_size, bands, rows) + comparing, bands, rows))
    return min(plans, default=None)


def bands_needed(least: float, rows: int, recall: float) -> int | None:
    """So that a pair at the threshold shares one with the chance `recall`; None if too many."""
    chances = 1 - (1 - least**rows) ** np.arange(1, MOST_BANDS + 1)
    return 1 + int(np.argmax(chances >= recall)) if chances[-1] >= recall else None


def _keys_cost(size: float, bands: int, rows: int) -> float:
    return bands * (rows * (HASH_COST * size + VALUE_COST) + BAND_COST)


def band_keys(sets: ShingleSets, plan: Plan, n_jobs: int | None, progress: bool) -> ShingleSets:
    """For each set that is not empty, one key for each band."""
    random, n_hashes = np.random.default_rng(0), plan.bands * plan.rows
    permutations = core.Permutations(
        random.integers(2**32, size=(2, n_hashes), dtype=np.uint32) | 1
    )
    factors = random.integers(2**64, size=(plan.bands, plan.rows), dtype=np.uint64)
    filled = sets.sizes > 0
    offsets = np.concatenate([[0], np.cumsum(filled)]) * plan.bands
    keys = np.empty(offsets[-1], np.uint64)

    def work(start: int, stop: int) -> None:
        bounds = sets.offsets[start : stop + 1]
        hashes = sets.fingerprints[bounds[0] : bounds[-1]].astype(np.uint32)
        signatures = np.empty((stop - start, n_hashes), np.uint32)
        permutations.sign(hashes, bounds - bounds[0], signatures)
        values = signatures[filled[start:stop]].reshape(-1, plan.bands, plan.rows)
        combined = np.einsum("dbr,br->db", values, factors)
        keys[offsets[start] : offsets[stop]] = scrambled(combined.ravel())

    each = _keys_cost(len(sets.fingerprints) / len(sets), plan.bands, plan.rows)
    run_ranges(work, len(sets), int(STEP_COST / each) + 1, n_jobs, "Hashing" if progress else None)
    return ShingleSets(offsets, keys)
