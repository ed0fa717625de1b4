"""Lists of documents that deserve a second look.

A listing has a title, a note, columns and rows. A cell that is a dict names a document.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .._base.places import rounded_measure
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._io.corpus import Corpus
from .places import name_or_label
from .subject import Subject

Listing = dict[str, Any]

_MOST_SUSPECTS = 500
# A label or a place is suspect only if the model is this sure of another.
_LEAST_PROBABILITY, _TIMES_EXPECTED_ERROR = 0.9, 10


def listing(
    id: str, title: str, note: str, columns: list[str], rows: Iterable[Iterable[Any]]
) -> Listing:
    return {"id": id, "title": title, "note": note, "columns": columns, "rows": list(rows)}


def list_problems(corpus: Corpus) -> Listing:
    note = "What could not be read. Correct the files, and read them again."
    rows = [(str(problem),) for problem in corpus.problems]
    return listing("problems", "Problems in the files", note, ["Problem"], rows)


def list_suspects(subject: Subject, name_of: Callable[[Any], str] = str) -> Listing:
    """The known documents whose wording disagrees with their record, the clearest first."""
    model = subject.model
    if isinstance(model, DateEstimator):
        last, rows = "99% interval", _suspect_dates(subject, model)
    elif isinstance(model, LabelEstimator):
        last, rows = "Probability", _suspect_labels(model)
    else:
        last, rows = "Apart (km)", _suspect_places(subject, model)
    note = (
        "Each was judged without itself and its copies. It may be a slip in the table, a copy or a "
        "forgery, or only a document with few others near it."
    )
    if len(rows) > _MOST_SUSPECTS:
        note += f" These are the clearest of {len(rows):,}."
    return listing(
        "outliers",
        f"Known documents whose wording points to another {subject.kind}",
        note,
        ["Document", f"Recorded {subject.kind}", "Estimate", last],
        [({"id": name_of(id)}, *rest) for id, *rest in rows[:_MOST_SUSPECTS]],
    )


def _suspect_dates(subject: Subject, dater: DateEstimator) -> list[tuple]:
    unit = subject.unit
    return [
        (
            each.id,
            subject.label(vars(each)),
            unit.label(each.estimate),
            unit.range_label(each.lower, each.upper),
        )
        for each in dater.outliers(0.99)
    ]


def _suspect_labels(attributor: LabelEstimator) -> list[tuple]:
    if (cv := attributor.cv_) is None:
        return []
    wrong = np.flatnonzero((cv.predictions != cv.labels) & (cv.probability >= _LEAST_PROBABILITY))
    return [
        (cv.ids.item(n), str(cv.labels[n]), str(cv.predictions[n]), f"{cv.probability[n]:.3f}")
        for n in wrong[np.argsort(-cv.probability[wrong], kind="stable")]
    ]


def _suspect_places(subject: Subject, locator: PlaceEstimator) -> list[tuple]:
    cv = locator.cv_
    far = np.flatnonzero(~cv.covered & (cv.errors > _TIMES_EXPECTED_ERROR * cv.expected_errors))
    return [
        (
            cv.ids.item(n),
            name_or_label(tuple(cv.places[n].tolist()), subject.place_names),
            name_or_label(tuple(cv.predictions[n].tolist()), subject.place_names),
            rounded_measure(cv.errors[n]).replace(",", ""),
        )
        for n in far[np.argsort(-cv.errors[far], kind="stable")]
    ]
