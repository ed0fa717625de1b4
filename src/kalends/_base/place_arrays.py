"""Users' places."""

from typing import Any

import numpy as np

from .arrays import Array
from .label_arrays import is_missing, unmasked
from .sphere import EARTH_AREA_KM2


def as_places(places: Any, name: str) -> Array:
    """Degrees of shape (n, 2), with NaN for an unknown place and longitudes from -180 to 180."""
    try:
        table = np.asarray(unmasked(places), dtype=object)
        if table.ndim == 0:
            raise TypeError(f"got {places!r:.40}")
        rows: list[Any] = [
            [None] * 2 if np.ndim(row) == 0 and is_missing(row) else row for row in table
        ]
        if any(np.shape(row) != (2,) for row in rows):
            raise TypeError(f"got shape {table.shape}")
        cells = [np.nan if is_missing(cell) else cell for row in rows for cell in row]
        degrees = np.array(cells, float).reshape(-1, 2)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold a latitude and a longitude for each text, as numbers ({error})."
        ) from None
    if len(halves := np.flatnonzero(np.isnan(degrees).sum(axis=1) == 1)):
        raise ValueError(f"Row {halves[0]} of {name} has only one of latitude and longitude.")
    if len(wrong := np.flatnonzero((np.abs(degrees) > (90, 360)).any(axis=1))):
        latitude, longitude = degrees[wrong[0]]
        raise ValueError(
            f"Row {wrong[0]} of {name} is {latitude:g}, {longitude:g}. A place is a latitude "
            "(-90 to 90) followed by a longitude (-360 to 360), in degrees."
        )
    degrees[:, 1] = around_meridian(degrees[:, 1], 0)
    return degrees


def around_meridian(longitudes: Array, meridian: float | Array) -> Array:
    """The same longitudes, written so that they lie within 180 degrees of a meridian."""
    return longitudes - 360 * np.round((longitudes - meridian) / 360)


def central_meridian(longitudes: Array) -> float:
    """The middle of the narrowest band of longitudes that holds these, across the date line too."""
    rising = np.unique(longitudes)
    gaps = np.diff(rising, prepend=rising[-1] - 360)
    return float(around_meridian(rising[gaps.argmax()] + (360 - gaps.max()) / 2, 0))


def place_label(latitude: float, longitude: float) -> str:
    """Such as "41.89° N, 12.49° E"."""
    north, east = "NS"[latitude < 0], "EW"[longitude < 0]
    return f"{abs(latitude):.5g}° {north}, {abs(longitude):.5g}° {east}"


def area_label(area: float) -> str:
    return "the whole Earth" if area == EARTH_AREA_KM2 else f"{rounded_measure(area)} km²"


def rounded_measure(size: float) -> str:
    """A distance or an area, without the digits that nobody could rely on."""
    return f"{float(f'{size:.3g}'):,.0f}" if size >= 9.95 else f"{round(size, 3):.2g}"
