"""The data for the top of the report: the known documents, and how well they are estimated."""

from collections import Counter
from typing import Any

from .._base.years import known_ends, middles
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._results.estimates import Estimates
from .._scoring.errors import accuracy_by_label
from .._scoring.validation import or_commonest
from .columns import date_label, whole_years

# More dots than this only slow the page.
_MOST_DOTS = 6000
_MOST_OUTLIERS = 500
# Beyond this, looking for outliers would take longer than the rest of the report.
_MOST_CHECKED = 20_000


def date_overview(dater: DateEstimator[Any], estimates: Estimates) -> dict[str, Any]:
    documents, cv = dater.documents_, dater.cv_
    first, last = documents.span
    figures = [
        (f"{len(documents):,}", f"dated documents, {first:.0f} to {last:.0f}"),
        asked(estimates, "to date"),
        (f"{cv.mean_error:.1f} years", f"mean cross-validated error; median {cv.median_error:.1f}"),
    ]
    if dater.group_cv_ is not None:
        figures.append(
            (f"{dater.group_cv_.mean_error:.1f} years", "mean error on a group not seen")
        )
    figures.append((f"{cv.coverage:.0%}", "of 90% intervals held the truth"))

    ids, truth, held_out = cv.scored()
    dots = list(zip(map(str, ids), whole_years(truth), whole_years(held_out), strict=True))
    outliers = dater.outliers()[:_MOST_OUTLIERS] if len(documents) <= _MOST_CHECKED else []
    return {
        "kind": "date",
        "figures": figures,
        "overview": {
            "years": whole_years(middles(known_ends(documents.ranges))),
            "tested": dots[:: 1 + len(dots) // _MOST_DOTS],
        },
        "outliers": [
            (str(each.id), date_label(each.earliest, each.latest), round(each.estimate))
            for each in outliers
        ],
    }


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
