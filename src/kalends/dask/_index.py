"""An index in shards."""

import json
from collections.abc import Callable
from functools import partial, reduce
from itertools import chain
from pathlib import Path
from typing import Any

import dask
import dask.array
import numpy as np
from dask.delayed import Delayed

from .._base.arguments import check_count
from .._base.atomic import atomic_write
from .._base.types import FilePath
from .._search.approximate import LshSettings
from .._search.neighbor_index import NeighborIndex
from .._storage import load
from .._storage.container import read_checksum
from .._text.shingle_rules import ShingleRules
from ._exchange import Tally, merged_lazily, run_tasks
from ._files import local_path
from ._frequencies import FrequencyTable, Shingled, distinct_shingles
from ._partitions import Columns, Reader, Source, partitions
from ._shards import Neighbors, WeightedQueries, fit_shard, measure_of, merged, search_shard
from ._staging import SHARD_SIZE, StagedCorpus, working_in

MANIFEST, SETTINGS = "shards.json", "settings.kalends"
# A query of few partitions is spread over about this many tasks, by dividing the shards among them.
SEARCH_TASKS = 1024


def build_index(
    texts: Source,
    folder: FilePath,
    *,
    text: str = "text",
    id: str | None = None,
    shard_size: int = SHARD_SIZE,
    **parameters: object,
) -> "ShardedIndex":
    """Index a corpus in shards, on the current Dask cluster. This waits until it is done.

    Parameters
    ----------
    texts : path, list of Path, Dask collection or sequence of str
        A path names a Parquet or JSON Lines file, a folder of them, or a pattern with ``*``.
    folder : str or path
        A new or empty folder for the index, which every worker can reach under this name.
    text, id : str
        The columns of the texts and of their ids. Without `id`, documents are numbered from 0.
    shard_size : int
        The most characters in a shard. It sets the memory that a task needs.
    **parameters
        Those of `NeighborIndex`. Search is always exact.
    """
    given: dict[str, Any] = {"method": "exact", **parameters, "n_jobs": 1, "progress": False}
    settings = NeighborIndex(**given)
    if settings.method != "exact":
        raise ValueError("Shards are always searched exactly. Leave `method` out.")
    # These refuse wrong parameters before the corpus is read.
    ShingleRules.of(settings), LshSettings.of(settings), measure_of(settings)
    readers = partitions(texts, Columns(text, id), shard_size)
    with working_in(folder) as scratch:
        corpus = StagedCorpus.write(readers, shard_size, scratch)
        n_shards, tally = corpus.n_shards, Tally(scratch / "frequencies", corpus.n_shards)
        if id is not None:
            run_tasks(_check_ids, n_shards, corpus, corpus.find_repeats("ids"))
        if settings.idf:
            run_tasks(_count_shingles, n_shards, corpus, settings, tally)
            run_tasks(FrequencyTable(scratch.parent, n_shards).write, n_shards, tally)
        checksums = run_tasks(_build_shard, n_shards, corpus, settings, tally)
    settings.save(scratch.with_name(SETTINGS))
    manifest = {
        "n_documents": len(corpus),
        "id_type": corpus.id_type or "int64",
        "shard_size": int(shard_size),
        "checksums": checksums,
    }
    # It is written last, so that an unfinished index cannot be opened.
    with atomic_write(scratch.with_name(MANIFEST)) as file:
        file.write(json.dumps(manifest, indent=1).encode())
    return ShardedIndex(folder, **{name: f for name, f in given.items() if callable(f)})


class ShardedIndex:
    """Open an index that `build_index` wrote. Its length is its number of documents.

    Parameters
    ----------
    folder : str or path
        Every worker must reach it under this name.
    **functions : callable
        Your own functions, as `kalends.load` takes them.
    """

    def __init__(self, folder: FilePath, **functions: Callable[..., object]) -> None:
        self._folder, self._functions = local_path(folder).resolve(), functions
        if not (self._folder / MANIFEST).is_file():
            raise FileNotFoundError(f"{folder} holds no finished index: it has no {MANIFEST}.")
        self._manifest = json.loads((self._folder / MANIFEST).read_bytes())
        self._settings = load(self._folder / SETTINGS, **functions)

    def __len__(self) -> int:
        return self._manifest["n_documents"]

    @property
    def n_shards(self) -> int:
        """The number of shards."""
        return len(self._manifest["checksums"])

    def kneighbors(
        self, queries: Source, n_neighbors: int | None = None, *, text: str = "text"
    ) -> tuple[dask.array.Array, dask.array.Array]:
        """Each query's nearest documents, lazily, as `NeighborIndex.kneighbors` gives them.

        Parameters
        ----------
        queries : path, list of Path, Dask collection or sequence of str
            As `build_index` takes its texts.
        n_neighbors : int or None
            By default the index's own.
        text : str
            The column of the queries' texts.

        Returns
        -------
        distances, ids : Dask array of shape (n_queries, n_neighbors)
            Compute them together, as in ``dask.compute(distances, ids)``, to search only once.
        """
        wanted = self._settings.n_neighbors if n_neighbors is None else n_neighbors
        if (wanted := check_count("n_neighbors", wanted)) > len(self):
            raise ValueError(f"n_neighbors is {wanted:,}, but there are {len(self):,} documents.")
        # A task holds its queries as well as a shard.
        readers = partitions(queries, Columns(text), self._manifest["shard_size"] // 4 + 1)
        if not (parts := list(chain.from_iterable(readers))):
            return dask.array.empty((0, wanted)), dask.array.empty((0, wanted), dtype=self._id_type)
        n_groups = min(self.n_shards, -(-SEARCH_TASKS // len(parts)))
        groups = np.array_split(np.arange(self.n_shards), n_groups)
        searches = [dask.delayed(partial(self._search, wanted, group)) for group in groups]
        answers = [
            merged_lazily(partial(merged, wanted), [search(encoded) for search in searches])
            for encoded in map(dask.delayed(self._encode), parts)
        ]
        return (
            _stacked([answer[0] for answer in answers], wanted, "float64"),
            _stacked([answer[1] for answer in answers], wanted, self._id_type),
        )

    @property
    def _id_type(self) -> str:
        return self._manifest["id_type"]

    def _encode(self, read: Reader) -> WeightedQueries:
        texts = Shingled.of((each.text for each in read()), ShingleRules.of(self._settings))
        if not self._settings.idf:
            return WeightedQueries(texts, None)
        frequencies = FrequencyTable(self._folder, self.n_shards).look_up(texts.fingerprints)
        return WeightedQueries(
            texts, measure_of(self._settings).idf_weights(frequencies, len(self))
        )

    def _search(self, wanted: int, shards: np.ndarray, queries: WeightedQueries) -> Neighbors:
        answers = (search_shard(self._open(shard), queries, wanted) for shard in shards)
        return reduce(lambda *pair: merged(wanted, pair), answers)

    def _open(self, shard: int) -> NeighborIndex:
        # No shard is kept open, since Dask counts mapped pages against a worker's memory limit.
        path = _shard_path(self._folder, shard)
        if read_checksum(path).hex() != self._manifest["checksums"][shard]:
            raise ValueError(f"{path} is not the shard that was built. Was the index built again?")
        return load(path, **self._functions)


def _shard_path(folder: Path, shard: int) -> Path:
    return folder / f"shard-{shard}.kalends"


def _check_ids(corpus: StagedCorpus, first_equals: Callable[[int], np.ndarray], shard: int) -> None:
    rows = corpus.rows(shard)
    if len(repeats := rows[first_equals(shard) < rows]):
        raise ValueError(f"The id {corpus.ids(repeats[:1]).tolist()[0]!r} is given twice.")


def _count_shingles(
    corpus: StagedCorpus, settings: NeighborIndex, tally: Tally, shard: int
) -> None:
    texts = corpus.texts(corpus.rows(shard))
    tally.submit(shard, *distinct_shingles(texts, ShingleRules.of(settings)))


def _build_shard(corpus: StagedCorpus, settings: NeighborIndex, tally: Tally, shard: int) -> str:
    rows, weighted = corpus.rows(shard), None
    if settings.idf:
        weights = measure_of(settings).idf_weights(tally.results(shard), len(corpus))
        weighted = tally.keys(shard), weights
    path = _shard_path(corpus.scratch.parent, shard)
    fit_shard(settings, list(corpus.texts(rows)), corpus.ids(rows), weighted).save(path)
    return read_checksum(path).hex()


def _stacked(parts: list[Delayed], n_columns: int, dtype: str) -> dask.array.Array:
    chunks = [dask.array.from_delayed(part, (np.nan, n_columns), dtype) for part in parts]
    return dask.array.concatenate(chunks)
