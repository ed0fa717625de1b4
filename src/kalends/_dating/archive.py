"""The labelled documents, and the evidence that they give about a text.

A label is a row of `targets`: a distribution over cells, which are runs of years or categories.
Every source of evidence is a weighted sum of those rows.
"""

from typing import Any

import numpy as np
from scipy import sparse

from .._arrays import Array
from .._model_file import Storable
from .._native import dating
from .._parallel import map_ranges, run_ranges
from .._search.index import NeighborIndex
from .clusters import cluster
from .evidence import Evidence, Rehearsal, rehearsal_weights
from .lists import SparseRows
from .neighbors import N_NEIGHBORS, Neighbors
from .ridge import Ridge
from .style import Style
from .wording import LETTERS, SPELLING, Encoded, Wording

# The ridge over the whole corpus is dense, so it takes a sample of at most this many: the core.
# A second ridge, on each text's own neighbours, brings in the rest.
MAX_CORE = 6000
CORE_STRENGTH, LOCAL_STRENGTH = 0.03, 0.4
N_CANDIDATES = 256
SIMILARITY_POWER = 4
ROWS_AT_ONCE = 256
# A word's pull is its documents' mean, taken with this many that pull neither way.
DOUBT = 4
# A text gives no evidence if its known words are far fewer, by number or by share, than those of
# all but the poorest labelled documents. ENOUGH_WORDS are never too few.
POOREST, ENOUGH_WORDS = 0.02, 12


class Archive(Storable):
    def learn(
        self,
        texts: list[str],
        targets: sparse.csr_array,
        vagueness: Array,
        groups: Array | None,
        *,
        styled: bool,
        method: str,
        n_jobs: int | None,
        progress: bool,
    ) -> list[Rehearsal]:
        """Returns rehearsals that hold out a document's copies, its group, and itself alone."""
        letters = SPELLING if styled else LETTERS
        self.wording, self.documents = Wording.learn(texts, letters, n_jobs, progress)
        self.targets = SparseRows.of(targets, valued=True)
        self.vagueness = vagueness.astype(np.float32)  # added to each document's ridge strength
        self.totals = targets.sum(axis=0, dtype=float)
        self.core = np.sort(np.random.default_rng(0).permutation(len(texts))[:MAX_CORE])
        shingles = self.documents.shingles.matrix[self.core]
        self.holders = SparseRows.of(shingles.T.tocsr(), ascending=True)
        self._set_evidence_limits()
        self.index = None
        if len(texts) > MAX_CORE or method == "lsh":
            self.index = NeighborIndex(
                "cosine",
                method=method,
                idf=True,
                n_neighbors=N_CANDIDATES,
                n_jobs=1,
                progress=False,
            ).fit(self._word_shingles(self.documents, np.arange(len(texts))))

        gram = self._gram(n_jobs)
        nearest = self._nearest_outside(np.arange(len(texts)), gram, n_jobs)
        self.copies = nearest.copies(self.core, len(texts))
        if groups is None:
            groups = self._stand_in_groups()
        familiar = nearest.outside(self.copies, self.copies[self.core])
        strange = self._nearest_outside(groups, gram, n_jobs)

        core_targets = targets[self.core].toarray()
        ridges = [Ridge.of_gram(gram, CORE_STRENGTH + self.vagueness[self.core], core_targets)]
        self.dual, self.style = ridges[0].dual, None
        if styled:
            self.style, more = Style.learn([texts[row] for row in self.core], core_targets)
            ridges += more
        weights = rehearsal_weights(self.copies, groups, self.core)
        everyone = np.arange(len(self.core))
        plans = [
            (self.copies, familiar, everyone, weights[0]),
            (groups, strange, everyone, weights[1]),
            (np.arange(len(texts)), nearest, np.flatnonzero(weights[2]), weights[2]),
        ]
        return [self._rehearse(ridges, *plan, n_jobs, progress) for plan in plans]

    def consult(self, texts: list[str], own_rows: Array | None = None) -> Evidence:
        """`own_rows` says where the texts stand in the archive, if they do, outside the core."""
        queries, rows = self.wording.encode(texts), np.arange(len(texts))
        similarities = self._core_similarities(queries, rows, np.full(len(rows), len(self.core)))
        ridges = [similarities @ self.dual, *(self.style.predict(texts) if self.style else [])]
        neighbors, n_known = self._nearest(queries, rows, similarities), queries.n_known
        if own_rows is not None:
            neighbors = neighbors.outside(self.copies, self.copies[own_rows])
            n_known = self.documents.n_known[own_rows]
        counts = np.tile(self.totals, (len(texts), 1))
        local = self._local_ridge(neighbors)
        return self._evidence(ridges + local, neighbors, counts, queries.n_words, n_known)

    def word_pulls(self, text: str, direction: Array) -> Array:
        """For each word, the mean `direction` of the documents that have it, or its pairs."""
        words, pairs = (self.wording.columns_along(text, kind) for kind in (0, 1))
        columns, places, repeats = np.unique(
            np.append(words, pairs), return_inverse=True, return_counts=True
        )
        known = columns >= 0
        pulls = np.zeros(len(columns))
        holders = self.holders.matrix[columns[known]]
        pulls[known] = holders @ direction / (np.diff(holders.indptr) + DOUBT) / repeats[known]
        along, paired = np.split(pulls[places], [len(words)])
        along[:-1] += paired / 2
        along[1:] += paired / 2
        return along

    def direction(self, cell_values: Array) -> Array:
        """How far each core document's label lies from the mean, on the scale `cell_values`."""
        values = (self.targets.matrix @ cell_values)[self.core]
        return values - values.mean()

    def _set_evidence_limits(self) -> None:
        n_known, n_words = self.documents.n_known, np.maximum(self.documents.n_words, 1)
        self.least_known = float(np.clip(np.quantile(n_known, POOREST) / 2, 1, ENOUGH_WORDS))
        self.least_share = float(np.quantile(n_known / n_words, POOREST) * 2 / 3)

    def _core_similarities(self, queries: Encoded, rows: Array, stops: Array) -> Array:
        shared = dating.shared_with_all(
            queries.shingles.native, rows, self.holders.native, self.wording.weights, stops
        )
        shared *= queries.scales[rows, None]
        shared *= self.documents.scales[self.core]
        return shared

    def _gram(self, n_jobs: int | None) -> Array:
        gram = np.empty((len(self.core),) * 2, np.float32)

        def fill(start: int, stop: int) -> None:
            stops = np.full(stop - start, stop)
            block = self._core_similarities(self.documents, self.core[start:stop], stops)
            gram[start:stop, :stop] = block[:, :stop]
            gram[:start, start:stop] = block[:, :start].T

        run_ranges(fill, len(gram), ROWS_AT_ONCE // 2, n_jobs)
        return gram

    def _word_shingles(self, encoded: Encoded, rows: Array) -> Any:
        return encoded.shingles.leading(rows, int(self.wording.starts[2]))

    def _nearest(
        self, queries: Encoded, rows: Array, to_core: Array, folds: Array | None = None
    ) -> Neighbors:
        """With `folds`, the queries are the archive's own and skip their folds."""
        if self.index is None:
            eligible = True if folds is None else folds != folds[rows, None]
            return Neighbors.best_of(to_core * eligible, self.core)
        wanted, skips = len(self.documents), {}
        if folds is not None:
            wanted -= np.bincount(folds).max()
            skips = {"groups": folds, "query_groups": folds[rows]}
        words = self._word_shingles(queries, rows)
        candidates = self.index.kneighbors(words, int(min(wanted, N_CANDIDATES)), **skips)[1]
        candidates = np.ascontiguousarray(candidates, np.int64)
        shared = dating.shared_with_chosen(
            queries.shingles.native,
            rows,
            self.documents.shingles.native,
            self.wording.weights,
            candidates,
        )
        scales = queries.scales[rows, None] * self.documents.scales[candidates]
        return Neighbors.best_of(shared * scales, candidates)

    def _nearest_outside(self, folds: Array, gram: Array, n_jobs: int | None) -> Neighbors:
        def search(start: int, stop: int) -> Neighbors:
            return self._nearest(self.documents, self.core[start:stop], gram[start:stop], folds)

        return Neighbors.join(list(map_ranges(search, len(gram), ROWS_AT_ONCE, n_jobs)))

    def _local_ridge(
        self, neighbors: Neighbors, n_jobs: int | None = 1, title: str | None = None
    ) -> list[Array]:
        if len(self.core) == len(self.documents):
            return []
        weights = np.empty_like(neighbors.similarities)

        def solve(start: int, stop: int) -> None:
            rows, similarities = neighbors.rows[start:stop], neighbors.similarities[start:stop]
            scales = self.documents.scales[rows] * (similarities > 0)
            grams = dating.shared_among(self.documents.shingles.native, self.wording.weights, rows)
            grams *= scales[:, :, None] * scales[:, None, :]
            diagonal = np.arange(N_NEIGHBORS)
            grams[:, diagonal, diagonal] += LOCAL_STRENGTH + self.vagueness[rows]
            weights[start:stop] = np.linalg.solve(grams, similarities[..., None])[..., 0]

        run_ranges(solve, len(weights), ROWS_AT_ONCE, n_jobs, title)
        return [neighbors.spread(weights, self.targets.matrix)]

    def _stand_in_groups(self) -> Array:
        n_words = int(self.wording.starts[1])
        words = self.documents.shingles.leading(np.arange(len(self.documents)), n_words)
        clusters = cluster(words, self.wording.weights[:n_words])
        return np.arange(len(self.documents)) if clusters is None else clusters

    def _rehearse(
        self,
        ridges: list[Ridge],
        folds: Array,
        neighbors: Neighbors,
        places: Array,
        weights: Array,
        n_jobs: int | None,
        progress: bool,
    ) -> Rehearsal:
        """`places` chooses among the core, which `neighbors` and `weights` run over."""
        rows, neighbors = self.core[places], neighbors[places]
        curves = [ridge.held_out(folds[self.core])[places] for ridge in ridges]
        curves += self._local_ridge(neighbors, n_jobs, "Cross-validating" if progress else None)
        # Even the prior leaves the fold out: beside the full one, it would give the label away.
        members = sparse.csr_array((np.ones(len(folds)), (folds, np.arange(len(folds)))))
        counts = np.maximum(self.totals - (members @ self.targets.matrix)[folds[rows]].toarray(), 0)
        sizes = self.documents.n_words[rows], self.documents.n_known[rows]
        return Rehearsal(rows, self._evidence(curves, neighbors, counts, *sizes), weights[places])

    def _evidence(
        self,
        ridges: list[Array],
        neighbors: Neighbors,
        counts: Array,
        n_words: Array,
        n_known: Array,
    ) -> Evidence:
        similarities = neighbors.similarities
        weights = (similarities / np.maximum(similarities[:, :1], 1e-9)) ** SIMILARITY_POWER
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1)
        counts = counts + (counts.sum(axis=1, keepdims=True) < 0.5)  # nothing is left: all alike
        return Evidence(
            ridges,
            neighbors.spread(weights, self.targets.matrix),
            (counts / counts.sum(axis=1, keepdims=True)).astype(np.float32),
            neighbors,
            n_words,
            (n_known < self.least_known) | (n_known < self.least_share * n_words),
        )

    def _check_loaded(self) -> None:
        n_documents, n_cells = len(self.documents), self.targets.width
        if not len(self.targets) == len(self.copies) == n_documents:
            raise ValueError("its documents and labels differ in number")
        if self.dual.shape != (len(self.core), n_cells) or self.holders.width != len(self.core):
            raise ValueError("its ridge does not match its documents")
        if self.core.min() < 0 or self.core.max() >= n_documents:
            raise ValueError("its core names documents that it lacks")
