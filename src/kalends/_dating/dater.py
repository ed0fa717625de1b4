"""The most accurate estimator of dates. `_learn` and `_date` give its steps in order."""

from copy import copy
from dataclasses import dataclass, field, replace
from itertools import compress
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import clone

from .._base.arrays import Array
from .._base.checks import has_words
from .._base.years import known_ends, middles
from .._contract.dates import Dated, DateEstimator, DateFit
from .._contract.passages import PassageRules
from .._ensemble.corpus import Options
from .._ensemble.ensemble import Ensemble
from .._ensemble.holdouts import ThreeWays
from .._ensemble.merging import Merged, shuffled_rows
from .._ensemble.neighbors import N_NEIGHBORS
from .._ensemble.repeats import Repeats
from .._ensemble.training import HeldOut, train_ensemble
from .._results.covariates import Covariates
from .._results.distributions import Intervals
from .._results.documents import DatedDocuments
from .._results.explanations import PhraseHistory
from .._results.validations import DateValidation
from .._scoring.copies import copy_weights, link_copies
from .._scoring.validation import VALIDATION_LEVEL, validate_dates
from .clauses import DatingClauses
from .formulas import hide_formulas
from .rivals import Rivals
from .timeline import CellDistributions, Timeline
from .training import date_task, learn_familiarity, precisely_dated
from .uncertainty import Pooled, Uncertainty
from .undated import UndatedEstimates

# With fewer documents left than this number or share, `without` fits again. A small corpus is quick
# to fit, and a large loss would change the cells and the weights too much.
LEAST_KEPT, LEAST_KEPT_SHARE = 500, 0.8


@dataclass(frozen=True)
class DaterFit(DateFit, stored_as="dater_fit"):
    clauses: DatingClauses
    formula_words: list[str]
    covariates: Covariates
    timeline: Timeline
    ensemble: Ensemble
    uncertainty: Uncertainty
    held_out: Array  # the sample's calibrated probabilities, each found without its copies
    undated_texts: list[str]  # without their dating clauses, in the order of their index
    undated: UndatedEstimates | None
    repeats: Repeats = field(default_factory=Repeats)
    rivals: Rivals = field(default_factory=Rivals)

    def _check_loaded(self) -> None:
        shape = self.ensemble.corpus.n_sample, len(self.timeline.widths)
        n_documents = len(self.ensemble.document_entries)
        if (
            self.held_out.shape != shape
            or not len(self.documents) == len(self.covariates) == n_documents
        ):
            raise ValueError("its documents do not match its index")
        n_undated = len(self.ensemble.corpus.unlabelled or ())
        masses = self.undated.masses if self.undated else None
        fits = masses is None or masses.shape == (n_undated, shape[1])
        if self.undated and not (0 < n_undated <= len(self.undated_texts) and fits):
            raise ValueError("its undated documents do not match their index")


class Dater(DateEstimator[DaterFit], stored_as="Dater"):
    """Date texts from a dated corpus, with intervals and evidence.

    It has the methods and attributes of `DateEstimator`.

    Parameters
    ----------
    method : {"auto", "exact", "lsh"}
        Compare a text with every document, or only with candidates from LSH. "auto" takes
        candidates from an index above 300,000 documents.
    n_jobs : int or None
        Threads. None uses every available core.
    dating_clause : "auto", None or str
        What not to read, because undated documents lack it. "auto" knows the usual Latin,
        English, French and German ways to state a year; a str is your own regular expression;
        None reads everything.
    resolution : "auto" or float
        The smallest difference between two dates that matters. "auto" is a year, or a day for a
        short corpus with full dates. Give a number to estimate any other quantity.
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
        progress: bool = True,
    ) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.dating_clause = dating_clause
        self.resolution = resolution
        self.progress = progress

    def _learn(
        self, documents: DatedDocuments, covariates: Covariates, undated: list[str]
    ) -> DaterFit:
        if np.isinf(documents.ranges).all(axis=0).any():
            raise ValueError(
                "Every date is open at the same end, so any early or late enough year would fit "
                "them all. Some documents need an earliest year, and some a latest."
            )
        # 1. Hide the clauses that state the year, since undated texts have none.
        clauses = DatingClauses.of(self.dating_clause)
        texts = clauses.blank(documents.texts)
        undated = clauses.blank(list(compress(undated, has_words(undated))))
        undated = [undated[row] for row in shuffled_rows(undated)]
        years = middles(known_ends(documents.ranges))
        texts, formula_words = hide_formulas(texts, years, undated, self.n_jobs)

        # 2. Merge identical documents, and divide the years into cells.
        merged = Merged.of(documents, texts, documents.ranges, covariates.descriptions())
        timeline, task = date_task(merged, documents, undated)

        # 3. Learn the sources of evidence, and how to pool them, from held-out documents.
        ensemble, held_out, masses = train_ensemble(merged, texts, covariates, task, self._options)
        pooled = ThreeWays(
            *(
                Pooled(m, h.evidence.lacking, h.evidence.profiles)
                for h, m in zip(held_out, masses, strict=True)
            )
        )

        # 4. Learn which texts are unfamiliar, and how far to trust the distributions.
        entries = [texts[row] for row in merged.entries]
        familiarity, beyond = learn_familiarity(
            ensemble.corpus, entries, merged, documents, timeline, held_out, self.n_jobs
        )
        usual = precisely_dated(
            merged,
            documents,
            [held_out.with_copies, held_out.alone],
            [pooled.with_copies, pooled.alone],
        )
        novel = precisely_dated(merged, documents, [held_out.with_group], [pooled.with_group])
        if merged.has_small_groups:
            usual = novel
        totals = ensemble.corpus.totals
        (background,) = timeline.background(totals[None] / totals.sum())
        uncertainty = Uncertainty.learn(familiarity, beyond, background, usual, novel)

        # 5. Measure the error on the held-out documents.
        def validate(tested: HeldOut, found: Pooled) -> tuple[DateValidation, Array]:
            rows, places, weights = merged.documents_among(tested.rows, tested.weights)
            inner = uncertainty.within_period(found).masses
            intervals = beyond.widen(inner, uncertainty.margins(found)).intervals(VALIDATION_LEVEL)
            return validate_dates(documents, rows, intervals.take(places), weights), inner

        cv, calibrated = validate(held_out.with_copies, pooled.with_copies)

        grouped, estimated = documents.groups is not None, None
        if unlabelled := ensemble.corpus.unlabelled:
            indexed = undated[: len(unlabelled)]
            estimated = UndatedEstimates(self._estimate_undated(indexed, ensemble, uncertainty))
        return DaterFit(
            documents=documents,
            passages=PassageRules(),
            cv=cv,
            group_cv=validate(held_out.with_group, pooled.with_group)[0] if grouped else None,
            clauses=clauses,
            formula_words=formula_words,
            covariates=covariates,
            timeline=timeline,
            ensemble=ensemble,
            uncertainty=uncertainty,
            held_out=calibrated.astype(np.float32),
            undated_texts=undated,
            undated=estimated,
        )

    def _estimate_undated(
        self, texts: list[str], ensemble: Ensemble, uncertainty: Uncertainty
    ) -> Array:
        answers = ensemble.answer(texts, 0, self._options)
        masses = uncertainty.within_period(Pooled.of(answers)).masses * ~answers.lacking[:, None]
        return masses.astype(np.float32)

    def _date(self, texts: list[str], n_parallels: int, covariates: Covariates) -> Dated:
        """`DateEstimator.estimate` takes the median and the interval from these distributions."""
        fit, uncertainty = self._fitted, self._fitted.uncertainty
        read = fit.clauses.blank(texts)
        answers = fit.ensemble.answer(read, n_parallels, self._options, covariates)
        pooled = Pooled.of(answers)
        inner = uncertainty.within_period(pooled)

        def estimate_undated(rows: Array) -> Array:
            undated = [fit.undated_texts[row] for row in rows]
            return self._estimate_undated(undated, fit.ensemble, uncertainty)

        inner = fit.undated.apply(inner, answers, estimate_undated) if fit.undated else inner
        inner = replace(inner, masses=fit.repeats.mix(inner.masses, answers, fit.ensemble))
        margins = uncertainty.margins(pooled)
        findings = fit.ensemble.findings(
            texts, read, answers, n_parallels, lambda number: fit.rivals.contrast(inner[[number]])
        )
        return Dated(
            distributions=uncertainty.beyond.widen(inner.masses, margins),
            within_period=inner,
            unfamiliar=margins < 0,
            expected_errors=lambda limits: uncertainty.expected_errors(pooled, inner, limits),
            findings=replace(findings, rivals=lambda number: fit.rivals.describe(inner[[number]])),
        )

    def _date_held_out(self) -> CellDistributions:
        fit, ensemble = self._fitted, self._fitted.ensemble
        rest = np.arange(ensemble.corpus.n_sample, len(ensemble.corpus))
        # An entry that was left out has no document, so another stands in. Its answer is not used.
        rows = ensemble.citations.items.take(ensemble.citations.offsets[rest], mode="clip")
        read = fit.clauses.blank([fit.documents.texts[row] for row in rows])
        answers = ensemble.answer(read, 0, self._options, fit.covariates.take(rows), own_rows=rest)
        found = fit.uncertainty.within_period(Pooled.of(answers))
        masses = np.vstack([fit.held_out, found.masses])[ensemble.document_entries]
        return CellDistributions(fit.timeline, masses)

    def _fitted_to(self, rows: Array) -> Self:
        fit = self._fitted
        return clone(self).fit(
            **fit.documents._take(rows),
            years=fit.documents.ranges[rows],
            covariates=fit.covariates.take(rows).columns(),
            undated=fit.undated_texts,
        )

    def _keeping(self, rows: Array) -> Self:
        fit, ensemble = self._fitted, self._fitted.ensemble
        n_kept = len(np.unique(ensemble.document_entries[rows]))
        if n_kept < max(LEAST_KEPT, LEAST_KEPT_SHARE * len(ensemble.corpus)):
            return self._fitted_to(rows)
        documents = replace(
            fit.documents, **fit.documents._take(rows), ranges=fit.documents.ranges[rows]
        )
        copies = ensemble.corpus.copies[ensemble.document_entries[rows]]

        def validate(earlier: DateValidation) -> DateValidation:
            stays = np.isin(earlier.rows, rows)
            found = Intervals(earlier.lower, earlier.predictions, earlier.upper).take(stays)
            places = rows.searchsorted(earlier.rows[stays])
            return validate_dates(documents, places, found, copy_weights(copies[places]))

        reduced = copy(self)
        reduced._state = replace(
            fit,
            documents=documents,
            covariates=fit.covariates.take(rows),
            ensemble=ensemble.keeping(rows, fit.timeline.targets, documents.ranges, self._options),
            undated=fit.undated and replace(fit.undated, masses=None),
            cv=validate(fit.cv),
            group_cv=fit.group_cv and validate(fit.group_cv),
        )
        return reduced

    def _copies_of(self, row: int) -> Array:
        fit, ensemble = self._fitted, self._fitted.ensemble
        copies, entry = ensemble.corpus.copies, ensemble.document_entries[[row]]
        # Fitting looks only for the copies of the sample's documents.
        read = fit.clauses.blank([fit.documents.texts[row]])
        answers = ensemble.answer(read, N_NEIGHBORS, self._options)
        links = link_copies(entry, answers.neighbors, answers.similarities, len(copies))
        return np.isin(copies, copies[links == links[entry]])[ensemble.document_entries]

    def _known_of(self, row: int) -> dict[str, Any]:
        return {"covariates": self._fitted.covariates.take(np.array([row])).columns()}

    def phrase_history(self, phrase: str) -> PhraseHistory:
        """The smoothed share of each year's documents that have a phrase.

        Parameters
        ----------
        phrase : str
            As in `concordance`, with wildcards.
        """
        fit, corpus = self._fitted, self._fitted.ensemble.corpus
        found = self.concordance(phrase).counts > 0
        entries = np.bincount(fit.ensemble.document_entries, found, len(corpus)) > 0
        shares = fit.timeline.smooth_shares(
            entries @ corpus.targets.matrix, corpus.totals, self.grid_
        )
        return PhraseHistory(self.grid_, shares, fit.documents.ids[found])

    @property
    def grid_(self) -> Array:
        return self._fitted.uncertainty.beyond.timeline.years

    @property
    def covariate_names_(self) -> list[str]:
        return self._fitted.covariates.names

    @property
    def formula_words_(self) -> list[str]:
        return self._fitted.formula_words

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)

    def _given_step(self) -> float | None:
        resolution: Any = self.resolution
        if isinstance(resolution, Real) and 0 < float(resolution) < np.inf:
            return float(resolution)
        if resolution != "auto":
            raise ValueError(f"resolution must be 'auto' or a positive number; got {resolution!r}.")
        return None
