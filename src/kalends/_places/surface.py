"""How the cells of the map lie to each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._base.arrays import Array
from .._base.sphere import distance_table_km
from .._ensemble.blurring import Geometry
from .._results.place_cells import PlaceCells


@dataclass(frozen=True)
class Surface(Geometry, stored_as="surface"):
    cells: PlaceCells
    scale: float  # in km
    blur: float = 0.2
    even_share: float = 0.2

    @cached_property
    def distances(self) -> Array:
        distances = distance_table_km(self.cells.vectors, self.cells.vectors) / self.scale
        np.fill_diagonal(distances, 0)
        return distances.astype(np.float32)

    @cached_property
    def even(self) -> Array:
        return np.full(len(self.cells), 1 / len(self.cells), np.float32)

    def distances_from(self, curves: Array) -> Array:
        return curves @ self.distances

    def _spread(self, blur: float) -> Array:
        return np.exp(-self.distances / blur)
