"""The three ways in which the sample's documents are held out.

The network learns from evidence that was gathered about a document as if it were unlabelled. Each
way of holding it out imitates a kind of text that users will ask about.
"""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ranges
from .._scoring.copies import copy_weights, group_of_first_copy
from .indexed_corpus import IndexedCorpus, Options
from .neighbors import Neighbors

# The weight of a document held out with its group, where one held out with its work has 1.
GROUP_WEIGHT = 0.5
# The documents held out alone weigh, in all, at most this share of the sample.
ALONE_SHARE = 0.1

Item = TypeVar("Item")


class ThreeWays(NamedTuple, Generic[Item]):
    with_work: Item  # imitates a new text from a known source
    with_group: Item  # imitates a text from a source that has no labelled documents
    alone: Item  # imitates a new copy or passage of a labelled document


@dataclass(frozen=True)
class Holdout:
    """Some of the sample's documents, each to be judged without any document of its own fold."""

    folds: Array  # a number for every document of the corpus
    rows: Array  # the held-out documents
    neighbors: Neighbors  # their neighbours in other folds
    weights: Array  # how much each of them counts
    is_by_group: bool = False


def compare_sample(
    corpus: IndexedCorpus, groups: Array, importance: Array, options: Options
) -> tuple[Array, ThreeWays[Holdout]]:
    """The similarities among the sample, and the ways to hold its documents out."""
    comparer, works, sample = corpus.comparer, corpus.works, corpus.sample
    documents, each_alone = comparer.documents, np.arange(len(corpus))
    among_sample = np.empty((len(sample), len(sample)), np.float32)
    has_others = np.bincount(works)[works[sample]] > 1

    def compare(start: int, stop: int) -> tuple[Neighbors, ...]:
        rows, some = sample[start:stop], has_others[start:stop]
        similarities = comparer.similarities(documents, rows)
        among_sample[start:stop] = similarities.exact[:, : len(sample)]
        return (
            comparer.nearest(documents, rows, similarities, works, works[rows]),
            comparer.nearest(documents, rows, similarities, groups, groups[rows]),
            comparer.nearest(
                documents, rows[some], similarities.take(some), each_alone, rows[some]
            ),
        )

    title = options.title("Comparing")
    parts = map_ranges(compare, len(sample), comparer.rows_at_once, options.n_jobs, title)
    neighbors = ThreeWays(*map(Neighbors.join, zip(*parts, strict=True)))

    weights = copy_weights(corpus.copies[sample]) * importance[sample]
    # A document whose work reaches into another group would still meet it, so it gets no weight.
    n_elsewhere = np.bincount(works, groups != group_of_first_copy(groups, works))
    group_weights = GROUP_WEIGHT * weights * (n_elsewhere[works[sample]] == 0)
    alone_scale = min(1, ALONE_SHARE * weights.sum() / max(weights[has_others].sum(), 1))
    return among_sample, ThreeWays(
        Holdout(works, sample, neighbors.with_work, weights),
        Holdout(groups, sample, neighbors.with_group, group_weights, is_by_group=True),
        Holdout(each_alone, sample[has_others], neighbors.alone, alone_scale * weights[has_others]),
    )
