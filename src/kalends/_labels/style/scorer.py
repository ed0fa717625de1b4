"""Compare any text with each label's style."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array
from ..._base.blas import blas_threads
from ..._base.parallel import map_ordered, with_progress
from ..._storage import Stored
from .known import KnownPieces
from .pieces import count_pieces, cut
from .style_vectors import StyleSpace

PIECES_AT_ONCE = 128
# For a label with one work, in standard deviations of all the labels' weights for the shingle.
MOST_WEIGHT = 1.5


class Reading(NamedTuple):
    """A row for each text, and a column for each label."""

    scores: Array  # of the ridge regression
    distances: Array  # squared, from the label's centre; NaN for a text of one piece
    n_words: Array

    def take(self, rows: Array) -> "Reading":
        return Reading(*(each[rows] for each in self))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Pooling(NamedTuple):
    """Averages the vectors of some sets of pieces.

    A piece's vector has unit length, and its lean to its writer grows as the root of its words.
    The mean is taken for each word, so that it does not depend on the pieces' lengths.
    """

    means: sparse.csr_array  # a row for each set, and a column for each piece
    n_words: Array
    overlap: Array  # the chance that two words of a set lie in one piece

    @classmethod
    def of(cls, sets: Array, pieces: Array, piece_words: Array, n_sets: int) -> Self:
        """The first two arguments list each set beside each of its pieces."""
        sizes = piece_words[pieces].astype(float)
        n_words = np.bincount(sets, sizes, n_sets)
        totals = n_words.clip(1)
        shares = (np.sqrt(sizes) / totals[sets]).astype(np.float32)
        means = sparse.csr_array((shares, (sets, pieces)), (n_sets, len(piece_words)))
        return cls(means, n_words, np.bincount(sets, sizes**2, n_sets) / totals**2)

    def shared(self, squares: Array) -> Array:
        """From the means' squared lengths, the mean product of two different pieces.

        What each piece has by chance cancels out of it. It is NaN without two pieces.
        """
        has_pairs = (self.overlap > 0) & (self.overlap < 1)
        return (squares - 1 / self.n_words.clip(1)) / np.where(has_pairs, 1 - self.overlap, np.nan)


@dataclass(frozen=True)
class Profiles(Stored, stored_as="style_profiles"):
    """A column for each label. The rows are shingles or, while learning, the known pieces."""

    directions: Array  # of the ridge regression
    centres: Array
    squares: Array  # the centres' squared lengths
    n_words: Array  # that each label was learnt from

    def tempered(self, n_works: Array) -> Self:
        """With each label's weight for a shingle kept from passing the others' by far.

        A shingle that one work has far more than all others is mostly of its subject. The more
        works a label has, the likelier that it is a habit.
        """
        found = self.directions
        limits = MOST_WEIGHT * found.std(axis=1, keepdims=True).clip(1e-12) * np.sqrt(n_works)
        bounded = np.where(found > 0, limits * np.tanh(found / limits), found)
        # The scores keep their scale, which the held-out trials measured.
        bounded *= np.linalg.norm(found, axis=0) / np.linalg.norm(bounded, axis=0).clip(1e-12)
        return replace(self, directions=bounded.astype(found.dtype))

    def keeping(self, known: KnownPieces) -> Self:
        """Of the pieces that are not gone."""
        kept, n_labels = np.flatnonzero(~known.is_gone), len(self.n_words)
        labels = Pooling.of(known.codes[kept], kept, known.vectors.n_words, n_labels)
        changed, centres = np.flatnonzero(labels.n_words != self.n_words), self.centres.copy()
        centres[:, changed] = known.vectors.sums(labels.means[changed].toarray().T)
        squares = np.nan_to_num(labels.shared(np.einsum("ij,ij->j", centres, centres))).clip(0)
        return type(self)(known.vectors.sums(known.kept_dual), centres, squares, labels.n_words)

    def read(self, means: Array, shared: Array, n_words: Array) -> Reading:
        distances = shared[:, None] - 2 * means @ self.centres + self.squares
        return Reading(means @ self.directions, distances, n_words)


@dataclass(frozen=True)
class Scorer(Stored, stored_as="style_scorer"):
    space: StyleSpace
    piece_size: float  # in characters
    profiles: Profiles
    # More would not change the answer, since works differ more than their means over so many.
    most_pieces: int = 200

    def read(self, texts: list[str], n_jobs: int | None, title: str | None = None) -> Reading:
        return self.read_twice(texts, n_jobs, title, changes=lambda means, rows: 0)[0]

    def read_twice(
        self,
        texts: list[str],
        n_jobs: int | None,
        title: str | None,
        changes: Callable[[Array, slice], Array | float],
    ) -> tuple[Reading, Reading]:
        """The second has `changes` to the scores, from some texts' mean vectors and their rows."""

        def read_batch(rows: slice) -> tuple[Reading, Reading]:
            pieces, owners = cut(texts[rows], self.piece_size, self.most_pieces)
            tokens = self.space.rules.read(pieces)
            pooling = Pooling.of(owners, np.arange(len(owners)), tokens.n_words, len(texts[rows]))
            means = pooling.means @ self.space.vectors(tokens)
            shared = pooling.shared(np.einsum("ij,ij->i", means, means))
            found = self.profiles.read(means, shared, pooling.n_words)
            return found, found._replace(scores=found.scores + changes(means, rows))

        n_pieces = count_pieces(texts, self.piece_size).clip(max=self.most_pieces)
        starts = np.flatnonzero(np.diff(n_pieces.cumsum() // PIECES_AT_ONCE, prepend=-1))
        batches = list(starmap(slice, pairwise([0, *starts[1:], len(texts)])))
        with blas_threads(1):
            found = map_ordered(read_batch, batches, n_jobs)
            parts = list(with_progress(found, title, len(texts), lambda pair: len(pair[0].scores)))
        first, second = zip(*parts, strict=True)
        return Reading.join(first), Reading.join(second)

    def _check_loaded(self) -> None:
        if not self.piece_size >= 1:
            raise ValueError("its model of style is inconsistent")
