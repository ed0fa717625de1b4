"""The data for the table of documents, and for each document's answer and evidence."""

from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.types import Table
from .._contract.dates import DateEstimator
from .._io.corpus import Corpus
from .._io.table import distinct_names
from .._results.estimates import DateEstimates, Estimates, LabelEstimates, PlaceEstimates
from .._results.explanations import Habit, Parallel, Phrase
from .._results.units import Unit
from .collection import shown_cells
from .columns import PARALLELS_CITED, result_columns
from .dates import date_answers, describe_rivals
from .places import place_answers
from .subject import Subject

_FLAGS = {
    "no_evidence": "no evidence",
    "none_of_these": "none of these",
    "unfamiliar": "unfamiliar wording",
    "conflict": "conflict with its limits",
}
_LABELS_SHOWN = 8


def describe_answers(
    subject: Subject,
    texts: list[str],
    estimates: Estimates,
    recorded: Array,
    covariates: Table | None,
) -> list[dict[str, Any]]:
    """`recorded` has the ranges to mark beside estimates of dates."""
    if isinstance(estimates, DateEstimates):
        assert isinstance(subject.model, DateEstimator)
        answers = date_answers(subject.model, texts, recorded, estimates, covariates)
    elif isinstance(estimates, PlaceEstimates):
        answers = place_answers(estimates, subject.place_names)
    else:
        answers = _label_answers(estimates)
    lacking = estimates.no_evidence.tolist()
    return [{"recorded": [], "noEvidence": lacking[row]} | each for row, each in enumerate(answers)]


def describe_evidence(
    subject: Subject, texts: list[str], covariates: Table | None
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Each text's evidence, and the parallels' records, which are stored once however cited."""
    known: dict[tuple[Any, ...], int] = {}

    def cite(parallel: Parallel) -> tuple[int, float, list[Any]]:
        place = known.setdefault(_record(subject, parallel), len(known))
        spans = [(p.start, p.end, p.parallel_start, p.parallel_end) for p in parallel.passages]
        return place, round(parallel.similarity, 3), spans

    known_of: dict[str, Any] = {} if covariates is None else {"covariates": covariates}
    evidence = [
        {
            "phrases": [_phrase(phrase, subject.unit) for phrase in explanation.phrases],
            "parallels": list(map(cite, explanation.parallels)),
            **describe_rivals(explanation, subject.unit),
            **_habits(explanation.habits),
        }
        for explanation in subject.model.explain_all(texts, PARALLELS_CITED, **known_of)
    ]
    fields = "id", "label", "place" if subject.kind == "place" else "year", "text"
    return evidence, [dict(zip(fields, each, strict=True)) for each in known]


def _phrase(phrase: Phrase, unit: Unit) -> tuple[int, int, float, int, str | None]:
    attested = None if phrase.earliest is None else unit.range_label(phrase.earliest, phrase.latest)
    return phrase.start, phrase.end, round(phrase.pull, 3), phrase.n_documents, attested


def _habits(habits: list[Habit]) -> dict[str, Any]:
    if not habits:
        return {}
    rows = [
        (habit.text, *(round(x, 3) for x in (habit.pull, habit.rate, *habit.rates.values())))
        for habit in habits
    ]
    return {"habits": {"labels": list(map(str, habits[0].rates)), "rows": rows}}


def _record(subject: Subject, parallel: Parallel) -> tuple[str, str, Any, str]:
    position: Any = None
    if parallel.latitude is not None:
        position = parallel.latitude, parallel.longitude
    elif parallel.earliest is not None and parallel.latest is not None:
        position = subject.unit.positions(np.array([parallel.earliest, parallel.latest])).mean()
    return str(parallel.id), subject.label(vars(parallel)), position, parallel.text


def answer_columns(subject: Subject, estimates: Estimates) -> dict[str, list[Any]]:
    """The doubts about an estimate stand next to it, and its parallel after them."""
    unit, columns = subject.unit, {}
    results = result_columns(estimates, subject.place_names, unit)
    for name, cells in sorted(results.items(), key=lambda column: column[0] == "parallels"):
        if name == "expected_error":
            columns[f"expected error ({unit.plural})" if unit.plural else "expected error"] = cells
        elif name == "parallels":
            columns["closest parallel"] = [str(ids[0]) if ids else None for ids in cells]
        elif name not in _FLAGS:
            columns[name.replace("_", " ").replace("km2", "km²")] = cells
        elif any(cells):
            columns[_FLAGS[name]] = ["yes" if flag else None for flag in cells]
    return columns


def describe_table(first: dict[str, list[Any]], corpus: Corpus) -> dict[str, Any]:
    """Some columns, followed by those of the corpus that are not empty."""
    columns, names = dict(first), distinct_names(corpus.columns, list(first))
    for name, cells in zip(names, corpus.columns.values(), strict=True):
        if any(texts := shown_cells(cells)):
            columns[name] = texts
    return {"columns": list(columns), "rows": list(zip(*columns.values(), strict=True))}


def _label_answers(estimates: LabelEstimates) -> list[dict[str, Any]]:
    names, answers = list(map(str, estimates.classes.tolist())), []
    nones = estimates.none_probability.tolist()
    for row, shares in enumerate(np.nan_to_num(estimates.probabilities)):
        likeliest = np.argsort(-shares, kind="stable")[:_LABELS_SHOWN].tolist()
        answers.append(
            {
                "estimate": names[likeliest[0]],
                "shares": [(names[place], round(shares.item(place), 3)) for place in likeliest],
                "stranger": estimates.none_of_these.item(row),
                "none": None if np.isnan(none := nones[row]) else round(none, 3),
            }
        )
    return answers
