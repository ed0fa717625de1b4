"""What `inspect_corpus` finds, as lists that lead to the documents."""

from typing import Any

from .._inspection.findings import Copies, Excerpt
from .._inspection.inspection import inspect_corpus
from .._report.checks import Listing, listing
from .._report.collection import Collection, shortened
from .once import once

_CONTEXT_CHARACTERS = 40


class Findings:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._inspection = once(lambda: inspect_corpus(collection.corpus, progress=False))

    def leaks(self) -> list[Listing]:
        found = self._inspection()
        recurring = [
            self._listing(
                f"recurring-{number}",
                f"A passage of {passage.n_words:,} words that most documents have",
                "If an editor or an archive added it, remove it. A formula may stay.",
                ["Passage"],
                [(*self._at(each), shortened(each.text)) for each in passage.excerpts],
            )
            for number, passage in enumerate(found.recurring_passages)
        ]
        years = self._listing(
            "years",
            "Texts that contain their own year",
            "A year that the model reads makes its error look too small, so remove it. Where it "
            "does not, check that the words around the year are not an editor's.",
            ["The model reads it", "Context"],
            [
                (*self._at(x.excerpt), "yes" if x.read_by_dater else "no", self._around(x.excerpt))
                for x in found.stated_years
            ],
        )
        languages = self._listing(
            "languages",
            "Texts that may be in another language",
            "Translations and editors' notes should be left out. Lists of names can show here too.",
            ["Opening"],
            [(*self._collection.cite(row), self._opening(row)) for row in found.other_language],
        )
        return [
            *recurring,
            *([years] if self._collection.target.kind == "date" else []),
            languages,
        ]

    def copies(self) -> list[Listing]:
        note = "The documents of a set have largely the same wording, and are held out together."
        rows = [
            (*self._collection.cite(row), number, "yes" if agree else "no", self._opening(row))
            for number, copies in enumerate(self._inspection().copies, 1)
            for agree in [self._agree(copies)]
            for row in copies.rows
        ]
        note += " Where their records disagree, one may be wrong, or one may repeat another's text."
        columns = ["Set", "Records agree", "Opening"]
        return [self._listing("copies", "Documents that have copies", note, columns, rows)]

    def _agree(self, copies: Copies) -> bool:
        if self._collection.target.kind == "date":
            return not copies.dates_disagree
        return len(set(map(self._collection.recorded, copies.rows)) - {None}) < 2

    def _listing(self, id: str, title: str, note: str, columns: list[str], rows: list) -> Listing:
        recorded = f"Recorded {self._collection.target.kind}"
        return listing(id, title, note, ["Document", recorded, *columns], rows)

    def _at(self, excerpt: Excerpt) -> tuple[dict[str, Any], str | None]:
        return self._collection.cite(excerpt.row, excerpt.start, excerpt.end)

    def _opening(self, row: int) -> str:
        return shortened(self._collection.corpus.texts[row])

    def _around(self, excerpt: Excerpt) -> str:
        start, end = max(excerpt.start - _CONTEXT_CHARACTERS, 0), excerpt.end + _CONTEXT_CHARACTERS
        return f"…{self._collection.corpus.texts[excerpt.row][start:end]}…"
