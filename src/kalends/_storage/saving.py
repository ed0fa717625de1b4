"""Saving and loading. Loading parses a file into records, upgrades them, and builds objects."""

from collections.abc import Callable
from typing import Any

import kalends

from .._base.types import FilePath
from . import container
from .description import FunctionNeededError, Reader, Writer
from .schema import CLASSES, Record, Stored, check_fields
from .upgrade_1_to_2 import upgrade_1_to_2
from .upgrade_2_to_3 import upgrade_2_to_3

# For each earlier version, the step that turns its records into those of the next version.
UPGRADES: dict[int, Callable[[Record], Record]] = {1: upgrade_1_to_2, 2: upgrade_2_to_3}


def save(model: Stored, path: FilePath) -> None:
    writer = Writer()
    container.write(path, writer.describe(model, "model"), writer.arrays)


def load(path: FilePath, **functions: Callable[..., object]) -> Any:
    """Open a file written by `save`, in this release or an earlier one.

    The arrays are memory-mapped, so Windows cannot save over the file while the model is in use.
    No code from the file is ever run.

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
    version, description, arrays = container.read(path)
    reader = Reader(arrays, functions)
    try:
        record = reader.restore(description)
        for older in range(version, container.VERSIONS["version"]):
            record = UPGRADES[older](record)
        # A model is stored under its public name. Importing it declares all that it is made of.
        if getattr(kalends, record.name) is not CLASSES[record.name]:
            raise ValueError("it holds no model")
        model = _build(record, {})
    except (FunctionNeededError, MemoryError):
        raise
    except Exception as error:
        raise container.corrupted(path, error) from error
    if unused := functions.keys() - reader.functions_used:
        raise TypeError(f"The model in {path} has no function of yours named {min(unused)!r}.")
    return model


def _build(value: Any, built: dict[Record, Stored]) -> Any:
    """Replace each record by its object. A record that is used twice gives one object."""
    if isinstance(value, list | tuple):
        return type(value)(_build(item, built) for item in value)
    if isinstance(value, dict):
        return {key: _build(item, built) for key, item in value.items()}
    if not isinstance(value, Record):
        return value
    if value not in built:
        if value.name not in CLASSES:
            raise ValueError(f"it holds an unknown {value.name!r}")
        cls, fields = CLASSES[value.name], _build(value.fields, built)
        check_fields(cls, fields)
        built[value] = cls._from_fields(fields)
        built[value]._check_loaded()
    return built[value]
