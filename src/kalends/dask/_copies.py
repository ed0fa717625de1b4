"""`find_copies`, for a corpus that no one worker can hold."""

from functools import partial
from typing import Any

import dask.array
import numpy as np

from .._base.types import FilePath
from .._cleaning.scores import score_column
from .._copies.copy_rules import CopyRules
from ._chains import plan_bands
from ._clusters import LINK, Clusters, read_numbers
from ._exchange import run_tasks
from ._keeping import drop_copies
from ._outcomes import Outcomes, lazy_array
from ._partitions import Columns, Source, partitions
from ._staging import SHARD_SIZE, StagedCorpus, working_in


def find_copies(
    texts: Source,
    folder: FilePath,
    min_similarity: float = 0.7,
    *,
    keep: str = "longest",
    count_common: bool = False,
    text: str = "text",
    shard_size: int = SHARD_SIZE,
    **parameters: object,
) -> dask.array.Array:
    """`kalends.find_copies` on the current Dask cluster. This waits until it is done.

    A pair exactly at the threshold is found with a chance of 99%, and closer pairs more surely.

    Parameters
    ----------
    texts, text, shard_size
        As in `build_index`.
    folder : str or path
        A new or empty folder for the result, which every worker can reach under this name.
    keep : {"longest", "first", "max:COLUMN", "min:COLUMN"}
        Which copy to keep. The column holds numbers or times.
    min_similarity, count_common, **parameters
        As in `kalends.find_copies`.

    Returns
    -------
    Dask array of shape (n_texts,)
        Each text's cluster number, with a chunk for each of the input's partitions or files. It is
        read from ``clusters.npy`` in `folder`.
    """
    rules = rules_of(min_similarity, parameters)
    plan_bands(rules.least)
    readers = partitions(texts, Columns(text, None, score_column(keep)), shard_size)
    with working_in(folder) as scratch:
        corpus = StagedCorpus.write(readers, shard_size, scratch, keep)
        outcomes = Outcomes(scratch, corpus.shard_starts)
        drop_copies(corpus, rules, keep, count_common, outcomes)
        clusters = Clusters(corpus, scratch.with_name("clusters.npy"), corpus.n_shards)
        run_tasks(_link_to_kept, corpus.n_shards, outcomes, clusters)
        clusters.number()
    return lazy_array(partial(read_numbers, clusters.path), corpus.partition_starts, np.int64)


def rules_of(min_similarity: float, parameters: dict[str, Any]) -> CopyRules:
    """Dask has its own threads and its own progress bars, so those parameters are let pass."""
    given = {name: parameters[name] for name in parameters.keys() - {"n_jobs", "progress"}}
    return CopyRules.chosen(min_similarity, **given)


def _link_to_kept(outcomes: Outcomes, clusters: Clusters, shard: int) -> None:
    rows = clusters.corpus.rows(shard)
    matches = outcomes.read(rows[0], rows[-1] + 1)["match"]
    links = np.rec.fromarrays([np.maximum(rows, matches), np.minimum(rows, matches)], LINK)
    clusters.submit(shard, links[matches >= 0])
