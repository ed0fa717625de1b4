"""The labelled documents, and the evidence that they give about a text.

A label is a row of `targets`: a distribution over cells, which are runs of years or categories.
Every source of evidence is a weighted sum of those rows.
"""

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.parallel import map_ranges, run_ranges, thread_count
from .._storage import Storable
from .clusters import cluster
from .comparer import Comparer
from .evidence import Evidence, Rehearsal, rehearsal_weights
from .lists import SparseRows
from .neighbors import Neighbors
from .ridge import Ridge
from .style import Style
from .wording import LETTERS, SPELLING, Encoded, Wording

# The ridge over the whole corpus is dense, so it takes a sample of at most this many: the core.
# A second ridge, on each text's own neighbours, brings in the rest.
MAX_CORE = 6000
CORE_STRENGTH, LOCAL_STRENGTH = 0.03, 0.4
SIMILARITY_POWER = 4
ROWS_AT_ONCE = 256
LEAST_THREADED = 2000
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
        wording, documents = Wording.learn(texts, letters, n_jobs, progress)
        self.targets = SparseRows.of(targets)
        self.vagueness = vagueness.astype(np.float32)  # added to each document's ridge strength
        self.totals = targets.sum(axis=0, dtype=float)
        self.core = np.sort(np.random.default_rng(0).permutation(len(texts))[:MAX_CORE])
        self.comparer = Comparer.build(wording, documents, self.core, method, n_jobs)
        self._set_evidence_limits()

        if groups is None:
            groups = self._stand_in_groups()
        gram, nearest, strange = self._compare_core(groups, n_jobs, progress)
        self.copies = nearest.copies(self.core, len(texts))
        familiar = nearest.outside(self.copies, self.copies[self.core])

        core_targets = targets[self.core].toarray()
        # Idle BLAS threads spin for a while, so they are woken only for a long factorisation.
        with blas_threads(thread_count(n_jobs) if len(gram) > LEAST_THREADED else 1):
            ridges = [Ridge.of_gram(gram, CORE_STRENGTH + self.vagueness[self.core], core_targets)]
        self.dual, self.style = ridges[0].dual, None
        weights = rehearsal_weights(self.copies, groups, self.core)
        everyone = np.arange(len(self.core))
        plans = [
            (self.copies, familiar, everyone, weights[0]),
            (groups, strange, everyone, weights[1]),
            (np.arange(len(texts)), nearest, np.flatnonzero(weights[2]), weights[2]),
        ]
        with blas_threads(1):
            if styled:
                core_texts = [texts[row] for row in self.core]
                self.style, more = Style.learn(wording, core_texts, core_targets)
                ridges += more
            return [self._rehearse(ridges, *plan, n_jobs, progress) for plan in plans]

    @property
    def documents(self) -> Encoded:
        return self.comparer.documents

    @property
    def wording(self) -> Wording:
        return self.comparer.wording

    def consult(self, texts: list[str], own_rows: Array | None = None) -> Evidence:
        """`own_rows` says where the texts stand in the archive, if they do, outside the core."""
        queries, rows = self.wording.encode(texts), np.arange(len(texts))
        similarities = self.comparer.similarities(queries, rows)
        ridges = [similarities[:, : len(self.core)] @ self.dual]
        ridges += self.style.predict(self.wording, texts) if self.style else []
        neighbors, n_known = self.comparer.nearest(queries, rows, similarities), queries.n_known
        if own_rows is not None:
            neighbors = neighbors.outside(self.copies, self.copies[own_rows])
            n_known = self.documents.n_known[own_rows]
        ridges += self._local_ridge(neighbors)
        return self._evidence(ridges, neighbors, self.totals[None], queries.n_words, n_known)

    def word_pulls(self, text: str, direction: Array) -> Array:
        """For each word, the mean `direction` of the documents that have it, or its pairs."""
        words, pairs = (self.wording.columns_along(text, kind) for kind in (0, 1))
        columns, places, repeats = np.unique(
            np.append(words, pairs), return_inverse=True, return_counts=True
        )
        known = columns >= 0
        pulls = np.zeros(len(columns))
        sums, n_holders = self.comparer.native.sum_over_holders(columns[known], direction)
        pulls[known] = sums / (n_holders + DOUBT) / repeats[known]
        along, paired = np.split(pulls[places], [len(words)])
        along[:-1] += paired / 2
        along[1:] += paired / 2
        return along

    def direction(self, cell_values: Array) -> Array:
        """How far each compared document's label lies from the mean, in `cell_values`."""
        values = (self.targets.matrix @ cell_values)[self.comparer.compared]
        return values - values.mean()

    def _set_evidence_limits(self) -> None:
        n_known, n_words = self.documents.n_known, np.maximum(self.documents.n_words, 1)
        self.least_known = float(np.clip(np.quantile(n_known, POOREST) / 2, 1, ENOUGH_WORDS))
        self.least_share = float(np.quantile(n_known / n_words, POOREST) * 2 / 3)

    def _compare_core(
        self, groups: Array, n_jobs: int | None, progress: bool
    ) -> tuple[Array, Neighbors, Neighbors]:
        """Its similarities; each one's neighbours; and its neighbours in other groups."""
        gram, selves = np.empty((len(self.core),) * 2, np.float32), np.arange(len(groups))

        def compare(start: int, stop: int) -> list[Neighbors]:
            asked = self.documents, self.core[start:stop]
            similarities = self.comparer.similarities(*asked)
            gram[start:stop] = similarities[:, : len(gram)]
            return [self.comparer.nearest(*asked, similarities, each) for each in (selves, groups)]

        title = "Comparing" if progress else None
        parts = map_ranges(compare, len(gram), self.comparer.rows_at_once, n_jobs, title)
        nearest, strange = map(Neighbors.join, zip(*parts, strict=True))
        return gram, nearest, strange

    def _local_ridge(
        self, neighbors: Neighbors, n_jobs: int | None = 1, title: str | None = None
    ) -> list[Array]:
        if len(self.core) == len(self.documents):
            return []
        weights, strengths = np.empty_like(neighbors.similarities), LOCAL_STRENGTH + self.vagueness

        def solve(start: int, stop: int) -> None:
            found = neighbors.rows[start:stop], neighbors.similarities[start:stop]
            weights[start:stop] = self.comparer.native.ridge_weights(*found, strengths)

        run_ranges(solve, len(weights), ROWS_AT_ONCE, n_jobs, title)
        return [neighbors.spread(weights, self.targets)]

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
        curves = [ridge.held_out(folds[self.core], places) for ridge in ridges]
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
            neighbors.spread(weights, self.targets),
            (counts / counts.sum(axis=1, keepdims=True)).astype(np.float32),
            neighbors,
            n_words,
            (n_known < self.least_known) | (n_known < self.least_share * n_words),
        )

    def _check_loaded(self) -> None:
        n_documents, n_cells = len(self.documents), self.targets.width
        if not len(self.targets) == len(self.copies) == n_documents:
            raise ValueError("its documents and labels differ in number")
        if self.dual.shape != (len(self.core), n_cells):
            raise ValueError("its ridge does not match its documents")
        if not np.array_equal(self.core, self.comparer.compared[: len(self.core)]):
            raise ValueError("its core names documents that it lacks")
