"""A continuous quantity, such as a longitude, which is estimated with an interval."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._base.year_arrays import is_closed
from .._contract.dates import DateEstimator
from .._dating.dater import Dater
from .._io.columns import named_column
from .._results.covariates import Covariates
from .._results.estimates import DateEstimates
from .._results.evaluations import NumberEvaluation
from .._results.rolling import RollingDates
from .._results.units import Unit, unit_of
from .._results.validations import DateValidation
from .._scoring.validation import revalidate
from .query import Query
from .records import Records
from .target import SUSPECT_LEVEL, Columns, Statement, Target, if_evidence, is_unfamiliar

# Fewer documents than this have no quarters worth speaking of.
_LEAST_FOR_QUARTERS = 8


class QuantityTarget(Target[DateEstimator, DateEstimates]):
    kind, known, purpose, command = "value", "labelled", "to estimate", "attribute"
    if_unfamiliar = (
        "Such a text may lie outside the corpus's values, and its error may be far larger than "
        "expected."
    )
    suspect_measure = f"{SUSPECT_LEVEL:.0%} interval"

    @property
    def unit(self) -> Unit:
        return unit_of(self.model)

    @property
    def covariate_names(self) -> list[str]:
        return self.model.covariate_names_

    @property
    def known_ranges(self) -> Array:
        ranges = self.model.documents_.ranges
        return np.where(np.isfinite(ranges), ranges, np.nan)

    def estimate(self, query: Query) -> DateEstimates:
        return self.model.estimate(
            query.texts, self.level, query.limits, restored=self.restored, **query.keywords
        )

    def rolling(
        self, query: Query, window: int | None = None, step: int | None = None
    ) -> RollingDates:
        known = {name: value for name, (value,) in query.covariates.columns().items()}
        return self.model.rolling(
            query.texts[0], window, step, level=self.level, covariates=known, restored=self.restored
        )

    def by_wording_alone(self, query: Query, estimates: DateEstimates) -> dict[int, str]:
        """For each row that conflicts with its limits, the estimate and interval without them."""
        if not len(rows := np.flatnonzero(estimates.conflict)):
            return {}
        some = query.take(rows)
        free = self.model.estimate(
            some.texts, estimates.level, restored=self.restored, **some.keywords
        )
        answers = map(self.answer, free.estimate, free.lower, free.upper)
        return dict(zip(rows.tolist(), answers, strict=True))

    def answer(self, estimate: Any, lower: Any, upper: Any) -> str:
        return f"{self.unit.label(estimate)} ({self.unit.range_label(lower, upper)})"

    def label(self, record: Mapping[str, Any]) -> str:
        return self.unit.range_label(record["earliest"], record["latest"])

    def suspects(self) -> list[tuple[Any, str, str, str]]:
        unit = self.unit
        return [
            (
                x.id,
                self.label(vars(x)),
                unit.label(x.estimate),
                self.unit.range_label(x.lower, x.upper),
            )
            for x in self.model.outliers(SUSPECT_LEVEL)
        ]

    def _columns(self, estimates: DateEstimates) -> tuple[Columns, Columns]:
        unit = self.unit
        return {
            name: if_evidence(estimates, unit.cells(getattr(estimates, name)))
            for name in ("estimate", "lower", "upper")
        }, {
            "expected_error": if_evidence(estimates, unit.error_cells(estimates.expected_error)),
            "unfamiliar": is_unfamiliar(estimates).tolist(),
        }

    def _cells(self, answers: Array) -> list[Any]:
        return self.unit.cells(answers)

    def with_and_without(self, estimates: DateEstimates, row: int) -> tuple[str, str | None]:
        lower, upper = estimates.lower[row], estimates.upper[row]
        other = estimates.without_parallel[row]
        label = self.unit.label(other) if np.isfinite(other) else None
        return self.answer(estimates.estimate[row], lower, upper), label

    def _extent(self) -> str:
        first, last = map(self.unit.label, self.model.documents_.span)
        return f"The {self.kind}s run from {first} to {last}."

    def _summed_up(self, test: DateValidation) -> DateValidation:
        documents = self.model.documents_
        return revalidate(test, np.arange(len(documents)), documents)

    def _accuracy(self) -> Iterator[Statement]:
        unit, cv = self.unit, self.cv
        for name, test in self._validations("error"):
            mean, median = unit.error_label(test.mean_error), unit.error_figure(test.median_error)
            yield Statement(
                f"{name}: mean {mean}, median {median}; "
                f"{test.coverage:.0%} of 90% intervals hold the true {unit.name}.",
                mean,
            )
        if cv is not None and (~cv.precise & is_closed(cv.ranges)).any():
            line = "These errors are measured from the middle of each stated range."
            if cv.precise.any():
                line += (
                    f" On the {counted(cv.precise.sum(), 'precisely dated document')} alone, the "
                    f"mean is {unit.error_label(cv.precise_error)}."
                )
            yield Statement(line)

    def _expectations(self, query: Query, estimates: DateEstimates) -> Iterator[Statement]:
        errors, unit = estimates.expected_error[~estimates.no_evidence], self.unit
        if not len(errors := np.sort(errors[np.isfinite(errors)])):
            return
        mean = unit.error_label(errors.mean())
        line = (
            f"For {counted(len(errors), 'document')} {self.purpose}, expect a mean error of {mean}"
        )
        if len(errors) >= _LEAST_FOR_QUARTERS:
            quarter = len(errors) // 4
            best, worst = (
                unit.error_figure(x.mean()) for x in (errors[:quarter], errors[-quarter:])
            )
            line += f": {best} in the surest quarter and {worst} in the least sure"
        yield Statement(f"{line}.", mean)
        is_open = np.isinf([estimates.lower, estimates.upper]).any(axis=0) & ~estimates.no_evidence
        if n_open := int(is_open.sum()):
            yield Statement(
                f"For {counted(n_open, 'document')} an end of the interval is open, and its cell "
                f"empty: the true {unit.name} may lie beyond those of the {self.known} documents."
            )


class QuantityRecords(Records):
    target_type, task = QuantityTarget, "number"

    def covariates(self) -> Covariates:
        """The columns to learn from beside the texts, for all the documents."""
        corpus = self.corpus
        names = [named_column(corpus.columns, name, corpus.name) for name in self.choices.using]
        return Covariates.read(corpus.covariates(names), len(corpus))

    @property
    def error_limits(self) -> list[float] | None:
        return [10 * self.unit.step, 100 * self.unit.step]

    def tested_columns(self, result: NumberEvaluation) -> Columns:
        assert result.intervals is not None
        lower, upper = map(self.unit.cells, result.intervals.T)
        return {
            "estimate": self.unit.cells(result.predictions),
            "lower": lower,
            "upper": upper,
            "error": self.unit.error_cells(result.errors),
        }

    def _estimator(self) -> DateEstimator:
        if self.choices.method == "paper":
            raise ValueError(
                "--method paper does not estimate a continuous quantity here; leave it out, or add "
                "--as categories."
            )
        return Dater(dating_clause=None, resolution=self.unit.step)

    def _extras(self) -> dict[str, Any]:
        extras = super()._extras() | {"undated": self.wanted.texts}
        if (covariates := self.covariates()).names:
            extras["covariates"] = covariates.take(self.known_rows).columns()
            extras["undated_covariates"] = covariates.take(self.wanted_rows).columns()
        return extras
