from itertools import combinations

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from kalends._labels.style.scorer import Pooling


def test_what_pieces_share_leaves_out_their_chance_variation():
    random = np.random.default_rng(0)
    vectors, n_words = normalize(random.normal(0.5, 1, (5, 30))), np.array([50, 300, 80, 500, 70])
    pooling = Pooling.of(np.array([0, 0, 0, 0, 1]), np.arange(5), n_words, n_sets=3)
    found = pooling.shared(((pooling.means @ vectors) ** 2).sum(axis=1))
    pairs = list(combinations(range(4), 2))
    products = [vectors[a] @ vectors[b] / np.sqrt(n_words[a] * n_words[b]) for a, b in pairs]
    weights = [n_words[a] * n_words[b] for a, b in pairs]
    assert found[0] == pytest.approx(np.average(products, weights=weights), rel=1e-3)
    assert np.isnan(found[1:]).all()
