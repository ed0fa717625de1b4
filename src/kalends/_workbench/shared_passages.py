"""The passages that documents share, family by family."""

from typing import Any

from .._io.columns import shortened
from .._report.collection import Collection
from .._report.second_looks import Listing, listing
from .._results.reuse import PassageFamily, Witness
from .._reuse.find_reuse import find_reuse
from .once import once
from .requests import Question

_MOST_ROWS, _PASSAGE_CHARACTERS = 5000, 1000


class SharedPassages:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._found = once(
            lambda: find_reuse(collection.corpus.texts, years=collection.ranges, progress=False)
        )

    def families(self, question: Question) -> dict[str, Any]:
        """The borrowings or the formulas, or else those of one document."""
        found = self._found()
        families = found.formulas if question.text("kind") == "formulas" else found.borrowings
        if (id := question.get("id", str)) is not None:
            passages = found.passages_in(self._collection.row_named(id))
            families = [found.families[n] for n in dict.fromkeys(each.family for each in passages)]
        return {"total": len(families), "rows": list(map(self._row, families[:_MOST_ROWS]))}

    def _row(self, family: PassageFamily) -> tuple:
        first = family.witnesses[0]
        sizes = family.n_documents, family.n_words
        return family.number, *sizes, *self._cite(first), shortened(first.text)

    def witnesses(self, question: Question) -> Listing:
        families, number = self._found().families, question.number("family")
        if number >= len(families):
            raise ValueError(f"There is no family {number}.")
        witnesses = families[number].witnesses
        note = "The earliest come first. Each leads to the passage in its document."
        if len(witnesses) > _MOST_ROWS:
            note += f" These are the first of {len(witnesses):,}."
        return listing(
            "family",
            f"The witnesses of family {number}",
            note,
            ["Document", f"Recorded {self._collection.target.kind}", "Passage"],
            [
                (*self._cite(x), shortened(x.text, _PASSAGE_CHARACTERS))
                for x in witnesses[:_MOST_ROWS]
            ],
        )

    def _cite(self, witness: Witness) -> tuple[dict[str, Any], str | None]:
        return self._collection.cite(witness.row, witness.start, witness.end)
