"""The index without scikit-learn's conventions, whose import takes longer than a small search."""

from copy import copy
from dataclasses import replace
from numbers import Real
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .._base.arguments import check_choice, check_count
from .._base.arrays import Array
from .._base.label_arrays import as_groups
from .._base.sparse_types import TextsOrCounts
from .._base.types import Ids, Labels
from .._text.counts import count_documents
from .._text.shingle_rules import Folding, ShingleRules, Tokenizer
from . import tuning
from .approximate import LshSettings
from .ids import as_ids
from .measure import CountFunction, Measure
from .queries import Queries
from .radius import indexed_pairs, within
from .snapshot import Snapshot
from .store import Store

QueryInput: TypeAlias = TextsOrCounts | Queries | None


class PlainIndex:
    """All of `NeighborIndex`, except that it cannot be cloned or saved."""

    _state: Store | None = None

    def __init__(
        self,
        metric: str = "resemblance",
        order: int = 2,
        method: str = "auto",
        recall: float | None = 0.95,
        *,
        n_neighbors: int = 10,
        alpha: float = 1.0,
        g: CountFunction = None,
        idf: bool = False,
        num_perm: int | None = None,
        bands: int | None = None,
        rows: int | None = None,
        candidates: int | None = None,
        seed: int = 1,
        unit: str = "word",
        lowercase: bool = False,
        fold: Folding = False,
        keep_numbers: bool = False,
        keep_underdots: bool = False,
        tokenizer: Tokenizer | None = None,
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        self.metric = metric
        self.order = order
        self.method = method
        self.recall = recall
        self.n_neighbors = n_neighbors
        self.alpha = alpha
        self.g = g
        self.idf = idf
        self.num_perm = num_perm
        self.bands = bands
        self.rows = rows
        self.candidates = candidates
        self.seed = seed
        self.unit = unit
        self.lowercase = lowercase
        self.fold = fold
        self.keep_numbers = keep_numbers
        self.keep_underdots = keep_underdots
        self.tokenizer = tokenizer
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, texts: TextsOrCounts, y: object = None, *, ids: Ids | None = None) -> Self:
        """Index `texts`. `ids` are whole numbers or str, by default 0, 1, ...; `y` is ignored."""
        measure = Measure(self.metric, self.alpha, self.g, self.idf)
        empty = Snapshot.empty(ShingleRules.of(self), measure, texts)
        store = Store(empty, LshSettings.of(self), self.n_jobs)
        store.add(texts, ids, self.n_jobs, self.progress)
        if not len(store.snapshot):
            raise ValueError("There are no texts to index.")
        empty.vocabulary.trim()
        store.current(self.n_jobs, self.progress, whole=True)
        self._state = store
        return self

    def add(self, texts: TextsOrCounts, *, ids: Ids | None = None) -> Self:
        """Add documents, all or none. By default their ids go on from the highest so far."""
        if self._state is None:
            return self.fit(texts, ids=ids)
        self._fitted.add(texts, ids, self.n_jobs, self.progress)
        return self

    def remove(self, ids: Ids) -> Self:
        """Remove the documents with these ids, all or none. The others keep their ids."""
        self._fitted.remove(as_ids(ids))
        return self

    def kneighbors(
        self,
        queries: QueryInput = None,
        n_neighbors: int | None = None,
        *,
        groups: Labels | None = None,
        query_groups: Labels | None = None,
    ) -> tuple[Array, Array]:
        """Each query's nearest documents, nearest first. Ties go to the one added first.

        Parameters
        ----------
        queries : texts or None
            None asks for each indexed document's neighbours, without itself.
        n_neighbors : int or None
            By default the index's own.
        groups, query_groups : array-like or None
            A label for each document and each query. A query skips the documents of its group.

        Returns
        -------
        distances, ids : ndarray of shape (n_queries, n_neighbors)
        """
        snapshot, encoded = self._prepare(queries, whole=groups is not None)
        if groups is not None or query_groups is not None:
            encoded = _grouped(encoded, groups, query_groups, len(snapshot), queries is None)
        distances, rows = self._nearest(snapshot, encoded, n_neighbors, queries is None)
        return distances, snapshot.ids.of(rows)

    def kneighbors_graph(
        self, queries: QueryInput = None, n_neighbors: int | None = None, mode: str = "distance"
    ) -> sparse.csr_matrix:
        """`kneighbors` as a sparse matrix whose columns follow `ids_`.

        With ``mode="distance"`` it suits scikit-learn's ``metric="precomputed"``, which expects
        each indexed document to list itself first, at 0, before its `n_neighbors`. With
        ``mode="connectivity"`` it holds ones, for the neighbours alone.
        """
        check_choice("mode", mode, ("distance", "connectivity"))
        snapshot, encoded = self._prepare(queries, whole=True)
        distances, rows = self._nearest(snapshot, encoded, n_neighbors, queries is None)
        if queries is None and mode == "distance":
            distances = np.column_stack([np.zeros(len(rows)), distances])
            rows = np.column_stack([np.arange(len(rows)), rows])
        values = distances.ravel() if mode == "distance" else np.ones(rows.size)
        offsets = np.arange(len(rows) + 1) * rows.shape[1]
        return sparse.csr_matrix((values, rows.ravel(), offsets), (len(rows), len(snapshot)))

    def radius_neighbors(
        self, queries: QueryInput = None, radius: float = 0.5
    ) -> tuple[list[Array], list[Array]]:
        """For each query, the distances and ids of all documents within `radius`. Always exact."""
        snapshot, encoded = self._prepare(queries)
        distances: list[Array] = []
        ids: list[Array] = []
        exact = snapshot.exact(encoded, self.n_jobs, self.progress)
        for sizes, found, rows in within(exact, encoded, _fraction("radius", radius)):
            ends, named = np.cumsum(sizes).tolist(), snapshot.ids.of(rows)
            spans = list(map(slice, [0, *ends], ends))
            distances += map(found.__getitem__, spans)
            ids += map(named.__getitem__, spans)
        return distances, ids

    def similar_pairs(self, min_similarity: float = 0.5) -> tuple[Array, Array]:
        """Every pair of documents with at least this similarity, once each. Always exact.

        Returns
        -------
        similarities : ndarray of shape (n_pairs,)
        ids : ndarray of shape (n_pairs, 2)
            The document that was added first stands first, and the pairs are in that order too.
        """
        least = _fraction("min_similarity", min_similarity)
        snapshot, _ = self._prepare(None)
        similarities, rows = indexed_pairs(snapshot, least, self.n_jobs, self.progress)
        return similarities, snapshot.ids.of(rows)

    def distances(self, queries: QueryInput = None, candidates: ArrayLike | None = None) -> Array:
        """Exact distances from each query to every document, in the order of `ids_`.

        With `candidates`, an array of ids with one row for each query, only to those.
        """
        snapshot, encoded = self._prepare(queries, whole=candidates is None)
        exact = snapshot.exact(encoded, self.n_jobs, self.progress)
        if candidates is None:
            return exact.distances(encoded)
        rows = np.ascontiguousarray(snapshot.locate(as_ids(candidates)))
        if rows.ndim != 2 or len(rows) != len(encoded):
            raise ValueError(f"candidates needs a row of ids for each of {len(encoded):,} queries.")
        return exact.distances_to(encoded, rows)

    def encode(self, texts: TextsOrCounts | None = None) -> Queries:
        """Shingle queries once, to ask about them often. None gives the indexed documents.

        Every method here takes the result in place of texts, until documents are added.
        """
        return replace(self._prepare(texts)[1], groups=None)

    @property
    def ids_(self) -> Array:
        snapshot = self._fitted.snapshot
        rows = np.arange(len(snapshot.rows))
        return snapshot.ids.of(rows if snapshot.removed is None else rows[~snapshot.removed])

    @property
    def method_(self) -> str:
        approximation = self._fitted.current(self.n_jobs, self.progress).approximation
        return "exact" if approximation is None else "lsh"

    @property
    def recall_(self) -> float:
        approximation = self._fitted.current(self.n_jobs, self.progress).approximation
        if approximation is None:
            return 1.0
        return approximation.plans[approximation.settings.n_neighbors].recall

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        if self._state is not None:
            twin._state = copy(self._state)  # or adding to one would add to both
        return twin

    @property
    def _fitted(self) -> Store:
        assert self._state is not None
        return self._state

    def _prepare(self, queries: Any, whole: bool = False) -> tuple[Snapshot, Queries]:
        if queries is None:
            snapshot = self._fitted.current(self.n_jobs, self.progress, whole=True)
            return snapshot, snapshot.documents(skip_self=True)
        # A stream of unknown length may be long.
        n_queries = count_documents(queries) or 1000
        snapshot = self._fitted.current(self.n_jobs, self.progress, n_queries, whole)
        return snapshot, snapshot.encode(queries, self.n_jobs, self.progress)

    def _nearest(
        self, snapshot: Snapshot, queries: Queries, n_neighbors: int | None, skip_self: bool
    ) -> tuple[Array, Array]:
        wanted = check_count(
            "n_neighbors", self.n_neighbors if n_neighbors is None else n_neighbors
        )
        exact = snapshot.exact(queries, self.n_jobs, self.progress)
        if wanted > len(snapshot) - skip_self:
            raise ValueError(
                f"n_neighbors is {wanted:,}, but there are only {len(snapshot) - skip_self:,} "
                f"{'other ' * skip_self}documents."
            )
        approximation = snapshot.approximation
        if approximation is None:
            return exact.nearest(queries, wanted)
        plan = approximation.plans.get(wanted) or approximation.plan(
            wanted, exact, snapshot.documents(skip_self=True)
        )
        return tuning.search(plan, approximation.bands, exact, queries, wanted)


def _fraction(name: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise ValueError(f"{name} must be from 0 to 1; got {value!r}.")
    return float(value) + 0.0  # never -0.0


def _grouped(
    queries: Queries, groups: Any, query_groups: Any, n_documents: int, are_documents: bool
) -> Queries:
    if groups is None or (query_groups is None) != are_documents:
        raise ValueError("Give groups for the documents, and query_groups if there are queries.")
    sides = [groups] if are_documents else [groups, query_groups]
    for side, count in zip(sides, (n_documents, len(queries)), strict=False):
        if np.shape(side) != (count,):
            raise ValueError(f"Expected {count:,} group labels; got the shape {np.shape(side)}.")
    if all(isinstance(side, np.ndarray) and side.dtype.kind == "i" for side in sides):
        codes = [np.ascontiguousarray(side, np.int64) for side in sides]
    else:
        labels = np.concatenate([np.asarray(side, object) for side in sides])
        codes = np.split(as_groups(labels, len(labels)), [n_documents])[: len(sides)]
    return replace(queries, groups=codes[-1], corpus_groups=codes[0])
