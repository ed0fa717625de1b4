"""The steps of deduplicating files: read, choose, cut and write."""

import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial, reduce
from inspect import signature
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._base.types import FilePath
from .._copies.census import Census, preference
from .._copies.copy_rules import CopyRules
from .._copies.find_copies import read_wording
from .._copies.keeping import choose_kept
from .._copies.overlaps import OverlapFinder
from .._copies.repeats import check_min_words, find_repeats, without
from .._io.columns import first_few
from .._io.corpus import Corpus
from .._io.folders import holds_documents
from .._io.problems import CorpusWarning
from .._io.reading import read_corpus
from .._io.settings import named_files, read_settings
from .._io.shards.finding import STANDARD_STREAM, Source, find_sources
from .._results.deduplication import Deduplication
from .destinations import Destination
from .scores import as_scores, score_column
from .source_texts import Documents, Edits, HeldDocuments, StreamedDocuments, can_stream

# These choose or describe the documents of the corpus, and say nothing of the others.
_ONLY_FOR_CORPUS = ("where", "metadata", "sheet", "text", "id")


@dataclass(frozen=True)
class Job:
    rules: CopyRules
    keep: str = "longest"
    cut_repeats: int | None = None
    count_common: bool = False
    n_jobs: int | None = None
    progress: bool = True

    def __post_init__(self) -> None:
        score_column(self.keep)
        if self.cut_repeats is not None:
            check_min_words(self.cut_repeats)

    def run(
        self, documents: Documents, others: Documents | None, destination: Destination | None
    ) -> Deduplication:
        found = self._copies(documents) if others is None else self._overlaps(documents, others)
        edits = self._edits(documents, found)
        if destination is not None:
            sizes = np.ones(len(found.kept), int)
            if others is None:
                sizes += np.bincount(found.matches[~found.kept], minlength=len(sizes))
            destination.write(documents, found.kept, edits, sizes, self.n_jobs)
        return found

    def _copies(self, documents: Documents) -> Deduplication:
        wording, census = read_wording(
            documents.texts(), self.rules, self.count_common, self.n_jobs, self.progress
        )
        keep: Any = as_scores(documents.scores, self.keep) if score_column(self.keep) else self.keep
        preferred = partial(preference, keep, census.lengths, census.digests)
        kept = choose_kept(wording, self.rules.least, preferred, self.n_jobs, self.progress)
        is_kept = kept.representatives == np.arange(len(documents.ids))
        # Such a text would be a copy of any other that is as much common wording.
        formulaic = wording.common.sizes > self.rules.least * (
            wording.common.sizes + 2 * wording.own.sizes
        )
        return Deduplication(
            documents.ids,
            np.where(is_kept, -1, kept.representatives),
            np.where(is_kept, 0, kept.similarities),
            np.zeros(len(is_kept), bool),
            np.zeros(len(is_kept), int),
            documents.ids,
            int((formulaic & is_kept).sum()),
        )

    def _overlaps(self, documents: Documents, others: Documents) -> Deduplication:
        texts = list(others.texts())
        sample = None if self.count_common else Census.of(documents.texts()).sample
        finder = OverlapFinder(texts, self.rules, sample, self.n_jobs)
        found = finder.find(documents.texts(), self.n_jobs, self.progress)
        return Deduplication(documents.ids, *found, np.zeros_like(found.rows), others.ids, 0)

    def _edits(self, documents: Documents, found: Deduplication) -> Edits:
        """How to cut the kept texts. This also notes in `found` how much is cut."""
        if self.cut_repeats is None:
            return {}
        texts, rows = compress(documents.texts(), found.kept.tolist()), np.flatnonzero(found.kept)
        repeats = find_repeats(texts, self.cut_repeats, self.n_jobs, self.progress)
        cuts: dict[int, Array] = {rows.item(place): spans for place, spans in repeats.items()}
        for row, spans in cuts.items():
            found.characters_cut[row] = np.diff(spans).sum()
        return {row: partial(without, spans=spans) for row, spans in cuts.items()}


@contextmanager
def found_sources(*groups: Sequence[str]) -> Iterator[list[list[Source]]]:
    """The sources of each group of paths, with any stream stored for as long as they are used."""
    if [path for paths in groups for path in dict.fromkeys(paths)].count(STANDARD_STREAM) > 1:
        raise ValueError("Standard input can be read only once.")
    with tempfile.TemporaryDirectory(prefix="kalends-") as scratch:
        left_out: list[str] = []
        found = []
        for paths in groups:
            sources = [
                each
                for path in dict.fromkeys(paths)
                for each in find_sources(path, Path(scratch), left_out)
            ]
            # A file that is reached twice would be dropped whole, as a copy of itself.
            firsts: dict[Path, Source] = {}
            for source in sources:
                firsts.setdefault(source.path.resolve(), source)
            found.append(list(firsts.values()))
        if left_out:
            message = f"Left out {counted(len(left_out), 'file')} of no known format of shard"
            warnings.warn(f"{message}: {first_few(left_out)}.", CorpusWarning, stacklevel=4)
        yield found


def open_documents(
    sources: Sequence[Source],
    options: Mapping[str, Any],
    keep: str,
    read: Callable[[list[str]], Corpus],
) -> Documents:
    """`read` reads files whole, by the `options` of `read_corpus`."""
    if can_stream(sources, options):
        return StreamedDocuments(sources, options, score_column(keep))
    return HeldDocuments(sources, options, score_column(keep), read)


def open_others(
    sources: Sequence[Source], options: Mapping[str, Any], text: str | None
) -> Documents:
    """The others may have the corpus's names for their columns, or usual ones, or else `text`."""
    shared = {name: value for name, value in options.items() if name not in _ONLY_FOR_CORPUS}
    if not any(holds_documents(source.path) for source in sources):
        shared = {name: shared[name] for name in shared.keys() & {"encoding"}}
    shared |= {} if text is None else {"text": text}
    named = {role: options[role] for role in ("text", "id") if role in options}
    attempts = [named | shared, *({role: named[role]} | shared for role in named), shared]
    for attempt in attempts[:-1] if named else ():
        with suppress(ValueError):
            return open_documents(sources, attempt, "first", partial(_read_whole, attempt))
    return open_documents(sources, shared, "first", partial(_read_whole, shared))


def _read_whole(options: Mapping[str, Any], paths: list[str]) -> Corpus:
    parts = [read_corpus(path, **{"dates": False, **options}) for path in paths]
    return reduce(Corpus.join, parts)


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
        documents = open_documents(sources, options, keep, partial(_read_whole, options))
        tests = open_others(more, options, others_text) if more else None
        return job.run(documents, tests, destination)


def _as_paths(paths: FilePath | Sequence[FilePath] | None) -> list[str]:
    if isinstance(paths, str | os.PathLike):
        return [os.fspath(paths)]
    return [os.fspath(path) for path in paths or ()]
