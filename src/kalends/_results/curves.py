"""The part of a distribution that is worth drawing."""

import numpy as np

from .._base.arrays import Array

# Outside its interval, a curve ends where it is lower than this share of its peak, or has less
# than this probability left. The long, low tails of an unfamiliar text would squeeze the peak.
_LEAST_HEIGHT, _LEAST_TAIL = 0.01, 0.002
# So much is added on each side, as a share of the width, to show that the curve falls away.
_MARGIN = 0.05


def visible_part(grid: Array, probabilities: Array, lower: float, upper: float) -> slice:
    """The places of the grid that show the interval and every peak that can be seen."""
    below = np.cumsum(probabilities)
    central = (below > _LEAST_TAIL) & (below - probabilities < 1 - _LEAST_TAIL)
    high = probabilities >= _LEAST_HEIGHT * probabilities.max()
    shown = np.flatnonzero((central & high) | ((grid >= lower) & (grid <= upper)))
    if not len(shown):
        return slice(0, len(grid))
    margin = 2 + int(_MARGIN * (shown[-1] - shown[0]))
    return slice(max(shown[0] - margin, 0), shown[-1] + 1 + margin)
