"""The data for the chart of answers along a long text."""

from typing import Any

import numpy as np

from .._base.checks import has_words
from .._base.types import Table
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._results.covariates import Covariates
from .._results.rolling import RollingDates, RollingLabels, Segment
from .subject import Subject

# A shorter text has too few windows to show a change.
_LEAST_CHARACTERS = 1000
# A file gets charts of so much text in all. More would take longer than the rest of it.
MOST_CHARACTERS_SAVED = 1_500_000
_LABELS_DRAWN = 6


def is_long(subject: Subject, text: str) -> bool:
    return subject.kind != "place" and len(text) >= _LEAST_CHARACTERS


def describe_along(subject: Subject, text: str, covariates: Table | None) -> dict[str, Any] | None:
    model = subject.model
    if not (is_long(subject, text) and has_words([text])[0]):
        return None
    result: RollingDates | RollingLabels
    if isinstance(model, DateEstimator):
        known = {name: value for name, (value,) in Covariates.read(covariates, 1).columns().items()}
        result = model.rolling(text, level=subject.level, covariates=known)
        series = _dates(subject, result)
    else:
        assert isinstance(model, LabelEstimator)
        result = model.rolling(text)
        series = _labels(result)
    if len(result) < 3:
        return None
    return series | {
        "window": result.window,
        "words": result.word_end.item(-1),
        "middles": ((result.word_start + result.word_end) // 2).tolist(),
        "starts": result.start.tolist(),
        "lacking": result.estimates.no_evidence.tolist(),
        "segments": [
            (each.start, each.word_start, each.word_end, _verdict(subject, each))
            for each in result.segments
        ],
    }


def _dates(subject: Subject, result: RollingDates) -> dict[str, Any]:
    points = np.column_stack([result.estimate, result.lower, result.upper])
    return {"positions": list(map(subject.unit.whole_positions, points))}


def _labels(result: RollingLabels) -> dict[str, Any]:
    shares = np.nan_to_num(result.probabilities)
    # In the labels' own order, so that they keep their colours from one text to the next.
    leading = np.sort(np.argsort(-shares.sum(axis=0), kind="stable")[:_LABELS_DRAWN])
    return {
        "labels": list(map(str, result.classes[leading].tolist())),
        "shares": shares[:, leading].round(3).tolist(),
    }


def _verdict(subject: Subject, segment: Segment) -> str:
    if segment.no_evidence:
        return "no evidence"
    if segment.estimate is not None:
        interval = subject.unit.range_label(segment.lower, segment.upper)
        return f"{subject.unit.label(segment.estimate)} ({interval})"
    return f"{segment.label}" + (", or none of these" if segment.none_of_these else "")
