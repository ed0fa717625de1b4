"""Convert users' labels to the points that are averaged, and estimated points back to labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._base import sphere
from .._base.label_arrays import (
    as_categories,
    as_numbers,
    check_any_labelled,
    complete_rows,
    or_none,
)
from .._storage import Stored
from .attributes import Attribute, Categories


@dataclass(frozen=True)
class NumberCoding(Stored, stored_as="number_coding"):
    shape: tuple[int, ...]  # of one document's label
    has_place: bool  # in the last two columns

    def encode(self, y: Any) -> tuple[np.ndarray, list[np.ndarray]]:
        """Which documents are labelled, and the columns of each component. A place has three."""
        values = as_numbers(y)
        if values.shape[1:] != self.shape:
            raise ValueError(f"y has shape {values.shape}, unlike the training labels.")
        labelled = complete_rows(values)
        components = list(values.reshape(len(values), -1).T[:, :, None])
        if self.has_place:
            components[-sphere.N_DEGREES :] = [sphere.to_vectors(values[sphere.DEGREE_COLUMNS])]
        return labelled, components

    def decode(self, points: np.ndarray, attribute: Attribute) -> np.ndarray:
        if self.has_place:
            points = sphere.with_place_in_degrees(points)
        return points.reshape(len(points), *self.shape)


@dataclass(frozen=True)
class CategoryCoding(Stored, stored_as="category_coding"):
    classes: np.ndarray

    def encode(self, y: Any) -> tuple[np.ndarray, list[np.ndarray]]:
        """Which documents are labelled, and the place of each one's label among the classes."""
        found, codes = as_categories(y)
        labelled = check_any_labelled(codes >= 0)
        known = {name: code for code, name in enumerate(self.classes.tolist())}
        if unknown := [name for name in found.tolist() if name not in known]:
            raise ValueError(f"Unknown categories {unknown[:10]}; expected {[*known][:10]}.")
        return labelled, [np.array([known[name] for name in found.tolist()], np.int64)[codes]]

    def decode(self, points: np.ndarray, attribute: Attribute) -> np.ndarray:
        assert isinstance(attribute, Categories)
        return or_none(self.classes[attribute.nearest_vertex(points)], np.isnan(points[:, 0]))


Coding = NumberCoding | CategoryCoding
