"""Learn the labels' styles from pieces of their documents, and test on documents held out."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from ..._base.arrays import Array
from ..._base.blas import blas_threads
from ..._base.parallel import map_ordered, thread_count
from .habits import HabitTable
from .oddness import LabelCentres
from .pieces import count_pieces, cut, longest_of_copies, piece_size, ranks_within, share_out
from .ridge import Fit, PieceRidge
from .scorer import Scorer, Scores
from .space import StyleSpace
from .tokens import TokenRules

N_FOLDS = 8


class HeldOutScores(NamedTuple):
    pieces: Scores  # NaN for a label that had no other piece
    documents: Scores  # of no words for the texts that gave no piece
    # Whether each label has a work in another fold. If not, parts of its one work were held out.
    measured: Array
    folds: Array  # of the texts
    fits: list[Fit]  # without each fold


@dataclass(frozen=True)
class StyleLearner:
    texts: list[str]
    codes: Array
    owners: Array  # each piece's text
    vectors: Array
    ridge: PieceRidge
    scorer: Scorer
    oddness: Array  # of each text, with its work held out
    habits: HabitTable
    n_jobs: int | None

    @classmethod
    def learn(
        cls, texts: list[str], codes: Array, works: Array, copies: Array, n_jobs: int | None
    ) -> Self:
        """The texts must be in a shuffled order, since a large corpus gives only its first."""
        rules = TokenRules()
        # A piece that is held out beside its copy would make every new text look like a stranger's.
        is_read = longest_of_copies(texts, codes, copies)
        size = piece_size(list(compress(texts, is_read)), codes[is_read], rules)
        pieces = cut(texts, size, share_out(count_pieces(texts, size) * is_read, codes))
        tokens, piece_codes = rules.read(pieces.texts), codes[pieces.owners]
        space, vectors = StyleSpace.learn(rules, tokens, n_jobs)
        with blas_threads(thread_count(n_jobs)):
            ridge = PieceRidge.of(vectors, piece_codes, tokens.n_words)
        duals, offsets = ridge.fit(without=np.zeros(len(vectors), bool))
        centres, oddness = LabelCentres.learn(vectors, ridge.gram, pieces.owners, codes, works)
        scorer = Scorer(space, size, vectors.T @ duals, offsets, centres)
        habits = HabitTable.learn(space.lexicon, tokens, piece_codes)
        return cls(texts, codes, pieces.owners, vectors, ridge, scorer, oddness, habits, n_jobs)

    def without_works(self, works: Array) -> HeldOutScores:
        """Score the texts that gave pieces, each without its work."""
        text_folds, piece_codes = _stratified_folds(works, self.codes), self.codes[self.owners]
        folds, sizes = text_folds[self.owners], np.bincount(piece_codes)
        measured = np.bincount(np.unique([self.codes, text_folds], axis=1)[0]) > 1
        # Neighbouring pieces share their subject, so a lone work is held out in long stretches.
        stretches = ranks_within(piece_codes) * N_FOLDS // sizes[piece_codes]
        folds = np.where(measured[piece_codes], folds, (stretches + piece_codes) % N_FOLDS)
        pieces, fits = self._score_folds(folds)
        return HeldOutScores(pieces, self._by_text(pieces), measured, text_folds, fits)

    def scores_of(self, held_out: HeldOutScores, rows: Array) -> Scores:
        """The held-out scores of any texts. Those that gave no piece are read now."""
        scores = held_out.documents.take(rows)
        unread = np.flatnonzero(~np.isin(rows, self.owners))
        for fold, (duals, offsets) in enumerate(held_out.fits):
            if len(places := unread[held_out.folds[rows[unread]] == fold]):
                scorer = replace(self.scorer, directions=self.vectors.T @ duals, offsets=offsets)
                found, _ = scorer.score([self.texts[row] for row in rows[places]], self.n_jobs)
                scores.values[places], scores.n_words[places] = found
        return scores

    def without_labels(self) -> Scores:
        """Score the texts that gave pieces as strangers: without any text of their own labels."""
        return self._by_text(self._score_folds(self.codes[self.owners] % N_FOLDS)[0])

    def _score_folds(self, folds: Array) -> tuple[Scores, list[Fit]]:
        scores = Scores(np.empty(self.ridge.targets.shape), self.ridge.n_words)

        def score(fold: int) -> Fit:
            members = folds == fold
            fit = self.ridge.fit(without=members)
            scores.values[members] = self.ridge.scores(fit, members).values
            return fit

        with blas_threads(1):
            return scores, list(map_ordered(score, range(N_FOLDS), self.n_jobs))

    def _by_text(self, pieces: Scores) -> Scores:
        return pieces.pooled(self.owners, len(self.texts))


def _stratified_folds(works: Array, codes: Array) -> Array:
    """A fold for each text, which its work shares. A label's works go to different folds."""
    _, firsts, work_of = np.unique(works, return_index=True, return_inverse=True)
    folds = np.empty(len(firsts), np.int64)
    folds[np.lexsort((firsts, codes[firsts]))] = np.arange(len(firsts)) % N_FOLDS
    return folds[work_of]
