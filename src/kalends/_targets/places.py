"""Places, which are estimated with a region."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from math import isnan
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.place_arrays import around_meridian, central_meridian, place_label, rounded_measure
from .._base.plurals import counted
from .._base.sphere import EARTH_AREA_KM2, distance_km
from .._contract.places import PlaceEstimator
from .._io.coordinates import read_coordinates, read_place_names
from .._io.corpus import Corpus
from .._io.stray_records import stray_coordinates
from .._io.table import Problem
from .._places.locator import Locator
from .._results.estimates import PlaceEstimates
from .._results.evaluations import NumberEvaluation
from .._results.places import PlaceValidation
from .._scoring.place_validation import revalidate_places
from .query import Query
from .records import Choices, Records
from .target import SUSPECT_LEVEL, Columns, Statement, Target, if_evidence, is_unfamiliar

# A place is pointed out if it lies so many times further from the middle than 95% of them do.
_FAR_OFF = 3
_SAME_PLACE_KM = 1
_ONLY_KNOWN_PLACES = (
    "Every estimate lies among the known places. A text from elsewhere gets one of them too, and a "
    "short one is seldom flagged."
)


class PlaceTarget(Target[PlaceEstimator, PlaceEstimates]):
    kind, known, purpose, command = "place", "located", "to locate", "locate"
    if_unfamiliar = (
        "Such a text may come from outside the corpus's area, and its error may be far larger than "
        "expected."
    )
    suspect_measure = "Apart (km)"

    def name(self, latitude: float, longitude: float) -> str:
        return self.known_name(latitude, longitude) or place_label(latitude, longitude)

    def known_name(self, latitude: float, longitude: float) -> str | None:
        """An estimate is often the middle of several sites. It is named after the nearest."""
        if (name := self.place_names.get((latitude, longitude))) or not self.place_names:
            return name
        distances = distance_km(self._named_places, np.array([latitude, longitude]))
        name = self.place_names[tuple(self._named_places[distances.argmin()].tolist())]
        km = distances.min()
        return name if km < _SAME_PLACE_KM else f"{rounded_measure(km)} km from {name}"

    @cached_property
    def _named_places(self) -> Array:
        return np.array(list(self.place_names))

    def label(self, record: Mapping[str, Any]) -> str:
        return self.name(record["latitude"], record["longitude"])

    def suspects(self) -> list[tuple[Any, str, str, str]]:
        return [
            (
                x.id,
                self.label(vars(x)),
                self.name(*x.estimate),
                str(*three_digits(np.array([x.distance]))),
            )
            for x in self.model.outliers(SUSPECT_LEVEL)
        ]

    def set_aside(self, corpus: Corpus) -> list[Problem]:
        return list(stray_coordinates(corpus).values())

    def _estimate(self, texts: list[str]) -> PlaceEstimates:
        return self.model.estimate(texts, self.level, restored=self.restored)

    def _columns(self, estimates: PlaceEstimates) -> tuple[Columns, Columns]:
        names = [self.known_name(*place) for place in estimates.estimate.tolist()]
        answers = {
            **({"estimated_place": names} if self.place_names else {}),
            **_place_columns(estimates.estimate),
            "expected_error_km": three_digits(estimates.expected_error),
            "region_km2": three_digits(estimates.area),
        }
        first = {name: if_evidence(estimates, cells) for name, cells in answers.items()}
        return first, {"unfamiliar": is_unfamiliar(estimates).tolist()}

    def _cells(self, answers: Array) -> list[Any]:
        return [None if isnan(place[0]) else self.name(*place) for place in answers.tolist()]

    def with_and_without(self, estimates: PlaceEstimates, row: int) -> tuple[str, str | None]:
        places = estimates.estimate[row], estimates.without_parallel[row]
        place, other = self._cells(np.array(places))
        return place, other

    def _extent(self) -> str:
        """Swapped columns, a lost minus sign and a slipped decimal point show here."""
        north, east = _unwrapped(self.model.documents_.places).T
        westmost, eastmost = around_meridian(np.array([east.min(), east.max()]), 0)
        return (
            f"The latitudes run from {north.min():.4g} to {north.max():.4g}, "
            f"and the longitudes from {westmost:.4g} to {eastmost:.4g}."
        )

    def _summed_up(self, test: PlaceValidation) -> PlaceValidation:
        documents = self.model.documents_
        return revalidate_places(test, np.arange(len(documents)), documents)

    def _accuracy(self) -> Iterator[Statement]:
        for name, test in self._validations("error"):
            mean, median = map(rounded_measure, (test.mean_error, test.median_error))
            yield Statement(
                f"{name}: mean {mean} km, median {median}; "
                f"{test.coverage:.0%} of 90% regions hold the true place.",
                f"{mean} km",
            )
        documents = self.model.documents_
        middle = np.median(_unwrapped(documents.places), axis=0)
        distances = distance_km(documents.places, middle)
        usual = np.quantile(distances, 0.95, method="lower")
        if usual > 1 and (n_far := int((distances > _FAR_OFF * usual).sum())):
            yield Statement(
                f"Check the coordinates of {counted(n_far, 'document')} far from the rest, such as "
                f"{documents.ids[distances.argmax()]}, {rounded_measure(distances.max())} km away.",
                is_doubt=True,
            )

    def _expectations(self, query: Query, estimates: PlaceEstimates) -> Iterator[Statement]:
        if len(errors := estimates.expected_error[~estimates.no_evidence]):
            mean, which = f"{rounded_measure(errors.mean())} km", counted(len(errors), "document")
            yield Statement(
                f"For {which} to locate, expect a mean error of {mean}.",
                mean,
                details=[_ONLY_KNOWN_PLACES],
            )
        if n := int((estimates.area[~estimates.no_evidence] == EARTH_AREA_KM2).sum()):
            yield Statement(
                f"For {counted(n, 'document')} the {100 * estimates.level:g}% region is the whole "
                "Earth, since the located ones are too few, too scattered or too unlike.",
                is_doubt=True,
            )


class PlaceRecords(Records):
    target_type, task = PlaceTarget, "place"

    def tested_columns(self, result: NumberEvaluation) -> Columns:
        return _place_columns(result.predictions) | {"error_km": three_digits(result.errors)}

    def fit(self, **extras: Any) -> Target:
        return super().fit(unlocated=self.wanted.texts)

    def _estimator(self) -> Locator:
        return Locator()


def read_places(corpus: Corpus, choices: Choices) -> PlaceRecords:
    found = read_coordinates(corpus, **choices.coordinates)
    strays = stray_coordinates(corpus, **choices.coordinates).values()
    located = ~np.isnan(found.places[:, 0])
    return PlaceRecords(
        replace(corpus, problems=[*corpus.problems, *found.problems.values(), *strays]),
        choices,
        np.flatnonzero(located),
        found.places[located],
        np.setdiff1d(np.flatnonzero(~located), np.array(list(found.problems), int)),
        place_names=read_place_names(corpus, found.places, choices.names),
        notes=["Took the latitude from {!r} and the longitude from {!r}.".format(*found.columns)],
        problems=list(found.problems.values()),
        n_unreadable=len(found.problems),
    )


def three_digits(sizes: Array) -> list[float]:
    rounded = [float(f"{size:.3g}") for size in sizes.round(3).tolist()]
    return [int(size) if size.is_integer() else size for size in rounded]


def _place_columns(places: Array) -> Columns:
    north, east = places.round(5).T.tolist()
    return {"estimated_latitude": north, "estimated_longitude": east}


def _unwrapped(places: Array) -> Array:
    """The places with longitudes that run on across the date line."""
    north, east = places.T
    return np.column_stack([north, around_meridian(east, central_meridian(east))])
