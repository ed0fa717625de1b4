"""`deduplicate`, from files to files."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from inspect import signature
from typing import Any

from .._base.types import FilePath
from .._copies.copy_rules import CopyRules
from .._io.reading import read_corpus
from .._io.settings import named_files, read_settings
from .._io.shards.finding import STANDARD_STREAM
from .._results.deduplication import Deduplication
from .destinations import Destination
from .inputs import found_sources, open_documents, open_others, read_whole
from .job import Job


def deduplicate(
    source: FilePath | Sequence[FilePath],
    unique: FilePath | None = None,
    *,
    others: FilePath | Sequence[FilePath] | None = None,
    others_text: str | None = None,
    min_similarity: float = 0.7,
    keep: str = "longest",
    cut_repeats: int | None = None,
    count_common: bool = False,
    n_jobs: int | None = None,
    progress: bool = True,
    **options: Any,
) -> Deduplication:
    """Write a corpus without its copies, as ``kalends copies`` does. Kept rows do not change.

    Parameters
    ----------
    source : path or list of paths
        JSON Lines or Parquet files, or folders of them, which are read as streams; or whatever
        `read_corpus` reads.
    unique : path or None
        The file to write, or a new folder for a copy of each shard. None writes nothing.
    others : path, list of paths or None
        Drop the documents that copy or contain one of these, as `find_overlaps` finds them, and
        not the corpus's own copies.
    others_text : str or None
        Their column of texts, if it has neither a usual name nor that of the corpus's.
    min_similarity, count_common, n_jobs, progress
        As in `find_copies`.
    keep : {"longest", "first", "max:COLUMN", "min:COLUMN"}
        Which copy to keep. The column holds numbers or times.
    cut_repeats : int or None
        Also cut out of the kept texts the passages of so many words that an earlier one has.
    **options
        The text rules of `find_copies`, and the options of `read_corpus`, such as `text` and `id`.

    Returns
    -------
    Deduplication
    """
    of_rules = options.keys() & signature(CopyRules.chosen).parameters
    rules = CopyRules.chosen(min_similarity, **{name: options.pop(name) for name in of_rules})
    signature(read_corpus).bind("", **options)
    job = Job(rules, keep, cut_repeats, count_common, n_jobs, progress)
    options = {name: value for name, value in options.items() if value is not None}
    settings = _as_paths(options.pop("settings", None))
    options = (read_settings(settings[0]) if settings else {}) | options
    paths, other_paths = _as_paths(source), _as_paths(others)
    if not paths or (others is not None and not other_paths):
        raise ValueError("There are no files to read.")
    inputs = [*paths, *other_paths, *settings, *map(os.fspath, named_files(options).values())]
    with found_sources(paths, other_paths) as (sources, more):
        destination = None
        if unique is not None:
            inputs += [str(each.path) for each in (*sources, *more)]
            stream = sys.stdout.buffer if unique == STANDARD_STREAM else None
            destination = Destination(os.fspath(unique), sources, inputs, stream)
        documents = open_documents(sources, options, keep, partial(read_whole, options))
        tests = open_others(more, options, others_text) if more else None
        return job.run(documents, tests, destination)


def _as_paths(paths: FilePath | Sequence[FilePath] | None) -> list[str]:
    if isinstance(paths, str | os.PathLike):
        return [os.fspath(paths)]
    if hasattr(paths, "shape"):
        raise TypeError(
            f"Expected a path or a list of paths, not {type(paths).__name__}. "
            "For texts in memory, use find_copies or find_overlaps."
        )
    return [os.fspath(path) for path in paths or ()]
