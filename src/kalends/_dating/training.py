"""What the ensemble must learn for dates."""

from dataclasses import replace

import numpy as np

from .._ensemble.merging import Merged
from .._ensemble.sources import SOURCES
from .._ensemble.training import Task
from .._results.documents import DatedDocuments
from .._scoring.validation import widest_precise
from .._text.rules import word_rules
from .features import DateFeatures
from .heaps import heap_weights
from .holes import level_to_fill
from .timeline import Timeline

PREVALENCE_BLUR = 0.08


def date_task(
    merged: Merged, documents: DatedDocuments, undated: list[str]
) -> tuple[Timeline, Task]:
    ranges = documents.ranges[merged.examples]
    importance = heap_weights(
        ranges, np.ptp(ranges, axis=1) <= widest_precise(ranges, documents.step)
    )
    timeline = Timeline.covering(ranges, importance, documents.step)
    targets = timeline.targets(ranges)
    if importance.min() < 1:
        damping = (importance @ targets + 1e-9) / (targets.sum(axis=0) + 1e-9)
        timeline = replace(timeline, damping=damping.astype(np.float32))
    hole_level = level_to_fill(timeline, targets, merged.works[merged.entry_of])
    return timeline, Task(
        targets=targets,
        vagueness=timeline.vagueness(ranges),
        allowed=lambda rows: timeline.allowed(ranges[rows]),
        characters=word_rules(order=5, unit="char"),
        sources=SOURCES,
        choose_features=lambda sources: DateFeatures.choose(sources, timeline, hole_level),
        cells_are_classes=False,
        importance=importance,
        smoothing=timeline.blur_matrix(PREVALENCE_BLUR),
        unlabelled=undated,
    )
