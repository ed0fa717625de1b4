"""Copy a corpus to shared storage, where any task can read any document by its row."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import dask
import numpy as np
from xxhash import xxh3_64_intdigest

from .._base.arrays import Array
from .._base.types import FilePath
from .._search.ids import as_ids
from ._exchange import Tally, run_starts, run_tasks
from ._partitions import Columns, Document, Source, batched, partitions
from ._parts import read_parts, write_parts

SHARD_SIZE = 32_000_000
# A shard is made of several blocks, so that shards are alike in size whatever the partitions were.
BLOCKS_PER_SHARD = 4


@contextmanager
def working_in(folder: FilePath) -> Iterator[Path]:
    """Claim a new or empty folder for results, and yield a scratch folder inside it."""
    folder = Path(folder).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise FileExistsError(f"{folder} is not empty. Give a new folder, or empty this one.")
    (scratch := folder / "scratch").mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for draft in folder.glob(".kalends-*.tmp"):  # left by workers that died while writing
            draft.unlink(missing_ok=True)


class Block(NamedTuple):
    name: str
    n_documents: int
    n_characters: int
    id_type: str | None


@dataclass(frozen=True)
class StagedCorpus:
    scratch: Path
    blocks: list[str]
    block_starts: Array  # each block's first row, and then the number of rows
    shard_starts: Array  # the same for the shards
    id_type: str | None

    @classmethod
    def write(cls, source: Source, columns: Columns, shard_size: int, scratch: Path) -> Self:
        tasks = [
            dask.delayed(partial(_stage, scratch, shard_size // BLOCKS_PER_SHARD, number))(read)
            for number, read in enumerate(partitions(source, columns, shard_size))
        ]
        blocks = list(chain.from_iterable(dask.compute(*tasks)))
        if not blocks:
            raise ValueError("There are no texts.")
        if len({block.id_type for block in blocks}) > 1:
            raise ValueError("Ids must be all whole numbers or all str.")
        shards = batched(blocks, shard_size, lambda block: block.n_characters + block.n_documents)
        return cls(
            scratch,
            [block.name for block in blocks],
            np.cumsum([0, *(block.n_documents for block in blocks)]),
            np.cumsum([0, *(sum(block.n_documents for block in shard) for shard in shards)]),
            blocks[0].id_type,
        )

    def __len__(self) -> int:
        return int(self.shard_starts[-1])

    @property
    def n_shards(self) -> int:
        return len(self.shard_starts) - 1

    def rows(self, shard: int) -> Array:
        return np.arange(self.shard_starts[shard], self.shard_starts[shard + 1])

    def shards_of(self, rows: Array) -> Array:
        return np.searchsorted(self.shard_starts, rows, "right") - 1

    def texts(self, ascending_rows: Array) -> Iterator[str]:
        return map(_decoded, self._read("texts", ascending_rows))

    def ids(self, ascending_rows: Array) -> Array:
        if self.id_type is None:
            return ascending_rows
        written = map(_decoded, self._read("ids", ascending_rows))
        return as_ids(written if self.id_type == "object" else map(int, written))

    def find_repeats(self, column: str) -> Callable[[int], Array]:
        """A function that gives, for each row of a shard, the first row with the same value."""
        tally = Tally(self.scratch / f"repeated-{column}", self.n_shards)
        run_tasks(self._submit_hashes, self.n_shards, column, tally)
        run_tasks(tally.reply, self.n_shards, np.minimum)
        return partial(self._first_equals, column, tally)

    def _submit_hashes(self, column: str, tally: Tally, shard: int) -> None:
        hashes, firsts = np.unique(self._hashes(column, shard), return_index=True)
        tally.submit(shard, hashes, self.shard_starts[shard] + firsts)

    def _first_equals(self, column: str, tally: Tally, shard: int) -> Array:
        rows = self.rows(shard)
        firsts = tally.results(shard)[
            np.unique(self._hashes(column, shard), return_inverse=True)[1]
        ]
        # Among many millions of values two may share a hash, so the values are compared too.
        repeats = np.flatnonzero(firsts < rows)
        earlier = np.unique(firsts[repeats])
        values = dict(zip(earlier.tolist(), self._read(column, earlier), strict=True))
        for place, value in zip(repeats, self._read(column, rows[repeats]), strict=True):
            if value != values[firsts[place]]:
                firsts[place] = rows[place]
        return firsts

    def _hashes(self, column: str, shard: int) -> Array:
        return np.fromiter(map(xxh3_64_intdigest, self._read(column, self.rows(shard))), np.uint64)

    def _read(self, column: str, ascending_rows: Array) -> Iterator[bytes]:
        blocks = np.searchsorted(self.block_starts, ascending_rows, "right") - 1
        starts = run_starts(blocks)
        places = np.split(ascending_rows - self.block_starts[blocks], starts)[1:]
        for block, within in zip(blocks[starts], places, strict=True):
            yield from read_parts(self.scratch / f"{column}-{self.blocks[block]}", within.tolist())


def _stage(
    scratch: Path, block_size: int, partition: int, read: Callable[[], Iterator[Document]]
) -> list[Block]:
    if not scratch.is_dir():
        raise FileNotFoundError(
            f"A worker cannot see {scratch.parent}. All must share that folder."
        )
    blocks = []
    for number, batch in enumerate(batched(read(), block_size, lambda each: len(each.text))):
        name, id_type = f"{partition}-{number}", None
        texts, given_ids = zip(*batch, strict=True)
        write_parts(scratch / f"texts-{name}", map(_encoded, texts))
        if given_ids[0] is not None:
            ids = as_ids(given_ids)
            write_parts(scratch / f"ids-{name}", map(_encoded, map(str, ids.tolist())))
            id_type = ids.dtype.name
        blocks.append(Block(name, len(texts), sum(map(len, texts)), id_type))
    return blocks


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _decoded(content: bytes) -> str:
    return content.decode(errors="surrogatepass")
