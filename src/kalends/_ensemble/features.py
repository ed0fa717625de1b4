"""The network's inputs, and those of them that dates and labels share.

A cell feature has a value for each text and cell, and the network scores a cell from these. A
context feature has one value for each text, and shifts the weights of the cell features.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._storage import Stored
from .evidence import Evidence
from .network import NetworkInput
from .sources import WordingRidge


@dataclass
class View:
    """The evidence as features read it. Dates and labels each add what their features share."""

    evidence: Evidence

    @property
    def background(self) -> Array:
        """Each cell's probability before the text is read."""
        raise NotImplementedError


@dataclass(frozen=True)
class Feature(Stored):
    # The weight of a cell feature before the network is trained.
    starting_weight: float = field(default=0, kw_only=True)

    @classmethod
    def _field_types(cls) -> dict[str, Any]:
        """Only fitting uses the starting weight, so files do not hold it."""
        return {
            name: kind for name, kind in super()._field_types().items() if name != "starting_weight"
        }

    def compute(self, view: Any) -> Array:
        raise NotImplementedError


@dataclass(frozen=True)
class FeatureSet(Stored):
    cell_features: list[Feature]
    context_features: list[Feature]

    @property
    def starting_weights(self) -> Array:
        return np.array([feature.starting_weight for feature in self.cell_features], float)

    def view(self, evidence: Evidence) -> View:
        raise NotImplementedError

    def compute(self, evidence: Evidence) -> NetworkInput:
        view, n_texts, n_cells = self.view(evidence), len(evidence), evidence.prior.shape[1]
        features = np.empty((n_texts, len(self.cell_features), n_cells), np.float32)
        for place, feature in enumerate(self.cell_features):
            features[:, place] = feature.compute(view)
        return NetworkInput(
            features,
            log_prior=np.log(view.background, out=np.empty((n_texts, n_cells), np.float32)),
            context=np.column_stack([feature.compute(view) for feature in self.context_features]),
        )


def familiarity_features() -> list[Feature]:
    """Context that tells the network how well the labelled documents cover a text."""
    return [
        *(NeighborSimilarity(rank) for rank in (1, 5, 25)),
        CopyLikeness(),
        RidgeMass(WordingRidge.name),
        TextLength(),
    ]


@dataclass(frozen=True)
class NeighborSimilarity(Feature, stored_as="neighbor_similarity"):
    """log(similarity of the neighbour at this rank + floor)."""

    rank: int
    floor: float = 0.01

    def compute(self, view: View) -> Array:
        return np.log(view.evidence.neighbors.similarity_at(self.rank) + self.floor)


@dataclass(frozen=True)
class CopyLikeness(Feature, stored_as="copy_likeness"):
    """The square of the nearest neighbour's similarity, which is large only for a near-copy."""

    def compute(self, view: View) -> Array:
        return view.evidence.neighbors.similarity_at(rank=1) ** 2


@dataclass(frozen=True)
class RidgeMass(Feature, stored_as="ridge_mass"):
    """The sum of a ridge's curve: near 1 for a familiar text, and near 0 for a foreign one."""

    source: str

    def compute(self, view: View) -> Array:
        return view.evidence.ridges[self.source].sum(axis=1)


@dataclass(frozen=True)
class TextLength(Feature, stored_as="text_length"):
    """log(1 + the number of distinct words)."""

    def compute(self, view: View) -> Array:
        return np.log1p(view.evidence.words.n_words)


@dataclass(frozen=True)
class KnownPairs(Feature, stored_as="known_pairs"):
    """The share of the text's word pairs that a labelled document has."""

    def compute(self, view: View) -> Array:
        return view.evidence.words.pair_share
