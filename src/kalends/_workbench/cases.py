"""Answer the page's questions about one document, or about a text of the reader's own."""

from dataclasses import replace
from functools import lru_cache
from threading import RLock
from typing import Any

import numpy as np

from .._base.plurals import counted
from .._base.types import Label
from .._report.along import MOST_CHARACTERS_SAVED
from .._report.drawing_choice import drawing_of
from .._report.page import render_page
from .._report.provenance import Fact
from .._restoring.sites import spans_of_sites
from .._results.covariates import Covariates
from .._targets.query import Query
from .case import Case
from .document_list import Documents
from .groups import Groups
from .requests import Question

# A model that lacks some documents can be as large as the whole one, so only the last are kept.
_MODELS_KEPT = 3


class Cases:
    def __init__(self, documents: Documents, groups: Groups) -> None:
        self._documents, self._groups, self._collection = documents, groups, documents.collection
        self._target = self._collection.target
        # Two requests that need the same smaller model must not both make it.
        self._lock = RLock()
        self._document = lru_cache(_MODELS_KEPT)(self._open)
        self._without = lru_cache(_MODELS_KEPT)(self._target.model.without)
        self._own_text = lru_cache(1)(lambda text: Case(self._target, Query.of_text(text)))

    def prepare(self) -> None:
        """A model's first answer builds tables, and the reader should not wait for those."""
        self.describe(Question({"text": self._collection.corpus.texts[-1][:1000]}))

    def _open(self, row: int) -> Case:
        """A document as the corpus has it. A known one is judged without itself and its copies."""
        model, query = self._target.model, self._documents.query.take([row])
        if (known_row := self._collection.known_rows.item(row)) < 0:
            return Case(self._target, query)
        try:
            _, left_out, reduced = model._without_own(model.documents_.ids.item(known_row))
        except ValueError as error:
            raise ValueError(
                f"It cannot be judged without itself and its copies. {error}"
            ) from None
        known = Covariates.read(model._known_of(known_row).get("covariates"), 1)
        others = replace(self._target, model=reduced)
        return Case(others, replace(query, covariates=known), left_out)

    def before_and_after(self, question: Question) -> tuple[Case, Case]:
        """The case before any argument, and after them. Without arguments they are one object."""
        id, text = question.get("id", str), question.get("text", str)
        changes: dict[str, Any] = {"struck": struck} if (struck := question.struck) else {}
        asked: dict[str, Any] = {} if id is None or text is None else {"texts": [text]}
        if (limits := question.limits(self._target.unit)) is not None:
            asked["limits"] = limits[None]
        unwanted = self._unwanted(question)
        original = self._own_text(text or "") if id is None else None
        if original is None or unwanted:
            with self._lock:
                original = original or self._document(self._collection.row_named(id or ""))
                if not unwanted.issubset(original.left_out):
                    left_out = tuple(sorted(unwanted.union(original.left_out), key=str))
                    target = replace(self._target, model=self._without(left_out))
                    changes |= {"target": target, "left_out": left_out}
        if asked:
            changes["query"] = replace(original.query, **asked)
        return original, replace(original, **changes) if changes else original

    def _unwanted(self, question: Question) -> set[Label]:
        """The ids, in the model, of the documents that the reader leaves out."""
        collection = self._collection
        named = [collection.row_named(name) for name in question.items("without", str)]
        grouped = [self._groups.members(*group) for group in set(question.groups)]
        rows = np.concatenate([collection.known_rows[named], *grouped])
        return set(self._target.model.documents_.ids[rows[rows >= 0]].tolist())

    def describe(self, question: Question) -> dict[str, Any]:
        collection, (original, case) = self._collection, self.before_and_after(question)
        entry = case.describe()
        entry["original"] = None if case is original else original.answer
        entry["gaps"] = spans_of_sites(case.text, self._target.model.notation_)
        for record in entry["known"]:
            row = collection.row_of_known(record["id"], record["text"])
            group = self._groups.of(collection.known_rows[row])
            record |= {"id": collection.names[row], "group": group}
            record["catalogue"] = collection.catalogue.entry(row)
        if (id := question.get("id", str)) is not None:
            row = collection.row_named(id)
            entry |= self._record(row, original)
            entry["catalogue"] = collection.catalogue.entry(row)
            entry["text"] = original.text if question.get("text", str) is None else None
        return entry

    def _record(self, row: int, original: Case) -> dict[str, Any]:
        if (recorded := self._collection.recorded(row)) is None:
            return {}
        facts = [f"recorded {self._target.kind}: {recorded}"]
        if (n_others := len(original.left_out) - 1) > 0:
            facts.append(f"judged without itself and its copies or passages ({n_others:,})")
        elif original.left_out:
            facts.append("judged without itself")
        if is_sole := bool(labels := original.target.labels) and recorded not in labels:
            facts.append("no other document has its label, so that cannot be the answer")
        known_as = recorded if original.left_out else None
        return {"record": " · ".join(facts), "knownAs": known_as, "isSoleOfLabel": is_sole}

    def text(self, question: Question) -> str:
        return self._collection.corpus.texts[self._collection.row_named(question.text("id"))]

    def along(self, question: Question) -> dict[str, Any] | None:
        return self.before_and_after(question)[1].along()

    def page(self, question: Question, title: str, about: list[Fact]) -> bytes:
        """The case as a file that stands alone."""
        _, case = self.before_and_after(question)
        left_out = list(map(self._collection.name_of_known, case.left_out))
        if left_out:
            listed = (
                f"Left out of the evidence: {counted(len(left_out), 'document')}",
                ", ".join(left_out),
                False,
            )
            about = [listed, *about]
        along = case.along() if len(case.text) <= MOST_CHARACTERS_SAVED else None
        answers = {"case": self.describe(question), "along": along, "about": about}
        data = {"mode": "case", "views": [], "note": "", "question": question.as_case()}
        return render_page(title, data | {"answers": answers} | drawing_of(self._target).page())
