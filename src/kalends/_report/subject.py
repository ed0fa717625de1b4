"""The model that a page is about, and how its answers are written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from .._base.types import Table
from .._base.years import check_level
from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._results.estimates import Estimates, PlaceEstimates
from .._results.units import Unit, Years, unit_of
from .columns import PlaceNames
from .places import describe_cells, describe_geography, name_or_label

Model: TypeAlias = DateEstimator | LabelEstimator | PlaceEstimator


@dataclass(frozen=True)
class Subject:
    model: Model
    level: float = 0.9
    place_names: PlaceNames = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.model, Model):
            raise TypeError(
                "The model must be a Dater, Attributor, Locator, PaperDater or PaperAttributor; "
                f"got {type(self.model).__name__}."
            )
        check_level(self.level)

    @cached_property
    def unit(self) -> Unit:
        return unit_of(self.model) if isinstance(self.model, DateEstimator) else Years()

    @property
    def kind(self) -> str:
        if isinstance(self.model, DateEstimator):
            return "date" if self.unit.is_time else "value"
        return "label" if isinstance(self.model, LabelEstimator) else "place"

    def estimate(
        self, texts: list[str], limits: Any = None, covariates: Table | None = None
    ) -> Estimates:
        if isinstance(self.model, DateEstimator):
            return self.model.estimate(texts, self.level, limits, covariates)
        if limits is not None or covariates is not None:
            raise ValueError("Only a model of dates or of a quantity takes limits or covariates.")
        if isinstance(self.model, PlaceEstimator):
            return self.model.estimate(texts, self.level)
        return self.model.estimate(texts)

    def label(self, record: Mapping[str, Any]) -> str:
        """A known document's date, label or place, from fields named as those of `Parallel`."""
        if self.kind == "place":
            return name_or_label((record["latitude"], record["longitude"]), self.place_names)
        if self.kind == "label":
            return str(record["label"])
        return self.unit.range_label(record["earliest"], record["latest"])

    @cached_property
    def _geography(self) -> dict[str, Any]:
        assert isinstance(self.model, PlaceEstimator)
        return describe_geography(self.model, self.place_names)

    def cells(self, estimates: Estimates) -> dict[str, Any]:
        """What answers about places are drawn on."""
        if not isinstance(estimates, PlaceEstimates):
            return {}
        return {"cells": describe_cells(estimates, self._geography["meridian"])}

    def describe(self) -> dict[str, Any]:
        """What the page needs in order to draw any answer."""
        level, unit = f"{100 * self.level:g}%", self.unit
        if isinstance(self.model, DateEstimator):
            steps = {"name": unit.name, "step": unit.step, "decimals": unit.decimals}
            return {"kind": self.kind, "interval": f"{level} interval", "unit": steps}
        if isinstance(self.model, PlaceEstimator):
            return {"kind": self.kind, "interval": f"{level} region", "map": self._geography}
        return {"kind": self.kind}
