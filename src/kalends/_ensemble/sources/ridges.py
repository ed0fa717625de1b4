"""Sources that are kernel ridge regressions. Each has its own idea of similarity."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

import numpy as np

from ..._base.arrays import Array
from ..._text.name_finder import NameFinder
from ..._text.shingle_rules import word_rules
from ..covariate_coding import CovariateCoding
from ..holdouts import Holdout
from ..indexed_corpus import IndexedCorpus
from ..neighbors import N_NEIGHBORS, Neighbors
from ..omission import Omission
from ..set_index import SetIndex, WeightedSets
from ..sparse_rows import SparseRows
from ..wording import Wording
from .base import BlurWeights, LabelWeights, OutOfFold, Query, Removal, Sample, Source
from .blocks import BlockRidge, Kernel, cosine_kernel

# Unlabelled documents are used if there are at least so many, and so many for each labelled one.
# They count fully from twice as many on.
LEAST_LINKS, LEAST_LINKS_EACH = 80, 0.15
# Of the documents that are held out with their groups, one in so many has its covariates hidden.
HIDDEN_EVERY = 3


class KernelRidge(Source):
    """A `BlockRidge` on the cosines of an index's sets."""

    strength: ClassVar[float]
    ridge: BlockRidge

    def curves(self, query: Query) -> Array:
        similarities, weights = self._compare(query)
        return weights * self.ridge.curves(query, similarities)

    def curves_omitting(self, query: Query, omission: Omission) -> tuple[Array, Array]:
        (similarities, weights), among = self._compare(query), partial(self._among, query.corpus)
        curves, rest = self.ridge.curves_omitting(
            query, omission, similarities, among, self.strength
        )
        return weights * curves, weights * rest

    def _compare(self, query: Query) -> tuple[Array, Array | float]:
        """The texts' similarities to the documents, and how much their curves count."""
        raise NotImplementedError

    def _among(self, corpus: IndexedCorpus, rows: Array) -> Array:
        """For each row of documents, the matrix of their similarities."""
        raise NotImplementedError


@dataclass(frozen=True)
class WordingRidge(KernelRidge, stored_as="wording_ridge"):
    """Similarity is the cosine of the texts' words, word pairs and character shingles."""

    name = "wording"
    strength = 0.03
    blur_weights = BlurWeights(finest=0.1, fine=0.3, medium=0.6, broad=0.6)
    label_weights = LabelWeights(plain=0.5, compressed=0.5)

    ridge: BlockRidge

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold]:
        kernel = cosine_kernel(sample.corpus.comparer.exact)
        gram = sample.similarities.copy()
        ridge, out_of_fold = BlockRidge.learn(sample, kernel, cls.strength, gram)
        return cls(ridge), out_of_fold

    def _compare(self, query: Query) -> tuple[Array, float]:
        return query.similarities, 1

    def _among(self, corpus: IndexedCorpus, rows: Array) -> Array:
        return corpus.comparer.exact.among(rows)

    def without(self, removal: Removal) -> Self:
        kernel = cosine_kernel(removal.before.comparer.exact)
        return replace(self, ridge=self.ridge.without(removal, kernel, self.strength))


@dataclass(frozen=True)
class NameRidge(KernelRidge, stored_as="name_ridge"):
    """The same cosine, of the texts' names alone. Witnesses and officials live only so long."""

    name = "names"
    strength = 0.2
    blur_weights = BlurWeights(finest=0, fine=0.1, medium=0.1, broad=None)

    finder: NameFinder
    wording: Wording
    index: SetIndex
    ridge: BlockRidge
    # A fragment with one name has a high cosine with every document that has that name.
    length_power: float = 2

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold] | None:
        corpus, options = sample.corpus, sample.options
        if not corpus.wording.has_spaces:
            return None
        finder = NameFinder.learn(
            sample.documents.texts, corpus.wording.words.rules, options.n_jobs
        )
        if finder is None:
            return None
        compared = np.arange(corpus.n_in_blocks)
        names = finder.names_in(sample.documents.texts[: len(compared)], options.n_jobs)
        characters = word_rules(order=4, unit="char")
        wording, sets = Wording.learn(names, characters, options.n_jobs, options.progress)
        index = SetIndex.build(sets, wording.weights, compared)
        ridge, out_of_fold = BlockRidge.learn(sample, cosine_kernel(index), cls.strength)
        return cls(finder, wording, index, ridge), out_of_fold

    def _compare(self, query: Query) -> tuple[Array, float]:
        names = self.wording.encode(self.finder.names_in(query.texts))
        return self.index.similarities(names), 1

    def _among(self, corpus: IndexedCorpus, rows: Array) -> Array:
        return self.index.among(rows)

    def without(self, removal: Removal) -> Self:
        ridge = self.ridge.without(removal, cosine_kernel(self.index), self.strength)
        return replace(self, ridge=ridge, index=self.index.without(removal.gone))

    def for_lengths(self, curves: Array, lengths: Array) -> Array:
        return curves * lengths.clip(max=1)[:, None] ** self.length_power


@dataclass(frozen=True)
class CovariateRidge(KernelRidge, stored_as="covariate_ridge"):
    """Similarity is wording * (floor + (1 - floor) * covariates) + alone * covariates.

    So the same words count for more between documents from the same place, as in the paper's
    product of kernels (3.1), and the place also counts a little by itself.
    """

    name = "covariates"
    strength = 0.1
    blur_weights = BlurWeights(finest=0, fine=0.1, medium=0.2, broad=0.2)

    coding: CovariateCoding
    index: SetIndex
    ridge: BlockRidge
    floor: float = 0.2
    alone: float = 0.15

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold] | None:
        coding, corpus = CovariateCoding.learn(sample.documents.covariates), sample.corpus
        if not coding.items:
            return None
        sets = coding.encode(sample.documents.covariates)
        index = SetIndex.build(sets, coding.weights, np.arange(corpus.n_in_blocks))
        source = cls(coding, index, BlockRidge(np.empty(0), 1, np.empty(0)))
        gram = source._combine(
            sample.similarities, cosine_kernel(index)(corpus.sample)(corpus.sample)
        )
        ridge, out_of_fold = BlockRidge.learn(sample, source._kernel(corpus), cls.strength, gram)

        def with_some_missing(holdout: Holdout) -> Array:
            """The network must learn to do without covariates, even if every document has them."""
            hidden = holdout.is_by_group & (holdout.rows % HIDDEN_EVERY == 0)
            return out_of_fold(holdout) * (_has_items(sets)[holdout.rows] & ~hidden)[:, None]

        return replace(source, ridge=ridge), with_some_missing

    def _compare(self, query: Query) -> tuple[Array, Array]:
        sets = self.coding.encode(query.covariates)
        combined = self._combine(query.similarities, self.index.similarities(sets))
        return combined, _has_items(sets)[:, None]

    def _among(self, corpus: IndexedCorpus, rows: Array) -> Array:
        return self._combine(corpus.comparer.exact.among(rows), self.index.among(rows))

    def without(self, removal: Removal) -> Self:
        ridge = self.ridge.without(removal, self._kernel(removal.before), self.strength)
        return replace(self, ridge=ridge, index=self.index.without(removal.gone))

    def _kernel(self, corpus: IndexedCorpus) -> Kernel:
        def to_block(block: Array) -> Callable[[Array], Array]:
            wording, covariates = (
                cosine_kernel(each)(block) for each in (corpus.comparer.exact, self.index)
            )
            return lambda rows: self._combine(wording(rows), covariates(rows))

        return to_block

    def _combine(self, wording: Array, covariates: Array) -> Array:
        return wording * (self.floor + (1 - self.floor) * covariates) + self.alone * covariates


def _has_items(sets: WeightedSets) -> Array:
    return np.diff(sets.items.offsets) > 0


@dataclass(frozen=True)
class LinkRidge(KernelRidge, stored_as="link_ridge"):
    """Two texts are similar if the same unlabelled documents are among the nearest to both.

    That links texts from one office and time even where they share few words themselves.
    """

    name = "links"
    strength = 0.3
    blur_weights = BlurWeights(finest=None, fine=0, medium=0.1, broad=0.1)

    index: SetIndex
    ridge: BlockRidge
    weight: float
    # A neighbour is one item of the set for each of these ranks that it is within.
    ranks: tuple[int, ...] = (6, 20, N_NEIGHBORS)

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold] | None:
        corpus, n_unlabelled = sample.corpus, len(sample.corpus.unlabelled or ())
        weight = min(n_unlabelled / max(LEAST_LINKS, LEAST_LINKS_EACH * len(corpus)) - 1, 1)
        if weight <= 0:
            return None
        sets = _links(sample.unlabelled_neighbors, n_unlabelled, cls.ranks)
        index = SetIndex.build(sets, np.ones(sets.items.width), corpus.sample)
        ridge, out_of_fold = BlockRidge.learn(
            sample, cosine_kernel(index), cls.strength, only_sample=True
        )
        return cls(index, ridge, weight), lambda holdout: weight * out_of_fold(holdout)

    def _compare(self, query: Query) -> tuple[Array, float]:
        if query.corpus.unlabelled is None:
            raise ValueError("its undated documents are missing")
        sets = _links(query.unlabelled_neighbors, len(query.corpus.unlabelled), self.ranks)
        return self.index.similarities(sets), self.weight

    def _among(self, corpus: IndexedCorpus, rows: Array) -> Array:
        return self.index.among(rows)

    def without(self, removal: Removal) -> Self:
        ridge = self.ridge.without(removal, cosine_kernel(self.index), self.strength)
        return replace(self, ridge=ridge, index=self.index.without(removal.gone))


def _links(nearest: Neighbors, n_unlabelled: int, ranks: tuple[int, ...]) -> WeightedSets:
    items = np.hstack(
        [nearest.rows[:, :rank] + tier * n_unlabelled for tier, rank in enumerate(ranks)]
    )
    real = np.hstack([nearest.similarities[:, :rank] > 0 for rank in ranks])
    sizes = real.sum(axis=1)
    rows = SparseRows(
        np.append(0, np.cumsum(sizes)), items[real].astype(np.int32), len(ranks) * n_unlabelled
    )
    return WeightedSets(rows, (sizes.clip(1) ** -0.5).astype(np.float32))


@dataclass(frozen=True)
class LocalRidge(Source, stored_as="local_ridge"):
    """A ridge on the text's own neighbours, which in a large corpus lie in different blocks."""

    name = "local"
    blur_weights = BlurWeights(finest=0.05, fine=0.15, medium=0.3, broad=0.3)

    strength: float = 0.4

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold] | None:
        corpus, source = sample.corpus, cls()
        if corpus.n_sample == len(corpus):
            return None
        return source, lambda holdout: source._sum(corpus, holdout.neighbors)

    def curves(self, query: Query) -> Array:
        return self._sum(query.corpus, query.neighbors)

    def curves_omitting(self, query: Query, omission: Omission) -> tuple[Array, Array]:
        return self.curves(query), self.curves(replace(query, neighbors=omission.neighbors))

    def without(self, removal: Removal) -> Self:
        return self

    def _sum(self, corpus: IndexedCorpus, neighbors: Neighbors) -> Array:
        native, strengths = corpus.comparer.exact.native, self.strength + corpus.vagueness
        weights = native.ridge_weights(neighbors.rows, neighbors.similarities, strengths)
        return neighbors.sum_targets(weights, corpus.targets)
