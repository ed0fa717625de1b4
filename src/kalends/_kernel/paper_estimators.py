"""The paper's estimators with the methods of Dater and Attributor, for tables and reports."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import ndtr
from scipy.stats import truncnorm

from .._base.arrays import Array
from .._base.checks import NoEvidenceWarning, as_texts
from .._base.labels import as_categories, as_groups
from .._base.years import as_limits, as_ranges, check_level, widest_precise
from .._ensemble.passages import Words, shared_passages
from .._ensemble.results import (
    DateValidation,
    Explanation,
    LabelEstimates,
    LabelValidation,
    Parallel,
)
from .._evaluation import evaluate
from .._storage import Storable
from .classifier import KernelClassifier
from .regressor import KernelRegressor

_N_PARALLELS = 10
# Neighbours that all agree give s(i) = 0, which no normal distribution has.
_LEAST_SPREAD = 0.1
# With fewer, a fold of cross-validation could be left with nothing to learn from.
_LEAST_DOCUMENTS = 5


@dataclass(frozen=True, eq=False)
class PaperEstimates:
    """As the result of `Dater.estimate`, with a normal distribution of width s(i) for each text."""

    estimate: Array
    lower: Array
    upper: Array
    level: float
    no_evidence: Array
    parallels: Array
    similarities: Array
    grid: Array
    _means: Array
    _spreads: Array
    _cuts: Array  # the limits, in units of s(i) from the mean

    def __len__(self) -> int:
        return len(self.estimate)

    @cached_property
    def probabilities(self) -> Array:
        edges = np.append(self.grid - 0.5, self.grid[-1] + 0.5)
        edges = np.clip((edges - self._means) / self._spreads, self._cuts[:, :1], self._cuts[:, 1:])
        shares = np.nan_to_num(np.diff(ndtr(edges)))
        return shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)


class _PaperEstimator(Storable):
    estimator_: Any

    def explain_all(self, texts: Any, n_parallels: int = 5) -> list[Explanation]:
        """Each text's nearest documents, with the passages shared. There are no phrases.

        Parameters
        ----------
        texts : sequence of str
            The texts to explain.
        n_parallels : int
            How many to give for each, at most.
        """
        texts = as_texts(texts)
        rows, similarities = self._nearest(texts, n_parallels)
        explanations = []
        for text, *found in zip(texts, rows.tolist(), similarities.tolist(), strict=True):
            words = Words(text)
            parallels = [
                self._parallel(words, *pair) for pair in zip(*found, strict=True) if pair[1]
            ]
            explanations.append(Explanation(parallels, [], not parallels))
        return explanations

    def _parallel(self, words: Words, row: int, similarity: float) -> Parallel:
        passages = shared_passages(words, Words(self._texts[row]))
        known = self._label_of(row)
        return Parallel(self._ids.item(row), similarity, self._texts[row], passages, **known)

    def _label_of(self, row: int) -> dict[str, Any]:
        raise NotImplementedError

    def _validate(self, labels: Array, groups: Array | None) -> Any:
        raise NotImplementedError

    def _learn(self, texts: Any, labels: Array, known: Array, groups: Any, ids: Any) -> None:
        """`labels` are those of the texts marked as `known`."""
        texts = as_texts(texts)
        ids = np.arange(len(texts)) if ids is None else np.array(ids)
        if not len(texts) == len(known) == len(ids):
            raise ValueError("There must be as many labels and ids as texts.")
        if len(labels) < _LEAST_DOCUMENTS:
            raise ValueError(
                f"The paper's method needs at least {_LEAST_DOCUMENTS} documents to learn from; "
                f"there are {len(labels)}."
            )
        codes = None if groups is None else as_groups(groups, len(texts))[known]
        self._texts, self._ids = [texts[row] for row in np.flatnonzero(known)], ids[known]
        self.estimator_.fit(self._texts, labels)
        self.cv_ = self._validate(labels, None)
        self.group_cv_ = (
            self._validate(labels, codes) if codes is not None and np.ptp(codes) else None
        )

    def _nearest(self, texts: list[str], count: int) -> tuple[Array, Array]:
        (index,) = self.estimator_._space.indexes
        distances, rows = index.kneighbors(texts, min(count, len(self._texts)))
        return rows, 1 - distances

    def _check_loaded(self) -> None:
        if not len(self._texts) == len(self._ids) == len(self.estimator_._space):
            raise ValueError("its texts and ids differ in number")


class PaperDater(_PaperEstimator):
    """`KernelRegressor` at its defaults, keeping the documents so that it can cite them.

    Attributes
    ----------
    estimator_ : KernelRegressor
        Fitted to the middle of each range.
    cv_, group_cv_
        As in `Dater`, from five folds.
    """

    def fit(self, texts: Any, years: Any, groups: Any = None, ids: Any = None) -> Self:
        """Learn from the documents whose date has both its ends.

        Parameters
        ----------
        texts, years, groups, ids
            As in `Dater.fit`.
        """
        ranges = as_ranges(years, "years")
        dated = np.asarray(np.isfinite(ranges).all(axis=1))
        self._ranges, self.estimator_ = ranges[dated], KernelRegressor()
        self._learn(texts, self._ranges.mean(axis=1), dated, groups, ids)
        return self

    def estimate(self, texts: Any, level: float = 0.9, limits: Any = None) -> PaperEstimates:
        """Each text's date, or NaN where there is no evidence.

        Parameters
        ----------
        texts, level, limits
            As in `Dater.estimate`.
        """
        check_level(level)
        texts = as_texts(texts)
        limits = as_limits(limits, len(texts))
        with warnings.catch_warnings(action="ignore", category=NoEvidenceWarning):
            years, spreads = self.estimator_.predict(texts, return_std=True)
        rows, similarities = self._nearest(texts, _N_PARALLELS)
        margin = 1 + np.ptp(self._ranges) / 4
        grid = np.arange(round(self._ranges.min() - margin), round(self._ranges.max() + margin) + 1)
        years[(limits[:, 1] < grid[0]) | (limits[:, 0] > grid[-1])] = np.nan
        years, spreads = years[:, None], np.fmax(spreads, _LEAST_SPREAD)[:, None]
        # Year y is the stretch from y - 1/2 to y + 1/2.
        cuts = (limits + np.array([-0.5, 0.5]) - years) / spreads
        normal = truncnorm(cuts[:, :1], cuts[:, 1:], years, spreads)
        shares = 0.5 + np.array([0, -level, level]) / 2
        middle, lower, upper = np.clip(normal.ppf(shares).T, *limits.T)
        evidence = np.isnan(middle), self._ids[rows], similarities
        return PaperEstimates(middle, lower, upper, level, *evidence, grid, years, spreads, cuts)

    def _validate(self, labels: Array, groups: Array | None) -> DateValidation:
        tested: Any = evaluate(self.estimator_, self._texts, labels, groups=groups)
        widths, (lower, upper) = np.ptp(self._ranges, axis=1), tested.intervals.T
        precise = widths <= widest_precise(self._ranges)
        years = np.where(np.isnan(tested.predictions), labels.mean(), tested.predictions)
        return DateValidation(
            mean_error=float(tested.errors[precise].mean()),
            median_error=float(np.median(tested.errors[precise])),
            coverage=float(((lower <= labels) & (labels <= upper))[precise].mean()),
            median_width=float(
                np.median(np.nan_to_num(upper - lower, nan=np.ptp(labels))[precise])
            ),
            mean_distance=float(np.abs(years - np.clip(years, *self._ranges.T)).mean()),
            ids=self._ids,
            predictions=tested.predictions,
            lower=lower.copy(),
            upper=upper.copy(),
            precise=precise,
        )

    def _label_of(self, row: int) -> dict[str, Any]:
        return dict(zip(("earliest", "latest"), self._ranges[row].tolist(), strict=True))


class PaperAttributor(_PaperEstimator):
    """`KernelClassifier` at its defaults, keeping the documents so that it can cite them.

    Attributes
    ----------
    estimator_ : KernelClassifier
    classes_, cv_, group_cv_
        As in `Attributor`, from five folds, and without probabilities in the last two.
    """

    def fit(self, texts: Any, labels: Any, groups: Any = None, ids: Any = None) -> Self:
        """Learn from the labelled documents.

        Parameters
        ----------
        texts, labels, groups, ids
            As in `Attributor.fit`.
        """
        self.classes_, codes = as_categories(labels, "labels")
        self._codes, self.estimator_ = codes[codes >= 0], KernelClassifier()
        self._learn(texts, self.classes_[self._codes], codes >= 0, groups, ids)
        return self

    def estimate(self, texts: Any) -> LabelEstimates:
        """Each text's label, and the labels' shares of the kernel weight.

        Parameters
        ----------
        texts : sequence of str
            The texts to attribute.
        """
        texts = as_texts(texts)
        with warnings.catch_warnings(action="ignore", category=NoEvidenceWarning):
            shares = self.estimator_.predict_proba(texts)
        lacking = np.isnan(shares).any(axis=1)
        rows, similarities = self._nearest(texts, _N_PARALLELS)
        return LabelEstimates(
            label=self.classes_[shares.argmax(axis=1)],
            probability=shares.max(axis=1),
            none_of_these=lacking,
            no_evidence=lacking,
            parallels=self._ids[rows],
            similarities=similarities,
            classes=self.classes_,
            probabilities=shares,
        )

    def _validate(self, labels: Array, groups: Array | None) -> LabelValidation | None:
        try:
            tested: Any = evaluate(self.estimator_, self._texts, labels, groups=groups)
        except ValueError:  # A fold was left with only one label.
            return None
        return LabelValidation(
            accuracy=tested.accuracy,
            balanced_accuracy=tested.balanced_accuracy,
            log_loss=np.nan,
            ids=self._ids,
            predictions=tested.predictions,
            probability=np.full(len(labels), np.nan),
        )

    def _label_of(self, row: int) -> dict[str, Any]:
        return {"label": self.classes_.item(self._codes[row])}
