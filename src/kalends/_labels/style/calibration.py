"""Turn scores into probabilities that hold for a text's length."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..._base.arrays import Array
from ..._storage import Stored
from .logistic import PRECISION, fit_softmax, quantile, tell_apart
from .scorer import Scores
from .trials import TrialMaker, Trials

LENGTHS = 1, 8, 32, 100, 250, 500, 1000, 2000, 4000, 16_000
# "None of these" is the answer for at most this share of the texts that do have a known label.
FALSE_ALARMS = 0.1
# An odd text scores far from zero for many labels, so the spread of its other scores counts
# against its highest. The weight rises between these numbers of labels, as that spread gets surer.
SPREAD_WEIGHTS = (4, 28), (0, 2)
# With few labels, oddness takes its place. Its weight is this, divided by their number.
ODDNESS_WEIGHT = 0.8
# A label's usual margin is found as if it also had so many average works.
AVERAGE_WORKS = 5


class StrangerOdds(NamedTuple):
    """The log-odds that each text is a stranger's, if that was as likely as not beforehand."""

    found: Array
    most_usual: Array  # all but FALSE_ALARMS of the known labels' texts have lower ones


@dataclass(frozen=True)
class Margin(Stored, stored_as="style_margin"):
    """How far a text's highest score stands out, for a text as odd as it is."""

    spread_weight: float
    oddness_weight: float
    usual: Array  # by how much each label's own texts exceed the others' margins

    @classmethod
    def learn(cls, known: Trials, piece_words: float) -> Self:
        n_labels = known.values.shape[1]
        spread_weight = float(np.interp(n_labels, *SPREAD_WEIGHTS))
        # Scores are divided by the root of a piece's length, so oddness must be too.
        oddness_weight = ODDNESS_WEIGHT / n_labels / max(piece_words, 1) ** 0.5
        margins = cls(spread_weight, oddness_weight, np.zeros(n_labels)).of(
            known.values, known.oddness
        )
        real = known.weights * np.isfinite(known.n_words)
        excesses = real * (margins - real @ margins / (real.sum() or 1))
        n_works = np.bincount(known.codes, real, n_labels)
        usual = np.bincount(known.codes, excesses, n_labels) / (n_works + AVERAGE_WORKS)
        return cls(spread_weight, oddness_weight, usual)

    def of(self, values: Array, oddness: Array) -> Array:
        usual = self.usual[np.nan_to_num(values).argmax(axis=1)]
        values = np.sort(np.nan_to_num(values), axis=1)
        spreads = values[:, :-1].std(axis=1) if self.spread_weight else 0
        return values[:, -1] - usual - self.spread_weight * spreads - self.oddness_weight * oddness


@dataclass(frozen=True)
class StyleCalibration(Stored, stored_as="style_calibration"):
    """Each array has a value for each of the lengths, and is interpolated between them."""

    margin: Margin
    lead: float
    strengths: Array
    lengths: Array
    slopes: Array  # of a label's log-odds in its score
    # The log-odds of a known label against a stranger are linear in the text's margin.
    known_slopes: Array
    known_intercepts: Array
    least_usual: Array  # all but FALSE_ALARMS of the known labels' texts have a higher margin

    @classmethod
    def learn(cls, maker: TrialMaker) -> Self:
        margin = Margin.learn(maker.known, maker.piece_words)

        def at_length(n_words: float) -> list[float]:
            known = maker.at_length(maker.known, n_words)
            strangers = maker.at_length(maker.strangers, n_words)
            return [_slope(known), *_against_strangers(known, strangers, margin)]

        return cls(
            margin,
            maker.lead,
            maker.strengths,
            np.array(LENGTHS, float),
            *np.array(list(map(at_length, LENGTHS))).T.copy(),
        )

    def log_odds(self, scores: Scores) -> Array:
        # A label known from little text is neither much favoured nor ruled out by its score.
        evidence = self.strengths * (np.nan_to_num(scores.values) - self.strengths * self.lead / 2)
        return self._at(scores, self.slopes)[:, None] * evidence

    def stranger_odds(self, scores: Scores, oddness: Array) -> StrangerOdds:
        slopes, intercepts = (
            self._at(scores, self.known_slopes),
            self._at(scores, self.known_intercepts),
        )
        margins = self.margin.of(scores.values, oddness), self._at(scores, self.least_usual)
        return StrangerOdds(*(-slopes * each - intercepts for each in margins))

    def _at(self, scores: Scores, values: Array) -> Array:
        return np.interp(np.log(scores.n_words.clip(1)), np.log(self.lengths), values)

    def _check_loaded(self) -> None:
        fields = self.slopes, self.known_slopes, self.known_intercepts, self.least_usual
        if any(each.shape != (self.lengths.size,) for each in [self.lengths, *fields]):
            raise ValueError("its calibration is inconsistent")


def _slope(known: Trials) -> float:
    values = np.nan_to_num(known.values)
    scale = values.std() or 1
    found = fit_softmax(
        values[None] / scale, known.codes, known.weights, np.zeros(1), PRECISION, [0]
    )
    return found[0] / scale


def _against_strangers(
    known: Trials, strangers: Trials, margin: Margin
) -> tuple[float, float, float]:
    """The slope and intercept of a logistic regression, and the least usual margin."""
    own, other = (margin.of(each.values, each.oddness) for each in (known, strangers))
    (slope,), intercept = tell_apart(own[:, None], known.weights, other[:, None], strangers.weights)
    return slope, intercept, quantile(own, known.weights, FALSE_ALARMS)
