"""The data for the top of the report: the known documents, and how well they are estimated."""

from collections import Counter
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.years import known_ends, middles
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._results.estimates import DateEstimates, Estimates
from .._results.units import unit_of
from .._scoring.errors import accuracy_by_label
from .._scoring.validation import or_commonest

# More dots than this only slow the page.
_MOST_DOTS = 6000
_MOST_OUTLIERS = 500
# Beyond this, looking for outliers would take longer than the rest of the report.
_MOST_CHECKED = 20_000


def date_overview(dater: DateEstimator[Any], estimates: DateEstimates) -> dict[str, Any]:
    documents, cv, unit = dater.documents_, dater.cv_, unit_of(dater)
    known, purpose = ("dated", "to date") if unit.is_time else ("known", "to estimate")
    figures = [
        (f"{len(documents):,}", f"{known} documents, {unit.range_label(*documents.span)}"),
        asked(estimates, purpose),
        (
            unit.error_label(cv.mean_error),
            f"mean cross-validated error; median {unit.error_figure(cv.median_error)}",
        ),
    ]
    if dater.group_cv_ is not None:
        unseen = unit.error_label(dater.group_cv_.mean_error)
        figures.append((unseen, "mean error on a group not seen"))
    figures.append((f"{cv.coverage:.0%}", "of 90% intervals held the truth"))
    if len(expected := errors_to_expect(estimates)):
        n_doubtful = is_doubtful(estimates).sum()
        aside = f" ({n_doubtful:,} flagged left out)" if n_doubtful else ""
        figures.append((unit.error_label(expected.mean()), f"error to expect{aside}"))

    ids, truth, held_out = cv.scored()
    dots = list(zip(map(str, ids), *map(unit.whole_positions, (truth, held_out)), strict=True))
    outliers = dater.outliers()[:_MOST_OUTLIERS] if len(documents) <= _MOST_CHECKED else []
    return {
        "kind": "date" if unit.is_time else "value",
        "unit": {"name": unit.name, "step": unit.step, "decimals": unit.decimals},
        "figures": figures,
        "interval": f"{100 * estimates.level:g}% interval",
        "overview": {
            "years": unit.whole_positions(middles(known_ends(documents.ranges))),
            "tested": dots[:: 1 + len(dots) // _MOST_DOTS],
        },
        "outliers": [
            (str(each.id), unit.range_label(each.earliest, each.latest), unit.label(each.estimate))
            for each in outliers
        ],
    }


def errors_to_expect(estimates: DateEstimates) -> Array:
    """The expected errors that can be trusted. That of a doubtful text may be far too small."""
    errors = estimates.expected_error
    return errors[~estimates.no_evidence & ~is_doubtful(estimates) & np.isfinite(errors)]


def is_doubtful(estimates: DateEstimates) -> Array:
    """Which texts have an estimate, but are unfamiliar or in conflict with their limits."""
    return (estimates.unfamiliar | estimates.conflict) & ~estimates.no_evidence


def label_overview(attributor: LabelEstimator[Any], estimates: Estimates) -> dict[str, Any]:
    known, cv = attributor.documents_.labels, attributor.cv_
    sizes = Counter(known.tolist()).most_common()
    figures = [
        (f"{len(known):,}", f"known documents, with {len(sizes):,} labels"),
        asked(estimates, "to label"),
    ]
    accuracies = {}
    if cv is not None:
        figures.append((f"{cv.accuracy:.1%}", "right in cross-validation"))
        accuracies = accuracy_by_label(cv.labels, or_commonest(cv.predictions, known))
    if attributor.group_cv_ is not None:
        figures.append((f"{attributor.group_cv_.accuracy:.1%}", "right on a group not seen"))
    return {
        "kind": "label",
        "figures": figures,
        "overview": {
            "sizes": [(str(label), size) for label, size in sizes],
            "accuracies": [(str(x), accuracies[x]) for x, _ in sizes if x in accuracies],
        },
    }


def asked(estimates: Estimates, purpose: str) -> tuple[str, str]:
    n_lacking = estimates.no_evidence.sum()
    return f"{len(estimates):,}", purpose + (
        f"; no evidence for {n_lacking:,}" if n_lacking else ""
    )
