"""`kalends date`."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from .._contract.dates import DateEstimator
from .._dating.dater import Dater
from .._io.corpus import Corpus
from .._kernel.paper_estimators import PaperDater
from .._results.covariates import Covariates
from .._results.units import Days, Years, unit_of
from .console import counted, first_few, say, warn
from .corpora import input_paths, joined, read, read_more
from .covariates import chosen_covariates, covariates_for, refuse_with_paper
from .expectations import say_errors, say_what_to_expect
from .files import Outputs, load_model, refuse_with_model, with_words
from .strays import without_strays


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    report: str | None,
    group: str | None,
    method: str | None,
    level: float,
    using: Sequence[str],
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
    refuse_with_paper(using, method)
    outputs = Outputs(input_paths(paths, reading, undated, model), out, report, save)
    corpus = read(paths, reading, dates=True if model is None else "auto")
    if undated is not None:
        corpus = joined(corpus, read_more(undated, reading))
    if not everything:
        warn_of_unreadable(corpus)

    dated = corpus.dated
    if wider_than is not None:
        dated &= np.ptp(corpus.years, axis=1) <= wider_than
    if model is None:
        corpus = without_strays(corpus, dated)
    asked = np.flatnonzero(everything | (~dated & ~corpus.unreadable))
    if model is None:
        dated = with_words(corpus, dated & corpus.dated, "dated")
    known, wanted = corpus.select(dated), corpus.select(asked)
    say_counts(known, wanted)
    if not len(wanted) and model is not None:
        raise ValueError("Every document has a date already; add --all to date them anyway.")
    outputs.check_size(wanted)

    if model is None:
        columns = chosen_covariates(corpus, using)
        dater = learn(known, wanted, columns.take(np.flatnonzero(dated)), group, method)
        covariates = columns.take(asked).columns()
    else:
        dater = load_model(model, DateEstimator, "date")
        span = unit_of(dater).range_label(*dater.documents_.span)
        say(f"It learnt from {len(dater.documents_):,} dated documents, {span}.")
        covariates = covariates_for(dater, wanted, using).columns()
    say_errors(dater, group)
    outputs.put_model(dater)
    limits = None if everything else wanted.dates(by_day=isinstance(unit_of(dater), Days))
    estimates = dater.estimate(wanted.texts, level, limits, covariates)
    say_what_to_expect(dater, wanted, estimates, covariates)
    outputs.put_estimates(dater, wanted, estimates, covariates, known=known)


def warn_of_unreadable(corpus: Corpus) -> None:
    if n := int(corpus.unreadable.sum()):
        warn(f"Warning: Left out {counted(n, 'document')} whose date must be corrected or emptied.")


def new_dater(method: str | None) -> DateEstimator:
    return PaperDater() if method == "paper" else Dater()


def say_counts(known: Corpus, wanted: Corpus) -> None:
    say(f"{len(known):,} dated, {len(wanted):,} to date.")
    if len(known):
        # A slip that is too near the others to be left out, such as 999 for "unknown", shows here.
        dates, unit = known.dates(), Days() if known.by_day else Years()
        say(f"The dates run from {unit.label(dates.min())} to {unit.label(dates.max())}.")
    if n := int((np.isnan(wanted.years).sum(axis=1) == 1).sum()):
        say(f"To date, with only an earliest or a latest year: {counted(n, 'document')}.")


def learn(
    known: Corpus, wanted: Corpus, covariates: Covariates, group: str | None, method: str | None
) -> DateEstimator:
    if known.by_day:
        say(
            "The corpus is short and has full dates, so estimates are days, and errors are in days."
        )
    groups = None if group is None else known.labels(group)
    dater = new_dater(method).fit(
        known.texts, known.dates(), groups, known.ids, covariates.columns(), wanted.texts
    )
    if isinstance(dater, Dater) and dater.formula_words_:
        say(
            "Many dated documents have wording that those to date lack, probably a formula that "
            f"states the date: {first_few(list(map(repr, dater.formula_words_)))}. "
            "It was not relied on."
        )
    return dater
