"""What NumPy does not offer."""

from typing import TypeAlias

import numpy as np
from numpy.typing import DTypeLike

Array: TypeAlias = np.ndarray

CACHE_LINE = 64


def aligned_zeros(size: int, dtype: DTypeLike) -> Array:
    """Zeros that start on a cache line."""
    n_bytes = size * np.dtype(dtype).itemsize
    room = np.zeros(n_bytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    return room[start : start + n_bytes].view(dtype)


def is_among(values: Array, ascending: Array) -> Array:
    """`numpy.isin`, without sorting the second array on every call."""
    return np.searchsorted(ascending, values, "right") > np.searchsorted(ascending, values)


class Appender:
    """Lengthens arrays in amortised constant time. Earlier, shorter views stay as they were."""

    def __init__(self) -> None:
        self._buffers: dict[str, Array] = {}

    def lengthen(self, name: str, array: Array, extra: int, growth: float = 2) -> Array:
        """`array` followed by `extra` unset items. A new buffer is `growth` times that long."""
        size = len(array) + extra
        buffer = self._buffers.get(name)
        if buffer is None or array.base is not buffer or len(buffer) < size:
            # Pages that are never written take no memory.
            buffer = self._buffers[name] = np.empty(round(size * growth), array.dtype)
            buffer[: len(array)] = array
        return buffer[:size]

    def append(self, name: str, array: Array, items: Array, growth: float = 2) -> Array:
        longer = self.lengthen(name, array, len(items), growth)
        longer[len(array) :] = items
        return longer
