"""The network's inputs.

A cell feature has a value for each text and cell, and the network scores a cell from these. A
context feature has one value for each text, and shifts the weights of the cell features.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .._storage import Stored
from .evidence import Evidence
from .network import NetworkInput
from .sources import WordingRidge


class Features(NamedTuple):
    background: Array  # each cell's probability before the text is read
    # The cell features, each with its weight before the network is trained.
    of_cells: list[tuple[float, Array]]
    of_texts: list[Array]


@dataclass(frozen=True)
class FeatureSet(Stored):
    ranks_compared: tuple[int, ...] = field(default=(1, 5, 25), kw_only=True)
    floor: float = field(default=0.01, kw_only=True)  # added before taking a logarithm

    def compute(self, evidence: Evidence) -> NetworkInput:
        (background, of_cells, of_texts), neighbors = self._features(evidence), evidence.neighbors
        n_texts, n_cells = len(evidence), evidence.prior.shape[1]
        features = np.empty((n_texts, len(of_cells), n_cells), np.float32)
        for place, (_, values) in enumerate(of_cells):
            features[:, place] = values
        # These tell the network how well the labelled documents cover a text.
        context = [
            *(np.log(neighbors.similarity_at(rank) + self.floor) for rank in self.ranks_compared),
            neighbors.similarity_at(1) ** 2,  # large only for a near-copy
            evidence.ridges[WordingRidge.name].sum(axis=1),  # near 0 for a foreign text
            np.log1p(evidence.words.n_words),
        ]
        log_prior = np.log(background, out=np.empty((n_texts, n_cells), np.float32))
        return NetworkInput(features, log_prior, np.column_stack(context + of_texts))

    def starting_weights(self, evidence: Evidence) -> Array:
        return np.array([weight for weight, _ in self._features(evidence[:1]).of_cells], float)

    def _features(self, evidence: Evidence) -> Features:
        raise NotImplementedError
