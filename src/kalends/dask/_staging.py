"""Copy a corpus to shared storage, where any task can read any document by its row."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import dask
import numpy as np
from dask.delayed import Delayed
from xxhash import xxh3_64_intdigest

from .._base.arrays import Array
from .._base.types import FilePath
from .._cleaning.scores import as_scores, score_column
from .._copies.census import SCORE
from .._search.ids import as_ids, as_new_ids
from ._exchange import Exchange, Tally, run_starts, run_tasks
from ._files import local_path
from ._partitions import Reader, batched
from ._parts import read_parts, write_parts

SHARD_SIZE = 32_000_000
# A shard is made of several blocks, so that shards are alike in size whatever the partitions were.
BLOCKS_PER_SHARD = 4
# However short a text is, its bands take as much memory as so many characters do.
ROW_SIZE = 200


@contextmanager
def working_in(folder: FilePath) -> Iterator[Path]:
    """Claim a new or empty folder for results, and yield a scratch folder inside it."""
    folder = local_path(folder).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise FileExistsError(f"{folder} is not empty. Give a new folder, or empty this one.")
    (scratch := folder / "scratch").mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        remove_drafts(folder)


def remove_drafts(folder: Path) -> None:
    """Those that workers have left, who died while writing."""
    for draft in folder.rglob(".kalends-*.tmp"):
        draft.unlink(missing_ok=True)


class Block(NamedTuple):
    name: str
    n_documents: int
    size: int
    id_type: str | None


@dataclass(frozen=True)
class StagedCorpus:
    scratch: Path
    blocks: list[str]
    block_starts: Array  # each block's first row, and then the number of rows
    shard_starts: Array  # the same for the shards
    partition_starts: Array  # and for the input's partitions or files
    step_size: int  # of texts that are compared at once, beside as many that they lead to
    id_type: str | None

    @classmethod
    def write(
        cls, partitions: list[list[Delayed]], shard_size: int, scratch: Path, keep: str = "first"
    ) -> Self:
        """Scores are stored too, if `keep` names a column."""
        stage = dask.delayed(partial(_stage, scratch, shard_size // BLOCKS_PER_SHARD, keep))
        tasks = [
            [stage(f"{partition}-{piece}", read) for piece, read in enumerate(readers)]
            for partition, readers in enumerate(partitions)
        ]
        staged = [list(chain.from_iterable(pieces)) for pieces in dask.compute(*tasks)]
        blocks = list(chain.from_iterable(staged))
        if not blocks:
            raise ValueError("There are no texts.")
        if len({block.id_type for block in blocks}) > 1:
            raise ValueError("Ids must be all whole numbers or all str.")
        shards = batched(blocks, shard_size, lambda block: block.size)
        return cls(
            scratch,
            [block.name for block in blocks],
            _starts([block] for block in blocks),
            _starts(shards),
            _starts(staged),
            shard_size // 2 + 1,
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

    def scores(self, ascending_rows: Array) -> Array:
        return np.frombuffer(b"".join(self._read("scores", ascending_rows)), SCORE)

    def exchange(self, name: str, dtype: np.dtype) -> Exchange:
        return Exchange(self.scratch / name, self.n_shards, dtype)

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


def _starts(groups: Iterable[list[Block]]) -> Array:
    return np.cumsum([0, *(sum(block.n_documents for block in group) for group in groups)])


def _stage(scratch: Path, block_size: int, keep: str, piece: str, read: Reader) -> list[Block]:
    if not scratch.is_dir():
        raise FileNotFoundError(
            f"A worker cannot see {scratch.parent}. All must share that folder."
        )
    blocks = []
    batches = batched(read(), block_size, lambda each: len(each.text) + ROW_SIZE)
    for number, batch in enumerate(batches):
        name, id_type = f"{piece}-{number}", None
        texts, given_ids, cells = zip(*batch, strict=True)
        if score_column(keep):
            scores = as_scores(cells, keep)
            write_parts(scratch / f"scores-{name}", map(np.ndarray.tobytes, scores[:, None]))
        write_parts(scratch / f"texts-{name}", map(_encoded, texts))
        if given_ids[0] is not None:
            ids = as_new_ids(given_ids)
            write_parts(scratch / f"ids-{name}", map(_encoded, map(str, ids.tolist())))
            id_type = ids.dtype.name
        blocks.append(
            Block(name, len(texts), sum(map(len, texts)) + ROW_SIZE * len(texts), id_type)
        )
    return blocks


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _decoded(content: bytes) -> str:
    return content.decode(errors="surrogatepass")
