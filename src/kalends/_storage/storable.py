"""Objects to a JSON description and arrays, and back. Loading runs no code from the file."""

import os
from collections.abc import Callable
from dataclasses import fields
from itertools import pairwise
from typing import Any

import numpy as np

import kalends

from .._base.arrays import Array
from . import container

MANY = 16  # longer lists of texts go into arrays, to keep the header small

_classes: dict[str, type["Storable"]] = {}


class Storable:
    """An object that `save` writes and `kalends.load` reads.

    The names of the class and of its attributes are part of the file format.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__module__.startswith("kalends."):
            known = _classes.setdefault(cls.__name__, cls)
            if known.__module__ != cls.__module__:
                raise TypeError(f"{known.__module__} already has a stored {cls.__name__}.")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write this object to one file, which `kalends.load` opens.

        Parameters
        ----------
        path : str or path
            A file there is replaced only once the new one is safely on disk.
        """
        writer = _Writer()
        container.write(path, writer.describe(self, "model"), writer.arrays)

    def _check_loaded(self) -> None:
        """Raise ValueError if the state just read is inconsistent."""


def load(path: str | os.PathLike[str], **functions: Callable[..., Any]) -> Any:
    """Open a file written by `save`. Its arrays are memory-mapped.

    Parameters
    ----------
    path : str or path
        The model file.
    **functions : callable
        Your own functions, which a file cannot hold, under their parameters' names:
        ``load(path, tokenizer=my_tokenizer)``.

    Raises
    ------
    ForeignFileError, TruncatedFileError, CorruptedFileError, NewerFileError
        All are a `ModelFileError`, which is a ValueError.
    """
    description, arrays = container.read(path)
    reader = _Reader(arrays, functions)
    try:
        model = reader.restore(description)
        if not isinstance(model, Storable):
            raise ValueError("it holds no model")
    except (_FunctionNeededError, MemoryError):
        raise
    except Exception as error:
        raise container.corrupted(path, error) from error
    if unused := functions.keys() - reader.functions_used:
        raise TypeError(f"The model in {path} has no function of yours named {min(unused)!r}.")
    return model


class _FunctionNeededError(TypeError):
    pass


class _Writer:
    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}
        self.function_names: set[str] = set()
        self.n_objects = 0
        # Holding each value keeps its id from being reused.
        self.seen: dict[int, tuple[Any, Any]] = {}

    def describe(self, value: Any, name: str) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if id(value) in self.seen:
            return self.seen[id(value)][1]
        if isinstance(value, Storable):
            return self.describe_object(value)
        if isinstance(value, list | tuple):
            return {"tuple" if isinstance(value, tuple) else "list": self.items(value, name)}
        if isinstance(value, dict):
            return {"dict": [self.items([*value], name), self.items([*value.values()], name)]}
        if isinstance(value, np.ndarray):
            described = self.describe_array(value, name)
        elif isinstance(value, range) or hasattr(value, "__array__"):
            described = self.describe(np.asarray(value), name)
        elif callable(value):
            described = {"function": _unused(name.strip("_"), self.function_names)}
            self.function_names.add(described["function"])
        else:
            raise TypeError(f"Cannot save {name}: a model file holds no {type(value).__name__}.")
        self.seen[id(value)] = value, described
        return described

    def describe_object(self, value: Storable) -> Any:
        kind = type(value).__name__
        if _classes.get(kind) is not type(value):
            raise TypeError(f"Cannot save a {kind}: model files hold only Kalends's own classes.")
        state: Any = value.__getstate__() or {}
        described = {name: self.describe(item, name) for name, item in state.items()}
        self.seen[id(value)] = value, {"again": self.n_objects}
        self.n_objects += 1
        return {"object": [kind, described]}

    def describe_array(self, array: Array, name: str) -> Any:
        if array.dtype in container.DTYPE_NAMES:
            key = _unused(name, self.arrays.keys() | {"checksum"})
            self.arrays[key] = array
            return {"array": key}
        if array.dtype.kind not in "OUT":
            raise TypeError(f"Cannot save {name}: a model file holds no array of {array.dtype}.")
        kind = "str" if array.dtype.kind == "U" else "object"
        return {"items": [kind, array.shape, self.items(array.ravel().tolist(), name)]}

    def items(self, values: list[Any] | tuple[Any, ...], name: str) -> Any:
        if len(values) <= MANY or not all(isinstance(value, str) for value in values):
            return [self.describe(value, name) for value in values]
        joined = np.frombuffer("".join(values).encode(errors="surrogatepass"), np.uint8)
        ends = np.cumsum([0, *map(len, values)], dtype=np.int64)
        return {"texts": [self.describe(joined, name), self.describe(ends, f"{name}.ends")]}


def _unused(name: str, taken: set[str]) -> str:
    names = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in names if candidate not in taken)


class _Reader:
    def __init__(self, arrays: dict[str, Array], functions: dict[str, Any]) -> None:
        self.arrays, self.functions = arrays, functions
        self.functions_used: set[str] = set()
        self.objects: list[Storable] = []

    def restore(self, described: Any) -> Any:
        if isinstance(described, list):
            return [self.restore(item) for item in described]
        match described:
            case {"array": name}:
                return self.arrays[name]
            case {"list": items}:
                return list(self.restore(items))
            case {"tuple": items}:
                return tuple(self.restore(items))
            case {"dict": [keys, values]}:
                return dict(zip(self.restore(keys), self.restore(values), strict=True))
            case {"texts": [joined, ends]}:
                text = str(self.restore(joined), "utf-8", "surrogatepass")
                bounds = self.restore(ends)
                if (np.diff(bounds) < 0).any() or bounds[0] != 0:
                    raise ValueError("its texts overlap")
                return [text[start:end] for start, end in pairwise(bounds.tolist())]
            case {"items": [kind, shape, items]}:
                array = np.fromiter(self.restore(items), object).reshape(shape)
                return array.astype(str) if kind == "str" else array
            case {"function": name}:
                return self.function(name)
            case {"object": [kind, state]}:
                return self.restore_object(kind, state)
            case {"again": number}:
                return self.objects[number]
            case dict():
                raise ValueError("it describes an unknown kind of value")
        return described

    def function(self, name: str) -> Any:
        if not callable(self.functions.get(name)):
            raise _FunctionNeededError(
                f"This model uses a function of yours, which its file cannot hold. "
                f"Pass it again: kalends.load(path, {name}=...)."
            )
        self.functions_used.add(name)
        return self.functions[name]

    def restore_object(self, kind: str, described: dict[str, Any]) -> Storable:
        if kind not in _classes:
            # Importing a public class registers it and those that it is made of.
            getattr(kalends, kind)
        cls = _classes[kind]
        state = {name: self.restore(item) for name, item in described.items()}
        if shadowed := [name for name in state if _is_behaviour(cls, name)]:
            raise ValueError(f"it replaces {kind}.{shadowed[0]}")
        restored = cls.__new__(cls)
        getattr(restored, "__setstate__", restored.__dict__.update)(state)
        restored._check_loaded()
        self.objects.append(restored)
        return restored


def _is_behaviour(cls: type, name: str) -> bool:
    """Whether `name` is a method or property, which stored state must not stand in for."""
    return hasattr(getattr(cls, name, None), "__get__")


class Fields(Storable):
    """A dataclass that is stored without its cached properties."""

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]
