"""`kalends verify`."""

from collections.abc import Sequence
from typing import Any, cast

import click
import numpy as np

from .._io.corpus import Corpus
from .._io.numbers import known_labels
from .._labels.attributor import Attributor
from .._labels.verification import claimed_codes, verdicts
from .attributing import known_part, learn, say_accuracy
from .console import say
from .corpora import input_paths, joined, read, read_more
from .files import Outputs, load_model, refuse_with_model, table_of
from .labels import read_labels


def run(
    *,
    paths: Sequence[str],
    label: str | None,
    claim: str | None,
    claims: str | None,
    out: str | None,
    group: str | None,
    unknown: Sequence[str],
    unlabelled: str | None,
    save: str | None,
    model: str | None,
    reading: dict[str, Any],
) -> None:
    if (claim is None) == (claims is None):
        raise click.UsageError("Give either --claim NAME, or a column of claims with --claims.")
    if model is not None:
        refuse_with_model(save=save, group=group)
    elif label is None:
        raise click.UsageError("Name the column of known labels, as in --label author.")
    outputs = Outputs(input_paths(paths, reading, unlabelled, model), out, save=save)
    corpus = read(paths, reading, dates=False)
    everything = corpus if unlabelled is None else joined(corpus, read_more(unlabelled, reading))
    claimed = (
        [claim] * len(everything) if claims is None else known_labels(everything, claims, unknown)
    )
    in_question = np.array([each is not None for each in claimed])
    if label is not None:
        labels = read_labels(corpus, label, unknown, "categories")
        in_question[: len(corpus)] &= ~labels.labelled
    if not in_question.any():
        raise ValueError(
            "No document is in question. Leave the label of each doubtful document empty, or "
            "name a file of them with --unlabelled."
        )
    names = [str(claimed[row]) for row in np.flatnonzero(in_question)]

    if model is None:
        assert label is not None
        # A mistyped name stops the job before any learning.
        codes = _codes(names, np.unique(known_part(corpus, label, labels)[1]))
        attributor = cast(Attributor, learn(corpus, label, labels, group, method=None))
    else:
        attributor = load_model(model, Attributor, "verify")
        codes = _codes(names, attributor.classes_)
    say_accuracy(attributor, group)
    outputs.put_model(attributor)
    wanted = everything.select(np.flatnonzero(in_question))
    outputs.put_table(_table(attributor, wanted, attributor.classes_[codes]), wanted)


def _codes(names: list[str], classes: np.ndarray) -> np.ndarray:
    """Labels that are numbers are typed as text."""
    written = np.array([str(each).removesuffix(".0") for each in classes.tolist()])
    return claimed_codes([name.removesuffix(".0") for name in names], written, len(names))


def _table(attributor: Attributor, wanted: Corpus, claims: np.ndarray) -> dict[str, list[Any]]:
    probabilities = attributor.verify(wanted.texts, claims)
    answers = verdicts(probabilities).tolist()
    found = table_of(attributor, attributor.estimate(wanted.texts))
    yes, no, undecided = map(answers.count, ("yes", "no", "undecided"))
    say(f"Yes for {yes:,}, no for {no:,}, undecided for {undecided:,}.")
    return {
        "claim": claims.tolist(),
        "probability": probabilities.round(3).tolist(),
        "verdict": answers,
        "likeliest_label": found["label"],
        "none_probability": found["none_probability"],
        "no_evidence": found["no_evidence"],
    }
