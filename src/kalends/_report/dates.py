"""The data for the charts of dates, or of another quantity."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from .._base.arrays import Array
from .._base.year_arrays import known_ends, middles
from .._dating.dater import Dater
from .._results.concordance import Concordance
from .._results.curves import visible_part
from .._results.estimates import DateEstimates
from .._results.explanations import Parallel
from .._results.rolling import RollingDates, Segment
from .._results.units import Unit, Years
from .._targets.dates import DateTarget
from .._targets.quantities import QuantityTarget
from .._targets.query import Query
from .._text.notation import with_brackets
from .drawing import Data, Drawing

_CURVE_POINTS, _CURVE_HEIGHT, _HISTORY_POINTS = 160, 999, 400
# The probabilities of all documents would not fit in memory, so only so many are found at a time.
_CELLS_AT_ONCE = 1_000_000
# More dots than this only slow the page.
_MOST_DOTS = 6000
# The years of so many of the first and of the last documents count as thinly covered.
_THIN_SHARE = 0.005

SomeQuantity = TypeVar("SomeQuantity", bound=QuantityTarget)


class QuantityDrawing(Drawing[SomeQuantity]):
    def page(self) -> Data:
        unit = self.target.unit
        return super().page() | {
            "interval": f"{100 * self.target.level:g}% interval",
            "unit": {"name": unit.name, "step": unit.step, "decimals": unit.decimals},
        }

    def overview(self, estimates: DateEstimates, name_of: Callable[[Any], str]) -> Data:
        positions, cv = self.target.unit.whole_positions, self.target.cv
        scored = np.empty((3, 0)) if cv is None else cv.scored()
        ids, truth, held_out = (each[:: 1 + len(each) // _MOST_DOTS] for each in scored)
        names = map(name_of, ids.tolist())
        return {
            "years": positions(self._years),
            "estimated": positions(estimates.estimate[~estimates.no_evidence]),
            "tested": list(zip(names, positions(truth), positions(held_out), strict=True)),
        }

    def answers(self, query: Query, estimates: DateEstimates) -> list[Data]:
        unit, alone = self.target.unit, self.target.by_wording_alone(query, estimates)
        positions, others = self._positions(estimates), estimates.without_parallel
        is_limited = np.isfinite(estimates._limits).any(axis=1)
        return [
            {
                "estimate": unit.label(estimates.estimate[row]),
                "range": unit.range_label(estimates.lower[row], estimates.upper[row]),
                "withoutParallel": None if np.isnan(others[row]) else unit.label(others[row]),
                "limits": unit.range_label(*estimates._limits[row]) if is_limited[row] else None,
                "positions": positions[row],
                "expectedError": unit.error_label(estimates.expected_error[row]),
                "conflict": alone.get(row),
                "curve": curve,
                "recorded": unit.whole_positions(query.ranges[row]),
            }
            for row, curve in enumerate(_curves(estimates, unit))
        ]

    def position(self, parallel: Parallel) -> Data:
        ends = self.target.unit.whole_positions(
            np.array([parallel.earliest, parallel.latest], float)
        )
        return {"range": tuple(ends) if len(ends) == 2 else None}

    def along(self, result: RollingDates) -> Data:
        intervals = list(map(self.target.unit.range_label, result.lower, result.upper))
        return {"positions": self._positions(result.estimates), "intervals": intervals}

    def verdict(self, segment: Segment) -> str:
        return self.target.answer(segment.estimate, segment.lower, segment.upper)

    def phrase(self, found: Concordance) -> Data:
        dater, unit, years = self.target.model, self.target.unit, self._years
        if not isinstance(dater, Dater):
            return {}
        history, (first, last) = dater.phrase_history(found.phrase), dater.documents_.span
        # The grid runs on past the documents, where a share would mean nothing.
        shown = np.flatnonzero(abs(history.grid - history.grid.clip(first, last)) < unit.step)
        shown = shown[:: 1 + len(shown) // _HISTORY_POINTS]
        usual = np.quantile(years, [_THIN_SHARE, 1 - _THIN_SHARE], method="nearest")
        attested = np.unique(known_ends(dater.documents_.ranges[found.counts > 0]), axis=0)
        attested = attested[:: 1 + len(attested) // _HISTORY_POINTS]
        return {
            "history": {
                "usual": unit.whole_positions(usual),
                "attested": list(map(unit.whole_positions, attested)),
                "positions": unit.whole_positions(history.grid[shown]),
                "shares": np.nan_to_num(history.share[shown]).round(7).tolist(),
            }
        }

    @property
    def _years(self) -> Array:
        return middles(known_ends(self.target.model.documents_.ranges))

    def _positions(self, estimates: DateEstimates) -> list[list[int | None]]:
        """Each estimate and the ends of its interval, with None for an open end."""
        points = np.column_stack([estimates.estimate, estimates.lower, estimates.upper])
        rows = self.target.unit.positions(points).tolist()
        return [[round(x) if np.isfinite(x) else None for x in row] for row in rows]


class DateDrawing(QuantityDrawing[DateTarget]):
    def answers(self, query: Query, estimates: DateEstimates) -> list[Data]:
        """With the year that each text states, and the rows that it names in a table of limits."""
        answers = super().answers(query, estimates)
        for answer, stated in zip(answers, self.target.stated(query, estimates), strict=True):
            if stated:
                answer["stated"] = {
                    "year": stated.label,
                    "span": (stated.date.start, stated.date.end),
                    "disagreement": stated.disagreement,
                }
        if self.target.limits_table is not None:
            conflicts, label = self.target.limits_conflicts(query).tolist(), Years().range_label
            for row, cited in enumerate(self.target.cited(query)):
                answers[row]["limitsConflict"] = conflicts[row]
                answers[row]["cited"] = [
                    {
                        "name": x.name,
                        "years": label(x.earliest, x.latest),
                        "span": with_brackets(query.texts[row], x.start, x.end),
                        "place": x.place,
                        "used": x.used,
                        "remark": x.remark,
                    }
                    for x in cited
                ]
        return answers


def _curves(estimates: DateEstimates, unit: Unit) -> Iterator[dict[str, Any] | None]:
    grid = estimates.grid
    size = max(1, _CELLS_AT_ONCE // len(grid))
    for start in range(0, len(estimates), size):
        some = estimates.select(np.arange(start, min(start + size, len(estimates))))
        for row, probabilities in enumerate(some.probabilities):
            if some.no_evidence[row] or not probabilities.sum() > 0:
                yield None
            else:
                shown = visible_part(grid, probabilities, some.lower[row], some.upper[row])
                yield _curve(unit.whole_positions(grid[shown][:1])[0], probabilities[shown])


def _curve(first: int, probabilities: Array) -> dict[str, Any]:
    """Heights at even steps, each the probability of the years around it."""
    step = 1 + (len(probabilities) - 1) // _CURVE_POINTS
    heights = np.add.reduceat(probabilities, np.arange(0, len(probabilities), step))
    return {
        "first": first + (step - 1) / 2,
        "step": step,
        # So that two curves can be drawn on one scale.
        "perHeight": float(f"{heights.max() / step / _CURVE_HEIGHT:.3g}"),
        "heights": np.rint(_CURVE_HEIGHT * heights / heights.max()).astype(int).tolist(),
    }
