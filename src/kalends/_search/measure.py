"""The choice of distance (section 2.3). The formulas are in csrc/core/measure.h."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from .._base.arguments import check_choice
from .._base.arrays import Array
from .._native import core
from .._storage import Stored

CountFunction = str | Callable[[float], float] | None

# Sums of its fourth power must not overflow.
LARGEST_G = 1e60
# g is tabulated up to the highest count; no text within the limits has a higher one.
HIGHEST_TABULATED = 200_000_000


@dataclass(frozen=True)
class Measure(Stored, stored_as="measure"):
    metric: str
    alpha: float
    g: CountFunction
    idf: bool

    def __post_init__(self) -> None:
        check_choice("metric", self.metric, core.METRICS)
        if not isinstance(self.alpha, Real) or not 0 < self.alpha < np.inf:
            raise ValueError(f"alpha must be a positive number; got {self.alpha!r}.")
        if not (self.g is None or callable(self.g) or self.g == "log"):
            raise ValueError(f"g must be None, 'log' or a function; got {self.g!r}.")
        if self.g is not None and self.alpha != 1:
            raise ValueError("Give alpha or g, not both: alpha stands for g(u) = u ** alpha.")

    @property
    def counted(self) -> bool:
        """Whether it matters how often a shingle occurs."""
        return self.metric != "resemblance"

    @property
    def products(self) -> bool:
        return self.metric in ("cosine", "tanimoto")

    @property
    def transforms_counts(self) -> bool:
        return self.products and (self.g is not None or self.alpha != 1)

    def tabulate(self, highest_count: int) -> Array | None:
        """g(u) / g(1) up to `highest_count`: the scale of g changes no distance."""
        if not self.transforms_counts:
            return None
        if highest_count > HIGHEST_TABULATED:
            raise ValueError(f"With alpha or g, no count may pass {HIGHEST_TABULATED:,}.")
        counts = np.arange(highest_count + 1.0)
        with np.errstate(all="ignore"):
            if callable(self.g):
                table = np.fromiter(map(self.g, counts), float, len(counts))
            else:
                table = np.log1p(counts) if self.g == "log" else counts**self.alpha
            if not (table[0] == 0 < table[1] and (table[1:] >= table[:-1]).all()):
                raise ValueError("g must be an increasing function with g(0) = 0 and g(1) > 0.")
            table /= table[1]
        if not table[-1] < LARGEST_G:
            raise ValueError(f"g({highest_count}) is too large to use. Lower alpha, or change g.")
        return table

    def weigh(self, frequencies: Array, n_documents: int) -> Array | None:
        """What each shingle's f(u, v) is multiplied by; the last is for unseen shingles."""
        if not self.idf:
            return None
        by_frequency = self.idf_weights(np.arange(n_documents + 1), n_documents)
        return by_frequency[np.pad(frequencies, (0, 1))]

    def idf_weights(self, frequencies: Array, n_documents: int) -> Array:
        """The weights of shingles that so many of the documents have."""
        rarity = 1 + np.log((1 + n_documents) / (1.0 + frequencies))
        return rarity**2 if self.products else rarity
