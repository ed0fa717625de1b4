"""Turn pieces of text into vectors of style."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array
from ..._base.blas import blas_threads
from ..._base.parallel import map_ordered
from ..._storage import Stored
from ..._text.vocabulary import Vocabulary
from .counts import Lexicon, Occurrences, choose_shingles
from .tokens import TokenRules, Tokens

# The kinds' shares in the similarity of two pieces, in the order of `Lexicon.occurrences`.
KIND_SHARES = 0.4, 0.1, 0.32, 0.06, 0.04, 0.02, 0.06
MOST_SHINGLES = 18_000  # which the kinds divide by those shares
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
        totals = counts.sum(axis=0, dtype=float)
        rates = totals / n_words.sum()
        squares = counts.power(2).sum(axis=0, dtype=float) - 2 * rates * (n_words @ counts)
        dispersions = (squares + rates**2 * (n_words @ n_words)) / totals
        # Bursts lower the mean root, so the rate is the one that would give the observed mean.
        roots = np.bincount(counts.indices, np.sqrt(counts.data), len(totals))
        lengths, n_pieces = np.unique(_rounded(n_words), return_counts=True)
        for _ in range(3):
            rates *= (roots / (n_pieces @ _mean_root(lengths[:, None] * rates))) ** 1.3
        weights = dispersions.clip(1) ** -DISPERSION_POWER
        return cls(vocabulary, share, rates.astype(np.float32), weights.astype(np.float32))

    def vectors(self, counts: sparse.csr_array, n_words: Array) -> Array:
        lengths, length_of = np.unique(_rounded(n_words), return_inverse=True)
        vectors = (-_mean_root(lengths[:, None] * self.usual_rates) * self.weights)[length_of]
        roots = np.sqrt(counts.data) * self.weights[counts.indices]
        starts = np.repeat(np.arange(len(vectors)) * counts.shape[1], np.diff(counts.indptr))
        vectors.ravel()[starts + counts.indices] += roots
        squares = np.einsum("ij,ij->i", vectors, vectors)
        vectors *= np.sqrt(self.share / squares.clip(1e-12))[:, None]
        return vectors


@dataclass(frozen=True)
class StyleSpace(Stored, stored_as="style_space"):
    rules: TokenRules
    lexicon: Lexicon
    kinds: list[KindOfShingle]

    @classmethod
    def learn(
        cls, rules: TokenRules, pieces: list[str], tokens: Tokens, n_jobs: int | None
    ) -> tuple[Self, Array]:
        """The space, and the vectors of the pieces that it was learnt from."""
        lexicon, n_words = (
            Lexicon.learn(pieces, tokens, n_jobs),
            tokens.n_words.clip(1).astype(float),
        )

        def choose(job: tuple[Occurrences, float]) -> tuple[Vocabulary, sparse.csr_array]:
            return choose_shingles(job[0], round(MOST_SHINGLES * job[1]))

        def learn_kind(
            job: tuple[tuple[Vocabulary, sparse.csr_array], float],
        ) -> tuple[KindOfShingle, Array]:
            (vocabulary, counts), share = job
            kind = KindOfShingle.learn(vocabulary, share, counts, n_words)
            return kind, kind.vectors(counts, n_words)

        with blas_threads(1):
            limits = zip(lexicon.occurrences(tokens), KIND_SHARES, strict=True)
            chosen = list(map_ordered(choose, limits, n_jobs))
            # A corpus without punctuation lacks some kinds, but its vectors have unit length too.
            shares = np.array(KIND_SHARES) * [counts.shape[1] > 0 for _, counts in chosen]
            jobs = zip(chosen, (shares / (shares.sum() or 1)).tolist(), strict=True)
            kinds, vectors = zip(*map_ordered(learn_kind, jobs, n_jobs), strict=True)
        return cls(rules, lexicon, list(kinds)), np.hstack(vectors)

    def vectors(self, tokens: Tokens) -> Array:
        parts = []
        for kind, found in zip(self.kinds, self.lexicon.occurrences(tokens), strict=True):
            counts = found.counts(kind.vocabulary.find(found.keys), len(kind.weights))
            parts.append(kind.vectors(counts, tokens.n_words))
        return np.hstack(parts)


def _rounded(n_words: Array) -> Array:
    """Lengths in steps of 4%, so that the usual counts need not be found for each of them."""
    return np.exp2(np.rint(16 * np.log2(n_words.clip(1))) / 16).astype(np.float32)


def _mean_root(means: Array) -> Array:
    """The mean square root of a Poisson count, to within 3%."""
    return means / np.sqrt(means + (1 + means / 4) / (1 + means))
