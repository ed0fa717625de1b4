"""Fitting and testing an estimator fold by fold."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from inspect import signature
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from .._base.checks import NoEvidenceWarning, as_texts, check_choice, check_column
from .._base.labels import as_groups, as_numbers
from .._base.parallel import with_progress
from .results import Evaluation
from .splits import Fold, Scheme, make_scheme
from .tasks import CategoryTask, NumberTask, Outcome

# Up to this many documents, leave-one-out always refits.
_MOST_REFITS = 100
_TUNING_FOLDS = 10


def evaluate(
    estimator: Any,
    X: Any,
    y: Any,
    cv: Any = 5,
    *,
    groups: Any = None,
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
        Their labels. Documents whose label is None or NaN are left out.
    cv : int, "loo", "three-way", splitter or list of (train, test)
        A number of shuffled folds; leave-one-out; the paper's split into training, validation
        and test sets; a scikit-learn splitter; or your own row numbers.
    groups : array-like or None
        Each document's archive or cartulary. A group is then held out whole, and the groups are
        passed to an estimator whose `fit` takes them.
    kind : {"auto", "number", "range", "place", "category"}
        What y holds: one or more columns of numbers; earliest and latest values, with NaN for an
        open end; latitude and longitude, after any columns of numbers; or categories. "auto"
        goes by the estimator, and asks where two columns could mean several things.
    level : float
        The level of the intervals, which come from `predict_interval`, or else from
        ``predict(return_std=True)`` and a normal distribution.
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
    if not (isinstance(level, Real) and 0 < level < 1):
        raise ValueError(f"level must lie between 0 and 1; got {level!r}.")
    check_choice("kind", kind, ("auto", "number", "range", "place", "category"))
    kind = _kind_of(estimator, y) if kind == "auto" else kind
    task: CategoryTask | NumberTask
    if kind == "category":
        task = CategoryTask(y)
    else:
        task = NumberTask(y, kind, _dates_by_ranges(estimator), level, within, period)
    codes = None if groups is None else as_groups(groups, len(task.usable))
    trial = _Trial(estimator, _indexable(estimator, X, len(task.usable)), task, codes, level)
    scheme = make_scheme(cv, task.usable, codes, task.strata, random_state)
    leaves_one_out = scheme.name == "leave-one-out"

    with warnings.catch_warnings():
        # The result counts the documents without an answer.
        warnings.simplefilter("ignore", NoEvidenceWarning)
        whole = None
        if leaves_one_out and trial.can_skip_refits():
            scheme = replace(
                make_scheme(_TUNING_FOLDS, task.usable, None, task.strata, random_state),
                name=scheme.name,
            )
            whole = trial.fit(np.flatnonzero(task.usable))
        outcome = trial.run(scheme, whole, "Evaluating" if progress else None)
    if leaves_one_out:
        outcome = replace(outcome, baselines=task.left_out_baselines(outcome.rows))
    return task.score(scheme.name, outcome)


@dataclass(frozen=True)
class _Trial:
    estimator: Any
    X: Any
    task: CategoryTask | NumberTask
    groups: np.ndarray | None
    level: float

    def can_skip_refits(self) -> bool:
        usable, trainable = self.task.usable, self.task.trainable
        offered = getattr(self.estimator, "_leaves_one_out", False)
        return offered and usable.sum() > _MOST_REFITS and np.array_equal(usable, trainable)

    def run(self, scheme: Scheme, whole: Any, title: str | None) -> Outcome:
        tested = (self._test(fold, whole) for fold in scheme.folds)
        parts = list(with_progress(tested, title, scheme.n_folds, lambda _: 1))
        order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        joined: list[Any] = [None if f[0] is None else np.concatenate(f)[order] for f in fields]
        return Outcome(*joined)

    def fit(self, train: np.ndarray, validation: np.ndarray | None = None) -> Any:
        model, extras = clone(self.estimator), {}
        groups = () if self.groups is None else self.groups[train]
        if len(np.unique(groups)) > 1 and (name := _groups_parameter(model)):
            extras[name] = groups
        if validation is not None and len(validation) and has_fit_parameter(model, "validation"):
            extras["validation"] = self._take(validation, train), self.task.labels(validation)
        model.fit(self._take(train, train), self.task.labels(train), **extras)
        return model

    def _test(self, fold: Fold, whole: Any) -> Outcome:
        task, test, trainable = self.task, fold.test, self.task.trainable
        train = fold.train[trainable[fold.train]]
        held = None if fold.validation is None else fold.validation[trainable[fold.validation]]
        if held is not None and isinstance(task, CategoryTask):
            # No setting can find a category that the training part lacks.
            held = held[np.isin(task.strata[held], task.strata[train])]
        model, queries = _past_transformers(self.fit(train, held), self._take(test, train))
        spreads = None
        if isinstance(task, NumberTask) and _gives_std(model):
            predictions, spreads = map(task.shaped, model.predict(queries, return_std=True))
        else:
            predictions = task.shaped(model.predict(queries))
        if whole is not None:
            places = np.searchsorted(np.flatnonzero(task.usable), test)
            predictions = task.shaped(whole._predict_left_out(places, model))

        intervals = trivial = None
        if spreads is not None:
            reach = NormalDist().inv_cdf((1 + self.level) / 2) * spreads
            intervals = np.stack([predictions - reach, predictions + reach], axis=-1)
        if isinstance(task, NumberTask):
            if hasattr(model, "predict_interval"):
                bounds = model.predict_interval(queries, self.level)
                intervals = np.asarray(bounds, dtype=float).reshape(len(test), -1, 2)
            if intervals is not None:
                trivial = np.broadcast_to(task.baseline_interval(train), intervals.shape)
        baselines = np.broadcast_to(task.baseline(train), predictions.shape)
        return Outcome(test, predictions, baselines, intervals, trivial)

    def _take(self, rows: np.ndarray, train: np.ndarray) -> Any:
        if not _is_pairwise(self.estimator):
            return _safe_indexing(self.X, rows)
        return self.X[np.ix_(rows, train)]


def _final_step(estimator: Any) -> Any:
    """The estimator inside any pipelines and parameter searches."""
    if isinstance(estimator, Pipeline):
        return _final_step(estimator[-1])
    searches = hasattr(estimator, "refit") and hasattr(estimator, "estimator")
    return _final_step(estimator.estimator) if searches else estimator


def _past_transformers(model: Any, X: Any) -> tuple[Any, Any]:
    """A pipeline's last step and its input: the pipeline itself would hide its intervals."""
    if not isinstance(model, Pipeline):
        return model, X
    for _, step in model.steps[:-1]:
        X = step.transform(X) if hasattr(step, "transform") else X
    return _past_transformers(model[-1], X)


def _groups_parameter(model: Any) -> str | None:
    """The name under which `fit` takes groups, if it does."""
    if isinstance(model, Pipeline):
        step, last = model.steps[-1]
        name = _groups_parameter(last)
        # With metadata routing, a pipeline refuses parameters addressed to a step.
        return f"{step}__{name}" if name and not get_config()["enable_metadata_routing"] else None
    splits_by_group = get_routing_for_object(getattr(model, "cv", None)).consumes(
        "split", ["groups"]
    )
    searches = _final_step(model) is not model
    return (
        "groups" if has_fit_parameter(model, "groups") or (searches and splits_by_group) else None
    )


def _dates_by_ranges(estimator: Any) -> bool:
    return hasattr(_final_step(estimator), "predict_distribution")


def _gives_std(model: Any) -> bool:
    takes = "return_std" in signature(model.predict).parameters
    return takes and not hasattr(model, "predict_interval")


def _is_pairwise(estimator: Any) -> bool:
    return bool(get_tags(estimator).input_tags.pairwise)


def _kind_of(estimator: Any, y: Any) -> str:
    if is_classifier(estimator):
        return "category"
    if getattr(_final_step(estimator), "spherical", False):
        return "place"
    if as_numbers(y, open_ends=True).shape[1:] != (2,):
        return "number"
    if _dates_by_ranges(estimator):
        return "range"
    raise ValueError(
        "y has two columns. Say what they are: kind='range' (earliest and latest), "
        "kind='place' (latitude and longitude) or kind='number' (two attributes)."
    )


def _indexable(estimator: Any, X: Any, n_labels: int) -> Any:
    if sparse.issparse(X):
        X = X.tocsr()
    elif not hasattr(X, "shape"):
        check_column(X)
        X = list(X)
    if len(getattr(X, "shape", (0,))) == 1 and any(isinstance(item, str) for item in X):
        # Within a fold, a message would give the wrong number for a bad text.
        as_texts(X)
    if _is_pairwise(estimator):
        if isinstance(X, list) and len(X) > 0 and np.ndim(X[0]) == 2:
            X = np.stack(X, axis=-1)
        X = X if sparse.issparse(X) else np.asarray(X)
        if X.ndim < 2 or X.shape[0] != X.shape[1]:
            raise ValueError(f"Precomputed distances must be square; got shape {X.shape}.")
    n_documents = len(X) if isinstance(X, list) else X.shape[0]
    if n_documents != n_labels:
        raise ValueError(f"There are {n_documents:,} documents but {n_labels:,} labels.")
    return X
