"""The data for the report's table, and for each document's evidence."""

from typing import Any

import numpy as np

from .._base.types import Table
from .._contract.dates import DateEstimator
from .._contract.estimator import DocumentEstimator
from .._io.corpus import Corpus
from .._io.table import cell_text, distinct_names
from .._results.estimates import DateEstimates, Estimates, LabelEstimates, PlaceEstimates
from .._results.explanations import Parallel, Phrase
from .._results.units import Unit, Years, unit_of
from .columns import PARALLELS_CITED, PlaceNames, result_columns
from .dates import date_answers, describe_rivals
from .places import name_or_label, place_answers

_CELL_CHARACTERS = 200
_FLAGS = {
    "no_evidence": "no evidence",
    "none_of_these": "none of these",
    "unfamiliar": "unfamiliar wording",
    "conflict": "conflict with its limits",
}
_LABELS_SHOWN = 8


def describe_documents(
    model: DocumentEstimator[Any],
    corpus: Corpus,
    estimates: Estimates,
    place_names: PlaceNames,
    covariates: Table | None,
) -> dict[str, Any]:
    unit = unit_of(model) if isinstance(model, DateEstimator) else Years()
    results = result_columns(estimates, place_names, unit)
    if isinstance(estimates, DateEstimates):
        assert isinstance(model, DateEstimator)
        answers = date_answers(model, corpus, estimates, covariates)
    elif isinstance(estimates, PlaceEstimates):
        answers = place_answers(estimates, place_names)
    else:
        answers = _labels(results, estimates)
    names, rows = _table(results, corpus, unit)
    # A parallel's text is stored once, however many documents cite it.
    known: dict[tuple[Any, ...], int] = {}

    def cite(parallel: Parallel) -> tuple[int, float, list[Any]]:
        place = known.setdefault(_record(parallel, place_names, unit), len(known))
        spans = [(p.start, p.end, p.parallel_start, p.parallel_end) for p in parallel.passages]
        return place, round(parallel.similarity, 3), spans

    known_of: dict[str, Any] = {} if covariates is None else {"covariates": covariates}
    explanations = model.explain_all(corpus.texts, PARALLELS_CITED, **known_of)
    documents = [
        {
            "cells": rows[row],
            "text": corpus.texts[row],
            "noEvidence": results["no_evidence"][row],
            "phrases": [_phrase(phrase, unit) for phrase in explanation.phrases],
            "parallels": list(map(cite, explanation.parallels)),
            **describe_rivals(explanation, unit),
            **answers[row],
        }
        for row, explanation in enumerate(explanations)
    ]
    position = "place" if isinstance(estimates, PlaceEstimates) else "year"
    records = [dict(zip(("id", "label", position, "text"), each, strict=True)) for each in known]
    return {"columns": names, "documents": documents, "known": records}


def _phrase(phrase: Phrase, unit: Unit) -> tuple[int, int, float, int, str | None]:
    attested = None if phrase.earliest is None else unit.range_label(phrase.earliest, phrase.latest)
    return phrase.start, phrase.end, round(phrase.pull, 3), phrase.n_documents, attested


def _record(parallel: Parallel, place_names: PlaceNames, unit: Unit) -> tuple[str, str, Any, str]:
    if parallel.latitude is not None and parallel.longitude is not None:
        place = parallel.latitude, parallel.longitude
        return str(parallel.id), name_or_label(place, place_names), place, parallel.text
    if parallel.label is not None:
        return str(parallel.id), str(parallel.label), None, parallel.text
    earliest, latest = parallel.earliest, parallel.latest
    middle = None
    if earliest is not None and latest is not None:
        middle = unit.positions(np.array([earliest, latest])).mean().item()
    return str(parallel.id), unit.range_label(earliest, latest), middle, parallel.text


def _table(
    results: dict[str, list[Any]], corpus: Corpus, unit: Unit
) -> tuple[list[str], list[tuple]]:
    columns: dict[str, list[Any]] = {"id": corpus.ids}
    # The doubts about an estimate stand next to it, and its parallel after them.
    for name, cells in sorted(results.items(), key=lambda column: column[0] == "parallels"):
        if name == "expected_error":
            columns[f"expected error ({unit.plural})" if unit.plural else "expected error"] = cells
        elif name == "parallels":
            columns["closest parallel"] = [str(ids[0]) if ids else None for ids in cells]
        elif name not in _FLAGS:
            columns[name.replace("_", " ").replace("km2", "km²")] = cells
        elif any(cells):
            columns[_FLAGS[name]] = ["yes" if flag else None for flag in cells]
    names = distinct_names(corpus.columns, list(columns))
    for name, cells in zip(names, corpus.columns.values(), strict=True):
        if any(texts := [_shortened(cell_text(cell)) for cell in cells]):
            columns[name] = texts
    return list(columns), list(zip(*columns.values(), strict=True))


def _shortened(text: str) -> str:
    return text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - 1] + "…"


def _labels(results: dict[str, list[Any]], estimates: LabelEstimates) -> list[dict[str, Any]]:
    names, answers = list(map(str, estimates.classes.tolist())), []
    for row, shares in enumerate(np.nan_to_num(estimates.probabilities)):
        likeliest = np.argsort(-shares, kind="stable")[:_LABELS_SHOWN].tolist()
        answers.append(
            {
                "estimate": results["label"][row],
                "shares": [(names[place], round(shares.item(place), 3)) for place in likeliest],
                "stranger": results["none_of_these"][row],
            }
        )
    return answers
