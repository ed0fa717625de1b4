"""Turn the records of a version 1 file into those of version 2.

Version 1 named classes as the code did, and left many constants in the code. The numbers below
are those of release 0.1.0. They describe old files, so they must not follow later changes.
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np

from .schema import Record

Fields = dict[str, Any]


def upgrade_1_to_2(model: Record) -> Record:
    upgraded: dict[Record, Record] = {}

    def upgrade(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(upgrade, value))
        if isinstance(value, dict):
            return {key: upgrade(item) for key, item in value.items()}
        if not isinstance(value, Record):
            return value
        if value not in upgraded:
            fields = _Required(value.name, upgrade(value.fields))
            # What fold=True did then is now called "latin".
            if "fold" in fields:
                fields["fold"] = "latin" if fields["fold"] else False
            if value.name in _CONVERSIONS:
                upgraded[value] = _CONVERSIONS[value.name](fields)
            else:
                upgraded[value] = Record(_RENAMED.get(value.name, value.name), fields)
        return upgraded[value]

    return upgrade(model)


class _Required(dict[str, Any]):
    """A record's fields, which say what is missing when one of them is."""

    def __init__(self, name: str, fields: Fields) -> None:
        super().__init__(fields)
        self.name = name

    def __missing__(self, field: str) -> Any:
        raise ValueError(f"{self.name} lacks the field {field!r}")


def _record(name: str, /, **fields: Any) -> Record:
    return Record(name, fields)


def _pick(old: Fields, *names: str) -> Fields:
    return {name: old[name] for name in names}


def _estimator(name: str, make_state: Callable[[Fields], Record | None]) -> Callable[..., Record]:
    """Version 1 kept an estimator's parameters and its fitted attributes side by side."""

    def convert(old: Fields) -> Record:
        parameters = {key: old[key] for key in old if "_" not in (key[0], key[-1])}
        state = make_state(old) if len(parameters) < len(old) else None
        if name.startswith("Paper"):
            parameters = {"n_jobs": None, "progress": True}
        return _record(name, **parameters, state=state)

    return convert


def _text_space(old: Fields) -> Record:
    options = "order", "unit", "lowercase", "fold", "keep_numbers", "keep_underdots", "tokenizer"
    words = Record("shingle_rules", _pick(old["words"].fields, *options))
    return Record("text_space", {**old, "words": words})


def _kernel_fit(old: Fields) -> Record:
    return _record(
        "kernel_fit",
        labelled=old["_labelled"],
        space=old["_space"],
        rules=old["_rules"],
        coding=(
            _record("category_coding", classes=old["classes_"])
            if "classes_" in old
            else _record("number_coding", shape=old["_label_shape"], has_place=old["_has_place"])
        ),
        search=_record(
            "bandwidth_search", steps_per_doubling=3, most_rounds=6, least_gain=1e-9, tie=1e-12
        ),
    )


def _documents(old: Fields) -> Record:
    # Version 1 did not keep the groups.
    kept = {"ids": old["_ids"], "texts": old["_texts"], "groups": None}
    if "_ranges" in old:
        return _record("dated_documents", **kept, ranges=old["_ranges"], step=1)
    return _record("labelled_documents", **kept, classes=old["classes_"], codes=old["_codes"])


def _paper_fields(old: Fields) -> Fields:
    documents, tested_rows = _documents(old), np.arange(len(old["_texts"]))
    if "_ranges" in old:
        truth = {"ranges": old["_ranges"]}
    else:
        truth = {"labels": old["classes_"][old["_codes"]]}
    cv, group_cv = (
        each and _record(each.name, **each.fields, **truth, rows=tested_rows)
        for each in (old["cv_"], old["group_cv_"])
    )
    words = _record(
        "shingle_rules",
        **{"order": 1, "unit": "word", "lowercase": True, "fold": "latin"},
        **{"keep_numbers": False, "keep_underdots": False, "tokenizer": None},
    )
    passages = _record("passage_rules", words=words, most_passages=8)
    return {"documents": documents, "cv": cv, "group_cv": group_cv, "passages": passages}


def _paper_attributor_fit(old: Fields) -> Record:
    common = _paper_fields(old)
    return _record("paper_attributor_fit", **common, estimator=old["estimator_"])


def _paper_dater_fit(old: Fields) -> Record:
    common, ranges = _paper_fields(old), old["_ranges"]
    margin, cv = 1 + np.ptp(ranges) / 4, old["cv_"].fields
    return _record(
        "paper_dater_fit",
        **common,
        estimator=old["estimator_"],
        # A normal distribution of width s(i), with no ends.
        error_law=_record(
            "error_law",
            **{"factor": 1.0, "least_spread": 0.1, "degrees_of_freedom": np.inf},
            **{"earliest": -np.inf, "latest": np.inf},
        ),
        grid=np.arange(round(ranges.min() - margin), round(ranges.max() + margin) + 1),
        held_out_spreads=(cv["upper"] - cv["lower"]) / (2 * NormalDist().inv_cdf(0.95)),
    )


def _refitted(name: str, **new_parameters: Any) -> Callable[[Fields], Record]:
    """For the estimators whose method has changed. Only their documents are kept."""
    convert = _estimator(name, lambda old: _record("outdated", documents=_documents(old)))

    def refitted(old: Fields) -> Record:
        # The clause in use is the one that the model was fitted with.
        clause = {"dating_clause": old["_clause"]} if "_clause" in old else {}
        return Record(name, convert(old).fields | clause | new_parameters)

    return refitted


_CONVERSIONS: dict[str, Callable[[Fields], Record]] = {
    "MinHasher": _estimator("MinHasher", lambda _: None),
    "Shingler": _estimator(
        "Shingler",
        lambda old: _record("shingler_fit", rules=old["_rules"], vocabulary=old["_vocabulary"]),
    ),
    "NeighborIndex": _estimator("NeighborIndex", lambda old: old["_store"]),
    "KernelRegressor": _estimator("KernelRegressor", _kernel_fit),
    "KernelClassifier": _estimator("KernelClassifier", _kernel_fit),
    "PaperDater": _estimator("PaperDater", _paper_dater_fit),
    "PaperAttributor": _estimator("PaperAttributor", _paper_attributor_fit),
    "Dater": _refitted("Dater", resolution="auto"),
    "Attributor": _refitted("Attributor"),
    "DocumentIds": lambda old: Record("document_ids", _pick(old, "values", "next_number")),
    "TextSpace": _text_space,
    "MatrixSpace": lambda old: _record("matrix_space", **old, column_names=None),
}

_RENAMED = {
    "ShingleRules": "shingle_rules",
    "ShingleCounts": "shingle_counts",
    "Vocabulary": "vocabulary",
    "Measure": "measure",
    "InvertedIndex": "inverted_index",
    "Bands": "lsh_bands",
    "LshSettings": "lsh_settings",
    "SearchPlan": "search_plan",
    "Approximation": "approximation",
    "Snapshot": "index_snapshot",
    "Store": "index_store",
    "VectorSpace": "vector_space",
    "Numbers": "numbers",
    "Categories": "categories",
    "SmoothingRule": "smoothing_rule",
    "DateValidation": "date_validation",
    "LabelValidation": "label_validation",
}
