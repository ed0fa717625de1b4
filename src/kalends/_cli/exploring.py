"""`kalends explore`."""

import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from .._contract.dates import DateEstimator
from .._contract.labels import LabelEstimator
from .._contract.places import PlaceEstimator
from .._io.coordinates import has_coordinates
from .._io.corpus import Corpus
from .._places.locator import Locator
from .._report.collection import distinct_ids
from .._report.subject import Model
from .._results.units import unit_of
from .._workbench.workbench import check_server_installed, explore
from . import attributing, dating, locating
from .console import say, typed_command
from .corpora import joined, read, read_more
from .covariates import chosen_covariates, refuse_with_paper
from .files import is_model_file, load_model, refuse_with_model, with_words
from .labels import read_labels
from .strays import without_strays


def run(
    *,
    paths: Sequence[str],
    model: str | None,
    label: str | None,
    kind: str | None,
    unknown: Sequence[str],
    places: bool,
    coordinates: dict[str, str],
    names: str | None,
    undated: str | None,
    group: str | None,
    using: Sequence[str],
    method: str | None,
    level: float,
    no_browser: bool,
    reading: dict[str, Any],
) -> None:
    check_server_installed()
    models = [path for path in paths if is_model_file(path)] + ([model] if model else [])
    paths = [path for path in paths if path not in models]
    if len(models) > 1:
        raise click.UsageError("Name only one model.")
    if not paths and not models:
        raise click.UsageError("Name a corpus, or a model that was kept with --save.")
    _refuse_mixed(label, kind, unknown, places, using, method)

    estimator: Model | None = None
    if models:
        chosen = {
            "label": label,
            "method": method,
            "places": places or None,
            "using": using or None,
        }
        refuse_with_model(**chosen)
        kinds: tuple[type[Any], ...] = DateEstimator, LabelEstimator, PlaceEstimator
        estimator = load_model(models[0], kinds, "date", any_quantity=True)
    corpus = Corpus([], [])
    if paths:
        is_dater = isinstance(estimator, DateEstimator) and unit_of(estimator).is_time
        learns_dates = estimator is None and label is None and not places
        corpus = read(paths, reading, dates="auto" if is_dater else learns_dates)
    if undated is not None:
        more = read_more(undated, reading)
        corpus = joined(corpus, more) if paths else more

    if estimator is None:
        # A document can be left out by itself only if no other has its id.
        corpus = replace(corpus, ids=distinct_ids(corpus.ids))

    place_names = None
    if places or (
        isinstance(estimator, PlaceEstimator) and (coordinates or has_coordinates(corpus))
    ):
        found, _ = locating.read_places(corpus, coordinates, reading)
        place_names = locating.read_names(corpus, found, names)
        estimator = estimator or _learn_places(corpus, found, group)
    elif label is not None:
        labels = read_labels(corpus, label, unknown, kind)
        estimator = attributing.learn(corpus, label, labels, group, method)
    elif estimator is None:
        corpus = without_strays(corpus, corpus.dated)
        estimator = _learn_dates(corpus, using, group, method)
    title = Path([*paths, *models][0]).resolve().name
    serve(
        estimator,
        corpus,
        no_browser,
        group=group,
        level=level,
        title=title,
        place_names=place_names,
    )


def serve(model: Model, corpus: Corpus, no_browser: bool, **options: Any) -> None:
    workbench = explore(model, corpus, command=typed_command(), browser=False, **options)
    # Ctrl-C is how this command ends, so it is no failure.
    with workbench, suppress(KeyboardInterrupt):
        say(f"The workbench is at {workbench.url}")
        say("Only this computer can open it. Press Ctrl-C here to stop it.")
        if not no_browser:
            webbrowser.open(workbench.url)
        workbench.wait()
    say("Stopped.")


def _refuse_mixed(
    label: str | None,
    kind: str | None,
    unknown: Sequence[str],
    places: bool,
    using: Sequence[str],
    method: str | None,
) -> None:
    refuse_with_paper(using, method)
    if places and (label or method):
        raise click.UsageError(f"--places cannot go with {'--label' if label else '--method'}.")
    if using and (places or label):
        raise click.UsageError("--using is for dates, so it cannot go with --label or --places.")
    if (kind or unknown) and not label:
        raise click.UsageError(f"{'--as' if kind else '--unknown'} needs --label.")


def _learn_dates(
    corpus: Corpus, using: Sequence[str], group: str | None, method: str | None
) -> DateEstimator:
    dating.warn_of_unreadable(corpus)
    dated = with_words(corpus, corpus.dated, "dated")
    known, wanted = corpus.select(dated), corpus.select(corpus.undated)
    dating.say_counts(known, wanted)
    covariates = chosen_covariates(corpus, using).take(np.flatnonzero(dated))
    return dating.learn(known, wanted, covariates, group, method)


def _learn_places(corpus: Corpus, places: np.ndarray, group: str | None) -> Locator:
    groups = None if group is None else corpus.labels(group)
    return Locator().fit(corpus.texts, places, groups, corpus.ids)
