"""Read a corpus in partitions, on the workers."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, repeat
from typing import Any, NamedTuple, TypeAlias, cast

import dask
from dask.delayed import Delayed
from dask.typing import DaskCollection

from .._base.arguments import MAX_TEXT_LENGTH, as_texts, check_count
from .._base.types import FilePath, Texts
from .._cleaning.source_texts import columns_of, texts_of
from .._io.shards.shard import Shard
from .._io.table import cell_texts
from ._files import find_files, names_files, pieces

Source: TypeAlias = FilePath | Sequence[os.PathLike[str]] | Texts | DaskCollection


class Document(NamedTuple):
    text: str
    id: Any
    score: Any


Reader: TypeAlias = Callable[[], Iterator[Document]]


@dataclass(frozen=True)
class Columns:
    text: str
    id: str | None = None
    score: str | None = None

    @property
    def by_role(self) -> dict[str, str]:
        return {role: name for role, name in vars(self).items() if name is not None}

    def check(self, present: Iterable[Any], place: str) -> None:
        present = list(present)
        for name in self.by_role.values():
            if name not in present:
                raise ValueError(f"{place} has no column {name!r}, only {present!r:.200}.")

    def document(self, record: Any, place: str) -> Document:
        """From a text, or from a mapping of column names to values."""
        if isinstance(record, Mapping):
            self.check(record, place)
            text, key, score = (name and record[name] for name in vars(self).values())
        elif name := self.id or self.score:
            raise ValueError(f"{place} has no columns to take {name!r} from.")
        else:
            text, key, score = record, None, None
        if not isinstance(text, str):
            found = "missing" if text is None else f"{text!r:.40} ({type(text).__name__})"
            raise TypeError(f'{place}: the text is {found}, not a str. Drop it, or give "" for it.')
        if len(text) > MAX_TEXT_LENGTH:
            raise ValueError(f"{place} has more than {MAX_TEXT_LENGTH:,} characters. Split it.")
        if self.id is not None and key is None:
            raise ValueError(f"{place}: the id is missing.")
        return Document(text, key, score)


def partitions(source: Source, columns: Columns, size: int) -> list[list[Delayed]]:
    """For each file or partition, the readers of its pieces, still to be computed.

    Files and lists are cut into pieces of about `size` bytes or characters.
    """
    size = check_count("shard_size", size)
    if dask.is_dask_collection(source):
        if getattr(source, "ndim", 1) == 2:
            columns.check(cast(Any, source).columns, "The data frame")
            source = cast(Any, source)[list(dict.fromkeys(columns.by_role.values()))]
        parts = _delayed_partitions(source)
        return [[dask.delayed(partial(_held, columns, n))(part)] for n, part in enumerate(parts)]
    lists_files = isinstance(source, Sequence) and source and isinstance(source[0], os.PathLike)
    if not (lists_files or isinstance(source, str | os.PathLike)):
        texts = as_texts(source)
        if texts and all(map(names_files, texts)):
            raise TypeError(f"A list of str holds texts. For files, write Path({texts[0]!r}).")
        batches = enumerate(batched(texts, size, len))
        return [[dask.delayed(_held(columns, n, batch), traverse=False)] for n, batch in batches]
    shards = [file.shard for file in find_files(cast(Any, source)) if file.shard]
    chosen = {role: name for role, name in columns.by_role.items() if role != "score"}
    readers = []
    for shard in shards:
        used = columns_of(shard, chosen, columns.score)
        used = {role: name for role, name in used.items() if role in columns.by_role}
        readers.append(file_readers(_read_strictly, shard, used, size))
    return readers


def _delayed_partitions(collection: Any) -> list[Delayed]:
    """One for each partition that the user sees, so that results line up with the collection."""
    if not hasattr(collection, "simplify"):
        return list(collection.to_delayed())
    # Optimising a data frame fully would join small files. This only drops the unused columns.
    return list(collection.simplify().to_delayed(optimize_graph=False))


def file_readers(
    read: Callable[..., Iterator[Document]], shard: Shard, used: dict[str, str], size: int
) -> list[Delayed]:
    """`used` has the file's columns by their roles, and is empty if the file is."""
    parts = pieces(shard, size) if used else ()
    return [dask.delayed(partial(read, piece, used), traverse=False) for piece in parts]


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


def _held(columns: Columns, number: int, records: Any) -> Reader:
    if getattr(records, "ndim", 1) == 2:
        records = records.astype(object).where(records.notna(), None).to_dict("records")
    return partial(_read_held, columns, number, list(records))


def _read_held(columns: Columns, number: int, records: list[Any]) -> Iterator[Document]:
    for row, record in enumerate(records):
        yield columns.document(record, f"Partition {number}, row {row}")


def _read_strictly(shard: Shard, used: dict[str, str]) -> Iterator[Document]:
    columns, names = Columns(**used), list(used.values())
    places = map("{}, row {}".format, repeat(shard.name), count(getattr(shard, "n_before", 0) + 1))
    for batch in shard.batches(names):
        records = (dict(zip(names, cells, strict=True)) for cells in zip(*batch, strict=True))
        yield from map(columns.document, records, places)


def read_as_cells(shard: Shard, used: dict[str, str]) -> Iterator[Document]:
    """As `kalends.deduplicate` reads: texts and ids become str, and empty if missing."""
    n_before = getattr(shard, "n_before", 0)
    for batch in shard.batches(list(used.values())):
        cells = dict(zip(used, batch, strict=True))
        texts = texts_of(cells["text"], shard, used["text"], n_before)
        nothing = [None] * len(texts)
        yield from map(
            Document, texts, cell_texts(cells.get("id", nothing)), cells.get("score", nothing)
        )
        n_before += len(texts)
