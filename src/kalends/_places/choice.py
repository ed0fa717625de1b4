"""From the probability of each cell to one best place."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .._base.sphere import distance_km, distance_table_km, to_vectors
from .._ensemble.neighbors import Neighbors
from .._results.place_cells import PlaceCells
from .._storage import Stored


class Choice(NamedTuple):
    cells: Array
    places: Array
    mean_distances: Array  # in km, from each place to where the probabilities put its text


@dataclass(frozen=True)
class PlaceChooser(Stored, stored_as="place_chooser"):
    """The place of the text's closest parallel in the cell of least expected loss.

    If none of its neighbours lies in that cell, it is the cell's centre.
    """

    cells: PlaceCells
    # For each of `Merged.distinct`: its place, its cell and its entry in the indexed corpus.
    places: Array
    homes: Array
    entries: Array
    # The loss is the distance to this power. At 1 the choice often falls between two likely
    # places. This adds about 1% to the mean error and takes 15% off the median.
    loss_power: float = 0.75

    def choose(
        self, probabilities: Array, neighbors: Neighbors, lacking: Array, available: Array | bool
    ) -> Choice:
        """`available` marks the cells that exist for each text."""
        cells = np.where(available, probabilities @ self._losses, np.inf).argmin(axis=1)
        documents = self._documents_in(cells, neighbors.rows)
        # The parallels of a text without evidence are accidents, so they do not name its place.
        within = (documents >= 0) & (neighbors.similarities > 0) & ~lacking[:, None]
        closest = documents[np.arange(len(cells)), within.argmax(axis=1)]
        any_within = within.any(axis=1, keepdims=True)
        places = np.where(any_within, self.places[closest], self.cells.centers[cells])
        to_centers = distance_table_km(to_vectors(places), self.cells.vectors)
        distances = np.hypot(to_centers, self._spreads)
        return Choice(cells, places, np.einsum("ij,ij->i", probabilities, distances))

    def _documents_in(self, cells: Array, entries: Array) -> Array:
        """For a cell and each of a row of entries, a document of that entry in that cell, or -1."""
        known, documents = self._keys
        wanted = entries.astype(np.int64) * len(self.cells) + cells[:, None]
        found = np.searchsorted(known, wanted).clip(max=len(known) - 1)
        return np.where(known[found] == wanted, documents[found], -1)

    @cached_property
    def _keys(self) -> tuple[Array, Array]:
        """A number for each pair of an entry and a cell that occurs, and a document of each."""
        return np.unique(self.entries * len(self.cells) + self.homes, return_index=True)

    @cached_property
    def _losses(self) -> Array:
        return distance_table_km(self.cells.vectors, self.cells.vectors) ** self.loss_power

    @cached_property
    def _spreads(self) -> Array:
        """The mean distance of each cell's documents from its centre."""
        distances = distance_km(self.places, self.cells.centers[self.homes])
        sizes = np.bincount(self.homes, minlength=len(self.cells))
        return np.bincount(self.homes, distances, len(self.cells)) / sizes.clip(1)

    def _check_loaded(self) -> None:
        if self.places.shape != (len(self.homes), 2) or self.entries.shape != self.homes.shape:
            raise ValueError("its places and their cells differ in number")
        if not 0 <= self.homes.min() <= self.homes.max() < len(self.cells):
            raise ValueError("its places lie in cells that it lacks")
