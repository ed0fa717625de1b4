"""Answer queries on a Dask cluster whose workers each map one saved model."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, cast

import dask
import numpy as np
from dask.delayed import Delayed
from dask.typing import DaskCollection
from scipy import sparse

from .._base.checks import as_texts, check_count
from .._base.types import FilePath, Texts
from .._storage import load
from .._storage.container import read_checksum

# Where these return a list, it has an item for each component of the labels, not for each text.
_BY_COMPONENT = ("neighbor_weights", "local_bandwidths")


def answer(
    path: FilePath,
    method: str,
    texts: Texts | DaskCollection,
    *,
    partition_size: int = 10_000,
    functions: dict[str, Callable[..., object]] | None = None,
    **arguments: object,
) -> Delayed:
    """Call a saved model's method on partitions of `texts`, lazily.

    Parameters
    ----------
    path : str or path
        A model file that every worker can open under this name.
    method : str
        One that answers text by text, such as "kneighbors", "predict" or "transform".
    texts : sequence of str, Dask bag or Dask series
        Dask collections keep their own partitions.
    partition_size : int
        Texts in each partition of a sequence.
    functions : dict or None
        Your own functions, as `kalends.load` takes them.
    **arguments
        Passed unchanged with every partition. So an argument cannot hold a value for each text.

    Returns
    -------
    dask.delayed.Delayed
        It computes to what the method returns in one process.
    """
    if dask.is_dask_collection(texts):
        partitions = list(cast(Any, texts).to_delayed())
    else:
        listed, step = as_texts(texts), check_count("partition_size", partition_size)
        # Without traverse=False, Dask would replace a text that equals a task's name by its result.
        partitions = [
            dask.delayed(listed[start : start + step], traverse=False)
            for start in range(0, max(len(listed), 1), step)
        ]
    saved = str(Path(path).resolve()), read_checksum(path), tuple((functions or {}).items())
    call = dask.delayed(_answer_partition)
    parts = [call(saved, method, part, arguments) for part in partitions]
    return dask.delayed(_joined)(parts, method in _BY_COMPONENT)


@lru_cache(maxsize=4)
def _mapped(path: str, checksum: bytes, functions: tuple[tuple[str, Any], ...]) -> Any:
    model = load(path, **dict(functions))
    if read_checksum(path) != checksum:
        raise ValueError(f"This worker finds another model at {path}. Was it saved again?")
    model.n_jobs = 1  # Dask already runs a task on each CPU.
    return model


def _answer_partition(saved: Any, method: str, texts: Any, arguments: dict[str, Any]) -> Any:
    return getattr(_mapped(*saved), method)(texts, **arguments)


def _joined(parts: list[Any], by_component: bool = False) -> Any:
    if isinstance(parts[0], tuple) or (by_component and isinstance(parts[0], list)):
        return type(parts[0])(_joined(list(column)) for column in zip(*parts, strict=True))
    if isinstance(parts[0], list):
        return list(chain.from_iterable(parts))
    if sparse.issparse(parts[0]):
        return sparse.vstack(parts, format="csr")
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    raise TypeError(f"Cannot join results of type {type(parts[0]).__name__}; ask for arrays.")
