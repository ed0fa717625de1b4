"""Join linked documents into clusters, one shard at a time.

A link is kept by the shard of its later document. Going from the last shard to the first, each
joins what its links connect, and passes what that says about earlier documents on to their shards.
Going back, every document then finds its parent already numbered.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import dask
import numpy as np

from .._base.arrays import Array
from .._base.atomic import atomic_write
from .._search.clusters import link
from ._exchange import Exchange, run_starts, run_tasks
from ._staging import StagedCorpus

LINK = np.dtype([("later", "<i8"), ("earlier", "<i8")])
NUMBER = np.dtype("<i8")


def links_within(ascending_rows: Array, clusters: Array) -> Array:
    """A link from each row to the first of its cluster."""
    _, firsts, places = np.unique(clusters, return_index=True, return_inverse=True)
    links = np.rec.fromarrays([ascending_rows, ascending_rows[firsts][places]], LINK)
    return np.asarray(links[links["later"] != links["earlier"]], LINK)


@dataclass(frozen=True)
class Clusters:
    corpus: StagedCorpus
    path: Path  # of the NumPy file that gets each document's cluster number
    n_senders: int

    def submit(self, sender: int, links: Array) -> None:
        """Both ends' shards hear of a link."""
        ends = self.corpus.shards_of(links["later"]), self.corpus.shards_of(links["earlier"])
        self._links.scatter(sender, np.tile(links, 2), np.concatenate(ends))

    def number(self) -> None:
        run_tasks(self._collect, self.corpus.n_shards)
        dask.delayed(self._sweep)().compute()

    def linked_rows(self, shard: int) -> Array:
        """The shard's rows that are not alone in their clusters, ascending."""
        rows = np.unique(np.fromfile(self._collected(shard), NUMBER))
        return rows[self.corpus.shards_of(rows) == shard]

    def _collect(self, shard: int) -> None:
        with atomic_write(self._collected(shard)) as file:
            file.writelines(links.tobytes() for links in self._links.receive(shard))

    def _sweep(self) -> None:
        # The sweep appends to its files, so one that is run again must start with new ones.
        folder = Path(tempfile.mkdtemp(dir=self.corpus.scratch))
        files = [folder / str(shard) for shard in range(self.corpus.n_shards)]
        for shard, path in enumerate(files):
            links = np.fromfile(self._collected(shard), LINK)
            links[self.corpus.shards_of(links["later"]) == shard].tofile(path)
        for shard in reversed(range(len(files))):
            self._join(shard, files)
        header = {"descr": NUMBER.str, "fortran_order": False, "shape": (len(self.corpus),)}
        with atomic_write(self.path) as out, Path(out.name).open("rb", buffering=0) as written:
            np.lib.format.write_array_header_1_0(out, header)
            start, n_clusters = out.tell(), 0
            for shard, path in enumerate(files):
                links = np.fromfile(path, LINK)
                numbers = _numbered(self.corpus.rows(shard), links, n_clusters, written, start)
                n_clusters += len(numbers) - len(links)
                out.write(numbers.astype(NUMBER).tobytes())
                out.flush()

    def _join(self, shard: int, files: list[Path]) -> None:
        """Leave in the shard's file one link for each of its documents that has a parent."""
        links = np.fromfile(files[shard], LINK)
        files[shard].write_bytes(b"")
        rows, places = np.unique([links["later"], links["earlier"]], return_inverse=True)
        laters, earliers = places.reshape(2, len(links))
        links = links_within(rows, link(laters, earliers, len(rows)))
        keepers = self.corpus.shards_of(links["later"])
        starts = run_starts(keepers)
        for keeper, part in zip(keepers[starts], np.split(links, starts)[1:], strict=True):
            with files[keeper].open("ab") as file:
                file.write(part.tobytes())

    def _collected(self, shard: int) -> Path:
        return self.corpus.scratch / f"collected-{self.path.stem}-{shard}"

    @property
    def _links(self) -> Exchange:
        stem = self.corpus.scratch / f"links-of-{self.path.stem}"
        return Exchange(stem, self.corpus.n_shards, LINK, self.n_senders)


def read_numbers(path: Path, start: int, stop: int) -> Array:
    return np.array(np.load(path, mmap_mode="r")[start:stop])


def _numbered(rows: Array, links: Array, n_clusters: int, written: BinaryIO, start: int) -> Array:
    """The clusters of a shard's rows. Those of all earlier rows are in `written`, from `start`."""
    children = links["later"] - rows[0]
    is_first = np.ones(len(rows), bool)
    is_first[children] = False
    numbers = n_clusters + np.cumsum(is_first) - 1

    def number_of(row: int) -> int:
        if row >= rows[0]:
            return numbers[row - rows[0]]
        written.seek(start + row * NUMBER.itemsize)
        return int.from_bytes(written.read(NUMBER.itemsize), "little")

    parents, places = np.unique(links["earlier"], return_inverse=True)
    numbers[children] = np.fromiter(map(number_of, parents.tolist()), np.int64)[places]
    return numbers
