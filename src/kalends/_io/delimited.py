"""Read CSV and TSV files."""

import csv
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress

from .grids import find_header
from .quotes import row_with_stray_quote

Rows = list[list[str]]

_SEPARATORS = "\t,;|"
_SAMPLE_CHARACTERS = 100_000
_MAX_CELL_CHARACTERS = 2**31 - 1


def split_rows(
    name: str, text: str, known: Collection[str], usual_separator: str
) -> tuple[str, Rows]:
    """Return the separator that brings out the most known headings, and all the rows.

    Blank rows and those above the header are among them.
    """
    with _long_cells():
        separator, sample = _sample(text, known, usual_separator)
        header = find_header(sample, known)
        width = len(sample[header.row]) if sample else 0
        return separator, _split(name, text.split("\n"), separator, header.row, width)


def looks_like_table(text: str, known: Collection[str]) -> bool:
    """Tell a table from running text, whose lines split into any number of cells."""
    with _long_cells():
        separator, sample = _sample(text, known, "\t")
    header = find_header(sample, known)
    if header.n_cells < 2:
        return header.n_known > 0 and not any(sample[: header.row])
    widths = [len(row) for row in sample[header.row :] if row]
    is_regular = 2 * widths.count(widths[0]) > len(widths)
    return header.n_known > 1 or (is_regular and (header.n_known > 0 or separator == "\t"))


@contextmanager
def _long_cells() -> Iterator[None]:
    usual_limit = csv.field_size_limit(_MAX_CELL_CHARACTERS)
    try:
        yield
    finally:
        csv.field_size_limit(usual_limit)


def _reader(lines: Iterable[str], separator: str, *, strict: bool) -> Iterator[list[str]]:
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def _sample(text: str, known: Collection[str], usual_separator: str) -> tuple[str, Rows]:
    """Return the likeliest separator, and the first rows as it splits them."""
    lines = text[:_SAMPLE_CHARACTERS].split("\n")
    samples = {
        separator: list(_reader(lines, separator, strict=False))
        for separator in usual_separator + _SEPARATORS
    }

    def evidence(separator: str) -> tuple[int, int]:
        header = find_header(samples[separator], known)
        return header.n_known, header.n_cells if header.n_known else -header.row

    separator = max(samples, key=evidence)
    return separator, samples[separator]


def _split(name: str, lines: list[str], separator: str, header_row: int, width: int) -> Rows:
    """Split lines into rows, so that a quotation mark in a text never joins two of them."""
    # Many programs write TSV with no quoting at all, so a quote there is just a character.
    has_row_on_each_line = separator == "\t" and all(
        line.count("\t") == width - 1 for line in lines[header_row:] if line.strip()
    )
    # The lines of a quoted text can pass for rows of one cell or, if they are indented, of two.
    may_be_text = width == 1 or (width == 2 and any(line.startswith("\t") for line in lines))
    if has_row_on_each_line and not may_be_text:
        return list(map(_tab_separated_cells, lines))
    rows: Rows = []
    try:
        rows.extend(_reader(lines, separator, strict=True))
    except csv.Error:
        if has_row_on_each_line:
            return list(map(_tab_separated_cells, lines))
        raise ValueError(
            f"{name}, row {len(rows) + 1} has a double quote that is not closed, "
            "or one inside a quoted cell that is not doubled."
        ) from None
    is_spaced = f"{separator} " in lines[header_row]
    if (row := row_with_stray_quote(rows, separator, is_spaced=is_spaced)) is not None:
        raise ValueError(
            f"{name}, row {row + 1} has a double quote that takes the rows below it into one cell; "
            "remove it or, if the cell is right, save the table as .xlsx."
        )
    return rows


def _tab_separated_cells(line: str) -> list[str]:
    """Split at every tab, and take the quotes off only those cells that are properly quoted."""
    cells = line.split("\t")
    for n, cell in enumerate(cells):
        with suppress(csv.Error):
            cells[n] = "".join(next(_reader([cell], "\t", strict=True)))
    return cells
