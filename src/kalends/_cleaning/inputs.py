"""Find and open the files of a corpus, and those of the texts that it is compared with."""

import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial, reduce
from pathlib import Path
from typing import Any

from .._base.plurals import counted
from .._io.columns import first_few
from .._io.corpus import Corpus
from .._io.problems import CorpusWarning
from .._io.reading import read_corpus
from .._io.shards.finding import STANDARD_STREAM, Source, find_sources, holds_documents
from .scores import score_column
from .source_texts import Documents, HeldDocuments, StreamedDocuments, can_stream, chosen_columns

# These choose or describe the documents of the corpus, and say nothing of the others.
_ONLY_FOR_CORPUS = ("where", "metadata", "sheet", "text", "id")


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
    named = chosen_columns(options)
    attempts = [named | shared, *({role: named[role]} | shared for role in named), shared]
    for attempt in attempts[:-1] if named else ():
        with suppress(ValueError):
            return open_documents(sources, attempt, "first", partial(read_whole, attempt))
    return open_documents(sources, shared, "first", partial(read_whole, shared))


def read_whole(options: Mapping[str, Any], paths: list[str]) -> Corpus:
    parts = [read_corpus(path, **{"dates": False, **options}) for path in paths]
    return reduce(Corpus.join, parts)
