"""Dates: a quantity that has a calendar, ranges, limits and slips."""

from collections.abc import Iterator

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._contract.dates import DateEstimator
from .._dating.dater import Dater
from .._io.columns import first_few
from .._io.corpus import Corpus
from .._io.strays import stray_dates
from .._io.table import Problem
from .._kernel.paper_estimators import PaperDater
from .._results.estimates import DateEstimates
from .._results.units import Days, Years
from .quantities import QuantityRecords, QuantityTarget
from .query import Query
from .records import Choices
from .target import Columns, Statement

_CONFLICTS_NAMED = 10


class DateTarget(QuantityTarget):
    kind, known, purpose, command = "date", "dated", "to date", "date"
    if_unfamiliar = QuantityTarget.if_unfamiliar.replace("values", "years")

    def ranges(self, corpus: Corpus) -> Array:
        return corpus.dates(by_day=self.unit == Days())

    def set_aside(self, corpus: Corpus) -> list[Problem]:
        return list(stray_dates(corpus).values())

    def describe_answers(self, query: Query, estimates: DateEstimates) -> Iterator[Statement]:
        yield from super().describe_answers(query, estimates)
        if not len(rows := np.flatnonzero(estimates.conflict)):
            return
        named = rows[:_CONFLICTS_NAMED]
        some, found = query.take(named), estimates.select(named)
        details = [
            f"{some.ids[n]}: stated {self.unit.range_label(*found._limits[n])}; "
            f"the wording alone says {alone}"
            for n, alone in self.by_wording_alone(some, found).items()
        ]
        if n_more := len(rows) - len(named):
            details.append(f"and {n_more:,} more, which the table marks")
        line = f"The wording conflicts with the stated limits in {counted(len(rows), 'document')}:"
        yield Statement(line, is_doubt=True, details=details)

    def _columns(self, estimates: DateEstimates) -> tuple[Columns, Columns]:
        first, last = super()._columns(estimates)
        return first, last | {"conflict": estimates.conflict.tolist()}

    def _shifts(self) -> Iterator[Statement]:
        yield from super()._shifts()
        if words := getattr(self.model, "formula_words_", []):
            yield Statement(
                "Many dated documents have wording that those to date lack, probably a formula "
                f"that states the date: {first_few(list(map(repr, words)))}. It was not relied on."
            )


class DateRecords(QuantityRecords):
    target_type, task = DateTarget, "range"

    @property
    def error_limits(self) -> list[float] | None:
        return [7 * self.unit.step, 30 * self.unit.step] if self.unit == Days() else None

    def _estimator(self) -> DateEstimator:
        return PaperDater() if self.choices.method == "paper" else Dater()


def read_dates(corpus: Corpus, choices: Choices) -> DateRecords:
    dated, notes = corpus.dated, []
    if choices.wider_than is not None:
        dated &= np.ptp(corpus.years, axis=1) <= choices.wider_than
    known, wanted = corpus.select(dated), np.flatnonzero(~dated & ~corpus.unreadable)
    if known.by_day:
        notes.append("The corpus is short and has full dates, so it is dated by the day.")
    if n := int((np.isnan(corpus.years).sum(axis=1) == 1).sum()):
        notes.append(f"To date, with only an earliest or a latest year: {counted(n, 'document')}.")
    return DateRecords(
        corpus,
        choices,
        np.flatnonzero(dated),
        known.dates(),
        wanted,
        unit=Days() if known.by_day else Years(),
        notes=notes,
        n_unreadable=int(corpus.unreadable.sum()),
    )
