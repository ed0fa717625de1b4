"""Which drawing each kind of answer gets."""

from .._targets.target import Target
from .dates import DateDrawing, QuantityDrawing
from .drawing import Drawing
from .labels import LabelDrawing
from .places import PlaceDrawing

_DRAWINGS: dict[str, type[Drawing]] = {
    "date": DateDrawing,
    "value": QuantityDrawing,
    "label": LabelDrawing,
    "place": PlaceDrawing,
}


def drawing_of(target: Target) -> Drawing:
    return _DRAWINGS[target.kind](target)
