"""The contract of the estimators of dates."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from .._base.arguments import as_texts, check_count, has_words
from .._base.arrays import Array
from .._base.types import Dates, Ids, Label, Labels, Table, Texts
from .._base.year_arrays import as_dates, as_limits, check_level, is_closed, middles
from .._results.covariates import Covariates
from .._results.distributions import DateDistributions
from .._results.documents import DatedDocuments
from .._results.estimates import DateEstimates
from .._results.explanations import Explanation, Outlier
from .._results.rolling import RollingDates
from .._results.units import unit_of
from .._results.validations import DateValidation
from .._scoring.error_figures import mean
from .._scoring.validation import VALIDATION_LEVEL
from .document_estimator import (
    FRAGILE_MOVE,
    N_PARALLELS,
    DocumentEstimator,
    Findings,
    Fit,
    Omitted,
    Outdated,
    as_one_text,
    warn_if_lacking,
)
from .given_texts import GivenTexts, dated_documents, find_works, scored_rows
from .rolling_kinds import date_changes

# Limits conflict with the wording if they lie wholly outside its central 95% interval.
CONFLICT_PROBABILITY = 0.05


@dataclass(frozen=True)
class DateFit(Fit):
    documents: DatedDocuments
    cv: DateValidation
    group_cv: DateValidation | None


class Dated(NamedTuple):
    """What a method finds out about some texts' dates, before any limits are applied."""

    distributions: DateDistributions
    expected_errors: Callable[[Array], Array]  # from the texts' limits
    findings: Findings
    # From the texts' limits, their estimates without their nearest documents, if that was asked.
    omitted: Callable[[Array], Omitted] | None = None


FitType = TypeVar("FitType", bound=DateFit)


class DateEstimator(RegressorMixin, DocumentEstimator[FitType]):
    """The methods and attributes that `Dater` and `PaperDater` both have.

    Attributes
    ----------
    documents_ : DatedDocuments
        The documents that it learnt from.
    notation_ : {"leiden", "plain"}
        How it reads brackets.
    grid_ : ndarray
        The successive years that distributions run over.
    covariate_names_ : list of str
        The columns that it was given as `covariates`.
    shifts_ : list of Shift
        How the `undated` texts differ from the dated ones. It is empty if they do not.
    cv_ : DateValidation
        Results for dated documents, each held out with its copies and the rest of its work.
    group_cv_ : DateValidation or None
        The same with each document's whole group held out, if there are two groups or more.
    """

    _LEARNS_FROM_OPEN_RANGES: ClassVar[bool] = True

    def fit(
        self,
        texts: Texts,
        years: Dates,
        groups: Labels | None = None,
        ids: Ids | None = None,
        covariates: Table | None = None,
        undated: Texts | None = None,
        undated_covariates: Table | None = None,
    ) -> Self:
        """Learn from dated documents. Those without a date or without words are left out.

        Parameters
        ----------
        texts : sequence of str
            The documents.
        years : array-like of shape (n,) or (n, 2)
            Each one's year, or its earliest and latest. BCE is negative. NaN, None or an
            infinity is an open end. A corpus of about 40 years or less is dated by the day if it is
            given calendar dates, or years with fractions; results are then years with fractions.
        groups : array-like or None
            Each one's archive or collection, or the document that it is a passage of.
        ids : array-like or None
            What results call them; by default their positions.
        covariates : data frame, mapping of names to columns, array or None
            What else is known of each document, such as its archive, its type or the latitude and
            longitude of its find-spot. Values may be missing. Only `Dater` takes them.
        undated : sequence of str or None
            Documents of the same kind that have no date, such as those to be dated. They link the
            dated ones, and are tested for `shifts_`. `PaperDater` ignores them.
        undated_covariates : as `covariates`, or None
            Those of the `undated` documents, which show how far each column will be of use. By
            default, those of the `texts` that have no date show it.

        Warns
        -----
        StrayDateWarning
            If some years lie far from all the others, as 9999 would. They are not used.
        RoundedDateWarning
            If years are rounded to steps. Each is read as the whole step around it.
        SameWorkWarning
            If documents are evidently passages of one work. They are held out together.
        """
        read = GivenTexts.read(texts, undated, self.notation, ids)
        texts, undated = read.surviving, read.others
        documents, rows = dated_documents(
            texts,
            years,
            groups,
            ids,
            self.n_jobs,
            self._LEARNS_FROM_OPEN_RANGES,
            self._given_step(),
        )
        documents = replace(documents, works=find_works(documents, self._read, self.n_jobs))
        given = Covariates.read(covariates, len(texts))
        if undated_covariates is None:
            theirs = given.take(np.setdiff1d(np.flatnonzero(has_words(texts)), rows))
        else:
            theirs = Covariates.read(undated_covariates, len(undated))
        self._state = self._learn(
            read.as_written(documents, rows), given.take(rows), undated, theirs
        )
        return self

    def estimate(
        self,
        texts: Texts,
        level: float = 0.9,
        limits: Dates | None = None,
        covariates: Table | None = None,
        *,
        restored: bool = False,
    ) -> DateEstimates:
        """Everything about the texts' dates, from one pass.

        Parameters
        ----------
        texts : sequence of str
            The texts to date. A text's answer does not depend on the others.
        level : float
            The probability of the central interval, between 0 and 1.
        limits : array-like of shape (n, 2) or None
            The earliest and latest year that each text is known to have; NaN or None if open.
        covariates : as in `fit`, or None
            What else is known of each text. A column that is left out counts as missing.
        restored : bool
            Also read the letters that an editor has restored, which often rest on the answer.
        """
        return self._estimate(self._wording(texts, restored), level, limits, covariates, True)

    def _estimate(
        self,
        texts: list[str],
        level: float = VALIDATION_LEVEL,
        limits: Dates | None = None,
        covariates: Table | None = None,
        omitting: bool = False,
    ) -> DateEstimates:
        """Callers that do not show `fragile` spare the time of `omitting`."""
        check_level(level)
        limits = as_limits(limits, len(texts), self.documents_.step)
        known = self._read_covariates(covariates, len(texts))
        dated = self._date(texts, N_PARALLELS, known, omitting)
        distributions, findings = dated.distributions, dated.findings
        lower, median, upper = distributions.intervals(level, limits)
        lower[findings.no_evidence] = upper[findings.no_evidence] = np.nan
        # The corpus says nothing of years outside its period, so there the limits are all we know.
        outside = distributions.outside_period(limits)
        lower[outside], upper[outside] = limits[outside].T
        unlikely = distributions.tail_probabilities(limits) < CONFLICT_PROBABILITY
        if unlikely.any():  # A calibrated interval can reach further, or be open.
            wide = distributions.intervals(1 - CONFLICT_PROBABILITY)
            unlikely &= outside | (limits[:, 1] < wide.lower) | (limits[:, 0] > wide.upper)
        no_evidence = findings.no_evidence | outside
        omitted = dated.omitted(limits) if dated.omitted else Omitted(median, no_evidence)
        errors = np.where(outside, np.nan, dated.expected_errors(limits))
        moved = np.abs(omitted.answers - median) > FRAGILE_MOVE * errors + self.documents_.step
        moved |= (omitted.answers < lower) | (omitted.answers > upper)
        return DateEstimates(
            estimate=median,
            lower=lower,
            upper=upper,
            level=level,
            no_evidence=no_evidence,
            unfamiliar=findings.unfamiliar,
            conflict=unlikely & ~findings.no_evidence,
            fragile=omitted.is_fragile(moved, no_evidence),
            without_parallel=omitted.if_evidence(no_evidence),
            expected_error=errors,
            parallels=self.documents_.ids[findings.parallel_rows],
            similarities=findings.similarities,
            _distributions=distributions,
            _limits=limits,
        )

    def predict(
        self,
        texts: Texts,
        limits: Dates | None = None,
        covariates: Table | None = None,
        *,
        restored: bool = False,
    ) -> Array:
        """Each text's median year. Warns of texts without evidence.

        Parameters
        ----------
        texts, limits, covariates, restored
            As in `estimate`.
        """
        result = self._estimate(
            self._wording(texts, restored), limits=limits, covariates=covariates
        )
        warn_if_lacking(result.no_evidence)
        return result.estimate

    def predict_interval(
        self,
        texts: Texts,
        level: float = 0.9,
        limits: Dates | None = None,
        covariates: Table | None = None,
    ) -> Array:
        """The ends of each text's central interval, as an array of shape (n, 2).

        Parameters
        ----------
        texts, level, limits, covariates
            As in `estimate`.
        """
        result = self._estimate(self._wording(texts), level, limits, covariates)
        warn_if_lacking(result.no_evidence)
        return np.column_stack([result.lower, result.upper])

    def predict_distribution(
        self, texts: Texts, limits: Dates | None = None, covariates: Table | None = None
    ) -> Array:
        """The probability of each year of `grid_`, with one row for each text.

        Parameters
        ----------
        texts, limits, covariates
            As in `estimate`.
        """
        result = self._estimate(self._wording(texts), limits=limits, covariates=covariates)
        warn_if_lacking(result.no_evidence)
        return result.probabilities

    def explain(
        self,
        text: str,
        n_parallels: int = 5,
        n_phrases: int = 10,
        covariates: Mapping[str, Label | None] | None = None,
        *,
        restored: bool = False,
    ) -> Explanation:
        """The closest dated documents, and the phrases that move the estimate.

        Parameters
        ----------
        text : str
            The text to explain.
        n_parallels, n_phrases : int
            How many to give, at most.
        covariates : mapping of str to value, or None
            What else is known of the text, as in ``{"archive": "Ely"}``.
        restored
            As in `estimate`.
        """
        known = {name: [value] for name, value in (covariates or {}).items()}
        texts = as_one_text(text)
        return self.explain_all(texts, n_parallels, n_phrases, known, restored=restored)[0]

    def explain_all(
        self,
        texts: Texts,
        n_parallels: int = 5,
        n_phrases: int = 10,
        covariates: Table | None = None,
        *,
        restored: bool = False,
    ) -> list[Explanation]:
        """`explain` for many texts, faster than one by one.

        Parameters
        ----------
        texts : sequence of str
            The texts to explain.
        n_parallels, n_phrases : int
            How many to give for each, at most.
        covariates, restored
            As in `estimate`.
        """
        texts, n_parallels = as_texts(texts), check_count("n_parallels", n_parallels, least=0)
        known = self._read_covariates(covariates, len(texts))
        dated = self._date(self._wording(texts, restored), n_parallels, known)
        return self._explanations(texts, restored, dated.findings, n_phrases)

    def rolling(
        self,
        text: str,
        window: int | None = None,
        step: int | None = None,
        *,
        level: float = 0.9,
        covariates: Mapping[str, Label | None] | None = None,
        restored: bool = False,
    ) -> RollingDates:
        """The date window by window along a text, and the stretches that are of another time.

        Parameters
        ----------
        text : str
            One text, such as a charter that may quote an older one.
        window, step : int or None
            The words in a window, and those from its start to the next one's. By default they
            suit the lengths of the known documents and of the text.
        level : float
            The probability of the intervals. It does not affect where the text is divided.
        covariates : mapping of str to value, or None
            What else is known of the text, as in ``{"archive": "Ely"}``.
        restored
            As in `estimate`.
        """

        def estimate(parts: list[str]) -> DateEstimates:
            known = {name: [value] * len(parts) for name, value in (covariates or {}).items()}
            return self.estimate(parts, level, covariates=known)

        finder, known_texts = date_changes(estimate, self.documents_, level), self.documents_.texts
        (text,) = self._wording(as_one_text(text), restored, aligned=True)
        return finder.roll(RollingDates, text, known_texts, window, step, _unit=unit_of(self))

    def score(
        self,
        X: Texts,
        y: Dates,
        sample_weight: ArrayLike | None = None,
        covariates: Table | None = None,
    ) -> float:
        """R² of the estimates against the years, or against the middles of the ranges.

        Texts without words are left out, and so are dates that are missing or have an open end.
        An estimate of NaN counts as the mean of the training years.

        Parameters
        ----------
        X, y
            Texts and their years, as in `fit`.
        sample_weight : array-like or None
            How much each document counts.
        covariates
            As in `estimate`.
        """
        texts, ranges = as_texts(X), as_dates(y, "y", self.documents_.step)
        rows, weights = scored_rows(texts, is_closed(ranges), sample_weight, "a date with two ends")
        known = Covariates.read(covariates, len(texts)).take(rows).columns()
        wording = self._wording([texts[row] for row in rows])
        estimates = self._estimate(wording, covariates=known).estimate
        estimates[np.isnan(estimates)] = mean(middles(self.documents_.ranges))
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
        tails = distributions.tail_probabilities(documents.ranges)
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

    @property
    def covariate_names_(self) -> list[str]:
        return []

    def _read_covariates(self, given: Table | None, n_texts: int) -> Covariates:
        covariates = Covariates.read(given, n_texts)
        if unknown := set(covariates.names).difference(self.covariate_names_):
            raise ValueError(
                f"The model was not fitted with the covariate {min(unknown)!r}; "
                f"it has {self.covariate_names_ or 'none'}."
            )
        return covariates

    def _given_step(self) -> float | None:
        return None

    def _read(self, texts: list[str]) -> list[str]:
        """The texts with spaces over what the method does not read."""
        return texts

    def _learn(
        self,
        documents: DatedDocuments,
        covariates: Covariates | None = None,
        undated: Sequence[str] = (),
        undated_covariates: Covariates | None = None,
    ) -> FitType:
        raise NotImplementedError

    def _fit_again(self, outdated: Outdated) -> None:
        known, covariates = cast(DatedDocuments, outdated.documents), outdated.covariates
        columns = None if covariates is None else covariates.columns()
        self.fit(known.texts, known.ranges, known.groups, known.ids, columns, outdated.undated)

    def _date(
        self, texts: list[str], n_parallels: int, covariates: Covariates, omitting: bool = False
    ) -> Dated:
        raise NotImplementedError

    def _date_held_out(self) -> DateDistributions:
        """The distribution of each of `documents_`, found without it and its copies."""
        raise NotImplementedError
