"""The documents, the regions and the held-out results of an estimator of places."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.sphere import EARTH_AREA_KM2
from .._base.types import Label
from .._storage import Stored
from .display import Displayed
from .documents import Documents
from .place_cells import PlaceCells

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class PlacedDocuments(Documents, stored_as="placed_documents"):
    """The documents that an estimator of places has learnt from.

    Attributes
    ----------
    ids, texts, groups, copies, works
        As in `DatedDocuments`.
    places : ndarray of shape (n, 2)
        Each one's latitude and longitude.
    """

    places: Array

    def record(self, row: int) -> dict[str, Any]:
        latitude, longitude = self.places[row].tolist()
        return {"id": self.ids.item(row), "latitude": latitude, "longitude": longitude}

    def _labels_of(self, rows: Array) -> dict[str, Any]:
        return {"places": self.places[rows]}

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with the columns `id`, `text`, `latitude` and `longitude`."""
        return data_frame({"id": self.ids, "text": self.texts, **place_columns(self.places)})

    def _check_loaded(self) -> None:
        self._check_columns(self.places)
        if self.places.shape != (len(self), 2) or not (np.abs(self.places) <= (90, 180)).all():
            raise ValueError("its places are not on the Earth")


@dataclass(frozen=True, eq=False)
class Regions:
    """For each of some texts, the cells that together should hold its place."""

    cells: PlaceCells
    members: Array  # (texts, cells)
    # For each text, whether even all the cells would not hold its place as often as was asked.
    everywhere: Array

    @property
    def areas(self) -> Array:
        return np.where(self.everywhere, EARTH_AREA_KM2, self.members @ self.cells.areas)

    def hold(self, cells: Array) -> Array:
        """Whether each region holds a place in the cell beside it, where -1 is outside them all."""
        return (self.members[np.arange(len(cells)), cells] & (cells >= 0)) | self.everywhere


class Location(NamedTuple):
    """What a method finds out about some texts' places."""

    places: Array
    cells: Array  # that those lie in
    expected_errors: Array
    probabilities: Array
    regions: Regions


@dataclass(frozen=True, eq=False)
class PlaceValidation(Displayed, Stored, stored_as="place_validation"):
    """How well known documents are located when held out. Copies count as one document.

    Attributes
    ----------
    mean_error, median_error : float
        The distance from the true place, in km.
    coverage, median_area : float
        How often the 90% region holds that place, and its size in km².
    rows, ids, places : ndarray
        Each held-out document's position in the estimator's `documents_`, its id and its place.
    predictions, errors, expected_errors : ndarray
        Each one's estimate, how far off it is, and how far off it was expected to be.
    areas, covered : ndarray
        The size of each one's 90% region, and whether it holds the true place.
    """

    mean_error: float
    median_error: float
    coverage: float
    median_area: float
    rows: Array = field(repr=False)
    ids: Array = field(repr=False)
    places: Array = field(repr=False)
    predictions: Array = field(repr=False)
    errors: Array = field(repr=False)
    expected_errors: Array = field(repr=False)
    areas: Array = field(repr=False)
    covered: Array = field(repr=False)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with each held-out document's id, true place, estimate and errors."""
        places = place_columns(self.places, "true_") | place_columns(self.predictions)
        errors = {"error": self.errors, "expected_error": self.expected_errors}
        regions = {"area": self.areas, "covered": self.covered}
        return data_frame({"id": self.ids} | places | errors | regions)


@dataclass(frozen=True)
class PlaceOutlier:
    """A located document whose text points to another place.

    Attributes
    ----------
    id, latitude, longitude
        As given to `fit`.
    estimate : tuple of float
        The latitude and longitude that the other documents give it.
    distance : float
        Between the two places, in km.
    probability : float
        The probability of a place as unlikely as the recorded one.
    """

    id: Label
    latitude: float
    longitude: float
    estimate: tuple[float, float]
    distance: float
    probability: float


def place_columns(places: Array, prefix: str = "") -> dict[str, Array]:
    return {f"{prefix}latitude": places[:, 0], f"{prefix}longitude": places[:, 1]}
