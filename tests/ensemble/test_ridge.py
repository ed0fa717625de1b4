import numpy as np
import pytest

from kalends._ensemble.ridge import Ridge


@pytest.mark.parametrize("dual", [True, False])
def test_held_out_ridge_equals_refitting(dual, monkeypatch):
    monkeypatch.setattr("kalends._ensemble.ridge.COLUMNS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    features, targets = (random.random((30, size), np.float32) for size in (6, 3))
    gram, folds = features @ features.T, random.integers(15, size=30)
    if dual:
        ridge = Ridge.of_gram(gram.copy(), np.full(30, 0.5), targets)
    else:
        ridge = Ridge.of_features(features, 0.5, targets)
    for row, found in enumerate(ridge.held_out(folds, np.arange(30))):
        kept = folds != folds[row]
        system = gram[kept][:, kept] + 0.5 * np.eye(kept.sum())
        assert np.allclose(
            found, gram[row, kept] @ np.linalg.solve(system, targets[kept]), atol=1e-3
        )
