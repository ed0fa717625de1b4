"""Find rows that a pair of stray quotation marks has taken into one cell.

Such a file is valid CSV. It shows only in that the lines of the cell look like the table's rows.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

_LONGEST_LABEL = 100
_THOUSANDS = r"(?<=\d,)(?:000|\d{3}(?:,\d{3})*[ .])"


def row_with_stray_quote(
    rows: Sequence[Sequence[str]], separator: str, *, is_spaced: bool
) -> int | None:
    """Return the index of the first row with a cell whose lines are rows themselves.

    `is_spaced` says that the table puts a space after its separators, as running text does.
    """
    suspects = [
        (index, column)
        for index, row in enumerate(rows)
        for column, cell in enumerate(row)
        if "\n" in cell and separator in cell
    ]
    if not suspects:
        return None
    patterns: defaultdict[int, set[str]] = defaultdict(set)
    for row in rows:
        for column, cell in enumerate(row):
            if 0 < len(cell) <= _LONGEST_LABEL:
                patterns[column].add(_pattern(cell))
    # The commas of "Sir, I" and of "1,000 men" are part of the text.
    in_text = _THOUSANDS if is_spaced else f" |{_THOUSANDS}"
    boundary = re.compile(f"{re.escape(separator)}(?!{in_text})")
    for index, column in suspects:
        if _holds_rows(rows[index], column, boundary, patterns):
            return index
    return None


def _pattern(cell: str) -> str:
    """Return a cell without its particular numbers, so that ids and dates look alike."""
    return re.sub(r"\d", "0", cell.strip())


def _holds_rows(
    row: Sequence[str], column: int, boundary: re.Pattern[str], patterns: Mapping[int, set[str]]
) -> bool:
    """Tell whether half the lines of a cell begin or end with what the columns beside it hold."""
    lines = row[column].split("\n")
    # The last line of rows taken in holds just the cells before its text.
    if len(boundary.findall(lines[-1])) != column:
        return False
    verdicts = []
    for number, line in enumerate(lines):
        # The cells before the opening quote and after the closing one are not in the lines.
        before = range(column if number > 0 else 0)
        after = range(column + 1, len(row) if number < len(lines) - 1 else 0)
        if not line.strip() or not (before or after):
            continue
        cells = boundary.split(line)
        if len(cells) <= len(before) + len(after):
            verdicts.append(False)
            continue
        beside = [(n, cells[n]) for n in before] + [(n, cells[n - len(row)]) for n in after]
        verdicts.append(any(_pattern(cell) in patterns.get(n, ()) for n, cell in beside))
    return any(verdicts) and 2 * sum(verdicts) >= len(verdicts)
