"""An index of where each word stands, which finds phrases with wildcards."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from .._base.arrays import Array
from .._base.checks import check_count
from .._text.rules import ShingleRules
from .._text.sequences import (
    SPACE,
    WordCutter,
    WordSequences,
    character_spans,
    code_points,
    fingerprints_of,
)
from .._text.spaces import lacks_spaces

MAX_PHRASE_LENGTH = 10_000
# What an asterisk becomes so as to stay in its word: the tokenizer takes it for a letter.
WILDCARD = "\U0010fffd"
# In a script without spaces, an asterisk stands for at most so many letters.
LONGEST_GAP = 12
# If the words that a pattern matches fill more of the row, a scan beats sorting their places.
SCANNED_SHARE = 0.05


class PhraseIndex:
    """Occurrences are given as their starts and ends in the row of words, in ascending order."""

    def __init__(
        self, texts: list[str], rules: ShingleRules, n_jobs: int | None, progress: bool
    ) -> None:
        # Spelling is folded afterwards, so that "terra*" can still find "terrae". Without spaces
        # it cannot wait, since "ae" would by then be two words.
        unspaced = lacks_spaces(texts)
        rules = rules if unspaced else replace(rules, fold="typography")
        self._texts, self._cutter = texts, WordCutter(rules, unspaced, in_letters=True)
        sequences = WordSequences.read(texts, self._cutter, n_jobs, progress)
        self._words, self._starts = sequences.words, sequences.starts
        self._texts_at = sequences.texts_at
        self._firsts, self._places = sequences.native.places()
        self._counts = np.diff(self._firsts)
        self._spellings = " " + _with_ae(sequences.spellings)
        self._spaces = np.flatnonzero(code_points(self._spellings) == SPACE)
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
            close &= self._texts_at(before) == self._texts_at(starts[nearest])
            starts, ends = before[close], ends[nearest[close]]
        return starts, ends

    def counts_by_text(self, starts: Array) -> Array:
        return np.diff(starts.searchsorted(self._starts.astype(starts.dtype)))

    def locate(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """The text of each occurrence, and where it stands there in characters."""
        numbers = self._texts_at(starts)
        words = np.column_stack([starts, ends]) - self._starts[numbers, None]
        return numbers, character_spans(self._texts, self._cutter, numbers, words)

    def _runs(self, phrase: str) -> list[list[str]]:
        """The phrase's words. Without spaces, wildcards divide them into several runs."""
        if not isinstance(phrase, str):
            raise TypeError(f"Expected one str as the phrase, not {type(phrase).__name__}.")
        check_count("The phrase's length", len(phrase), MAX_PHRASE_LENGTH, least=0)
        spelt = self._cutter.words(re.sub(r"\*+", WILDCARD, phrase)).decode()
        words = _folded(spelt).split(" ")[:-1]
        if not "".join(words).strip(WILDCARD):
            raise ValueError(f"The phrase {phrase!r} has no words.")
        if not self._cutter.is_unspaced(code_points(spelt)).any():
            return [words]
        return [list(run) for is_gap, run in groupby(words, WILDCARD.__eq__) if not is_gap]

    def _find_run(self, run: list[str]) -> Array:
        matching = {pattern: self._matching(pattern) for pattern in set(run)}
        frequencies = {pattern: self._counts[words].sum() for pattern, words in matching.items()}
        rarest, *rest = sorted(range(len(run)), key=lambda offset: frequencies[run[offset]])
        places = self._places_of(matching[run[rarest]])
        starts = (
            places[(rarest < places) & (places < len(self._words) - len(run) + rarest)] - rarest
        )
        for offset in rest:
            starts = starts[self._flags(matching[run[offset]])[self._words[offset:][starts]]]
        return starts

    def _matching(self, pattern: str) -> Array:
        """The numbers of the words that one word of a phrase stands for."""
        if WILDCARD not in pattern:
            return np.flatnonzero(self._fingerprints == fingerprints_of(f"{pattern} ".encode()))
        if pattern == WILDCARD:
            return np.arange(1, len(self._counts))
        first, *inner, last = (re.escape(p).replace("e", "a?e") for p in pattern.split(WILDCARD))
        # The first place where an inner part fits is as good as any, so none other is tried.
        between = "".join(f"(?>[^ ]*?{part})" for part in inner)
        found = re.finditer(f" {first}{between}[^ ]*{last}(?= )", self._spellings)
        return self._spaces.searchsorted([match.start() for match in found])

    def _flags(self, words: Array) -> Array:
        flags = np.zeros(len(self._counts), bool)
        flags[words] = True
        return flags

    def _places_of(self, words: Array) -> Array:
        counts = self._counts[words]
        if (total := counts.sum()) > SCANNED_SHARE * len(self._words):
            return np.flatnonzero(self._flags(words)[self._words]).astype(np.uint32)
        shifts = self._firsts[words] - (counts.cumsum() - counts)
        return np.sort(self._places[np.arange(total) + shifts.repeat(counts)])


def _with_ae(words: str) -> str:
    return words.replace("v", "u").replace("j", "i").replace("æ", "ae").replace("ę", "ae")


def _folded(words: str) -> str:
    """What `fold="latin"` does to small letters."""
    return _with_ae(words).replace("ae", "e")
