"""Read Excel workbooks."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._base.extras import import_extra
from .._dates.parser import parse_date
from .._dates.spreadsheets import YEAR_NUMBERS, DayOrYear
from .columns import listing
from .grids import MAX_COLUMNS, find_header, table_from_grid
from .table import Table
from .table_size import MAX_CELLS, check_cells, check_expansion

EXCEL_ROWS = 1_048_576
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_")
_LITERAL = r'((?:"[^"]*"|\\.|[^"\\0#])*?)'
_AROUND_NUMBER = re.compile(rf"{_LITERAL}(?:[#0][#0,]*|General){_LITERAL}")

Grid = list[list[Any]]


@dataclass
class _Sheet:
    title: str
    is_visible: bool
    grid: Grid = field(default_factory=list)
    has_formulas: bool = False


def read_excel(path: Path, known: Collection[str], sheet: str | None) -> Table:
    """Read the named sheet, or the visible one that looks most like a corpus."""
    import_extra("openpyxl", "Excel files")
    try:
        with zipfile.ZipFile(path) as archive:
            check_expansion(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it would drop on saving.
            warnings.simplefilter("ignore", UserWarning)
            sheets = _read_sheets(path, computed=False)
            if any(each.has_formulas for each in sheets):
                _put_in_results(sheets, _read_sheets(path, computed=True))
    except PermissionError:
        raise
    except Exception as error:  # A damaged workbook fails in openpyxl in many different ways.
        raise ValueError(f"{path.name} cannot be read as an Excel workbook: {error}.") from error
    filled = [each for each in sheets if any(each.grid)]
    if not filled:
        raise ValueError(f"{path.name} is empty.")
    if sheet is None:
        found = _likeliest([each for each in filled if each.is_visible], known)
    else:
        found = [each for each in sheets if each.title.casefold() == sheet.casefold()]
    if len(found) != 1:
        titles = listing(each.title for each in sheets)
        raise ValueError(f"{path.name} has the sheets {titles}; choose one with the sheet option.")
    table = table_from_grid(path.name, found[0].grid, known, delimited=False)
    table.sheet = found[0].title
    return table


def _likeliest(sheets: list[_Sheet], known: Collection[str]) -> list[_Sheet]:
    """Return the sheets with two known headings or, if there are none, with the most."""
    scores = [find_header(sheet.grid, known).n_known for sheet in sheets]
    enough = min(max(scores, default=0), 2)
    return [sheet for sheet, score in zip(sheets, scores, strict=True) if score >= enough]


def _read_sheets(path: Path, *, computed: bool) -> list[_Sheet]:
    """Read every sheet, with the results of its formulas if `computed`, or else the formulas."""
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(path, read_only=True, data_only=computed)
    with closing(reader.archive):
        reader.read()
        parts = {entry.name: link.target for entry, link in reader.parser.find_sheets()}
        sheets, n_cells = [], 0
        for stored in reader.wb.worksheets:
            sheet = _Sheet(stored.title, stored.sheet_state == "visible")
            # Some programs record a wrong size, which would cut rows off.
            stored.reset_dimensions()
            for row in stored.iter_rows():
                n_cells += len(row)
                if len(sheet.grid) >= EXCEL_ROWS or n_cells > MAX_CELLS:
                    raise ValueError(f"it has over {EXCEL_ROWS:,} rows or {MAX_CELLS:,} cells")
                sheet.has_formulas |= any(cell.data_type == "f" for cell in row)
                values = [_value(cell, reader.wb.epoch) for cell in row]
                while values and values[-1] is None:
                    values.pop()
                sheet.grid.append(values[: MAX_COLUMNS + 1])
            check_cells(sum(map(bool, sheet.grid)), max(map(len, sheet.grid), default=0))
            # When it streams a sheet, openpyxl does not read which cells are merged.
            _repeat_merged(sheet.grid, _MERGE.findall(reader.archive.read(parts[stored.title])))
            sheets.append(sheet)
    return sheets


def _repeat_merged(grid: Grid, merges: list[bytes]) -> None:
    """Give a date or label that is merged over several cells to each of them."""
    from openpyxl.utils import range_boundaries

    # A value alone in its row is a title or a subheading, which belongs to no further column.
    is_title = [len(row) - row.count(None) == 1 for row in grid]
    n_cells = 0
    for merge in merges:
        left, top, right, bottom = range_boundaries(merge.decode())
        if not 0 < top <= len(grid) or left > len(grid[top - 1]):
            continue
        right = left if is_title[top - 1] else max(left, min(right, MAX_COLUMNS))
        rows, value = grid[top - 1 : bottom], grid[top - 1][left - 1]
        n_cells += len(rows) * (right - left + 1)
        check_cells(n_cells, 1)
        for row in filter(None, rows):
            row.extend([None] * (right - len(row)))
            row[left - 1 : right] = [value] * (right - left + 1)


def _value(cell: Any, epoch: datetime.datetime) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value).replace("\r\n", "\n")
    if cell.data_type == "str":  # A formula whose result is an empty text.
        return ""
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return f"{value:0{len(cell.number_format)}}"
    if type(value) in (int, float) and (shown := _with_era(value, cell.number_format or "")):
        return shown
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        from openpyxl.utils.datetime import to_excel

        if (number := int(to_excel(value, epoch))) in YEAR_NUMBERS:
            return DayOrYear.of(value, number, cell.number_format)
    return value


def _with_era(number: float, number_format: str) -> str | None:
    """Return what a cell shows if its format adds words to a year, as '0" BC"' and '"c. "0' do."""
    sections = number_format.split(";")
    section = sections[1] if number < 0 and len(sections) > 1 else sections[0]
    parts = _AROUND_NUMBER.fullmatch(re.sub(r"\[[^\[\]]*\]|[_*].", "", section))
    if not parts or number != int(number):
        return None
    before, after = (re.sub(r'["\\]', "", part) for part in parts.groups())
    if not re.search(r"[^\W\d]", before + after):
        return None
    shown = f"{before}{abs(int(number))}{after}".strip()
    try:
        # Units and currencies are no part of a date, and "AD" changes nothing.
        return shown if parse_date(shown) != (abs(number),) * 2 else None
    except ValueError:
        return None


def _put_in_results(written: list[_Sheet], computed: list[_Sheet]) -> None:
    """Put in formulas' results. One never computed stays a formula, and so is no empty date."""
    for sheet, with_results in zip(written, computed, strict=True):
        for row, results in zip(sheet.grid, with_results.grid, strict=True):
            row.extend([None] * (len(results) - len(row)))
            for n, result in enumerate(results):
                if result is not None:
                    row[n] = result
