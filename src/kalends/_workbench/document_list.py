"""The overview and the table of all the documents, and the search of their texts."""

from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.arguments import has_words
from .._base.arrays import Array
from .._base.plurals import counted
from .._io.corpus import Corpus
from .._report.collection import Collection
from .._report.overview import answer_columns, describe_overview, describe_table
from .._report.report import as_corpus
from .._report.spelling import folded, folded_document
from .._results.estimates import Estimates
from .._targets.dates import DateRecords
from .._targets.records import Records
from .._targets.target import Target
from .once import once
from .requests import Question

if TYPE_CHECKING:
    import pandas as pd

# The table estimates the documents that lack an answer, up to so many. The rest wait to be opened.
_MOST_ESTIMATED, _MOST_CHARACTERS = 10_000, 20_000_000
# The record stands after the answer, and before the first column that begins with one of these.
_AFTER_RECORD = ("expected", "no", "probability of none", "closest")


class Documents:
    """The corpus's documents, followed by the model's others.

    With the `records` that a command read from the corpus, it estimates what that command would.
    """

    def __init__(
        self, target: Target, corpus: "Corpus | pd.DataFrame | None", records: Records | None = None
    ) -> None:
        self.given = Corpus([], []) if corpus is None else as_corpus(corpus)
        whole = Collection(target, self.given).with_known(np.arange(len(target.model.documents_)))
        is_known = whole.known_rows >= 0
        # The model remembers the covariates of its own documents, and their dates are no limits.
        query = target.query(whole.corpus, {} if is_known.all() else None)
        limits = query.limits.copy()
        wanted = _estimable(whole) if records is None else records.wanted_rows
        if records is not None and len(wanted):
            limits[wanted] = records.query(target).limits
        limits[is_known] = np.nan
        if isinstance(records, DateRecords):
            whole.stated_rows.update(records.stated_rows[is_known[records.stated_rows]].tolist())
        self._wanted = wanted[~is_known[wanted]]
        self.collection = whole
        self.query = replace(query, ids=whole.names, ranges=whole.ranges, limits=limits)
        self._estimated = once(self._estimate)
        self._folded = once(self._fold)

    def _estimate(self) -> tuple[list[int], Estimates]:
        texts, asked = self.collection.corpus.texts, self._wanted[:_MOST_ESTIMATED]
        rows = asked[np.cumsum([len(texts[row]) for row in asked]) <= _MOST_CHARACTERS].tolist()
        return rows, self.collection.target.estimate(self.query.take(rows))

    def overview(self) -> dict[str, Any]:
        collection, (rows, estimates) = self.collection, self._estimated()
        query = self.query.take(rows)
        return describe_overview(collection.target, query, estimates, collection.name_of_known)

    def table(self) -> dict[str, Any]:
        """The documents that got an answer come first, and those without any last."""
        collection, (rows, estimates) = self.collection, self._estimated()
        n_rows, n_asked = len(collection.corpus), len(self._wanted)
        answers: dict[str, list[Any]] = {}
        found = answer_columns(collection.target, self.query.take(rows), estimates) if rows else {}
        for name, cells in found.items():
            answers[name] = list(map(dict(zip(rows, cells, strict=True)).get, range(n_rows)))
        recorded = {
            f"recorded {collection.target.kind}": list(map(collection.recorded, range(n_rows)))
        }
        first = dict(
            takewhile(lambda column: not column[0].startswith(_AFTER_RECORD), answers.items())
        )
        columns = {"id": collection.names} | first | recorded | answers
        table = describe_table(collection.target, columns, collection.corpus)
        answered = np.isin(np.arange(n_rows), np.array(rows, int)[~estimates.no_evidence])
        order = np.lexsort((collection.known_rows < 0, ~answered)).tolist()
        note = "Open a known document to see it judged without itself and its copies."
        if n_answered := int(answered.sum()):
            note = f"First, the {counted(n_answered, 'document')} with an estimate. {note}"
        if len(rows) < n_asked:
            note += (
                f" Of the {n_asked:,} others, the table and the overview estimate {len(rows):,}."
            )
        return table | {
            "rows": [table["rows"][row] for row in order],
            "note": note,
            "opensFirst": n_answered > 0,
        }

    def _fold(self) -> dict[str, str]:
        texts = dict(zip(self.collection.names, self.collection.corpus.texts, strict=True))
        return {row[0]: folded_document(row, texts[row[0]]) for row in self.table()["rows"]}

    def search(self, question: Question) -> list[str] | None:
        if not (wanted := folded(question.text("words"))):
            return None
        return [name for name, document in self._folded().items() if wanted in document]


def _estimable(collection: Collection) -> Array:
    """All the rows, but for those whose date could not be read and the dated ones without text."""
    corpus = collection.corpus
    if collection.target.kind != "date":
        return np.arange(len(corpus))
    return np.flatnonzero(~corpus.unreadable & (has_words(corpus.texts) | ~corpus.dated))
