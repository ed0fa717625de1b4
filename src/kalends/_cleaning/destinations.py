"""Where the kept rows go: a file, a folder of shards, or standard output."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import BinaryIO

import numpy as np

from .._base.arrays import Array
from .._base.atomic import atomic_write
from .._base.parallel import map_ordered
from .._io.compression import format_of, is_compressed
from .._io.document_table import as_unique_table
from .._io.formats import TABLE_SUFFIXES
from .._io.outputs import check_output
from .._io.result_tables import check_results_path, write_results
from .._io.shards.finding import STANDARD_STREAM, Source
from .._io.shards.writing import JSON, PARQUET, check_writable, write_shards
from .source_texts import Documents, Edits, HeldDocuments

_OF_ROWS = (*TABLE_SUFFIXES, *JSON, *PARQUET)


@dataclass(frozen=True)
class Destination:
    """Making one refuses a place that must not be written, or that could not hold the rows."""

    typed: str
    sources: Sequence[Source]
    inputs: Sequence[str]
    standard_output: BinaryIO | None = None
    other_outputs: Iterable[str] = ()

    def __post_init__(self) -> None:
        if self.is_folder:
            self._check_folder()
        elif self._is_stream and not (self._shards or self._has_own_format):
            raise ValueError(
                "Standard output takes the rows of one table, or of JSON Lines or Parquet shards; "
                "for this corpus, name a file."
            )
        elif not self._is_stream:
            check = check_output if self._shards or self._has_own_format else check_results_path
            check(self.typed, self.inputs, other_outputs=self.other_outputs)
        if self._shards and not self.is_folder:
            check_writable([each.shard for each in self.sources if each.shard], self._name)
        if not self._is_stream:
            check_outside_shards(self.typed, self.inputs, self.sources)

    @property
    def is_folder(self) -> bool:
        path = Path(self.typed)
        named_so = self.typed.endswith(("/", os.sep)) or not path.suffix
        return not self._is_stream and (named_so or path.is_dir())

    @property
    def _is_stream(self) -> bool:
        return self.typed == STANDARD_STREAM

    @property
    def _name(self) -> PurePath:
        """Standard output has the format of the input, and no compression."""
        return PurePath(
            "stdout" + format_of(self.sources[0].path) if self._is_stream else self.typed
        )

    @property
    def _shards(self) -> bool:
        return all(source.shard for source in self.sources)

    @property
    def _has_own_format(self) -> bool:
        """Whether it is a file of the same kind as the one table that is read."""
        path, ending = self.sources[0].path, format_of(self._name)
        is_packed_workbook = ending.startswith(".xls") and is_compressed(self._name)
        is_alike = len(self.sources) == 1 and ending == format_of(path) and not is_packed_workbook
        return is_alike and _is_table(path)

    def _check_folder(self) -> None:
        folder = Path(self.typed)
        if others := [source.path for source in self.sources if not _is_table(source.path)]:
            raise ValueError(
                f"Cannot write {folder}: {others[0]} has no shards to copy. "
                "For other documents, name a .csv, .xlsx, .jsonl or .parquet file."
            )
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise ValueError(f"Cannot write {folder}: it must be a new or empty folder.")
        if any(folder.resolve() in Path(other).resolve().parents for other in self.other_outputs):
            raise ValueError(f"Cannot write another output into {folder}, which is for shards.")
        if not folder.resolve().parent.is_dir():
            raise FileNotFoundError(f"Cannot write {folder}: the folder above it does not exist.")
        if len({source.place for source in self.sources}) < len(self.sources):
            raise ValueError(
                f"Cannot write {folder}: two shards have the same name. "
                "Read the folder above them, or write one file."
            )

    def write(
        self, documents: Documents, kept: Array, edits: Edits, sizes: Array, n_jobs: int | None
    ) -> None:
        """All or nothing, except to a stream. `sizes` has the size of each row's cluster."""
        if self.is_folder:
            self._write_folder(documents, kept, edits, n_jobs)
        elif self._shards or self._has_own_format:
            selections = documents.selections(kept, edits)
            with self._opened() as file:
                if self._shards:
                    shards = [source.shard for source in self.sources if source.shard]
                    write_shards(list(zip(shards, selections, strict=True)), file, self._name)
                else:
                    documents.copy(0, selections[0], file, self._name)
                documents.check_unchanged()
        else:
            assert isinstance(documents, HeldDocuments)
            texts = [edits.get(row, str)(text) for row, text in enumerate(documents.texts())]
            corpus = replace(documents.corpus, texts=texts).select(np.flatnonzero(kept))
            table = as_unique_table(corpus, sizes[kept].tolist())
            write_results(self.typed, *table, inputs=self.inputs)

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        if self._is_stream:
            assert self.standard_output is not None
            yield self.standard_output
            self.standard_output.flush()
        else:
            with atomic_write(self.typed) as file:
                yield file

    @contextmanager
    def drafted_folder(self) -> Iterator[Path]:
        """Yield a folder that takes this one's place once it is complete."""
        folder = Path(self.typed).resolve()
        with tempfile.TemporaryDirectory(".tmp", ".kalends-", folder.parent) as scratch:
            yield (draft := Path(scratch, folder.name))
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)

    def _write_folder(
        self, documents: Documents, kept: Array, edits: Edits, n_jobs: int | None
    ) -> None:
        with self.drafted_folder() as draft:
            selections = documents.selections(kept, edits)

            def write_one(number: int) -> None:
                path = draft / self.sources[number].place
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_write(path) as file:
                    documents.copy(number, selections[number], file, path)

            # Reading a table that is not streamed changes settings of the whole process.
            list(map_ordered(write_one, range(len(selections)), n_jobs if self._shards else 1))
            documents.check_unchanged()


def check_outside_shards(path: str, inputs: Sequence[str], sources: Sequence[Source]) -> None:
    """What is written into a folder of shards would be read as part of it the next time."""
    whole = {source.path.resolve() for source in sources}
    for folder in (Path(name).resolve() for name in inputs):
        if folder not in whole and folder in Path(path).resolve().parents:
            raise ValueError(f"Cannot write {path}: it would count as part of the input {folder}.")


def _is_table(path: Path) -> bool:
    return format_of(path) in _OF_ROWS and not path.is_dir()
