"""Arguments and options that several commands share."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import reduce, wraps
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

_NOT_GIVEN = (None, False, ())


class ReadingOption(click.Option):
    """An option on how to read a corpus. The help lists it under a heading of its own."""

    heading = "Reading the corpus"


class XmlOption(ReadingOption):
    heading = "Reading XML (namespace prefixes may be left out of an XPath)"


MOST_COUNTS = 1000


class StrictCommand(click.Command):
    """A command that refuses a second value for an option, where click would drop the first."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, typed = self.make_parser(ctx).parse_args(list(args))
        for option, n_times in Counter(typed).items():
            takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if takes_one and n_times > 1 and not ctx.resilient_parsing:
                raise click.UsageError(f"{option.opts[-1]} can be given only once.")
        return super().parse_args(ctx, args)


class CorpusCommand(StrictCommand):
    """A command whose help lists its own options first, and the many reading options after."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                heading = option.heading if isinstance(option, ReadingOption) else "Options"
                sections.setdefault(heading, []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def _together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, outer: outer(inner), decorators[::-1], command)


def _bundled(bundle: str, **options: dict[str, Any]) -> Decorator:
    """Add options, and hand those that were given to the command as one dict."""

    def gather(command: Command) -> Command:
        @wraps(command)
        def gathered(**values: Any) -> Any:
            taken = {name: values.pop(name) for name in options}
            given = {name: value for name, value in taken.items() if value not in _NOT_GIVEN}
            return command(**values, **{bundle: given})

        return gathered

    flags = {f"--{name.replace('_', '-')}": settings for name, settings in options.items()}
    return _together(*(click.option(flag, **settings) for flag, settings in flags.items()), gather)


def more_documents(flag: str, meaning: str) -> Decorator:
    return click.option(flag, "more", type=click.Path(), metavar="PATH", help=meaning)


def file_option(flag: str, meaning: str, metavar: str = "FILE", **settings: Any) -> Decorator:
    return click.option(flag, type=click.Path(), metavar=metavar, help=meaning, **settings)


def _column(meaning: str) -> dict[str, Any]:
    return {"metavar": "COLUMN", "help": f"The column of {meaning}."}


def as_counts(context: click.Context, option: click.Parameter, typed: str | None) -> range | None:
    """One number, or FROM:TO:STEP with both ends included."""
    if typed is None:
        return None
    with suppress(ValueError):
        first, last, step = map(int, typed.split(":") if ":" in typed else (typed, typed, "1"))
        if 1 <= first <= last and step >= 1 and (last - first) // step < MOST_COUNTS:
            return range(first, last + 1, step)
    raise click.BadParameter(
        f"give one number, or up to {MOST_COUNTS:,} as FROM:TO:STEP, such as 100:1000:100."
    )


def _as_share(context: click.Context, option: click.Parameter, level: float) -> float:
    share = level / 100 if level > 1 else level
    if not (math.isfinite(share) and 0 < share < 1):
        raise click.BadParameter("give a share such as 0.9, or a percentage such as 90.")
    return share


def _xpath(meaning: str, **settings: Any) -> dict[str, Any]:
    return {"cls": XmlOption, "metavar": "XPATH", "help": meaning, **settings}


def _as_named_paths(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> dict[str, str] | None:
    paths: dict[str, str] = {}
    for value in values:
        # The first equals sign of a bare XPath stands after a bracket or an at sign.
        match = re.fullmatch(r"\s*([^=\[(@/]+?)\s*=(.+)", value, re.DOTALL)
        if not match:
            raise click.BadParameter(f"write NAME=XPATH, as in scribe=persName, not {value!r}.")
        if match[1] in paths:
            raise click.BadParameter(f"the column {match[1]!r} is named twice.")
        paths[match[1]] = match[2]
    return paths or None


def _reading(*groups: dict[str, dict[str, Any]]) -> Decorator:
    options = {name: settings for group in groups for name, settings in group.items()}
    return _bundled("reading", **{name: {"cls": ReadingOption} | options[name] for name in options})


_COLUMNS: dict[str, dict[str, Any]] = {
    "settings": {
        "type": click.Path(),
        "metavar": "FILE",
        "help": "Take the options below from a TOML file.",
    },
    "where": {
        "metavar": "COLUMN=VALUE",
        "multiple": True,
        "help": "Keep only these documents; !=, <, <=, > and >= work too. May be repeated.",
    },
    "text": _column("texts, if its name is not a usual one"),
    "id": _column("ids"),
}
_FILES: dict[str, dict[str, Any]] = {
    "sheet": {"metavar": "NAME", "help": "The Excel sheet to read."},
    "metadata": {
        "type": click.Path(),
        "metavar": "FILE",
        "help": "A table that describes a folder's files.",
    },
    "no_metadata": {"is_flag": True, "help": "Read none of the tables in a folder."},
    "encoding": {"metavar": "NAME", "help": "The encoding of text files, such as cp1250."},
}
_XML: dict[str, dict[str, Any]] = {
    "xpath_documents": _xpath("The elements that are documents."),
    "xpath_id": _xpath("Where a document has its id."),
    "xpath_text": _xpath("Where it has its text."),
    "xpath_drop": _xpath("Elements to leave out of the text; may be repeated.", multiple=True),
    "xpath_date": _xpath("Where it has its date."),
    "xpath_columns": _xpath(
        "A further column; may be repeated.",
        metavar="NAME=XPATH",
        multiple=True,
        callback=_as_named_paths,
    ),
    "pages": {
        "cls": XmlOption,
        "type": click.Choice(["auto", "file", "folder"]),
        "help": "What one document is in PAGE and ALTO.",
    },
}
_PROBLEMS: dict[str, dict[str, Any]] = {
    "all_problems": {
        "cls": click.Option,
        "is_flag": True,
        "help": "List everything that could not be read, not only examples.",
    }
}
_DATES: dict[str, dict[str, Any]] = {
    "date": _column("dates"),
    "earliest": _column("earliest possible dates"),
    "latest": _column("latest possible dates"),
    "reigns": {"metavar": "TABLE", "help": "Read regnal years: 'english', or a file of reigns."},
}


def decisions(command: Command) -> Command:
    """Add --decisions to the reading options. It must stand below them."""

    @wraps(command)
    def gathered(reading: dict[str, Any], decisions: str | None, **values: Any) -> Any:
        table = {} if decisions is None else {"decisions": decisions}
        return command(reading=reading | table, **values)

    meaning = "The .csv table of accepted, corrected and rejected estimates, which `explore` keeps."
    return file_option("--decisions", meaning)(gathered)


corpus = click.argument("paths", metavar="CORPUS...", nargs=-1, required=True, type=click.Path())
reading = _reading(_COLUMNS, _FILES, _XML, _PROBLEMS)
reading_with_dates = _reading(_COLUMNS, _DATES, _FILES, _XML, _PROBLEMS)
coordinates = _bundled(
    "coordinates",
    latitude=_column("latitudes, if its name is not a usual one"),
    longitude=_column("longitudes"),
)
similarity = _bundled(
    "similarity",
    metric={
        "type": click.Choice(
            [
                "resemblance",
                "cosine",
                "tanimoto",
                "overlap",
                "containment",
                "burrows_delta",
                "cosine_delta",
                "eder_delta",
            ]
        ),
        "metavar": "NAME",
        "help": "resemblance (the default), cosine, tanimoto, overlap, containment, "
        "burrows_delta, cosine_delta or eder_delta.",
    },
    n_words={
        "type": click.IntRange(min=1),
        "metavar": "N",
        "help": "For Delta, compare so many of the commonest words; by default 500.",
    },
    order={
        "type": click.IntRange(min=1),
        "metavar": "N",
        "help": "Compare runs of so many words or letters; by default 2, or 1 for Delta.",
    },
    unit={"type": click.Choice(["word", "char"]), "help": "Use char for text without spaces."},
    lowercase={"is_flag": True, "help": "Ignore letter case."},
    fold={"is_flag": True, "help": "Ignore ligatures, Greek accents, u/v, i/j, ae/e and the like."},
    keep_numbers={"is_flag": True, "help": "Tell numbers apart; by default all are alike."},
    keep_underdots={"is_flag": True, "help": "Treat dots under letters as spelling."},
)
out = file_option("--out", "Write the table to a .csv, .tsv, .xlsx, .jsonl or .parquet file.")
report = file_option("--report", "Write the evidence to an .html file.")
edition = file_option(
    "--edition", "Copy the XML edition to this new folder, with the results in it.", "FOLDER"
)
models = _together(
    file_option("--save", "Keep the model in this file."),
    file_option("--model", "Use a model kept with --save, and learn nothing from CORPUS."),
)
method = click.option(
    "--method",
    type=click.Choice(["best", "paper"], case_sensitive=False),
    help="The most accurate estimator (the default), or the paper's.",
)
group = click.option(
    "--group",
    metavar="COLUMN",
    help="The column of archives, sources or works, to measure the error on an unseen one too.",
)
level = click.option(
    "--level",
    default=0.9,
    show_default=True,
    metavar="SHARE",
    callback=_as_share,
    help="How often the interval or region should hold the truth.",
)
using = click.option(
    "--using",
    metavar="COLUMN",
    multiple=True,
    help="Also learn from this column, such as the archive or the type; may be repeated.",
)
kind = click.option(
    "--as",
    "kind",
    type=click.Choice(["numbers", "categories"], case_sensitive=False),
    help="Take the labels for a continuous quantity, or for names or grades.",
)
compare = click.option(
    "--compare",
    is_flag=True,
    help="Also give the answers of cosine Delta and of the impostors method.",
)
unknown = click.option(
    "--unknown",
    metavar="WORD",
    multiple=True,
    help="A label that stands for no label, such as disputed; may be repeated.",
)
notation = click.option(
    "--notation",
    type=click.Choice(["auto", "leiden", "plain"], case_sensitive=False),
    help="Whether square brackets hold lost text; by default the corpus as a whole decides.",
)
damage = _together(
    notation,
    click.option("--restored", is_flag=True, help="Also read what the editors have restored."),
)
wider_than = click.option(
    "--wider-than",
    type=click.IntRange(min=0),
    metavar="YEARS",
    help="Also date, within their range, documents whose range is wider than this.",
)
learn_stated = click.option(
    "--learn-stated/--no-learn-stated",
    default=None,
    help="Learn from the years that undated texts state; by default if they outnumber the records.",
)
limits = file_option("--limits", "A table of names with their years, which limit the dates.")
no_browser = click.option(
    "--no-browser", is_flag=True, help="Only print the workbench's address, and do not open it."
)
