"""`kalends neighbors`."""

from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from .._base.labels import as_groups
from .._search.delta import DELTAS
from .._search.index import NeighborIndex
from .corpora import input_paths, read, read_more, rows_named
from .delta_neighbors import nearest_by_delta
from .files import Outputs, load_model, refuse_with_model


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    of: Sequence[str],
    queries: str | None,
    count: int,
    group: str | None,
    save: str | None,
    model: str | None,
    similarity: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    if model is not None:
        refuse_with_model(save=save, group=group, queries=queries, **similarity)
    if queries is not None and group is not None:
        raise click.UsageError("--group is for neighbours within CORPUS, not for --queries.")
    by_delta = similarity.get("metric") in DELTAS
    if by_delta and save is not None:
        raise click.UsageError("Delta needs no index, so there is nothing to --save.")
    if "n_words" in similarity and not by_delta:
        raise click.UsageError(
            "--n-words is for --metric burrows_delta, cosine_delta or eder_delta."
        )
    outputs = Outputs(input_paths(paths, reading, queries, model), out, save=save)
    corpus = read(paths, reading, dates=False)
    asking = corpus if queries is None else read_more(queries, reading)
    rows = rows_named(asking, of)
    groups = as_groups(None if group is None else corpus.labels(group), len(corpus))

    if by_delta:
        texts = [asking.texts[row] for row in rows]
        own_groups = groups[rows] if queries is None else np.full(len(rows), -1)
        distances, found = nearest_by_delta(
            texts, corpus.texts, own_groups, groups, count, similarity
        )
        found = np.array(corpus.ids, dtype=object)[found]
        askers, results = _one_row_each(found, np.isfinite(distances), "delta", distances)
        outputs.put_table(results, asking.select(rows[askers]))
        return

    if model is not None:
        index = load_model(model, NeighborIndex, "neighbors")
    else:
        index = NeighborIndex(n_neighbors=count, **similarity)
        # Row numbers serve where ids repeat, but a saved index has to know the ids.
        index.fit(corpus.texts, ids=None if save is None else corpus.ids)
    if model is None and queries is None:
        distances, found = _within_corpus(index, rows, groups, count)
    else:
        texts = [asking.texts[row] for row in rows]
        distances, found = index.kneighbors(texts, min(count, len(index.ids_)))
    if model is None and save is None:
        found = np.array(corpus.ids, dtype=object)[found]

    outputs.put_model(index)
    askers, results = _one_row_each(found, distances < 1, "similarity", 1 - distances)
    outputs.put_table(results, asking.select(rows[askers]))


def _one_row_each(
    found: np.ndarray, is_related: np.ndarray, measure: str, values: np.ndarray
) -> tuple[np.ndarray, dict[str, list]]:
    """A row for each neighbour. A document that shares nothing with any keeps an empty one."""
    askers, ranks = np.nonzero(is_related | (np.arange(found.shape[1]) == 0))
    related = is_related[askers, ranks].tolist()
    columns = {
        "rank": ranks + 1,
        "neighbor": found[askers, ranks],
        measure: values[askers, ranks].round(4),
    }
    return askers, {
        name: [cell if kept else None for cell, kept in zip(cells.tolist(), related, strict=True)]
        for name, cells in columns.items()
    }


def _within_corpus(
    index: NeighborIndex, rows: np.ndarray, groups: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The nearest documents outside each one's own group, as many as there are."""
    eligible = len(groups) - np.bincount(groups)[groups[rows]]
    if not eligible.min():
        raise ValueError("Neighbours need at least two documents, and with --group two groups.")
    encoded, width = index.encode(None), min(count, eligible.max())
    distances = np.ones((len(rows), width))
    found = np.full(distances.shape, index.ids_[0], dtype=index.ids_.dtype)
    wanted = np.minimum(eligible, width)
    for n in np.unique(wanted).tolist():
        some = rows[wanted == n]
        distances[wanted == n, :n], found[wanted == n, :n] = index.kneighbors(
            encoded[some], n, groups=groups, query_groups=groups[some]
        )
    return distances, found
