"""JSON Lines in UTF-8. Rows are copied as bytes, so nothing in them can change."""

import codecs
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import compress, filterfalse
from typing import Any, BinaryIO

import orjson

from ..compression import BUFFER_BYTES, unpacking
from ..json_tables import decoded
from ..table import Table
from .shard import Selection, Shard

_BETWEEN_VALUES = re.compile(r"[\s:,]*")
_DECODER = json.JSONDecoder()


class JsonLinesShard(Shard):
    def is_well_formed(self) -> bool:
        """Whether it begins as JSON Lines in UTF-8 do, and not as an array or one large object."""
        with self.open() as stored, unpacking(stored, self.path) as file:
            opening = file.read(1024).removeprefix(codecs.BOM_UTF8).lstrip()
        if not opening:
            return True
        if not opening.startswith(b"{") or b"\0" in opening:
            return False
        with suppress(ValueError):
            columns = self.head(n_rows=2).columns.values()
            # One line with an array of objects, and no more, is a whole table.
            return not any(
                len(cells) == 1 and isinstance(cells[0], list) and dict in map(type, cells[0])
                for cells in columns
                if ".json" in self.path.suffixes
            )
        return False

    def head(self, n_rows: int = 1000) -> Table:
        records = self._parsed(next(self._lines(), [])[:n_rows], 0, json.loads)
        return Table.from_records(self.name, records, [self.name] * len(records))

    def batches(self, names: Sequence[str]) -> Iterator[list[list[Any]]]:
        n_read = 0
        for lines in self._lines():
            records = self._parsed(lines, n_read, orjson.loads)
            columns = [[record.get(name) for record in records] for name in names]
            if any(map(_may_be_rounded, columns)):
                records = self._parsed(lines, n_read, json.loads)
                columns = [[record.get(name) for record in records] for name in names]
            n_read += len(lines)
            yield columns

    def records(self, selection: Selection) -> Iterator[list[dict[str, Any]]]:
        return (list(map(json.loads, lines)) for lines in self._selected(selection))

    def copy(self, selection: Selection, file: BinaryIO) -> None:
        for lines in self._selected(selection):
            file.write(b"".join(lines))

    def _lines(self) -> Iterator[list[bytes]]:
        """Those that are not blank, each with its line end."""
        with self.open() as stored, unpacking(stored, self.path) as file:
            lines = [file.readline().removeprefix(codecs.BOM_UTF8), *file.readlines(BUFFER_BYTES)]
            while lines:
                if not lines[-1].endswith(b"\n"):
                    lines[-1] += b"\n"
                if filled := list(filterfalse(bytes.isspace, lines)):
                    yield filled
                lines = file.readlines(BUFFER_BYTES)

    def _selected(self, selection: Selection) -> Iterator[list[bytes]]:
        first = 0
        for lines in self._lines():
            self.check_length(stop := first + len(lines), selection)
            for row in selection.edits.keys() & range(first, stop) if selection.edits else ():
                line = edited(lines[row - first].decode(), selection.text, selection.edits[row])
                lines[row - first] = line.encode()
            yield list(compress(lines, selection.kept[first:stop].tolist()))
            first = stop
        self.check_length(first, selection, finished=True)

    def _parsed(
        self, lines: list[bytes], n_before: int, loads: Callable[[bytes], Any]
    ) -> list[dict[str, Any]]:
        with suppress(ValueError, RecursionError):
            if set(map(type, records := list(map(loads, lines)))) <= {dict}:
                return records
        # Python writes NaN and halves of surrogate pairs, which only its own parser reads.
        return [self._record(line, row) for row, line in enumerate(lines, n_before)]

    def _record(self, line: bytes, row: int) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(record := json.loads(line.decode()), dict):
                return record
        number = self._line_number(row)
        try:
            decoded(self.name, line.decode().rstrip(), number)
        except UnicodeDecodeError:
            raise ValueError(
                f"{self.name}, line {number} is not in UTF-8. Correct it, or name another "
                "encoding with the encoding option."
            ) from None
        raise ValueError(f"{self.name}, line {number} is not a JSON object with named fields.")

    def _line_number(self, row: int) -> int:
        with self.open() as stored, unpacking(stored, self.path) as file:
            numbers = (number for number, line in enumerate(file, 1) if not line.isspace())
            return next(number for place, number in enumerate(numbers) if place == row)


def _may_be_rounded(cells: list[Any]) -> bool:
    """orjson reads a whole number of over 64 bits, as some ids are, as a float."""
    has_floats = float in set(map(type, cells))
    return has_floats and any(type(cell) is float and abs(cell) >= 2**63 for cell in cells)


def edited(line: str, name: str, edit: Callable[[str], str]) -> str:
    """A JSON object with one field's text changed, and every other character as it was."""
    at, found = line.index("{") + 1, (0, 0, "")
    while line[at := _skip(line, at)] != "}":
        key, at = _DECODER.raw_decode(line, at)
        value, at = _DECODER.raw_decode(line, start := _skip(line, at))
        if key == name:
            found = start, at, value
    start, end, text = found
    new = json.dumps(edit(text), ensure_ascii=line.isascii())
    return line[:start] + new.encode(errors="backslashreplace").decode() + line[end:]


def _skip(line: str, at: int) -> int:
    return _BETWEEN_VALUES.match(line, at).end()  # type: ignore[union-attr]
