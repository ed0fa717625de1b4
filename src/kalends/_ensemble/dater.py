"""The most accurate estimator of dates. `_learn` and `_date` give its steps in order."""

from dataclasses import dataclass

import numpy as np

from .._base.arrays import Array
from .._base.checks import as_texts
from .._contract.dates import DateEstimator, DateFit
from .._contract.estimator import Findings
from .._contract.passages import PassageRules
from .._results.documents import DatedDocuments
from .._results.explanations import PhraseHistory
from .._results.validations import DateValidation
from .._scoring.validation import VALIDATION_LEVEL, validate_dates, widest_precise
from .._text.rules import word_rules
from .calibration import Calibration
from .clauses import DatingClauses
from .corpus import Options
from .date_features import DateFeatures
from .ensemble import Ensemble
from .holdouts import ThreeWays
from .sources import DATE_SOURCES
from .timeline import CellDistributions, Timeline
from .training import HeldOut, Task, train_ensemble


@dataclass(frozen=True)
class DaterFit(DateFit, stored_as="dater_fit"):
    clauses: DatingClauses
    timeline: Timeline
    ensemble: Ensemble
    calibration: Calibration
    held_out: Array  # the sample's calibrated probabilities, each found without its copies

    def _check_loaded(self) -> None:
        corpus = self.ensemble.corpus
        shape = len(corpus.sample), len(self.timeline.widths)
        if len(self.documents) != len(corpus) or self.held_out.shape != shape:
            raise ValueError("its documents do not match its index")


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
    progress : bool
        Show a bar during long work, in a terminal or notebook.
    """

    def __init__(
        self,
        method: str = "auto",
        n_jobs: int | None = None,
        *,
        dating_clause: str | None = "auto",
        progress: bool = True,
    ) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.dating_clause = dating_clause
        self.progress = progress

    def _learn(self, documents: DatedDocuments) -> DaterFit:
        ranges = documents.ranges
        if np.isinf(ranges).all(axis=0).any():
            raise ValueError(
                "Every date is open at the same end, so any early or late enough year would fit "
                "them all. Some documents need an earliest year, and some a latest."
            )
        # 1. Hide the clauses that state the year, since undated texts have none.
        clauses = DatingClauses.of(self.dating_clause)
        texts = clauses.blank(documents.texts)

        # 2. Divide the years into cells, so that each date is a distribution over them.
        timeline = Timeline.covering(ranges)
        task = Task(
            targets=timeline.targets(ranges),
            vagueness=timeline.vagueness(ranges),
            allowed=lambda rows: timeline.allowed(ranges[rows]),
            characters=word_rules(order=5, unit="char"),
            sources=DATE_SOURCES,
            choose_features=lambda sources: DateFeatures.choose(sources, timeline),
            cells_are_classes=False,
        )

        # 3. Learn the sources of evidence, and how to pool them, from held-out documents.
        ensemble, held_out, masses = train_ensemble(texts, documents.groups, task, self._options)

        # 4. Learn how much to widen or narrow the distributions.
        calibration = _learn_calibration(timeline, ranges, held_out, masses)

        # 5. Measure the error on the held-out documents.
        def validate(tested: HeldOut, masses: Array) -> tuple[DateValidation, Array]:
            found = calibration.apply(CellDistributions(timeline, masses), tested.evidence.lacking)
            intervals = found.intervals(VALIDATION_LEVEL)
            return validate_dates(documents, tested.rows, intervals, tested.weights), found.masses

        cv, calibrated = validate(held_out.with_copies, masses.with_copies)
        group_cv = None
        if documents.groups is not None:
            group_cv, _ = validate(held_out.with_group, masses.with_group)
        return DaterFit(
            documents=documents,
            passages=PassageRules(),
            cv=cv,
            group_cv=group_cv,
            clauses=clauses,
            timeline=timeline,
            ensemble=ensemble,
            calibration=calibration,
            held_out=calibrated.astype(np.float32),
        )

    def _date(
        self, texts: list[str], n_parallels: int, own_rows: Array | None = None
    ) -> tuple[CellDistributions, Findings]:
        """`DateEstimator.estimate` takes the median and the interval from these distributions."""
        fit = self._fitted
        read = fit.clauses.blank(texts)
        answers = fit.ensemble.answer(read, n_parallels, self._options, own_rows)
        pooled = CellDistributions(fit.timeline, answers.probabilities)
        calibrated = fit.calibration.apply(pooled, answers.lacking)
        return calibrated, fit.ensemble.findings(
            texts, read, answers, lambda _: fit.timeline.centers
        )

    def _date_held_out(self) -> CellDistributions:
        fit, sample = self._fitted, self._fitted.ensemble.corpus.sample
        rest = np.setdiff1d(np.arange(len(fit.documents)), sample)
        found, _ = self._date([fit.documents.texts[row] for row in rest], 0, own_rows=rest)
        masses = np.empty((len(fit.documents), len(fit.timeline.widths)))
        masses[sample], masses[rest] = fit.held_out, found.masses
        return CellDistributions(fit.timeline, masses)

    def phrase_history(self, phrase: str) -> PhraseHistory:
        """The smoothed share of each year's documents that have a phrase.

        Parameters
        ----------
        phrase : str
            One word or more. Case, punctuation, u/v, i/j and ae/e make no difference.
        """
        fit, corpus = self._fitted, self._fitted.ensemble.corpus

        def spelt(text: str) -> bytes:
            """Each token between two spaces, so that only whole words match."""
            return b" " + corpus.wording.words.rules.cutter.tokens(text)[0]

        (wanted,) = map(spelt, as_texts([phrase]))
        if not wanted.strip():
            raise ValueError(f"The phrase {phrase!r} has no words.")
        found = np.array([wanted in spelt(text) for text in fit.documents.texts])
        shares = fit.timeline.smooth_shares(found @ corpus.targets.matrix, corpus.totals)
        return PhraseHistory(self.grid_, shares, fit.documents.ids[found])

    @property
    def grid_(self) -> Array:
        return self._fitted.timeline.years

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)


def _learn_calibration(
    timeline: Timeline, ranges: Array, held_out: ThreeWays[HeldOut], masses: ThreeWays[Array]
) -> Calibration:
    # Documents held out with their whole group are not used. Their errors are much larger, so they
    # would widen the interval of every text. The network already gives such texts wide intervals.
    tested = held_out.with_copies, held_out.alone
    found = CellDistributions(timeline, np.vstack([masses.with_copies, masses.alone]))
    truth = ranges[np.concatenate([each.rows for each in tested])]
    precise = np.ptp(truth, axis=1) <= widest_precise(ranges[held_out.with_copies.rows])
    weights = precise * np.concatenate([each.weights * ~each.evidence.lacking for each in tested])
    rows = np.flatnonzero(weights) if weights.any() else np.arange(len(masses.with_copies))
    return Calibration.learn(found[rows], truth[rows], weights[rows])
