"""Small seeded problems."""

import numpy as np
from reference import word
from scipy.spatial.distance import cdist


def finds(seed, n_factors=1, n=30, n_queries=6):
    """Training matrices, query matrices and dates that depend on every factor."""
    rng = np.random.default_rng(seed)
    points = rng.random((n_factors, n + n_queries, 2))
    dates = 1000 + 100 * points[:, :n].sum(axis=(0, 2)) + rng.normal(0, 10, n)
    training = [cdist(layer[:n], layer[:n]) for layer in points]
    return training, [cdist(layer[n:], layer[:n]) for layer in points], dates


def charters(seed, count):
    """Texts whose vocabulary drifts with their years."""
    rng = np.random.default_rng(seed)
    years = rng.integers(1000, 1300, count).astype(float)
    texts = [
        " ".join(map(word, (year - 1000 + 90 * rng.random(rng.integers(25, 60))).astype(int) // 9))
        for year in years
    ]
    return texts, years
