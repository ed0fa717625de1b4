"""The features of cells that lie near to each other or far apart, as years and places do."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .._storage import Stored
from .evidence import Evidence
from .features import Features, FeatureSet
from .sources import Form, NeighborVote, Source, WordingRidge


class Geometry(Stored):
    """How cells lie. Distances and the widths of blurs are in units of the corpus's own scale."""

    # The background is the corpus's own distribution, blurred by this and mixed with an even one.
    blur: float
    even_share: float

    @cached_property
    def even(self) -> Array:
        """The distribution that favours nothing."""
        raise NotImplementedError

    def background(self, prior: Array) -> Array:
        """What is known of a text's cell before it is read."""
        smooth = prior @ self.blur_matrix(self.blur)
        return (1 - self.even_share) * smooth + self.even_share * self.even

    def distances_from(self, curves: Array) -> Array:
        """How far each cell lies from the middle of each curve."""
        raise NotImplementedError

    def blur_matrix(self, blur: float) -> Array:
        """The matrix that spreads each cell's mass over the cells around it."""
        if blur not in self._blur_matrices:
            masses = self._spread(blur)
            masses[masses < 1e-9] = 0  # Denormal numbers would slow every product.
            self._blur_matrices[blur] = (masses / masses.sum(axis=1)[:, None]).astype(np.float32)
        return self._blur_matrices[blur]

    def _spread(self, blur: float) -> Array:
        raise NotImplementedError

    @cached_property
    def _blur_matrices(self) -> dict[float, Array]:
        return {}


@dataclass(frozen=True)
class BlurredFeatures(FeatureSet, stored_as="blurred_features"):
    """A curve is spiky, since it sums the labels of single documents.

    How far to smooth it depends on the corpus and the text, so the network gets several widths.
    """

    geometry: Geometry
    blurs: list[float]  # from the finest to the broadest
    weights: dict[str, dict[float, float]]  # each curve's starting weight at each of its blurs
    unit: float = 0.3
    peak_gain: float = 3
    prior_floor: float = 0.05

    @classmethod
    def choose(cls, sources: list[Source], geometry: Geometry, blurs: list[float]) -> Self:
        weights = {
            source.name: {
                blur: weight
                for blur, weight in zip(blurs, source.blur_weights, strict=True)
                if weight is not None
            }
            for source in sources
            if source.form is not Form.SCORES
        }
        return cls(geometry, blurs, weights)

    def _features(self, evidence: Evidence) -> Features:
        geometry, prior, blurs = self.geometry, evidence.prior, self.blurs
        wording, vote, background = WordingRidge.name, NeighborVote.name, geometry.background(prior)
        masses = {name: curves.sum(axis=1) for name, curves in evidence.ridges.items()}
        # What a ridge's curve lacks to sum to one is filled by the prior.
        curves = evidence.votes | {
            name: own + (1 - masses[name][:, None]) * prior for name, own in evidence.ridges.items()
        }
        blurred = cache(lambda name, blur: curves[name] @ geometry.blur_matrix(blur))
        per_unit, distances = 1 / (self.unit * background), geometry.distances_from(curves[vote])

        def peaks(name: str, blur: float) -> Array:
            return np.abs(blurred(name, blur) / geometry.even).max(axis=1) + 1e-9

        # arcsinh grows like a logarithm, but also takes the negative values that a ridge can give.
        favours = [
            (weight, core.arcsinh(blurred(name, blur) * per_unit))
            for name, own in self.weights.items()
            for blur, weight in own.items()
        ]
        others = [
            *(
                core.arcsinh(row)
                for each in evidence.scores.values()
                for row in each.swapaxes(0, 1)
            ),
            # How the cell compares with the best one.
            *(
                blurred(wording, blur)
                / geometry.even
                * (self.peak_gain / peaks(wording, blur))[:, None]
                for blur in blurs[-3:-1]
            ),
            # The curves of a text that is like all others.
            *(
                np.log(prior @ geometry.blur_matrix(blur) / background + self.prior_floor)
                for blur in blurs
            ),
            np.log(background / geometry.even),
            geometry.distances_from(curves[wording]),
        ]
        of_texts = [
            evidence.words.pair_share,
            *(mass for name, mass in masses.items() if name != wording),
            # Whether the nearest documents agree, and how sharp the evidence is.
            np.log(np.einsum("ij,ij->i", curves[vote], distances) + self.floor),
            np.log(curves[vote] ** 2 @ (1 / geometry.even) + self.floor),
            *(np.arcsinh(peaks(wording, blur)) for blur in blurs[:2]),
        ]
        return Features(background, favours + [(0, each) for each in others], of_texts)
