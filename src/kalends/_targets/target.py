"""A fitted estimator as the commands and the pages use it, whatever it estimates."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from .._base.arguments import has_words
from .._base.arrays import Array
from .._base.plurals import counted
from .._base.types import Table
from .._base.year_arrays import check_level
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._io.columns import column_key, first_few
from .._io.corpus import Corpus
from .._io.limits_table import LimitsTable
from .._io.settled import DATE, PLACE, accepted_questions, question_of
from .._io.table import Problem
from .._results.covariates import Covariates
from .._results.estimates import Estimates, related_parallels
from .._results.units import Unit, Years
from .query import Query, describe_absent

Model: TypeAlias = DateEstimator | LabelEstimator | PlaceEstimator
Columns: TypeAlias = dict[str, list[Any]]
# What some places are called, by their latitude and longitude.
PlaceNames: TypeAlias = Mapping[tuple[float, float], str]

SomeModel = TypeVar("SomeModel", bound=Model)
SomeEstimates = TypeVar("SomeEstimates", bound=Estimates)

PARALLELS_CITED = 5
DETAILS_SHOWN = 10
SUSPECT_LEVEL = 0.99


class Statement(NamedTuple):
    """A line of the summary. A page sets its `figure` large, and marks it if it is a doubt."""

    text: str
    figure: str | None = None
    is_doubt: bool = False
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Target(Generic[SomeModel, SomeEstimates]):
    model: SomeModel
    level: float = 0.9
    place_names: PlaceNames = field(default_factory=dict)
    group: str | None = None  # what the model's groups are called
    restored: bool = False  # whether the editors' restorations are read
    limits_table: LimitsTable | None = None
    accepted_rows: Sequence[int] = ()  # the model's documents whose answer is an accepted estimate

    kind: ClassVar[str]
    # The words for documents with and without an answer, and the command that gives one.
    known: ClassVar[str]
    purpose: ClassVar[str]
    command: ClassVar[str]
    # What to make of an unfamiliar text, and the heading of the last cell of a suspect.
    if_unfamiliar: ClassVar[str]
    suspect_measure: ClassVar[str]

    def __post_init__(self) -> None:
        check_level(self.level)
        if self.limits_table is not None and self.kind != "date":
            raise ValueError("Only a model of dates takes a table of limits.")

    @property
    def unit(self) -> Unit:
        return Years()

    @property
    def labels(self) -> list[str]:
        """The labels that it can give."""
        return []

    @property
    def covariate_names(self) -> list[str]:
        return []

    @property
    def known_ranges(self) -> Array:
        """The dates or values of the model's documents, with NaN for what is not known."""
        return np.full((len(self.model.documents_), 2), np.nan)

    @property
    def cv(self) -> Any:
        """The model's `cv_` without the accepted estimates, or None if nothing is left of it."""
        return self._scored(self.model.cv_)

    @classmethod
    def is_accepted(cls, corpus: Corpus, label: str | None) -> Array:
        """Which documents' answers are accepted estimates. Without a `label`, any column counts."""
        keys = [set(map(column_key, each)) for each in accepted_questions(corpus)]
        if cls.kind in (DATE, PLACE):
            return np.array([cls.kind in each for each in keys], bool)
        if label is None:
            return np.array([bool(each - {DATE, PLACE}) for each in keys], bool)
        return np.array([column_key(question_of(label)) in each for each in keys], bool)

    def without_scoring_accepted(self, corpus: Corpus, label: str | None = None) -> Self:
        """An accepted estimate agrees with the model that made it, and would flatter its error."""
        if not (is_accepted := self.is_accepted(corpus, label)).any():
            return self
        rows = self.known_rows(corpus)[is_accepted]
        return replace(self, accepted_rows=rows[rows >= 0].tolist())

    def known_rows(self, corpus: Corpus) -> Array:
        """Each document's row in the model, or -1. It goes by id and text, or else by text."""
        documents, matched = self.model.documents_, np.full(len(corpus), -1)
        if not len(corpus):
            return matched
        has_ids, free = documents.ids.dtype.kind in "UO", defaultdict(list)
        ids = map(str, documents.ids.tolist())
        for row, (id, text) in enumerate(zip(ids, documents.texts, strict=True)):
            free[id if has_ids else None, text].append(row)
        for row, (id, text) in enumerate(zip(corpus.ids, corpus.texts, strict=True)):
            if same := free.get((id if has_ids else None, text)):
                matched[row] = same.pop(0)
        return matched

    def ranges(self, corpus: Corpus) -> Array:
        """The dates that a corpus records, if the model is one of dates."""
        return np.full((len(corpus), 2), np.nan)

    def set_aside(self, corpus: Corpus) -> list[Problem]:
        """The records of a corpus that `fit` takes for slips."""
        return []

    def query(self, corpus: Corpus, covariates: Table | None = None) -> Query:
        """A date with an open end limits the estimate. A full date is only shown beside it.

        By default the covariates are the corpus's columns, and a warning names any that it lacks.
        """
        if covariates is None:
            keys = set(map(column_key, corpus.columns))
            covariates = corpus.covariates(x for x in self.covariate_names if column_key(x) in keys)
            if absent := [name for name in self.covariate_names if name not in covariates]:
                warnings.warn(describe_absent(absent), stacklevel=3)
        ranges = self.ranges(corpus)
        limits = np.where(np.isnan(ranges).any(axis=1, keepdims=True), ranges, np.nan)
        known = Covariates.read(covariates, len(corpus))
        return Query(corpus.ids, corpus.texts, ranges, limits, known)

    def estimate(self, query: Query) -> SomeEstimates:
        if query.keywords or not np.isnan(query.limits).all():
            raise ValueError("Only a model of dates or of a quantity takes limits or covariates.")
        return self._estimate(query.texts)

    def rolling(self, query: Query, window: int | None = None, step: int | None = None) -> Any:
        """The answers along the one text of a query."""
        raise ValueError(f"A model of {self.kind}s cannot read along a text.")

    def label(self, record: Mapping[str, Any]) -> str:
        """A known document's date, label or place, from fields named as those of `Parallel`."""
        raise NotImplementedError

    def suspects(self) -> list[tuple[Any, str, str, str]]:
        """The id, record, estimate and `suspect_measure` of each of the model's `outliers`."""
        raise NotImplementedError

    def columns(self, estimates: SomeEstimates, query: Query | None = None) -> Columns:
        """The results for a table."""
        lacking = estimates.no_evidence.tolist()
        first, last = self._columns(estimates)
        parallels = [ids[:PARALLELS_CITED] for ids in related_parallels(estimates)]
        fragility = {
            "fragile": estimates.fragile.tolist(),
            "without_parallel": if_evidence(estimates, self._cells(estimates.without_parallel)),
        }
        return first | {"no_evidence": lacking, "parallels": parallels} | last | fragility

    def describe_model(self, n_wanted: int) -> Iterator[Statement]:
        """What was learnt from, and how well it is estimated when held out."""
        yield from self._shifts()
        n_known = f"{len(self.model.documents_):,}"
        yield Statement(
            f"{n_known} {self.known}, {n_wanted:,} {self.purpose}. {self._extent()}", n_known
        )
        yield from self._accuracy()
        if self.accepted_rows:
            yield Statement(describe_accepted(len(self.accepted_rows)))
        if self.model.notation_ == "leiden":
            yield Statement(
                "The texts are in Leiden notation. Held-out figures are from surviving letters"
                + (
                    "; the answers also read the restorations."
                    if self.restored
                    else ", and so are the answers."
                )
            )
        if self.model.group_cv_ is not None:
            return
        if self.group is not None:
            yield Statement(
                f"The {self.known} documents are too few, or all of one {self.group}, to measure "
                f"the answers for an unseen {self.group}.",
                is_doubt=True,
            )
        elif self.cv is not None:
            yield Statement(
                "These figures hold for texts from the same sources. How a text from another "
                "source fares was not measured, and may be much worse; name the sources as groups "
                "(--group) to measure it."
            )

    def describe_answers(self, query: Query, estimates: SomeEstimates) -> Iterator[Statement]:
        """What to expect of some estimates, and which of them are in doubt."""
        yield from self._expectations(query, estimates)
        if unfamiliar := [query.ids[row] for row in np.flatnonzero(is_unfamiliar(estimates))]:
            yield Statement(
                f"Unfamiliar wording in {counted(len(unfamiliar), 'document')}: "
                f"{first_few(unfamiliar)}.",
                is_doubt=True,
                details=[self.if_unfamiliar],
            )
        yield from self._fragility(query, estimates)
        if n_lacking := int(estimates.no_evidence.sum()):
            n_empty = int((~has_words(query.texts)).sum())
            yield Statement(
                f"No evidence, and so no answer, for {counted(n_lacking, 'document')}"
                + (f" ({n_empty:,} without any words)." if n_empty else ".")
            )

    def _fragility(self, query: Query, estimates: SomeEstimates) -> Iterator[Statement]:
        if not (n_answers := int((~estimates.no_evidence).sum())):
            return
        if not len(rows := np.flatnonzero(estimates.fragile)):
            yield Statement("No answer hangs on one document.")
            return
        details = []
        for row in rows[:DETAILS_SHOWN].tolist():
            answer, other = self.with_and_without(estimates, row)
            without = f"Without {estimates.parallels[row, 0]}: {other or 'no evidence'}."
            details.append(f"{query.ids[row]}: {answer}. {without}")
        yield Statement(
            f"Hanging on one document, and so marked fragile: {len(rows):,} of "
            f"{counted(n_answers, 'answer')}. Check that parallel before you cite one.",
            is_doubt=True,
            details=some_details(details, len(rows)),
        )

    def with_and_without(self, estimates: SomeEstimates, row: int) -> tuple[str, str | None]:
        """An answer, and the one without its parallel if there is any."""
        raise NotImplementedError

    def _cells(self, answers: Array) -> list[Any]:
        """Some answers, in one cell each."""
        raise NotImplementedError

    def _validations(self, measure: str) -> Iterator[tuple[str, Any]]:
        """Each held-out test that could be made, with its name."""
        cv, group_cv = self.cv, self._scored(self.model.group_cv_)
        groups = self.model.documents_.groups
        # If each document is a group of its own, the two tests are the same.
        is_repeated = group_cv and groups is not None and len(np.unique(groups)) == len(groups)
        if cv is not None and not is_repeated:
            yield f"Cross-validated {measure}", cv
        if group_cv is not None:
            yield f"{measure.title()} on an unseen {self.group or 'group'}", group_cv

    def _scored(self, test: Any) -> Any:
        if test is None or (stays := ~np.isin(test.rows, self.accepted_rows)).all():
            return test
        if not stays.any():
            return None
        rows = {name: x[stays] for name, x in vars(test).items() if isinstance(x, np.ndarray)}
        return self._summed_up(replace(test, **rows))

    def _summed_up(self, test: Any) -> Any:
        """A held-out test with its figures worked out again from its rows."""
        raise NotImplementedError

    def _estimate(self, texts: list[str]) -> SomeEstimates:
        raise NotImplementedError

    def _columns(self, estimates: SomeEstimates) -> tuple[Columns, Columns]:
        """The columns that stand before the parallels, and those after them."""
        raise NotImplementedError

    def _shifts(self) -> Iterator[Statement]:
        return (Statement(shift.description, is_doubt=True) for shift in self.model.shifts_)

    def _extent(self) -> str:
        raise NotImplementedError

    def _accuracy(self) -> Iterator[Statement]:
        raise NotImplementedError

    def _expectations(self, query: Query, estimates: SomeEstimates) -> Iterator[Statement]:
        yield from ()


def describe_accepted(n: int) -> str:
    return f"Learnt from, but left out of the held-out figures: {counted(n, 'accepted estimate')}."


def some_details(lines: list[str], n_all: int | None = None) -> list[str]:
    """The first few, of so many in all."""
    n_more = (n_all or len(lines)) - DETAILS_SHOWN
    return lines[:DETAILS_SHOWN] + [f"and {n_more:,} more"] * (n_more > 0)


def is_unfamiliar(estimates: Estimates) -> Array:
    """Which texts have an answer, though they are unlike the known documents."""
    return estimates.unfamiliar & ~estimates.no_evidence


def if_evidence(estimates: Estimates, cells: Sequence[Any]) -> list[Any]:
    """Without evidence an answer is left empty, so that nobody quotes it."""
    return [None if lacks else x for x, lacks in zip(cells, estimates.no_evidence, strict=True)]
