"""Keep decisions in a table that the user may have open in a spreadsheet all the while.

A spreadsheet locks its file, or saves over it the rows that it read an hour ago. So each decision
goes first into a log beside the table, and the table says up to which entry it holds the log.
Whoever reads it adds the later entries. A row that was deleted on purpose stays deleted.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from .._base.atomic import atomic_write
from .._base.types import FilePath
from .decision import Decision, Key
from .sheet import Sheet

SUFFIXES = (".csv", ".tsv")
# Workbenches in one process may share a table.
_WRITING = Lock()


class _Entry(NamedTuple):
    revision: int
    before: Decision
    after: Decision


class DecisionTable:
    def __init__(self, path: FilePath) -> None:
        self.path = Path(path).absolute()
        self._log = self.path.with_name(self.path.name + ".log")
        if self.path.suffix.lower() not in SUFFIXES:
            raise ValueError(f"Decisions are kept in a .csv or .tsv file, not in {self.path.name}.")

    def read(self) -> dict[Key, Decision]:
        """The decisions that stand. Any row that is unclear is refused."""
        if not self.path.is_file():
            raise FileNotFoundError(
                f"There is no table of decisions {self.path.name!r}; `kalends explore` makes one."
            )
        found: dict[Key, Decision] = {}
        for decision in self._current()[0].decisions.values():
            decision.check()
            first = found.setdefault(decision.key, decision) if decision.decision else decision
            if _substance(first) != _substance(decision):
                raise ValueError(f"{first.place} and {decision.place} disagree on {first.id!r}.")
        return found

    def rows(self) -> list[Decision]:
        """All rows as they are, so that a slip in one does not stop the work on the others."""
        return list(self._current()[0].decisions.values())

    def create(self) -> None:
        with _WRITING:
            # Reading refuses a file that holds anything else.
            current = self._current()
            if not self.path.exists():
                self._save(*current)

    def record(self, decision: Decision) -> bool:
        """Keep a decision for good. Tell whether the table has it too, or only the log as yet."""
        with _WRITING:
            sheet, revision = self._current()
            before = sheet.get(decision.key) or Decision(decision.id, decision.question)
            self._append(_Entry(revision + 1, before, decision))
            sheet.put(decision)
            try:
                self._save(sheet, revision + 1)
            except OSError:
                if self.path.exists():
                    return False
                raise
            return True

    def _save(self, sheet: Sheet, revision: int) -> None:
        with atomic_write(self.path) as file:
            file.write(sheet.encode(revision))

    def _current(self) -> tuple[Sheet, int]:
        """The table with the entries that it has missed, and the number of the last one."""
        sheet, entries = Sheet(self.path), list(self._entries())
        last = max([sheet.revision, *(entry.revision for entry in entries)])
        # Whoever deletes the table means to start again.
        held = sheet.revision if self.path.exists() else last
        missed: dict[Key, _Entry] = {}
        for entry in entries:
            if entry.revision > held:
                first = missed.get(entry.after.key, entry)
                missed[entry.after.key] = entry._replace(before=first.before)
        for key, (_, before, after) in missed.items():
            sheet.put(_merged(before, after, sheet.get(key) or before))
        return sheet, last

    def _entries(self) -> Iterator[_Entry]:
        for line in self._log.read_bytes().splitlines() if self._log.exists() else ():
            # A crash may have cut a line short. The user was never told that it was kept.
            with suppress(ValueError, TypeError):
                revision, before, after = json.loads(line)
                yield _Entry(int(revision), Decision(**before), Decision(**after))

    def _append(self, entry: _Entry) -> None:
        line = json.dumps([entry.revision, asdict(entry.before), asdict(entry.after)])
        try:
            with self._log.open("ab") as file:
                file.write(b"\n" + line.encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(f"Cannot write {self._log}: {error.strerror}.") from error


def _substance(decision: Decision) -> tuple[str, str]:
    return decision.decision, decision.value


def _merged(before: Decision, logged: Decision, saved: Decision) -> Decision:
    """Join what the workbench and a spreadsheet have each made of one row."""
    notes = [each.note for each in (saved, logged) if each.note != before.note] or [before.note]
    winner = logged
    if _substance(saved) not in (_substance(before), _substance(logged)):
        winner = saved
        if _substance(logged) != _substance(before):
            notes.append(f"In the workbench: {logged.decision or 'withdrawn'} {logged.value}")
    return replace(winner, note="\n".join(dict.fromkeys(filter(None, notes))).strip())
