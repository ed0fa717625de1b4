"""The steps of fitting that are particular to dates."""

from dataclasses import replace

import numpy as np

from .._ensemble.corpus import IndexedCorpus
from .._ensemble.familiarity import Familiarity, cut_fragments, held_out_profiles
from .._ensemble.holdouts import ThreeWays
from .._ensemble.merging import Merged
from .._ensemble.sources import SOURCES
from .._ensemble.training import HeldOut, Task
from .._results.documents import DatedDocuments
from .._scoring.validation import widest_precise
from .._text.rules import word_rules
from .beyond import Beyond, end_folds
from .features import DateFeatures
from .heaps import heap_weights
from .holes import level_to_fill
from .timeline import Timeline
from .uncertainty import Known, Pooled

MOST_HELD_OUT_AT_ENDS = 500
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
    works = merged.entry_of if merged.groups is None else merged.groups[merged.entry_of]
    hole_level = level_to_fill(timeline, targets, works)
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


def learn_familiarity(
    corpus: IndexedCorpus,
    texts: list[str],
    merged: Merged,
    documents: DatedDocuments,
    timeline: Timeline,
    held_out: ThreeWays[HeldOut],
    n_jobs: int | None,
) -> tuple[Familiarity, Beyond]:
    """`texts` are those of the corpus's entries."""
    usual = held_out.with_group if merged.has_small_groups else held_out.with_copies
    # Documents are drawn by their weights, so that a heap or many copies do not set what is usual.
    weights = usual.weights if usual.weights.any() else np.ones(len(usual.rows))
    kept = usual.rows[np.random.default_rng(0).random(len(weights)) * weights.max() < weights]
    fragments, places = cut_fragments([texts[row] for row in kept])
    of_fragments = held_out_profiles(
        corpus, fragments, usual.folds, usual.folds[kept[places]], n_jobs
    )
    familiarity = Familiarity.learn(usual.evidence.profiles[kept], of_fragments)

    folds, distances = end_folds(documents.ranges[merged.entries])
    rows, outside = np.flatnonzero(folds)[:MOST_HELD_OUT_AT_ENDS], np.empty(0)
    if len(rows):
        at_ends = [texts[row] for row in rows]
        outside = familiarity.margins(
            held_out_profiles(corpus, at_ends, folds, folds[rows], n_jobs)
        )
    inside, ranges = (
        familiarity.margins(usual.evidence.profiles[kept]),
        documents.ranges[merged.examples],
    )
    return familiarity, Beyond.learn(timeline, ranges, inside, outside, distances[rows])


def precisely_dated(
    merged: Merged, documents: DatedDocuments, held_out: list[HeldOut], pooled: list[Pooled]
) -> Known:
    """The held-out entries that can test an interval or, failing any, all with no weight."""
    joined = Pooled(*map(np.concatenate, zip(*pooled, strict=True)))
    entries = np.concatenate([each.rows for each in held_out])
    ranges = documents.ranges[merged.entries[entries]]
    precise = np.ptp(ranges, axis=1) <= widest_precise(ranges, documents.step)
    weights = np.concatenate([each.weights for each in held_out]) * precise * ~joined.lacking
    rows = np.flatnonzero(weights) if weights.any() else np.arange(len(weights))
    return Known(joined.take(rows), ranges[rows], weights[rows])
