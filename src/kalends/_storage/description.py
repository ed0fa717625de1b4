"""Objects as JSON and arrays, and that JSON read back into records."""

from itertools import pairwise
from typing import Any

import numpy as np

from .._base.arrays import Array
from . import container
from .schema import NAMES, Record, Stored

# Longer lists of texts go into arrays, to keep the header small.
MOST_INLINE_TEXTS = 16


class FunctionNeededError(TypeError):
    """The model uses a function of the user's, and `load` was not given it."""


class Writer:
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
        if isinstance(value, Stored):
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
            described = {"function": _unused(name, self.function_names)}
            self.function_names.add(described["function"])
        else:
            raise TypeError(f"Cannot save {name}: a model file holds no {type(value).__name__}.")
        self.seen[id(value)] = value, described
        return described

    def describe_object(self, value: Stored) -> Any:
        if type(value) not in NAMES:
            kind = type(value).__name__
            raise TypeError(f"Cannot save a {kind}: model files hold only Kalends's own classes.")
        fields = {name: self.describe(item, name) for name, item in value._to_fields().items()}
        self.seen[id(value)] = value, {"again": self.n_objects}
        self.n_objects += 1
        return {"object": [NAMES[type(value)], fields]}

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
        if len(values) <= MOST_INLINE_TEXTS or not all(isinstance(value, str) for value in values):
            return [self.describe(value, name) for value in values]
        joined = np.frombuffer("".join(values).encode(errors="surrogatepass"), np.uint8)
        ends = np.cumsum([0, *map(len, values)], dtype=np.int64)
        return {"texts": [self.describe(joined, name), self.describe(ends, f"{name}.ends")]}


def _unused(name: str, taken: set[str]) -> str:
    names = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in names if candidate not in taken)


class Reader:
    def __init__(self, arrays: dict[str, Array], functions: dict[str, Any]) -> None:
        self.arrays, self.functions = arrays, functions
        self.functions_used: set[str] = set()
        self.records: list[Record] = []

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
            case {"object": [name, described_fields]}:
                fields = {field: self.restore(item) for field, item in described_fields.items()}
                self.records.append(Record(name, fields))
                return self.records[-1]
            case {"again": number}:
                return self.records[number]
            case dict():
                raise ValueError("it describes an unknown kind of value")
        return described

    def function(self, name: str) -> Any:
        if not callable(self.functions.get(name)):
            raise FunctionNeededError(
                f"This model uses a function of yours, which its file cannot hold. "
                f"Pass it again: kalends.load(path, {name}=...)."
            )
        self.functions_used.add(name)
        return self.functions[name]
