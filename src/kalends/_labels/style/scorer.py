"""Score any text for each label, by the mean over its pieces."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array
from ..._base.blas import blas_threads
from ..._base.parallel import map_ordered, with_progress
from ..._storage import Stored
from .oddness import LabelCentres
from .pieces import count_pieces, cut
from .space import StyleSpace

PIECES_AT_ONCE = 128


class Scores(NamedTuple):
    """A row for each text or piece. Its scores for the labels add up to 0."""

    values: Array
    n_words: Array

    def take(self, rows: Array) -> "Scores":
        return Scores(self.values[rows], self.n_words[rows])

    def pooled(self, owners: Array, n_owners: int) -> "Scores":
        """The mean over each owner's pieces, weighted by their words."""
        members = self.n_words.astype(float), (owners, np.arange(len(owners)))
        sums = sparse.csr_array(members, (n_owners, len(owners))) @ self.values
        n_words = np.bincount(owners, self.n_words, n_owners)
        return Scores(sums / n_words.clip(1)[:, None], n_words)

    @classmethod
    def of_pieces(cls, products: Array, n_words: Array, offsets: Array) -> Self:
        return cls(centred(for_each_word(products, n_words) - offsets), n_words)


class Reading(NamedTuple):
    scores: Scores
    oddness: Array  # against the label with the highest score


@dataclass(frozen=True)
class Scorer(Stored, stored_as="style_scorer"):
    space: StyleSpace
    piece_size: float  # in characters
    directions: Array  # a column of unit length for each label
    offsets: Array
    centres: LabelCentres
    # More would not change the answer, since works differ more than their means over so many.
    most_pieces: int = 200

    def score(self, texts: list[str], n_jobs: int | None, title: str | None = None) -> Reading:
        n_pieces = count_pieces(texts, self.piece_size).clip(max=self.most_pieces)
        starts = np.flatnonzero(np.diff(n_pieces.cumsum() // PIECES_AT_ONCE, prepend=-1))
        batches = [texts[start:stop] for start, stop in pairwise([*starts, len(texts)])] or [[]]
        with blas_threads(1):
            found = map_ordered(self._score_batch, batches, n_jobs)
            parts = list(with_progress(found, title, len(texts), lambda part: len(part[0])))
        values, n_words, oddness = map(np.concatenate, zip(*parts, strict=True))
        return Reading(Scores(values, n_words), oddness)

    def _score_batch(self, texts: list[str]) -> tuple[Array, Array, Array]:
        pieces, owners = cut(texts, self.piece_size, self.most_pieces)
        tokens = self.space.rules.read(pieces)
        vectors = self.space.vectors(tokens)
        scores = Scores.of_pieces(vectors @ self.directions, tokens.n_words, self.offsets)
        values, n_words = scores.pooled(owners, len(texts))
        bounds = pairwise(owners.searchsorted(np.arange(len(texts) + 1)))
        oddness = [
            self.centres.oddness(vectors[start:stop], code)
            for (start, stop), code in zip(
                bounds, np.nan_to_num(values).argmax(axis=1), strict=True
            )
        ]
        return values, n_words, np.array(oddness, float)

    def _check_loaded(self) -> None:
        if (
            self.directions.shape != (self.space.size, len(self.offsets))
            or not self.piece_size >= 1
        ):
            raise ValueError("its model of style is inconsistent")


def centred(values: Array) -> Array:
    """Each row less its mean. NaN stands for a label that was left out."""
    n_labels = np.isfinite(values).sum(axis=1, keepdims=True)
    return values - np.nansum(values, axis=1, keepdims=True) / n_labels.clip(1)


def for_each_word(products: Array, n_words: Array) -> Array:
    """A piece's lean to its label grows as the root of its length. This takes that growth out."""
    return products / np.sqrt(n_words.clip(1))[:, None]
