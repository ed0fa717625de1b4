"""Take the reader's decisions on estimates, and keep each at once."""

from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import datetime
from threading import Lock
from typing import Any

from .._decisions.decision import ACCEPTED, CORRECTED, REJECTED, Decision, incipit_of
from .._decisions.decision_table import DecisionTable
from .._decisions.proposals import proposals, question_for
from .._io.columns import column_key, label
from .._io.number_column import as_numbers
from .._io.settled import DATE, PLACE, parse_dating, parse_place
from .._report.collection import Collection
from .cases import Cases
from .requests import Question

_LONGEST = {"note": 10_000, "value": 500, "by": 200}


class Decisions:
    def __init__(
        self, table: DecisionTable, column: str | None, collection: Collection, cases: Cases
    ) -> None:
        self._table, self._collection, self._cases = table, collection, cases
        self._target = collection.target
        self._question = question_for(self._target.kind, column)
        self._lock = Lock()

    @property
    def actions(self) -> dict[str, Callable[[Question], Any]]:
        return {"decision": self.describe, "decisions": self.listing, "decide": self.decide}

    def _rows(self) -> list[Decision]:
        """They are read anew each time, since a spreadsheet may have changed them."""
        return [row for row in self._table.rows() if row.key[1] == column_key(self._question)]

    def _standing(self, id: str) -> Decision:
        return next((x for x in reversed(self._rows()) if x.id == id), Decision(id, self._question))

    def describe(self, question: Question) -> dict[str, Any]:
        names = self._target.labels or sorted(set(self._target.place_names.values()))
        return asdict(self._standing(question.text("id"))) | {
            "table": self._table.path.name,
            "lastBy": next((row.by for row in reversed(self._table.rows()) if row.by), ""),
            "choices": names,
        }

    def listing(self, question: Question) -> dict[str, Any]:
        names = set(self._collection.names)
        return {
            "id": "decisions",
            "title": "Decisions",
            "note": f"Kept in {self._table.path}. The next start learns from the decided values.",
            "columns": ["id", "decision", self._question, "note", "by", "estimate"],
            "rows": [
                [
                    {"id": x.id} if x.id in names else x.id,
                    x.decision,
                    x.value,
                    x.note,
                    x.by,
                    x.estimate,
                ]
                for x in self._rows()
                if x.decision or x.note
            ],
        }

    def decide(self, question: Question) -> dict[str, Any]:
        """Without a `decision` only the note changes. An empty one withdraws the last."""
        for name, most in _LONGEST.items():
            if len(question.text(name)) > most:
                raise ValueError(f"The {name} may have at most {most:,} characters.")
        id, word = question.text("id"), question.get("decision", str)
        text = self._collection.corpus.texts[self._collection.row_named(id)]
        cells = {} if word is None else self._cells(word, question)
        with self._lock:
            old = self._standing(id)
            note = _joined(question.text("noteShown"), question.text("note"), old.note)
            new = replace(old, note=note, incipit=incipit_of(text))
            new = replace(new, by=question.text("by").strip(), **cells)
            try:
                is_in_table = self._table.record(new)
            except OSError as error:
                raise ValueError(f"The decision was not kept. {error}") from None
        return self.describe(question) | {"isWaiting": not is_in_table}

    def _cells(self, word: str, question: Question) -> dict[str, str]:
        if word not in (ACCEPTED, CORRECTED, REJECTED, ""):
            raise ValueError("A decision is accepted, corrected or rejected.")
        cells = dict.fromkeys(["value", "estimate", "parallels"], "")
        if word:
            cells |= self._estimate(question)
        if word == ACCEPTED and not cells["value"]:
            raise ValueError("There is no estimate to accept.")
        if word != ACCEPTED:
            cells["value"] = self._checked(question.text("value")) if word == CORRECTED else ""
        return cells | {"decision": word, "decided": f"{datetime.now():%Y-%m-%d %H:%M}"}

    def _estimate(self, question: Question) -> dict[str, str]:
        """The estimate that the page shows for this question, with all the reader's changes."""
        try:
            original, case = self._cases.before_and_after(question)
        except ValueError:
            return {}  # The page has shown why. The document can still be given a value.
        (found,) = proposals(case.target, case.read, case.estimates)
        if found is None:
            return {}
        changed = "" if case is original else ". The editor had changed the evidence"
        parallels = "; ".join(map(self._collection.name_of_known, found.parallels))
        return {
            "value": found.value,
            "estimate": found.description + changed,
            "parallels": parallels,
        }

    def _checked(self, typed: str) -> str:
        if (value := label(typed)) is None:
            raise ValueError(f"Type the right {self._target.kind} first.")
        if self._question == DATE:
            parse_dating(value)
        elif self._question == PLACE:
            return str(parse_place(value, self._target.place_names))
        elif self._target.kind == "value" and not as_numbers([value]):
            raise ValueError(f"Cannot read the number {value!r:.60}.")
        return next((x for x in self._target.labels if x.casefold() == value.casefold()), value)


def _joined(shown: str, typed: str, kept: str) -> str:
    """The note to keep. Since the page showed it, a spreadsheet may have changed it too."""
    changed = [note.strip() for note in (kept, typed) if note.strip() != shown.strip()]
    return "\n".join(dict.fromkeys(filter(None, changed))) if changed else kept
