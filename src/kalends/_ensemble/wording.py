"""Texts as sets of weighted shingles. The similarity of two texts is the cosine of their sets."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .._base.arrays import Appender, Array, is_among
from .._native import core
from .._search.postings import STEP_ENTRIES
from .._storage import Stored
from .._text.counts import Counter, ShingleCounts
from .._text.shingle_rules import GAP, ShingleRules, word_rules
from .._text.spaces import lacks_spaces
from .._text.vocabulary import Vocabulary
from .set_index import WeightedSets
from .sparse_rows import SparseRows

# The share of each kind of shingle in the weight of an average text.
WORD_SHARE, PAIR_SHARE, CHARACTER_SHARE = 0.28, 0.12, 0.6
# A shingle's weight is its inverse document frequency to this power.
RARITY_POWER = 3
# Weights are whole numbers, so that 16-bit counters can add them exactly. If they were rounded
# anew for each text, the similarities of near-copies would no longer be positive definite.
MEAN_WEIGHT, MOST_WEIGHT = 256, 65_535
# A character shingle gets no weight if more than this share and this number of the documents have
# it. Such shingles would take most of the time, and say next to nothing.
COMMON_SHARE, COMMON_LEAST = 0.12, 300
# A large corpus is counted in parts, so that it is never held twice.
TEXTS_AT_ONCE = 20_000

_BROKEN = re.compile(rf"{GAP}(?:(?<=\w{{3}}.)|\w{{3}})")


@dataclass(frozen=True)
class EncodedTexts(WeightedSets, stored_as="encoded_texts"):
    """The sets hold only the shingles that the vocabulary has and gives some weight."""

    n_words: Array  # distinct words, known or not
    n_pairs: Array
    n_broken: Array  # the pieces of words beside a gap, which count only by their characters

    def n_items_below(self, column: int, skipped: Array) -> Array:
        """`skipped` are columns that do not count, in ascending order."""
        places = np.flatnonzero(self.items.items < column)
        places = places[~is_among(self.items.items[places], skipped)]
        return np.diff(places.searchsorted(self.items.offsets))

    def _check_loaded(self) -> None:
        if (
            not len(self.items)
            == len(self)
            == len(self.n_words)
            == len(self.n_pairs)
            == len(self.n_broken)
        ):
            raise ValueError("its documents differ in number")


@dataclass(frozen=True)
class ShingleKind(Stored, stored_as="shingle_kind"):
    rules: ShingleRules
    vocabulary: Vocabulary
    unseen_weight: float  # of a shingle that no labelled document has

    def look_up(
        self, texts: list[str], counted: bool = False, n_jobs: int | None = 1
    ) -> ShingleCounts:
        counter = Counter(self.rules, self.vocabulary, n_jobs, progress=False)
        return counter.look_up(texts, counted)

    def columns_along(self, text: str) -> Array:
        """The column of each successive shingle, or -1 for an unseen one."""
        return self.vocabulary.find(self.rules.cutter.fingerprints(text)).astype(np.int64)


@dataclass(frozen=True)
class Wording(Stored, stored_as="wording"):
    """Columns run through the words, then the word pairs, then the character shingles."""

    words: ShingleKind
    word_pairs: ShingleKind
    characters: ShingleKind
    weights: Array  # what each column adds to the inner product of two texts that both have it

    @classmethod
    def learn(
        cls, texts: list[str], character_rules: ShingleRules, n_jobs: int | None, progress: bool
    ) -> tuple[Self, EncodedTexts]:
        word_shingles, pair_shingles = _units(texts)
        words, pairs, characters = counted = [
            _CountedKind.count(texts, rules, share, n_jobs, progress)
            for rules, share in [
                (word_shingles, WORD_SHARE),
                (pair_shingles, PAIR_SHARE),
                (character_rules, CHARACTER_SHARE),
            ]
        ]
        n_counted = sum(len(rows.columns) for each in counted for rows in each.parts)
        scale = MEAN_WEIGHT * n_counted / len(texts)
        weights = _whole(scale * np.concatenate([each.weights for each in counted]))
        wording = cls(words.kind(scale), pairs.kind(scale), characters.kind(scale), weights)
        # Pages that are never written take no memory, and each part is freed once it is joined.
        items, n_items, parts = np.empty(n_counted, np.int32), 0, []
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            some = texts[start : start + TEXTS_AT_ONCE]
            part = wording._join(some, *(each.parts.pop(0) for each in counted))
            items[n_items : n_items + len(part.items.items)] = part.items.items
            n_items += len(part.items.items)
            lengths = np.diff(part.items.offsets)
            parts.append((lengths, part.scales, part.n_words, part.n_pairs, part.n_broken))
        lengths, *others = map(np.concatenate, zip(*parts, strict=True))
        rows = SparseRows(np.append(0, np.cumsum(lengths)), items[:n_items], len(weights))
        return wording, EncodedTexts(rows, *others)

    def encode(self, texts: list[str]) -> EncodedTexts:
        words, pairs, characters = (kind.look_up(texts) for kind in self._kinds)
        return self._join(texts, words, pairs, characters)

    @property
    def n_word_columns(self) -> int:
        """How many columns the words and the word pairs have together."""
        return len(self.words.vocabulary) + len(self.word_pairs.vocabulary)

    @property
    def has_spaces(self) -> bool:
        return self.words.rules.unit == "word"

    def columns_along(self, text: str) -> tuple[Array, Array]:
        """The columns of the text's successive words, and of its word pairs; -1 if unseen."""
        pairs = self.word_pairs.columns_along(text)
        pairs[pairs >= 0] += len(self.words.vocabulary)
        return self.words.columns_along(text), pairs

    @cached_property
    def _kinds(self) -> list[ShingleKind]:
        return [self.words, self.word_pairs, self.characters]

    def _join(
        self,
        texts: list[str],
        words: ShingleCounts,
        pairs: ShingleCounts,
        characters: ShingleCounts,
    ) -> EncodedTexts:
        offsets, items, scales = core.join_kinds(
            [words.native, pairs.native, characters.native],
            np.cumsum([0, *(len(kind.vocabulary) for kind in self._kinds)]),
            self.weights,
            np.array([kind.unseen_weight for kind in self._kinds], float),
        )
        shingles = SparseRows(offsets, items, len(self.weights))
        n_broken = np.array([GAP in text and len(_BROKEN.findall(text)) for text in texts], int)
        n_words, n_pairs = np.diff(words.offsets), np.diff(pairs.offsets)
        return EncodedTexts(shingles, scales, n_words, n_pairs, n_broken)

    def _check_loaded(self) -> None:
        if self.weights.shape != (sum(len(kind.vocabulary) for kind in self._kinds),):
            raise ValueError("its weights do not match its vocabulary")


@dataclass(frozen=True)
class _CountedKind:
    """One kind of shingle in the labelled documents, with weights that are not yet rounded."""

    counter: Counter
    parts: list[ShingleCounts]  # the rows of so many documents at a time
    weights: Array
    unseen_weight: float

    @classmethod
    def count(
        cls, texts: list[str], rules: ShingleRules, share: float, n_jobs: int | None, progress: bool
    ) -> Self:
        counter = Counter(rules, Vocabulary(), n_jobs, progress)
        parts = [
            counter.learn(
                texts[start : start + TEXTS_AT_ONCE], ShingleCounts.empty(False), Appender()
            )
            for start in range(0, len(texts), TEXTS_AT_ONCE)
        ]
        counter.vocabulary.trim()
        n_holders = _put_commonest_first(parts, counter.vocabulary)
        # The extra entry is for a shingle that no document has.
        weights = share * _weigh(np.append(n_holders, [0]), len(texts), rules)
        return cls(counter, parts, weights[:-1], weights[-1])

    def kind(self, scale: float) -> ShingleKind:
        unseen_weight = _whole(np.array(scale * self.unseen_weight)).item()
        return ShingleKind(self.counter.rules, self.counter.vocabulary, unseen_weight)


def _units(texts: list[str]) -> tuple[ShingleRules, ShingleRules]:
    """Words and word pairs or, in a script without spaces, runs of about as many characters."""
    if lacks_spaces(texts):
        return word_rules(order=4, unit="char"), word_rules(order=8, unit="char")
    return word_rules(), word_rules(order=2)


def _put_commonest_first(parts: list[ShingleCounts], vocabulary: Vocabulary) -> Array:
    """Renumber the shingles in place, so that most look-ups stay in the cache.

    Returns the number of documents that have each shingle, in the new order.
    """
    n_holders = np.zeros(len(vocabulary), np.int32)
    for rows in parts:
        core.count_frequencies(rows.columns, n_holders)
    # NumPy sorts 16-bit keys in linear time.
    order = np.argsort(~np.minimum(n_holders, 0xFFFF).astype(np.uint16), kind="stable")
    columns = np.empty(len(order), np.int32)
    columns[order] = np.arange(len(order))
    vocabulary.renumber(columns)
    for rows in parts:
        for start in range(0, len(rows.columns), STEP_ENTRIES):
            some = rows.columns[start : start + STEP_ENTRIES]
            some[:] = columns.take(some)
    return n_holders[order]


def _weigh(n_holders: Array, n_documents: int, rules: ShingleRules) -> Array:
    """Weights under which an average document's shingles sum to one."""
    # The rarest shingle that a held-out document can share has two holders, itself among them.
    # New texts must be weighed like held-out ones, so no shingle counts as rarer than that.
    weights = (1 + np.log((1 + n_documents) / (1 + np.maximum(n_holders, 2)))) ** RARITY_POWER
    if rules.unit == "char":
        weights[n_holders > max(COMMON_SHARE * n_documents, COMMON_LEAST)] = 0
    return weights * n_documents / max(weights @ n_holders, 1)


def _whole(weights: Array) -> Array:
    """Round, but never round a positive weight down to zero."""
    return np.clip(np.rint(weights), weights > 0, MOST_WEIGHT)
