"""The years that an estimate is defended against in its explanation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._storage import Stored
from .cell_distributions import CellDistributions


@dataclass(frozen=True)
class Rivals(Stored, stored_as="rivals"):
    """The answer is a text's central interval, and its rivals are the plausible years around it.

    They come from a flattened copy of the distribution, since a clear answer leaves the real one
    almost no probability outside the answer itself.
    """

    level: float = 0.6
    power: float = 0.5
    rival_level: float = 0.8

    def describe(self, text: CellDistributions) -> dict[str, Any]:
        lower, _, upper = text.intervals(self.level)
        first, _, last = self._flattened(text).intervals(self.rival_level)
        step = text.step
        first, lower, upper, last = (
            round(each.item() / step) * step for each in (first, lower, upper, last)
        )
        sides = (first, lower - step), (upper + step, last)
        return {"favored": (lower, upper), "rivals": [side for side in sides if side[0] <= side[1]]}

    def contrast(self, text: CellDistributions) -> Array:
        """Weights of the cells: positive over the answer, and negative over the rivals."""
        timeline, (lower, _, upper) = text.timeline, text.intervals(self.level)
        (inside,) = timeline.allowed(np.column_stack([lower, upper]))
        (masses,), (flat,) = text.masses, self._flattened(text).masses
        favored, rivals = (
            each / max(each.sum(), 1e-300) for each in (masses * inside, flat * (1 - inside))
        )
        # A document's label is a mass in its cell, so this compares densities.
        return (favored - rivals) / timeline.widths

    def _flattened(self, text: CellDistributions) -> CellDistributions:
        widths = text.timeline.widths
        masses = (text.masses / widths) ** self.power * widths
        return replace(text, masses=masses / masses.sum())
