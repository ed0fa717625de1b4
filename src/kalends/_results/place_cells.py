"""The cells that a distribution over places is made of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._base.arrays import Array
from .._base.place_arrays import around_meridian
from .._base.sphere import EARTH_RADIUS_KM, disc_area_km2, great_circle_km, to_degrees, to_vectors
from .._storage import Stored


@dataclass(frozen=True, eq=False, repr=False)
class PlaceCells(Stored, stored_as="place_cells"):
    """The Earth's surface around the known documents, divided most finely where they are densest.

    A place is in the cell with the nearest centre, if it lies within that cell's reach.

    Attributes
    ----------
    centers : ndarray of shape (n_cells, 2)
        Latitude and longitude.
    reaches : ndarray
        In km.
    areas : ndarray
        In km².
    """

    centers: Array
    reaches: Array
    n_corners: int = 48  # of an outline, from which the area is found too

    def __len__(self) -> int:
        return len(self.centers)

    def __repr__(self) -> str:
        return f"<PlaceCells: {len(self):,} cells>"

    @cached_property
    def vectors(self) -> Array:
        return to_vectors(self.centers)

    @cached_property
    def areas(self) -> Array:
        return disc_area_km2(EARTH_RADIUS_KM * self._border_angles).mean(axis=1)

    def outlines(self, meridian: float = 0) -> list[Array]:
        """Each cell as a polygon for a flat map, with a latitude and a longitude in each row.

        Parameters
        ----------
        meridian : float
            The longitude in the middle of the map. Longitudes run on past 180 where need be, so
            that no cell is cut in two.
        """
        angles = self._border_angles[:, :, None]
        borders = np.cos(angles) * self.vectors[:, None] + np.sin(angles) * self._bearings
        polygons = []
        for border, (latitude, longitude) in zip(borders, self.centers, strict=True):
            corners = to_degrees(np.vstack([border, border[0]]))
            east = corners[:, 1] = np.unwrap(corners[:, 1], period=360)
            if abs(east[-1] - east[0]) > 180:
                # The border runs round a pole, which a flat map draws as a line.
                pole = np.copysign(90, latitude)
                corners = np.vstack([corners, [pole, east[-1]], [pole, east[0]]])
            middle = east.mean()
            corners[:, 1] += around_meridian(middle, around_meridian(longitude, meridian)) - middle
            polygons.append(corners)
        return polygons

    @property
    def _bearings(self) -> Array:
        """Unit vectors along the surface, at even angles around each centre."""
        # Any axis serves that does not pass through the centre.
        first = np.cross(self.vectors, np.eye(3)[np.abs(self.vectors).argmin(axis=1)])
        first /= np.linalg.norm(first, axis=1, keepdims=True)
        second = np.cross(self.vectors, first)
        turns = np.linspace(0, 2 * np.pi, self.n_corners, endpoint=False)[:, None]
        return np.cos(turns) * first[:, None] + np.sin(turns) * second[:, None]

    @cached_property
    def _border_angles(self) -> Array:
        """How far each cell extends on each bearing, in radians."""
        # At the angle a from the centre c on the bearing b, another centre d is as near as c if
        # cos a = cos a (c · d) + sin a (b · d), and 1 - c · d is half the square of their chord.
        apart = ((self.vectors[:, None] - self.vectors) ** 2).sum(axis=2) / 2
        angles = np.arctan2(apart[:, None], self._bearings @ self.vectors.T)
        own = np.arange(len(self))
        angles[own, :, own] = self.reaches[:, None] / EARTH_RADIUS_KM
        return angles.min(axis=2)

    def _check_loaded(self) -> None:
        if self.centers.shape != (len(self.reaches), 2) or not self.reaches.min() > 0:
            raise ValueError("its cells are incomplete")
        if len(self) > 1024 or not 2 < self.n_corners <= 100:
            raise ValueError("its cells are too many")


def cell_holding(cells: PlaceCells, places: Array, available: Array | bool = True) -> Array:
    """The cell that each place lies in, or -1. `available` marks the cells that exist for each."""
    vectors = to_vectors(places)
    nearest = np.where(available, vectors @ cells.vectors.T, -2).argmax(axis=1)
    within = great_circle_km(vectors, cells.vectors[nearest]) <= cells.reaches[nearest]
    return np.where(within, nearest, -1)


def denser_shares(cells: PlaceCells, probabilities: Array) -> Array:
    """For each text and cell, the probability of all the cells that have more of it to the km².

    The smallest region of any probability is made of the cells for which this is least.
    """
    order = np.argsort(-probabilities / cells.areas, axis=1, kind="stable")
    falling = np.take_along_axis(probabilities, order, axis=1)
    shares = np.empty_like(probabilities)
    np.put_along_axis(shares, order, falling.cumsum(axis=1) - falling, axis=1)
    return shares
