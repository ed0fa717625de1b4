"""The features by which the network scores a cell of the map.

They are the features of dates, with distance over the surface in place of distance in time. A
blur's width, and any distance, is in units of the corpus's scale.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.sphere import distance_table_km
from .._results.place_cells import PlaceCells
from .date_features import BlurredCurve, DistanceFromMean, Scatter, ShareOfPeak
from .evidence import Evidence
from .features import Feature, FeatureSet, View, familiarity_features
from .sources import NeighborVote, Source, WordingRidge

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
        n_ridges = sum(source.is_ridge for source in sources)
        wording, vote = WordingRidge.name, NeighborVote.name
        cell_features: list[Feature] = [
            *(
                BlurredCurve(
                    source.name, blur, starting_weight=weight / (n_ridges if source.is_ridge else 1)
                )
                for source in sources
                for blur, weight in zip(BLURS, source.date_weights, strict=True)
            ),
            *(ShareOfPeak(wording, blur) for blur in BLURS),
            Crowding(),
            BackgroundShare(),
            DistanceFromMean(wording),
            DistanceFromMean(vote),
        ]
        context_features = [
            *familiarity_features(),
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
        """Between the cells' centres."""
        kilometres = distance_table_km(self.cells.vectors, self.cells.vectors)
        return (kilometres / self.scale).astype(np.float32)

    def blur_matrix(self, blur: float) -> Array:
        """The matrix that spreads each cell's mass, falling by a factor of e over this distance."""
        if blur not in self._blur_matrices:
            masses = np.exp((self.distances.diagonal()[:, None] - self.distances) / blur)
            masses[masses < 1e-9] = 0  # Denormal numbers would slow every product.
            self._blur_matrices[blur] = masses / masses.sum(axis=1, keepdims=True)
        return self._blur_matrices[blur]

    @cached_property
    def _blur_matrices(self) -> dict[float, Array]:
        return {}


@dataclass
class PlaceView(View):
    features: PlaceFeatures
    _blurred: dict[tuple[str, float], Array] = field(default_factory=dict)

    @cached_property
    def background(self) -> Array:
        features = self.features
        smooth = self.evidence.prior @ features.blur_matrix(features.blur)
        return (1 - features.even_share) * smooth + features.even_share / len(features.cells)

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
            self._blurred[source, blur] = self.curves[source] @ self.features.blur_matrix(blur)
        return self._blurred[source, blur]

    def density(self, source: str, blur: float) -> Array:
        """The blurred curve as a multiple of the distribution that favours no cell."""
        return self.blurred(source, blur) * len(self.features.cells)

    def distances_from_mean(self, source: str) -> Array:
        """Each cell's mean distance from the places that a source's curve names."""
        return self.curves[source] @ self.features.distances


@dataclass(frozen=True)
class Crowding(Feature, stored_as="crowding"):
    """log(prior / background + floor): whether the cell has more documents than those around."""

    floor: float = 0.05

    def compute(self, view: PlaceView) -> Array:
        return np.log(view.evidence.prior / view.background + self.floor)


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
