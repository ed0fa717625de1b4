import numpy as np
import pytest

from kalends import Corpus
from kalends._io.coordinates import LATITUDE, LONGITUDE, parse_coordinate, read_coordinates


@pytest.mark.parametrize(
    ("cell", "degrees"),
    [
        ("48.85", 48.85),
        ("48,85", 48.85),
        ("+48", 48),
        ("−3.5", -3.5),
        ("-.5", -0.5),
        ("5e-05", 0.00005),
        ("3.5W", -3.5),
        ("w 3,5°", -3.5),
        ("3.5° E", 3.5),
        ("3°30′W", -3.5),
        ("-0°30'", -0.5),
        ("3° 30' 36\" E", 3.51),
        ("3°30'36''W", -3.51),
        ("3:30:36", 3.51),
        ("3 30,6 W", -3.51),
        *((cell, np.nan) for cell in (None, "?", "-", "NA", "n/a", "NULL", "Unknown")),
    ],
)
def test_a_longitude_is_read_as_people_write_it(cell, degrees):
    assert parse_coordinate(cell, LONGITUDE) == pytest.approx(degrees, nan_ok=True)


@pytest.mark.parametrize(
    "cell",
    [
        "Rome",
        "91",
        "4.885.123",
        "48.5 12.3",
        "48,5, 12,3",
        "48°61'",
        "48 E",
        "48 O",
        "-48 S",
        "N48S",
    ],
)
def test_a_doubtful_latitude_is_refused(cell):
    with pytest.raises(ValueError, match="the latitude"):
        parse_coordinate(cell, LATITUDE)


def corpus_with(*names):
    return Corpus(["a"], ["text"], columns={name: [n] for n, name in enumerate(names, 1)})


@pytest.mark.parametrize(
    "names",
    [
        ("Latitude", "Longitude", "findspot_lat"),
        ("LAT", "Long."),
        ("decimalLatitude", "decimalLongitude"),
        ("geo_lat", "geo_lng"),
        ("Breite", "Länge"),
    ],
)
def test_columns_are_found_by_their_usual_names(names):
    assert read_coordinates(corpus_with(*names)).places.tolist() == [[1, 2]]


def test_other_columns_must_be_named():
    with pytest.raises(ValueError, match=r"no column .* --latitude"):
        read_coordinates(corpus_with("x", "y"))
    with pytest.raises(ValueError, match="more than one column"):
        read_coordinates(corpus_with("found_lat", "kept_lat", "lon"))
    assert read_coordinates(corpus_with("x", "y"), "y", "x").places.tolist() == [[2, 1]]
