"""Read a corpus's files as `kalends.deduplicate` does, and copy them without the dropped rows."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import dask
import numpy as np
from dask.delayed import Delayed

from .._base.arrays import Array
from .._base.atomic import atomic_write
from .._base.types import FilePath
from .._cleaning.destinations import Destination, check_outside_shards
from .._cleaning.scores import score_column
from .._cleaning.source_texts import StreamedDocuments, ids_of
from .._io.shards.finding import STANDARD_STREAM
from .._io.shards.shard import Selection, Shard
from .._io.shards.writing import write_shards
from ._files import Paths, find_files, is_named_as_shard, local_path, matches_of
from ._outcomes import Outcomes
from ._partitions import file_readers, read_as_cells
from ._repeats import Repeats
from ._staging import StagedCorpus, remove_drafts


@dataclass(frozen=True)
class Files:
    """The files that are read, and where their copies go."""

    documents: StreamedDocuments
    destination: Destination | None

    @classmethod
    def find(
        cls, source: Paths, chosen: dict[str, str], keep: str, unique: FilePath | None, folder: Path
    ) -> "Files":
        inputs, sources, destination = matches_of(source), find_files(source), None
        check_outside_shards(str(folder), inputs, sources)
        if unique is not None:
            path = local_path(unique)
            if unique == STANDARD_STREAM or is_named_as_shard(path):
                raise ValueError(f"Cannot write {unique}: a cluster writes a folder of shards.")
            if path.resolve() == folder.resolve() or path.resolve() in folder.resolve().parents:
                raise ValueError(f"`folder` must lie outside {unique}, which is for shards.")
            destination = Destination(f"{path}{os.sep}", sources, inputs)
        return cls(StreamedDocuments(sources, chosen, score_column(keep)), destination)

    def readers(self, size: int) -> list[list[Delayed]]:
        files = zip(self.documents.shards, self.documents.used, strict=True)
        return [file_readers(read_as_cells, shard, used, size) for shard, used in files]

    def names(self, corpus: StagedCorpus) -> Callable[[Array], Array]:
        shards, have_ids = self.documents.shards, ["id" in used for used in self.documents.used]
        prefixes = [f"{shard.name}:" * (len(shards) > 1) for shard in shards]
        return partial(_names_in_files, corpus, prefixes, have_ids)

    def write(self, corpus: StagedCorpus, outcomes: Outcomes, cut_repeats: int | None) -> None:
        if self.destination is None:
            return
        repeats = None if cut_repeats is None else Repeats(corpus, outcomes, cut_repeats)
        if repeats is not None:
            repeats.find()
        documents, copy = self.documents, partial(_copy, outcomes, repeats)
        spans = pairwise(corpus.partition_starts.tolist())
        with self.destination.drafted_folder() as draft:
            copies = [
                partial(copy, file.shard, used.get("text", ""), *span, draft / file.place)
                for file, used, span in zip(documents.sources, documents.used, spans, strict=True)
            ]
            dask.compute([dask.delayed(each)() for each in copies])
            remove_drafts(draft)
            documents.check_unchanged()


def _copy(
    outcomes: Outcomes,
    repeats: Repeats | None,
    shard: Shard,
    text: str,
    start: int,
    stop: int,
    path: Path,
) -> None:
    kept = outcomes.read(start, stop)["match"] < 0
    selection = Selection(kept, text, repeats.edits(start, stop) if repeats else {})
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        write_shards([(shard, selection)], file, path)


def _names_in_files(
    corpus: StagedCorpus, prefixes: list[str], have_ids: list[bool], rows: Array
) -> Array:
    files = corpus.partition_starts.searchsorted(rows, "right") - 1
    places = (rows - corpus.partition_starts[files]).tolist()
    names = [
        ids_of([cell] if have_ids[file] else None, 1, place, prefixes[file])[0]
        for cell, file, place in zip(corpus.ids(rows), files.tolist(), places, strict=True)
    ]
    return np.array(names, object)
