"""Apply a trained ensemble: from texts to the probability of each cell."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.checks import check_count
from .._base.parallel import map_ranges
from .._contract.estimator import Findings
from .._native import core
from .._results.explanations import Phrase
from .._storage import Stored
from .corpus import IndexedCorpus, Options
from .evidence import Evidence
from .features import FeatureSet
from .neighbors import N_NEIGHBORS
from .network import NetworkInput, PoolingNetwork
from .phrases import PhraseRules, label_directions
from .sources import Query, Source, WordingRidge

# Texts are answered in batches of about so many characters, which the threads share.
BATCH_CHARACTERS = 150_000
# Sizes that are compiled into the C. A file records them, since its answers depend on them.
COMPILED = {
    "neighbors": N_NEIGHBORS,
    "hidden units": core.N_HIDDEN,
    "sampled": core.MOST_SAMPLED,
    "opening words": core.OPENING_WORDS,
}


class Answers(NamedTuple):
    probabilities: Array  # of each cell
    lacking: Array
    support: Array
    parallel_rows: Array
    similarities: Array


@dataclass(frozen=True)
class Ensemble(Stored, stored_as="ensemble"):
    corpus: IndexedCorpus
    sources: list[Source]
    features: FeatureSet
    network: PoolingNetwork
    phrases: PhraseRules = field(default_factory=PhraseRules)
    compiled: dict[str, int] = field(default_factory=COMPILED.copy)

    def answer(
        self, texts: list[str], n_parallels: int, options: Options, own_rows: Array | None = None
    ) -> Answers:
        """`own_rows` is for labelled documents outside the sample, to hide them from themselves."""
        check_count("n_parallels", n_parallels, N_NEIGHBORS, least=0)
        n_parallels = min(n_parallels, len(self.corpus))
        if not texts:
            no_cells, no_rows = np.empty((0, self.corpus.targets.width)), np.empty((0, n_parallels))
            return Answers(no_cells, np.empty(0, bool), np.empty(0), no_rows.astype(int), no_rows)

        def answer_batch(start: int, stop: int) -> Answers:
            own = None if own_rows is None else own_rows[start:stop]
            evidence = self._gather_evidence(texts[start:stop], own)
            inputs = self.features.compute(evidence)
            return Answers(
                prior_where_lacking(self.network.predict(inputs), inputs, evidence.lacking),
                evidence.lacking,
                support(evidence),
                evidence.neighbors.rows[:, :n_parallels].copy(),
                evidence.neighbors.similarities[:, :n_parallels].astype(float),
            )

        step = 1 + BATCH_CHARACTERS * len(texts) // (sum(map(len, texts)) + 1)
        step = min(step, self.corpus.comparer.rows_at_once)
        with blas_threads(1):
            title = options.title("Comparing")
            batches = list(map_ranges(answer_batch, len(texts), step, options.n_jobs, title))
        return Answers(*map(np.concatenate, zip(*batches, strict=True)))

    def findings(
        self,
        texts: list[str],
        read: list[str],
        answers: Answers,
        cell_values: Callable[[int], Array],
    ) -> Findings:
        """`read` are the texts as the ensemble saw them.

        Given a text's likeliest cell, `cell_values` gives the scale along which its phrases pull.
        """
        directions = lru_cache(256)(lambda cell: label_directions(self.corpus, cell_values(cell)))

        def phrases(number: int, n_phrases: int) -> list[Phrase]:
            toward = directions(int(answers.probabilities[number].argmax()))
            return self.phrases.find(texts[number], read[number], self.corpus, toward, n_phrases)

        return Findings(answers.lacking, answers.parallel_rows, answers.similarities, phrases)

    def _gather_evidence(self, texts: list[str], own_rows: Array | None) -> Evidence:
        corpus, comparer = self.corpus, self.corpus.comparer
        encoded, rows = corpus.wording.encode(texts), np.arange(len(texts))
        similarities = comparer.similarities(encoded, rows)
        neighbors, n_known = comparer.nearest(encoded, rows, similarities), encoded.n_known
        if own_rows is not None:
            neighbors = neighbors.outside(corpus.copies, corpus.copies[own_rows])
            n_known = comparer.documents.n_known[own_rows]
        query = Query(corpus, texts, similarities[:, : len(corpus.sample)], neighbors)
        return Evidence.gather(
            self.sources,
            [source.curves(query) for source in self.sources],
            totals=corpus.totals[None],
            neighbors=neighbors,
            n_words=encoded.n_words,
            lacking=corpus.lacks_evidence(encoded.n_words, n_known),
        )

    def _check_loaded(self) -> None:
        if self.compiled != COMPILED:
            raise ValueError(f"it was made for a C core with the sizes {self.compiled}")
        # Answering one text touches every part, so parts that do not fit together fail here.
        with np.errstate(all="ignore"):
            self.answer([""], 1, Options("exact", n_jobs=1, progress=False))


def support(evidence: Evidence) -> Array:
    """How much each text resembles the cell that it resembles most."""
    return evidence.ridges[WordingRidge.name].max(axis=1)


def prior_where_lacking(probabilities: Array, inputs: NetworkInput, lacking: Array) -> Array:
    """A text without evidence gets the distribution of the corpus, whatever the network says."""
    probabilities[lacking] = np.exp(inputs.log_prior[lacking])
    return probabilities / probabilities.sum(axis=1, keepdims=True)
