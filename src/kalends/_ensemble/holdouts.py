"""The three ways in which the sample's documents are held out.

The network learns from evidence that was gathered about a document as if it were unlabelled. Each
way of holding it out imitates a kind of text that users will ask about.
"""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from .._base.arrays import Array
from .._scoring.copies import copy_weights, group_of_first_copy
from .corpus import IndexedCorpus, SampleComparison
from .neighbors import Neighbors

# The weight of a document held out with its group, where one held out with its copies has 1.
GROUP_WEIGHT = 0.5
# The documents held out alone weigh, in all, at most this share of the sample.
ALONE_SHARE = 0.1

Item = TypeVar("Item")


class ThreeWays(NamedTuple, Generic[Item]):
    with_copies: Item  # imitates a new text from a known source
    with_group: Item  # imitates a text from a source that has no labelled documents
    alone: Item  # imitates a new copy of a labelled document


@dataclass(frozen=True)
class Holdout:
    """Some of the sample's documents, each to be judged without any document of its own fold."""

    folds: Array  # a number for every document of the corpus
    rows: Array  # the held-out documents
    neighbors: Neighbors  # their neighbours in other folds
    weights: Array  # how much each of them counts
    # Whether the blocks outside the sample have documents of these folds, and so cannot be used.
    folds_span_blocks: bool = False


def plan_holdouts(
    corpus: IndexedCorpus, comparison: SampleComparison, importance: Array
) -> ThreeWays[Holdout]:
    copies, groups, sample = corpus.copies, comparison.groups, corpus.sample
    everyone, sample_copies = np.arange(len(sample)), copies[sample]
    weights = copy_weights(sample_copies) * importance[sample]

    # A document with a copy in another group would still meet that copy, so it gets no weight.
    n_elsewhere = np.bincount(copies, groups != group_of_first_copy(groups, copies))
    group_weights = GROUP_WEIGHT * weights * (n_elsewhere[sample_copies] == 0)

    copied = np.flatnonzero(np.bincount(copies)[sample_copies] > 1)
    alone_scale = min(1, ALONE_SHARE * weights.sum() / max(weights[copied].sum(), 1))

    neighbors = comparison.neighbors
    return ThreeWays(
        with_copies=Holdout(copies, everyone, neighbors.outside(copies, sample_copies), weights),
        with_group=Holdout(
            groups,
            everyone,
            comparison.neighbors_in_other_groups,
            group_weights,
            folds_span_blocks=True,
        ),
        alone=Holdout(
            np.arange(len(corpus)), copied, neighbors[copied], alone_scale * weights[copied]
        ),
    )
