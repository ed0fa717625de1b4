"""The contract of the estimators of dates."""

from dataclasses import dataclass
from typing import ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from .._base.arrays import Array
from .._base.checks import as_texts
from .._base.types import Ids, Labels, Numbers, Texts
from .._base.years import as_limits, as_ranges, check_level, is_closed, middles
from .._results.distributions import HALF_YEARS, DateDistributions
from .._results.documents import DatedDocuments
from .._results.estimates import DateEstimates
from .._results.explanations import Outlier
from .._results.validations import DateValidation
from .._scoring.errors import mean
from .documents import dated_documents, usable_rows
from .estimator import N_PARALLELS, DocumentEstimator, Findings, Fit, warn_if_lacking


@dataclass(frozen=True)
class DateFit(Fit):
    documents: DatedDocuments
    cv: DateValidation
    group_cv: DateValidation | None


FitType = TypeVar("FitType", bound=DateFit)


class DateEstimator(RegressorMixin, DocumentEstimator[FitType]):
    """The methods and attributes that `Dater` and `PaperDater` both have.

    Attributes
    ----------
    documents_ : DatedDocuments
        The documents that it learnt from.
    grid_ : ndarray
        The successive years that distributions run over.
    cv_ : DateValidation
        Results for dated documents held out with their copies.
    group_cv_ : DateValidation or None
        The same with each document's whole group held out, if there are two groups or more.
    """

    _LEARNS_FROM_OPEN_RANGES: ClassVar[bool] = True

    def fit(
        self, texts: Texts, years: Numbers, groups: Labels | None = None, ids: Ids | None = None
    ) -> Self:
        """Learn from dated documents. Those without a date or without words are left out.

        Parameters
        ----------
        texts : sequence of str
            The documents.
        years : array-like of shape (n,) or (n, 2)
            Each one's year, or its earliest and latest. BCE is negative. NaN, None or an
            infinity is an open end.
        groups : array-like or None
            Each one's archive or collection.
        ids : array-like or None
            What results call them; by default their positions.
        """
        documents = dated_documents(texts, years, groups, ids, self._LEARNS_FROM_OPEN_RANGES)
        self._state = self._learn(documents)
        return self

    def estimate(
        self, texts: Texts, level: float = 0.9, limits: Numbers | None = None
    ) -> DateEstimates:
        """Everything about the texts' dates, from one pass.

        Parameters
        ----------
        texts : sequence of str
            The texts to date.
        level : float
            The probability of the central interval, between 0 and 1.
        limits : array-like of shape (n, 2) or None
            The earliest and latest year that each text is known to have; NaN or None if open.
        """
        check_level(level)
        texts = as_texts(texts)
        limits = as_limits(limits, len(texts))
        distributions, findings = self._date(texts, N_PARALLELS)
        lower, median, upper = distributions.intervals(level, limits)
        # The corpus says nothing of years outside its grid, so there the limits are all we know.
        outside = distributions.outside_grid(limits)
        lower[outside], upper[outside] = limits[outside].T
        return DateEstimates(
            estimate=median,
            lower=lower,
            upper=upper,
            level=level,
            no_evidence=findings.no_evidence | outside,
            parallels=self.documents_.ids[findings.parallel_rows],
            similarities=findings.similarities,
            _distributions=distributions,
            _limits=limits,
        )

    def predict(self, texts: Texts, limits: Numbers | None = None) -> Array:
        """Each text's median year. Warns of texts without evidence.

        Parameters
        ----------
        texts, limits
            As in `estimate`.
        """
        result = self.estimate(texts, limits=limits)
        warn_if_lacking(result.no_evidence)
        return result.estimate

    def predict_interval(
        self, texts: Texts, level: float = 0.9, limits: Numbers | None = None
    ) -> Array:
        """The ends of each text's central interval, as an array of shape (n, 2).

        Parameters
        ----------
        texts, level, limits
            As in `estimate`.
        """
        result = self.estimate(texts, level, limits)
        warn_if_lacking(result.no_evidence)
        return np.column_stack([result.lower, result.upper])

    def predict_distribution(self, texts: Texts, limits: Numbers | None = None) -> Array:
        """The probability of each year of `grid_`, with one row for each text.

        Parameters
        ----------
        texts, limits
            As in `estimate`.
        """
        result = self.estimate(texts, limits=limits)
        warn_if_lacking(result.no_evidence)
        return result.probabilities

    def score(self, X: Texts, y: Numbers, sample_weight: ArrayLike | None = None) -> float:
        """R² of the estimates against the years, or against the middles of the ranges.

        Texts without words are left out, and so are dates that are missing or have an open end.
        An estimate of NaN counts as the mean of the training years.

        Parameters
        ----------
        X, y
            Texts and their years, as in `fit`.
        sample_weight : array-like or None
            How much each document counts.
        """
        texts, ranges = as_texts(X), as_ranges(y, "y")
        if not len(rows := usable_rows(texts, is_closed(ranges))):
            raise ValueError("A score needs texts with words whose dates have both their ends.")
        estimates = self.estimate([texts[row] for row in rows]).estimate
        estimates[np.isnan(estimates)] = mean(middles(self.documents_.ranges))
        weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
        return float(r2_score(middles(ranges[rows]), estimates, sample_weight=weights))

    def outliers(self, level: float = 0.99) -> list[Outlier]:
        """The dated documents whose text disagrees with their date, the least likely first.

        Parameters
        ----------
        level : float
            A document is listed if its stated range lies wholly outside the interval at this
            level that the other documents give it.
        """
        check_level(level)
        documents, distributions = self.documents_, self._date_held_out()
        before_start, before_end = distributions.below(documents.ranges + HALF_YEARS).T
        tails = 2 * np.minimum(before_end, 1 - before_start)
        rows = np.argsort(tails, kind="stable")[: np.count_nonzero(tails < 1 - level)]
        found = distributions[rows].intervals(level)
        return [
            Outlier(
                **documents.record(row),
                estimate=found.median.item(place),
                lower=found.lower.item(place),
                upper=found.upper.item(place),
                probability=tails.item(row),
            )
            for place, row in enumerate(rows.tolist())
        ]

    @property
    def documents_(self) -> DatedDocuments:
        return self._fitted.documents

    @property
    def grid_(self) -> Array:
        raise NotImplementedError

    @property
    def cv_(self) -> DateValidation:
        return self._fitted.cv

    @property
    def group_cv_(self) -> DateValidation | None:
        return self._fitted.group_cv

    def _learn(self, documents: DatedDocuments) -> FitType:
        raise NotImplementedError

    def _date(self, texts: list[str], n_parallels: int) -> tuple[DateDistributions, Findings]:
        raise NotImplementedError

    def _date_held_out(self) -> DateDistributions:
        """The distribution of each of `documents_`, found without it and its copies."""
        raise NotImplementedError

    def _find(self, texts: list[str], n_parallels: int) -> Findings:
        return self._date(texts, n_parallels)[1]
