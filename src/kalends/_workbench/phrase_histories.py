"""A phrase's use over time or by label, and its concordance."""

from collections.abc import Sequence
from typing import Any

from .._base.arguments import has_words
from .._report.collection import Collection
from .._report.drawing_choice import drawing_of
from .._report.restored_letters import restored_spans
from .._results.concordance import Concordance, Occurrence
from .._text.notation import with_brackets
from .once import once
from .requests import Question

_LINES_AT_ONCE, _MOST_LINES = 200, 500_000
_CONTEXT_CHARACTERS = 80


class Phrases:
    def __init__(self, collection: Collection) -> None:
        self._collection, self._model = collection, collection.target.model
        self.prepare = once(lambda: len(self._model.concordance("a")))

    def _concordance(self, phrase: str) -> Concordance:
        self.prepare()
        return self._model.concordance(phrase, _CONTEXT_CHARACTERS)

    def follow(self, question: Question) -> dict[str, Any] | None:
        if not has_words([phrase := question.text("phrase")])[0]:
            return None
        found = self._concordance(phrase)
        return drawing_of(self._collection.target).phrase(found) | {
            "total": len(found),
            "documents": found.n_documents,
            "lines": self._marked(found[:_LINES_AT_ONCE]),
        }

    def lines(self, question: Question) -> list[tuple]:
        """The next lines of the concordance, or `all` of them."""
        found, start = self._concordance(question.text("phrase")), question.number("start")
        if not question.get("all", bool):
            return self._marked(found[start : start + _LINES_AT_ONCE])
        if len(found) > _MOST_LINES:
            raise ValueError(
                f"The page saves at most {_MOST_LINES:,} lines, and there are {len(found):,}. "
                "In Python, model.concordance(phrase).to_frame() has them all."
            )
        return list(map(self._line, found))

    def _marked(self, found: Sequence[Occurrence]) -> list[tuple]:
        """Lines with their restorations, whose brackets may lie beyond a line's ends."""
        rows = list({x.row for x in found})
        texts = [self._model.documents_.texts[row] for row in rows]
        restored = dict(zip(rows, restored_spans(texts, self._model.notation_), strict=True))

        def within(x: Occurrence) -> list[tuple[int, int]]:
            first, last = x.start - len(x.left), x.end + len(x.right)
            return [(a - first, b - first) for a, b in restored[x.row] if a < last and b > first]

        return [(*self._line(x), within(x)) for x in found]

    def _line(self, found: Occurrence) -> tuple:
        row = self._collection.rows_of_known.item(found.row)
        cells = self._collection.cite(row, found.start, found.end)
        line, n_left = found.left + found.text + found.right, len(found.left)
        start, end = n_left, n_left + len(found.text)
        if self._model.notation_ == "leiden":
            start, end = with_brackets(line, start, end)
        return *cells, line[:start], line[start:end], line[end:]
