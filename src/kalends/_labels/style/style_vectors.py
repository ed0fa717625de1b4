"""Turn pieces of text into vectors of style."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array
from ..._base.blas import blas_threads
from ..._base.parallel import map_ordered
from ..._storage import Stored
from ..._text.vocabulary import Vocabulary
from .lexicon import Lexicon, choose_shingles
from .style_tokens import TokenRules, Tokens

# The kinds' shares in the similarity of two pieces, in the order of `Lexicon.occurrences`.
KIND_SHARES = 0.34, 0.12, 0.22, 0.12, 0.06, 0.04, 0.03, 0.08
MOST_SHINGLES = 5000  # of each kind
DISPERSION_POWER = 1.3


@dataclass(frozen=True)
class KindOfShingle(Stored, stored_as="style_shingle_kind"):
    """A piece's vector has the roots of its counts, less what is usual for its length."""

    vocabulary: Vocabulary
    share: float
    usual_rates: Array  # for each word of text
    # Subject matter comes in bursts, and habits are spread evenly. So a shingle's weight falls
    # with its dispersion: how much more its count varies than a Poisson count would.
    weights: Array

    @classmethod
    def learn(
        cls, vocabulary: Vocabulary, share: float, counts: sparse.csr_array, n_words: Array
    ) -> Self:
        # SciPy's own powers would first sort every row.
        totals, squares, roots = (
            np.bincount(counts.indices, counts.data**power, counts.shape[1])
            for power in (1, 2, 0.5)
        )
        rates = totals / n_words.sum()
        squares = squares - 2 * rates * (n_words @ counts)
        dispersions = (squares + rates**2 * (n_words @ n_words)) / totals
        # Bursts lower the mean root, so the rate is the one that would give the observed mean.
        lengths, n_pieces = np.unique(_rounded(n_words), return_counts=True)
        for _ in range(3):
            rates *= (roots / (n_pieces @ _mean_root(lengths[:, None] * rates))) ** 1.3
        weights = dispersions.clip(1) ** -DISPERSION_POWER
        return cls(vocabulary, share, rates.astype(np.float32), weights.astype(np.float32))

    def terms(self, counts: sparse.csr_array, n_words: Array) -> tuple[Array, Array, Array]:
        """A value for each count, a row to add for each length, and which each piece takes."""
        lengths, length_of = np.unique(_rounded(n_words), return_inverse=True)
        roots = np.sqrt(counts.data, dtype=np.float32) * self.weights[counts.indices]
        return roots, -_mean_root(lengths[:, None] * self.usual_rates) * self.weights, length_of

    def write_vectors(self, counts: sparse.csr_array, n_words: Array, out: Array) -> Array:
        """Returns the factors that gave the vectors their length."""
        roots, by_length, length_of = self.terms(counts, n_words)
        vectors = by_length[length_of]
        starts = np.repeat(np.arange(len(vectors)) * counts.shape[1], np.diff(counts.indptr))
        vectors.ravel()[starts + counts.indices] += roots
        scales = np.sqrt(self.share / np.einsum("ij,ij->i", vectors, vectors).clip(1e-12))
        np.multiply(vectors, scales[:, None], out=out)
        return scales


@dataclass(frozen=True)
class KindCounts(Stored, stored_as="style_kind_counts"):
    """Some pieces' counts of one kind of shingle, as compact sparse rows."""

    offsets: Array
    columns: Array
    counts: Array
    scales: Array

    @classmethod
    def of(cls, counts: sparse.csr_array, scales: Array) -> Self:
        small = counts.data.astype(np.min_scalar_type(int(counts.data.max(initial=0))))
        return cls(counts.indptr.copy(), counts.indices.astype(np.uint16), small, scales)

    def factors(self, kind: KindOfShingle, n_words: Array) -> tuple[Array, Array, Array]:
        """The vectors are the first matrix plus the product of the other two."""
        shape = len(n_words), len(kind.weights)
        matrix = sparse.csr_array((self.counts, self.columns, self.offsets), shape)
        matrix.check_format()
        roots, by_length, length_of = kind.terms(matrix, n_words)
        matrix.data = roots * np.repeat(self.scales, np.diff(self.offsets))
        lengths = sparse.csr_array((self.scales, (np.arange(len(n_words)), length_of)))
        return matrix, lengths, by_length


@dataclass(frozen=True)
class SparseVectors(Stored, stored_as="style_sparse_vectors"):
    """Some pieces' vectors, in a small part of the memory that they would fill."""

    kinds: list[KindOfShingle]
    counts: list[KindCounts]
    n_words: Array

    def __len__(self) -> int:
        return len(self.n_words)

    def products(self, others: Array) -> Array:
        """A row for each of some other vectors, and a column for each piece."""
        found = np.zeros((len(self), len(others)), np.float32)
        parts = _split(others, [len(kind.weights) for kind in self.kinds])
        for (roots, lengths, by_length), part in zip(self._factors, parts, strict=True):
            found += roots @ part.T + lengths @ (by_length @ part.T)
        return found.T

    def sums(self, weights: Array) -> Array:
        """A sum of the vectors for each column of the pieces' weights."""
        return np.vstack(
            [
                roots.T @ weights + by_length.T @ (lengths.T @ weights)
                for roots, lengths, by_length in self._factors
            ]
        )

    @cached_property
    def _factors(self) -> list[tuple[Array, Array, Array]]:
        pairs = zip(self.counts, self.kinds, strict=True)
        return [counts.factors(kind, self.n_words) for counts, kind in pairs]


@dataclass(frozen=True)
class StyleSpace(Stored, stored_as="style_space"):
    rules: TokenRules
    lexicon: Lexicon
    kinds: list[KindOfShingle]

    @classmethod
    def learn(
        cls, rules: TokenRules, pieces: list[str], tokens: Tokens, n_jobs: int | None
    ) -> tuple[Self, Array, SparseVectors]:
        """The space, and the vectors of the pieces that it was learnt from, in two forms."""
        lexicon, n_words = (
            Lexicon.learn(pieces, tokens, n_jobs),
            tokens.n_words.clip(1).astype(float),
        )

        def learn_kind(number: int) -> tuple[KindOfShingle, KindCounts]:
            vocabulary, counts = chosen[number]
            kind = KindOfShingle.learn(vocabulary, shares.item(number), counts, n_words)
            return kind, KindCounts.of(counts, kind.write_vectors(counts, n_words, parts[number]))

        with blas_threads(1):
            choose = partial(choose_shingles, most=MOST_SHINGLES)
            chosen = list(map_ordered(choose, lexicon.occurrences(tokens), n_jobs))
            # A corpus without punctuation lacks some kinds, but its vectors have unit length too.
            widths = [counts.shape[1] for _, counts in chosen]
            shares = np.array(KIND_SHARES) * np.sign(widths)
            shares /= shares.sum() or 1
            vectors, parts = _side_by_side(len(pieces), widths)
            found = list(map_ordered(learn_kind, range(len(chosen)), n_jobs))
        kinds, counts = [kind for kind, _ in found], [counts for _, counts in found]
        return cls(rules, lexicon, kinds), vectors, SparseVectors(kinds, counts, n_words)

    def vectors(self, tokens: Tokens) -> Array:
        vectors, parts = _side_by_side(len(tokens.n_words), [len(x.weights) for x in self.kinds])
        occurrences = self.lexicon.occurrences(tokens)
        for kind, found, part in zip(self.kinds, occurrences, parts, strict=True):
            counts = found.counts(kind.vocabulary.find(found.keys), len(kind.weights))
            kind.write_vectors(counts, tokens.n_words, part)
        return vectors


def _side_by_side(n_rows: int, widths: list[int]) -> tuple[Array, list[Array]]:
    """An empty matrix, and a view of each kind's columns."""
    whole = np.empty((n_rows, sum(widths)), np.float32)
    return whole, _split(whole, widths)


def _split(vectors: Array, widths: list[int]) -> list[Array]:
    return np.hsplit(vectors, np.cumsum(widths)[:-1])


def _rounded(n_words: Array) -> Array:
    """Lengths in steps of 4%, so that the usual counts need not be found for each of them."""
    return np.exp2(np.rint(16 * np.log2(n_words.clip(1))) / 16).astype(np.float32)


def _mean_root(means: Array) -> Array:
    """The mean square root of a Poisson count, to within 3%."""
    return means / np.sqrt(means + (1 + means / 4) / (1 + means))
