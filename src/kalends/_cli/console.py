"""What the commands print."""

import errno
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

import click

from .._base.plurals import counted as counted

INDENT = "  "

# Line breaks and terminal codes in users' text would garble or command the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_OPTION = re.compile(
    r"\b[Tt]he (text|id|date|earliest|latest|reigns|metadata|sheet|encoding|where|pages|xpath_\w+"
    r"|latitude|longitude|unknown|kind) option\b"
)
# Windows reports a closed pipe as an invalid argument.
_READER_HAS_LEFT = (errno.EPIPE, errno.EINVAL)


def say(line: str = "") -> None:
    """Print a line. The job goes on if the reader has left, as `head` does."""
    try:
        click.echo(_CONTROL.sub(" ", line))
    except OSError as error:
        _discard_further_output(sys.stdout)
        if error.errno not in _READER_HAS_LEFT:
            reason = (error.strerror or str(error)).lower()
            raise OSError(f"Cannot write to standard output: {reason}.") from error


def warn(line: str) -> None:
    try:
        click.echo(_CONTROL.sub(" ", line), err=True)
    except OSError:
        _discard_further_output(sys.stderr)


def _discard_further_output(stream: TextIO) -> None:
    """Lead a stream nowhere, or what is left in its buffer would fail again when Python exits."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, stream.fileno())
    os.close(nowhere)


def typed_command() -> str:
    """The running command, quoted so that a reader can paste it into a shell."""
    return str(click.get_current_context().obj)


def with_option_names(message: str) -> str:
    """Spell the readers' "the sheet option" as it is typed here."""
    return _OPTION.sub(lambda x: "--" + x[1].replace("_", "-").replace("kind", "as"), message)


def show_table(columns: Mapping[str, Iterable[Any]], indent: str = "") -> None:
    cells = [[name, *map(_cell, values)] for name, values in columns.items()]
    widths = [max(map(len, column)) for column in cells]
    for row in zip(*cells, strict=True):
        say(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, Sequence) and not isinstance(value, str):
        return "; ".join(map(_cell, value))
    return "" if value is None else str(value)
