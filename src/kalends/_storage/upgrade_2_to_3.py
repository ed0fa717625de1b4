"""Turn the records of a version 2 file into those of version 3."""

from typing import Any

import numpy as np

from .schema import Record

# The method of these has changed, so only what they were fitted to is kept.
_REFITTED = ("Dater", "Attributor", "Locator")
_PAPER = ("PaperDater", "PaperAttributor")


# Version 2 read every text as plain. These records gain a field that says so.
_SHINGLER = ("Shingler", "shingler_fit")
_WITH_NOTATION = (
    *(*_REFITTED, *_PAPER, *_SHINGLER, "KernelRegressor", "KernelClassifier", "text_space"),
    *("dated_documents", "labelled_documents", "placed_documents"),
)


def upgrade_2_to_3(model: Record) -> Record:
    _add_options(model, set())
    if model.name not in _REFITTED + _PAPER or (state := model.fields["state"]) is None:
        return model
    fit, parameters = state.fields, dict(model.fields)
    # Version 2 did not keep which documents are copies. They are found on loading.
    unlinked = np.arange(len(fit["documents"].fields["texts"]))
    fit["documents"].fields |= {"copies": unlinked, "works": unlinked}
    if model.name == "PaperDater":
        for validation in filter(None, [fit["cv"], fit["group_cv"]]):
            validation.fields["precise_error"] = validation.fields["mean_error"]
    outdated: dict[str, Any] = {"documents": fit["documents"], "covariates": None, "undated": []}
    if state.name == "dater_fit":
        outdated |= {"covariates": fit["covariates"], "undated": fit["undated_texts"]}
        # The clause in use is the one that the model was fitted with.
        clauses = fit["clauses"].fields
        parameters["dating_clause"] = "auto" if clauses["stems"] else clauses["pattern"]
    outdated["fit"] = state if model.name in _PAPER else None
    return Record(model.name, parameters | {"state": Record("outdated", outdated)})


def _add_options(value: Any, seen: set[Record]) -> None:
    if isinstance(value, Record) and value not in seen:
        seen.add(value)
        if value.name in _WITH_NOTATION:
            value.fields["notation"] = "plain"
        # What fold=True did before it took in "variants".
        if value.fields.get("fold") == 1:
            value.fields["fold"] = "latin+typography"
        if value.name in _SHINGLER:
            value.fields["restored"] = True
        _add_options(list(value.fields.values()), seen)
    elif isinstance(value, list):
        for item in value:
            _add_options(item, seen)
