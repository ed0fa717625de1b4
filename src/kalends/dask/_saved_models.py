"""Answer queries on a Dask cluster whose workers each map one saved model."""

import warnings
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import dask
from dask.delayed import Delayed
from dask.typing import DaskCollection

from .._base.arguments import as_texts, check_count
from .._base.types import FilePath, Texts
from .._storage import load
from .._storage.container import read_checksum
from ._joining import Join, find_join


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
        One that answers text by text, such as "estimate", "kneighbors" or "transform". It is
        first tried here, so that a wrong method or argument is refused before any work starts.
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
    join = _try_method(load(path, **functions or {}), method, arguments)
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
    return dask.delayed(join)(parts)


def _try_method(model: Any, method: str, arguments: dict[str, Any]) -> Join:
    if not callable(call := getattr(model, method, None)):
        raise ValueError(f"{type(model).__name__} has no method {method!r}.")
    refusal = f"{type(model).__name__}.{method} cannot be called on partitions of the texts"
    try:
        with warnings.catch_warnings(action="ignore"):
            join = find_join(call(["one"], **arguments), call(["one", "two"], **arguments))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{refusal} with these arguments. A trial gave: {error}") from error
    if join is None:
        raise ValueError(f"{refusal}, because it does not answer text by text.")
    return join


@lru_cache(maxsize=4)
def _mapped(path: str, checksum: bytes, functions: tuple[tuple[str, Any], ...]) -> Any:
    model = load(path, **dict(functions))
    if read_checksum(path) != checksum:
        raise ValueError(f"This worker finds another model at {path}. Was it saved again?")
    model.n_jobs = 1  # Dask already runs a task on each CPU.
    return model


def _answer_partition(saved: Any, method: str, texts: Any, arguments: dict[str, Any]) -> Any:
    return getattr(_mapped(*saved), method)(texts, **arguments)
