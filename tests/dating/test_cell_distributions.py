import numpy as np
import pytest

from kalends._dating.cell_distributions import CellDistributions, Tails
from kalends._dating.timeline import Timeline


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_least_shares_are_those_at_which_intervals_begin_to_hold(level):
    random = np.random.default_rng(0)
    masses, outside = random.dirichlet(np.full(30, 0.3), 300), random.random((300, 2)) ** 4 / 8
    found = CellDistributions(
        Timeline(2 * np.arange(31.0) - 0.5, 1),
        masses,
        Tails(outside, random.uniform(0.3, 1, 300), None),
    )
    years = random.integers(0, 119, 300) / 2
    lower, _, upper = found.intervals(level)
    held = found.least_shares(years) <= level
    assert np.array_equal(held, (lower <= years) & (years <= upper))


def test_quantiles_invert_the_distribution_function():
    random = np.random.default_rng(0)
    timeline = Timeline.covering(
        np.sort(random.integers(-500, 500, (80, 2))).astype(float), np.ones(80)
    )
    found = CellDistributions(timeline, random.dirichlet(np.ones(len(timeline.widths)), 9))
    shares, no_limits = random.random(4), np.tile([-np.inf, np.inf], (9, 1))
    years = found.quantiles(shares, no_limits)
    assert ((found.below(years - 0.5) <= shares) & (shares <= found.below(years + 0.5))).all()
    ends = np.tile(timeline.years + 0.5, (9, 1))
    assert np.allclose(found.below(ends), found.by_year(no_limits).cumsum(axis=1))
