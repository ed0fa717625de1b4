"""Find where a text passes from one hand, or one time, to another.

A state is a label or a period. Only the estimator's answers for stretches of the text are used, so
any estimator will do.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np

from .._base.arrays import Array
from .._results.estimates import DateEstimates, LabelEstimates
from .._results.rolling import Rolling, Segment
from .segments import Judged, SegmentJudge, piece_length
from .windows import OVERLAP, CountedText, choose_sizes, usual_length, window_starts

Estimates = TypeVar("Estimates", DateEstimates, LabelEstimates)
Result = TypeVar("Result", bound=Rolling)


@dataclass(frozen=True)
class ChangeRules:
    # The usual window is this share of a known document, within these numbers of words.
    window_share: float
    window_range: tuple[int, int]
    # What a change costs, in the logarithms of the probabilities of windows that do not overlap.
    # It is multiplied by the logarithms of the numbers of such windows and of states, since more of
    # either give chance more to choose from.
    penalty: float
    # This share of a window's probability is spread evenly, so that no one window forces a change.
    doubt: float
    # A change is placed with windows that are this share of the usual ones.
    fine_share: float = 0.25

    def usual_window(self, known: list[str]) -> int:
        return int(np.clip(round(self.window_share * usual_length(known), -1), *self.window_range))


@dataclass(frozen=True)
class ChangeFinder(Generic[Estimates]):
    rules: ChangeRules
    estimate: Callable[[list[str]], Estimates]
    states: Callable[[Estimates], Array]  # each text's probability of each state
    columns: Callable[[Estimates], dict[str, Array]]  # what else is kept of a segment's pieces
    # From the segments and their lengths, how clearly each but the last differs from the next.
    # Positive is enough.
    contrasts: Callable[[list[Judged], Array], Array]
    answers: Callable[[Judged], dict[str, Any]]  # what a `Segment` says besides its offsets

    def roll(
        self,
        kind: type[Result],
        text: str,
        known: list[str],
        window: int | None,
        step: int | None,
        **more: Any,
    ) -> Result:
        words = CountedText.of(text)
        window, step = choose_sizes(len(words), self.rules.usual_window(known), window, step)
        starts = window_starts(0, len(words), window, step)
        windows = self.estimate(words.cut(starts, starts + window))

        scores = np.log(self._cautious_states(windows)) * step / window
        penalty = self.rules.penalty * np.log(len(words) / window) * np.log(scores.shape[1])
        turns = np.flatnonzero(np.diff(best_path(scores, penalty)))
        cuts: Array = (starts[turns] + starts[turns + 1] + window + 1) // 2

        def read(texts: list[str]) -> dict[str, Array]:
            found = self.estimate(texts)
            return self.columns(found) | {
                "states": self.states(found),
                "no_evidence": found.no_evidence,
                "unfamiliar": found.unfamiliar & ~found.no_evidence,
                "fragile": found.fragile,
            }

        judge = SegmentJudge(words, max(window, piece_length(known, words)), read)
        bounds, judged = self._confirm(judge, np.unique([0, *cuts, len(words)]))
        bounds, judged = self._confirm(judge, self._refine(words, bounds, judged, window))

        places = words.offsets(bounds[:-1], bounds[1:])
        segments = [
            Segment(
                **{name: column.item(number) for name, column in places.items()},
                **self.answers(each),
                no_evidence=each.no_evidence,
                unfamiliar=each.mean("unfamiliar") > 0.5,
                fragile=each.mean("fragile") > 0.5,
            )
            for number, each in enumerate(judged)
        ]
        offsets = words.offsets(starts, starts + window)
        return kind(window, step, **offsets, segments=segments, estimates=windows, **more)

    def _cautious_states(self, estimates: Estimates) -> Array:
        states = self.states(estimates)
        even, doubt = 1 / states.shape[1], self.rules.doubt
        return np.where(estimates.no_evidence[:, None], even, (1 - doubt) * states + doubt * even)

    def _confirm(self, judge: SegmentJudge, bounds: Array) -> tuple[Array, list[Judged]]:
        """Judge each segment, and join those that then no longer differ."""
        while True:
            judged = judge.between(bounds)
            lacking = np.array([each.no_evidence for each in judged])
            contrasts = self.contrasts(judged, np.diff(bounds))
            contrasts[lacking[1:] | lacking[:-1]] = -np.inf
            # Joining two segments changes their contrasts with their other neighbours.
            around = np.pad(contrasts, 1, constant_values=np.inf)
            weakest = contrasts <= np.minimum(np.minimum(around[:-2], around[2:]), 0)
            # Of two tied changes around one segment only one goes, since its neighbours may differ.
            beside = np.pad(weakest, 1)
            weakest[1::2] &= ~(beside[:-2] | beside[2:])[1::2]
            if not weakest.any():
                return bounds, judged
            bounds = np.delete(bounds, 1 + np.flatnonzero(weakest))

    def _refine(
        self, words: CountedText, bounds: Array, judged: list[Judged], window: int
    ) -> Array:
        """Move each cut to where short windows pass from the one side's states to the other's."""
        fine = max(round(window * self.rules.fine_share), 1)
        step, refined = max(fine // OVERLAP, 1), bounds.copy()
        for number, sides in enumerate(pairwise(each.states for each in judged), start=1):
            before, cut, after = refined[number - 1 : number + 2]
            first, end = max(before, cut - 3 * window), min(after, cut + 3 * window)
            starts = window_starts(first, end, fine, step)
            if len(starts) > 1:
                short = self.estimate(words.cut(starts, starts + fine))
                left, right = np.log(self._cautious_states(short) @ np.transpose(sides)).T
                # A window that is too short to tell stays on the side that it was on.
                odds = np.where(short.no_evidence, np.sign(cut - starts - fine / 2), left - right)
                last = likeliest_turn(odds, step / fine)
                refined[number] = (starts[last] + starts[last + 1] + fine + 1) // 2
        return np.unique(refined)


def best_path(scores: Array, penalty: float) -> Array:
    """Viterbi's algorithm: a state for each row, with the most score less a penalty per change."""
    totals, states = np.zeros(scores.shape[1]), np.arange(scores.shape[1])
    origins = np.empty(scores.shape, np.int32)
    for row, gains in enumerate(scores):
        changed = totals.max() - penalty
        origins[row] = np.where(totals >= changed, states, totals.argmax())
        totals = np.maximum(totals, changed) + gains
    path = [totals.argmax()]
    for origin in origins[:0:-1]:
        path.append(origin[path[-1]])
    return np.array(path[::-1])


def likeliest_turn(log_odds: Array, weight: float) -> int:
    """The last item before the odds turn from positive to negative: the median of its posterior."""
    evidence = weight * np.cumsum(log_odds[:-1])
    masses = np.cumsum(np.exp(evidence - evidence.max()))
    return int(np.searchsorted(masses, masses[-1] / 2))
