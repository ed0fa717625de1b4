"""Write results as CSV, Excel, JSON Lines or Parquet."""

import codecs
import csv
import datetime
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from .._base.atomic import atomic_write
from .._base.extras import import_extra
from .._base.types import FilePath
from .compression import format_of, is_compressed, packing
from .corpus import Corpus
from .excel import EXCEL_ROWS
from .outputs import check_output
from .spreadsheet_formulas import escape_formula
from .table import cell_text, distinct_names

Columns = dict[str, list[Any]]

_PARQUET_SCALARS = (float, bytes, Decimal, datetime.date, datetime.time, datetime.timedelta)
_EXCEL_CELL_CHARACTERS = 32_767
# Only what Excel would show again digit for digit: no leading zeros, and at most 11 digits.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}|-?(0|[1-9][0-9]{0,4})\.[0-9]{0,4}[1-9]")
_NEEDS_EXCEL_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def check_results_path(
    path: FilePath, inputs: Iterable[FilePath] = (), *, other_outputs: Iterable[FilePath] = ()
) -> None:
    """Raise the error that `write_results` would raise for this path; see `check_output`."""
    is_packed = is_compressed(Path(path)) and format_of(Path(path)) in (".csv", ".tsv", ".jsonl")
    suffixes = None if is_packed else _WRITERS
    check_output(path, inputs, suffixes=suffixes, other_outputs=other_outputs)
    if (suffix := Path(path).suffix.lower()) == ".xlsx":
        import_extra("openpyxl", "Excel files")
    elif suffix in (".parquet", ".zst", ".lz4"):
        import_extra("pyarrow", f"{suffix} files")


def write_results(
    path: FilePath,
    results: Mapping[str, Iterable[object]],
    corpus: Corpus,
    *,
    inputs: Iterable[FilePath] = (),
) -> None:
    """Write a row for each document: its id, the results, then the corpus's other columns.

    The file appears whole or not at all, and never replaces one that the corpus was read from.
    A corpus column with the name of a result gets a number, as in ``estimate_2``.

    Parameters
    ----------
    path : path
        Ends in .csv, .tsv, .xlsx, .jsonl or .parquet. Text may be compressed, as in .jsonl.gz.
    results : mapping of str to sequence
        Columns with one value for each document. A value may be a list, such as of parallels.
    corpus : Corpus
        The documents that the results describe. `Corpus.select` picks some of them.
    inputs : iterable of paths
        Further files or folders that must not be overwritten, such as a model.
    """
    check_results_path(path, [*corpus.sources, *inputs])
    columns: Columns = {"id": corpus.ids}
    keys = list(results.keys())  # A data frame has keys too.
    for name, key in zip(distinct_names(keys, ["id"]), keys, strict=True):
        columns[name] = list(map(_plain_value, results[key]))
        if len(columns[name]) != len(corpus):
            raise ValueError(
                f"The result {name!r} has {len(columns[name]):,} values "
                f"for {len(corpus):,} documents."
            )
    names = distinct_names(corpus.columns, list(columns))
    keep_types = format_of(Path(path)) == ".parquet"
    for name, cells in zip(names, corpus.columns.values(), strict=True):
        columns[name] = [_plain_value(cell, keep_types) for cell in cells]
    with atomic_write(path) as stored, packing(stored, Path(path)) as file:
        _WRITERS[format_of(Path(path))](file, columns)


def _plain_value(value: Any, keep_types: bool = False) -> Any:
    """Return a value in JSON's types, or with `keep_types` in Parquet's, with None for NaN."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain_value(item, keep_types) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain_value(item, keep_types) for key, item in value.items()}
    if keep_types and isinstance(value, _PARQUET_SCALARS):
        return value if value == value else None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else cell_text(value)


def _flat_text(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(_flat_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    return cell_text(value)


def _encoded(text: str) -> bytes:
    # Half a surrogate pair, from JSON or a file name, has no UTF-8 form.
    return text.encode("utf-8", "backslashreplace")


def _write_json_lines(file: BinaryIO, columns: Columns) -> None:
    for row in zip(*columns.values(), strict=True):
        record = dict(zip(columns, row, strict=True))
        file.write(_encoded(json.dumps(record, ensure_ascii=False) + "\n"))


def _write_parquet(file: BinaryIO, columns: Columns) -> None:
    import pyarrow as arrow
    from pyarrow import parquet

    def as_array(cells: list[Any]) -> Any:
        """A column becomes text if no one type holds all its values as they are."""
        with suppress(arrow.ArrowException, OverflowError, TypeError, ValueError):
            # A struct would give every row the keys of all the others.
            if len({frozenset(cell) for cell in cells if isinstance(cell, dict)}) < 2:
                array = arrow.array(cells)
                # Parquet lacks some of Arrow's types, such as a struct without fields.
                parquet.write_table(arrow.table({"": array[:0]}), io.BytesIO())
                if array.to_pylist() == cells:
                    return array
        texts = [None if cell is None else _encoded(_flat_text(cell)) for cell in cells]
        return arrow.array(texts, arrow.string())

    parquet.write_table(arrow.table({name: as_array(columns[name]) for name in columns}), file)


def _write_delimited(file: BinaryIO, columns: Columns, separator: str) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    stream = codecs.getwriter("utf-8-sig")(file, "backslashreplace")
    plain = csv.writer(stream, delimiter=separator)
    quoting = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_ALL)
    for row in chain([columns], zip(*columns.values(), strict=True)):
        cells = [escape_formula(_flat_text(value)) for value in row]
        # A space that begins a cell is read back only from within quotes.
        (quoting if any(cell.startswith(" ") for cell in cells) else plain).writerow(cells)


def _write_excel(file: BinaryIO, columns: Columns) -> None:
    openpyxl = import_extra("openpyxl", "Excel files")
    if len(columns["id"]) >= EXCEL_ROWS:
        raise ValueError(f"Excel holds only {EXCEL_ROWS:,} rows; write a .csv file instead.")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("results")
    sheet.freeze_panes = "B2"

    def as_cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = openpyxl.cell.WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # openpyxl would otherwise store "=..." as a formula.
        return cell

    parts = [
        (name, part)
        for name, cells in columns.items()
        for part in _excel_columns(cells, keep_text=name == "id")
    ]
    # In memory, a failed write cannot leave an open archive that fails again when it is freed.
    archive = io.BytesIO()
    with _scratch_file_of(sheet):
        sheet.append(
            [as_cell(escaped_for_excel(name)) for name in distinct_names(n for n, _ in parts)]
        )
        for row in zip(*(part for _, part in parts), strict=True):
            sheet.append([as_cell(value) for value in row])
        workbook.save(archive)
    file.write(archive.getbuffer())


@contextmanager
def _scratch_file_of(sheet: Any) -> Iterator[None]:
    """Report a failure of the file in which openpyxl gathers a sheet's rows, and close it."""
    from lxml.etree import SerialisationError

    try:
        yield
    except (OSError, SerialisationError) as error:
        with suppress(Exception):
            sheet.close()
        raise OSError("the temporary folder has no room for the sheet") from error


def escaped_for_excel(text: str) -> str:
    return _NEEDS_EXCEL_ESCAPE.sub(lambda m: f"_x{ord(m[0]):04X}_", _encoded(text).decode())


def _excel_columns(cells: list[Any], *, keep_text: bool) -> list[list[Any]]:
    """Return a column as Excel values, with further columns for texts too long for one cell."""
    pieces = [_excel_pieces(cell, keep_text) for cell in cells]
    width = max(map(len, pieces), default=1)
    return [[row[n] if n < len(row) else None for row in pieces] for n in range(width)]


def _excel_pieces(value: Any, keep_text: bool) -> list[Any]:
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15):
        return [value]
    text = _flat_text(value)
    if not keep_text and isinstance(value, str) and _PLAIN_NUMBER.fullmatch(text):
        return [json.loads(text)]
    return _split_for_excel(text) if text else [None]


def _split_for_excel(text: str) -> list[str]:
    escaped = escaped_for_excel(text)
    if len(escaped.encode("utf-16-le")) <= 2 * _EXCEL_CELL_CHARACTERS:
        return [escaped]
    middle = len(text) // 2
    return _split_for_excel(text[:middle]) + _split_for_excel(text[middle:])


_WRITERS: dict[str, Any] = {
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".xlsx": _write_excel,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
