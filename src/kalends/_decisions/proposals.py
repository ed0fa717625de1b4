"""An estimate of any kind as something to accept, or to write into an edition."""

from typing import Any, NamedTuple

import numpy as np

from .._base.arrays import Array
from .._base.places import area_label, rounded_measure
from .._dates.stated.years import find_stated_dates
from .._io.answers import DATE, PLACE, Place, question_of
from .._results.distributions import Intervals
from .._results.estimates import DateEstimates, LabelEstimates, related_parallels
from .._results.units import Years
from .._targets.dates import DateRecords, DateTarget
from .._targets.places import PlaceTarget
from .._targets.records import Records
from .._targets.stated import compare_stated
from .._targets.target import PARALLELS_CITED, Target

#: Stands before the doubts in a description, so that a table of decisions still tells of them.
DOUBTFUL = ". Doubtful: "
_DOUBTS = {
    "unfamiliar": "the wording is unfamiliar",
    "conflict": "the wording conflicts with the stated limits",
    "unbounded": "too little is known to bound it",
    "unlikely": "it is less likely than the other labels together",
    "none_of_these": "it may have none of the known labels",
}


class Proposal(NamedTuple):
    #: As a user would type it. That of a date is the interval, since no more than that is known.
    value: str
    #: The estimate with its uncertainty, such as "1247 (90% interval: 1230 to 1260)".
    summary: str
    #: That the value is right, where that is known.
    probability: float | None
    doubts: list[str]
    parallels: list[str]

    @property
    def description(self) -> str:
        return self.summary + DOUBTFUL * bool(self.doubts) + "; ".join(self.doubts)


def question_for(kind: str, label: str | None) -> str:
    """What a target of this kind answers. A saved model does not know its label's column."""
    return kind if kind in (DATE, PLACE) else question_of(label or "label")


def proposals(target: Target, estimates: Any, texts: list[str]) -> list[Proposal | None]:
    """One for each text, or None where there is no evidence."""
    flags = {name: getattr(estimates, name) for name in _DOUBTS if hasattr(estimates, name)}
    if isinstance(estimates, DateEstimates):
        flags["unbounded"] = np.isinf(estimates.lower) & np.isinf(estimates.upper)
    elif isinstance(estimates, LabelEstimates):
        flags["unlikely"] = estimates.probability < 0.5
    found: list[Proposal | None] = []
    for row, ids in enumerate(related_parallels(estimates)):
        answer = None if estimates.no_evidence[row] else _answer(target, estimates, row)
        doubts = [_DOUBTS[name] for name, raised in flags.items() if raised[row]]
        if estimates.fragile[row]:
            doubts.insert(0, _fragility(target, estimates, row))
        found.append(answer and Proposal(*answer, doubts, list(map(str, ids[:PARALLELS_CITED]))))
    return _beside_stated(found, target, estimates, texts) if target.kind == DATE else found


def all_proposals(records: Records, target: Target, estimates: Any) -> dict[int, Proposal | None]:
    """By row: those for the wanted documents, and the stated years that were learnt from."""
    estimated = proposals(target, estimates, records.wanted.texts)
    found = dict(zip(records.wanted_rows.tolist(), estimated, strict=True))
    if isinstance(records, DateRecords) and len(records.stated_rows):
        assert isinstance(target, DateTarget)
        stating = records.corpus.select(records.stated_rows)
        conflicts = target.held_out_columns(stating.ids, stating.texts)["stated_conflict"]
        dates = find_stated_dates(stating.texts)
        for row, date, conflict in zip(records.stated_rows.tolist(), dates, conflicts, strict=True):
            assert date is not None
            years = Years().range_label(date.earliest, date.latest)
            doubts = ["its other wording points to another time"] * bool(conflict)
            found[row] = Proposal(years, f"the text states {years}", None, doubts, [])
    return found


def _beside_stated(
    found: list[Proposal | None], target: Target, estimates: DateEstimates, texts: list[str]
) -> list[Proposal | None]:
    intervals = Intervals(estimates.lower, estimates.estimate, estimates.upper)
    all_stated = compare_stated(texts, target.unit, np.full((len(texts), 2), np.nan), intervals)
    for row, (each, stated) in enumerate(zip(found, all_stated, strict=True)):
        if each and stated and stated.against_wording:
            each.doubts.append(f"the text states {stated.label}")
        elif each and stated:
            found[row] = each._replace(summary=f"{each.summary}; the text states {stated.label}")
    return found


def _fragility(target: Target, estimates: Any, row: int) -> str:
    other = estimates.without_parallel[row]
    if isinstance(estimates, LabelEstimates):
        changed = other is not None and str(other)
    elif isinstance(target, PlaceTarget):
        changed = np.isfinite(other).all() and str(_place(target, other))
    else:
        changed = np.isfinite(other) and target.unit.label(other)
    outcome = f"the estimate is {changed}" if changed else "there is no evidence"
    return f"it hangs on one document, for without {estimates.parallels[row][0]} {outcome}"


def _place(target: PlaceTarget, at: Array) -> Place:
    north, east = at.tolist()
    return Place(target.known_name(north, east) or "", north, east)


def _answer(target: Target, estimates: Any, row: int) -> tuple[str, str, float | None]:
    if isinstance(estimates, LabelEstimates):
        label, probability = str(estimates.label[row]), float(estimates.probability[row])
        share = "over 99%" if probability >= 0.995 else f"{probability:.0%}"
        return label, f"{label} ({share} among the known labels)", None
    level = f"{100 * estimates.level:g}%"
    if isinstance(estimates, DateEstimates):
        point = target.unit.label(estimates.estimate[row])
        ends = estimates.lower[row], estimates.upper[row]
        interval = target.unit.range_label(*ends)
        summary = f"{point} ({level} interval: {interval})"
        if target.kind != DATE or np.isinf(ends).all():
            return point, summary, None
        return interval, summary, estimates.level
    assert isinstance(target, PlaceTarget)
    place = str(_place(target, estimates.estimate[row]))
    error, area = rounded_measure(estimates.expected_error[row]), area_label(estimates.area[row])
    return place, f"{place}, with an expected error of {error} km ({level} region: {area})", None
