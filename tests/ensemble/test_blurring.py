import numpy as np

from kalends._native import core


def test_arcsinh_agrees_with_numpy(instruction_set):
    random = np.random.default_rng(0)
    values = (random.normal(size=(37, 101)) * 10 ** random.uniform(-9, 15, 101)).astype(np.float32)
    np.testing.assert_allclose(core.arcsinh(values), np.arcsinh(values), rtol=1e-6, atol=1e-6)
    assert core.arcsinh(np.zeros((0, 3))).shape == (0, 3)
