"""Read CSV and TSV files."""

import csv
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from .grids import find_header, table_from_grid
from .table import Table, read_text

_SAMPLE_CHARACTERS = 100_000
_MAX_CELL_CHARACTERS = 2**31 - 1


def read_delimited(path: Path, known: Collection[str], encoding: str | None) -> Table:
    """Read a table with whichever separator brings out the most known column names."""
    text, encodings = read_text(path, encoding)
    separators = ",;\t|" if path.suffix.lower() == ".csv" else "\t,;|"
    sample = list(_lines(text[:_SAMPLE_CHARACTERS]))

    def evidence(separator: str) -> tuple[int, int]:
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        n_known, n_cells, index = find_header(rows, known)
        return n_known, n_cells if n_known else -index

    usual_limit = csv.field_size_limit(_MAX_CELL_CHARACTERS)
    try:
        rows = _split(text, max(separators, key=evidence), path.name)
    finally:
        csv.field_size_limit(usual_limit)
    return replace(table_from_grid(path.name, rows, known, delimited=True), encodings=encodings)


def _lines(text: str) -> Iterator[str]:
    # StringIO would first copy the text at four bytes a character.
    return (line + "\n" for line in text.split("\n"))


def _split(text: str, separator: str, name: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        # Strict, because an unclosed quote would otherwise swallow the rows below it.
        rows.extend(
            csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error:
        # Many programs write TSV with no quoting at all, so a quote there is just a character.
        unquoted = [line.split("\t") for line in text.split("\n")]
        if separator == "\t" and len({len(row) for row in unquoted if row != [""]}) == 1:
            return unquoted
        raise ValueError(
            f"{name}, row {len(rows) + 1} has a double quote that is not closed, "
            "or one inside a quoted cell that is not doubled."
        ) from None
    return rows
