"""Texts as sets of weighted shingles. The similarity of two texts is the cosine of their sets."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from .._arrays import Appender, Array
from .._model_file import Storable
from .._search.postings import count_frequencies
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
# Character shingles in more of the documents than this would cost most of the time, for nothing.
COMMON_SHARE, COMMON_LEAST = 0.12, 300
ROWS_AT_ONCE = 4096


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
class Wording(Storable):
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
            holders.append(count_frequencies(parts[-1], len(counter.vocabulary)))
            weight = share * _weigh(np.pad(holders[-1], (0, 1)), len(texts), counter.rules)
            weights.append(weight[:-1])
            unseen.append(weight[-1])
        vocabularies = [counter.vocabulary for counter in counters]
        wording = cls(kinds, vocabularies, np.concatenate(weights), np.array(unseen))
        return wording, wording._join(parts, known_words=holders[0] > 1)

    def encode(self, texts: list[str]) -> Encoded:
        parts = [self._look_up(kind, texts) for kind in range(len(self.rules))]
        return self._join(parts, known_words=None)

    @property
    def starts(self) -> Array:
        """The first column of each kind of shingle, and the number of columns."""
        return np.cumsum([0, *map(len, self.vocabularies)])

    def columns_along(self, text: str, kind: int) -> Array:
        """The column of each successive shingle of one kind, or -1 for a new one."""
        places: dict[str, int] = {}
        order = [places.setdefault(each, len(places)) for each in self.rules[kind].shingles(text)]
        columns = self.vocabularies[kind].find(self.rules[kind].cutter.count([text])[1])[order]
        return np.where(columns < 0, -1, columns + self.starts[kind])

    def _look_up(self, kind: int, texts: list[str]) -> ShingleCounts:
        return Counter(self.rules[kind], self.vocabularies[kind], 1, False).look_up(texts, False)

    def _join(self, parts: list[ShingleCounts], known_words: Array | None) -> Encoded:
        n_texts, starts = len(parts[0]), self.starts
        items = np.empty(sum(len(part.columns) for part in parts), np.int32)
        offsets, squares = np.zeros(n_texts + 1, np.int64), np.zeros(n_texts)
        for first in range(0, n_texts, ROWS_AT_ONCE):
            last, blocks = min(first + ROWS_AT_ONCE, n_texts), []
            for kind, part in enumerate(parts):
                bounds = part.offsets[first : last + 1]
                columns, bounds = part.columns[bounds[0] : bounds[-1]], bounds - bounds[0]
                table = self.weights[starts[kind] : starts[kind + 1]]
                weights = table.take(columns) if len(table) else np.zeros(len(columns), np.float32)
                weights[columns < 0] = self.unseen_weights[kind]
                squares[first:last] += _row_sums(weights, bounds)
                kept = (columns >= 0) & (weights > 0)
                ends = np.append(0, np.cumsum(_row_sums(kept, bounds))).astype(np.int32)
                ones = np.ones(ends[-1], bool)
                blocks.append(
                    sparse.csr_array((ones, columns[kept], ends), (last - first, len(table)))
                )
            block = sparse.hstack(blocks, format="csr")
            offsets[first : last + 1] = offsets[first] + block.indptr
            items[offsets[first] : offsets[last]] = block.indices
        words = parts[0]
        known = words.columns >= 0 if known_words is None else known_words[words.columns]
        return Encoded(
            SparseRows(offsets, items[: offsets[-1]], int(starts[-1])),
            (np.where(squares > 0, squares, np.inf) ** -0.5).astype(np.float32),
            np.diff(words.offsets),
            _row_sums(known, words.offsets),
        )

    def _check_loaded(self) -> None:
        if not len(self.rules) == len(self.vocabularies) == len(self.unseen_weights):
            raise ValueError("its kinds of shingle differ in number")
        if self.weights.shape != (self.starts[-1],):
            raise ValueError("its weights do not match its vocabulary")


def _weigh(holders: Array, n_documents: int, rules: ShingleRules) -> Array:
    # A held-out document counts itself among the holders, so the rarest that it can share has two.
    weights = (1 + np.log((1 + n_documents) / (1 + np.maximum(holders, 2)))) ** RARITY_POWER
    if rules.unit == "char":
        weights[holders > max(COMMON_SHARE * n_documents, COMMON_LEAST)] = 0
    return (weights * n_documents / max(weights @ holders, 1)).astype(np.float32)


def _row_sums(values: Array, offsets: Array) -> Array:
    filled = np.diff(offsets) > 0
    sums = np.zeros(len(filled), np.int64 if values.dtype == bool else values.dtype)
    sums[filled] = np.add.reduceat(values, offsets[:-1][filled], dtype=sums.dtype)
    return sums
