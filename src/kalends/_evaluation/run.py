"""Fitting and testing an estimator fold by fold."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from .._base.checks import NoEvidenceWarning, StrayDateWarning, as_texts, check_choice
from .._base.labels import as_groups
from .._base.parallel import with_progress
from .._base.places import as_places
from .._base.sparse_types import Items
from .._base.types import Dates, Labels, Table, Texts
from .._base.years import check_level
from .._kernel.estimator import KernelEstimator, leaves_one_out, predict_left_out
from .._results.covariates import Covariates
from .._results.evaluations import Evaluation
from .._scoring.folds import Fold, Scheme, make_scheme
from .dates import years_to_test
from .documents import indexable, usable_and_copies
from .estimators import (
    dates_by_ranges,
    gives_regions,
    gives_std,
    groups_parameter,
    is_pairwise,
    kind_of,
    past_transformers,
)
from .tasks import CategoryTask, NumberTask, Outcome

# Up to this many documents, leave-one-out always refits. Above it, kernel estimators need not.
_MOST_REFITS = 100
_TUNING_FOLDS = 10


class Splitter(Protocol):
    """As scikit-learn's cross-validators."""

    def split(
        self, X: ArrayLike, y: ArrayLike | None, groups: ArrayLike | None
    ) -> Iterable[tuple[ArrayLike, ArrayLike]]: ...


def evaluate(
    estimator: BaseEstimator,
    X: Items,
    y: Dates | Labels,
    cv: int | str | Splitter | Iterable[tuple[ArrayLike, ArrayLike]] = 5,
    *,
    groups: Labels | None = None,
    covariates: Table | None = None,
    undated: Texts | None = None,
    kind: str = "auto",
    level: float = 0.9,
    within: Sequence[float] | None = None,
    period: float | None = None,
    random_state: int | None = 0,
    progress: bool = True,
) -> Evaluation:
    """Measure an estimator on documents that it was not fitted to, beside the trivial baseline.

    Parameters
    ----------
    estimator : estimator
        Any that follows scikit-learn's conventions. Clones are fitted; it is left as it is.
    X : texts or whatever else the estimator takes
        The documents.
    y : array-like
        Their labels. Documents whose label is None or NaN are left out, and so are texts without
        words. For `Dater` and `PaperDater`, so are stray dates such as 9999, with one warning.
    cv : int, "loo", "three-way", splitter or list of (train, test)
        A number of shuffled folds; leave-one-out; the paper's split into training, validation
        and test sets; a scikit-learn splitter; or your own row numbers. Except with your own
        row numbers, no document is tested while a copy of its text is in training.
    groups : array-like or None
        Each document's archive or cartulary. A group is then held out whole, and the groups are
        passed to an estimator whose `fit` takes them.
    covariates : as in `Dater.fit`, or None
        What else is known of each document. Each fold is fitted and tested with its own rows.
    undated : sequence of str or None
        Documents without a date, which are passed to `fit` in every fold.
    kind : {"auto", "number", "range", "place", "category"}
        What y holds: one or more columns of numbers; earliest and latest values, with NaN for an
        open end; latitude and longitude, after any columns of numbers; or categories. "auto"
        goes by the estimator, and asks where two columns could mean several things.
    level : float
        The level of the intervals, which come from `predict_interval`, or else from
        ``predict(return_std=True)`` and a normal distribution; or of a `Locator`'s regions.
    within : list of float or None
        Report the share of errors up to each limit. By default 10 and 25, or 25 and 100 km.
    period : float or None
        The width of the periods that errors are broken down by. By default a round number.
    random_state : int or None
        Seeds the shuffling.
    progress : bool
        Show a bar during long work, in a terminal or notebook.

    Returns
    -------
    NumberEvaluation, JointEvaluation or CategoryEvaluation
        Print it for tables, or read `mean_error`, `accuracy`, `baseline` and the like.
    """
    check_level(level)
    check_choice("kind", kind, ("auto", "number", "range", "place", "category"))
    kind = kind_of(estimator, y) if kind == "auto" else kind
    for name, given in {"covariates": covariates, "undated": undated}.items():
        if given is not None and not has_fit_parameter(estimator, name):
            raise ValueError(f"The fit of {type(estimator).__name__} does not take {name}.")
    task: CategoryTask | NumberTask
    if kind == "category":
        task = CategoryTask(y)
    else:
        y = as_places(y, "y") if gives_regions(estimator) else years_to_test(estimator, y)
        task = NumberTask(y, kind, dates_by_ranges(estimator), level, within, period)
    X = indexable(estimator, X, len(task.usable))
    codes = None if groups is None else as_groups(groups, len(task.usable))
    usable, copies = usable_and_copies(estimator, X, task.usable, progress)
    known = None if covariates is None else Covariates.read(covariates, len(task.usable))
    undated = None if undated is None else as_texts(undated)
    experiment = _Experiment(estimator, X, task, codes, level, known, undated)
    scheme = make_scheme(cv, usable, codes, copies, task.strata, random_state)
    if isinstance(task, CategoryTask) and isinstance(cv, int | str):
        task.check_measurable(np.flatnonzero(usable), copies if codes is None else codes)
    is_leave_one_out = scheme.name == "leave-one-out"

    with warnings.catch_warnings():
        # The result counts the documents without an answer.
        warnings.simplefilter("ignore", NoEvidenceWarning)
        warnings.simplefilter("ignore", StrayDateWarning)  # `years_to_test` has given it.
        whole, rows = None, np.flatnonzero(usable)
        many = len(rows) > _MOST_REFITS and task.trainable[rows].all()
        if is_leave_one_out and many and leaves_one_out(estimator):
            # One fit answers for every document, with settings from a fold that leaves it out.
            whole = _WholeFit(experiment.fit(rows), rows)
            tuning = make_scheme(_TUNING_FOLDS, usable, None, copies, task.strata, random_state)
            scheme = replace(tuning, name=scheme.name)
        outcome = experiment.run(scheme, whole, copies, "Evaluating" if progress else None)
    if is_leave_one_out:
        baselines = task.left_out_baselines(outcome.rows, copies[outcome.rows])
        outcome = replace(outcome, baselines=baselines)
    return task.score(scheme.name, outcome)


class _WholeFit(NamedTuple):
    estimator: KernelEstimator
    rows: np.ndarray


@dataclass(frozen=True)
class _Experiment:
    estimator: Any
    X: Any
    task: CategoryTask | NumberTask
    groups: np.ndarray | None
    level: float
    covariates: Covariates | None
    undated: list[str] | None

    def run(
        self, scheme: Scheme, whole: _WholeFit | None, copies: np.ndarray, title: str | None
    ) -> Outcome:
        tested = (self._test(fold, whole, copies) for fold in scheme.folds)
        parts = list(with_progress(tested, title, scheme.n_folds, lambda _: 1))
        order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        joined: list[Any] = [None if f[0] is None else np.concatenate(f)[order] for f in fields]
        return Outcome(*joined)

    def fit(self, train: np.ndarray, validation: np.ndarray | None = None) -> Any:
        model, extras = clone(self.estimator), self._covariates_of(train)
        if self.undated is not None:
            extras["undated"] = self.undated
        groups = () if self.groups is None else self.groups[train]
        if len(np.unique(groups)) > 1 and (name := groups_parameter(model)):
            extras[name] = groups
        if validation is not None and len(validation) and has_fit_parameter(model, "validation"):
            extras["validation"] = self._take(validation, train), self.task.labels(validation)
        model.fit(self._take(train, train), self.task.labels(train), **extras)
        return model

    def _test(self, fold: Fold, whole: _WholeFit | None, copies: np.ndarray) -> Outcome:
        task, test, trainable = self.task, fold.test, self.task.trainable
        train = fold.train[trainable[fold.train]]
        if not len(train):
            raise ValueError(
                "A fold has nothing to learn from once its tested documents and their copies are "
                "held out. Do two groups hold the same texts?"
            )
        held = None if fold.validation is None else fold.validation[trainable[fold.validation]]
        if held is not None and isinstance(task, CategoryTask):
            # No setting can find a category that the training part lacks.
            held = held[np.isin(task.strata[held], task.strata[train])]
        model, queries = past_transformers(self.fit(train, held), self._take(test, train))
        spreads, known = None, self._covariates_of(test)
        if isinstance(task, NumberTask) and gives_std(model):
            predictions, spreads = map(task.shaped, model.predict(queries, return_std=True))
        else:
            predictions = task.shaped(model.predict(queries, **known))
        if whole is not None:
            places = np.searchsorted(whole.rows, test)
            predictions = task.shaped(predict_left_out(whole.estimator, places, tuned=model))

        intervals = trivial = None
        if spreads is not None:
            reach = NormalDist().inv_cdf((1 + self.level) / 2) * spreads
            intervals = np.stack([predictions - reach, predictions + reach], axis=-1)
        if isinstance(task, NumberTask):
            if hasattr(model, "predict_interval"):
                bounds = model.predict_interval(queries, self.level, **known)
                intervals = np.asarray(bounds, dtype=float).reshape(len(test), -1, 2)
            if intervals is not None:
                trivial = np.broadcast_to(task.baseline_interval(train), intervals.shape)
        regions = None
        if isinstance(task, NumberTask) and task.has_place and gives_regions(model):
            locator, texts = past_transformers(getattr(model, "best_estimator_", model), queries)
            found = locator.estimate(texts, self.level, **known)
            regions = task.regions(found, test, train)
        baselines = np.broadcast_to(task.baseline(train), predictions.shape)
        copied, leaked = np.bincount(copies)[copies[test]] > 1, np.isin(copies[test], copies[train])
        return Outcome(
            rows=test,
            predictions=predictions,
            baselines=baselines,
            intervals=intervals,
            baseline_intervals=trivial,
            has_copy=copied,
            had_copy_in_training=leaked,
            regions=regions,
        )

    def _covariates_of(self, rows: np.ndarray) -> dict[str, Any]:
        known = self.covariates
        return {} if known is None else {"covariates": known.take(rows).columns()}

    def _take(self, rows: np.ndarray, train: np.ndarray) -> Any:
        if not is_pairwise(self.estimator):
            return _safe_indexing(self.X, rows)
        return self.X[np.ix_(rows, train)]
