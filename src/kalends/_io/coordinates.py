"""Columns of latitudes and longitudes as people fill them in."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .._base.arrays import Array
from .._base.place_arrays import as_places
from .._dates.undated_labels import is_undated
from .._dates.words import plain, word_list
from .columns import column_key, listing, named_column
from .label_column import known_labels
from .table import Problem

if TYPE_CHECKING:
    from .corpus import Corpus


@dataclass(frozen=True)
class Axis:
    name: str
    usual_names: list[str]
    hemispheres: str  # the positive one first
    limit: int


LATITUDE = Axis(
    "latitude", word_list("latitude lat latitud latitudine breite breitengrad"), "NS", 90
)
LONGITUDE = Axis(
    "longitude",
    word_list("longitude lon long lng longitud longitudine lange laenge langengrad laengengrad"),
    "EW",
    360,
)
_PLACE_NAMES = word_list(
    "place placename findspot site origplace origin provenance location town city ort fundort lieu "
    "luogo lugar"
)

_NUMBER = r"[0-9]*[.,]?[0-9]+"
_COORDINATE = re.compile(
    rf"""(?P<before>[A-Z])?\ ?(?P<sign>[-+−–])?\ ?
    (?P<degrees>{_NUMBER}(?:E-[0-9]+)?)
    (?:(?:\ ?[°º˚:]\ ?|\ )
        (?:(?P<minutes>{_NUMBER})
            (?:(?:\ ?['′’´:]\ ?|\ )(?:(?P<seconds>{_NUMBER})\ ?(?:["″”]|['′’´]{{2}})?)?)?
        )?
    )?
    \ ?(?P<after>[A-Z])?""",
    re.VERBOSE,
)
_LONGEST = 40


@dataclass(frozen=True)
class Coordinates:
    columns: tuple[str, str]
    places: Array  # NaN where there is none, or it is unusable
    problems: dict[int, Problem]  # by row


def read_coordinates(
    corpus: "Corpus", latitude: str | None = None, longitude: str | None = None
) -> Coordinates:
    """Read the columns that are named, or else those with usual names."""
    columns = _column(corpus, LATITUDE, latitude), _column(corpus, LONGITUDE, longitude)
    if columns[0] == columns[1]:
        raise ValueError(f"Latitude and longitude need a column each; both are {columns[0]!r}.")
    places, problems = np.full((len(corpus), 2), np.nan), {}
    for row, cells in enumerate(zip(*map(corpus.labels, columns), strict=True)):
        try:
            places[row] = parse_coordinates(*cells)
        except ValueError as error:
            problems[row] = Problem("coordinates", f"Document {corpus.ids[row]}", str(error))
    return Coordinates(columns, as_places(places, corpus.name), problems)


def has_coordinates(corpus: "Corpus") -> bool:
    return any(_candidates(corpus.columns, axis) for axis in (LATITUDE, LONGITUDE))


def read_place_names(
    corpus: "Corpus", places: Array, column: str | None
) -> dict[tuple[float, float], str]:
    """The name that most documents give each place, in this column or one with a usual name."""
    if not (column := column or _column_of_names(corpus)):
        return {}
    named = zip(*places.T.tolist(), known_labels(corpus.labels(column)), strict=True)
    counts = Counter(each for each in named if each[2] and not np.isnan(each[0]))
    rising = sorted(counts, key=lambda each: (counts[each], each[2]))
    return {(latitude, longitude): name for latitude, longitude, name in rising}


def cited_places(corpus: "Corpus", column: str | None = None) -> list[str | None] | Array | None:
    """Each document's place: its name if a column has those, or else its coordinates."""
    if column := column or _column_of_names(corpus):
        return known_labels(corpus.labels(column))
    is_clear = all(len(_candidates(corpus.columns, axis)) == 1 for axis in (LATITUDE, LONGITUDE))
    return read_coordinates(corpus).places if is_clear else None


def usual_place_columns(corpus: "Corpus") -> list[str]:
    """The columns of names, latitudes and longitudes, or headings for those that are lacking."""
    axes = [next(iter(_candidates(corpus.columns, x)), x.name) for x in (LATITUDE, LONGITUDE)]
    return [_column_of_names(corpus) or "place", *axes]


def _column_of_names(corpus: "Corpus") -> str | None:
    keys = {column_key(name): name for name in corpus.columns}
    return next((keys[x] for x in _PLACE_NAMES if x in keys), None)


def parse_coordinate(cell: str | None, axis: Axis) -> float:
    """Degrees from "48,85", "3.2 W" or "48°51′24″N", and NaN from a cell that says "unknown"."""
    if cell is None or is_undated(plain(cell)):
        return np.nan
    found = _COORDINATE.fullmatch(cell.upper()) if len(cell) <= _LONGEST else None
    parts = [] if found is None else found.group("degrees", "minutes", "seconds")
    numbers = [float(part.replace(",", ".")) for part in parts if part]
    # In "48.5 12.3", which is a whole place, the second number is not minutes.
    if found is None or any(n >= 60 for n in numbers[1:]) or any(n % 1 for n in numbers[:-1]):
        raise ValueError(f"the {axis.name} {cell[:_LONGEST]!r} is not a number of degrees")
    degrees = sum(number / 60**power for power, number in enumerate(numbers))
    if degrees > axis.limit:
        raise ValueError(f"the {axis.name} {cell!r} is beyond {axis.limit} degrees")

    letter, minus = (found["before"] or "") + (found["after"] or ""), found["sign"] or "+"
    # O is refused with the rest, since it is east in German and west in French.
    if letter and letter not in set(axis.hemispheres):
        allowed = " or ".join(axis.hemispheres)
        raise ValueError(f"the {axis.name} {cell!r} has a letter other than {allowed}")
    if letter and minus != "+":
        raise ValueError(f"the {axis.name} {cell!r} has both a minus sign and a letter")
    return -degrees if minus != "+" or letter == axis.hemispheres[1] else degrees


def parse_coordinates(north: str | None, east: str | None) -> tuple[float, float]:
    latitude, longitude = parse_coordinate(north, LATITUDE), parse_coordinate(east, LONGITUDE)
    if np.isnan(latitude) != np.isnan(longitude):
        raise ValueError(f"the {(LATITUDE if np.isnan(latitude) else LONGITUDE).name} is missing")
    return latitude, longitude


def _candidates(names: Iterable[str], axis: Axis) -> list[str]:
    """The columns with a usual name, or else those that end in one, as "findspot_lat" does."""

    def last_word(name: str) -> str:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
        return re.split(r"[\W_]+", plain(words))[-1]

    exact = [name for name in names if column_key(name) in axis.usual_names]
    return exact or [name for name in names if last_word(name) in axis.usual_names]


def _column(corpus: "Corpus", axis: Axis, chosen: str | None) -> str:
    if chosen is not None:
        return named_column(corpus.columns, chosen, corpus.name)
    found = _candidates(corpus.columns, axis)
    if len(found) == 1:
        return found[0]
    reason = "more than one column" if found else "no column"
    raise ValueError(
        f"{corpus.name} has {reason} with a usual name for the {axis.name}; choose among "
        f"{listing(corpus.columns) or 'its columns'} with the {axis.name} option."
    )
