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

from .._base.arguments import (
    BracketWarning,
    NoEvidenceWarning,
    RoundedDateWarning,
    SameWorkWarning,
    StrayDateWarning,
    as_texts,
    check_choice,
)
from .._base.label_arrays import as_groups
from .._base.parallel import with_progress
from .._base.sparse_types import Items
from .._base.types import Dates, Ids, Labels, Table, Texts
from .._base.year_arrays import check_level
from .._contract.dates import DateEstimator
from .._contract.document_estimator import DocumentEstimator
from .._contract.places import PlaceEstimator
from .._dating.extrapolation import thin_covariates
from .._kernel.kernel_estimator import KernelEstimator, leaves_one_out, predict_left_out
from .._results.covariates import Covariates
from .._results.estimates import PlaceEstimates
from .._results.evaluations import CategoryEvaluation, Evaluation
from .._scoring.folds import Fold, Scheme, make_scheme, only_testing
from .estimators import (
    dates_by_ranges,
    gives_std,
    groups_parameter,
    is_pairwise,
    kind_of,
    past_transformers,
)
from .links import Links, as_fitted, indexable, link_documents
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
    undated_covariates: Table | None = None,
    ids: Ids | None = None,
    kind: str = "auto",
    level: float = 0.9,
    within: Sequence[float] | None = None,
    period: float | None = None,
    restored: bool = False,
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
        row numbers, no document is tested while a copy of its text is in training nor, for
        dates and categories, another passage of its work. A number of folds spreads each category
        over them, and a category that has only one work is learnt from but not tested.
    groups : array-like or None
        Each document's archive or cartulary. A group is then held out whole, and the groups are
        passed to an estimator whose `fit` takes them.
    covariates : as in `Dater.fit`, or None
        What else is known of each document. Each fold is fitted and tested with its own rows.
    undated, undated_covariates : as in `Dater.fit`, or None
        Documents without a date, which are passed to `fit` in every fold.
    ids : array-like or None
        What warnings call the documents; by default their positions.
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
    restored : bool
        Also read the restorations of the tested texts, as `Dater.estimate` can.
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
    undated = None if undated is None else as_texts(undated)
    extras = {"undated": undated, "undated_covariates": undated_covariates}
    for name, given in (extras | {"covariates": covariates}).items():
        if given is not None and not has_fit_parameter(estimator, name):
            raise ValueError(f"The fit of {type(estimator).__name__} does not take {name}.")
    if restored and not isinstance(estimator, DocumentEstimator):
        raise ValueError(f"{type(estimator).__name__} does not take restored.")
    task: CategoryTask | NumberTask
    dates, ids = None, None if ids is None else np.array(ids)
    if kind == "category":
        task = CategoryTask(y)
    else:
        y, kind, dates = as_fitted(estimator, y, kind, ids)
        task = NumberTask(y, kind, dates_by_ranges(estimator), level, within, period)
    X = indexable(estimator, X, task.usable)
    codes = None if groups is None else as_groups(groups, len(task.usable))
    usable, _, works = links = link_documents(
        estimator, X, task.usable, codes, ids, dates, task.strata, progress
    )
    known = None if covariates is None else Covariates.read(covariates, len(task.usable))
    extras = {name: given for name, given in extras.items() if given is not None}
    asked = known
    if known is not None and undated_covariates is not None:
        # The tested documents stand in for the undated ones, so a column must help them no more.
        theirs = Covariates.read(undated_covariates, len(undated or ()))
        asked = thin_covariates(known, as_texts(X), theirs)[0]
    experiment = _Experiment(estimator, X, task, codes, level, known, asked, extras, restored)
    scheme = make_scheme(cv, usable, codes, works, task.strata, random_state)
    tested = usable
    if isinstance(task, CategoryTask) and isinstance(cv, int | str):
        measurable = task.measurable(usable, works if codes is None else codes)
        # The paper's split is reproduced as it is.
        tested = usable if cv == "three-way" else measurable
        scheme = only_testing(scheme, tested)
    is_leave_one_out = scheme.name == "leave-one-out"

    with warnings.catch_warnings():
        # The result counts the documents without an answer, and the rest has been said once.
        said = StrayDateWarning, RoundedDateWarning, SameWorkWarning, BracketWarning
        for warning in NoEvidenceWarning, *said:
            warnings.simplefilter("ignore", warning)
        whole, rows = None, np.flatnonzero(usable)
        many = len(rows) > _MOST_REFITS and task.trainable[rows].all()
        if is_leave_one_out and many and leaves_one_out(estimator):
            # One fit answers for every document, with settings from a fold that leaves it out.
            whole = _WholeFit(experiment.fit(rows), rows)
            tuning = make_scheme(_TUNING_FOLDS, usable, None, works, task.strata, random_state)
            scheme = replace(only_testing(tuning, tested), name=scheme.name)
        outcome = experiment.run(scheme, whole, links, "Evaluating" if progress else None)
    if is_leave_one_out or (isinstance(task, CategoryTask) and isinstance(cv, int)):
        baselines = task.left_out_baselines(outcome.rows, works[outcome.rows])
        outcome = replace(outcome, baselines=baselines)
    result = task.score(scheme.name, outcome)
    if isinstance(result, CategoryEvaluation):
        return replace(result, n_single_works=int((usable & ~tested).sum()))
    return result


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
    tested_covariates: Covariates | None
    extras: dict[str, Any]  # for the `fit` of every fold
    restored: bool

    def run(
        self, scheme: Scheme, whole: _WholeFit | None, links: Links, title: str | None
    ) -> Outcome:
        tested = (self._test(fold, whole, links) for fold in scheme.folds)
        parts = list(with_progress(tested, title, scheme.n_folds, lambda _: 1))
        order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        joined: list[Any] = [None if f[0] is None else np.concatenate(f)[order] for f in fields]
        return Outcome(*joined)

    def fit(self, train: np.ndarray, validation: np.ndarray | None = None) -> Any:
        model, extras = clone(self.estimator), _as_argument(self.covariates, train) | self.extras
        groups = () if self.groups is None else self.groups[train]
        if len(np.unique(groups)) > 1 and (name := groups_parameter(model)):
            extras[name] = groups
        if validation is not None and len(validation) and has_fit_parameter(model, "validation"):
            extras["validation"] = self._take(validation, train), self.task.labels(validation)
        model.fit(self._take(train, train), self.task.labels(train), **extras)
        return model

    def _test(self, fold: Fold, whole: _WholeFit | None, links: Links) -> Outcome:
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
        known = _as_argument(self.tested_covariates, test)
        predictions, intervals, found = self._answer(model, queries, known)
        if whole is not None:
            places = np.searchsorted(whole.rows, test)
            left_out = task.shaped(predict_left_out(whole.estimator, places, tuned=model))
            if intervals is not None:
                intervals += (left_out - predictions)[..., None]
            predictions = left_out
        trivial = regions = None
        if isinstance(task, NumberTask) and intervals is not None:
            trivial = np.broadcast_to(task.baseline_interval(train), intervals.shape)
        if isinstance(task, NumberTask) and found is not None:
            regions = task.regions(found, test, train)
        baselines = np.broadcast_to(task.baseline(train), predictions.shape)
        copies = links.copies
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

    def _answer(
        self, model: Any, queries: Any, known: dict[str, Any]
    ) -> tuple[np.ndarray, np.ndarray | None, PlaceEstimates | None]:
        """The predictions, with any intervals or regions, in one pass if the model allows."""
        task, restored = self.task, self.restored
        if isinstance(task, CategoryTask):
            options = known | ({"restored": True} if restored else {})
            return task.shaped(model.predict(queries, **options)), None, None
        inner, texts = past_transformers(getattr(model, "best_estimator_", model), queries)
        if isinstance(inner, PlaceEstimator):
            located = inner.estimate(texts, self.level, restored=restored)
            return task.shaped(located.estimate), None, located if task.has_place else None
        if isinstance(inner, DateEstimator):
            dated = inner._for_known()._estimate(
                inner._wording(texts, restored), self.level, **known
            )
            bounds = np.column_stack([dated.lower, dated.upper])
            return task.shaped(dated.estimate), bounds[:, None], None
        if gives_std(model):
            predictions, spreads = map(task.shaped, model.predict(queries, return_std=True))
            reach = NormalDist().inv_cdf((1 + self.level) / 2) * spreads
            return predictions, np.stack([predictions - reach, predictions + reach], axis=-1), None
        predictions = task.shaped(model.predict(queries, **known))
        if not hasattr(model, "predict_interval"):
            return predictions, None, None
        bounds = np.asarray(model.predict_interval(queries, self.level, **known), dtype=float)
        return predictions, bounds.reshape(len(predictions), -1, 2), None

    def _take(self, rows: np.ndarray, train: np.ndarray) -> Any:
        if not is_pairwise(self.estimator):
            return _safe_indexing(self.X, rows)
        return self.X[np.ix_(rows, train)]


def _as_argument(covariates: Covariates | None, rows: np.ndarray) -> dict[str, Any]:
    return {} if covariates is None else {"covariates": covariates.take(rows).columns()}
