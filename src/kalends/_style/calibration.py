"""Turn scores into probabilities that hold for a text's length."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from .._base.arrays import Array
from .._storage import Stored
from .logistic import PRECISION, fit_softmax, quantile, tell_apart
from .scorer import Scores
from .trials import TrialMaker, Trials

LENGTHS = 1, 8, 32, 100, 250, 600, 1500, 4000, 16_000
# "None of these" is the answer for at most this share of the texts that do have a known label.
FALSE_ALARMS = 0.1
# An odd text scores far from zero for many labels, so the spread of its other scores counts
# against its highest. The weight rises between these numbers of labels, as that spread gets surer.
SPREAD_WEIGHTS = (4, 28), (0, 2)


class StrangerOdds(NamedTuple):
    """The log-odds that each text is a stranger's, if that was as likely as not beforehand."""

    found: Array
    most_usual: Array  # all but FALSE_ALARMS of the known labels' texts have lower ones


@dataclass(frozen=True)
class StyleCalibration(Stored, stored_as="style_calibration"):
    """Each field has a value for each of the lengths, and is interpolated between them."""

    lengths: Array
    slopes: Array  # of a label's log-odds in its score
    # The log-odds of a known label against a stranger are linear in the text's `_margin`.
    known_slopes: Array
    known_intercepts: Array
    least_usual: Array  # all but FALSE_ALARMS of the known labels' texts have a higher margin
    spread_weight: float

    @classmethod
    def learn(cls, maker: TrialMaker) -> Self:
        def at_length(n_words: float) -> list[float]:
            known = maker.at_length(maker.known, n_words)
            strangers = maker.at_length(maker.strangers, n_words)
            return [_slope(known), *_against_strangers(known, strangers, spread_weight)]

        spread_weight = float(np.interp(maker.scatter.shape[1], *SPREAD_WEIGHTS))
        slopes, *against_strangers = np.array(list(map(at_length, LENGTHS))).T.copy()
        known_slopes, intercepts, least_usual = against_strangers
        lengths = np.array(LENGTHS, float)
        return cls(lengths, slopes, known_slopes, intercepts, least_usual, spread_weight)

    def log_odds(self, scores: Scores) -> Array:
        return self._at(scores, self.slopes)[:, None] * np.nan_to_num(scores.values)

    def stranger_odds(self, scores: Scores) -> StrangerOdds:
        slopes, intercepts = (
            self._at(scores, self.known_slopes),
            self._at(scores, self.known_intercepts),
        )
        margins = _margin(scores.values, self.spread_weight), self._at(scores, self.least_usual)
        return StrangerOdds(*(-slopes * each - intercepts for each in margins))

    def _at(self, scores: Scores, values: Array) -> Array:
        return np.interp(np.log(scores.n_words.clip(1)), np.log(self.lengths), values)

    def _check_loaded(self) -> None:
        fields = self.slopes, self.known_slopes, self.known_intercepts, self.least_usual
        if any(each.shape != (self.lengths.size,) for each in [self.lengths, *fields]):
            raise ValueError("its calibration is inconsistent")


def _margin(values: Array, spread_weight: float) -> Array:
    """How far each text's highest score stands out from its others."""
    values = np.sort(np.nan_to_num(values), axis=1)
    return values[:, -1] - (spread_weight * values[:, :-1].std(axis=1) if spread_weight else 0)


def _slope(known: Trials) -> float:
    values = np.nan_to_num(known.values)
    scale = values.std() or 1
    found = fit_softmax(
        values[None] / scale, known.codes, known.weights, np.zeros(1), PRECISION, [0]
    )
    return found[0] / scale


def _against_strangers(
    known: Trials, strangers: Trials, spread_weight: float
) -> tuple[float, float, float]:
    """The slope and intercept of a logistic regression, and the least usual margin."""
    own, other = (_margin(each.values, spread_weight) for each in (known, strangers))
    (slope,), intercept = tell_apart(own[:, None], known.weights, other[:, None], strangers.weights)
    return slope, intercept, quantile(own, known.weights, FALSE_ALARMS)
