"""`kalends locate`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.places import around_meridian, central_meridian, rounded_measure
from .._base.sphere import EARTH_AREA_KM2, distance_km
from .._contract.places import PlaceEstimator
from .._io.coordinates import has_coordinates, place_name_column, read_coordinates
from .._io.corpus import Corpus
from .._places.locator import Locator
from .._report.columns import PlaceNames
from .._results.estimates import PlaceEstimates
from .console import counted, say, warn
from .corpora import Reading, input_paths, joined, read, read_more, warn_of_problems
from .files import Outputs, load_model, refuse_with_model, with_words

# A place is pointed out if it lies so many times further from the middle than 95% of them do.
_FAR_OFF = 3


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    report: str | None,
    group: str | None,
    level: float,
    names: str | None,
    unlocated: str | None,
    save: str | None,
    model: str | None,
    coordinates: dict[str, str],
    reading: dict[str, Any],
) -> None:
    if model is not None:
        refuse_with_model(save=save, group=group)
    outputs = Outputs(input_paths(paths, reading, unlocated, model), out, report, save)
    corpus = read(paths, reading, dates=False)
    places, unusable = np.full((len(corpus), 2), np.nan), np.zeros(len(corpus), bool)
    if model is None or coordinates or has_coordinates(corpus):
        places, unusable = read_places(corpus, coordinates, reading)
    place_names = read_names(corpus, places, names)

    located = ~np.isnan(places[:, 0])
    wanted = corpus.select(~located & ~unusable)
    if unlocated is not None:
        wanted = joined(wanted, read_more(unlocated, reading))
    if model is None:
        located = with_words(corpus, located, "located")
    say(f"{located.sum():,} located, {len(wanted):,} to locate.")
    if not len(wanted) and model is not None:
        raise ValueError("No document is without a place; to test on known ones, use `evaluate`.")
    outputs.check_size(wanted)

    locator: PlaceEstimator
    if model is None:
        known = corpus.select(located)
        _say_extent(known.ids, places[located])
        groups = None if group is None else known.labels(group)
        locator = Locator().fit(known.texts, places[located], groups, known.ids)
    else:
        locator = load_model(model, PlaceEstimator, "locate")
        say(f"It learnt from {len(locator.documents_):,} located documents.")
    _say_errors(locator, group)
    outputs.put_model(locator)
    estimates = locator.estimate(wanted.texts, level)
    _say_what_to_expect(estimates)
    outputs.put_estimates(locator, wanted, estimates, place_names=place_names, known=corpus)


def read_places(corpus: Corpus, columns: dict[str, str], reading: Reading) -> tuple[Array, Array]:
    """Each document's place or NaN, and which have unusable coordinates. Says what it found."""
    found = read_coordinates(corpus, **columns)
    say("Took the latitude from {!r} and the longitude from {!r}.".format(*found.columns))
    warn_of_problems(list(found.problems.values()), reading)
    if found.problems:
        documents = counted(len(found.problems), "document")
        warn(f"Warning: Left out {documents} whose coordinates must be corrected or emptied.")
    return found.places, np.isin(np.arange(len(corpus)), list(found.problems))


def read_names(corpus: Corpus, places: Array, column: str | None) -> PlaceNames:
    """The name that most documents give each place."""
    if (column := column or place_name_column(corpus)) is None:
        return {}
    named = zip(*places.T.tolist(), corpus.labels(column), strict=True)
    counts = Counter(each for each in named if each[2] and not np.isnan(each[0]))
    rising = sorted(counts, key=lambda each: (counts[each], each[2]))
    return {(latitude, longitude): name for latitude, longitude, name in rising}


def _say_extent(ids: list[str], places: Array) -> None:
    """Swapped columns, a lost minus sign and a slipped decimal point show here."""
    if not len(places):
        return
    north, east = places[:, 0], around_meridian(places[:, 1], central_meridian(places[:, 1]))
    westmost, eastmost = places[[east.argmin(), east.argmax()], 1]
    say(
        f"The latitudes run from {north.min():.4g} to {north.max():.4g}, "
        f"and the longitudes from {westmost:.4g} to {eastmost:.4g}."
    )
    middle = np.array([np.median(north), around_meridian(np.median(east), 0)])
    distances = distance_km(places, middle)
    usual = np.quantile(distances, 0.95, method="lower")
    if usual > 1 and len(far := np.flatnonzero(distances > _FAR_OFF * usual)):
        warn(
            f"Warning: Check the coordinates of {counted(len(far), 'document')} far from the rest, "
            f"such as {ids[distances.argmax()]}, {rounded_measure(distances.max())} km away."
        )


def _say_errors(locator: PlaceEstimator, group: str | None) -> None:
    tests = {
        "Cross-validated error": locator.cv_,
        f"Error on an unseen {group or 'group'}": locator.group_cv_,
    }
    for name, cv in tests.items():
        if cv is not None:
            mean, median = rounded_measure(cv.mean_error), rounded_measure(cv.median_error)
            say(
                f"{name}: mean {mean} km, median {median}; "
                f"{cv.coverage:.0%} of 90% regions hold the true place."
            )
    if group is not None and locator.group_cv_ is None:
        warn(f"Warning: All located documents have the same {group}, so none can be held out.")


def _say_what_to_expect(estimates: PlaceEstimates) -> None:
    if len(expected := estimates.expected_error[~estimates.no_evidence]):
        mean = rounded_measure(expected.mean())
        say(f"For the documents to locate, expect a mean error of {mean} km.")
    if (estimates.area == EARTH_AREA_KM2).any():
        warn(
            f"Warning: The located documents are too few or too scattered for a "
            f"{100 * estimates.level:g}% region, so it is the whole Earth."
        )
