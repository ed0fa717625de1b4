"""Learn the labels' styles from pieces of their documents, with any of the pieces left out."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from ..._base.arrays import Array
from ..._base.blas import blas_threads
from ..._base.parallel import thread_count
from ..._ensemble.ridge import Ridge
from .habits import HabitTable
from .known import KnownPieces
from .pieces import Pieces, count_pieces, cut, longest_of_copies, piece_size, share_out
from .scorer import Pooling, Profiles, Scorer
from .style_tokens import TokenRules
from .style_vectors import StyleSpace

STRENGTH = 0.01
# Added to every similarity, this serves as an intercept.
CONSTANT = 1


@dataclass(frozen=True)
class StyleLearner:
    space: StyleSpace
    piece_size: float
    pieces: Pieces
    codes: Array  # of the pieces, as are the next three
    n_words: Array
    vectors: Array
    gram: Array
    ridge: Ridge
    habits: HabitTable
    known: KnownPieces

    @classmethod
    def learn(cls, texts: list[str], codes: Array, copies: Array, n_jobs: int | None) -> Self:
        """The texts must be in a shuffled order, since a large corpus gives only its first."""
        rules = TokenRules()
        # A book that is there in several editions must not count several times.
        is_read = longest_of_copies(texts, codes, copies)
        size = piece_size(list(compress(texts, is_read)), codes[is_read], rules)
        pieces = cut(texts, size, share_out(count_pieces(texts, size) * is_read, codes))
        tokens, codes = rules.read(pieces.texts), codes[pieces.owners]
        space, vectors, compact = StyleSpace.learn(rules, pieces.texts, tokens, n_jobs)
        targets = (codes[:, None] == np.arange(codes.max() + 1)).astype(np.float32)
        with blas_threads(thread_count(n_jobs)):
            gram = vectors @ vectors.T
            ridge = Ridge.of_gram(gram + np.float32(CONSTANT), np.array(STRENGTH), targets)
            inverse = ridge.block(np.arange(len(codes)))
        habits, n_words = HabitTable.learn(space.lexicon, tokens, codes), tokens.n_words
        is_gone = np.zeros(len(codes), bool)
        known = KnownPieces(compact, codes, copies[pieces.owners], ridge.dual, inverse, is_gone)
        return cls(space, size, pieces, codes, n_words, vectors, gram, ridge, habits, known)

    def profiles(self, without: Array | None = None) -> Profiles:
        """As weights of the pieces. `without` marks those to leave out."""
        gone = np.zeros(len(self.codes), bool) if without is None else without
        kept = np.flatnonzero(~gone)
        labels = Pooling.of(self.codes[kept], kept, self.n_words, self.codes.max() + 1)
        centres = labels.means.toarray()
        squares = labels.shared(np.einsum("ij,ij->i", labels.means @ self.gram, centres))
        directions = self.ridge.dual_without(np.flatnonzero(gone))
        return Profiles(directions, centres.T, np.nan_to_num(squares).clip(0), labels.n_words)

    def scorer(self, profiles: Profiles) -> Scorer:
        directions, centres = np.hsplit(
            self.vectors.T @ np.hstack([profiles.directions, profiles.centres]), 2
        )
        by_shingle = replace(profiles, directions=directions.copy(), centres=centres.copy())
        return Scorer(self.space, self.piece_size, by_shingle)

    def distances(self, profiles: Profiles) -> Array:
        """The squared distances between the labels' centres."""
        products = profiles.centres.T @ self.gram @ profiles.centres
        return profiles.squares[:, None] - 2 * products + profiles.squares
