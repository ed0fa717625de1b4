"""Read a corpus in partitions, on the workers."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from glob import glob
from itertools import count, repeat
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, cast

import dask
import fsspec
from dask.delayed import Delayed
from dask.typing import DaskCollection
from dask.utils import natural_sort_key
from fsspec.utils import infer_compression

from .._base.checks import MAX_TEXT_LENGTH, as_texts, check_count
from .._base.extras import import_extra
from .._base.types import FilePath, Texts

Source: TypeAlias = FilePath | Sequence[os.PathLike[str]] | Texts | DaskCollection

PARQUET_ENDINGS, JSON_LINES_ENDINGS = {".parquet", ".pq"}, {".jsonl", ".ndjson", ".json"}
ENDINGS = PARQUET_ENDINGS | JSON_LINES_ENDINGS
PARQUET_BATCH_ROWS, PARQUET_BUFFER_BYTES = 256, 1 << 20


class Document(NamedTuple):
    text: str
    id: Any


@dataclass(frozen=True)
class Columns:
    text: str
    id: str | None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for name in (self.text, self.id) if name is not None))

    def check(self, present: Iterable[Any], place: str) -> None:
        present = list(present)
        for name in self.names:
            if name not in present:
                raise ValueError(f"{place} has no column {name!r}, only {present!r:.200}.")

    def document(self, record: Any, place: str) -> Document:
        """From a text, or from a mapping of column names to values."""
        if isinstance(record, Mapping):
            self.check(record, place)
            text, key = record[self.text], None if self.id is None else record[self.id]
        elif self.id is None:
            text, key = record, None
        else:
            raise ValueError(f"{place} has no columns to take the id {self.id!r} from.")
        if not isinstance(text, str):
            found = "missing" if text is None else f"{text!r:.40} ({type(text).__name__})"
            raise TypeError(f'{place}: the text is {found}, not a str. Drop it, or give "" for it.')
        if len(text) > MAX_TEXT_LENGTH:
            raise ValueError(f"{place} has more than {MAX_TEXT_LENGTH:,} characters. Split it.")
        if self.id is not None and key is None:
            raise ValueError(f"{place}: the id is missing.")
        return Document(text, key)


def partitions(source: Source, columns: Columns, size: int) -> list[Delayed]:
    """Functions, still to be computed, that each yield one partition's documents.

    Files and lists are cut into partitions of about `size` bytes or characters.
    """
    size = check_count("shard_size", size)
    if dask.is_dask_collection(source):
        if getattr(source, "ndim", 1) == 2:
            columns.check(cast(Any, source).columns, "The data frame")
            source = cast(Any, source)[columns.names]
        parts = cast(Any, source).to_delayed()
        return [dask.delayed(partial(_held, columns, n))(part) for n, part in enumerate(parts)]
    if isinstance(source, str | os.PathLike):
        readers = [each for path in _files(source) for each in _file_readers(path, columns, size)]
    elif isinstance(source, Sequence) and source and isinstance(source[0], os.PathLike):
        return [each for path in source for each in partitions(path, columns, size)]
    else:
        texts = as_texts(source)
        if texts and os.path.isfile(texts[0]) and _ending(Path(texts[0])) in ENDINGS:  # noqa: PTH113
            raise TypeError(f"A list of str holds texts. For files, write Path({texts[0]!r}).")
        batches = batched(texts, size, len)
        readers = [_held(columns, number, batch) for number, batch in enumerate(batches)]
    return [dask.delayed(reader, traverse=False) for reader in readers]


def batched(items: Iterable[Any], size: int, measure: Callable[[Any], int]) -> Iterator[list[Any]]:
    """Successive items whose measures add up to at most `size`; a larger item comes alone."""
    batch: list[Any] = []
    total = 0
    for item in items:
        # The 1 bounds a batch of empty texts.
        if (total := total + measure(item) + 1) > size and batch:
            yield batch
            batch, total = [], measure(item) + 1
        batch.append(item)
    if batch:
        yield batch


def _held(columns: Columns, number: int, records: Any) -> partial[Iterator[Document]]:
    if getattr(records, "ndim", 1) == 2:
        records = records.to_dict("records")
    return partial(_read_held, columns, number, list(records))


def _read_held(columns: Columns, number: int, records: list[Any]) -> Iterator[Document]:
    for row, record in enumerate(records):
        yield columns.document(record, f"Partition {number}, row {row}")


def _files(pattern: FilePath) -> list[Path]:
    path = Path(pattern)
    if os.path.isfile(path):  # noqa: PTH113  Path.is_file raises if a text was given by mistake.
        return [path.resolve()]
    if os.path.isdir(path):  # noqa: PTH112
        # Spark and others keep their own notes beside the data, under names that start so.
        found = [
            file
            for file in path.rglob("*")
            if _ending(file) in ENDINGS
            and not any(name.startswith((".", "_")) for name in file.relative_to(path).parts)
        ]
    else:
        found = list(map(Path, glob(str(path), recursive=True)))  # noqa: PTH207
    if not (found := [file for file in found if file.is_file()]):
        raise FileNotFoundError(
            f"There are no Parquet or JSON Lines files at {str(pattern)!r:.200}. "
            "If that is a text, put it in a list."
        )
    return [file.resolve() for file in sorted(found, key=lambda file: natural_sort_key(str(file)))]


def _ending(path: Path) -> str:
    return (Path(path.stem) if infer_compression(path.name) else path).suffix.lower()


def _file_readers(path: Path, columns: Columns, size: int) -> list[partial[Iterator[Document]]]:
    if _ending(path) in PARQUET_ENDINGS:
        with _open_parquet(path) as file:
            columns.check(file.schema_arrow.names, str(path))
            groups = [(n, file.metadata.row_group(n)) for n in range(file.num_row_groups)]
        readers, first_row = [], 1
        for batch in batched(groups, size, lambda group: group[1].total_byte_size):
            readers.append(partial(_read_parquet, path, columns, [n for n, _ in batch], first_row))
            first_row += sum(group.num_rows for _, group in batch)
        return readers
    if _ending(path) not in JSON_LINES_ENDINGS:
        raise ValueError(f"{path} is not named as a Parquet or JSON Lines file is.")
    if infer_compression(path.name):
        return [partial(_read_json_lines, path, columns, 0, None)]
    starts = range(0, path.stat().st_size, size)
    return [partial(_read_json_lines, path, columns, start, start + size) for start in starts]


def _open_parquet(path: Path) -> Any:
    parquet = import_extra("pyarrow.parquet", "Parquet files")
    try:
        return parquet.ParquetFile(path, buffer_size=PARQUET_BUFFER_BYTES, pre_buffer=False)
    except ValueError as error:
        raise ValueError(f"{path} cannot be read as Parquet: {error}") from error


def _read_parquet(
    path: Path, columns: Columns, groups: list[int], first_row: int
) -> Iterator[Document]:
    places = map("{}, row {}".format, repeat(path), count(first_row))
    with _open_parquet(path) as file:
        for batch in file.iter_batches(PARQUET_BATCH_ROWS, groups, columns.names, False):
            yield from map(columns.document, batch.to_pylist(), places)


def _read_json_lines(
    path: Path, columns: Columns, start: int, stop: int | None
) -> Iterator[Document]:
    """The lines that begin from byte `start` to just before `stop`."""
    compression = fsspec.compression.compr[infer_compression(path.name)]
    with path.open("rb") as stored, compression(stored, mode="rb") as file:
        if start:
            start = file.seek(start - 1) + len(file.readline())
        while (stop is None or start < stop) and (line := file.readline()):
            place = f"{path}, the line at byte {start}"
            start += len(line)
            if line.isspace():
                continue
            try:
                record = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{place} is not valid JSON in UTF-8 ({error}).") from None
            if not isinstance(record, dict):
                raise ValueError(f"{place} is not a JSON object with named fields.")
            yield columns.document(record, place)
