"""The features by which the network scores a run of years.

A blur's width, and any distance in time, is in standard deviations of the corpus's years.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._ensemble.blurring import (
    BlurredCurve,
    BlurringView,
    DistanceFromMean,
    PriorDetail,
    Scatter,
    ShareOfPeak,
    source_features,
)
from .._ensemble.evidence import Evidence
from .._ensemble.features import Feature, FeatureSet, KnownPairs, RidgeMass, familiarity_features
from .._ensemble.sources import Form, NeighborVote, Source, WordingRidge
from .holes import fill_holes
from .timeline import Timeline

# A curve is spiky, since it sums the years of single documents. How far to smooth it depends on
# the corpus and on the text, so the network is offered four widths.
FINEST, FINE, MEDIUM, BROAD = BLURS = 0.008, 0.03, 0.12, 0.5


@dataclass(frozen=True)
class DateFeatures(FeatureSet, stored_as="date_features"):
    timeline: Timeline
    hole_level: Array | None

    @classmethod
    def choose(cls, sources: list[Source], timeline: Timeline, hole_level: Array | None) -> Self:
        wording, vote = WordingRidge.name, NeighborVote.name
        cell_features: list[Feature] = [
            *source_features(sources, BLURS),
            *(ShareOfPeak(wording, blur) for blur in (FINE, MEDIUM)),
            *(PriorDetail(blur) for blur in BLURS),
            BackgroundDensity(),
            DistanceFromMean(wording),
        ]
        if hole_level is not None:
            # A filled cell is smoother than its neighbours, which the finest blur would show.
            blurred = (
                each for each in cell_features if isinstance(each, BlurredCurve | PriorDetail)
            )
            finest = [each for each in blurred if each.blur == FINEST]
            cell_features = [each for each in cell_features if each not in finest]
        context_features = [
            *familiarity_features(),
            KnownPairs(),
            *(RidgeMass(s.name) for s in sources if s.form is Form.RIDGE and s.name != wording),
            Concentration(vote),
            Scatter(vote),
            PeakHeight(wording, FINEST),
            PeakHeight(wording, FINE),
        ]
        return cls(cell_features, context_features, timeline, hole_level)

    def view(self, evidence: Evidence) -> "DateView":
        if self.hole_level is not None:
            evidence = fill_holes(evidence, self.timeline, self.hole_level)
        return DateView(evidence, self.timeline)


@dataclass
class DateView(BlurringView):
    timeline: Timeline

    @cached_property
    def background(self) -> Array:
        return self.timeline.background(self.evidence.prior)

    def blur_matrix(self, blur: float) -> Array:
        return self.timeline.blur_matrix(blur)

    def density(self, source: str, blur: float) -> Array:
        """The blurred curve as a multiple of the distribution that favours no year."""
        return self.blurred(source, blur) / self.timeline.even

    def distances_from_mean(self, source: str) -> Array:
        positions = self.timeline.positions
        return np.abs(positions - (self.curves[source] @ positions)[:, None])


@dataclass(frozen=True)
class BackgroundDensity(Feature, stored_as="background_density"):
    """log(background / even distribution): how well the corpus covers the cell's period."""

    def compute(self, view: DateView) -> Array:
        return np.log(view.background / view.timeline.even)


@dataclass(frozen=True)
class Concentration(Feature, stored_as="concentration"):
    """Context. log(the mean density of a vote + floor): whether the voters name the same years."""

    source: str
    floor: float = 0.01

    def compute(self, view: DateView) -> Array:
        per_width = view.timeline.scale_share / view.timeline.even
        return np.log(view.curves[self.source] ** 2 @ per_width + self.floor)


@dataclass(frozen=True)
class PeakHeight(Feature, stored_as="peak_height"):
    """Context. arcsinh(the highest density of a blurred curve, per standard deviation)."""

    source: str
    blur: float

    def compute(self, view: DateView) -> Array:
        peaks = view.density(self.source, self.blur).max(axis=1)
        return np.arcsinh(peaks * view.timeline.scale_share)
