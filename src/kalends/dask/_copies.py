"""Find the copies in a corpus that no one worker can hold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import signature
from itertools import pairwise
from pathlib import Path
from typing import Any

import dask
import dask.array
import numpy as np

from .._base.arrays import Array
from .._base.types import FilePath
from .._copies import find as copies
from .._copies.rules import CopyRules
from .._search.join import check_resemblance
from .._search.sets import ShingleSets
from ._candidates import Candidates
from ._clusters import LINK, Clusters, links_within
from ._exchange import Tally, run_tasks
from ._partitions import Columns, Source, batched
from ._staging import SHARD_SIZE, StagedCorpus, working_in


def find_copies(
    texts: Source,
    folder: FilePath,
    min_similarity: float = 0.7,
    *,
    text: str = "text",
    shard_size: int = SHARD_SIZE,
    **parameters: object,
) -> dask.array.Array:
    """`kalends.find_copies` on the current Dask cluster. This waits until it is done.

    Parameters
    ----------
    texts, text, shard_size
        As in `build_index`.
    folder : str or path
        A new or empty folder for the result, which every worker can reach under this name.
    min_similarity, **parameters
        As in `kalends.find_copies`.

    Returns
    -------
    Dask array of shape (n_texts,)
        Each text's cluster number. It is read from ``clusters.npy`` in `folder`.
    """
    given = signature(copies.find_copies).bind_partial(**parameters)
    given.apply_defaults()
    least = check_resemblance(min_similarity)
    options: dict[str, Any] = given.arguments
    options.update(min_similarity=least, n_jobs=1, progress=False)
    rules = CopyRules.chosen(*(options[name] for name in signature(CopyRules.chosen).parameters))
    with working_in(folder) as scratch:
        corpus = StagedCorpus.write(texts, Columns(text, None), shard_size, scratch)
        search = CopySearch(
            corpus,
            shard_size,
            rules,
            partial(copies.find_copies, **options),
            corpus.find_repeats("texts"),
            Tally(scratch / "frequencies", corpus.n_shards),
            Candidates(corpus, least),
            Clusters(corpus, scratch.with_name("clusters.npy")),
        )
        search.run()
    return _read_lazily(search.clusters.path, corpus.shard_starts.tolist())


@dataclass(frozen=True)
class CopySearch:
    """Exact repeats are linked to their first text and take no further part."""

    corpus: StagedCorpus
    shard_size: int
    rules: CopyRules
    find_copies: Callable[[list[str]], Array]
    first_equals: Callable[[int], Array]
    frequencies: Tally
    candidates: Candidates
    clusters: Clusters

    def run(self) -> None:
        n_shards = self.corpus.n_shards
        run_tasks(self._count_shingles, n_shards)
        run_tasks(self.frequencies.reply, n_shards, np.add)
        run_tasks(self._submit_prefixes, n_shards)
        run_tasks(self.candidates.match, n_shards)
        run_tasks(self._link, n_shards)
        run_tasks(self.clusters.collect, n_shards)
        dask.delayed(self.clusters.sweep)().compute()

    def _count_shingles(self, shard: int) -> None:
        fingerprints = self._sets(self._originals(shard)).fingerprints
        self.frequencies.submit(shard, *np.unique(fingerprints, return_counts=True))

    def _submit_prefixes(self, shard: int) -> None:
        rows = self._originals(shard)
        self.candidates.submit(shard, rows, self._sets(rows), self.frequencies.results(shard))

    def _link(self, shard: int) -> None:
        rows, firsts = self.corpus.rows(shard), self.first_equals(shard)
        repeats = np.rec.fromarrays([rows, firsts], LINK)[firsts < rows]
        # A text without words is a copy of none.
        links = [np.asarray(repeats[self._sets(repeats["later"]).sizes > 0], LINK)]
        candidates = self.candidates.rows(shard)
        own, later = np.split(candidates, [np.searchsorted(candidates, rows[-1], "right")])
        own_texts = list(self.corpus.texts(own))
        if len(own) and not len(later):
            links.append(links_within(own, self.find_copies(own_texts)))
        for batch in batched(self.corpus.texts(later), self.shard_size // 2, len):
            taken, later = np.split(later, [len(batch)])
            links.append(links_within(np.append(own, taken), self.find_copies(own_texts + batch)))
        self.clusters.submit(shard, np.concatenate(links))

    def _originals(self, shard: int) -> Array:
        rows = self.corpus.rows(shard)
        return rows[self.first_equals(shard) == rows]

    def _sets(self, rows: Array) -> ShingleSets:
        texts = self.corpus.texts(rows)
        return self.rules.sets(texts, 1, False)


def _read_lazily(path: Path, starts: list[int]) -> dask.array.Array:
    chunks = [
        dask.array.from_delayed(dask.delayed(_read)(path, start, stop), (stop - start,), np.int64)
        for start, stop in pairwise(starts)
    ]
    return dask.array.concatenate(chunks)


def _read(path: Path, start: int, stop: int) -> Array:
    return np.array(np.load(path, mmap_mode="r")[start:stop])
