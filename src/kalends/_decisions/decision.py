"""One row of a table of decisions."""

from dataclasses import dataclass, field, fields

from .._io.columns import column_key, shortened

ACCEPTED, CORRECTED, REJECTED = "accepted", "corrected", "rejected"
_INCIPIT_CHARACTERS = 60

#: A document's id, and the `column_key` of a question.
Key = tuple[str, str]


@dataclass(frozen=True)
class Decision:
    id: str
    #: "date", "place", or the column of a label.
    question: str
    #: One of the three words above. It is empty once a decision has been withdrawn.
    decision: str = ""
    value: str = ""
    note: str = ""
    by: str = ""
    #: What was estimated at the time, and from which documents.
    estimate: str = ""
    parallels: str = ""
    incipit: str = ""
    decided: str = ""
    #: The table and the row, for messages.
    place: str = field(default="", compare=False)

    @property
    def key(self) -> Key:
        return self.id, column_key(self.question)

    @property
    def gives_value(self) -> bool:
        return self.decision in (ACCEPTED, CORRECTED)

    def check(self) -> None:
        """Refuse a row whose meaning would have to be guessed."""
        if not (self.id and self.question):
            fault = "it needs an id, and a question such as date, place or author"
        elif self.decision not in (ACCEPTED, CORRECTED, REJECTED, ""):
            fault = f"the decision {self.decision!r:.40} must be accepted, corrected or rejected"
        elif self.gives_value and not self.value:
            fault = f"it is {self.decision}, but has no value"
        # Whoever changes "accepted" to "rejected" may leave the estimate's own value behind.
        elif not self.gives_value and self.value not in self.estimate:
            fault = "it has a value; write accepted or corrected beside that, or empty it"
        else:
            return
        raise ValueError(f"{self.place}: {fault}.")


HEADINGS = [each.name for each in fields(Decision) if each.compare]


def incipit_of(text: str) -> str:
    return shortened(text[: 10 * _INCIPIT_CHARACTERS], _INCIPIT_CHARACTERS)
