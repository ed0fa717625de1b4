"""The overview and the table of all the documents, and the search of their texts."""

from itertools import takewhile
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._base.arrays import Array
from .._base.types import Table
from .._contract.dates import DateEstimator
from .._io.corpus import Corpus
from .._report.collection import Collection
from .._report.documents import answer_columns, describe_table
from .._report.overview import describe_overview
from .._report.report import as_corpus, covariates_in
from .._report.spelling import folded, folded_document
from .._report.subject import Subject
from .._results.estimates import Estimates
from .once import once
from .questions import Question

if TYPE_CHECKING:
    import pandas as pd

# The table estimates the documents that lack an answer, up to so many. The rest wait to be opened.
_MOST_ESTIMATED, _MOST_CHARACTERS = 10_000, 20_000_000
# The record stands after the answer, and before the first column that begins with one of these.
_AFTER_RECORD = ("expected", "no", "closest")


class Documents:
    def __init__(self, collection: Collection, covariates: dict[str, list[Any]] | None) -> None:
        self.collection, self._covariates = collection, covariates or {}
        self._estimated = once(self._estimate)
        self._folded = once(self._fold)

    @classmethod
    def of(cls, subject: Subject, corpus: "Corpus | pd.DataFrame | None") -> Self:
        """The corpus's documents, followed by the model's others."""
        given = Collection(subject, Corpus([], []) if corpus is None else as_corpus(corpus))
        whole = given.with_known(np.arange(len(subject.model.documents_)))
        # The model remembers the covariates of its own documents.
        has_others = (whole.known_rows < 0).any()
        return cls(whole, covariates_in(whole.corpus, subject.model) if has_others else None)

    def covariates(self, rows: list[int]) -> Table | None:
        return {name: [cells[n] for n in rows] for name, cells in self._covariates.items()} or None

    def limits(self, rows: Any) -> Array | None:
        """A date with an open end limits the estimate. A full date is only shown beside it."""
        if not isinstance(self.collection.subject.model, DateEstimator):
            return None
        ranges = self.collection.ranges[rows]
        applies = np.isnan(ranges).any(axis=1) & (self.collection.known_rows[rows] < 0)
        return np.where(applies[:, None], ranges, np.nan)

    def _estimate(self) -> tuple[list[int], Estimates]:
        texts = self.collection.corpus.texts
        asked = np.flatnonzero(self.collection.known_rows < 0)[:_MOST_ESTIMATED]
        rows = asked[np.cumsum([len(texts[row]) for row in asked]) <= _MOST_CHARACTERS].tolist()
        some = [texts[row] for row in rows]
        return rows, self.collection.subject.estimate(
            some, self.limits(rows), self.covariates(rows)
        )

    def overview(self) -> dict[str, Any]:
        return describe_overview(
            self.collection.subject, self._estimated()[1], self.collection.name_of_known
        )

    def table(self) -> dict[str, Any]:
        """The documents that lack an answer come first."""
        collection, (rows, estimates) = self.collection, self._estimated()
        n_rows, n_asked = len(collection.corpus), int((collection.known_rows < 0).sum())
        answers: dict[str, list[Any]] = {}
        for name, cells in answer_columns(collection.subject, estimates).items() if rows else ():
            answers[name] = list(map(dict(zip(rows, cells, strict=True)).get, range(n_rows)))
        recorded = {
            f"recorded {collection.subject.kind}": list(map(collection.recorded, range(n_rows)))
        }
        first = dict(
            takewhile(lambda column: not column[0].startswith(_AFTER_RECORD), answers.items())
        )
        columns = {"id": collection.names} | first | recorded | answers
        table = describe_table(columns, collection.corpus)
        order = np.argsort(collection.known_rows >= 0, kind="stable").tolist()
        note = "Open a known document to see it judged without itself and its copies."
        if len(rows) < n_asked:
            note += (
                f" Of the {n_asked:,} others, the table and the overview estimate {len(rows):,}."
            )
        return table | {
            "rows": [table["rows"][row] for row in order],
            "note": note,
            "opensFirst": n_asked > 0,
        }

    def _fold(self) -> dict[str, str]:
        texts = dict(zip(self.collection.names, self.collection.corpus.texts, strict=True))
        return {row[0]: folded_document(row, texts[row[0]]) for row in self.table()["rows"]}

    def search(self, question: Question) -> list[str] | None:
        if not (wanted := folded(question.text("words"))):
            return None
        return [name for name, document in self._folded().items() if wanted in document]
