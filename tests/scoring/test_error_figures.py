import numpy as np
import pytest

from kalends._scoring.error_figures import median, score_numbers


def test_weights_count_like_repeats():
    random = np.random.default_rng(0)
    estimates, repeats = random.normal(size=20), random.integers(1, 4, 20)
    ranges, intervals = np.sort(random.normal(size=(2, 20, 2)))
    ranges[0, 0] = -np.inf
    weighted = score_numbers(estimates, ranges, intervals, repeats.astype(float), within=[1])
    repeated = score_numbers(
        *(np.repeat(a, repeats, 0) for a in (estimates, ranges, intervals)), within=[1]
    )
    for name in vars(weighted).keys() - {"errors"}:
        assert getattr(weighted, name) == pytest.approx(getattr(repeated, name))
    assert median(estimates) == np.median(estimates)
