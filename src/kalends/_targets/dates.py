"""Dates: a quantity that has a calendar, ranges, limits and slips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._contract.dates import DateEstimator
from .._dating.dater import Dater
from .._io.columns import column_key, first_few, listing
from .._io.corpus import Corpus
from .._io.limits_table import Citation
from .._io.settled import SETTLED
from .._io.stray_records import stray_dates
from .._io.table import Problem
from .._kernel.paper_estimators import PaperDater
from .._results.estimates import DateEstimates
from .._results.evaluations import NumberEvaluation
from .._results.units import Days, Years
from .quantities import QuantityRecords, QuantityTarget
from .query import Query
from .records import Choices
from .stated import Stated, by_wording, compare_stated, describe_disagreements, stated_columns
from .target import DETAILS_SHOWN, Columns, Statement, Target, some_details

ARCHIVE_COLUMNS = "archive", "archiv", "collection", "cartulary", "fonds"


class DateTarget(QuantityTarget):
    kind, known, purpose, command = "date", "dated", "to date", "date"
    if_unfamiliar = QuantityTarget.if_unfamiliar.replace("values", "years")

    def ranges(self, corpus: Corpus) -> Array:
        return corpus.dates(by_day=self.unit == Days())

    def set_aside(self, corpus: Corpus) -> list[Problem]:
        return list(stray_dates(corpus).values())

    def estimate(self, query: Query) -> DateEstimates:
        return super().estimate(replace(query, limits=self._limits(query)[0]))

    def stated(self, query: Query, estimates: DateEstimates) -> list[Stated | None]:
        """The year that each text states. It is compared with the wording before any limits."""
        wording = by_wording(estimates._distributions, estimates.no_evidence & ~estimates.conflict)
        return compare_stated(query.texts, self.unit, query.ranges, wording)

    def cited(self, query: Query) -> list[list[Citation]]:
        """The rows of the table of limits that each text names."""
        if self.limits_table is None:
            return [[] for _ in query.texts]
        return self.limits_table.cite(query.texts, restored=self.restored)

    def limits_conflicts(self, query: Query) -> Array:
        """Which texts name rows that cannot all hold, or not within the text's own limits."""
        return self._limits(query)[1]

    def columns(self, estimates: DateEstimates, query: Query | None = None) -> Columns:
        columns = super().columns(estimates, query)
        if query is None:
            return columns
        columns |= stated_columns(self.stated(query, estimates))
        if self.limits_table is not None:
            columns["limited_by"] = [[str(x) for x in row if x.used] for row in self.cited(query)]
            columns["limits_conflict"] = self.limits_conflicts(query).tolist()
        return columns

    def held_out_columns(self, ids: list[str], texts: list[str]) -> Columns:
        """The answers for some of the model's own documents, each as if it were not known."""
        found, stated = self.held_out(ids, texts)
        lower, estimate, upper = map(self.unit.cells, found)
        return {"estimate": estimate, "lower": lower, "upper": upper} | stated_columns(stated)

    def held_out(self, ids: list[str], texts: list[str]) -> tuple[Array, list[Stated | None]]:
        documents = self.model.documents_
        known = {
            pair: row
            for row, pair in enumerate(zip(documents.ids.tolist(), documents.texts, strict=True))
        }
        rows = np.array([known.get(pair, -1) for pair in zip(ids, texts, strict=True)], int)
        distributions, is_slip = self.model._date_held_out()[rows], rows < 0
        found = np.where(is_slip, np.nan, distributions.intervals(self.level))
        records, wording = np.full((len(rows), 2), np.nan), by_wording(distributions, is_slip)
        return found, compare_stated(texts, self.unit, records, wording)

    def describe_model(self, n_wanted: int) -> Iterator[Statement]:
        yield from super().describe_model(n_wanted)
        documents = self.model.documents_
        stated = compare_stated(documents.texts, self.unit, documents.ranges)
        line = "The recorded date, which was learnt from, is not the stated year in {}:"
        yield from describe_disagreements(documents.ids.tolist(), stated, line)

    def describe_answers(self, query: Query, estimates: DateEstimates) -> Iterator[Statement]:
        yield from super().describe_answers(query, estimates)
        yield from self._describe_stated(query, estimates)
        yield from self._describe_table(query)
        conflict, no_evidence = estimates.conflict, estimates.no_evidence
        line = "The wording conflicts with the limits in {}:"
        yield from self._describe_limited(query, estimates, conflict & ~no_evidence, line)
        line = "The limits lie outside the dated documents' years, and leave no estimate, in {}:"
        yield from self._describe_limited(query, estimates, conflict & no_evidence, line)

    def _describe_limited(
        self, query: Query, estimates: DateEstimates, chosen: Array, line: str
    ) -> Iterator[Statement]:
        if not len(rows := np.flatnonzero(chosen)):
            return
        named = rows[:DETAILS_SHOWN]
        some, found = query.take(named), estimates.select(named)
        details = [
            f"{some.ids[n]}: limited to {self.unit.range_label(*found._limits[n])}; "
            f"the wording alone says {alone}"
            for n, alone in self.by_wording_alone(some, found).items()
        ]
        line = line.format(counted(len(rows), "document"))
        yield Statement(line, is_doubt=True, details=some_details(details, len(rows)))

    def _describe_stated(self, query: Query, estimates: DateEstimates) -> Iterator[Statement]:
        stated = self.stated(query, estimates)
        if n := len(stated) - stated.count(None):
            yield Statement(
                f"A year is stated in {counted(n, 'text')} to date. It stands beside the estimate, "
                "which does not use it."
            )
        line = "The stated year disagrees with the wording or the record in {}:"
        yield from describe_disagreements(query.ids, stated, line)

    def _describe_table(self, query: Query) -> Iterator[Statement]:
        if self.limits_table is None:
            return
        cited = self.cited(query)
        used = [[x for x in row if x.used] for row in cited]
        n_rows = len({x.place for row in used for x in row})
        line = (
            f"The table of limits applies to {counted(sum(map(bool, used)), 'document')}, through "
            f"{n_rows:,} of its {counted(len(self.limits_table), 'row')}."
        )
        if n := sum(x != y for x, y in zip(cited, used, strict=True)):
            line += f" Names that are only restored were not used, in {counted(n, 'document')}."
        yield Statement(line, is_doubt=not n_rows)
        if len(rows := np.flatnonzero(self.limits_conflicts(query))):
            yield Statement(
                f"In {counted(len(rows), 'document')} no year fits all the rows and the record. "
                "The limits there span all the rows, or are the record's:",
                is_doubt=True,
                details=some_details(
                    [f"{query.ids[n]}: {'; '.join(map(str, used[n]))}" for n in rows]
                ),
            )

    def _limits(self, query: Query) -> tuple[Array, Array]:
        """The query's limits, narrowed by the table where both can hold, and the conflicts."""
        if self.limits_table is None:
            return query.limits, np.zeros(len(query), bool)
        named, conflicts = self.limits_table._limits(
            query.texts, self.restored, self.unit == Days()
        )
        first, last = np.fmax(query.limits, named)[:, 0], np.fmin(query.limits, named)[:, 1]
        is_empty = first > last
        limits = np.where(is_empty[:, None], query.limits, np.column_stack([first, last]))
        return limits, conflicts | is_empty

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


@dataclass(frozen=True)
class DateRecords(QuantityRecords):
    # The known rows that have no record, but state a year.
    stated_rows: Array = field(default_factory=lambda: np.zeros(0, int))

    target_type, task = DateTarget, "range"

    @property
    def error_limits(self) -> list[float] | None:
        return [7 * self.unit.step, 30 * self.unit.step] if self.unit == Days() else None

    def completed(self, rejected: Sequence[int] = ()) -> Self:
        """With the stated years as known dates, if they outnumber the records or were asked for."""
        corpus, wanted = self.corpus, self.wanted_rows
        usable = np.setdiff1d(wanted, rejected)
        stated = compare_stated(corpus.select(usable).texts, Years(), corpus.years[usable])
        found = {
            row: x.date
            for row, x in zip(usable.tolist(), stated, strict=True)
            if x and not x.record
        }
        rows, n_recorded = np.array(list(found), int), len(self.known_rows)
        if not n_recorded and len(rows) < 2:
            raise ValueError(_describe_lack(corpus, len(rows)))
        is_wanted = self.choices.learn_stated
        if is_wanted is None:
            is_wanted = len(rows) > n_recorded
        if not (len(rows) and is_wanted):
            return replace(self, remarks=self._unseen_archives(rows))
        if self.choices.method == "paper":
            raise ValueError(
                "--method paper does not hide dating clauses, so it cannot learn from the years "
                "that texts state. Leave it out, or add --no-learn-stated."
            )

        known = np.union1d(self.known_rows, rows)
        years = corpus.years.copy()
        years[rows] = [date[:2] for date in found.values()]
        learnt = replace(
            self,
            known_rows=known,
            answers=replace(corpus, years=years).dates(self.unit == Days())[known],
            wanted_rows=np.setdiff1d(wanted, rows),
            stated_rows=rows,
        )
        recorded = (
            f"and {n_recorded:,} with a recorded date" if n_recorded else "as no date is recorded"
        )
        remark = (
            f"Learning from {counted(len(rows), 'document')} by the year that each states, "
            f"{recorded}. The dating clauses are hidden. Such a document is estimated as if its "
            "year were unknown, and the error is measured against that year. The others may be of "
            "times in which no year was stated, and so fare worse than expected."
        )
        return replace(learnt, remarks=[remark, *learnt._unseen_archives(rows[:0])])

    def describe(self, target: Target) -> Iterator[Statement]:
        if len(self.stated_rows):
            assert isinstance(target, DateTarget)
            stating = self.corpus.select(self.stated_rows)
            stated = target.held_out(stating.ids, stating.texts)[1]
            line = "A stated year that was learnt from disagrees with the wording in {}:"
            yield from describe_disagreements(stating.ids, stated, line)

    def table(self, target: Target, columns: Columns) -> tuple[Columns, Corpus]:
        """A document that was learnt from by its stated year has a row too."""
        if not len(self.stated_rows):
            return super().table(target, columns)
        assert isinstance(target, DateTarget)
        stating = self.corpus.select(self.stated_rows)
        held_out, nothing = (
            target.held_out_columns(stating.ids, stating.texts),
            [None] * len(stating),
        )
        rows = np.append(self.wanted_rows, self.stated_rows)
        order = np.argsort(rows).tolist()
        joined = {name: cells + held_out.get(name, nothing) for name, cells in columns.items()}
        joined = {name: [cells[n] for n in order] for name, cells in joined.items()}
        return joined, self.corpus.select(rows[order])

    def tested_columns(self, result: NumberEvaluation) -> Columns:
        rows = self.known_rows[result.rows]
        records = self.corpus.dates(self.unit == Days())[rows]
        stated = compare_stated(self.corpus.select(rows).texts, self.unit, records)
        return super().tested_columns(result) | stated_columns(stated)

    def _unseen_archives(self, stating_rows: Array) -> list[str]:
        """Name the archives that have documents to date but none to learn from."""
        corpus, n_own = self.corpus, len(self.corpus) - self.n_joined
        usual = [name for name in corpus.columns if column_key(name) in ARCHIVE_COLUMNS]
        column = self.choices.group or next(iter(usual), None)
        archives: list[str | None] = corpus.labels(column) if column else [None] * len(corpus)
        archives[n_own:] = [x or corpus.sources[-1].name for x in archives[n_own:]]
        seen = {None, *(archives[row] for row in self.known_rows)}
        rows = [row for row in self.wanted_rows.tolist() if archives[row] not in seen]
        if not rows:
            return []
        names = list(dict.fromkeys(repr(archives[row]) for row in rows))
        remark = (
            f"No dated document comes from {first_few(names)} ({counted(len(rows), 'document')} to "
            "date). An archive without any is dated much less well. The best remedy is to add "
            "about fifteen dated documents of its own."
        )
        if n := int(np.isin(rows, stating_rows).sum()):
            remark += f" Add --learn-stated to learn from the {n:,} there that state a year."
        return [remark]

    def _estimator(self) -> DateEstimator:
        return PaperDater() if self.choices.method == "paper" else Dater()


def _describe_lack(corpus: Corpus, n_stating: int) -> str:
    filled = [name for name, cells in corpus.columns.items() if any(cells)]
    columns = f" If one of {listing(filled)} holds the dates, name it with the date option."
    return (
        f"{corpus.name} has no dated documents, and {'only one' if n_stating else 'none'} of its "
        f"texts states a year.{columns * bool(filled)} The best remedy is to date about "
        "fifteen of them, in a column 'date' or a folder's metadata table."
    )


def read_dates(corpus: Corpus, choices: Choices) -> DateRecords:
    dated, notes = corpus.dated, []
    if choices.wider_than is not None:
        is_settled = np.array([source == SETTLED for source in corpus.date_sources], bool)
        dated &= (np.ptp(corpus.years, axis=1) <= choices.wider_than) | is_settled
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
