"""Everything that the page can ask, by name."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .._decisions.decision_table import DecisionTable
from .._report.collection import Collection, sample
from .._report.corpus_maps import describe_map
from .._report.provenance import describe_provenance
from .._report.second_looks import list_problems, list_suspects
from .cases import Cases
from .decisions import Decisions
from .document_list import Documents
from .finding_lists import list_copies, list_leaks
from .gaps import Gaps
from .groups import Groups
from .once import once
from .phrase_histories import Phrases
from .requests import Question
from .shared_passages import SharedPassages

# More dots than this only slow the page.
_MOST_ON_MAP = 5000


def list_actions(
    documents: Documents,
    groups: Groups,
    title: str,
    command: str | None,
    decisions: DecisionTable | None = None,
    label: str | None = None,
) -> dict[str, Callable[[Question], Any]]:
    collection = documents.collection
    target, corpus = collection.target, collection.corpus
    cases, reuse, phrases = (
        Cases(documents, groups),
        SharedPassages(collection),
        Phrases(collection),
    )
    about = once(lambda: describe_provenance(target.model, command, corpus))
    unchanging: dict[str, Callable[[], Any]] = {
        "overview": documents.overview,
        "table": documents.table,
        "groups": groups.describe,
        "map-by-style": partial(_map, collection, "style"),
        "map-by-wording": partial(_map, collection, "wording"),
        "suspects": lambda: [list_suspects(target, collection.name_of_known)],
        "problems": lambda: [list_problems(target, corpus, documents.given)],
        "findings": partial(list_leaks, collection),
        "copies": partial(list_copies, collection),
        "about": about,
        "prepare": partial(_prepare, cases, phrases),
    }
    return {name: _ignoring_question(once(work)) for name, work in unchanging.items()} | {
        "case": cases.describe,
        "text": cases.text,
        "along": cases.along,
        "export": lambda question: cases.page(question, title, about()),
        "phrase": phrases.follow,
        "lines": phrases.lines,
        "search": documents.search,
        "reuse": reuse.families,
        "family": reuse.witnesses,
        **Gaps(collection, groups, cases).actions,
        **(Decisions(decisions, label, collection, cases).actions if decisions else {}),
    }


def _ignoring_question(work: Callable[[], Any]) -> Callable[[Question], Any]:
    return lambda question: work()


def _prepare(cases: Cases, phrases: Phrases) -> None:
    cases.prepare()
    phrases.prepare()


def _map(collection: Collection, by: str) -> dict[str, Any] | None:
    n_documents = len(collection.corpus)
    rows = sample(n_documents, _MOST_ON_MAP)
    return describe_map(collection, rows, by, "auto", n_documents, n_documents)
