"""Weigh the evidence of style against that of wording, which includes the subject."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from .._base.arrays import Array
from .._ensemble.logistic import fit_softmax
from .._storage import Stored
from .linear import LinearScore

# Until held-out works say otherwise, the two weigh the same for works of so many words. Longer
# works show more of their writers' habits, and have subjects of their own.
EVEN_WORDS = 400
# The precision of the Gaussian prior around those starting weights. It is halved by so many
# held-out documents, since labels that are no authors may lie far from them.
PRECISION, HALVING_DOCUMENTS = 30.0, 50
# Each unit of style's weight must take this share off the loss that wording alone has, so that
# where style adds only noise it has no weight.
LEAST_GAIN = 0.2
# The usual lengths are those between these quantiles of the documents', times these factors.
USUAL_SHARES, USUAL_MARGINS = (0.03, 0.97), (0.7, 1.4)
# A few labels say little about how near a stranger's wording can come. With so many beyond two,
# that evidence has half its weight.
FEW_LABELS = 2


@dataclass(frozen=True)
class Blend(Stored, stored_as="blend"):
    """The evidence of wording is calibrated on whole documents, and fades out at other lengths."""

    style: float
    wording: float
    usual_lengths: Array  # the least and the most characters
    # The wording of a label's few works says little of its next, so it cannot rule the label out.
    floors: Array
    # From a text's support and length, the log-odds that it has a known label, and their weight.
    known_odds: LinearScore | None = None
    known_weight: float = 0

    @classmethod
    def starting(cls, lengths: Array, work_words: float, n_works: Array) -> Self:
        wording = EVEN_WORDS / (EVEN_WORDS + work_words)
        usual = np.quantile(lengths, USUAL_SHARES) * USUAL_MARGINS
        # The more labels have many works, the better the network learns what is due to each.
        shortfalls = (n_works**-2.0 - n_works.mean() ** -2.0) / max((1 - 1 / n_works).sum(), 1)
        floors = shortfalls.clip(0) / len(n_works) + 1e-9
        return cls(1 - wording, wording, usual, floors)

    def fitted(
        self, style_odds: Array, by_wording: Array, codes: Array, weights: Array, testable: Array
    ) -> Self:
        """With the weights that best predict the labels of held-out documents."""
        features = np.stack([style_odds, self._wording_odds(by_wording)])
        precision = PRECISION / (1 + weights.sum() / HALVING_DOCUMENTS)
        loss = -weights @ features[1, np.arange(len(codes)), codes]
        start = np.array([self.style - LEAST_GAIN * loss / precision, self.wording])
        found = fit_softmax(features, codes, weights, start, precision, 0, testable)
        return replace(self, style=found.item(0), wording=found.item(1))

    def with_strangers(
        self, support: Array, as_strangers: Array, lengths: Array, n_labels: int
    ) -> Self:
        """Each document has its support with its work held out, and with its label held out."""
        if (n := n_labels - 2) < 1:
            return self
        odds = LinearScore.log_odds(_measures(as_strangers, lengths), _measures(support, lengths))
        return replace(self, known_odds=odds, known_weight=n / (n + FEW_LABELS))

    def weights(self, lengths: Array) -> tuple[Array, Array]:
        """Of style and of wording, for texts with so many characters."""
        trust = (lengths / self.usual_lengths[0]).clip(max=1)
        return 1 + trust * (self.style - 1), trust * self.wording

    def probabilities(self, style_odds: Array, by_wording: Array, lengths: Array) -> Array:
        style, wording = (each[:, None] for each in self.weights(lengths))
        return softmax(style * style_odds + wording * self._wording_odds(by_wording), axis=1)

    def wording_shares(self, style_odds: Array, by_wording: Array, lengths: Array) -> Array:
        """How much of the spread of each text's log-odds comes from its wording."""
        style, wording = self.weights(lengths)
        spreads = wording * self._wording_odds(by_wording).std(axis=1)
        return spreads / (spreads + style * style_odds.std(axis=1)).clip(1e-12)

    def known(self, by_style: Array, support: Array, lengths: Array) -> Array:
        """The log-odds that each text has a known label."""
        if self.known_odds is None:
            return by_style
        shares = self.known_shares(lengths)
        return (1 - shares) * by_style + shares * self.known_odds(_measures(support, lengths))

    def known_shares(self, lengths: Array) -> Array:
        """Wording's part in `known`. Support rises with any text's length, so it fades quickly."""
        ratios = lengths.clip(1) / lengths.clip(*self.usual_lengths)
        return self.known_weight * min(self.wording, 1) * np.minimum(ratios, 1 / ratios) ** 2

    def _wording_odds(self, by_wording: Array) -> Array:
        return np.log(by_wording + self.floors)


def _measures(support: Array, lengths: Array) -> Array:
    return np.column_stack([support, np.log1p(lengths)])
