"""What a corpus records of one kind of answer, and how an estimator is fitted and tested on it."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from .._base.arguments import has_words
from .._base.arrays import Array
from .._base.plurals import counted
from .._evaluation.run import evaluate
from .._io.corpus import Corpus
from .._io.limits_table import LimitsTable
from .._io.table import Problem
from .._results.units import Unit, Years
from .._text.notation import NotationChoice
from .folds import folds_testing
from .query import Query
from .target import Columns, Model, PlaceNames, Statement, Target

# Each fold must leave two documents to learn from.
_LEAST_TO_TEST = 4


@dataclass(frozen=True)
class Choices:
    """What to learn from a corpus, and how, under the names of the commands' options."""

    label: str | None = None
    kind: Literal["numbers", "categories"] | None = None
    unknown: Sequence[str] = ()
    places: bool = False
    coordinates: Mapping[str, str] = field(default_factory=dict)
    names: str | None = None
    wider_than: int | None = None
    using: Sequence[str] = ()
    group: str | None = None
    method: str | None = None
    level: float = 0.9
    notation: NotationChoice | None = None
    restored: bool = False
    learn_stated: bool | None = None
    limits_table: LimitsTable | None = None


@dataclass(frozen=True)
class Records:
    """The documents of a corpus that can be learnt from, and those that are to be estimated."""

    corpus: Corpus
    choices: Choices
    known_rows: Array
    answers: Array  # of the known rows, as `fit` takes them
    wanted_rows: Array
    unit: Unit = field(default_factory=Years)
    place_names: PlaceNames = field(default_factory=dict)
    notes: Sequence[str] = ()  # how the records were read
    problems: Sequence[Problem] = ()  # what reading them found wrong
    n_unreadable: int = 0
    n_joined: int = 0  # the last documents, which came from a further source
    remarks: Sequence[str] = ()  # what a reader of the results must know of the records

    target_type: ClassVar[type[Target]]
    # What `evaluate` calls this kind.
    task: ClassVar[str]

    def join(self, more: Corpus) -> Self:
        """With further documents to estimate, whatever they record."""
        rows = np.append(self.wanted_rows, len(self.corpus) + np.arange(len(more)))
        return replace(self, corpus=self.corpus.join(more), wanted_rows=rows, n_joined=len(more))

    def completed(self, rejected: Sequence[int] = ()) -> Self:
        """The records as they are learnt from, once all the documents are there.

        Nothing is learnt from the rows whose estimates the user has `rejected`.
        """
        return self

    def describe(self, target: Target) -> Iterator[Statement]:
        """What a fit shows of the records, beyond what the model says of itself."""
        yield from ()

    def table(self, target: Target, columns: Columns) -> tuple[Columns, Corpus]:
        """The table of results and its documents, from the columns of the wanted ones."""
        return columns, self.wanted

    @property
    def wanted(self) -> Corpus:
        return self.corpus.select(self.wanted_rows)

    def query(self, target: Target, limits: bool = True) -> Query:
        """The wanted documents. Whatever they record of their date is a limit, if any is wanted."""
        query = target.query(self.corpus).take(self.wanted_rows)
        return replace(query, limits=query.ranges if limits else np.full_like(query.ranges, np.nan))

    def fit(self, **extras: Any) -> Target:
        known = self._checked()
        extras |= self._extras()
        model = self._chosen_estimator().fit(known.texts, self.answers, ids=known.ids, **extras)
        choices = self.choices
        target = self.target_type(
            model, choices.level, {}, choices.group, choices.restored, choices.limits_table
        )
        return self.adopt(target)

    def adopt(self, target: Target) -> Target:
        """A target with what no model keeps: the places' names, and which answers were accepted."""
        named = replace(target, place_names=self.place_names)
        return named.without_scoring_accepted(self.corpus, self.choices.label)

    def evaluate(self, folds: int) -> Any:
        """The result's rows count among `known_rows`."""
        known = self._checked()
        if (n := has_words(known.texts).sum()) < _LEAST_TO_TEST:
            raise ValueError(
                f"At least {_LEAST_TO_TEST} texts with a known answer are needed; found {n}."
            )
        options = self._extras()
        options.update(kind=self.task, level=self.choices.level, within=self.error_limits)
        options.update(restored=self.choices.restored)
        given = self._chosen_estimator(), known.texts, self.answers
        if not (is_accepted := self.is_accepted).any():
            return evaluate(*given, folds, ids=known.ids, **options)
        cv, fields = folds_testing(~is_accepted, folds, *given, self.task, options.get("groups"))
        return replace(evaluate(*given, cv, ids=known.ids, **options), **fields)

    @property
    def is_accepted(self) -> Array:
        """Which of the `known_rows` hold accepted estimates, and so must not be scored."""
        return self.target_type.is_accepted(self.corpus, self.choices.label)[self.known_rows]

    @property
    def error_limits(self) -> list[float] | None:
        """The errors whose shares an evaluation gives, unless they are its usual ones."""
        return None

    def tested_columns(self, result: Any) -> Columns:
        """The held-out answers of an evaluation, for a table."""
        raise NotImplementedError

    def _estimator(self) -> Model:
        raise NotImplementedError

    def _chosen_estimator(self) -> Model:
        return self._estimator().set_params(notation=self.choices.notation or "auto")

    def _extras(self) -> dict[str, Any]:
        """The further arguments that `fit` and `evaluate` share."""
        if (group := self.choices.group) is None:
            return {}
        return {"groups": np.array(self.corpus.labels(group), object)[self.known_rows]}

    def _checked(self) -> Corpus:
        """The known documents, after a warning of each likely mistake among them."""
        known = self.corpus.select(self.known_rows)
        usable = has_words(known.texts)
        doubts = self._doubts(known.select(usable), self.answers[usable])
        if n_empty := int((~usable).sum()):
            documents = counted(n_empty, f"{self.target_type.known} document")
            doubts.append(f"Left out {documents} without any words.")
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=3)
        return known

    def _doubts(self, known: Corpus, answers: Array) -> list[str]:
        return []
