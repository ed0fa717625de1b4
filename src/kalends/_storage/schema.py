"""What a model file may hold: classes with a declared name and typed fields."""

from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from types import UnionType
from typing import Any, ClassVar, Literal, Self, Union, get_args, get_origin, get_type_hints

CLASSES: dict[str, type["Stored"]] = {}
NAMES: dict[type["Stored"], str] = {}
_FIELD_TYPES: dict[type["Stored"], dict[str, Any]] = {}


@dataclass(eq=False)
class Record:
    """A stored object as the file has it. Upgrades rewrite records before any object is built."""

    name: str
    fields: dict[str, Any]


class Stored:
    """A class that model files can hold, declared as ``class A(Stored, stored_as="a")``.

    The file knows the class only by that name, so the class can be renamed or moved. Its fields
    are its annotated attributes, except class variables and names that start with an underscore.
    """

    def __init_subclass__(cls, stored_as: str | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if stored_as is not None:
            if CLASSES.setdefault(stored_as, cls).__module__ != cls.__module__:
                raise TypeError(f"Two classes are stored as {stored_as!r}.")
            NAMES[cls] = stored_as

    @classmethod
    def _field_types(cls) -> dict[str, Any]:
        return {
            name: kind
            for name, kind in get_type_hints(cls).items()
            if get_origin(kind) is not ClassVar and not name.startswith("_")
        }

    def _to_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in field_types(type(self))}

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Self:
        if is_dataclass(cls):
            return cls(**fields)
        restored = cls.__new__(cls)
        vars(restored).update(fields)
        return restored

    def _check_loaded(self) -> None:
        """Raise ValueError if the fields just read contradict each other."""

    def __getstate__(self) -> dict[str, Any]:
        """Leave cached properties out of pickles, because many of them are C objects."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }


def field_types(cls: type[Stored]) -> dict[str, Any]:
    if cls not in _FIELD_TYPES:
        _FIELD_TYPES[cls] = cls._field_types()
    return _FIELD_TYPES[cls]


def check_fields(cls: type[Stored], fields: dict[str, Any]) -> None:
    """Raise ValueError unless these are exactly the class's fields, each of its declared type."""
    name, declared = NAMES[cls], field_types(cls)
    if missing := declared.keys() - fields.keys():
        raise ValueError(f"{name} lacks the field {min(missing)!r}")
    if unknown := fields.keys() - declared.keys():
        raise ValueError(f"{name} has the unknown field {min(unknown)!r}")
    for field, value in fields.items():
        if not _has_type(value, declared[field]):
            raise ValueError(f"{name}.{field} cannot be this {type(value).__name__}")


def _has_type(value: Any, kind: Any) -> bool:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return True
    if origin in (Union, UnionType):
        return any(_has_type(value, each) for each in arguments)
    if origin is Literal:
        return isinstance(value, str) and value in arguments
    if origin is Callable:
        return callable(value)
    if origin in (list, tuple):
        return isinstance(value, origin) and all(_has_type(item, arguments[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(
            _has_type(key, arguments[0]) and _has_type(item, arguments[1])
            for key, item in value.items()
        )
    if kind is bool:
        # Users' switches are stored as they were given, and 0, 1 or None work as well as a bool.
        return value is None or isinstance(value, int | float | str)
    return isinstance(value, int | float if kind is float else origin or kind)
