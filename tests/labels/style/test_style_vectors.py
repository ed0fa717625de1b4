import numpy as np
import pytest

from kalends._labels.style.style_vectors import _mean_root


def test_the_mean_root_of_a_poisson_count():
    means = np.array([0.03, 0.3, 1, 2, 5, 50])
    sampled = np.sqrt(np.random.default_rng(0).poisson(means, (200_000, len(means)))).mean(axis=0)
    assert _mean_root(means) == pytest.approx(sampled, rel=0.04)
