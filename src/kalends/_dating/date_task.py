"""What the ensemble must learn for dates."""

import numpy as np

from .._base.arrays import Array
from .._ensemble.blurring import BlurredFeatures
from .._ensemble.features import FeatureSet
from .._ensemble.merging import Merged
from .._ensemble.sources import SOURCES, Source
from .._ensemble.training import Task
from .._results.documents import DatedDocuments
from .._text.shingle_rules import word_rules
from .timeline import Timeline
from .yearly import YearlyFeatures, is_yearly

# In standard deviations of the corpus's years.
BLURS, PREVALENCE_BLUR = [0.008, 0.03, 0.12, 0.5], 0.08
# The documents of one date together weigh at most the largest of these: a number, a share of the
# corpus as it is finally weighed, and a multiple of those of a typical date.
MOST_WEIGHT, MOST_SHARE, MOST_RATIO = 10, 0.2, 5


def date_task(
    merged: Merged, documents: DatedDocuments, undated: list[str]
) -> tuple[Timeline, Task]:
    ranges = documents.ranges[merged.distinct]
    importance = _balanced_weights(ranges)
    timeline = Timeline.covering(ranges, importance, documents.step)
    targets = timeline.targets(ranges)

    def choose_features(sources: list[Source]) -> FeatureSet:
        features = BlurredFeatures.choose(sources, timeline, BLURS)
        yearly = is_yearly(timeline, targets, merged.works[merged.entry_of])
        return YearlyFeatures.of(features, targets) if yearly else features

    return timeline, Task(
        targets=targets,
        vagueness=timeline.vagueness(ranges),
        allowed=lambda rows: timeline.allowed(ranges[rows]),
        characters=word_rules(order=5, unit="char"),
        sources=SOURCES,
        choose_features=choose_features,
        cells_are_classes=False,
        importance=importance,
        smoothing=timeline.blur_matrix(PREVALENCE_BLUR),
        unlabelled=undated,
    )


def _balanced_weights(ranges: Array) -> Array:
    """1 for each document, or less if so many have its date that they would outweigh all others."""
    _, places, sizes = np.unique(ranges, axis=0, return_inverse=True, return_counts=True)
    least, cap = max(MOST_WEIGHT, MOST_RATIO * np.median(sizes)), float(sizes.max())
    # Lowering the cap lightens the corpus, which lowers the cap again, by less each time.
    for _ in range(20):
        cap = max(least, MOST_SHARE * np.minimum(sizes, cap).sum())
    return np.minimum(1, cap / sizes[places.ravel()])
