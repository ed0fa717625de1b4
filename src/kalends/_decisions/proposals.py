"""An estimate of any kind as something to accept, or to write into an edition."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .._base.place_arrays import area_label, rounded_measure
from .._dates.stated.own_year import find_stated_dates
from .._io.settled import DATE, PLACE, Place, question_of
from .._results.estimates import DateEstimates, LabelEstimates, related_parallels
from .._results.units import Years
from .._targets.dates import DateRecords, DateTarget
from .._targets.places import PlaceTarget
from .._targets.query import Query
from .._targets.records import Records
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


def proposals(target: Target, query: Query, estimates: Any) -> list[Proposal | None]:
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
    if isinstance(target, DateTarget):
        return list(_beside_other_witnesses(found, target, query, estimates))
    return found


def all_proposals(
    records: Records, target: Target, query: Query, estimates: Any
) -> dict[int, Proposal | None]:
    """By row: those for the wanted documents, and the stated years that were learnt from."""
    estimated = proposals(target, query, estimates)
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


def _beside_other_witnesses(
    found: list[Proposal | None], target: DateTarget, query: Query, estimates: DateEstimates
) -> Iterator[Proposal | None]:
    """With the limits that each estimate keeps to, the rows that set them, and the stated year."""
    witnesses = target.cited(query), target.limits_conflicts(query), target.stated(query, estimates)
    for each, limits, cited, is_conflict, stated in zip(
        found, estimates._limits, *witnesses, strict=True
    ):
        if each is None:
            yield None
            continue
        summary = each.summary
        if np.isfinite(limits).any():
            summary += f", within its limits ({target.unit.range_label(*limits)})"
        summary += "".join(f"; it names {row}" for row in cited if row.used)
        if is_conflict:
            each.doubts.append("its limits cannot all hold")
        if stated and stated.against_wording:
            each.doubts.append(f"the text states {stated.label}")
        elif stated:
            summary += f"; the text states {stated.label}"
        yield each._replace(summary=summary)


def _fragility(target: Target, estimates: Any, row: int) -> str:
    other = target.with_and_without(estimates, row)[1]
    outcome = f"the estimate is {other}" if other else "there is no evidence"
    return f"it hangs on one document, for without {estimates.parallels[row][0]} {outcome}"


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
    north, east = estimates.estimate[row].tolist()
    place = str(Place(target.known_name(north, east) or "", north, east))
    error, area = rounded_measure(estimates.expected_error[row]), area_label(estimates.area[row])
    return place, f"{place}, with an expected error of {error} km ({level} region: {area})", None
