"""The kernel estimators under the contract of `Dater` and `Attributor`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from sklearn.base import clone

from .._base.arrays import Array
from .._base.year_arrays import middles
from .._contract.dates import Dated, DateEstimator, DateFit
from .._contract.document_estimator import Findings, Omitted
from .._contract.labels import Attribution, LabelEstimator, LabelFit
from .._contract.passages import PassageRules
from .._results.covariates import Covariates
from .._results.distributions import Intervals
from .._results.documents import DatedDocuments, Documents, LabelledDocuments
from .._results.validations import DateValidation, LabelValidation
from .._scoring.copies import copy_weights
from .._scoring.folds import Fold, make_scheme
from .._scoring.validation import (
    PRECISE_STEPS,
    VALIDATION_LEVEL,
    revalidate,
    validate_dates,
    validate_labels,
)
from .._text.notation import NotationChoice
from .classifier import KernelClassifier
from .error_law import ErrorLaw, StudentDistributions
from .kernel_estimator import KernelEstimator
from .regressor import KernelRegressor
from .text_space import TextSpace

N_FOLDS = 5
# If fewer documents are precisely dated, intervals are scaled on so many of the narrowest ranges.
LEAST_PRECISE = 30

Kernel = TypeVar("Kernel", KernelRegressor, KernelClassifier)


@dataclass(frozen=True)
class PaperDaterFit(DateFit, stored_as="paper_dater_fit"):
    estimator: KernelRegressor
    error_law: ErrorLaw
    grid: Array
    held_out_spreads: Array  # the s(i) that go with the predictions of `cv`

    def _check_loaded(self) -> None:
        _check_same_documents(self.estimator, self.documents)


@dataclass(frozen=True)
class PaperAttributorFit(LabelFit, stored_as="paper_attributor_fit"):
    estimator: KernelClassifier

    def _check_loaded(self) -> None:
        _check_same_documents(self.estimator, self.documents)


class PaperDater(DateEstimator[PaperDaterFit], stored_as="PaperDater"):
    """`KernelRegressor` at its defaults, with the methods and attributes of `DateEstimator`.

    It learns from the middle of each range, and leaves out ranges with an open end. An interval
    is the paper's s(i) times a factor that is fitted to held-out documents. `cv_` and `group_cv_`
    come from five folds. It calls a text `unfamiliar` only if there is no evidence at all.

    Parameters
    ----------
    n_jobs, notation, progress
        As in `Dater`.

    Attributes
    ----------
    estimator_ : KernelRegressor
        The fitted estimator.
    """

    _LEARNS_FROM_OPEN_RANGES = False

    def __init__(
        self, n_jobs: int | None = None, *, notation: NotationChoice = "auto", progress: bool = True
    ) -> None:
        self.n_jobs = n_jobs
        self.notation = notation
        self.progress = progress

    @property
    def estimator_(self) -> KernelRegressor:
        return self._fitted.estimator

    @property
    def grid_(self) -> Array:
        return self._fitted.grid

    def _learn(
        self,
        documents: DatedDocuments,
        covariates: Covariates | None = None,
        undated: Sequence[str] = (),
        undated_covariates: Covariates | None = None,
    ) -> PaperDaterFit:
        if covariates and covariates.names:
            raise ValueError("The paper's method takes no covariates here; Dater does.")
        template = KernelRegressor(notation="plain", n_jobs=self.n_jobs, progress=self.progress)
        folds = _Folds.of(documents, middles(documents.ranges))
        first, last = np.array(documents.span) / documents.step
        margin = 1 + (last - first) / 4
        grid = np.arange(round(first - margin), round(last + margin) + 1) * documents.step

        held_out = _HeldOutDates.find(folds, template, groups=None)
        group_cv = None
        if documents.groups is not None:
            by_group = _HeldOutDates.find(folds, template, documents.groups)
            group_cv = by_group.validate(documents, grid, scaled_on=held_out)
        return PaperDaterFit(
            documents=documents,
            passages=PassageRules(),
            cv=held_out.validate(documents, grid, scaled_on=held_out),
            group_cv=group_cv,
            estimator=folds.fit(template, np.arange(len(documents)), groups=None),
            error_law=held_out.error_law(documents, grid, np.ones(len(documents), bool)),
            grid=grid,
            held_out_spreads=held_out.spreads,
        )

    def _date(
        self, texts: list[str], n_parallels: int, covariates: Covariates, omitting: bool = False
    ) -> Dated:
        fit = self._fitted
        estimator = fit.estimator.set_params(n_jobs=self.n_jobs, progress=self.progress)
        points, spreads, findings, rest = _consult(estimator, texts, n_parallels, True, omitting)
        found = fit.error_law.around(points.ravel(), spreads.ravel(), fit.grid)

        def omitted(limits: Array) -> Omitted:
            others = fit.error_law.around(rest.answers.ravel(), spreads.ravel(), fit.grid)
            return rest._replace(answers=others.intervals(VALIDATION_LEVEL, limits).median)

        return Dated(found, found.mean_deviations, findings, omitted if omitting else None)

    def _carry_over(self, fit: PaperDaterFit, documents: DatedDocuments) -> PaperDaterFit:
        rows = np.arange(len(documents))
        cv, group_cv = (
            each and revalidate(each, rows, documents) for each in (fit.cv, fit.group_cv)
        )
        return replace(fit, documents=documents, cv=cv or fit.cv, group_cv=group_cv)

    def _date_held_out(self) -> StudentDistributions:
        fit = self._fitted
        return fit.error_law.around(fit.cv.predictions, fit.held_out_spreads, fit.grid)


class PaperAttributor(LabelEstimator[PaperAttributorFit], stored_as="PaperAttributor"):
    """`KernelClassifier` at its defaults, with the methods and attributes of `LabelEstimator`.

    Its probabilities are the labels' shares of the kernel weight, and are not calibrated. `cv_`
    and `group_cv_` come from five folds.

    Parameters
    ----------
    n_jobs, notation, progress
        As in `Attributor`.

    Attributes
    ----------
    estimator_ : KernelClassifier
        The fitted estimator.
    """

    def __init__(
        self, n_jobs: int | None = None, *, notation: NotationChoice = "auto", progress: bool = True
    ) -> None:
        self.n_jobs = n_jobs
        self.notation = notation
        self.progress = progress

    @property
    def estimator_(self) -> KernelClassifier:
        return self._fitted.estimator

    def _learn(self, documents: LabelledDocuments) -> PaperAttributorFit:
        # Listing the classes gives every fold the same columns, whichever labels it has.
        template = self._template(documents)
        folds = _Folds.of(documents, documents.labels)

        def validate(groups: Array | None) -> LabelValidation | None:
            if (shares := folds.shares(template, documents, groups)) is None:
                return None
            rows, weights = np.arange(len(documents)), copy_weights(documents.copies)
            return validate_labels(documents, rows, shares, weights, calibrated=False)

        return PaperAttributorFit(
            estimator=folds.fit(template, np.arange(len(documents)), groups=None),
            documents=documents,
            passages=PassageRules(),
            cv=validate(None),
            group_cv=None if documents.groups is None else validate(documents.groups),
        )

    def _attribute(self, texts: list[str], n_parallels: int, omitting: bool = False) -> Attribution:
        estimator = self.estimator_.set_params(n_jobs=self.n_jobs, progress=self.progress)
        shares, _, findings, rest = _consult(estimator, texts, n_parallels, False, omitting)
        none = np.full(len(texts), np.nan)
        return Attribution(shares, none, findings.no_evidence, findings, rest)

    def _attribute_held_out(self) -> tuple[Array, Array]:
        documents, template = self.documents_, self._template(self.documents_)
        shares = _Folds.of(documents, documents.labels).shares(template, documents, None)
        if shares is None:
            shares = np.empty((0, len(self.classes_)))
        return np.arange(len(shares)), shares

    def _template(self, documents: LabelledDocuments) -> KernelClassifier:
        classes = documents.classes.tolist()
        return KernelClassifier(
            categories=classes, notation="plain", n_jobs=self.n_jobs, progress=self.progress
        )


@dataclass(frozen=True)
class _Folds:
    """Fits a kernel estimator to parts of the documents, each work whole."""

    texts: list[str]
    labels: Array
    works: Array

    @classmethod
    def of(cls, documents: Documents, labels: Array) -> "_Folds":
        if len(documents) < N_FOLDS:
            raise ValueError(
                f"The paper's method needs at least {N_FOLDS} documents to learn from; "
                f"there are {len(documents)}."
            )
        return cls(documents._surviving().texts, labels, documents.works)

    def split(self, groups: Array | None, strata: Array | None = None) -> Iterator[Fold]:
        everyone = np.ones(len(self.texts), bool)
        return iter(make_scheme(N_FOLDS, everyone, groups, self.works, strata, seed=0).folds)

    def fit(self, template: Kernel, rows: Array, groups: Array | None) -> Kernel:
        own_groups = groups[rows] if groups is not None and np.ptp(groups[rows]) else None
        estimator, texts = clone(template), [self.texts[row] for row in rows]
        estimator._state = estimator._learn(
            texts, self.labels[rows], own_groups, None, self.works[rows]
        )
        return estimator

    def test(
        self, template: Kernel, fold: Fold, groups: Array | None, with_errors: bool
    ) -> tuple[Array, Array]:
        estimator = self.fit(template, fold.train, groups)
        queries = estimator._encode([self.texts[row] for row in fold.test])
        return estimator._points(queries, with_errors)

    def shares(
        self, template: KernelClassifier, documents: LabelledDocuments, groups: Array | None
    ) -> Array | None:
        """Each held-out document's shares. None if a fold leaves only one label to learn from."""
        shares = np.empty((len(documents), len(documents.classes)))
        for fold in self.split(groups, strata=documents.codes):
            if len(np.unique(documents.codes[fold.train])) < 2:
                return None
            shares[fold.test], _ = self.test(template, fold, groups, with_errors=False)
        return shares


@dataclass(frozen=True)
class _HeldOutDates:
    """Each document's estimate and s(i) from the folds that leave it out."""

    estimates: Array
    spreads: Array
    tested: list[Array]  # each fold's rows
    works: Array

    @classmethod
    def find(
        cls, folds: _Folds, template: KernelRegressor, groups: Array | None
    ) -> "_HeldOutDates":
        estimates, spreads = np.full((2, len(folds.texts), 1), np.nan)
        tested = []
        for fold in folds.split(groups):
            tested.append(fold.test)
            if len(fold.train) > 1:
                estimates[fold.test], spreads[fold.test] = folds.test(
                    template, fold, groups, with_errors=True
                )
        return cls(estimates.ravel(), spreads.ravel(), tested, folds.works)

    def error_law(self, documents: DatedDocuments, grid: Array, allowed: Array) -> ErrorLaw:
        """Fitted to the allowed documents that are precisely dated, counting each work once."""
        errors = np.abs(self.estimates - middles(documents.ranges))
        widths = np.ptp(documents.ranges, axis=1)
        precise = widths <= max(PRECISE_STEPS * documents.step, np.sort(widths)[:LEAST_PRECISE][-1])
        rows = np.flatnonzero(allowed & precise & ~np.isnan(errors))
        rows = rows[np.unique(self.works[rows], return_index=True)[1]]
        return ErrorLaw.learn(errors[rows], self.spreads[rows], grid)

    def validate(
        self, documents: DatedDocuments, grid: Array, scaled_on: "_HeldOutDates"
    ) -> DateValidation:
        """Each fold's intervals are scaled without it, or their coverage would be 90% by design."""
        everyone = np.arange(len(documents))
        intervals = np.empty((3, len(documents)))
        for rows in self.tested:
            law = scaled_on.error_law(documents, grid, allowed=~np.isin(everyone, rows))
            found = law.around(self.estimates[rows], self.spreads[rows], grid)
            intervals[:, rows] = found.intervals(VALIDATION_LEVEL)
        return validate_dates(
            documents, everyone, Intervals(*intervals), copy_weights(documents.copies)
        )


def _consult(
    estimator: KernelEstimator,
    texts: list[str],
    n_parallels: int,
    with_errors: bool,
    omitting: bool,
) -> tuple[Array, Array, Findings, Omitted]:
    """The texts' estimates, their s(i), their parallels, and the estimates without the first."""
    queries, space = estimator._encode(texts), estimator._fitted.space
    assert isinstance(space, TextSpace)
    (index,), (encoded,) = space.indexes, queries.parts
    points, spreads = estimator._points(queries, with_errors)
    distances, rows = index.kneighbors(encoded, int(np.clip(n_parallels, 1, len(space))))
    no_evidence = np.asarray(np.isnan(points).any(axis=1))
    rest = points
    if omitting:
        rest, _ = estimator._points(replace(queries, groups=space.groups[rows[:, 0]]), False)
    return (
        points,
        spreads,
        Findings(no_evidence, no_evidence, rows[:, :n_parallels], 1 - distances[:, :n_parallels]),
        Omitted(rest, np.asarray(np.isnan(rest).any(axis=1))),
    )


def _check_same_documents(estimator: KernelEstimator, documents: Documents) -> None:
    if len(estimator._fitted.space) != len(documents):
        raise ValueError("its documents do not match its index")
