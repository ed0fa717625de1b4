"""The features by which the network scores a class."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._ensemble.evidence import Evidence
from .._ensemble.features import Feature, FeatureSet, View, familiarity_features
from .._ensemble.sources import Form, Source


@dataclass(frozen=True)
class LabelFeatures(FeatureSet, stored_as="label_features"):
    shares: Array  # each class's share of the whole corpus
    ranks: Array | None  # each class's place in their order, from -1 to 1, if they have one

    @classmethod
    def choose(cls, sources: list[Source], totals: Array, ranks: Array | None) -> Self:
        ridges = [source for source in sources if source.form is Form.RIDGE]
        votes = [source for source in sources if source.form is Form.VOTE]
        features: list[Feature] = [
            *(Excess(s.name, starting_weight=s.label_weights.plain) for s in ridges),
            *(RelativeExcess(s.name, starting_weight=s.label_weights.compressed) for s in ridges),
            *(LogVote(s.name, starting_weight=s.label_weights.compressed) for s in votes),
            *(VoteShare(s.name, starting_weight=s.label_weights.plain) for s in votes),
            LogPrior(),
        ]
        if ranks is not None:
            features += [RankAgreement(source.name) for source in ridges]
            features += [RankPower(1), RankPower(2)]
        shares = (totals / totals.sum()).astype(np.float32)
        return cls(features, familiarity_features(), shares, ranks)

    def view(self, evidence: Evidence) -> "LabelView":
        return LabelView(evidence, self.shares, self.ranks)


@dataclass
class LabelView(View):
    """Holding out a group makes its class smaller, which would give the class away.

    So every text gets the shares of the whole corpus as its background, and curves are adjusted
    for the difference between those and the shares that they were computed with.
    """

    shares: Array
    ranks: Array | None

    @property
    def background(self) -> Array:
        return self.shares

    def excess(self, source: str) -> Array:
        """How much more a ridge gives each class than the class's size would explain."""
        curves = self.evidence.ridges[source]
        return curves - curves.sum(axis=1, keepdims=True) * self.evidence.prior

    def vote(self, source: str) -> Array:
        vote = self.evidence.votes[source] * self.shares / np.maximum(self.evidence.prior, 1e-9)
        return vote / np.maximum(vote.sum(axis=1, keepdims=True), 1e-9)


@dataclass(frozen=True)
class Excess(Feature, stored_as="excess"):
    """gain * excess."""

    source: str
    gain: float = 4

    def compute(self, view: LabelView) -> Array:
        return self.gain * view.excess(self.source)


@dataclass(frozen=True)
class RelativeExcess(Feature, stored_as="relative_excess"):
    """gain * arcsinh(excess / √(share + floor)), since a ridge shrinks small classes the most."""

    source: str
    gain: float = 2
    floor: float = 0.002

    def compute(self, view: LabelView) -> Array:
        return self.gain * np.arcsinh(view.excess(self.source) / np.sqrt(view.shares + self.floor))


@dataclass(frozen=True)
class LogVote(Feature, stored_as="log_vote"):
    """log(the class's share of a vote + floor)."""

    source: str
    floor: float = 0.01

    def compute(self, view: LabelView) -> Array:
        return np.log(view.vote(self.source) + self.floor)


@dataclass(frozen=True)
class VoteShare(Feature, stored_as="vote_share"):
    """gain * the class's share of a vote."""

    source: str
    gain: float = 3

    def compute(self, view: LabelView) -> Array:
        return self.gain * view.vote(self.source)


@dataclass(frozen=True)
class LogPrior(Feature, stored_as="log_prior"):
    """log(the class's share of the corpus + floor)."""

    floor: float = 0.002

    def compute(self, view: LabelView) -> Array:
        return np.log(view.shares + self.floor)


@dataclass(frozen=True)
class RankAgreement(Feature, stored_as="rank_agreement"):
    """gain * the class's rank * the sum of excess * rank over all classes.

    It favours the high classes if a ridge leans to high classes, and the low ones otherwise.
    """

    source: str
    gain: float = 6

    def compute(self, view: LabelView) -> Array:
        assert view.ranks is not None
        return self.gain * (view.excess(self.source) @ view.ranks)[:, None] * view.ranks


@dataclass(frozen=True)
class RankPower(Feature, stored_as="rank_power"):
    """gain * rank ** power. With `RankAgreement`, the scores can then peak at any rank."""

    power: int
    gain: float = 3

    def compute(self, view: LabelView) -> Array:
        assert view.ranks is not None
        return self.gain * view.ranks**self.power
