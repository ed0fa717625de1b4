"""Tell which kind of answer a model gives, or a user asks for."""

from dataclasses import replace
from typing import Any

from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._io.coordinates import has_coordinates
from .._io.corpus import Corpus
from .._io.limits_table import LimitsTable
from .._results.units import unit_of
from .dates import DateTarget, read_dates
from .labels import LabelTarget, read_labels
from .places import PlaceTarget, read_places
from .quantities import QuantityTarget
from .records import Choices, Records
from .target import Model, PlaceNames, Target


def target_of(
    model: Model,
    level: float = 0.9,
    place_names: PlaceNames | None = None,
    group: str | None = None,
    restored: bool = False,
    limits_table: LimitsTable | None = None,
) -> Target[Any, Any]:
    kind: type[Target]
    if isinstance(model, DateEstimator):
        kind = DateTarget if unit_of(model).is_time else QuantityTarget
    elif isinstance(model, LabelEstimator):
        kind = LabelTarget
    elif isinstance(model, PlaceEstimator):
        kind = PlaceTarget
    else:
        raise TypeError(
            "The model must be a Dater, Attributor, Locator, PaperDater or PaperAttributor; "
            f"got {type(model).__name__}."
        )
    return kind(model, level, place_names or {}, group, restored, limits_table)


def read_records(corpus: Corpus, choices: Choices, saved: Target | None = None) -> Records:
    """The records to learn from. For a `saved` model they only tell which documents are wanted."""
    if saved is None:
        if choices.places:
            return read_places(corpus, choices)
        return (read_dates if choices.label is None else read_labels)(corpus, choices)
    if saved.kind == "date":
        return read_dates(corpus, choices)
    if saved.kind == "place" and (choices.coordinates or has_coordinates(corpus)):
        return read_places(corpus, choices)
    # Only whether a cell is filled matters, but a word among a quantity's numbers is a mistake.
    read_as = replace(choices, kind="numbers" if saved.kind == "value" else "categories")
    return read_labels(corpus, read_as)
