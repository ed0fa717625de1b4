"""The most accurate estimator of dates. `_learn` and `_date` give its steps in order."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress
from numbers import Real
from typing import Any, Literal, Self

import numpy as np

from .._base.arguments import has_words
from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.year_arrays import known_ends, middles
from .._contract.dates import Dated, DateEstimator, DateFit
from .._contract.document_estimator import Omitted
from .._contract.passages import PassageRules
from .._ensemble.ensemble import Answers, Ensemble
from .._ensemble.indexed_corpus import Options
from .._ensemble.merging import Merged
from .._ensemble.repeated_texts import Repeats
from .._ensemble.training import HeldOut, train_ensemble
from .._ensemble.unlabelled import MOST_UNLABELLED
from .._results.covariates import Covariates
from .._results.documents import DatedDocuments
from .._results.explanations import PhraseHistory
from .._results.shifts import Shift
from .._results.units import unit_for
from .._results.validations import DateValidation
from .._scoring.validation import VALIDATION_LEVEL, revalidate, validate_dates
from .._storage import Stored
from .._text.keys import shuffled_rows
from .._text.notation import NotationChoice
from .cell_distributions import CellDistributions
from .clauses import DatingClauses
from .date_task import date_task
from .extrapolation import Extrapolation, thin_covariates
from .formulas import hide_formulas
from .rivals import Rivals
from .uncertainty import Tested, Uncertainty
from .undated import N_RELIED_ON, UndatedEstimates, masses_of, without_own_fold


@dataclass(frozen=True)
class DateModel(Stored, stored_as="date_model"):
    """The ensemble, and the corrections that lie between its answers and their calibration."""

    ensemble: Ensemble
    undated_texts: list[str]  # without their dating clauses, in the order of their index
    undated: UndatedEstimates | None
    repeats: Repeats = field(default_factory=Repeats)

    def corrected(self, answers: Answers, options: Options) -> Answers:
        def answer_undated(rows: Array) -> Answers:
            return self.ensemble.answer([self.undated_texts[row] for row in rows], 0, options)

        masses = answers.probabilities
        if self.undated:
            masses = self.undated.mix(answers, answer_undated)
        return answers._replace(probabilities=self.repeats.mix(masses, answers, self.ensemble))

    def _check_loaded(self) -> None:
        corpus, masses = self.ensemble.corpus, self.undated.masses if self.undated else None
        n_undated = len(corpus.unlabelled or ())
        fits = masses is None or masses.shape == (n_undated, corpus.targets.width)
        if self.undated:
            nearest = self.undated.nearest
            fits &= (
                nearest.shape == (n_undated,) and np.isin(nearest, range(len(corpus))).all().item()
            )
        if self.undated and not (0 < n_undated <= len(self.undated_texts) and fits):
            raise ValueError("its undated documents do not match their index")


@dataclass(frozen=True)
class DaterFit(DateFit, stored_as="dater_fit"):
    clauses: DatingClauses
    formula_words: list[str]
    covariates: Covariates
    shifts: list[Shift]
    model: DateModel
    uncertainty: Uncertainty
    held_out: Array  # the sample's finished probabilities, each found without its work
    rivals: Rivals = field(default_factory=Rivals)

    def _check_loaded(self) -> None:
        ensemble = self.model.ensemble
        shape = ensemble.corpus.n_sample, len(self.uncertainty.timeline.widths)
        sizes = {len(self.documents), len(self.covariates), len(ensemble.document_entries)}
        if self.held_out.shape != shape or len(sizes) > 1:
            raise ValueError("its documents do not match its index")


class Dater(DateEstimator[DaterFit], stored_as="Dater"):
    """Date texts from a dated corpus, with intervals and evidence.

    It has the methods and attributes of `DateEstimator`.

    Parameters
    ----------
    method : {"auto", "exact", "lsh"}
        Compare a text with every document, or only with candidates from LSH. "auto" compares
        it with 36,000, and with the best of any others by the rare shingles that they share.
    n_jobs : int or None
        Threads. None uses every available core.
    dating_clause : "auto", None or str
        What not to read, because undated documents lack it. "auto" knows the usual Latin,
        English, French and German ways to state a year; a str is your own regular expression;
        None reads everything.
    resolution : "auto" or float
        The smallest difference between two dates that matters. "auto" is a year, or a day for a
        short corpus with full dates. Give a number to estimate any other quantity.
    notation : {"auto", "leiden", "plain"}
        In Leiden notation, square brackets hold what is lost or restored, and "/" is a line break.
        "auto" goes by the corpus as a whole.
    progress : bool
        Show a bar during long work, in a terminal or notebook.

    Attributes
    ----------
    formula_words_ : list of str
        Words that many dated documents have and the `undated` ones lack. They were not learnt
        from, nor were the unusual words next to them.
    """

    def __init__(
        self,
        method: str = "auto",
        n_jobs: int | None = None,
        *,
        dating_clause: str | None = "auto",
        resolution: float | Literal["auto"] = "auto",
        notation: NotationChoice = "auto",
        progress: bool = True,
    ) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.dating_clause = dating_clause
        self.resolution = resolution
        self.notation = notation
        self.progress = progress

    @blas_threads(1)
    def _learn(
        self,
        documents: DatedDocuments,
        covariates: Covariates | None = None,
        undated: Sequence[str] = (),
        undated_covariates: Covariates | None = None,
    ) -> DaterFit:
        if np.isinf(documents.ranges).all(axis=0).any():
            raise ValueError(
                "Every date is open at the same end, so any early or late enough year would fit "
                "them all. Some documents need an earliest year, and some a latest."
            )
        # 1. Hide the clauses that state the year, since undated texts have none.
        clauses = DatingClauses.of(self.dating_clause)
        texts = clauses.blank(documents._surviving().texts)
        undated = clauses.blank(list(compress(undated, has_words(undated))))
        undated = [undated[row] for row in shuffled_rows(undated)]
        years = middles(known_ends(documents.ranges))
        texts, formula_words = hide_formulas(texts, years, undated, self.n_jobs)
        if restored := documents._with_restorations():
            restored, _ = hide_formulas(clauses.blank(restored), years, undated, self.n_jobs)

        # 2. Merge identical documents, and divide the years into cells.
        covariates, shifts = thin_covariates(
            covariates or Covariates.read(None, len(documents)),
            texts,
            undated_covariates or Covariates.read(None, 0),
        )
        merged = Merged.of(documents, texts, documents.ranges, covariates.descriptions())
        timeline, task = date_task(merged, documents, undated)

        # 3. Learn the sources of evidence, and how to pool them, from held-out documents.
        options, task = self._options, replace(task, restored=restored)
        ensemble, held_out = train_ensemble(merged, texts, covariates, task, options)
        batch = ensemble.answer(undated[:MOST_UNLABELLED], N_RELIED_ON, options)
        nearest = batch.neighbors[:, 0].copy()
        indexed = (
            UndatedEstimates(masses_of(batch), nearest) if ensemble.corpus.unlabelled else None
        )
        model = DateModel(ensemble, undated, indexed)

        def corrected(tested: HeldOut) -> Tested:
            answers, folds = tested.answers, tested.folds
            if indexed:
                answers = without_own_fold(answers, folds[tested.rows], folds[batch.neighbors])
            ranges = documents.ranges[merged.first_documents[tested.rows]]
            return Tested(model.corrected(answers, options), ranges, tested.weights)

        # 4. Learn how far to trust the distributions, and whether the undated texts differ.
        by_work, by_group = corrected(held_out.with_work), corrected(held_out.with_group)
        # A formula that was written in many years shows the period as well as so many works would.
        n_works = len(np.unique(np.column_stack([documents.works, documents.ranges]), axis=0))
        extrapolation = Extrapolation.learn(
            timeline, ensemble.corpus.totals, n_works, held_out.with_work.answers, batch
        )
        uncertainty = Uncertainty.learn(extrapolation, by_work, by_group, n_works)
        shifts += extrapolation.describe(unit_for(self, documents.step), documents.span)

        # 5. Measure the error on the held-out documents.
        def validate(tested: Tested) -> tuple[DateValidation, Array]:
            answers, sample = tested.answers, ensemble.corpus.sample
            rows, places, weights = merged.documents_among(sample, tested.weights)
            distributions = uncertainty.without_batch().distributions(answers)
            found = distributions.intervals(VALIDATION_LEVEL)
            found.lower[answers.lacking] = found.upper[answers.lacking] = np.nan
            summary = validate_dates(documents, rows, found.take(places), weights)
            return summary, distributions.masses

        cv, masses = validate(by_work)
        group_cv = None if documents.groups is None else validate(by_group)[0]
        return DaterFit(
            documents=documents,
            passages=PassageRules(),
            cv=cv,
            group_cv=group_cv,
            clauses=clauses,
            formula_words=formula_words,
            covariates=covariates,
            shifts=shifts,
            model=model,
            uncertainty=uncertainty,
            held_out=masses.astype(np.float32),
        )

    def _date(
        self, texts: list[str], n_parallels: int, covariates: Covariates, omitting: bool = False
    ) -> Dated:
        """`DateEstimator.estimate` takes the median and the interval from these distributions."""
        fit, ensemble = self._fitted, self._fitted.model.ensemble
        read = fit.clauses.blank(texts)
        answers, rest = ensemble.answer_twice(
            read, n_parallels, self._options, covariates, omitting
        )
        answers = fit.model.corrected(answers, self._options)
        found = fit.uncertainty.distributions(answers)
        inner = CellDistributions(found.timeline, found.masses)
        findings = ensemble.findings(
            texts, read, answers, n_parallels, lambda number: fit.rivals.contrast(inner[[number]])
        )

        def omitted(rest: Answers, limits: Array) -> Omitted:
            if fit.model.undated:
                witnesses = ensemble.corpus.witnesses
                relied_on = witnesses[fit.model.undated.nearest, None]
                rest = without_own_fold(rest, witnesses[answers.neighbors[:, 0]], relied_on)
            rest = fit.model.corrected(rest, self._options)
            return Omitted(fit.uncertainty.distributions(rest).medians(limits), rest.lacking)

        return Dated(
            distributions=found,
            expected_errors=partial(fit.uncertainty.expected_errors, answers, found),
            findings=replace(findings, rivals=lambda number: fit.rivals.describe(inner[[number]])),
            omitted=None if rest is None else partial(omitted, rest),
        )

    def _date_held_out(self) -> CellDistributions:
        fit, ensemble = self._fitted, self._fitted.model.ensemble
        read = fit.clauses.blank(fit.documents._surviving().texts)
        answers = ensemble.answer_outside_sample(read, fit.covariates, self._options)
        rest = fit.uncertainty.without_batch().distributions(answers)
        masses = np.vstack([fit.held_out, rest.masses])[ensemble.document_entries]
        return CellDistributions(rest.timeline, masses)

    def _extras(self, rows: Array) -> dict[str, Any]:
        fit = self._fitted
        return {"covariates": fit.covariates.take(rows), "undated": fit.model.undated_texts}

    def _keeping(self, rows: Array) -> Self:
        fit, model, ensemble = self._fitted, self._fitted.model, self._fitted.model.ensemble
        documents, timeline = fit.documents._take(rows), fit.uncertainty.timeline
        if not ensemble.can_keep(rows) or documents.span != fit.documents.span:
            return self._fitted_to(rows)
        reduced = copy(self)
        reduced._state = replace(
            fit,
            documents=documents,
            covariates=fit.covariates.take(rows),
            model=replace(
                model,
                ensemble=ensemble.keeping(rows, timeline.targets, documents.ranges, self._options),
                undated=model.undated and replace(model.undated, masses=None),
            ),
            cv=revalidate(fit.cv, rows, documents),
            group_cv=fit.group_cv and revalidate(fit.group_cv, rows, documents),
        )
        return reduced

    def _for_known(self) -> Self:
        other, fit = copy(self), self._fitted
        other._state = replace(fit, shifts=[], uncertainty=fit.uncertainty.without_batch())
        return other

    def _known_of(self, row: int) -> dict[str, Any]:
        return {"covariates": self._fitted.covariates.take(np.array([row])).columns()}

    def phrase_history(self, phrase: str) -> PhraseHistory:
        """The smoothed share of each year's documents that have a phrase.

        Parameters
        ----------
        phrase : str
            As in `concordance`, with wildcards.
        """
        fit, ensemble = self._fitted, self._fitted.model.ensemble
        corpus = ensemble.corpus
        found = self.concordance(phrase).counts > 0
        entries = np.bincount(ensemble.document_entries, found, len(corpus)) > 0
        shares = fit.uncertainty.timeline.smooth_shares(
            entries @ corpus.targets.matrix, corpus.totals, self.grid_
        )
        return PhraseHistory(self.grid_, shares, fit.documents.ids[found])

    @property
    def grid_(self) -> Array:
        return self._fitted.uncertainty.timeline.years

    @property
    def covariate_names_(self) -> list[str]:
        return self._fitted.covariates.names

    @property
    def shifts_(self) -> list[Shift]:
        return self._fitted.shifts

    @property
    def formula_words_(self) -> list[str]:
        return self._fitted.formula_words

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)

    def _read(self, texts: list[str]) -> list[str]:
        return DatingClauses.of(self.dating_clause).blank(texts)

    def _given_step(self) -> float | None:
        resolution: Any = self.resolution
        if isinstance(resolution, Real) and 0 < float(resolution) < np.inf:
            return float(resolution)
        if resolution != "auto":
            raise ValueError(f"resolution must be 'auto' or a positive number; got {resolution!r}.")
        return None
