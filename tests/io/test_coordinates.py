import numpy as np
import pytest

from kalends import Corpus, CorpusWarning
from kalends._io.coordinates import LATITUDE, LONGITUDE, parse_coordinate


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
    assert corpus_with(*names).places().tolist() == [[1, 2]]


def test_other_columns_must_be_named():
    with pytest.raises(ValueError, match=r"no column .* the latitude option"):
        corpus_with("x", "y").places()
    with pytest.raises(ValueError, match="more than one column"):
        corpus_with("found_lat", "kept_lat", "lon").places()
    assert corpus_with("x", "y").places("y", "x").tolist() == [[2, 1]]


def test_places_and_their_names():
    columns = {
        "lat": ["48,5 N", "48.5", "48.5", "near Ely", None],
        "lon": ["2 W", "-2", "-2", "1", None],
        "findspot": ["Dol", "Dinan", "Dinan", "Ely", "Bath"],
    }
    corpus = Corpus(range(5), ["text"] * 5, columns=columns)
    with pytest.warns(CorpusWarning, match="Document 3: the latitude 'near Ely'"):
        places = corpus.places()
    np.testing.assert_array_equal(places, [[48.5, -2]] * 3 + [[np.nan, np.nan]] * 2)
    assert corpus.place_names() == {(48.5, -2): "Dinan"}
