"""Read Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import Any

from .._base.extras import import_extra
from .columns import listing
from .grids import MAX_COLUMNS, find_header, table_from_grid
from .table import MAX_CELLS, Table, check_cells, check_expansion

EXCEL_ROWS = 1_048_576
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_")

Grid = list[list[Any]]


def read_excel(path: Path, known: Collection[str], sheet: str | None) -> Table:
    """Read the named sheet, or the one that looks most like a corpus."""
    openpyxl = import_extra("openpyxl", "Excel files")
    try:
        with zipfile.ZipFile(path) as archive:
            check_expansion(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it would drop on saving.
            warnings.simplefilter("ignore", UserWarning)
            grids, formulas = _read_sheets(openpyxl, path, computed=False)
            if formulas:
                grids = _with_results(grids, _read_sheets(openpyxl, path, computed=True)[0])
    except PermissionError:
        raise
    except Exception as error:  # A damaged workbook fails in openpyxl in many different ways.
        raise ValueError(f"{path.name} cannot be read as an Excel workbook: {error}.") from error
    if sheet is None:
        scores = {title: find_header(grid, known)[0] for title, grid in grids.items() if any(grid)}
        best = max(scores.values(), default=0)
        found = [title for title, score in scores.items() if score >= min(best, 2)]
    else:
        found = [title for title in grids if title.casefold() == sheet.casefold()]
    if len(found) != 1:
        raise ValueError(
            f"{path.name} has the sheets {listing(grids)}; choose one with the sheet option."
            if found or sheet
            else f"{path.name} is empty."
        )
    return table_from_grid(path.name, grids[found[0]], known, delimited=False)


def _read_sheets(openpyxl: Any, path: Path, *, computed: bool) -> tuple[dict[str, Grid], bool]:
    """Return each sheet's cells, and whether any holds a formula."""
    grids: dict[str, Grid] = {}
    formulas, n_cells = False, 0
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=computed)) as workbook:
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
            grid = grids[sheet.title] = []
            for row in sheet.iter_rows():
                n_cells += len(row)
                if len(grid) >= EXCEL_ROWS or n_cells > MAX_CELLS:
                    raise ValueError(f"it has over {EXCEL_ROWS:,} rows or {MAX_CELLS:,} cells")
                formulas = formulas or any(cell.data_type == "f" for cell in row)
                values = [_value(cell) for cell in row]
                while values and values[-1] is None:
                    values.pop()
                grid.append(values[: MAX_COLUMNS + 1])
            check_cells(sum(map(bool, grid)), max(map(len, grid), default=0))
            # When it streams a sheet, openpyxl has no public way to the merged cells.
            with sheet._get_source() as source:
                merges = _MERGE.findall(source.read())
            _repeat_merged(grid, [openpyxl.utils.range_boundaries(m.decode()) for m in merges])
    return grids, formulas


def _repeat_merged(grid: Grid, merges: list[tuple[int, int, int, int]]) -> None:
    """Give a date or label that is merged down several rows to each of them."""
    filled_to: dict[int, int] = {}
    for column, top, _, bottom in sorted(merges):
        overlaps = top <= filled_to.get(column, 0)
        if overlaps or top > len(grid) or column > len(grid[top - 1]):
            continue
        filled_to[column] = bottom
        for row in filter(None, grid[top:bottom]):
            row.extend([None] * (column - len(row)))
            row[column - 1] = grid[top - 1][column - 1]


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value).replace("\r\n", "\n")
    if cell.data_type == "str":  # A formula whose result is an empty text.
        return ""
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return f"{value:0{len(cell.number_format)}}"
    return value


def _with_results(written: dict[str, Grid], computed: dict[str, Grid]) -> dict[str, Grid]:
    """Put in formulas' results. One never computed stays a formula, and so is no empty date."""
    for title, grid in written.items():
        for row, results in zip(grid, computed[title], strict=True):
            for n, result in enumerate(results):
                if result is not None:
                    row[n] = result
    return written
