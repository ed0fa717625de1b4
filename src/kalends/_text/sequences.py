"""A whole corpus as one row of word numbers, for searches in which the order of words matters."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._native import core
from .code_points import as_text, code_points
from .shingle_rules import ShingleRules
from .vocabulary import Vocabulary

# Places in the row, and the C's tallies of them, have 31 bits.
MAX_WORDS = 2_000_000_000
# Where the letters of Thai and Lao, of Myanmar and of Khmer start and end.
UNSPACED_SCRIPTS = np.array([0x0E00, 0x0F00, 0x1000, 0x10A0, 0x1780, 0x1800])
PIECE_LETTERS = 4
SPACE = ord(" ")

_SPLIT_AT_SPACES = ShingleRules(1, "word", False, False, True, True, str.split).cutter


@dataclass(frozen=True)
class WordCutter:
    """Cuts texts into tokens, and those of scripts without spaces further."""

    rules: ShingleRules
    unspaced: bool  # whether to cut the tokens of every script
    in_letters: bool  # whether to cut them into letters, or into pieces about as long as words

    def words(self, texts: list[str]) -> bytes:
        """The words as UTF-8, with a space after each word and another after each text."""
        tokens = b"".join(self.rules.cutter.tokens(text)[0] + b" " for text in texts)
        if not self._may_cut(tokens):
            return tokens
        letters = code_points(tokens.decode())
        return as_text(np.insert(letters, self._cuts(letters), SPACE)).encode()

    def spans(self, text: str) -> Array:
        """Where each word starts and ends, in characters."""
        tokens, spans = self.rules.cutter.tokens(text)
        if not self._may_cut(tokens):
            return spans
        letters = code_points(tokens.decode())
        cuts, ends = self._cuts(letters), np.flatnonzero(letters == SPACE)
        owners = ends.searchsorted(cuts)
        starts, (first, last) = np.append(0, ends + 1)[owners], spans[owners].T.astype(np.int64)
        # Folding may have changed a token's length. Its cuts then keep their proportions.
        places = first + np.rint((cuts - starts) * (last - first) / (ends[owners] - starts))
        return np.insert(spans.ravel(), (2 * owners + 1).repeat(2), places.repeat(2)).reshape(-1, 2)

    def is_unspaced(self, letters: Array) -> Array:
        in_script = UNSPACED_SCRIPTS.searchsorted(letters, "right") % 2 == 1
        return (letters != SPACE) & (in_script | self.unspaced)

    def _may_cut(self, tokens: bytes) -> bool:
        return self.unspaced or 0xE0 in tokens or 0xE1 in tokens

    def _cuts(self, letters: Array) -> Array:
        """The letters that begin a new word within a token."""
        unspaced, in_token = self.is_unspaced(letters), letters != SPACE
        cuts = 1 + np.flatnonzero((unspaced[:-1] | unspaced[1:]) & in_token[:-1] & in_token[1:])
        if self.in_letters:
            return cuts
        # The two letters at a cut decide, so a passage is cut alike wherever it stands.
        cuts = cuts[hash_pairs(letters[cuts - 1], letters[cuts]) % PIECE_LETTERS == 0]
        return cuts[~_marks().take(letters[cuts], mode="clip")]


@cache
def _marks() -> Array:
    """Which code points, up to the end of those scripts, belong to the letter before them."""
    return np.array([unicodedata.category(chr(c))[0] == "M" for c in range(UNSPACED_SCRIPTS[-1])])


def hash_pairs(firsts: Array, seconds: Array) -> Array:
    """Sixteen well-mixed bits for each pair of code points."""
    mixed = (firsts * np.uint32(0x9E3779B1) + seconds) * np.uint32(0x85EBCA6B)
    return (mixed ^ mixed >> 15) * np.uint32(0xC2B2AE35) >> 16


@dataclass(frozen=True, eq=False)
class WordSequences:
    words: Array  # every text's word numbers in turn, with a 0 before and after each text
    starts: Array  # the place of each text's first word, and the length of the row
    spellings: str  # the distinct words by their numbers, each followed by a space; 0 is empty

    @classmethod
    def read(cls, texts: list[str], cutter: WordCutter, n_jobs: int | None, progress: bool) -> Self:
        def cut(batch: list[str]) -> tuple[bytes, Array]:
            joined = cutter.words(batch)
            return joined, fingerprints_of(joined)

        vocabulary, parts, spellings = Vocabulary(), [], []

        def add(joined: bytes, fingerprints: Array) -> None:
            n_known, numbers = len(vocabulary), np.empty(len(fingerprints), np.int32)
            vocabulary.add(fingerprints, numbers, growth=1)
            parts.append(numbers.view(np.uint32))
            spellings.append(_new_spellings(joined, numbers, n_known))

        add(b" ", fingerprints_of(b" "))
        n_words = 0
        for joined, fingerprints in cutter.rules.map_batches(cut, texts, n_jobs, progress):
            if (n_words := n_words + len(fingerprints)) > MAX_WORDS:
                raise ValueError(f"The texts have more than {MAX_WORDS:,} words, the limit.")
            add(joined, fingerprints)
        words = np.concatenate(parts)
        return cls(words, np.flatnonzero(words == 0) + 1, b"".join(spellings).decode())

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def native(self) -> core.Sequences:
        return core.Sequences(self.words, self.starts, self.spellings.count(" "))

    def texts_at(self, places: Array) -> Array:
        return self.starts.searchsorted(places, "right") - 1


def character_spans(texts: list[str], cutter: WordCutter, rows: Array, words: Array) -> Array:
    """Where runs of words stand in the texts of `rows`. `words` has their starts and ends."""
    found, order = np.empty((len(rows), 2), np.int64), np.argsort(rows, kind="stable")
    for some in np.split(order, np.flatnonzero(np.diff(rows[order])) + 1) if len(rows) else ():
        edges = cutter.spans(texts[rows[some[0]]]).ravel()
        found[some] = edges[2 * words[some] - (0, 1)]
    return found


def fingerprints_of(joined: bytes) -> Array:
    """Of words that are each followed by a space."""
    return _SPLIT_AT_SPACES.fingerprints(joined)[:-1]


def _new_spellings(joined: bytes, numbers: Array, n_known: int) -> bytes:
    """The words that are numbered from `n_known` on. Numbers are given in order of appearance."""
    characters = np.frombuffer(joined, np.uint8)
    highest = np.maximum.accumulate(np.append(np.int32(n_known - 1), numbers))
    sizes = np.diff(np.flatnonzero(characters == SPACE), prepend=-1)
    return characters[np.repeat(np.diff(highest) > 0, sizes)].tobytes()
