"""Texts as sets of weighted shingles. The similarity of two texts is the cosine of their sets."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Appender, Array
from .._native import core
from .._search.postings import STEP_ENTRIES, count_frequencies
from .._storage import Fields, Storable
from .._text.counts import Counter, ShingleCounts
from .._text.rules import ShingleRules
from .._text.vocabulary import Vocabulary
from .lists import SparseRows

WORDS, WORD_PAIRS, LETTERS = (
    ShingleRules(order, unit, True, True, False, False, None)
    for order, unit in ((1, "word"), (2, "word"), (5, "char"))
)
# Case and spelling tell writers and places apart, and hardly help with dates.
SPELLING = ShingleRules(4, "char", False, False, False, False, None)
# The shares of words, word pairs and character shingles in an average text's weight. These and the
# other constants of this package were chosen by cross-validation on training splits.
SHARES = (0.28, 0.12, 0.6)
RARITY_POWER = 3
# Weights are whole numbers, so that 16-bit counters can add them without error. Rounding them for
# each text anew would leave the similarities of near-copies without a Cholesky factor.
MEAN_WEIGHT, MOST_WEIGHT = 256, 65_535
# Character shingles in more of the documents than this would cost most of the time, for nothing.
COMMON_SHARE, COMMON_LEAST = 0.12, 300


@dataclass(frozen=True)
class Encoded(Storable):
    shingles: SparseRows
    scales: Array  # one over each text's norm
    n_words: Array  # distinct words
    n_known: Array  # those that another, labelled, document has

    def __len__(self) -> int:
        return len(self.scales)

    def _check_loaded(self) -> None:
        if not len(self.shingles) == len(self) == len(self.n_words) == len(self.n_known):
            raise ValueError("its documents differ in number")


@dataclass(frozen=True)
class Wording(Fields):
    """Columns run through the words, then the word pairs, then the character shingles."""

    rules: list[ShingleRules]
    vocabularies: list[Vocabulary]
    weights: Array  # what a shared shingle adds to the inner product
    unseen_weights: Array  # the weight of a new shingle of each kind

    @classmethod
    def learn(
        cls, texts: list[str], letters: ShingleRules, n_jobs: int | None, progress: bool
    ) -> tuple[Self, Encoded]:
        kinds = [WORDS, WORD_PAIRS, letters]
        counters = [Counter(rules, Vocabulary(), n_jobs, progress) for rules in kinds]
        parts, weights, unseen, holders = [], [], [], []
        for counter, share in zip(counters, SHARES, strict=True):
            parts.append(counter.learn(texts, ShingleCounts.empty(counted=False), Appender()))
            counter.vocabulary.trim()
            holders.append(_put_commonest_first(parts[-1], counter.vocabulary))
            weight = share * _weigh(np.pad(holders[-1], (0, 1)), len(texts), counter.rules)
            weights.append(weight[:-1])
            unseen.append(weight[-1])
        vocabularies = [counter.vocabulary for counter in counters]
        scale = MEAN_WEIGHT * sum(len(part.columns) for part in parts) / len(texts)
        whole = (_whole(scale * each) for each in (np.concatenate(weights), np.array(unseen)))
        wording = cls(kinds, vocabularies, *whole)
        return wording, wording._join(parts, known_words=holders[0] > 1)

    def encode(self, texts: list[str]) -> Encoded:
        parts = [self._look_up(kind, texts) for kind in range(len(self.rules))]
        return self._join(parts, known_words=None)

    def count_words(self, texts: list[str]) -> ShingleCounts:
        return self._look_up(0, texts, counted=True)

    @cached_property
    def starts(self) -> Array:
        """The first column of each kind of shingle, and the number of columns."""
        return np.cumsum([0, *map(len, self.vocabularies)])

    def columns_along(self, text: str, kind: int) -> Array:
        """The column of each successive shingle of one kind, or -1 for a new one."""
        columns = self.vocabularies[kind].find(self.rules[kind].cutter.fingerprints(text))
        return np.where(columns < 0, -1, columns.astype(np.int64) + self.starts[kind])

    def _look_up(self, kind: int, texts: list[str], counted: bool = False) -> ShingleCounts:
        return Counter(self.rules[kind], self.vocabularies[kind], 1, False).look_up(texts, counted)

    def _join(self, parts: list[ShingleCounts], known_words: Array | None) -> Encoded:
        offsets, items, scales = core.join_kinds(
            [part.native for part in parts], self.starts, self.weights, self.unseen_weights
        )
        words = parts[0]
        known = words.columns >= 0 if known_words is None else known_words[words.columns]
        n_known = np.diff(known.nonzero()[0].searchsorted(words.offsets))
        sets = SparseRows(offsets, items, len(self.weights))
        return Encoded(sets, scales, np.diff(words.offsets), n_known)

    def _check_loaded(self) -> None:
        if not len(self.rules) == len(self.vocabularies) == len(self.unseen_weights):
            raise ValueError("its kinds of shingle differ in number")
        if self.weights.shape != (self.starts[-1],):
            raise ValueError("its weights do not match its vocabulary")
        if not 0 <= self.weights.min(initial=0) <= self.weights.max(initial=0) <= MOST_WEIGHT:
            raise ValueError("its weights are out of range")


def _put_commonest_first(rows: ShingleCounts, vocabulary: Vocabulary) -> Array:
    """Renumber in place, so that most look-ups stay in the cache. Returns each one's holders."""
    holders = count_frequencies(rows, len(vocabulary))
    # NumPy sorts 16-bit keys in linear time.
    order = np.argsort(~np.minimum(holders, 0xFFFF).astype(np.uint16), kind="stable")
    columns = np.empty(len(order), np.int32)
    columns[order] = np.arange(len(order))
    vocabulary.renumber(columns)
    for start in range(0, len(rows.columns), STEP_ENTRIES):
        some = rows.columns[start : start + STEP_ENTRIES]
        some[:] = columns.take(some)
    return holders[order]


def _whole(weights: Array) -> Array:
    return np.clip(np.rint(weights), weights > 0, MOST_WEIGHT)


def _weigh(holders: Array, n_documents: int, rules: ShingleRules) -> Array:
    # A held-out document counts itself among the holders, so the rarest that it can share has two.
    weights = (1 + np.log((1 + n_documents) / (1 + np.maximum(holders, 2)))) ** RARITY_POWER
    if rules.unit == "char":
        weights[holders > max(COMMON_SHARE * n_documents, COMMON_LEAST)] = 0
    return weights * n_documents / max(weights @ holders, 1)
