"""Read a table in any of the supported formats."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from .._base.extras import import_extra
from .delimited import read_delimited
from .excel import read_excel
from .table import Table, check_cells, check_expansion, distinct_names, read_text

JSON_LINES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".parquet", *JSON_LINES)


def read_table(
    path: Path, known: Collection[str], encoding: str | None = None, sheet: str | None = None
) -> Table:
    """Read a table by its suffix. `known` holds the keys of the headings to look for."""
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv", ".tab", ".txt"):  # Excel's "Unicode Text" is a .txt table.
        return read_delimited(path, known, encoding)
    if suffix in (".xlsx", ".xlsm"):
        return read_excel(path, known, sheet)
    if suffix in JSON_LINES:
        return _read_json_lines(path, encoding)
    if suffix == ".parquet":
        return _read_parquet(path)
    raise ValueError(
        f"Cannot read {path.name}: save it as .csv, .tsv, .xlsx, .jsonl, .parquet or .xml."
    )


def _read_json_lines(path: Path, encoding: str | None) -> Table:
    records, places = [], []
    text, encodings = read_text(path, encoding)
    for number, line in enumerate(text.split("\n"), 1):
        if not line or line.isspace():
            continue
        places.append(f"{path.name}, line {number}")
        try:
            records.append(json.loads(line))
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too long a number or too deep a nesting")
            raise ValueError(f"{places[-1]} is not valid JSON ({reason}).") from None
        if not isinstance(records[-1], dict):
            raise ValueError(f"{places[-1]} is not a JSON object with named fields.")
    return replace(Table.from_records(path.name, records, places), encodings=encodings)


def _read_parquet(path: Path) -> Table:
    parquet = import_extra("pyarrow.parquet", "Parquet files")
    with path.open("rb") as file:
        try:
            stored = parquet.ParquetFile(file)
            check_cells(stored.metadata.num_rows, stored.metadata.num_columns)
            groups = map(stored.metadata.row_group, range(stored.num_row_groups))
            check_expansion(path, sum(group.total_byte_size for group in groups))
            data = stored.read()
            columns = [column.to_pylist() for column in data.columns]
        except (ValueError, OSError, OverflowError, NotImplementedError) as error:
            raise ValueError(f"{path.name} cannot be read as Parquet: {error}") from error
    return Table(
        path.name,
        dict(zip(distinct_names(data.column_names), columns, strict=True)),
        [f"{path.name}, row {n}" for n in range(1, data.num_rows + 1)],
    )
