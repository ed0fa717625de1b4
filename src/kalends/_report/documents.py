"""The data for the report's table, and for each document's evidence."""

from typing import Any

import numpy as np

from .._base.arrays import Array
from .._contract.estimator import DocumentEstimator
from .._io.corpus import Corpus
from .._io.table import cell_text, distinct_names
from .._results.estimates import DateEstimates, Estimates, LabelEstimates, PlaceEstimates
from .._results.explanations import Parallel
from .columns import PARALLELS_CITED, PlaceNames, date_label, result_columns, whole_years
from .places import name_or_label, place_answers

_CELL_CHARACTERS = 200
_CURVE_POINTS, _CURVE_HEIGHT = 160, 999
# The share of each tail that a curve may leave out, so that its peak fills the chart.
_TAIL = 0.005
_LABELS_SHOWN = 8


def describe_documents(
    model: DocumentEstimator[Any], corpus: Corpus, estimates: Estimates, place_names: PlaceNames
) -> dict[str, Any]:
    results = result_columns(estimates, place_names)
    if isinstance(estimates, DateEstimates):
        answers = _dates(results, estimates, corpus)
    elif isinstance(estimates, PlaceEstimates):
        answers = place_answers(estimates, place_names)
    else:
        answers = _labels(results, estimates)
    names, rows = _table(results, corpus)
    # A parallel's text is stored once, however many documents cite it.
    known: dict[tuple[Any, ...], int] = {}

    def cite(parallel: Parallel) -> tuple[int, float, list[Any]]:
        place = known.setdefault(_record(parallel, place_names), len(known))
        spans = [(p.start, p.end, p.parallel_start, p.parallel_end) for p in parallel.passages]
        return place, round(parallel.similarity, 3), spans

    explanations = model.explain_all(corpus.texts, PARALLELS_CITED)
    documents = [
        {
            "cells": rows[row],
            "text": corpus.texts[row],
            "noEvidence": results["no_evidence"][row],
            "phrases": [(p.start, p.end, round(p.pull, 3)) for p in explanation.phrases],
            "parallels": list(map(cite, explanation.parallels)),
            **answers[row],
        }
        for row, explanation in enumerate(explanations)
    ]
    position = "place" if isinstance(estimates, PlaceEstimates) else "year"
    records = [dict(zip(("id", "label", position, "text"), each, strict=True)) for each in known]
    return {"columns": names, "documents": documents, "known": records}


def _record(parallel: Parallel, place_names: PlaceNames) -> tuple[str, str, Any, str]:
    if parallel.latitude is not None and parallel.longitude is not None:
        place = parallel.latitude, parallel.longitude
        return str(parallel.id), name_or_label(place, place_names), place, parallel.text
    if parallel.label is not None:
        return str(parallel.id), str(parallel.label), None, parallel.text
    earliest, latest = parallel.earliest, parallel.latest
    middle = None if earliest is None or latest is None else (earliest + latest) / 2
    return str(parallel.id), date_label(earliest, latest), middle, parallel.text


def _table(results: dict[str, list[Any]], corpus: Corpus) -> tuple[list[str], list[tuple]]:
    columns: dict[str, list[Any]] = {"id": corpus.ids}
    for name, cells in results.items():
        if name == "parallels":
            columns["closest parallel"] = [str(ids[0]) if ids else None for ids in cells]
        elif name not in ("no_evidence", "none_of_these"):
            columns[name.replace("_", " ").replace("km2", "km²")] = cells
        elif any(cells):
            columns[name.replace("_", " ")] = ["yes" if flag else None for flag in cells]
    names = distinct_names(corpus.columns, list(columns))
    for name, cells in zip(names, corpus.columns.values(), strict=True):
        if any(texts := [_shortened(cell_text(cell)) for cell in cells]):
            columns[name] = texts
    return list(columns), list(zip(*columns.values(), strict=True))


def _shortened(text: str) -> str:
    return text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - 1] + "…"


def _dates(
    results: dict[str, list[Any]], estimates: DateEstimates, corpus: Corpus
) -> list[dict[str, Any]]:
    grid, probabilities = estimates.grid, estimates.probabilities
    return [
        {name: results[name][row] for name in ("estimate", "lower", "upper")}
        | {
            "curve": _curve(grid, probabilities[row]),
            "recorded": [year for year in whole_years(corpus.years[row]) if year is not None],
        }
        for row in range(len(corpus))
    ]


def _curve(grid: Array, probabilities: Array) -> dict[str, Any] | None:
    """Heights at even steps, each the probability of the years around it."""
    below = np.cumsum(probabilities)
    if not below[-1] > 0:
        return None
    start, end = np.searchsorted(below, np.array([_TAIL, 1 - _TAIL]) * below[-1])
    step = 1 + (end - start) // _CURVE_POINTS
    heights = np.add.reduceat(probabilities[start : end + 1], np.arange(0, end + 1 - start, step))
    return {
        "first": float(grid[start] + (step - 1) / 2),
        "step": int(step),
        "heights": np.rint(_CURVE_HEIGHT * heights / heights.max()).astype(int).tolist(),
    }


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
