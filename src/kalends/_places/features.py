"""The features by which the network scores a cell of the map.

They are the features of dates, with distance over the surface in place of distance in time. A
blur's width, and any distance, is in units of the corpus's scale.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.sphere import distance_table_km
from .._ensemble.blurring import (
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
from .._results.place_cells import PlaceCells

# Wording can belong to one site, to a town and its land, to a province or to half of the map.
FINEST, FINE, MEDIUM, BROAD = BLURS = 0.002, 0.05, 0.2, 0.8


@dataclass(frozen=True)
class PlaceFeatures(FeatureSet, stored_as="place_features"):
    cells: PlaceCells
    scale: float  # in km
    # The background is the corpus's own distribution, blurred by this and mixed with an even one.
    blur: float = 0.2
    even_share: float = 0.2

    @classmethod
    def choose(cls, sources: list[Source], cells: PlaceCells, scale: float) -> Self:
        wording, vote = WordingRidge.name, NeighborVote.name
        cell_features: list[Feature] = [
            *source_features(sources, BLURS),
            *(ShareOfPeak(wording, blur) for blur in (FINEST, MEDIUM)),
            *(PriorDetail(blur) for blur in (FINEST, FINE)),
            BackgroundShare(),
            DistanceFromMean(wording),
            DistanceFromMean(vote),
        ]
        context_features = [
            *familiarity_features(),
            KnownPairs(),
            *(RidgeMass(s.name) for s in sources if s.form is Form.RIDGE and s.name != wording),
            Scatter(vote),
            TopShare(vote, FINEST),
            TopShare(wording, FINEST),
            TopShare(wording, MEDIUM),
        ]
        return cls(cell_features, context_features, cells, scale)

    def view(self, evidence: Evidence) -> "PlaceView":
        return PlaceView(evidence, self)

    @cached_property
    def distances(self) -> Array:
        return center_distances(self.cells, self.scale)

    def blur_matrix(self, blur: float) -> Array:
        if blur not in self._blur_matrices:
            self._blur_matrices[blur] = blur_matrix(self.distances, blur)
        return self._blur_matrices[blur]

    @cached_property
    def _blur_matrices(self) -> dict[float, Array]:
        return {}


def center_distances(cells: PlaceCells, scale: float) -> Array:
    distances = distance_table_km(cells.vectors, cells.vectors) / scale
    np.fill_diagonal(distances, 0)
    return distances.astype(np.float32)


def blur_matrix(distances: Array, blur: float) -> Array:
    """The matrix that spreads each cell's mass, falling by a factor of e at each `blur`."""
    masses = np.exp(-distances / blur)
    masses[masses < 1e-9] = 0  # Denormal numbers would slow every product.
    return np.asarray(masses / masses.sum(axis=1, keepdims=True))


@dataclass
class PlaceView(BlurringView):
    features: PlaceFeatures

    @cached_property
    def background(self) -> Array:
        features = self.features
        smooth = self.evidence.prior @ features.blur_matrix(features.blur)
        return (1 - features.even_share) * smooth + features.even_share / len(features.cells)

    def blur_matrix(self, blur: float) -> Array:
        return self.features.blur_matrix(blur)

    def density(self, source: str, blur: float) -> Array:
        """The blurred curve as a multiple of the distribution that favours no cell."""
        return self.blurred(source, blur) * len(self.features.cells)

    def distances_from_mean(self, source: str) -> Array:
        """Each cell's mean distance from the places that a source's curve names."""
        return self.curves[source] @ self.features.distances


@dataclass(frozen=True)
class BackgroundShare(Feature, stored_as="background_share"):
    """log(background / even distribution): how well the corpus covers the cell's surroundings."""

    def compute(self, view: PlaceView) -> Array:
        return np.log(view.background * len(view.features.cells))


@dataclass(frozen=True)
class TopShare(Feature, stored_as="top_share"):
    """Context. arcsinh(the highest density of a blurred curve)."""

    source: str
    blur: float

    def compute(self, view: PlaceView) -> Array:
        return np.arcsinh(view.density(self.source, self.blur).max(axis=1))
