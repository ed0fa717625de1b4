"""Copy a table that had to be read whole, such as CSV or Excel, without some of its rows."""

import csv
import io
import json
import re
import warnings
from collections.abc import Collection, Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Any, BinaryIO

import numpy as np

from ..compression import format_of, packing, unpacking
from ..delimited import split_rows
from ..grids import find_header
from ..result_tables import escaped_for_excel
from ..table import Table, cell_text
from .json_lines import edited
from .shard import Selection, changed_error
from .writing import JSON

#: The new texts, by their rows' numbers in the file.
Texts = Mapping[int, str]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def copy_table(
    source: Path,
    table: Table,
    known: Collection[str],
    encoding: str | None,
    selection: Selection,
    stored: BinaryIO,
    path: PurePath,
) -> None:
    """Write to an open file with this name. `table` was read from `source`, by `known` headings."""
    if len(table.places) != len(selection.kept):
        raise changed_error(source.name)
    # A row's place ends in its number in the file, counted from 1.
    numbers = np.array([int(place.rpartition(" ")[2]) - 1 for place in table.places])
    dropped = set(numbers[~selection.kept].tolist())
    # A cell may be stored with escapes, so the change is made in the text as it was read.
    texts = {
        numbers.item(row): edit(cell_text(table.columns[selection.text][row]))
        for row, edit in selection.edits.items()
    }
    if table.sheet is not None:
        _copy_workbook(source, table.sheet, known, dropped, selection.text, texts, stored)
        return
    with source.open("rb") as file, unpacking(file, source) as content:
        data = content.read()
    encoding = _exact_encoding(data, encoding or table.encodings.get(source.name))
    text = data.decode(encoding)
    mark, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    if format_of(source) not in JSON:
        text = _copy_delimited(source, text, known, dropped, selection.text, texts)
    elif ", line " in table.places[0]:
        text = _copy_lines(_LINE.findall(text), dropped, selection.text, texts)
    else:
        text = _copy_array(text, dropped, selection.text, texts)
    with packing(stored, path) as packed:
        packed.write((mark + text).encode(encoding, "backslashreplace"))


def _exact_encoding(data: bytes, encoding: str | None) -> str:
    """One under which the text, with any byte-order mark, gives the same bytes again."""
    name = re.sub(r"[-_]", "", encoding or "").lower()
    if b"\0" in data and name in ("", "utf16"):
        is_big_endian = data.startswith(b"\xfe\xff") or data.startswith(b"\0")
        return "utf-16-be" if is_big_endian else "utf-16-le"
    return "utf-8" if encoding is None or name == "utf8sig" else encoding


def _copy_lines(lines: list[str], dropped: set[int], column: str, texts: Texts) -> str:
    for number, new in texts.items():
        lines[number] = edited(lines[number], column, partial(_replaced, new))
    return "".join(line for number, line in enumerate(lines) if number not in dropped)


def _replaced(new: str, old: str) -> str:
    return new


def _copy_array(text: str, dropped: set[int], column: str, texts: Texts) -> str:
    content = records = json.loads(text)
    if isinstance(content, dict):
        (records,) = (x for x in content.values() if isinstance(x, list) and dict in map(type, x))
    for number, new in texts.items():
        records[number][column] = new
    records[:] = [record for number, record in enumerate(records) if number not in dropped]
    indent = 2 if "\n" in text.strip() else None
    return json.dumps(content, ensure_ascii=text.isascii(), indent=indent) + "\n"


def _copy_delimited(
    source: Path, text: str, known: Collection[str], dropped: set[int], column: str, texts: Texts
) -> str:
    lines, usual = _LINE.findall(text), "," if format_of(source) == ".csv" else "\t"
    separator, rows = split_rows(source.name, re.sub(r"\r\n?", "\n", text), known, usual)
    place = _place_of(column, rows, known) if texts else 0
    parts, first = [], 0
    for number, row in enumerate(rows):
        own = "".join(lines[first : (first := first + 1 + sum(cell.count("\n") for cell in row))])
        if number in texts:
            row[place], buffer = texts[number], io.StringIO()
            csv.writer(buffer, delimiter=separator).writerow(row)
            own = buffer.getvalue().removesuffix("\r\n") + own[len(own.rstrip("\r\n")) :]
        if number not in dropped:
            parts.append(own)
    return "".join(parts)


def _place_of(column: str, rows: Any, known: Collection[str]) -> int:
    headings = [cell_text(cell).strip() for cell in rows[find_header(rows, known).row]]
    return headings.index(column)


def _copy_workbook(
    source: Path,
    title: str,
    known: Collection[str],
    dropped: set[int],
    column: str,
    texts: Texts,
    file: BinaryIO,
) -> None:
    """Cells keep their types and styles. Formulas become their results, since rows move."""
    import openpyxl
    from openpyxl.worksheet.cell_range import CellRange

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        workbook = openpyxl.load_workbook(source, data_only=True, rich_text=not texts)
    sheet = workbook[title]
    n_rows, width = sheet.max_row, sheet.max_column
    # A value that is merged over several rows belongs to each, and must outlive the first.
    for merged in list(sheet.merged_cells.ranges):
        if dropped and merged.max_row > min(dropped):
            sheet.unmerge_cells(merged.coord)
            for row in range(merged.min_row + 1, merged.max_row + 1):
                sheet.cell(row, merged.min_col, sheet.cell(merged.min_row, merged.min_col).value)
    place = _place_of(column, list(sheet.values), known) if texts else 0
    for number, new in texts.items():
        cell = sheet.cell(number + 1, place + 1)
        cell.value, cell.data_type = escaped_for_excel(new), "s"
    gaps = [*sorted(dropped), n_rows]
    for n_above, (gap, following) in enumerate(pairwise(gaps), 1):
        if following > gap + 1:
            sheet.move_range(CellRange(None, 1, gap + 2, width, following), rows=-n_above)
    sheet.delete_rows(n_rows - len(dropped) + 1, len(dropped))
    for cells in sheet.iter_rows():
        for cell in cells:
            if cell.hyperlink:
                cell.hyperlink.ref = cell.coordinate
    archive = io.BytesIO()
    workbook.save(archive)
    file.write(archive.getbuffer())
