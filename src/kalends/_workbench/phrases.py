"""A phrase's use over time or by label, and its concordance."""

from typing import Any

import numpy as np

from .._base.checks import has_words
from .._base.years import known_ends, middles
from .._contract.labels import LabelEstimator
from .._dating.dater import Dater
from .._report.collection import Collection
from .._results.concordance import Concordance, Occurrence
from .once import once
from .questions import Question

_LINES_AT_ONCE, _MOST_LINES = 200, 500_000
_CONTEXT_CHARACTERS = 80
_CURVE_POINTS, _LABELS_SHOWN = 400, 20
# The years of so many of the first and of the last documents count as thinly covered.
_THIN_SHARE = 0.005


class Phrases:
    def __init__(self, collection: Collection) -> None:
        self._collection, self._model = collection, collection.subject.model
        self.prepare = once(lambda: len(self._model.concordance("a")))

    def _concordance(self, phrase: str) -> Concordance:
        self.prepare()
        return self._model.concordance(phrase, _CONTEXT_CHARACTERS)

    def follow(self, question: Question) -> dict[str, Any] | None:
        if not has_words([phrase := question.text("phrase")])[0]:
            return None
        found = self._concordance(phrase)
        answer = {
            "total": len(found),
            "documents": found.n_documents,
            "lines": list(map(self._line, found[:_LINES_AT_ONCE])),
        }
        if isinstance(self._model, Dater):
            return answer | {"history": self._history(self._model, found)}
        if isinstance(self._model, LabelEstimator):
            return answer | {"shares": _shares_by_label(self._model, found)}
        return answer

    def lines(self, question: Question) -> list[tuple]:
        """The next lines of the concordance, or `all` of them."""
        found, start = self._concordance(question.text("phrase")), question.number("start")
        if not question.get("all", bool):
            return list(map(self._line, found[start : start + _LINES_AT_ONCE]))
        if len(found) > _MOST_LINES:
            raise ValueError(
                f"The page saves at most {_MOST_LINES:,} lines, and there are {len(found):,}. "
                "In Python, model.concordance(phrase).to_frame() has them all."
            )
        return list(map(self._line, found))

    def _line(self, found: Occurrence) -> tuple:
        row = self._collection.rows_of_known.item(found.row)
        cells = self._collection.cite(row, found.start, found.end)
        return *cells, found.left, found.text, found.right

    def _history(self, dater: Dater, found: Concordance) -> dict[str, Any]:
        history, unit = dater.phrase_history(found.phrase), self._collection.subject.unit
        # The grid runs on past the documents, where a share would mean nothing.
        first, last = dater.documents_.span
        shown = np.flatnonzero(
            (history.grid > first - unit.step) & (history.grid < last + unit.step)
        )
        shown = shown[:: 1 + len(shown) // _CURVE_POINTS]
        years = middles(known_ends(dater.documents_.ranges))
        usual = np.quantile(years, [_THIN_SHARE, 1 - _THIN_SHARE], method="nearest")
        attested = np.unique(years[found.counts > 0])
        return {
            "usual": unit.whole_positions(usual),
            "attested": unit.whole_positions(attested[:: 1 + len(attested) // _CURVE_POINTS]),
            "positions": unit.whole_positions(history.grid[shown]),
            "shares": np.nan_to_num(history.share[shown]).round(7).tolist(),
        }


def _shares_by_label(model: LabelEstimator, found: Concordance) -> list[tuple[str, float]]:
    codes = model.documents_.codes
    shares = np.bincount(codes, found.counts > 0) / np.bincount(codes)
    highest = np.argsort(-shares, kind="stable")[:_LABELS_SHOWN]
    return [(str(model.classes_.item(code)), shares.item(code)) for code in highest]
