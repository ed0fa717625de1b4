import numpy as np
import pytest
import shapely

from kalends._base.coasts import coasts_around


@pytest.mark.parametrize(
    ("meridian", "land", "sea"),
    [
        (14, [(37.57, 14.28), (38.2, 15.9), (41.9, 12.5)], [(39.5, 13), (36.5, 13.5)]),
        (180, [(-17.8, 178), (-13.6, -172.45)], [(-18, -176)]),
        (0, [(48.2, 16.4), (-15, -50), (-25, 135)], [(0, -25), (42, 50.5)]),
    ],
)
def test_land_and_sea(meridian, land, sea):
    coasts = coasts_around(np.array(land + sea, float), meridian)
    assert sum(map(len, coasts)) < 20_000
    for north, east in land + sea:
        at = north, east - 360 * round((east - meridian) / 360)
        around = sum(shapely.contains_xy(shapely.Polygon(coast), *at) for coast in coasts)
        assert around % 2 == ((north, east) in land)
