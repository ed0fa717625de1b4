"""Find the documents that are copies of each other.

A document that is tested while its copy is in training looks far easier than a new one would be.
So every held-out test takes its copies from here. They are the chains of pairs
at a high resemblance, joined by looser pairs that stand out from their background.
"""

import numpy as np

from .._base.arrays import Array
from .._base.sparse_types import SparseCounts
from .._search.clusters import find_clusters, link
from .._search.join import Join
from .._search.plain_index import PlainIndex
from .._search.radius import scan_cost
from .._search.sets import ShingleSets

# A document's background is its similarity to its tenth neighbour. A neighbour is a copy if it
# lies this share of the way from that background to identity. A formula that many documents share
# raises their backgrounds, and so does not make them copies.
COPY_SHARE, BACKGROUND_RANK = 0.4, 10
# A text can have more than ten copies. So a neighbour is also a copy if it lies this larger share
# of the way from the last neighbour that was sought.
MANY_COPIES_SHARE = 0.6
# Neighbours this similar are always copies, and are not counted towards the tenth.
IDENTICAL = 0.9

N_SEARCHED = 32
# Among more nearly identical texts than this, a search would find only others of them.
MOST_SEARCHED_COPIES = 256
# This matters only where the corpus is large enough for LSH. Copies are the neighbours that LSH
# finds most surely, so its misses fall on the background.
RECALL = 0.7


def number_copies(documents: list[str] | SparseCounts, n_jobs: int | None, progress: bool) -> Array:
    """A number for each document that it shares with its copies, judged on pairs of words."""
    if isinstance(documents, list):
        numbers: dict[str, int] = {}
        places = np.array([numbers.setdefault(text, len(numbers)) for text in documents], np.int64)
        distinct, n_distinct = list(numbers), len(numbers)
    else:
        distinct, n_distinct = documents != 0, documents.shape[0]
        places = np.arange(n_distinct)
    if n_distinct < 2:
        return places
    index = PlainIndex(
        recall=RECALL,
        n_neighbors=min(N_SEARCHED, n_distinct - 1),
        lowercase=True,
        fold=True,
        keep_numbers=True,
        n_jobs=n_jobs,
        progress=progress,
    )
    encoded, everyone = index.fit(distinct).encode(), np.arange(n_distinct)
    sets = ShingleSets.of_columns(encoded.rows.offsets, encoded.rows.columns)
    near = _near_clusters(sets, n_jobs, progress)
    rows = np.flatnonzero(np.bincount(near)[near] > 1)
    identical = find_clusters(Join.of(sets.take(rows), IDENTICAL, n_jobs, progress))
    links = [(rows, group_of_first_copy(rows, identical))]
    if len(rows := rows[np.bincount(identical)[identical] <= MOST_SEARCHED_COPIES]):
        distances, neighbors = index.kneighbors(encoded[rows], groups=everyone, query_groups=rows)
        # In a tiny corpus, the places that no neighbour fills are at similarity 0.
        padding = (0, 0), (0, N_SEARCHED - index.n_neighbors)
        similarities, neighbors = np.pad(1 - distances, padding), np.pad(neighbors, padding)
        links.append(_copy_pairs(rows, neighbors, similarities, n_distinct))
    ones, others = np.concatenate(links, axis=1)
    return link(ones, others, n_distinct).astype(np.int64)[places]


def _near_clusters(sets: ShingleSets, n_jobs: int | None, progress: bool) -> Array:
    """Clusters that hold all copies: even on a background of 0, a copy has COPY_SHARE."""
    join = Join.of(sets, COPY_SHARE, n_jobs, progress)
    if join.cost > scan_cost(len(sets), len(sets.fingerprints)):
        return np.zeros(len(sets), np.int64)
    return find_clusters(join)


def _copy_pairs(
    rows: Array, neighbors: Array, similarities: Array, n_documents: int
) -> tuple[Array, Array]:
    n_identical = (similarities >= IDENTICAL).sum(axis=1, keepdims=True)
    rank = n_identical + min(BACKGROUND_RANK, n_documents // 3 + 1)
    background = np.take_along_axis(similarities, np.minimum(rank, neighbors.shape[1]) - 1, axis=1)
    last = similarities[:, [min(neighbors.shape[1], max(n_documents - 1, 1)) - 1]]
    least = np.minimum(
        background + COPY_SHARE * (1 - background), last + MANY_COPIES_SHARE * (1 - last)
    )
    least = np.minimum(least, IDENTICAL)
    row, place = np.nonzero(similarities >= least)
    return rows[row], neighbors[row, place]


def copy_weights(copies: Array) -> Array:
    """Weights under which a document and its copies together count as one document."""
    return 1 / np.bincount(copies)[copies]


def group_of_first_copy(groups: Array, copies: Array) -> Array:
    """For each document, the group of the first document among itself and its copies."""
    _, firsts, places = np.unique(copies, return_index=True, return_inverse=True)
    return groups[firsts][places]


def holdout_units(groups: Array, copies: Array) -> Array:
    """Numbers for leave-one-out testing that keep both groups and copies together.

    Copies in different groups all join the group of the first of them. Merging those groups
    instead could chain a whole corpus into one. If only one unit is left, nothing could be held
    out, so the copies alone or else the groups alone serve.
    """
    joined = group_of_first_copy(groups, copies)
    has_several = np.ptp(groups) > 0
    units = joined if np.ptp(joined) else copies if np.ptp(copies) and has_several else groups
    return np.unique(units, return_inverse=True)[1].astype(np.int64)
