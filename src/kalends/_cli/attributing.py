"""`kalends attribute`."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import click
import numpy as np

from .._base.checks import has_words
from .._contract.labels import LabelEstimator
from .._ensemble.attributor import Attributor
from .._kernel.paper_estimators import PaperAttributor
from .console import say, warn
from .corpora import input_paths, joined, read, read_more
from .files import Outputs, load_model, refuse_with_model
from .labels import check_learnable, is_labelled, read_labels


def run(
    *,
    paths: Sequence[str],
    label: str | None,
    out: str | None,
    report: str | None,
    group: str | None,
    method: str | None,
    unknown: Sequence[str],
    unlabelled: str | None,
    save: str | None,
    model: str | None,
    reading: dict[str, Any],
) -> None:
    if model is not None:
        refuse_with_model(save=save, group=group, method=method)
    elif label is None:
        raise click.UsageError("Name the column to fill in, as in --label author.")
    outputs = Outputs(input_paths(paths, reading, unlabelled, model), out, report, save)
    corpus = read(paths, reading, dates=False)
    labels = [] if label is None else read_labels(corpus, label, unknown)
    if unlabelled is not None:
        corpus = joined(corpus, read_more(unlabelled, reading))
    labelled = np.zeros(len(corpus), dtype=bool)
    labelled[: len(labels)] = is_labelled(labels)
    wanted = corpus.select(~labelled)
    outputs.check_size(wanted)

    if model is None:
        usable = labelled & has_words(corpus.texts)
        known, labels = corpus.select(usable), list(compress(labels, usable))
        groups = None if group is None else known.labels(group)
        check_learnable(labels, str(label))
        attributor = new_attributor(method).fit(known.texts, labels, groups, known.ids)
    else:
        attributor = load_model(model, LabelEstimator, "attribute")
        say(f"It learnt from {len(attributor.documents_):,} labelled documents.")
    _say_accuracy(attributor, group)
    outputs.put_model(attributor)
    outputs.put_estimates(attributor, wanted, attributor.estimate(wanted.texts))


def new_attributor(method: str | None) -> LabelEstimator:
    return PaperAttributor() if method == "paper" else Attributor()


def _say_accuracy(attributor: LabelEstimator, group: str | None) -> None:
    unseen = f"Accuracy on an unseen {group or 'group'}"
    for name, cv in {
        "Cross-validated accuracy": attributor.cv_,
        unseen: attributor.group_cv_,
    }.items():
        if cv is not None:
            say(f"{name}: {cv.accuracy:.1%}; {cv.balanced_accuracy:.1%} for the average label.")
        elif name != unseen or group is not None:
            warn(f"Warning: {name} cannot be measured on so few.")
