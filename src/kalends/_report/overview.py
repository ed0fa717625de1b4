"""The data for the top of the report: the known documents, and how well they are estimated."""

from collections import Counter
from typing import Any

from .results import date_label, held_out, known_labels, known_years, whole_years

# More dots than this only slow the page.
_MOST_DOTS = 6000
_MOST_OUTLIERS = 500
# Beyond this, looking for outliers would take longer than the rest of the report.
_MOST_CHECKED = 20_000


def date_overview(dater: Any, n_documents: int) -> dict[str, Any]:
    years, cv = known_years(dater), dater.cv_
    figures = [
        (f"{len(years):,}", f"dated documents, {years.min():.0f} to {years.max():.0f}"),
        (f"{n_documents:,}", "dated here by their wording"),
        (f"{cv.mean_error:.1f} years", f"mean cross-validated error; median {cv.median_error:.1f}"),
        (f"{cv.coverage:.0%}", "of 90% intervals held the truth"),
    ]
    if dater.group_cv_ is not None:
        error = f"{dater.group_cv_.mean_error:.1f} years"
        figures.insert(3, (error, "mean error on a group not seen"))
    ids, truth, estimates = held_out(dater)
    dots = list(zip(map(str, ids), whole_years(truth), whole_years(estimates), strict=True))
    checked = hasattr(dater, "outliers") and len(years) <= _MOST_CHECKED
    return {
        "kind": "date",
        "figures": figures,
        "overview": {"years": whole_years(years), "tested": dots[:: 1 + len(dots) // _MOST_DOTS]},
        "outliers": [
            (str(each.id), date_label(each.earliest, each.latest), round(each.estimate))
            for each in (dater.outliers()[:_MOST_OUTLIERS] if checked else [])
        ],
    }


def label_overview(attributor: Any, n_documents: int) -> dict[str, Any]:
    sizes = Counter(known_labels(attributor).tolist())
    figures = [
        (f"{sizes.total():,}", f"known documents, with {len(sizes):,} labels"),
        (f"{n_documents:,}", "labelled here by their wording"),
    ]
    tested: Counter[Any] = Counter()
    right: Counter[Any] = Counter()
    if attributor.cv_ is not None:
        figures.append((f"{attributor.cv_.accuracy:.1%}", "right in cross-validation"))
        _, truth, estimates = held_out(attributor)
        tested.update(truth.tolist())
        right.update(truth[truth == estimates].tolist())
    if attributor.group_cv_ is not None:
        figures.append((f"{attributor.group_cv_.accuracy:.1%}", "right on a group not seen"))
    labels = [label for label, _ in sizes.most_common()]
    return {
        "kind": "label",
        "figures": figures,
        "overview": {
            "sizes": [(str(label), sizes[label]) for label in labels],
            "accuracies": [(str(x), right[x] / tested[x]) for x in labels if tested[x]],
        },
    }
