"""How large a table may be."""

from pathlib import Path

MAX_CELLS = 50_000_000
# Real workbooks and compressed tables unpack to about ten times their size.
MAX_EXPANSION = 200
_ALWAYS_UNPACKED_BYTES = 20_000_000


def check_cells(n_rows: int, n_columns: int) -> None:
    """Refuse a table too large to hold, however few of its cells are filled."""
    if n_rows * n_columns > MAX_CELLS:
        raise ValueError(f"the table has more than {MAX_CELLS:,} cells")


def check_expansion(path: Path, unpacked_bytes: int) -> None:
    """Refuse a compressed file that would unpack out of all proportion."""
    if unpacked_bytes > max(_ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * path.stat().st_size):
        raise ValueError(f"it unpacks to more than {MAX_EXPANSION} times its size")
