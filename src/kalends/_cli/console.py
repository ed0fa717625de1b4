"""What the commands print."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

# Line breaks and terminal codes in users' text would garble or command the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_OPTION = re.compile(r"\bthe (text|id|date|earliest|latest|reigns|metadata|sheet|encoding) option")


def say(line: str = "") -> None:
    click.echo(_CONTROL.sub(" ", line))


def warn(line: str) -> None:
    click.echo(_CONTROL.sub(" ", line), err=True)


def with_option_names(message: str) -> str:
    """Spell the readers' "the sheet option" as it is typed here."""
    return _OPTION.sub(r"--\1", message)


def show_table(columns: Mapping[str, Iterable[Any]]) -> None:
    cells = [[name, *map(_cell, values)] for name, values in columns.items()]
    widths = [max(map(len, column)) for column in cells]
    for row in zip(*cells, strict=True):
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, Sequence) and not isinstance(value, str):
        return "; ".join(map(_cell, value))
    return "" if value is None else str(value)
