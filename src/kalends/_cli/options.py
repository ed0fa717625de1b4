"""Arguments and options that several commands share."""

import math
from collections.abc import Callable
from functools import reduce, wraps
from typing import Any

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def _together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, outer: outer(inner), decorators[::-1], command)


def _bundled(bundle: str, **options: dict[str, Any]) -> Decorator:
    """Add options, and hand those that were given to the command as one dict."""

    def gather(command: Command) -> Command:
        @wraps(command)
        def gathered(**values: Any) -> Any:
            taken = {name: values.pop(name) for name in options}
            given = {name: value for name, value in taken.items() if value not in (None, False)}
            return command(**values, **{bundle: given})

        return gathered

    flags = {f"--{name.replace('_', '-')}": settings for name, settings in options.items()}
    return _together(*(click.option(flag, **settings) for flag, settings in flags.items()), gather)


def file_option(flag: str, meaning: str, metavar: str = "FILE", **settings: Any) -> Decorator:
    return click.option(flag, type=click.Path(), metavar=metavar, help=meaning, **settings)


def _column(meaning: str) -> dict[str, Any]:
    return {"metavar": "COLUMN", "help": f"The column of {meaning}."}


def _as_share(context: click.Context, option: click.Parameter, level: float) -> float:
    share = level / 100 if level > 1 else level
    if not (math.isfinite(share) and 0 < share < 1):
        raise click.BadParameter("give a share such as 0.9, or a percentage such as 90.")
    return share


_FILES: dict[str, dict[str, Any]] = {
    "text": _column("texts, if its name is not a usual one"),
    "id": _column("ids"),
    "sheet": {"metavar": "NAME", "help": "The Excel sheet to read."},
    "metadata": {
        "type": click.Path(),
        "metavar": "FILE",
        "help": "A table that describes a folder's files.",
    },
    "encoding": {"metavar": "NAME", "help": "The encoding of text files, such as cp1250."},
}
_DATES: dict[str, dict[str, Any]] = {
    "date": _column("dates"),
    "earliest": _column("earliest possible dates"),
    "latest": _column("latest possible dates"),
    "reigns": {"metavar": "TABLE", "help": "Read regnal years: 'english', or a file of reigns."},
}

corpus = click.argument("paths", metavar="CORPUS...", nargs=-1, required=True, type=click.Path())
reading = _bundled("reading", **_FILES)
reading_with_dates = _bundled("reading", **_FILES, **_DATES)
similarity = _bundled(
    "similarity",
    metric={
        "type": click.Choice(["resemblance", "cosine", "tanimoto", "overlap"]),
        "metavar": "NAME",
        "help": "resemblance (the default), cosine, tanimoto or overlap.",
    },
    order={
        "type": click.IntRange(min=1),
        "metavar": "N",
        "help": "Compare runs of so many words or letters; by default 2.",
    },
    unit={"type": click.Choice(["word", "char"]), "help": "Use char for text without spaces."},
    lowercase={"is_flag": True, "help": "Ignore letter case."},
    fold={"is_flag": True, "help": "Ignore ligatures, Greek accents, u/v, i/j, ae/e and the like."},
    keep_numbers={"is_flag": True, "help": "Tell numbers apart; by default all are alike."},
    keep_underdots={"is_flag": True, "help": "Treat dots under letters as spelling."},
)
out = file_option("--out", "Write the table to a .csv, .tsv, .xlsx or .jsonl file.")
report = file_option("--report", "Write the evidence to an .html file.")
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
    help="The column of archives or sources, to measure the error on an unseen one too.",
)
level = click.option(
    "--level",
    default=0.9,
    show_default=True,
    metavar="SHARE",
    callback=_as_share,
    help="How often the interval should hold the true year.",
)
unknown = click.option(
    "--unknown",
    metavar="WORD",
    multiple=True,
    help="A label that stands for no label, such as disputed; may be repeated.",
)
