"""The labelled documents, indexed so that any text can be compared with them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._base.parallel import map_ranges
from .._scoring.copies import link_copies
from .._storage import Stored
from .._text.rules import ShingleRules
from .clusters import cluster
from .comparer import Comparer
from .neighbors import Neighbors
from .sparse_rows import SparseRows
from .wording import Wording

# The ridge on wording needs a dense matrix of similarities. So it is fitted to a random sample of
# at most this many documents, and the held-out tests run on the same sample.
MAX_SAMPLE = 6000
# A text gives no evidence if it has far fewer known words, by number or by share, than this
# quantile of the labelled documents has. ENOUGH_WORDS are never too few by number.
POOREST, ENOUGH_WORDS = 0.02, 12


@dataclass(frozen=True)
class Options:
    """The estimator's parameters that say how to do the work."""

    method: str
    n_jobs: int | None
    progress: bool

    def title(self, step: str) -> str | None:
        """The title of a progress bar, or None to hide it."""
        return step if self.progress else None


@dataclass(frozen=True)
class SampleComparison:
    """How the documents of the sample compare with the others. Only fitting needs it."""

    similarities: Array  # among the sample
    groups: Array  # the user's, or else clusters of vocabulary that stand in for them
    neighbors: Neighbors
    neighbors_in_other_groups: Neighbors


@dataclass(frozen=True)
class IndexedCorpus(Stored, stored_as="indexed_corpus"):
    comparer: Comparer
    sample: Array  # rows of the documents, in ascending order
    copies: Array  # a number for each document, which its copies share
    targets: SparseRows  # each document's label, as a distribution over the cells
    totals: Array  # the sum of the targets
    vagueness: Array  # how much less than usual each label is trusted, added to a ridge's strength
    least_known: float
    least_share: float

    @classmethod
    def build(
        cls,
        texts: list[str],
        targets: sparse.csr_array,
        vagueness: Array,
        groups: Array | None,
        characters: ShingleRules,
        options: Options,
    ) -> tuple[Self, SampleComparison]:
        wording, documents = Wording.learn(texts, characters, options.n_jobs, options.progress)
        sample = np.sort(np.random.default_rng(0).permutation(len(texts))[:MAX_SAMPLE])
        comparer = Comparer.build(wording, documents, sample, options.method, options.n_jobs)
        groups = _clusters_of_vocabulary(comparer) if groups is None else groups
        comparison = _compare_sample(comparer, sample, groups, options)
        nearest, known_shares = comparison.neighbors, documents.n_known / documents.n_words.clip(1)
        corpus = cls(
            comparer=comparer,
            sample=sample,
            copies=link_copies(sample, nearest.rows, nearest.similarities, len(texts)),
            targets=SparseRows.of(targets),
            totals=targets.sum(axis=0, dtype=float),
            vagueness=vagueness.astype(np.float32),
            least_known=float(
                np.clip(np.quantile(documents.n_known, POOREST) / 2, 1, ENOUGH_WORDS)
            ),
            least_share=float(np.quantile(known_shares, POOREST) * 2 / 3),
        )
        return corpus, comparison

    def __len__(self) -> int:
        return len(self.copies)

    @property
    def wording(self) -> Wording:
        return self.comparer.wording

    def lacks_evidence(self, n_words: Array, n_known: Array) -> Array:
        """Which texts have too few distinct words that a labelled document also has."""
        return (n_known < self.least_known) | (n_known < self.least_share * n_words)

    def _check_loaded(self) -> None:
        if not len(self) == len(self.targets) == len(self.comparer.documents):
            raise ValueError("its documents and labels differ in number")
        if not np.array_equal(self.sample, self.comparer.compared[: len(self.sample)]):
            raise ValueError("its sample names documents that it lacks")


def _clusters_of_vocabulary(comparer: Comparer) -> Array:
    everyone, n_words = np.arange(len(comparer.documents)), len(comparer.wording.words.vocabulary)
    words = comparer.documents.shingles.leading(everyone, n_words)
    clusters = cluster(words, comparer.wording.weights[:n_words])
    return everyone if clusters is None else clusters


def _compare_sample(
    comparer: Comparer, sample: Array, groups: Array, options: Options
) -> SampleComparison:
    among_sample = np.empty((len(sample), len(sample)), np.float32)
    documents, each_alone = comparer.documents, np.arange(len(groups))

    def compare(start: int, stop: int) -> tuple[Neighbors, Neighbors]:
        rows = sample[start:stop]
        similarities = comparer.similarities(documents, rows)
        among_sample[start:stop] = similarities[:, : len(sample)]
        return (
            comparer.nearest(documents, rows, similarities, folds=each_alone),
            comparer.nearest(documents, rows, similarities, folds=groups),
        )

    title = options.title("Comparing")
    parts = map_ranges(compare, len(sample), comparer.rows_at_once, options.n_jobs, title)
    anywhere, in_other_groups = map(Neighbors.join, zip(*parts, strict=True))
    return SampleComparison(among_sample, groups, anywhere, in_other_groups)
