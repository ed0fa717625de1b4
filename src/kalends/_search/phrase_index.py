"""An index of where each word stands, which finds phrases with wildcards."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from .._base.arguments import check_count
from .._base.arrays import Array
from .._native import core
from .._text.code_points import code_points
from .._text.sequences import (
    WordCutter,
    WordSequences,
    character_spans,
    fingerprints_of,
)
from .._text.shingle_rules import ShingleRules
from .._text.spaces import lacks_spaces

MAX_PHRASE_LENGTH = 10_000
# What an asterisk becomes so as to stay in its word: the tokenizer takes it for a letter.
WILDCARD = "\U0010fffd"
# In a script without spaces, an asterisk stands for at most so many letters.
LONGEST_GAP = 12
# If the words that a pattern matches fill more of the row, a scan beats sorting their places.
SCANNED_SHARE = 0.1
KEPT_PATTERNS = 32


class PhraseIndex:
    """Occurrences are given as their starts and ends in the row of words, in ascending order."""

    def __init__(
        self, texts: list[str], rules: ShingleRules, n_jobs: int | None, progress: bool
    ) -> None:
        # Spelling is folded afterwards, so that "terra*" can still find "terrae". Without spaces
        # it cannot wait, since "ae" would by then be two words.
        unspaced = lacks_spaces(texts)
        rules = rules if unspaced else replace(rules, fold="typography+variants")
        self._texts, self._cutter = texts, WordCutter(rules, unspaced, in_letters=True)
        self._sequences = sequences = WordSequences.read(texts, self._cutter, n_jobs, progress)
        self._firsts, self._places = sequences.native.places()
        self._counts = np.diff(self._firsts)
        self._spellings = core.Spellings(_with_ae(sequences.spellings).encode())
        self._fingerprints = fingerprints_of(_folded(sequences.spellings).encode())

    def find(self, phrase: str) -> tuple[Array, Array]:
        *earlier, last = self._runs(phrase)
        starts = self._find_run(last)
        ends = starts + len(last)
        for run in reversed(earlier):
            before = self._find_run(run)
            nearest = starts.searchsorted(before + len(run) + 1)
            before, nearest = before[nearest < len(starts)], nearest[nearest < len(starts)]
            close = starts[nearest] - before <= len(run) + LONGEST_GAP
            close &= self._sequences.texts_at(before) == self._sequences.texts_at(starts[nearest])
            starts, ends = before[close], ends[nearest[close]]
        return starts, ends

    def counts_by_text(self, starts: Array) -> Array:
        return np.diff(starts.searchsorted(self._sequences.starts.astype(starts.dtype)))

    def locate(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The text of each occurrence, and where it stands there in characters."""
        numbers = self._sequences.texts_at(starts)
        words = np.column_stack([starts, ends]) - self._sequences.starts[numbers, None]
        return numbers, character_spans(self._texts, self._cutter, numbers, words)

    def _runs(self, phrase: str) -> list[list[str]]:
        """The phrase's words. Without spaces, wildcards divide them into several runs."""
        if not isinstance(phrase, str):
            raise TypeError(f"Expected one str as the phrase, not {type(phrase).__name__}.")
        check_count("The phrase's length", len(phrase), MAX_PHRASE_LENGTH, least=0)
        spelt = self._cutter.words([phrase.replace("*", WILDCARD)]).decode()
        words = _folded(spelt).split(" ")[:-2]
        if not "".join(words).strip(WILDCARD):
            raise ValueError(f"The phrase {phrase!r} has no words.")
        if not self._cutter.is_unspaced(code_points(spelt)).any():
            return [words]
        return [list(run) for is_gap, run in groupby(words, WILDCARD.__eq__) if not is_gap]

    def _find_run(self, run: list[str]) -> Array:
        # A long phrase is matched twice rather than keep the flags of all its words.
        matching = lru_cache(KEPT_PATTERNS)(self._matching)
        frequencies = [np.einsum("i,i", self._counts, matching(pattern)) for pattern in run]
        offsets = np.argsort(frequencies).tolist()
        if frequencies[offsets[0]] > SCANNED_SHARE * len(self._places):
            starts = np.arange(len(self._places), dtype=np.uint32)
        else:
            places = self._places_of(np.flatnonzero(matching(run[offsets[0]])))
            starts = places[places > offsets[0]] - offsets.pop(0)
        for offset in offsets:
            if len(starts):
                starts = starts[
                    : self._sequences.native.keep(starts, offset, matching(run[offset]))
                ]
        return starts.copy()

    def _matching(self, pattern: str) -> Array:
        """Which of the distinct words one word of a phrase stands for."""
        if WILDCARD in pattern:
            return self._spellings.matching(re.sub(f"{WILDCARD}+", "*", pattern).encode())
        return np.equal(self._fingerprints, fingerprints_of(f"{pattern} ".encode()))

    def _places_of(self, words: Array) -> Array:
        counts = self._counts[words]
        shifts = self._firsts[words] - (counts.cumsum() - counts)
        return np.sort(self._places[np.arange(counts.sum()) + shifts.repeat(counts)])


def _with_ae(words: str) -> str:
    return words.replace("v", "u").replace("j", "i").replace("æ", "ae").replace("ę", "ae")


def _folded(words: str) -> str:
    """What `fold="latin"` does to small letters."""
    return _with_ae(words).replace("ae", "e")
