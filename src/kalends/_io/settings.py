"""The options of `read_corpus`, and the TOML file that keeps them."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from .._base.types import FilePath
from .columns import column_key, listing
from .date_columns import reigns_file

#: The columns that every folder or XML file has of its own, and the option that steers each.
_OWN_COLUMNS = {
    "id": "xpath_id",
    "text": "xpath_text",
    "date": "xpath_date",
    "file": "",
    "folder": "",
}


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_texts(value: object) -> bool:
    return isinstance(value, Sequence) and all(map(_is_text, value))


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


_TEXT = (_is_text, "text")
#: For each option, a test of its value, and what the test asks for.
OPTIONS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(["text", "id", "date", "earliest", "latest", "sheet", "encoding"], _TEXT),
    "dates": (lambda value: value in (True, False, "auto"), 'true, false or "auto"'),
    "reigns": (
        lambda value: _is_path(value) or isinstance(value, Mapping),
        '"english", a path or a table of reigns',
    ),
    "metadata": (lambda value: value is False or _is_path(value), "a path or false"),
    "pages": (lambda value: value in ("auto", "file", "folder"), '"auto", "file" or "folder"'),
    "where": (
        lambda value: isinstance(value, Mapping) or _is_texts(value),
        'conditions such as "language=la", or a table of columns and values',
    ),
    **dict.fromkeys(["xpath_documents", "xpath_id", "xpath_text", "xpath_date"], _TEXT),
    "xpath_drop": (_is_texts, "an XPath or a list of them"),
    "xpath_columns": (
        lambda value: isinstance(value, Mapping) and _is_texts([*value, *value.values()]),
        "a table with an XPath for each column's name",
    ),
}


@dataclass(frozen=True)
class XPaths:
    """The user's paths into XML files."""

    documents: str | None = None
    id: str | None = None
    text: str | None = None
    date: str | None = None
    drop: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "XPaths":
        paths = {
            name.removeprefix("xpath_"): value
            for name, value in options.items()
            if name.startswith("xpath_")
        }
        if isinstance(paths.get("drop"), str):
            paths["drop"] = [paths["drop"]]
        for name in paths.get("columns", {}):
            if (option := _OWN_COLUMNS.get(column_key(name))) is not None:
                advice = f"use the {option} option" if option else "choose another name"
                raise ValueError(
                    f"The xpath_columns option cannot make a column {name!r}; {advice}."
                )
        return cls(**paths)


def check_options(options: Mapping[str, object], source: str = "") -> None:
    """Refuse unknown options and values of the wrong kind. `source` begins the message."""
    for name, value in options.items():
        if name not in OPTIONS:
            close = get_close_matches(name, OPTIONS, 1) or [n for n in OPTIONS if name in n]
            advice = f"did you mean {close[0]!r}?" if close else f"they are {listing(OPTIONS)}."
            raise ValueError(f"{source}{name!r} is not one of the reading options; {advice}")
        is_right, expected = OPTIONS[name]
        if not is_right(value):
            raise ValueError(f"{source}{name} has to be {expected}, not {value!r}.")


def read_settings(path: FilePath) -> dict[str, Any]:
    """Return the options in a TOML file. Paths in the file start from its own folder."""
    path = Path(path)
    if not path.is_file():
        raise FileNotFoundError(f"There is no settings file {os.fspath(path)!r}.")
    try:
        written = tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise ValueError(f"{path.name} cannot be read as TOML in UTF-8: {error}.") from None
    # The keys may be spelt as on the command line.
    options = {name.replace("-", "_"): value for name, value in written.items()}
    check_options(options, f"{path.name}: ")
    # In TOML, every key below a heading such as [where] belongs to that heading.
    for table in ("where", "xpath_columns"):
        keys = options[table] if isinstance(options.get(table), dict) else {}
        if stray := [key for key in keys if key.startswith(("xpath_", "xpath-"))]:
            raise ValueError(f"{path.name}: {stray[0]} has to stand above the heading [{table}].")
    return options | {name: path.parent / file for name, file in named_files(options).items()}


def named_files(options: Mapping[str, Any]) -> dict[str, Path]:
    """Return the options whose values are files."""
    files = {"metadata": options.get("metadata"), "reigns": reigns_file(options.get("reigns"))}
    return {name: Path(file) for name, file in files.items() if file}
