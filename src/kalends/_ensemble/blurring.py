"""The features of cells that lie near to each other or far apart, as years and places do."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .._base.arrays import Array
from .._native import core
from .features import Feature, View
from .sources import Form, Source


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

    def density(self, source: str, blur: float) -> Array:
        """The blurred curve as a multiple of the distribution that favours no cell."""
        raise NotImplementedError

    def distances_from_mean(self, source: str) -> Array:
        raise NotImplementedError


@dataclass(frozen=True)
class BlurredCurve(Feature, stored_as="blurred_curve"):
    """arcsinh(blurred curve / (unit * background)): how much a source favours the cell.

    arcsinh grows like a logarithm, but also takes the negative values that a ridge can give.
    """

    source: str
    blur: float
    unit: float = 0.3

    def compute(self, view: BlurringView) -> Array:
        per_unit = 1 / (self.unit * view.background)
        return core.arcsinh(view.blurred(self.source, self.blur) * per_unit)


@dataclass(frozen=True)
class Score(Feature, stored_as="score"):
    """arcsinh(one row of a source's scores)."""

    source: str
    row: int

    def compute(self, view: BlurringView) -> Array:
        return core.arcsinh(view.evidence.scores[self.source][:, self.row])


@dataclass(frozen=True)
class ShareOfPeak(Feature, stored_as="share_of_peak"):
    """gain * density / the text's highest density: how the cell compares with the best one."""

    source: str
    blur: float
    gain: float = 3

    def compute(self, view: BlurringView) -> Array:
        density = view.density(self.source, self.blur)
        return density * (self.gain / (np.abs(density).max(axis=1, keepdims=True) + 1e-9))


@dataclass(frozen=True)
class PriorDetail(Feature, stored_as="prior_detail"):
    """log(blurred prior / background + floor): the curve of a text that is like all others."""

    blur: float
    floor: float = 0.05

    def compute(self, view: BlurringView) -> Array:
        prior = view.evidence.prior @ view.blur_matrix(self.blur)
        return np.log(prior / view.background + self.floor)


@dataclass(frozen=True)
class DistanceFromMean(Feature, stored_as="distance_from_mean"):
    """How far the cell lies from the mean of a source's curve."""

    source: str

    def compute(self, view: BlurringView) -> Array:
        return view.distances_from_mean(self.source)


@dataclass(frozen=True)
class Scatter(Feature, stored_as="scatter"):
    """Context. log(the mean distance of a vote from its own mean + floor)."""

    source: str
    floor: float = 0.01

    def compute(self, view: BlurringView) -> Array:
        vote, distances = view.curves[self.source], view.distances_from_mean(self.source)
        return np.log(np.einsum("ij,ij->i", vote, distances) + self.floor)
