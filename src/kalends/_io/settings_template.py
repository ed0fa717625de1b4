"""Write a first settings file, with the options in use and an example of each other one."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from .._base.atomic import atomic_write
from .._base.types import FilePath
from .settings import named_files

_INTRODUCTION = """\
# How Kalends reads a corpus. Name this file with --settings, or with settings= in Python.
# To use one of the examples, remove the # before it and put in your own value.
"""
_EXAMPLES = {
    "where": '["language=la", "type!=forgery"]  # the documents to keep',
    "text": '"Wortlaut"  # the column of texts',
    "id": '"Nummer"  # the column of ids',
    "date": '"Ausgestellt"  # the column of dates',
    "earliest": '"Nicht vor"  # the column of earliest possible dates',
    "latest": '"Nicht nach"  # the column of latest possible dates',
    "reigns": '"english"  # for regnal years; or a file of reigns',
    "sheet": '"Charters"  # the Excel sheet',
    "encoding": '"cp1250"  # the encoding of text files',
    "metadata": '"dates.csv"  # the table that describes the files of a folder',
    "pages": '"folder"  # whether each "file" or each "folder" of PAGE or ALTO is a document',
    "xpath_documents": "\"//div[@type='charter']\"  # the XML elements that are documents",
    "xpath_id": '"@n"  # where a document has its id',
    "xpath_text": "\"div[@type='edition']\"  # where it has its text",
    "xpath_drop": '["closer", "seg[@type=\'dating\']"]  # elements to leave out of the text',
    "xpath_date": '"origDate"  # where it has its date',
    "xpath_columns": "{ scribe = \"persName[@role='scribe']\" }  # further columns",
}


def write_settings(path: FilePath, options: Mapping[str, Any]) -> None:
    """Write the options of `read_corpus` as a file that `read_settings` reads."""
    folder = Path(path).resolve().parent
    files = {name: _seen_from(folder, file) for name, file in named_files(options).items()}
    chosen = {**options, **files}
    tables = {name: value for name, value in chosen.items() if isinstance(value, Mapping)}
    parts = [
        _INTRODUCTION,
        tomli_w.dumps({name: value for name, value in chosen.items() if name not in tables}),
        "".join(f"# {name} = {line}\n" for name, line in _EXAMPLES.items() if name not in chosen),
        # These come last, because in TOML every key below a heading belongs to that heading.
        tomli_w.dumps(tables),
    ]
    with atomic_write(path) as file:
        file.write("\n".join(filter(None, parts)).encode())


def _seen_from(folder: Path, file: Path) -> str:
    """Return a relative path, so that the files can be moved together, if there is one."""
    file = file.resolve()
    on_same_drive = file.drive == folder.drive
    return (Path(os.path.relpath(file, folder)) if on_same_drive else file).as_posix()
