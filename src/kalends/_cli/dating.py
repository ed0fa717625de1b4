"""`kalends date`."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from .._contract.dates import DateEstimator
from .._ensemble.dater import Dater
from .._io.corpus import Corpus
from .._kernel.paper_estimators import PaperDater
from .console import counted, say, warn
from .corpora import input_paths, joined, read, read_more
from .files import Outputs, load_model, refuse_with_model, with_words


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    report: str | None,
    group: str | None,
    method: str | None,
    level: float,
    undated: str | None,
    wider_than: int | None,
    save: str | None,
    model: str | None,
    everything: bool,
    reading: dict[str, Any],
) -> None:
    if model is not None:
        refuse_with_model(save=save, group=group, method=method)
    elif everything:
        raise click.UsageError("--all needs --model; to test on dated documents, use `evaluate`.")
    outputs = Outputs(input_paths(paths, reading, undated, model), out, report, save)
    corpus = read(paths, reading, dates=True if model is None else "auto")
    if undated is not None:
        corpus = joined(corpus, read_more(undated, reading))

    dated = corpus.dated
    if wider_than is not None:
        dated &= np.ptp(corpus.years, axis=1) <= wider_than
    wanted = corpus if everything else corpus.select(~dated & ~corpus.unreadable)
    if model is None:
        dated = with_words(corpus, dated, "dated")
    say(f"{dated.sum():,} dated, {len(wanted):,} to date.")
    if dated.any():
        # A slip such as 124 for 1240, or 999 for "unknown", shows here.
        years = corpus.years[dated]
        say(f"The dates run from {years.min():.0f} to {years.max():.0f}.")
    if n := int((np.isnan(wanted.years).sum(axis=1) == 1).sum()):
        say(f"To date, with only an earliest or a latest year: {counted(n, 'document')}.")
    if not everything:
        warn_of_unreadable(corpus)
    if not len(wanted) and model is not None:
        raise ValueError("Every document has a date already; add --all to date them anyway.")
    outputs.check_size(wanted)

    if model is None:
        dater = learn(corpus.select(dated), group, method)
    else:
        dater = load_model(model, DateEstimator, "date")
        first, last = dater.documents_.span
        say(f"It learnt from {len(dater.documents_):,} dated documents, {first:.0f} to {last:.0f}.")
    say_errors(dater, group)
    outputs.put_model(dater)
    limits = None if everything else wanted.years
    outputs.put_estimates(dater, wanted, dater.estimate(wanted.texts, level, limits))


def warn_of_unreadable(corpus: Corpus) -> None:
    if n := int(corpus.unreadable.sum()):
        warn(f"Warning: Left out {counted(n, 'document')} whose date must be corrected or emptied.")


def learn(dated: Corpus, group: str | None, method: str | None) -> DateEstimator:
    groups = None if group is None else dated.labels(group)
    return new_dater(method).fit(dated.texts, dated.years, groups, dated.ids)


def new_dater(method: str | None) -> DateEstimator:
    return PaperDater() if method == "paper" else Dater()


def say_errors(dater: DateEstimator, group: str | None) -> None:
    tests = {
        "Cross-validated error": dater.cv_,
        f"Error on an unseen {group or 'group'}": dater.group_cv_,
    }
    for name, cv in tests.items():
        if cv is not None:
            say(
                f"{name}: mean {cv.mean_error:.1f} years, median {cv.median_error:.1f}; "
                f"{cv.coverage:.0%} of 90% intervals hold the true year."
            )
    if not dater.cv_.precise.all():
        say(f"Measured on the {dater.cv_.precise.sum():,} documents with the narrowest dates.")
    if group is not None and dater.group_cv_ is None:
        warn(f"Warning: All dated documents have the same {group}, so none can be held out.")
