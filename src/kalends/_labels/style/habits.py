"""Name the common words and marks whose rates tell the leading labels apart."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array
from ..._results.explanations import Habit
from ..._storage import Stored
from .known import KnownPieces
from .lexicon import Lexicon
from .style_tokens import NUMBER, Tokens, keys_of

# A habit is one of the tokens that all writers use. They are ranked by the geometric mean, over the
# labels, of the share of pieces that have them, so one label's subject ranks low. A floor, which is
# the second number divided by that of the labels, keeps what one of a few writers merely prefers.
N_HABITS, FLOOR, LEAST_SHARE = 220, 0.4, 0.03
# Words of subject matter come in bursts. A word's rate varies between a label's pieces, and is no
# habit if, apart from chance, its variance is above this share of its square.
MOST_VARIATION = 0.35


@dataclass(frozen=True)
class HabitTable(Stored, stored_as="habit_table"):
    forms: list[str]
    counts: Array  # a row for each label
    n_words: Array  # of each label
    piece_counts: Array
    # Low for a token that comes in bursts within a label's texts, as subject matter does.
    evenness: Array
    # Before a label's texts are counted, it is taken to have the corpus's rates over so many words.
    prior_words: float = 2000
    # A label is a leading one if its probability is at least this share of the second's.
    leading_share: float = 0.2
    most_leading: int = 3

    @classmethod
    def learn(cls, lexicon: Lexicon, tokens: Tokens, codes: Array) -> Self:
        keys, firsts, key_of = np.unique(tokens.keys, return_index=True, return_inverse=True)
        entries = np.ones(len(tokens.texts)), (tokens.texts, key_of[tokens.sequence])
        counts = sparse.csr_array(entries, (len(codes), len(keys)))
        members = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))
        common = np.flatnonzero(np.bincount(counts.indices) >= max(LEAST_SHARE * len(codes), 2))
        holders, shares = (members @ counts[:, common].sign()).toarray(), np.zeros(len(keys))
        floor = FLOOR / len(holders)
        logarithms = np.log(holders / np.bincount(codes)[:, None] + floor)
        # A label with only a few pieces lacks many tokens by chance.
        weights = np.bincount(codes).clip(max=10)
        shares[common] = np.exp(np.average(logarithms, axis=0, weights=weights)) - floor
        shares[key_of[lexicon.names(tokens)]] = shares[keys == keys_of([NUMBER])] = 0
        kept = np.argsort(-shares, kind="stable")[:N_HABITS]
        kept = kept[shares[kept] >= LEAST_SHARE]

        by_piece, n_words = counts[:, kept].toarray(), np.bincount(codes, tokens.n_words).clip(1)
        by_label = members @ by_piece
        expected = (by_label / n_words[:, None])[codes] * tokens.n_words[:, None]
        squares, totals = ((by_piece - expected) ** 2).sum(axis=0), by_piece.sum(axis=0)
        variations = (squares - totals) / (expected**2).sum(axis=0)
        forms = [tokens.types[first] for first in firsts[kept]]
        is_habit = (variations <= MOST_VARIATION) | np.array([not x.isalpha() for x in forms], bool)
        evenness = (totals / squares.clip(totals))[is_habit]
        by_piece = by_piece[:, is_habit].astype(np.float32)
        forms = list(compress(forms, is_habit))
        return cls(forms, by_label[:, is_habit], n_words, by_piece, evenness)

    def keeping(self, known: KnownPieces) -> Self:
        """Of the pieces that are not gone."""
        members = (known.codes == np.arange(len(self.n_words))[:, None]) & ~known.is_gone
        n_words = (members @ known.vectors.n_words).clip(1)
        return replace(self, counts=members @ self.piece_counts, n_words=n_words)

    def find(
        self, text: Tokens, probabilities: Array, classes: Array, n_habits: int
    ) -> list[Habit]:
        leading = np.argsort(-probabilities, kind="stable")[: self.most_leading]
        if len(leading := leading[probabilities[leading] > 0]) < 2:
            return []
        leading = leading[probabilities[leading] >= self.leading_share * probabilities[leading[1]]]
        counts, n_words = self._count(text)

        usual = self.counts.sum(axis=0) / self.n_words.sum()
        sizes = self.n_words[leading, None]
        smoothed = (self.counts[leading] + self.prior_words * usual) / (sizes + self.prior_words)
        # A rate beyond every label's comes from the text's subject, and counts for no more.
        bounded = counts.clip(n_words * smoothed.min(axis=0), n_words * smoothed.max(axis=0))
        likelihoods = bounded * np.log(smoothed) - n_words * smoothed  # of Poisson counts
        rivals = np.average(likelihoods[1:], axis=0, weights=probabilities[leading[1:]] + 1e-300)
        pulls = (likelihoods[0] - rivals) * self.evenness**2

        strongest = np.argsort(-np.abs(pulls), kind="stable")[:n_habits]
        rates, labels = 1000 * self.counts[leading] / sizes, classes[leading].tolist()
        return [
            Habit(
                self.forms[column],
                rate=float(1000 * counts[column] / n_words),
                rates=dict(zip(labels, rates[:, column].tolist(), strict=True)),
                pull=float(pulls[column] / abs(pulls[strongest[0]])),
            )
            for column in strongest[pulls[strongest] != 0]
        ]

    def _count(self, tokens: Tokens) -> tuple[Array, int]:
        columns = {form: column for column, form in enumerate(self.forms)}
        places = [columns.get(form, len(columns)) for form in tokens.types]
        counts = np.bincount(np.array(places, int)[tokens.sequence], minlength=len(columns) + 1)
        return counts[:-1], max(int(tokens.n_words[0]), 1)

    def _check_loaded(self) -> None:
        shape = len(self.n_words), len(self.forms)
        if self.counts.shape != shape or self.evenness.shape != shape[1:]:
            raise ValueError("its table of habits is inconsistent")
