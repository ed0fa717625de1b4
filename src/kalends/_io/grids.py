"""Find the table in a grid of cells, below any title and among empty rows."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from .columns import column_key
from .table import Table, cell_text, cell_texts, distinct_names
from .table_size import MAX_CELLS

HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 2_000
_LONGEST_HEADING = 200


class Header(NamedTuple):
    """The index of a row of headings, with its counts of known names and of filled cells."""

    row: int
    n_known: int
    n_cells: int


def _is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def find_header(rows: Iterable[Sequence[Any]], known: Collection[str]) -> Header:
    """Return the first row with the most known names, and among those the most cells."""
    best, wanted = Header(0, 0, 0), frozenset(known)
    for index, row in enumerate(islice(rows, HEADER_SEARCH_ROWS)):
        cells = [cell for cell in cell_texts(row) if cell.strip()]
        n_known = len(wanted & {column_key(c) for c in cells if len(c) <= _LONGEST_HEADING})
        if (n_known, len(cells)) > (best.n_known, best.n_cells):
            best = Header(index, n_known, len(cells))
    return best


def table_from_grid(
    name: str, rows: Sequence[Sequence[Any]], known: Collection[str], *, delimited: bool
) -> Table:
    """Return the rows below the header. Columns with neither a name nor a value are left out."""
    start, _, n_headings = find_header(rows, known)
    if not n_headings:
        raise ValueError(f"{name} is empty.")
    header, n_above = rows[start], start + 1
    numbers = [
        number
        for number, row in enumerate(rows[n_above:], n_above + 1)
        if not all(map(_is_empty, row)) and row != header
    ]
    body = [rows[number - 1] for number in numbers]
    widest = max(map(len, [header, *body]))
    if delimited and widest > len(header):
        _check_overhang(name, len(header), zip(numbers, body, strict=True))
    width = len(header) if delimited else widest
    if width > MAX_COLUMNS or width * len(body) > MAX_CELLS:
        raise ValueError(f"{name} has more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells.")
    headings: list[str] = []
    columns: list[list[Any]] = []
    for n in range(width):
        heading = cell_text(header[n]).strip() if n < len(header) else ""
        cells = [row[n] if n < len(row) else "" for row in body]
        if headings[-1:] == [heading] and _adds_nothing(cells, columns[-1]):
            continue  # Cells are often merged across two columns only to make them wider.
        if heading or not all(map(_is_empty, cells)):
            headings.append(heading or f"column_{n + 1}")
            columns.append(cells)
    named = dict(zip(distinct_names(headings), columns, strict=True))
    return Table(name, named, [f"{name}, row {number}" for number in numbers])


def _adds_nothing(cells: Sequence[Any], others: Sequence[Any]) -> bool:
    return all(_is_empty(cell) or cell == other for cell, other in zip(cells, others, strict=True))


def _check_overhang(name: str, width: int, rows: Iterable[tuple[int, Sequence[Any]]]) -> None:
    for number, row in rows:
        if not all(map(_is_empty, row[width:])):
            raise ValueError(
                f"{name}, row {number} has {len(row)} cells under {width} headings; "
                "a cell that holds the separator needs double quotes around it."
            )
