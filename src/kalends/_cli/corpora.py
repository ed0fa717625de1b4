"""Read the commands' corpora, and say what was read and what could not be."""

from collections import Counter
from collections.abc import Iterable, Mapping
from os import fspath
from pathlib import Path
from typing import Any, Literal

import click
import numpy as np

from .._io.applicability import Applicability
from .._io.corpus import Corpus
from .._io.folders import find_metadata, has_named_authors
from .._io.problems import summarize_problems
from .._io.reading import read_source
from .._io.settings import named_files, read_settings
from .._io.shards.finding import holds_documents
from .._io.table import Problem
from .console import INDENT, counted, say, warn, with_option_names

#: The reading options that were typed, under the names that `read_corpus` gives them.
Reading = Mapping[str, Any]

_ONLY_ON_COMMAND_LINE = ("settings", "all_problems", "no_metadata", "decisions")
# These choose or describe the documents of CORPUS, and say nothing of those in another file.
_ONLY_FOR_CORPUS = ("where", "metadata", "sheet")


def reading_options(reading: Reading) -> dict[str, Any]:
    """Return the options of the settings file, replaced by those that were typed."""
    typed = {name: reading[name] for name in reading if name not in _ONLY_ON_COMMAND_LINE}
    if reading.get("no_metadata"):
        if "metadata" in typed:
            raise click.UsageError("--metadata cannot go with --no-metadata.")
        typed["metadata"] = False
    return _saved_options(reading) | typed


def _saved_options(reading: Reading) -> dict[str, Any]:
    return read_settings(reading["settings"]) if "settings" in reading else {}


def input_paths(paths: Iterable[str], reading: Reading, *more: str | None) -> list[str]:
    """Return every file and folder that the user has named, and that no output may replace."""
    named = [*named_files(reading).values(), *named_files(_saved_options(reading)).values()]
    inputs = [*paths, reading.get("settings"), reading.get("decisions"), *named, *more]
    return [fspath(path) for path in inputs if path is not None]


def read(paths: Iterable[str], reading: Reading, dates: bool | Literal["auto"]) -> Corpus:
    """Read and join the CORPUS arguments. `dates` holds unless the user has chosen otherwise."""
    paths = list(dict.fromkeys(paths))
    applicability = Applicability(several_sources=len(paths) > 1)
    # Among several files, some may hold only undated documents.
    options = {"dates": "auto" if dates and len(paths) > 1 else dates} | reading_options(reading)
    parts = [_read_one(path, reading, options, applicability) for path in paths]
    applicability.check()
    for note in applicability.notes:
        warn(f"Warning: {with_option_names(note)}")
    corpus = parts[0]
    for part in parts[1:]:
        warn_of_repeated_ids(corpus, part)
        corpus = corpus.join(part)
    warn_of_problems(corpus.problems, reading)
    return corpus


def names_authors(paths: Iterable[str], reading: Reading) -> bool:
    """Tell whether a CORPUS is a folder of Author_Title.txt files that no table describes."""
    options = reading_options(reading)
    return any(
        has_named_authors(path)
        and not (options["metadata"] if "metadata" in options else find_metadata(path))
        for path in map(Path, paths)
        if path.is_dir()
    )


def read_more(path: str, reading: Reading, dates: Literal[False, "auto"] = False) -> Corpus:
    """Read every document of a further source, by the options that apply to it."""
    options = reading_options(reading) | {"dates": dates}
    shared = {name: value for name, value in options.items() if name not in _ONLY_FOR_CORPUS}
    if options.get("metadata") is False:
        shared["metadata"] = False
    corpus = _read_one(path, reading, shared, Applicability(several_sources=True))
    warn_of_problems(corpus.problems, reading)
    return corpus


def warn_of_repeated_ids(first: Corpus, second: Corpus) -> None:
    if "id" in second.used and (repeated := set(first.ids).intersection(second.ids)):
        name = second.sources[0].name
        warn(f"Warning: {name} repeats {counted(len(repeated), 'id')}, such as {min(repeated)!r}.")


def rows_named(corpus: Corpus, ids: Iterable[str]) -> np.ndarray:
    """Return the rows of the documents with these ids, or all rows if no id is given."""
    wanted = set(ids)
    if missing := wanted.difference(corpus.ids):
        raise ValueError(f"No document has the id {min(missing)!r}.")
    return np.flatnonzero([not wanted or name in wanted for name in corpus.ids])


def _read_one(
    path: str, reading: Reading, options: Mapping[str, Any], applicability: Applicability
) -> Corpus:
    corpus = read_source(path, options, reading.get("settings"), applicability)
    say(f"Read {counted(len(corpus), 'document')} from {path}{_columns_used(path, corpus)}.")
    for encoding, n in Counter(corpus.encodings.values()).items():
        first = next(name for name, used in corpus.encodings.items() if used == encoding)
        files = first + (f" and {counted(n - 1, 'other file')}" if n > 1 else "")
        say(f"Took {files} for {encoding}; if letters come out wrong, use --encoding.")
    return corpus


def _columns_used(path: str, corpus: Corpus) -> str:
    """Name the columns that were chosen, which for XML and text files only dates can come from."""
    used = corpus.used
    is_one_text = Path(path).suffix.lower() == ".txt" and corpus.ids == [Path(path).stem]
    if is_one_text or holds_documents(Path(path)):
        sources = {name for source in corpus.date_sources for name in (source or "").split(" and ")}
        used = {role: name for role, name in used.items() if name in sources}
    columns = ", ".join(f"{role} from {name!r}" for role, name in used.items())
    return f" ({columns})" if columns else ""


def warn_of_problems(problems: list[Problem], reading: Reading) -> None:
    if not problems:
        return
    whole = summarize_problems(problems, examples=len(problems))
    lines = whole if reading.get("all_problems") else summarize_problems(problems)
    warn(f"Warning: {counted(len(problems), 'problem')} in reading.")
    for line in lines:
        warn(INDENT + with_option_names(line))
    if lines != whole:
        warn(f"{INDENT}Add --all-problems to list them all.")
