"""`similar_pairs`, which finds the pairs among texts and keeps no index."""

from numbers import Real
from typing import Self

from .._base.arrays import Appender, Array
from .._base.types import Texts
from .._text.shingle_rules import Folding, ShingleRules, Tokenizer
from .bands import minhash_pairs
from .join import Join, check_resemblance
from .measure import Measure
from .pairs import all_pairs, refuse_too_many, refuse_too_many_equal
from .radius import scan_cost, scanned_pairs
from .sets import ShingleSets
from .snapshot import Snapshot

# Nanoseconds for each shingle that is put in an inverted index.
INDEXING_COST = 80


class SimilarPairs(tuple[Array, Array]):
    """What `similar_pairs` returns. It unpacks as ``similarities, rows``.

    Attributes
    ----------
    similarities : ndarray of shape (n_pairs,)
        Always exact.
    rows : ndarray of shape (n_pairs, 2)
        The places of the two texts, the lower first. The pairs are sorted by these.
    method : {"exact", "minhash"}
        The method that was used.
    recall : float
        1 for exact search. For MinHash, the share that it found of the true pairs of a random
        sample of the texts, or NaN if those had none.
    """

    similarities: Array
    rows: Array
    method: str
    recall: float

    def __new__(
        cls, found: tuple[Array, Array], method: str = "exact", recall: float = 1.0
    ) -> Self:
        pairs = super().__new__(cls, found)
        pairs.similarities, pairs.rows = found
        pairs.method, pairs.recall = method, recall
        return pairs


def similar_pairs(
    texts: Texts,
    min_similarity: float = 0.5,
    *,
    recall: float = 1.0,
    order: int = 2,
    unit: str = "word",
    lowercase: bool = False,
    fold: Folding = False,
    keep_numbers: bool = False,
    keep_underdots: bool = False,
    tokenizer: Tokenizer | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> SimilarPairs:
    """Every pair of texts with at least this resemblance, once each.

    It gives what `NeighborIndex.similar_pairs` gives, but sooner, since it builds no index.

    Parameters
    ----------
    texts : sequence or stream of str
    min_similarity : float
        The least share of their distinct shingles that two texts have in common.
    recall : float
        The share of the pairs that must be found. Below 1, MinHash is used if it is the quicker.
        Its recall is then measured on one text in 32, and exact search takes over if that is lower.
    order, unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`.

    Returns
    -------
    SimilarPairs
    """
    least = check_resemblance(min_similarity)
    if not (isinstance(recall, Real) and 0 < recall <= 1):
        raise ValueError(f"recall must be above 0 and at most 1; got {recall!r}.")
    rules = ShingleRules(order, unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer)
    sets = ShingleSets.of_texts(texts, rules, n_jobs, progress)
    refuse_too_many_equal(sets)
    join = Join.of(sets, least, n_jobs, progress)
    refuse_too_many(join)
    scanning = scan_cost(len(sets), len(sets.fingerprints)) + INDEXING_COST * len(sets.fingerprints)
    if recall < 1 and (found := minhash_pairs(sets, join, least, recall, min(join.cost, scanning))):
        return SimilarPairs(found[0], "minhash", found[1])
    if join.cost <= scanning:
        return SimilarPairs(all_pairs(join))
    del join
    return SimilarPairs(
        scanned_pairs(_indexed(sets, rules, n_jobs, progress), least, n_jobs, progress)
    )


def _indexed(
    sets: ShingleSets, rules: ShingleRules, n_jobs: int | None, progress: bool
) -> Snapshot:
    matrix = sets.as_matrix()
    empty = Snapshot.empty(rules, Measure("resemblance", 1.0, None, False), matrix)
    return empty.added(matrix, None, Appender(), n_jobs, progress).rebuilt(None, n_jobs, progress)
