"""The one way from a command's options to a fitted model and its answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import click

from .._io.columns import DATE_ROLES, column_key, is_usual_name, listing
from .._io.corpus import Corpus
from .._io.limits_table import LimitsTable
from .._results.estimates import Estimates
from .._targets.kinds import read_records, target_of
from .._targets.labels import LabelTarget
from .._targets.quantities import QuantityRecords
from .._targets.query import Query
from .._targets.records import Choices, Records
from .._targets.target import Model, Statement, Target
from .console import INDENT, counted, say, warn
from .corpora import (
    Reading,
    names_authors,
    read,
    read_more,
    reading_options,
    warn_of_problems,
    warn_of_repeated_ids,
)
from .decisions_option import decided, rejected_rows
from .editions import Edition
from .output_files import Outputs, load_model, refuse_with_model


def choose(options: Mapping[str, Any], model: str | None = None) -> Choices:
    """Refuse options that contradict each other, or that a saved model is past."""
    choices = Choices(**options)
    if model is not None:
        shaping = {"method": choices.method, "as": choices.kind, "notation": choices.notation}
        refuse_with_model(**shaping, learn_stated=choices.learn_stated)
        return choices
    for_dates = choices.limits_table or choices.learn_stated or choices.wider_than is not None
    if (choices.label or choices.places) and for_dates:
        raise click.UsageError("--wider-than, --limits and --learn-stated are only for dates.")
    choices = replace(choices, places=choices.places or bool(choices.coordinates))
    if choices.using and choices.method == "paper":
        raise click.UsageError("--using cannot go with --method paper, which reads only the texts.")
    if choices.places and (choices.label or choices.method == "paper"):
        raise click.UsageError("Places cannot go with --label or with --method paper.")
    if (choices.kind or choices.unknown) and not choices.label:
        raise click.UsageError(f"{'--as' if choices.kind else '--unknown'} needs --label.")
    return choices


def read_limits(path: str | None, reading: Reading) -> LimitsTable | None:
    if path is None:
        return None
    options = reading_options(reading)
    table = LimitsTable(path, reigns=options.get("reigns"), encoding=options.get("encoding"))
    say(f"Read {counted(len(table), 'row')} of limits from {path}.")
    return table


def with_named_authors(
    options: Mapping[str, Any], paths: Sequence[str], reading: Reading, model: str | None = None
) -> dict[str, Any]:
    """Files named Author_Title.txt give the label and the group, where the user has named none."""
    defaults = {}
    if model is None and not options.get("places") and names_authors(paths, reading):
        defaults = {"label": "author", "group": "work"}
    if taken := {name: column for name, column in defaults.items() if not options[name]}:
        flags = " ".join(f"--{name} {column}" for name, column in taken.items())
        say(f"The files are named Author_Title.txt, so taking {flags} from their names.")
    return {**options, **taken}


def load_target(path: str | None, choices: Choices, *commands: str) -> Target | None:
    """The saved model, if one is named. One of the `commands` must be that of its kind."""
    if path is None:
        return None
    model: Any = load_model(path, Model, commands[0])
    group = choices.group if model.group_cv_ else None
    target = target_of(model, choices.level, None, group, choices.restored, choices.limits_table)
    if target.command not in commands:
        raise ValueError(
            f"{path} holds a model of {target.kind}s; "
            f"use it with `kalends {target.command} --model`."
        )
    names = target.covariate_names
    if others := [x for x in choices.using if column_key(x) not in map(column_key, names)]:
        raise ValueError(
            f"The model was not fitted with --using {listing(others)}; "
            f"it uses {listing(names) or 'only the texts'}."
        )
    if note := _saved_note(target):
        say(note)
    if names:
        say(f"The model uses {listing(names)} beside the texts.")
    return target


def read_for(
    choices: Choices,
    paths: Sequence[str],
    more: str | None,
    reading: Reading,
    saved: Target | None = None,
) -> Records:
    """Read the CORPUS arguments, and a further source of documents to estimate."""
    is_of_dates = saved.kind == "date" if saved else choices.label is None and not choices.places
    dates: Literal[False, "auto"] = "auto" if is_of_dates else False
    corpus = read(paths, reading, dates) if paths else Corpus([], [])
    others = None if more is None else read_more(more, reading)
    return records_in(*decided(corpus, others, choices, reading), choices, reading, saved)


def records_in(
    corpus: Corpus,
    more: Corpus | None,
    choices: Choices,
    reading: Reading,
    saved: Target | None = None,
) -> Records:
    records = read_records(corpus, choices, saved)
    for note in records.notes:
        say(note)
    warn_of_problems(list(records.problems), reading)
    if more is not None:
        warn_of_repeated_ids(corpus, more)
        records = records.join(more)
    if saved is None:
        records = records.completed(rejected_rows(records, reading))
    for remark in records.remarks:
        say(remark)
    if choices.using and saved is None:
        _check_covariates(records)
    return records


def learn(records: Records, saved: Target | None = None) -> Target:
    """Fit a model unless there is a saved one, and say how well it does."""
    warn_of_unreadable(records)
    target = records.fit() if saved is None else records.adopt(saved)
    say_all(target.describe_model(len(records.wanted_rows)))
    say_all(records.describe(target))
    return target


def estimate(target: Target, query: Query) -> Estimates:
    estimates: Estimates = target.estimate(query)
    say_all(target.describe_answers(query, estimates))
    return estimates


def fill_in(
    records: Records,
    saved: Target | None,
    outputs: Outputs,
    limits: bool = True,
    compare: bool = False,
    edition: Edition | None = None,
) -> None:
    """Learn, estimate the wanted documents, and write all that was asked for."""
    outputs.check_size(wanted := records.wanted)
    if compare and records.target_type is not LabelTarget:
        raise click.UsageError("--compare is for authors and other categories, not for quantities.")
    target = learn(records, saved)
    outputs.put_model(target.model)
    query = records.query(target, limits)
    estimates = estimate(target, query)
    columns = target.columns(estimates, query)
    if compare and isinstance(target, LabelTarget):
        columns |= target.compared(query.texts)
    outputs.put_answers(*records.table(target, columns), target, in_edition=edition is not None)
    outputs.put_report(
        target, wanted, query, estimates, records.corpus, page_note(records, target, saved)
    )
    if edition is not None:
        edition.add(records, target, query, estimates)
        edition.write(records)


def page_note(records: Records, target: Target, saved: Target | None) -> str | None:
    """What the command said of the records, which a page cannot learn from the model."""
    found = [f"{each.text} {'; '.join(each.details)}." for each in records.describe(target)]
    return " ".join(filter(None, [*records.remarks, *found, _saved_note(saved)])) or None


def warn_of_unreadable(records: Records) -> None:
    if records.n_unreadable:
        documents, kind = counted(records.n_unreadable, "document"), records.target_type.kind
        warn(f"Warning: Left out {documents} whose {kind} must be corrected or emptied.")


def say_all(statements: Iterable[Statement]) -> None:
    for statement in statements:
        say(statement.text)
        for detail in statement.details:
            say(INDENT + detail)


def _saved_note(saved: Target | None) -> str | None:
    if saved is None or not saved.model.shifts_:
        return None
    return (
        'Below, "the texts in question" are those that the model was fitted with. To '
        "test others, fit it again with them."
    )


def _check_covariates(records: Records) -> None:
    if not isinstance(records, QuantityRecords):
        raise click.UsageError("--using is only for dates and continuous quantities.")
    for name in records.choices.using:
        if role := _leaked_role(records.corpus, name, records.choices.label):
            raise ValueError(
                f"--using cannot take {name!r}, which holds {role}. Name a column that is known "
                "without the answer and that documents share, such as their archive or type."
            )
    covariates = records.covariates()
    if empty := [name for name in covariates.names if not any(covariates.categories(name))]:
        raise ValueError(f"--using cannot take {empty[0]!r}, which is empty.")
    kinds: dict[str, Any] = {"numbers": covariates.numeric, "categories": covariates.categorical}
    used = [f"{listing(names)} as {kind}" for kind, names in kinds.items() if names]
    say(f"Using {' and '.join(used)}, beside the texts.")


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
