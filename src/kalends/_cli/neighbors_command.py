"""`kalends neighbors`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import click
import numpy as np

from .._base.label_arrays import as_groups
from .._search.delta import DELTAS
from .._search.join import ROUNDING
from .._search.plain_index import PlainIndex
from .console import say
from .corpora import input_paths, read, read_more, rows_named
from .delta_neighbors import nearest_by_delta
from .output_files import Outputs, load_model, refuse_with_model

USUAL_COUNT = 5


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    of: Sequence[str],
    queries: str | None,
    count: int | None,
    min_similarity: float | None,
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
    if by_delta and min_similarity is not None:
        raise click.UsageError("Delta is a distance, so it takes no --min-similarity.")
    lists_all, count = count is None and min_similarity is not None, count or USUAL_COUNT
    outputs = Outputs(input_paths(paths, reading, queries, model), out, save=save)
    corpus = read(paths, reading, dates=False)
    asking = corpus if queries is None else read_more(queries, reading)
    rows = rows_named(asking, of)
    groups = as_groups(None if group is None else corpus.labels(group), len(corpus))

    if by_delta:
        _say_how_numbers_are_read(similarity.get("keep_numbers", False))
        texts = [asking.texts[row] for row in rows]
        own_groups = groups[rows] if queries is None else np.full(len(rows), -1)
        distances, found = nearest_by_delta(
            texts, corpus.texts, own_groups, groups, count, similarity
        )
        near = Neighbors.of(distances, np.array(corpus.ids, dtype=object)[found])
        near = near.where(np.isfinite(near.distances))
        askers, results = _one_row_each(near, len(rows), "delta", near.distances)
        outputs.put_table(results, asking.select(rows[askers]))
        return

    kind = PlainIndex if model is None and save is None else _storable_index()
    if model is not None:
        index = load_model(model, kind, "neighbors")
    else:
        # A threshold promises every neighbour, which only exact search finds.
        exact: dict[str, Any] = {} if min_similarity is None else {"method": "exact"}
        index = kind(n_neighbors=count, **exact, **similarity)
        # Row numbers serve where ids repeat, but a saved index has to know the ids.
        index.fit(corpus.texts, ids=None if save is None else corpus.ids)
    _say_how_numbers_are_read(index.keep_numbers)
    is_within = model is None and queries is None
    texts = [asking.texts[row] for row in rows]
    if lists_all:
        assert min_similarity is not None
        distances, found = index.radius_neighbors(texts, 1 - min_similarity)
        askers = np.repeat(np.arange(len(rows)), list(map(len, found)))
        near = Neighbors(askers, np.concatenate(found), np.concatenate(distances))
        if is_within:
            places = np.argsort(index.ids_)[np.sort(index.ids_).searchsorted(near.found)]
            near = near.where(groups[places] != groups[rows[askers]])
    elif is_within:
        near = Neighbors.of(*_within_corpus(index, rows, groups, count))
    else:
        near = Neighbors.of(*index.kneighbors(texts, min(count, len(index.ids_))))
    near = near.where(near.distances < min(1, 1 - (min_similarity or 0) + ROUNDING))
    if model is None and save is None:
        near = near._replace(found=np.array(corpus.ids, dtype=object)[near.found])

    outputs.put_model(index)
    askers, results = _one_row_each(near, len(rows), "similarity", 1 - near.distances)
    outputs.put_table(results, asking.select(rows[askers]))


def _storable_index() -> type[PlainIndex]:
    from .._search.neighbor_index import NeighborIndex

    return NeighborIndex


class Neighbors(NamedTuple):
    """Ordered by the document that asks, and then nearest first."""

    askers: np.ndarray
    found: np.ndarray
    distances: np.ndarray

    @classmethod
    def of(cls, distances: np.ndarray, found: np.ndarray) -> "Neighbors":
        return cls(np.arange(len(found)).repeat(found.shape[1]), found.ravel(), distances.ravel())

    def where(self, kept: np.ndarray) -> "Neighbors":
        return Neighbors(*(column[kept] for column in self))


def _say_how_numbers_are_read(keep_numbers: bool) -> None:
    if not keep_numbers:
        say("All numbers are read alike; --keep-numbers tells them apart.")


def _one_row_each(
    near: Neighbors, n_askers: int, measure: str, values: np.ndarray
) -> tuple[np.ndarray, dict[str, list]]:
    """A row for each neighbour. A document that has none keeps an empty one."""
    alone = np.setdiff1d(np.arange(n_askers), near.askers)
    places = near.askers.searchsorted(alone)
    columns = {
        "rank": 1 + np.arange(len(near.askers)) - near.askers.searchsorted(near.askers),
        "neighbor": near.found,
        measure: values.round(4),
    }
    return np.insert(near.askers, places, alone), {
        name: np.insert(cells.astype(object), places, np.full(len(places), None)).tolist()
        for name, cells in columns.items()
    }


def _within_corpus(
    index: PlainIndex, rows: np.ndarray, groups: np.ndarray, count: int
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
