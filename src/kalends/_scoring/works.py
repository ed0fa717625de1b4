"""Decide which documents are held out together: copies, and the passages of one work.

Passages of one work share its subject and its label, so a test that parts them flatters far more
than one that parts two copies. Every estimator stores what is found here, and `evaluate` divides
its folds by it.

The cohesion of some documents is the share of them that have their nearest neighbour among
themselves, less the share that their number or their time would explain.
"""

from collections.abc import Callable

import numpy as np

from .._base.arrays import Array
from .._base.year_arrays import known_ends, middles
from .._results.documents import DatedDocuments, Documents
from .._results.places import PlacedDocuments
from .._search.neighbor_index import NeighborIndex
from .._text.keys import text_keys
from .copies import group_of_first_copy

# Whole charters, letters or inscriptions of one year reach about 0.2, and passages of a novel 0.7.
LEAST_COHESION = 0.5
# Texts that were cut to one length are passages anyway, so for them a little cohesion is enough.
# They come to count as cut between these shares of texts with the commonest length.
LEAST_COHESION_IF_CUT, CUT_SHARES = 0.13, (0.2, 0.6)
# Cohesion is found as if there were also so many documents with that of the whole corpus.
PRIOR_COUNT = 40
# Between these shares of the corpus's span, a date comes to be a period, which many works share.
PERIOD_SHARES = 0.02, 0.06
# Between these shares of the documents, a group of one place comes to be an archive.
ARCHIVE_SHARES = 0.02, 0.05
# A group that has at most this share of its place's documents cannot be the site itself.
PART_OF_A_SITE = 0.75
N_DATES_BESIDE, MOST_COMPARED, MOST_ASKED = 2, 30_000, 3000

Read = Callable[[list[str]], list[str]]


def dated_works(documents: DatedDocuments, read: Read, n_jobs: int | None) -> tuple[Array, Array]:
    """A number for each document's work, and which documents only their wording puts into one.

    `read` hides the dating clauses, which the documents of one year share in any case.
    """
    ranges, groups, works = documents.ranges, documents.groups, documents.copies
    in_order = np.column_stack([middles(known_ends(ranges)), ranges])
    dates = np.unique(in_order, axis=0, return_inverse=True)[1].ravel()
    if groups is not None:
        works = _joined(works, groups, _has_one_label(groups, dates))
    widths = (np.ptp(ranges, axis=1) + documents.step) / (np.ptp(documents.span) + documents.step)
    trust = np.interp(widths, PERIOD_SHARES, (1, 0))
    evident = _is_cohesive(documents, works, dates, trust, N_DATES_BESIDE, read, n_jobs)
    return _joined(works, dates, evident), evident


def placed_works(documents: PlacedDocuments, n_jobs: int | None) -> Array:
    """A number for each document's work. Only a group can be one, since a site is cohesive too."""
    groups, copies = documents.groups, documents.copies
    if groups is None:
        return copies
    sites = np.unique(documents.places, axis=0, return_inverse=True)[1].ravel()
    sizes = np.bincount(groups)[groups]
    # Each group gets its own limit, so that groups of one size do not all change sides at once.
    draws = np.bincount(groups, text_keys(documents.texts) / 2.0**64)[groups] % 1
    is_small = sizes < len(groups) * np.interp(draws, (0, 1), ARCHIVE_SHARES)
    has_one_place = _has_one_label(groups, sites)
    is_work = _is_cohesive(
        documents, copies, groups, 1.0 * (has_one_place & is_small), 0, list, n_jobs
    )
    is_work |= has_one_place & (sizes <= PART_OF_A_SITE * np.bincount(sites)[sites])
    return _joined(copies, groups, is_work)


def _has_one_label(groups: Array, labels: Array) -> Array:
    """For each document, whether all those of its group have its label."""
    return np.bincount(groups, labels != group_of_first_copy(labels, groups))[groups] == 0


def _joined(units: Array, classes: Array, chosen: Array) -> Array:
    """New numbers, which the units with a chosen document of the same class share.

    A unit that reaches into two classes joins only one. Merging the two instead would let a notice
    that every work repeats chain the whole corpus together.
    """
    numbers = classes.max() + 1 + np.arange(units.max() + 1)
    np.minimum.at(numbers, units[chosen], classes[chosen])
    return np.unique(numbers[units], return_inverse=True)[1]


def _is_cohesive(
    documents: Documents,
    units: Array,
    classes: Array,
    trust: Array,
    n_beside: int,
    read: Read,
    n_jobs: int | None,
) -> Array:
    """For each document, whether its class is cohesive enough for a work, given its `trust`."""
    # One document stands for each unit, so that copies and known works are no evidence.
    order = np.lexsort((classes, text_keys(documents.texts)))
    rows = order[np.sort(np.unique(units[order], return_index=True)[1])][:MOST_COMPARED]
    distinct, firsts, own, sizes = np.unique(classes[rows], True, True, True)
    trust = trust[rows[firsts]] * (sizes > 1)
    if not trust.any() or len(distinct) < 2:
        return np.zeros(len(classes), bool)
    texts, asked = read([documents.texts[row] for row in rows]), np.arange(len(rows))[:MOST_ASKED]
    index = NeighborIndex(
        "cosine", order=1, idf=True, lowercase=True, fold=True, n_jobs=n_jobs, progress=False
    )
    encoded, everyone = index.fit(texts).encode(), np.arange(len(texts))
    distances, nearest = index.kneighbors(encoded[asked], 1, groups=everyone, query_groups=asked)
    gaps = np.where(distances[:, 0] < 1, np.abs(own[nearest[:, 0]] - own[asked]), np.inf)

    n_asked, n_same, n_near = (
        np.bincount(own[asked], hits, len(sizes)) for hits in (None, gaps == 0, gaps <= n_beside)
    )
    near = np.convolve(sizes, np.ones(2 * n_beside + 1))[n_beside : n_beside + len(sizes)]
    by_time = (n_near - n_same) / (near - sizes).clip(1)
    expected = ((sizes - 1) * np.maximum(by_time, n_asked / len(rows))).clip(max=n_asked)
    excess = n_same - expected
    # No one class speaks for the corpus, and a few hits may be chance.
    weights = PRIOR_COUNT / n_asked.clip(PRIOR_COUNT)
    usual = (weights @ excess - 2 * np.sqrt(weights @ n_same)) / (weights @ n_asked)
    cohesions = trust * (excess + PRIOR_COUNT * usual) / (n_asked + PRIOR_COUNT)

    lengths = np.array([(len(texts[row].split()), len(texts[row])) for row in asked]).T
    cut_share = max(np.unique(each, return_counts=True)[1].max() for each in lengths) / len(asked)
    least = np.interp(cut_share, CUT_SHARES, (LEAST_COHESION, LEAST_COHESION_IF_CUT))
    return np.isin(classes, distinct[cohesions > least])
