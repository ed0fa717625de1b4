"""The features by which the network scores a run of years.

A blur's width, and any distance in time, is in standard deviations of the corpus's years.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .evidence import Evidence
from .features import Feature, FeatureSet, KnownPairs, RidgeMass, View, familiarity_features
from .holes import fill_holes
from .sources import Form, NeighborVote, Source, WordingRidge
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


def source_features(sources: list[Source], blurs: tuple[float, ...]) -> list[Feature]:
    """Each source's curve at its widths of blur, from the finest to the broadest, or its scores."""
    return [
        *(
            BlurredCurve(source.name, blur, starting_weight=weight)
            for source in sources
            if source.form is not Form.SCORES
            for blur, weight in zip(blurs, source.date_weights, strict=True)
            if weight is not None
        ),
        *(
            Score(source.name, band)
            for source in sources
            if source.form is Form.SCORES
            for band in range(source.n_rows)
        ),
    ]


@dataclass
class BlurringView(View):
    """The evidence about cells of which some are nearer to each other than others."""

    _blurred: dict[tuple[str, float], Array] = field(default_factory=dict, init=False)

    def blur_matrix(self, blur: float) -> Array:
        raise NotImplementedError

    @cached_property
    def curves(self) -> dict[str, Array]:
        """Each source's curves. What a ridge's curve lacks to sum to one is filled by the prior."""
        evidence = self.evidence
        return evidence.votes | {
            name: curves + (1 - curves.sum(axis=1, keepdims=True)) * evidence.prior
            for name, curves in evidence.ridges.items()
        }

    def blurred(self, source: str, blur: float) -> Array:
        if (source, blur) not in self._blurred:
            self._blurred[source, blur] = self.curves[source] @ self.blur_matrix(blur)
        return self._blurred[source, blur]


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
class BlurredCurve(Feature, stored_as="blurred_curve"):
    """arcsinh(blurred curve / (unit * background)): how much a source favours the cell.

    arcsinh grows like a logarithm, but also takes the negative values that a ridge can give.
    """

    source: str
    blur: float
    unit: float = 0.3

    def compute(self, view: DateView) -> Array:
        per_unit = 1 / (self.unit * view.background)
        return core.arcsinh(view.blurred(self.source, self.blur) * per_unit)


@dataclass(frozen=True)
class Score(Feature, stored_as="score"):
    """arcsinh(one row of a source's scores)."""

    source: str
    row: int

    def compute(self, view: DateView) -> Array:
        return core.arcsinh(view.evidence.scores[self.source][:, self.row])


@dataclass(frozen=True)
class ShareOfPeak(Feature, stored_as="share_of_peak"):
    """gain * density / the text's highest density: how the cell compares with the best one."""

    source: str
    blur: float
    gain: float = 3

    def compute(self, view: DateView) -> Array:
        density = view.density(self.source, self.blur)
        return density * (self.gain / (np.abs(density).max(axis=1, keepdims=True) + 1e-9))


@dataclass(frozen=True)
class PriorDetail(Feature, stored_as="prior_detail"):
    """log(blurred prior / background + floor): the curve of a text that is like all others."""

    blur: float
    floor: float = 0.05

    def compute(self, view: DateView) -> Array:
        prior = view.evidence.prior @ view.blur_matrix(self.blur)
        return np.log(prior / view.background + self.floor)


@dataclass(frozen=True)
class BackgroundDensity(Feature, stored_as="background_density"):
    """log(background / even distribution): how well the corpus covers the cell's period."""

    def compute(self, view: DateView) -> Array:
        return np.log(view.background / view.timeline.even)


@dataclass(frozen=True)
class DistanceFromMean(Feature, stored_as="distance_from_mean"):
    """How far the cell lies from the mean year of a source's curve."""

    source: str

    def compute(self, view: DateView) -> Array:
        return view.distances_from_mean(self.source)


@dataclass(frozen=True)
class Concentration(Feature, stored_as="concentration"):
    """Context. log(the mean density of a vote + floor): whether the voters name the same years."""

    source: str
    floor: float = 0.01

    def compute(self, view: DateView) -> Array:
        per_width = view.timeline.scale_share / view.timeline.even
        return np.log(view.curves[self.source] ** 2 @ per_width + self.floor)


@dataclass(frozen=True)
class Scatter(Feature, stored_as="scatter"):
    """Context. log(the mean distance of a vote from its own mean + floor)."""

    source: str
    floor: float = 0.01

    def compute(self, view: DateView) -> Array:
        vote, distances = view.curves[self.source], view.distances_from_mean(self.source)
        return np.log(np.einsum("ij,ij->i", vote, distances) + self.floor)


@dataclass(frozen=True)
class PeakHeight(Feature, stored_as="peak_height"):
    """Context. arcsinh(the highest density of a blurred curve, per standard deviation)."""

    source: str
    blur: float

    def compute(self, view: DateView) -> Array:
        peaks = view.density(self.source, self.blur).max(axis=1)
        return np.arcsinh(peaks * view.timeline.scale_share)
