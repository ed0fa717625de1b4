"""The features by which the network scores a class."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._ensemble.evidence import Evidence
from .._ensemble.features import Features, FeatureSet
from .._ensemble.sources import Source, WordingRidge
from .sources import SurfaceRidge

# If each class has one document, the network has nothing to learn from and keeps its starting
# weights. The ridge on wording then gives small values, which the other sources' noise would drown.
LONE_WEIGHTS = {WordingRidge.name: 10.0, SurfaceRidge.name: 0.2}


@dataclass(frozen=True)
class LabelFeatures(FeatureSet, stored_as="label_features"):
    """Holding out a group makes its class smaller, which would give the class away.

    So every text gets the shares of the whole corpus as its background, and curves are adjusted
    for the difference between those and the shares that they were computed with.
    """

    shares: Array  # each class's share of the whole corpus
    ranks: Array | None  # each class's place in their order, from -1 to 1, if they have one
    weights: dict[str, list[float]]  # each curve's starting weights, as in `LabelWeights`
    share_floor: float = 0.002

    @classmethod
    def choose(cls, sources: list[Source], totals: Array, ranks: Array | None) -> Self:
        lone = len(totals) / totals.sum()
        weights = {
            each.name: [
                float(lone * LONE_WEIGHTS.get(each.name, 0) + (1 - lone) * usual)
                for usual in each.label_weights
            ]
            for each in sources
        }
        return cls((totals / totals.sum()).astype(np.float32), ranks, weights)

    def _features(self, evidence: Evidence) -> Features:
        """Each is multiplied by a number that brings it to the scale of log-odds."""
        prior, ranks, floored = evidence.prior, self.ranks, self.shares + self.share_floor
        features = [(0.0, np.log(floored))]
        for name, curves in evidence.ridges.items():
            plain, compressed = self.weights[name]
            # How much more the ridge gives each class than its size would explain. It shrinks small
            # classes the most.
            excess = curves - curves.sum(axis=1, keepdims=True) * prior
            features += [(plain, 4 * excess), (compressed, 2 * np.arcsinh(excess / floored**0.5))]
            if ranks is not None:
                # This favours the high classes if the ridge leans to high classes.
                features.append((0, 6 * (excess @ ranks)[:, None] * ranks))
        for name, curves in evidence.votes.items():
            plain, compressed = self.weights[name]
            vote = curves * self.shares / np.maximum(prior, 1e-9)
            vote /= np.maximum(vote.sum(axis=1, keepdims=True), 1e-9)
            features += [(plain, 3 * vote), (compressed, np.log(vote + self.floor))]
        if ranks is not None:
            # With these, the scores can peak at any rank.
            features += [(0, 3 * ranks), (0, 3 * ranks**2)]
        return Features(self.shares, features, [])
