"""Read a table in any of the supported formats."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from .compression import is_compressed
from .delimited import looks_like_table, split_rows
from .document_table import restore_document_table
from .excel import read_excel
from .grids import table_from_grid
from .gutenberg import without_licence
from .json_tables import read_json, read_json_lines
from .parquet import read_parquet
from .table import Table
from .text_files import read_text

_DELIMITED = (".csv", ".tsv", ".tab")
JSON_LINES = (".jsonl", ".ndjson")
_EXCEL = (".xlsx", ".xlsm")
#: The endings that mark a file in a folder as a table. A .json or .gz file may be anything.
TABLE_SUFFIXES = (*_DELIMITED, *_EXCEL, ".parquet", *JSON_LINES)


def read_table(
    path: Path, known: Collection[str], encoding: str | None = None, sheet: str | None = None
) -> Table:
    """Read a table by its suffix. `known` holds the keys of the headings to look for."""
    if path.suffix.lower() in _EXCEL:
        return restore_document_table(read_excel(path, known, sheet), delimited=False)
    if path.suffix.lower() in (".parquet", ".pq"):
        return read_parquet(path)
    unpacked = Path(path.stem) if is_compressed(path) else path
    suffix = unpacked.suffix.lower()
    if suffix not in (*_DELIMITED, *JSON_LINES, ".json", ".txt"):
        raise ValueError(
            f"Cannot read {path.name}: "
            "save it as .csv, .tsv, .xlsx, .json, .jsonl, .parquet, .txt, .conllu or .xml."
        )
    text, encodings = read_text(path, encoding)
    if suffix == ".json":
        table = read_json(path.name, text)
    elif suffix in JSON_LINES:
        table = read_json_lines(path.name, text)
    elif suffix in _DELIMITED or looks_like_table(text, known):  # Excel saves tables as .txt too.
        _, rows = split_rows(path.name, text, known, "," if suffix == ".csv" else "\t")
        table = table_from_grid(path.name, rows, known, delimited=True)
        table = restore_document_table(table, delimited=True)
    else:
        document = {"id": unpacked.stem, "text": without_licence(text)}
        table = Table.from_records(path.name, [document], [path.name])
    return replace(table, encodings=encodings)
