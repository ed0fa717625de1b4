"""The kernel K, the weights (3.1) and the bandwidths worth trying."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

STEPS_PER_DOUBLING = 3
# Bandwidths run from where the nearest neighbour has all the weight to where all weigh alike.
_NARROWEST, _WIDEST, _MAX_DOUBLINGS = 1 / 256, 16, 40
_NEAR = 10


class Kernel:
    """A kernel given as a function, evaluated as it is."""

    def __init__(self, function: Callable[[np.ndarray], np.ndarray]) -> None:
        self._function = function

    def log_factor(self, distances: np.ndarray, bandwidth: np.ndarray | float) -> np.ndarray:
        present = np.isfinite(distances)
        scaled = np.where(present, distances, 0.0) / bandwidth
        try:
            values = np.asarray(self._function(scaled), dtype=float).reshape(scaled.shape)
        except (TypeError, ValueError) as error:
            raise ValueError(
                "kernel must map an array of scaled distances to an array of weights. "
                f"Wrap a function of one number in numpy.vectorize. It failed with: {error}"
            ) from error
        if not (np.isfinite(values) & (values >= 0)).all():
            raise ValueError("kernel must give finite weights that are not negative.")
        with np.errstate(divide="ignore"):
            return np.log(values * present)

    def log_weights(self, distances: np.ndarray, bandwidths: np.ndarray) -> np.ndarray:
        """The logarithm of (3.1), for one row of `bandwidths` per query."""
        total = self.log_factor(distances[0], bandwidths[:, :1])
        for layer in range(1, len(distances)):
            total += self.log_factor(distances[layer], bandwidths[:, layer, None])
        return total

    def grid(self, distances: np.ndarray) -> np.ndarray:
        """Bandwidths to try for one factor, widest first."""
        finite = distances[np.isfinite(distances) & (distances > 0)]
        if not finite.size:
            return np.ones(1)
        # A compact kernel changes most where its edge passes through the distances themselves.
        edges = np.quantile(finite, np.linspace(0, 1, 21))
        series = _halving_series(_spreads(distances)[0] * _NARROWEST, finite.max() * _WIDEST)
        return np.unique(np.concatenate([edges, series]))[::-1].copy()


class PowerKernel(Kernel):
    """exp(-x^p / p). The weights underflow at useful bandwidths, so only logarithms are formed."""

    def __init__(self, power: int) -> None:
        self._power = power

    def penalties(self, distances: np.ndarray) -> np.ndarray:
        return distances if self._power == 1 else distances**self._power / self._power

    def rates(self, bandwidths: np.ndarray | float) -> np.ndarray:
        # The limits keep rate * penalty a number. The weights stop changing long before them.
        return np.clip(bandwidths, 1e-100, 1e100) ** -self._power

    def log_factor(self, distances: np.ndarray, bandwidth: np.ndarray | float) -> np.ndarray:
        return self.penalties(distances) * -self.rates(bandwidth)

    def grid(self, distances: np.ndarray) -> np.ndarray:
        """Bandwidths whose rates double every STEPS_PER_DOUBLING steps."""
        near, whole = _spreads(self.penalties(distances))
        return _halving_series(near * _NARROWEST, whole * _WIDEST) ** (1 / self._power)


def _spreads(values: np.ndarray) -> tuple[float, float]:
    """How much a typical row varies among its few smallest values, and an extreme one among all.

    The extremes are documents with near-copies, which only a very wide bandwidth evens out.
    """
    gaps = np.sort(values[np.isfinite(values).any(axis=1)], axis=1)
    gaps = gaps - gaps[:, :1]
    gaps[np.isinf(gaps)] = 0
    near, whole = gaps[:, :_NEAR].max(axis=1), gaps.max(axis=1)
    if not whole.any():
        return 1.0, 1.0
    near = near if near.any() else whole
    return float(np.median(near[near > 0])), float(np.quantile(whole[whole > 0], 0.99))


def _halving_series(least: float, most: float) -> np.ndarray:
    top = np.ceil(np.log2(most))
    doublings = np.clip(np.ceil(top - np.log2(least)), 1, _MAX_DOUBLINGS)
    return 2.0 ** (top - np.arange(doublings * STEPS_PER_DOUBLING + 1) / STEPS_PER_DOUBLING)


def normalize(log_weights: np.ndarray) -> np.ndarray:
    """Weights that sum to one in each row, or are all zero where no document has any."""
    peaks = log_weights.max(axis=1, keepdims=True)
    weights = np.exp(log_weights - np.where(np.isfinite(peaks), peaks, 0.0))
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1.0)
    return weights


_KERNELS = {
    "exponential": PowerKernel(1),
    "gaussian": PowerKernel(2),
    "epanechnikov": Kernel(lambda x: 1 - np.minimum(x, 1) ** 2),
    "triangular": Kernel(lambda x: 1 - np.minimum(x, 1)),
    "uniform": Kernel(lambda x: x <= 1),
}


def as_kernel(kernel: str | Callable[[np.ndarray], np.ndarray]) -> Kernel:
    if callable(kernel):
        return Kernel(kernel)
    if not isinstance(kernel, str) or kernel not in _KERNELS:
        raise ValueError(f"kernel must be a function or one of {list(_KERNELS)}, not {kernel!r}")
    return _KERNELS[kernel]
