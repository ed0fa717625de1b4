"""The data for the top of the page: the known documents, and how well they are estimated."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.places import rounded_measure
from .._base.plurals import counted
from .._base.years import known_ends, middles
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._io.columns import listing
from .._labels.attributor import Attributor
from .._results.estimates import DateEstimates, Estimates, LabelEstimates, PlaceEstimates
from .._results.units import unit_of
from .._scoring.errors import accuracy_by_label
from .._scoring.validation import or_commonest
from .columns import PlaceNames, three_digits
from .places import name_or_label, points
from .subject import Subject

# More dots than this only slow the page.
_MOST_DOTS = 6000
_ERROR_BANDS, _LABELS_NAMED = 5, 8


def describe_overview(
    subject: Subject, estimates: Estimates, name_of: Callable[[Any], str] = str
) -> dict[str, Any]:
    """`name_of` gives what the page calls the known document with an id."""
    model = subject.model
    if isinstance(model, DateEstimator) and isinstance(estimates, DateEstimates):
        return _date_overview(model, estimates, name_of)
    if isinstance(model, LabelEstimator) and isinstance(estimates, LabelEstimates):
        return _label_overview(model, estimates)
    if isinstance(model, PlaceEstimator) and isinstance(estimates, PlaceEstimates):
        return _place_overview(model, estimates, subject.place_names)
    raise TypeError(f"A {type(model).__name__} does not give {type(estimates).__name__}.")


def _date_overview(
    dater: DateEstimator[Any], estimates: DateEstimates, name_of: Callable[[Any], str]
) -> dict[str, Any]:
    documents, cv, unit = dater.documents_, dater.cv_, unit_of(dater)
    known, purpose = ("dated", "to date") if unit.is_time else ("known", "to estimate")
    figures = [
        (f"{len(documents):,}", f"{known} documents, {unit.range_label(*documents.span)}"),
        *_asked(estimates, purpose),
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

    scored = cv.scored()
    ids, truth, held_out = (each[:: 1 + len(each) // _MOST_DOTS] for each in scored)
    positions = map(unit.whole_positions, (truth, held_out))
    tested = "known documents" if cv.precise.all() else "documents with the narrowest dates"
    return {
        "figures": figures,
        "measured": _measured(f"{cv.precise.sum():,} {tested}", dater.group_cv_ is not None),
        "charts": {
            "years": unit.whole_positions(middles(known_ends(documents.ranges))),
            "estimated": unit.whole_positions(estimates.estimate[~estimates.no_evidence]),
            "tested": list(zip(map(name_of, ids.tolist()), *positions, strict=True)),
        },
    }


def errors_to_expect(estimates: DateEstimates) -> Array:
    """The expected errors that can be trusted. That of a doubtful text may be far too small."""
    errors = estimates.expected_error
    return errors[~estimates.no_evidence & ~is_doubtful(estimates) & np.isfinite(errors)]


def is_doubtful(estimates: DateEstimates) -> Array:
    """Which texts have an estimate, but are unfamiliar or in conflict with their limits."""
    return (estimates.unfamiliar | estimates.conflict) & ~estimates.no_evidence


def _label_overview(attributor: LabelEstimator[Any], estimates: LabelEstimates) -> dict[str, Any]:
    known, cv = attributor.documents_.labels, attributor.cv_
    sizes = Counter(known.tolist()).most_common()
    figures = [
        (f"{len(known):,}", f"known documents, with {len(sizes):,} labels"),
        *_asked(estimates, "to label"),
    ]
    accuracies, measured = {}, "The known documents are too few to measure the accuracy on."
    if cv is not None:
        figures.append((f"{cv.accuracy:.1%}", "right in cross-validation"))
        accuracies = accuracy_by_label(cv.labels, or_commonest(cv.predictions, known))
        measured = _measured(f"{len(cv.rows):,} known documents", attributor.group_cv_ is not None)
    if single_works := describe_single_works(attributor):
        measured = single_works if cv is None else f"{measured} {single_works}"
    if attributor.group_cv_ is not None:
        figures.append((f"{attributor.group_cv_.accuracy:.1%}", "right on a group not seen"))
    return {
        "figures": figures,
        "measured": measured,
        "charts": {
            "sizes": [(str(label), size) for label, size in sizes],
            "accuracies": [(str(x), accuracies[x]) for x, _ in sizes if x in accuracies],
        },
    }


def describe_single_works(attributor: LabelEstimator[Any]) -> str | None:
    """What could not be measured because a label has only one work."""
    single = attributor.single_work_labels_.tolist() if isinstance(attributor, Attributor) else []
    if len(single) == len(attributor.classes_):
        return (
            "Each label has only one work, so accuracy on another work cannot be measured. The "
            "probabilities come from how well the parts of these works are told apart, reduced "
            "by what is usually lost between one book and its author's next."
        )
    if not single:
        return None
    return (
        f"Not measured on another work, for want of one: {counted(len(single), 'label')} "
        f"({listing([str(each) for each in single[:_LABELS_NAMED]])})."
    )


def _place_overview(
    locator: PlaceEstimator[Any], estimates: PlaceEstimates, names: PlaceNames
) -> dict[str, Any]:
    documents, cv = locator.documents_, locator.cv_
    n_sites = len(np.unique(documents.places, axis=0))
    figures = [
        (f"{len(documents):,}", f"known documents, from {n_sites:,} places"),
        *_asked(estimates, "to locate"),
        (
            f"{rounded_measure(cv.mean_error)} km",
            f"mean cross-validated error; median {rounded_measure(cv.median_error)}",
        ),
    ]
    if locator.group_cv_ is not None:
        unseen = rounded_measure(locator.group_cv_.mean_error)
        figures.append((f"{unseen} km", "mean error on a group not seen"))
    figures.append((f"{cv.coverage:.0%}", "of 90% regions held the truth"))
    found = np.unique(estimates.estimate[~estimates.no_evidence], axis=0)
    return {
        "figures": figures,
        "measured": _measured(f"{len(cv.rows):,} known documents", locator.group_cv_ is not None),
        "charts": {
            "estimated": [(points(x), name_or_label(tuple(x.tolist()), names)) for x in found],
            "errors": _errors_by_expectation(cv.expected_errors, cv.errors),
        },
    }


def _errors_by_expectation(expected: Array, errors: Array) -> list[tuple]:
    bands = np.array_split(np.argsort(expected, kind="stable"), min(_ERROR_BANDS, len(expected)))
    return [
        (
            f"expected {rounded_measure(expected[band].mean())} km",
            *three_digits(errors[band].mean(keepdims=True)),
        )
        for band in bands
    ]


def _asked(estimates: Estimates, purpose: str) -> list[tuple[str, str]]:
    n_lacking = estimates.no_evidence.sum()
    aside = f"; no evidence for {n_lacking:,}" if n_lacking else ""
    return [(f"{len(estimates):,}", purpose + aside)] if len(estimates) else []


def _measured(documents: str, has_groups: bool) -> str:
    return f"Measured on {documents}, each held out with its copies" + (
        ", and then with its whole group."
        if has_groups
        else ". That holds for texts from the same sources. No groups were given, so how a text "
        "from another source fares was not measured; it may be much worse."
    )
