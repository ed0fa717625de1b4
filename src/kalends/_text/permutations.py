"""The permutations of MinHash, which signatures and LSH share."""

from functools import lru_cache

import numpy as np

from .._base.arrays import Array


@lru_cache(maxsize=16)
def affine_permutations(count: int, seed: int) -> Array:
    """Odd multipliers over increments, drawn as datasketch draws them."""
    generator = np.random.RandomState(seed)
    multipliers = 2 * generator.randint(2**31, size=count, dtype=np.uint32) + np.uint32(1)
    parameters = np.stack([multipliers, generator.randint(2**32, size=count, dtype=np.uint32)])
    parameters.flags.writeable = False
    return parameters
