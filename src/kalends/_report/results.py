"""Models and their estimates as plain values, for the table, the report and the plots."""

from collections import Counter
from typing import Any

import numpy as np

from .._base.arrays import Array

PARALLELS_CITED = 5


def is_dater(model: Any) -> bool:
    return not hasattr(model, "classes_")


def result_columns(estimates: Any) -> dict[str, list[Any]]:
    """The table's columns. Without evidence the answer is left empty, lest it be quoted."""
    if hasattr(estimates, "label"):
        answers = {
            "label": estimates.label.tolist(),
            "probability": estimates.probability.round(3).tolist(),
            "none_of_these": estimates.none_of_these.tolist(),
        }
    else:
        names = ("estimate", "lower", "upper")
        answers = {name: whole_years(getattr(estimates, name)) for name in names}
    lacking = estimates.no_evidence.tolist()
    emptied = {
        name: [None if empty else value for value, empty in zip(values, lacking, strict=True)]
        for name, values in answers.items()
        if name in ("estimate", "label", "probability")
    }
    cited = zip(estimates.parallels, estimates.similarities, strict=True)
    parallels = [ids[similarities > 0][:PARALLELS_CITED].tolist() for ids, similarities in cited]
    return answers | emptied | {"no_evidence": lacking, "parallels": parallels}


def whole_years(years: Array) -> list[int | None]:
    return [round(year) if np.isfinite(year) else None for year in years.tolist()]


def date_label(earliest: float | None, latest: float | None) -> str:
    if earliest is None or latest is None:
        return f"{earliest:g} or later" if latest is None else f"{latest:g} or earlier"
    return f"{earliest:g}" if earliest == latest else f"{earliest:g} to {latest:g}"


def known_years(dater: Any) -> Array:
    """The middle of each learnt document's range, or its one end."""
    ranges = dater._ranges
    return np.where(np.isfinite(ranges), ranges, ranges[:, ::-1]).mean(axis=1)


def known_labels(attributor: Any) -> Array:
    return attributor.classes_[attributor._codes]


def held_out(model: Any) -> tuple[Array, Array, Array]:
    """The ids, true values and cross-validated estimates of the documents that were scored."""
    cv, ids = model.cv_, model._ids.tolist()
    counts, rows = Counter(ids), {name: row for row, name in enumerate(ids)}
    # An id that is used twice does not say which document was meant.
    kept = np.array([counts[name] == 1 for name in cv.ids.tolist()], dtype=bool)
    if is_dater(model):
        kept &= cv.precise & np.isfinite(cv.predictions)
    truth = known_years(model) if is_dater(model) else known_labels(model)
    return cv.ids[kept], truth[[rows[name] for name in cv.ids[kept].tolist()]], cv.predictions[kept]
