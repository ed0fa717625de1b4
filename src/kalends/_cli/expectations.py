"""Print how far an estimator of dates, or of another quantity, can be trusted."""

import numpy as np

from .._base.types import Table
from .._contract.dates import DateEstimator
from .._io.corpus import Corpus
from .._report.dates import by_wording_alone
from .._report.overview import errors_to_expect, is_doubtful
from .._results.estimates import DateEstimates
from .._results.units import Days, unit_of
from .console import INDENT, counted, first_few, say, warn

# Fewer documents than this have no quarters worth speaking of.
_LEAST_FOR_QUARTERS = 8
_CONFLICTS_NAMED = 10


def say_errors(dater: DateEstimator, group: str | None) -> None:
    """The error on the known documents."""
    unit = unit_of(dater)
    tests = {
        "Cross-validated error": dater.cv_,
        f"Error on an unseen {group or 'group'}": dater.group_cv_,
    }
    for name, cv in tests.items():
        if cv is not None:
            say(
                f"{name}: mean {unit.error_label(cv.mean_error)}, "
                f"median {unit.error_figure(cv.median_error)}; "
                f"{cv.coverage:.0%} of 90% intervals hold the true {unit.name}."
            )
    if not dater.cv_.precise.all():
        say(f"Measured on the {dater.cv_.precise.sum():,} documents with the narrowest dates.")
    if group is not None and dater.group_cv_ is None:
        known = "dated" if unit.is_time else "labelled"
        warn(f"Warning: All {known} documents have the same {group}, so none can be held out.")


def say_what_to_expect(
    dater: DateEstimator, wanted: Corpus, estimates: DateEstimates, covariates: Table | None
) -> None:
    """The error to expect for the documents that were asked about, and the doubtful ones."""
    unit, errors = unit_of(dater), np.sort(errors_to_expect(estimates))
    unfamiliar = np.flatnonzero(estimates.unfamiliar & ~estimates.no_evidence)
    if len(errors):
        which = counted(len(errors), "document") + (" to date" if unit.is_time else " to estimate")
        line = f"For {which}, expect a mean error of {unit.error_label(errors.mean())}"
        if len(errors) >= _LEAST_FOR_QUARTERS:
            quarter = len(errors) // 4
            best, worst = (
                unit.error_figure(x.mean()) for x in (errors[:quarter], errors[-quarter:])
            )
            line += f": {best} in the surest quarter and {worst} in the least sure"
        n_doubtful = is_doubtful(estimates).sum()
        say(line + (f". This leaves out the {n_doubtful:,} flagged below." if n_doubtful else "."))
    if len(unfamiliar):
        named = first_few([wanted.ids[row] for row in unfamiliar])
        say(f"Unfamiliar wording in {counted(len(unfamiliar), 'document')}: {named}.")
        say(
            f"{INDENT}Such a text may lie outside the corpus's "
            f"{'years' if unit.is_time else 'values'}, and its error may be far larger than "
            "expected. Go by its interval."
        )
    if alone := by_wording_alone(dater, wanted.texts, estimates, covariates):
        limits = wanted.dates(by_day=isinstance(unit, Days))
        say(f"The wording conflicts with the stated limits in {counted(len(alone), 'document')}:")
        for row in list(alone)[:_CONFLICTS_NAMED]:
            stated = unit.range_label(*limits[row])
            say(f"{INDENT}{wanted.ids[row]}: stated {stated}; the wording alone says {alone[row]}")
        if (n_more := len(alone) - _CONFLICTS_NAMED) > 0:
            say(f"{INDENT}and {n_more:,} more, which the column `conflict` marks")
