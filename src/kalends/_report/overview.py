"""The data for the overview, the table of documents, and each document's answer and evidence."""

from collections.abc import Callable
from typing import Any

from .._base.label_arrays import is_missing
from .._contract.passages import Words
from .._io.corpus import Corpus
from .._io.table import distinct_names
from .._results.estimates import Estimates
from .._results.explanations import Habit, Parallel, Phrase
from .._results.units import Unit
from .._targets.query import Query
from .._targets.target import PARALLELS_CITED, Target, is_unfamiliar
from .collection import shown_cells
from .drawing import Data
from .drawing_choice import drawing_of
from .restored_letters import other_readings, restored_spans

_FLAGS = {
    "no_evidence": "no evidence",
    "none_of_these": "none of these",
    "unfamiliar": "unfamiliar wording",
    "conflict": "conflict with its limits",
    "limits_conflict": "limits that cannot all hold",
    "fragile": "fragile",
}
_HEADINGS = {
    "stated_conflict": "disagrees with",
    "expected_error_km": "expected error (km)",
    "region_km2": "region (km²)",
    "none_probability": "probability of none",
}
# The columns whose numbers the page writes as years, if the answers are years.
_YEARS = ("estimate", "lower", "upper", "without parallel")
_PROBABILITIES = ("probability", "probability of none")
# These stand next to the answer, in this order, if any document has them.
_BESIDE_ANSWER = ("fragile", "stated_year", "stated_conflict")


def describe_overview(
    target: Target, query: Query, estimates: Estimates, name_of: Callable[[Any], str] = str
) -> Data:
    """`name_of` gives what the page calls the known document with an id."""
    summary = [*target.describe_model(len(query)), *target.describe_answers(query, estimates)]
    return {"summary": summary, "charts": drawing_of(target).overview(estimates, name_of)}


def describe_answers(target: Target, query: Query, estimates: Estimates) -> list[Data]:
    lacking, unfamiliar = estimates.no_evidence.tolist(), is_unfamiliar(estimates).tolist()
    fragile, n_known = estimates.fragile.tolist(), len(target.model.documents_)
    covariates = query.covariates.columns()
    return [
        {
            "nKnown": n_known,
            "noEvidence": lacking[row],
            "unfamiliar": unfamiliar[row],
            "fragile": fragile[row],
            "using": [name for name, cells in covariates.items() if not is_missing(cells[row])],
        }
        | answer
        for row, answer in enumerate(drawing_of(target).answers(query, estimates))
    ]


def describe_evidence(target: Target, query: Query) -> tuple[list[Data], list[Data]]:
    """Each text's evidence, and the parallels' records, which are stored once however cited."""
    drawing, unit, notation = drawing_of(target), target.unit, target.model.notation_
    known: dict[tuple[Any, ...], int] = {}

    def cite(parallel: Parallel) -> tuple[int, float, list[Any]]:
        record = {"id": str(parallel.id), "label": target.label(vars(parallel))}
        record |= drawing.position(parallel) | {"text": parallel.text}
        spans = [(p.start, p.end, p.parallel_start, p.parallel_end) for p in parallel.passages]
        return (
            known.setdefault(tuple(record.items()), len(known)),
            round(parallel.similarity, 3),
            spans,
        )

    def folds_a_number(phrase: str) -> bool:
        words = Words(phrase, target.model._fitted.passages.words, notation, restored=True)
        return bool((words.fingerprints != words.as_written).any())

    asked = {"restored": target.restored} | query.keywords
    explanations = target.model.explain_all(query.texts, PARALLELS_CITED, **asked)
    evidence = [
        {
            "phrases": [_phrase(phrase, unit) for phrase in explanation.phrases],
            "anyNumber": any(folds_a_number(phrase.text) for phrase in explanation.phrases),
            "parallels": list(map(cite, explanation.parallels)),
            **_habits(explanation.habits),
            "otherReading": other,
        }
        for explanation, other in zip(explanations, other_readings(target, query), strict=True)
    ]
    records = list(map(dict, known))
    spans = restored_spans([record["text"] for record in records], notation)
    return evidence, [x | {"restored": each} for x, each in zip(records, spans, strict=True)]


def _phrase(phrase: Phrase, unit: Unit) -> tuple[int, int, float, int, str | None]:
    ends = phrase.earliest, phrase.latest
    attested = None if ends == (None, None) else unit.range_label(*ends)
    return phrase.start, phrase.end, round(phrase.pull, 3), phrase.n_documents, attested


def _habits(habits: list[Habit]) -> dict[str, Any]:
    if not habits:
        return {}
    rows = [
        (habit.text, *(round(x, 3) for x in (habit.pull, habit.rate, *habit.rates.values())))
        for habit in habits
    ]
    return {"habits": {"labels": list(map(str, habits[0].rates)), "rows": rows}}


def answer_columns(target: Target, query: Query, estimates: Estimates) -> dict[str, list[Any]]:
    """The doubts about an estimate stand next to it, and its parallel after them."""
    unit, columns = target.unit, {}
    results = target.columns(estimates, query)
    names = [name for name in results if name not in _BESIDE_ANSWER]
    names.sort(key=lambda name: (name.startswith("without_"), name == "parallels"))
    beside = names.index("no_evidence")
    names[beside:beside] = [name for name in _BESIDE_ANSWER if any(results.get(name, ()))]
    for name in names:
        cells = results[name]
        if name == "limited_by":
            if any(cells):
                columns["limited by"] = ["; ".join(rows) or None for rows in cells]
        elif name == "expected_error":
            columns[f"expected error ({unit.plural})" if unit.plural else "expected error"] = cells
        elif name == "parallels":
            columns["closest parallel"] = [str(ids[0]) if ids else None for ids in cells]
        elif name not in _FLAGS:
            columns[_HEADINGS.get(name, name.replace("_", " "))] = cells
        elif any(cells):
            columns[_FLAGS[name]] = ["yes" if flag else None for flag in cells]
    return columns


def describe_table(target: Target, first: dict[str, list[Any]], corpus: Corpus) -> dict[str, Any]:
    """Some columns, followed by those of the corpus that are not empty."""
    columns, names = dict(first), distinct_names(corpus.columns, list(first))
    for name, cells in zip(names, corpus.columns.values(), strict=True):
        if any(texts := shown_cells(cells)):
            columns[name] = texts
    return {
        "columns": list(columns),
        "rows": list(zip(*columns.values(), strict=True)),
        "years": [x for x in _YEARS if x in first] if target.unit.name == "year" else [],
        "probabilities": [x for x in _PROBABILITIES if x in first],
    }
