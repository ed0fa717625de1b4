import numpy as np
import pytest
from numpy.testing import assert_allclose

from kalends._base.sphere import EARTH_AREA_KM2, to_degrees
from kalends._places.cells import cover
from kalends._results.place_cells import cell_holding


@pytest.mark.parametrize("n_sites", [6, 40])
def test_areas_and_outlines_agree_with_the_places_that_cells_hold(n_sites):
    """The sites lie all over the globe, so some cells hold a pole or cross the date line."""
    path = pytest.importorskip("matplotlib.path")
    random = np.random.default_rng(0)
    cells, _ = cover(to_degrees(random.normal(size=(n_sites, 3))))
    probes = to_degrees(random.normal(size=(50_000, 3)))
    holders = cell_holding(cells, probes)
    shares = np.bincount(holders + 1, minlength=len(cells) + 1)[1:] / len(probes)
    assert_allclose(cells.areas / EARTH_AREA_KM2, shares, atol=0.006)
    for cell, outline in enumerate(cells.outlines(meridian=100)):
        turns = [probes + np.array([0, 360 * turn]) for turn in (-1, 0, 1, 2)]
        inside = np.any([path.Path(outline).contains_points(each) for each in turns], axis=0)
        assert (inside == (holders == cell)).mean() > 0.99
