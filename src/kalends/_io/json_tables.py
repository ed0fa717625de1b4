"""Read JSON Lines and JSON arrays."""

import json
import re
from typing import Any

from .table import Table


def read_json_lines(name: str, text: str) -> Table:
    """Read a table with an object on each line."""
    if re.match(r"\s*\[\s*\{", text):
        return read_json(name, text)
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    records = [decoded(name, line, number) for number, line in lines.items()]
    return _table(name, records, [f"{name}, line {number}" for number in lines])


def read_json(name: str, text: str) -> Table:
    """Read an array of objects, which may be the only such array in an enclosing object."""
    # Many programs give JSON Lines the ending .json.
    if not text.strip() or _is_json_lines(text):
        return read_json_lines(name, text)
    content = decoded(name, text, 1)
    if isinstance(content, dict):
        arrays = [value for value in content.values() if _is_array_of_objects(value)]
        content = arrays[0] if len(arrays) == 1 else None
    if not isinstance(content, list):
        raise ValueError(f"{name} must hold one JSON array with an object for each document.")
    return _table(name, content, [f"{name}, item {n}" for n in range(1, len(content) + 1)])


def _is_json_lines(text: str) -> bool:
    first, _, rest = text.lstrip().partition("\n")
    return first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{")


def _is_array_of_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def decoded(name: str, text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line, reason = first_line + error.lineno - 1, error.msg
    except (ValueError, RecursionError):
        line, reason = first_line, "too long a number or too deep a nesting"
    raise ValueError(f"{name}, line {line} is not valid JSON ({reason}).")


def _table(name: str, records: list[Any], places: list[str]) -> Table:
    for record, place in zip(records, places, strict=True):
        if not isinstance(record, dict):
            raise ValueError(f"{place} is not a JSON object with named fields.")
    return Table.from_records(name, records, places)
