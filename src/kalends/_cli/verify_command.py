"""`kalends verify`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import click
import numpy as np

from .._io.label_column import known_labels
from .._labels.attributor import Attributor
from .._labels.verifier import claimed_codes
from .._targets.labels import LabelTarget
from .corpora import Reading, input_paths
from .fitting import choose, learn, load_target, read_for, say_all, with_named_authors
from .output_files import Outputs, refuse_with_model

_COLUMNS_OF_ATTRIBUTE = "none_probability", "no_evidence", "unfamiliar"


def run(
    *,
    paths: Sequence[str],
    more: str | None,
    claim: str | None,
    claims: str | None,
    out: str | None,
    save: str | None,
    model: str | None,
    reading: Reading,
    compare: bool,
    **options: Any,
) -> None:
    if (claim is None) == (claims is None):
        raise click.UsageError("Give either --claim NAME, or a column of claims with --claims.")
    options = with_named_authors(options, paths, reading, model)
    if model is not None:
        refuse_with_model(save=save, group=options["group"])
    elif options["label"] is None:
        raise click.UsageError("Name the column of known labels, as in --label author.")
    choices = replace(choose(options, model), kind="categories")
    outputs = Outputs(input_paths(paths, reading, more, model), out, save=save)
    saved = load_target(model, choices, "attribute")
    if saved is not None and not isinstance(saved.model, Attributor):
        name = type(saved.model).__name__
        raise ValueError(f"{model} holds a {name}; make a model with `kalends verify --save`.")
    records = read_for(choices, paths, more, reading, saved)
    claimed = [claim] * len(records.wanted_rows)
    if claims is not None:
        claimed = known_labels(records.wanted.labels(claims), choices.unknown)
    if not (names := [name for name in claimed if name is not None]):
        raise ValueError(
            "No document is in question. Leave the label of each doubtful document empty, or "
            "name a file of them with --unlabelled."
        )
    records = replace(records, wanted_rows=records.wanted_rows[[x is not None for x in claimed]])
    # A mistyped name stops the job before any learning.
    labels = _labels(names, np.unique(records.answers) if saved is None else saved.model.classes_)

    target = learn(records, saved)
    assert isinstance(target, LabelTarget)
    outputs.put_model(target.model)
    query = records.query(target)
    found = cast(Attributor, target.model).verification(
        query.texts, labels, restored=target.restored
    )
    say_all(target.describe_answers(query, found.estimates))
    say_all(target.describe_claims(found))
    columns = target.columns(found.estimates)
    table = {
        "claim": found.claim.tolist(),
        "probability": found.probability.round(3).tolist(),
        "verdict": found.verdict.tolist(),
        "likeliest_label": columns["label"],
    }
    table |= {name: columns[name] for name in _COLUMNS_OF_ATTRIBUTE}
    table["reason"] = found.reason.tolist()
    table |= {name: columns[name] for name in ("fragile", "without_parallel")}
    if compare:
        table |= target.compared(query.texts, found.claim)
    outputs.put_answers(table, records.wanted)


def _labels(names: list[str], classes: np.ndarray) -> np.ndarray:
    """Labels that are numbers are typed as text."""
    written = np.array([str(each).removesuffix(".0") for each in classes.tolist()])
    return classes[claimed_codes([name.removesuffix(".0") for name in names], written, len(names))]
