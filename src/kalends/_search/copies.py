"""The public functions that find pairs and clusters among texts, and keep no index."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._base.arrays import Appender, Array
from .._base.checks import as_texts
from .._base.types import Texts
from .._text.rules import Folding, ShingleRules, Tokenizer
from .bands import minhash_pairs
from .clusters import find_clusters
from .join import Join, check_resemblance
from .measure import Measure
from .pairs import all_pairs, refuse_too_many
from .radius import scan_cost, scanned_pairs
from .sets import CHARACTER_ORDER, ShingleSets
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


def find_copies(
    texts: Texts,
    min_similarity: float = 0.7,
    *,
    order: int | None = None,
    unit: str = "word",
    lowercase: bool | None = None,
    fold: Folding | None = None,
    keep_numbers: bool = True,
    keep_underdots: bool = False,
    tokenizer: Tokenizer | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Array:
    """A cluster number for each text, which it shares with its copies and with theirs.

    The result is exact. A text that is too short for a shingle is a copy of those with the same
    words, and a text without words is a copy of none. A text without spaces between its words is
    compared by its characters.

    Parameters
    ----------
    texts : sequence or stream of str
    min_similarity : float
        Two texts are copies if they have this share of their distinct shingles in common.
    order : int or None
        Words or characters in a shingle; by default 2 words or 6 characters.
    lowercase, fold : as in `Shingler`, or None
        None is True, unless there is a `tokenizer`: copyists change case and spelling.
    unit, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`. Here numbers are kept by default, since they tell documents apart.

    Returns
    -------
    ndarray of shape (n_texts,)
        Clusters are numbered from 0 in the order of their first texts.
    """
    least = check_resemblance(min_similarity)
    rules = copy_rules(order, unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer)
    sets = ShingleSets.of_texts(texts, rules, n_jobs, progress, for_copies=True)
    return find_clusters(Join.of(sets, least, n_jobs, progress))


def copy_rules(
    order: int | None,
    unit: str,
    lowercase: bool | None,
    fold: Folding | None,
    keep_numbers: bool,
    keep_underdots: bool,
    tokenizer: Tokenizer | None,
) -> ShingleRules:
    """The rules that these arguments of `find_copies` stand for."""
    if order is None:
        order = CHARACTER_ORDER if unit == "char" else 2
    lowercase = tokenizer is None if lowercase is None else lowercase
    fold = tokenizer is None if fold is None else fold
    return ShingleRules(order, unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer)


def choose_representatives(texts: Texts, clusters: ArrayLike) -> Array:
    """The place of one text from each cluster: the longest, since copies tend to lose words.

    Of equally long texts, it is the first in the order of their characters' codes. So the same
    texts are chosen whatever the order of the rows.

    Parameters
    ----------
    texts : sequence of str
    clusters : array-like of shape (n_texts,)
        As `find_copies` returns them.

    Returns
    -------
    ndarray of shape (n_clusters,)
        In the order of the clusters' numbers, so ``result[clusters]`` gives each text's.
    """
    texts = as_texts(texts)
    if np.shape(clusters) != (len(texts),):
        raise ValueError(
            f"Expected a cluster for each of {len(texts):,} texts; "
            f"got the shape {np.shape(clusters)}."
        )
    _, chosen, numbers = np.unique(clusters, return_index=True, return_inverse=True)
    later = np.flatnonzero(chosen[numbers] != np.arange(len(texts)))
    for row, number in zip(later.tolist(), numbers[later].tolist(), strict=True):
        text, best = texts[row], texts[chosen[number]]
        if (-len(text), text) < (-len(best), best):
            chosen[number] = row
    return chosen


def _indexed(
    sets: ShingleSets, rules: ShingleRules, n_jobs: int | None, progress: bool
) -> Snapshot:
    matrix = sets.as_matrix()
    empty = Snapshot.empty(rules, Measure("resemblance", 1.0, None, False), matrix)
    return empty.added(matrix, None, Appender(), n_jobs, progress).rebuilt(None, n_jobs, progress)
