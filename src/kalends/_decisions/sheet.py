"""The table of decisions as a grid of cells, so that all that a user adds to it stays."""

import csv
import io
import re
from dataclasses import asdict, replace
from pathlib import Path

from .._dates.words import MONTH_NUMBERS, plain
from .._io.columns import column_key
from .._io.grids import find_header
from .._io.spreadsheet_formulas import escape_formula
from .._io.text_files import read_text
from .decision import ACCEPTED, CORRECTED, HEADINGS, REJECTED, Decision, Key

_NEEDED = HEADINGS[:4]
_REVISION = re.compile(r"revision (\d{1,15})", re.IGNORECASE)
_SPELLINGS = {word.removesuffix("ed"): word for word in (ACCEPTED, CORRECTED, REJECTED)}

_WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,10}")
_FIGURES = re.compile(r"[\d\s.,:/%$€£+-]*\d[\d\s.,:/%$€£+-]*|\(\d+[.,]?\d*\)|true|false")
_WORDS_IN_FIGURES = {*MONTH_NUMBERS, "e", "t", "am", "pm"}


class Sheet:
    """A table as it is on disk now. One that is missing or empty has only its headings."""

    def __init__(self, path: Path) -> None:
        self._name = path.name
        self._separator = "\t" if path.suffix.lower() == ".tsv" else ","
        self._rows, self._top = [list(HEADINGS)], 0
        if path.exists() and path.stat().st_size:
            self._split(_text_of(path))
        header = self._rows[self._top]
        if missing := [name for name in _NEEDED if name not in map(column_key, header)]:
            raise ValueError(
                f"{path.name} is not a table of decisions: it has no column {missing[0]!r}."
            )
        # A new heading must not land above cells that the user has left without one.
        header += [""] * (max(map(len, self._rows[self._top :])) - len(header))
        header += [name for name in HEADINGS if name not in map(column_key, header)]
        self._columns = {name: list(map(column_key, header)).index(name) for name in HEADINGS}
        #: By their rows.
        self.decisions = {
            n: decision
            for n in range(self._top + 1, len(self._rows))
            if (decision := self._decision(n)).id or decision.decision or decision.value
        }
        self._row_of = {decision.key: n for n, decision in self.decisions.items()}

    def _split(self, text: str) -> None:
        def rows(separator: str, strict: bool) -> list[list[str]]:
            return list(csv.reader(io.StringIO(text), delimiter=separator, strict=strict))

        try:
            headers = {x: find_header(rows(x, False), HEADINGS) for x in ",;\t"}
            self._separator = max(headers, key=lambda x: headers[x].n_known)
            self._rows = rows(self._separator, True) or [[]]
        except csv.Error as error:
            raise ValueError(f"{self._name} cannot be read as a table: {error}.") from None
        self._top = headers[self._separator].row

    def _decision(self, n: int) -> Decision:
        row = dict(enumerate(self._rows[n]))
        cells = {name: _unguarded(row.get(at, "").strip()) for name, at in self._columns.items()}
        word = cells["decision"].casefold().removesuffix("ed")
        cells["decision"] = _SPELLINGS.get(word, cells["decision"])
        return Decision(**cells, place=f"{self._name}, row {n + 1}")

    @property
    def revision(self) -> int:
        """The last entry of the log that the table holds. A heading keeps it through any edit."""
        found = filter(None, map(_REVISION.fullmatch, self._rows[self._top]))
        return next((int(each[1]) for each in found), 0)

    def get(self, key: Key) -> Decision | None:
        return self.decisions.get(self._row_of.get(key, -1))

    def put(self, decision: Decision) -> None:
        n = self._row_of.setdefault(decision.key, len(self._rows))
        if n == len(self._rows):
            self._rows.append([])
        self.decisions[n] = replace(decision, place=f"{self._name}, row {n + 1}")

    def encode(self, revision: int) -> bytes:
        header = self._rows[self._top]
        at = next((n for n, x in enumerate(header) if _REVISION.fullmatch(x)), len(header))
        header[at : at + 1] = [f"revision {revision}"]
        for n, decision in self.decisions.items():
            row, cells = self._rows[n], asdict(decision)
            row += [""] * (len(header) - len(row))
            for name, column in self._columns.items():
                row[column] = cells[name] if name == "decided" else _guarded(cells[name])
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator).writerows(self._rows)
        # Without the byte-order mark, Excel reads UTF-8 as the local code page.
        return text.getvalue().encode("utf-8-sig", "replace")


def _text_of(path: Path) -> str:
    try:
        return read_text(path, None)[0]
    except ValueError:
        raise ValueError(f"Cannot read {path.name}; save it as CSV in UTF-8.") from None


def _would_change(text: str) -> bool:
    """Tell whether a spreadsheet takes a cell for a formula, or rewrites it like 007 or 3/4."""
    text = text.lstrip("'")
    figures = re.sub(r"[a-z]+", lambda x: "" if x[0] in _WORDS_IN_FIGURES else x[0], plain(text))
    is_rewritten = _FIGURES.fullmatch(figures[:100]) and not _WHOLE_NUMBER.fullmatch(text)
    return bool(is_rewritten) or escape_formula(text) != text


def _guarded(text: str) -> str:
    return "'" + text if _would_change(text) else text


def _unguarded(text: str) -> str:
    return text.removeprefix("'") if _would_change(text) else text
