"""The readings of a gap, and what each would do to the text's date and place."""

from dataclasses import replace
from typing import Any

from .._io.coordinates import cited_places, has_coordinates
from .._report.collection import Collection
from .._restoring.restorer import Restorer
from .._restoring.sites import Site, as_surviving, in_brackets, sites_in
from .._restoring.written_forms import date_and_place, words_around
from .._results.restorations import Attestation, Gap
from .._targets.kinds import read_records
from .._targets.records import Choices
from .._text.notation import Notation
from .._text.striking import strike_out
from .case import Case
from .cases import Cases
from .document_list import Documents
from .groups import Groups
from .once import once
from .requests import Question


class Gaps:
    def __init__(self, collection: Collection, groups: Groups, cases: Cases) -> None:
        self._collection, self._groups, self._cases = collection, groups, cases
        self._notation: Notation = collection.target.model.notation_
        self._restorer, self._other_cases = once(self._learn), once(self._learn_other)
        self.actions = {"gap": self.describe, "reading": self.weigh, "other-answer": self.other}

    def _learn(self) -> Restorer:
        """From all the documents, with or without a known answer. Their rows are their ids."""
        corpus = self._collection.corpus
        return Restorer(notation=self._notation, progress=False).fit(
            corpus.texts, years=corpus.years, places=cited_places(corpus)
        )

    @property
    def _other_kind(self) -> str | None:
        """What else the corpus can tell: the place beside a date, or the date beside the rest."""
        corpus = self._collection.corpus
        if self._collection.target.kind == "date":
            return "place" if has_coordinates(corpus) else None
        return "date" if corpus.dated.any() else None

    def _learn_other(self) -> Cases:
        collection, target = self._collection, self._collection.target
        corpus = replace(collection.corpus, ids=collection.names)
        choices = Choices(
            places=self._other_kind == "place",
            level=target.level,
            notation=self._notation,
            restored=target.restored,
        )
        documents = Documents(read_records(corpus, choices).fit(), corpus)
        return Cases(documents, Groups(documents.collection, None))

    def _site(self, question: Question) -> tuple[str, Site, bool]:
        """The text, the site that begins where the question says, and whether it is restored."""
        if (text := question.get("text", str)) is None:
            text = self._cases.text(question)
        for is_restored, sites in enumerate(sites_in(text, self._notation)):
            for site in sites:
                if site.written.start == question.number("at"):
                    return text, site, bool(is_restored)
        raise ValueError("No gap begins there.")

    def _gap(self, question: Question, text: str, site: Site, is_restored: bool) -> Gap:
        collection, restorer = self._collection, self._restorer()
        names = [question.get("id", str), *question.items("without", str)]
        rows = [collection.row_named(name) for name in names if name is not None]
        for group in question.groups:
            rows += collection.rows_of_known[self._groups.members(*group)].tolist()
        answer = restorer.check if is_restored else restorer.restore
        return answer(text, at=site.written.start, without=rows)[0]

    def describe(self, question: Question) -> dict[str, Any]:
        text, site, is_restored = self._site(question)
        gap = self._gap(question, text, site, is_restored)
        ranked = zip(gap.readings, gap.probabilities.tolist(), gap.parallels, strict=True)
        return {
            "words": words_around(text, gap.start, gap.end),
            "length": gap.length,
            "approximate": gap.approximate,
            "note": gap.note,
            "readings": [
                {
                    "reading": reading,
                    "probability": probability,
                    # The estimators read expansions, so a reading is tried with its parallel's.
                    "edited": _without_doubled_expansion(parallels[0].reading, text[gap.end :])
                    if parallels
                    else reading,
                    "parallels": list(map(self._cite, parallels)),
                }
                for reading, probability, parallels in ranked
            ],
        }

    def weigh(self, question: Question) -> dict[str, Any]:
        text, site, is_restored = self._site(question)
        reading = question.text("reading")
        proposal = self._gap(question, text, site, is_restored).weigh(reading)
        _, before = self._cases.before_and_after(question)
        return {
            "probability": proposal.probability,
            "rank": proposal.rank,
            "parallels": list(map(self._cite, proposal.parallels)),
            "inBrackets": in_brackets(text, site, reading),
            "before": before.answer,
            "after": _with_reading(before, site, reading).answer,
            "otherKind": self._other_kind,
        }

    def other(self, question: Question) -> dict[str, Any]:
        """The answers of the other kind. Limits and groups are those of the first, so they go."""
        if self._other_kind is None:
            raise ValueError("The corpus has no dates or places to learn from.")
        asked = question.as_case() | {"earliest": None, "latest": None, "groups": None}
        _, before = self._other_cases().before_and_after(Question(asked))
        after = _with_reading(before, self._site(question)[1], question.text("reading"))
        return {"before": before.answer, "after": after.answer}

    def _cite(self, found: Attestation) -> dict[str, Any]:
        date, place = date_and_place(found)
        return {
            "id": self._collection.names[int(found.id)],
            "start": found.start,
            "end": found.end,
            "date": date,
            "place": place,
            "restored": found.restored,
            "passage": found.passage,
        }


def _with_reading(case: Case, site: Site, reading: str) -> Case:
    """The case as if the reading's letters survived."""
    letters, start, end = as_surviving(case.text, site, reading)
    text = strike_out(case.text, case.struck) if case.struck else case.text
    query = replace(case.query, texts=[text[:start] + letters + text[end:]])
    return replace(case, query=query, struck=())


def _without_doubled_expansion(reading: str, following: str) -> str:
    has_both = reading.endswith(")") and following.lstrip("]").startswith("(")
    return reading.rpartition("(")[0] if has_both else reading
