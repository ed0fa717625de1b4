"""`deduplicate`, from shards to shards."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, cast

import dask
import dask.array
import dask.bag
import numpy as np
from dask.typing import DaskCollection

from .._base.arguments import check_count
from .._base.arrays import Array
from .._base.atomic import atomic_write
from .._base.plurals import counted
from .._base.types import FilePath
from .._cleaning.inputs import found_sources, open_others
from .._cleaning.job import Job
from .._cleaning.scores import score_column
from .._cleaning.source_texts import chosen_columns
from .._copies.overlaps import OverlapFinder
from .._results import deduplication as results
from ._chains import plan_bands
from ._copies import rules_of
from ._exchange import run_tasks
from ._files import Paths, local_path, matches_of
from ._keeping import drop_copies, sample_of
from ._outcomes import OUTCOME, Outcomes, lazy_array
from ._partitions import Columns, Document, partitions
from ._rewriting import Files
from ._staging import SHARD_SIZE, StagedCorpus, working_in

# Each of these tasks lists the others anew, and then takes its share of the shards.
OVERLAP_TASKS = 256


@dataclass(frozen=True, eq=False, repr=False)
class Deduplication:
    """Which documents were dropped, and for which text. All but the count is read lazily.

    Attributes
    ----------
    kept : Dask array of shape (n_documents,)
        Whether each was kept, with a chunk for each of the input's partitions or files.
    dropped : Dask bag of dict
        For each dropped document, its ``id``, ``dropped_for``, ``relation`` and ``similarity``.
    n_dropped : int
    """

    kept: dask.array.Array
    dropped: dask.bag.Bag
    n_dropped: int

    def __repr__(self) -> str:
        total = len(self.kept)
        return f"<Deduplication: kept {total - self.n_dropped:,} of {counted(total, 'document')}>"


def deduplicate(
    source: Paths | DaskCollection,
    unique: FilePath | None = None,
    *,
    folder: FilePath,
    others: Paths | None = None,
    others_text: str | None = None,
    min_similarity: float = 0.7,
    keep: str = "longest",
    cut_repeats: int | None = None,
    count_common: bool = False,
    text: str | None = None,
    id: str | None = None,
    shard_size: int = SHARD_SIZE,
    **parameters: object,
) -> Deduplication:
    """`kalends.deduplicate` on the current Dask cluster. This waits until it is done.

    Parameters
    ----------
    source : path, list of paths or Dask collection
        Parquet or JSON Lines files, folders of them, or patterns with ``*``.
    unique : path or None
        A new or empty folder, which gets a copy of each file without its dropped rows. With a Dask
        collection, leave it out and select the rows by the result's `kept`.
    folder : str or path
        Another new or empty folder, for the work and the record of what was dropped.
    others, others_text, min_similarity, keep, cut_repeats, count_common, text, id
        As in `kalends.deduplicate`. The others must fit in a worker's memory.
    shard_size : int
        As in `build_index`.
    **parameters
        The text rules of `kalends.find_copies`.

    Returns
    -------
    Deduplication
    """
    job = Job(rules_of(min_similarity, parameters), keep, cut_repeats, count_common)
    chosen = chosen_columns({"text": text, "id": id})
    shard_size, folder, files = check_count("shard_size", shard_size), local_path(folder), None
    if unique is None and cut_repeats is not None:
        raise ValueError("cut_repeats changes only the files that are written, so give `unique`.")
    if not dask.is_dask_collection(source):
        files = Files.find(cast(Paths, source), chosen, keep, unique, folder)
        readers = files.readers(shard_size)
    elif unique is None:
        columns = Columns(text or "text", id, score_column(keep))
        readers = partitions(cast(DaskCollection, source), columns, shard_size)
    else:
        raise ValueError("Only files can be copied unchanged. Leave out `unique`, and use `kept`.")
    if others is None:
        plan_bands(job.rules.least)
    else:
        with found_sources(matches_of(others)) as (found,):
            tests = open_others(found, chosen, others_text)
            others_texts = list(tests.texts())
        if not others_texts:
            raise ValueError("The others have no texts.")
    with working_in(folder) as scratch:
        corpus = StagedCorpus.write(
            readers, shard_size, scratch, keep if others is None else "first"
        )
        outcomes = Outcomes(folder, corpus.shard_starts)
        names = match_names = corpus.ids if files is None else files.names(corpus)
        if others is None:
            drop_copies(corpus, job.rules, keep, count_common, outcomes)
        else:
            staged = _stage_others(others_texts, tests.ids, scratch / "others")
            _drop_overlaps(corpus, job, staged, outcomes)
            match_names = staged.ids
        counts = run_tasks(_report, corpus.n_shards, corpus, outcomes, names, match_names)
        if files is not None:
            files.write(corpus, outcomes, cut_repeats)
    matches = lazy_array(outcomes.read, corpus.partition_starts, OUTCOME)["match"]
    reports = [_report_path(folder, shard) for shard in range(corpus.n_shards)]
    dropped = dask.bag.from_sequence(reports, partition_size=1).map(_read_report).flatten()
    return Deduplication(matches < 0, dropped, sum(counts))


def _stage_others(texts: list[str], ids: list[str], scratch: Path) -> StagedCorpus:
    scratch.mkdir()
    documents = partial(map, Document, texts, ids, repeat(None))
    return StagedCorpus.write([[dask.delayed(documents)]], SHARD_SIZE, scratch)


def _drop_overlaps(
    corpus: StagedCorpus, job: Job, others: StagedCorpus, outcomes: Outcomes
) -> None:
    sample = None if job.count_common else sample_of(corpus)
    n_tasks = min(corpus.n_shards, OVERLAP_TASKS)

    def find(task: int) -> None:
        finder = OverlapFinder(list(others.texts(np.arange(len(others)))), job.rules, sample, 1)
        for shard in range(task, corpus.n_shards, n_tasks):
            outcomes.write(shard, *finder.find(corpus.texts(corpus.rows(shard)), 1, False))

    run_tasks(find, n_tasks)


def _report(
    corpus: StagedCorpus,
    outcomes: Outcomes,
    names: Callable[[Array], Array],
    match_names: Callable[[Array], Array],
    shard: int,
) -> int:
    """Write a line for each of the shard's dropped documents, and count them."""
    rows = corpus.rows(shard)
    found = outcomes.read(rows[0], rows[-1] + 1)
    rows, found = rows[found["match"] >= 0], found[found["match"] >= 0]
    matches, places = np.unique(found["match"], return_inverse=True)
    columns = results.Deduplication(
        names(rows).tolist(),
        places,
        found["similarity"],
        found["contained"],
        np.zeros(len(rows), int),
        match_names(matches).tolist(),
        0,
    ).to_columns()
    with atomic_write(_report_path(outcomes.folder, shard)) as file:
        for cells in zip(*columns.values(), strict=True):
            file.write(json.dumps(dict(zip(columns, cells, strict=True))).encode() + b"\n")
    return len(rows)


def _report_path(folder: Path, shard: int) -> Path:
    return folder / f"dropped-{shard}.jsonl"


def _read_report(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_bytes().splitlines()))
