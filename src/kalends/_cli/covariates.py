"""The columns that `--using` names."""

from collections.abc import Sequence
from typing import Any

import click

from .._contract.dates import DateEstimator
from .._io.columns import DATE_ROLES, column_key, is_usual_name, listing, named_column
from .._io.corpus import Corpus
from .._io.covariates import describe_absent, read_covariates
from .._results.covariates import Covariates
from .console import say, warn


def refuse_with_paper(using: Sequence[str], method: str | None) -> None:
    if using and method == "paper":
        raise click.UsageError("--using cannot go with --method paper, which reads only the texts.")


def chosen_covariates(corpus: Corpus, using: Sequence[str], label: str | None = None) -> Covariates:
    """The columns to learn from. `label` is the column to estimate, if it is not the date."""
    for name in using:
        if role := _leaked_role(corpus, name, label):
            raise ValueError(
                f"--using cannot take {name!r}, which holds {role}. Name a column that is known "
                "without the answer and that documents share, such as their archive or type."
            )
    names = [named_column(corpus.columns, name, corpus.name) for name in using]
    covariates = Covariates.read(read_covariates(corpus, names), len(corpus))
    for name in covariates.names:
        if not any(covariates.categories(name)):
            raise ValueError(f"--using cannot take {name!r}, which is empty.")
    _say_kinds(covariates)
    return covariates


def covariates_for(model: DateEstimator, wanted: Corpus, using: Sequence[str]) -> Covariates:
    """The columns that a saved model was fitted with, as far as the documents have them."""
    names = model.covariate_names_
    if others := [name for name in using if column_key(name) not in map(column_key, names)]:
        raise ValueError(
            f"The model was not fitted with --using {listing(others)}; "
            f"it uses {listing(names) or 'only the texts'}."
        )
    covariates = Covariates.read(read_covariates(wanted, names), len(wanted))
    if covariates.names:
        say(f"Using {listing(covariates.names)} beside the texts, as the model did.")
    if absent := [name for name in names if name not in covariates.names]:
        warn(f"Warning: {describe_absent(absent)}")
    return covariates


def _leaked_role(corpus: Corpus, name: str, label: str | None) -> str | None:
    key = column_key(name)
    roles = [role for role, column in corpus.used.items() if column_key(column) == key]
    if "text" in roles or "id" in roles:
        return f"the {roles[0]}s"
    if label is not None:
        return "the answer itself" if key == column_key(label) else None
    # `kalends inspect --out` keeps a corpus's own date columns under such names.
    bare = name.casefold().removeprefix("original_")
    is_date = roles or any(is_usual_name(bare, role) for role in DATE_ROLES)
    return "the dates, and would give the answer away" if is_date else None


def _say_kinds(covariates: Covariates) -> None:
    kinds: dict[str, Any] = {"numbers": covariates.numeric, "categories": covariates.categorical}
    if used := [f"{listing(names)} as {kind}" for kind, names in kinds.items() if names]:
        say(f"Using {' and '.join(used)}, beside the texts.")
