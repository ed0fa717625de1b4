"""What `inspect_corpus` finds, as lists that lead to the documents."""

from .._inspection.findings import Copies
from .._inspection.inspection import inspect_corpus
from .._inspection.leaks import describe_leaks
from .._io.columns import shortened
from .._report.checks import Listing, listing
from .._report.collection import Collection
from .once import once


class Findings:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._inspection = once(lambda: inspect_corpus(collection.corpus, progress=False))

    def leaks(self) -> list[Listing]:
        cite, corpus = self._collection.cite, self._collection.corpus
        return [
            self._listing(id, title, advice, ["Words"], [(*cite(n, *at), x) for n, at, x in cases])
            for id, title, advice, cases in describe_leaks(corpus, self._inspection())
            if cases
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

    def _opening(self, row: int) -> str:
        return shortened(self._collection.corpus.texts[row])
