"""The public estimator of dates."""

from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._base.arrays import Array
from .._base.checks import as_texts
from .._base.years import as_limits, as_ranges, check_level, widest_precise
from .calibration import Calibration
from .clauses import as_pattern, without_clauses
from .estimator import PooledEstimator, warn_if_lacking
from .evidence import Evidence, Rehearsal
from .pool import Cells
from .results import DateEstimates, DateValidation, Outlier, PhraseHistory
from .timeline import Timeline
from .wording import WORDS

# No year is ruled out, so that limits far from the text's own date still leave a distribution.
FLOOR = 1e-6
HALF_YEARS = np.array([-0.5, 0.5])


class Dater(RegressorMixin, PooledEstimator):
    """Date texts from a dated corpus, with intervals and evidence.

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

    Attributes
    ----------
    grid_ : ndarray
        The successive years that distributions run over.
    cv_ : DateValidation
        Results for dated documents held out with their copies.
    group_cv_ : DateValidation or None
        The same with each document's whole group held out, if there are two groups or more.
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

    def fit(self, texts: Any, years: Any, groups: Any = None, ids: Any = None) -> Self:
        """Learn from dated documents. Those without any date are left out.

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
        as_pattern(self.dating_clause)
        ranges = as_ranges(years, "years")
        dated: Any = np.isfinite(ranges).any(axis=1)
        texts, groups, ids = self._keep_labelled(texts, dated, groups, ids)
        ranges = ranges[dated]
        if np.isinf(ranges).all(axis=0).any():
            raise ValueError(
                "Every date is open at the same end, so any early or late enough year would fit "
                "them all. Some documents need an earliest year, and some a latest."
            )
        timeline = Timeline.covering(ranges)
        read = without_clauses(texts, self.dating_clause)
        archive, rehearsals = self._rehearse(
            read, timeline.targets(ranges), timeline.vagueness(ranges), groups, styled=False
        )
        rule = timeline.rule(rehearsals[0].evidence)
        pool, held_out = self._learn_pool(
            archive,
            rehearsals,
            timeline.describe,
            lambda rows: timeline.allowed(ranges[rows]),
            rule,
        )
        self._timeline, self._ranges, self._clause = timeline, ranges, self.dating_clause
        self._adopt(texts, ids, archive, pool)

        self._assess(rehearsals, np.vstack(held_out), grouped=groups is not None)
        self.grid_ = timeline.years
        return self

    def estimate(self, texts: Any, level: float = 0.9, limits: Any = None) -> DateEstimates:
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
        answers = self._answer(texts)
        masses, timeline = self._calibrate(answers.masses, answers.lacking), self._timeline
        lower, middle, upper = self._interval(masses, level, limits)
        beyond = (limits[:, 1] < self.grid_[0]) | (limits[:, 0] > self.grid_[-1])
        lower[beyond], upper[beyond] = limits[beyond].T  # nothing else is known there
        evidence = answers.lacking | beyond, self._ids[answers.rows], answers.similarities
        return DateEstimates(middle, lower, upper, level, *evidence, timeline, masses, limits)

    def predict(self, texts: Any, limits: Any = None) -> Array:
        """Each text's median year. Warns of texts without evidence.

        Parameters
        ----------
        texts, limits
            As in `estimate`.
        """
        result = self.estimate(texts, limits=limits)
        warn_if_lacking(result.no_evidence)
        return result.estimate

    def predict_interval(self, texts: Any, level: float = 0.9, limits: Any = None) -> Array:
        """The ends of each text's central interval, as an array of shape (n, 2).

        Parameters
        ----------
        texts, level, limits
            As in `estimate`.
        """
        result = self.estimate(texts, level, limits)
        warn_if_lacking(result.no_evidence)
        return np.column_stack([result.lower, result.upper])

    def predict_distribution(self, texts: Any, limits: Any = None) -> Array:
        """The probability of each year of `grid_`, with one row for each text.

        Parameters
        ----------
        texts, limits
            As in `estimate`.
        """
        result = self.estimate(texts, limits=limits)
        warn_if_lacking(result.no_evidence)
        return result.probabilities

    def phrase_history(self, phrase: str) -> PhraseHistory:
        """The smoothed share of each year's documents that have a phrase.

        Parameters
        ----------
        phrase : str
            One word or more. Case, punctuation, u/v, i/j and ae/e make no difference.
        """
        check_is_fitted(self)
        tokens = WORDS.cutter.tokens
        wanted = b" " + tokens(as_texts([phrase])[0])[0]
        if not wanted.strip():
            raise ValueError(f"The phrase {phrase!r} has no words.")
        found = np.array([wanted in b" " + tokens(text)[0] for text in self._texts])
        timeline, archive = self._timeline, self._archive
        # The wide blur takes over in years that have no documents near them.
        blur = timeline.blurs[2].astype(float) + 0.01 * timeline.blurs[3] + 1e-12
        shares = (found @ archive.targets.matrix) @ blur / (archive.totals @ blur)
        shares = np.interp(self.grid_, timeline.centers, np.minimum(shares, 1))
        return PhraseHistory(self.grid_, shares, self._ids[found])

    def outliers(self, level: float = 0.99) -> list[Outlier]:
        """The dated documents whose text disagrees with their date, the least likely first.

        Parameters
        ----------
        level : float
            A document is listed if its stated range lies wholly outside the interval at this
            level that the other documents give it.
        """
        check_is_fitted(self)
        check_level(level)
        masses = np.empty((len(self._texts), self._held_out.shape[1]))
        masses[self._archive.core] = self._held_out
        rest = np.setdiff1d(np.arange(len(masses)), self._archive.core)
        answers = self._answer([self._texts[row] for row in rest], 0, own_rows=rest)
        masses[rest] = self._calibrate(answers.masses, answers.lacking)
        below = self._timeline.below(masses, self._ranges + HALF_YEARS)
        tails = 2 * np.minimum(below[:, 1], 1 - below[:, 0])
        rows = np.argsort(tails, kind="stable")[: np.count_nonzero(tails < 1 - level)]
        dates = self._interval(masses[rows], level).T.tolist()
        return [
            Outlier(
                self._ids.item(row),
                **self._label_of(row),
                estimate=middle,
                lower=lower,
                upper=upper,
                probability=tails.item(row),
            )
            for row, (lower, middle, upper) in zip(rows.tolist(), dates, strict=True)
        ]

    def _assess(self, rehearsals: list[Rehearsal], masses: Array, grouped: bool) -> None:
        """Calibrate on the rehearsals' held-out distributions, and sum up how good they are."""
        timeline, n_core = self._timeline, len(self._archive.core)
        known = self._ranges[np.concatenate([each.rows for each in rehearsals])]
        lacking = np.concatenate([each.evidence.lacking for each in rehearsals])
        weights = np.concatenate([each.weights for each in rehearsals])
        precise = known[:, 1] - known[:, 0] <= widest_precise(known[:n_core])
        # Strangers would widen every interval; the pool has already widened theirs.
        familiar, strange = slice(n_core), slice(n_core, 2 * n_core)
        counted = weights * precise * ~lacking
        counted[strange] = 0
        rows = np.flatnonzero(counted) if counted.any() else np.arange(n_core)
        # Intervals are judged by whether they hold the year as a number, so no half years here.
        locate = partial(timeline.below, points=known[rows])
        judged = masses[rows]
        self._calibration = Calibration.learn(
            timeline.spread(judged), judged, locate, counted[rows]
        )
        held_out = self._calibrate(masses[familiar], lacking[familiar])
        self.cv_ = self._validate(held_out, weights[familiar], precise[familiar])
        self._held_out, self.group_cv_ = held_out.astype(np.float32), None
        if grouped:
            held_out = self._calibrate(masses[strange], lacking[strange])
            self.group_cv_ = self._validate(held_out, weights[strange], precise[strange])

    def _calibrate(self, masses: Array, lacking: Array) -> Array:
        calibrated = self._calibration.apply(self._timeline.spread(masses), masses)
        calibrated[lacking] = masses[lacking]
        calibrated *= 1 - FLOOR
        calibrated += FLOOR * self._timeline.even.astype(float)
        return calibrated

    def _interval(self, masses: Array, level: float, limits: Array | None = None) -> Array:
        """Rows of lower ends, medians and upper ends."""
        limits = as_limits(None, len(masses)) if limits is None else limits
        inside = self._timeline.below(masses, limits + HALF_YEARS)
        shares = inside[:, :1] + np.diff(inside) * (0.5 + np.array([-level, 0, level]) / 2)
        return np.clip(self._timeline.quantiles(masses, shares).T, *limits.T)

    def _validate(self, masses: Array, weights: Array, precise: Array) -> DateValidation:
        core = self._archive.core
        lower, middle, upper = self._interval(masses, 0.9)
        earliest, latest = self._ranges[core].T
        weights = weights + 1e-12
        distances = np.abs(middle - np.clip(middle, earliest, latest))
        # Where every range is open, the year nearest the estimate stands in for its middle.
        stated = np.where(np.isfinite(latest - earliest), (earliest + latest) / 2, np.nan)
        stated = np.where(np.isnan(stated), np.clip(middle, earliest, latest), stated)
        errors, covered = np.abs(middle - stated), (lower <= stated) & (stated <= upper)
        return DateValidation(
            float(np.average(errors, weights=weights * precise)),
            _median(errors, weights * precise),
            float(np.average(covered, weights=weights * precise)),
            _median(upper - lower, weights * precise),
            float(np.average(distances, weights=weights)),
            *(self._ids[core], middle, lower, upper, precise),
        )

    def _readable(self, texts: list[str]) -> list[str]:
        return without_clauses(texts, self._clause)

    def _describe(self, evidence: Evidence) -> Cells:
        return self._timeline.describe(evidence)

    def _axis(self, likeliest_cell: int) -> Array:
        return self._timeline.centers

    def _label_of(self, row: int) -> dict[str, Any]:
        earliest, latest = (
            None if np.isinf(end) else int(end) if end.is_integer() else end
            for end in self._ranges[row].tolist()
        )
        return {"earliest": earliest, "latest": latest}


def _median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)]])
