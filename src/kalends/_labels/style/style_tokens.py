"""Read texts as sequences of words and punctuation marks."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
import xxhash

from ..._base.arrays import Array
from ..._storage import Stored
from ..._text.code_points import code_points
from ..._text.shingle_rules import ShingleRules, word_rules

PLANE = 0x10000
NUMBER = "0"  # stands for all numbers
# Which of these a text has depends on its printer, so each family is read as one mark.
FAMILIES = {"'": "'‘’‚‛ʼ`´", '"': '"“”„‟«»‹›', "-": "-‐‑", "—": "‒–—―"}
# The tokenizer cannot join words across this, and it is no mark.
BETWEEN_TEXTS = " \x01 "


class Tokens(NamedTuple):
    """The tokens of some texts, end to end."""

    # For each distinct token: its form in lower case, its key, and whether it could be a name.
    types: list[str]
    keys: Array
    capitalised: Array
    first_mark: int  # the words come before it in `types`
    sequence: Array  # each token's place in `types`
    texts: Array  # the text that each token stands in
    n_words: Array  # in each text


@cache
def _punctuation() -> str:
    every = map(chr, range(PLANE))
    return "".join(each for each in every if unicodedata.category(each)[0] == "P")


@dataclass(frozen=True)
class TokenRules(Stored, stored_as="style_token_rules"):
    words: ShingleRules = field(
        default_factory=lambda: replace(
            word_rules(keep_numbers=True), lowercase=False, fold="typography"
        )
    )
    marks: str = field(default_factory=_punctuation)
    families: dict[str, str] = field(default_factory=FAMILIES.copy)

    def read(self, texts: list[str]) -> Tokens:
        texts = [text.replace("…", "...") for text in texts]
        whole = BETWEEN_TEXTS.join(texts)
        joined, spans = self.words.cutter.tokens(whole)
        numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
        words = np.fromiter(map(numbers.__getitem__, joined.split()), np.int64, len(spans))
        places, marks = self._marks_between(whole, spans.astype(np.int64))
        distinct, marks = np.unique(marks, return_inverse=True)
        types = [word.decode(errors="replace") for word in numbers] + list(map(chr, distinct))

        lowered = [NUMBER if each[0].isdigit() else each.lower() for each in types]
        ends = np.cumsum([len(text) + len(BETWEEN_TEXTS) for text in texts])
        places = np.concatenate([spans[:, 0], places])
        order = np.argsort(places, kind="stable")
        sizes = np.diff(places[order].searchsorted(ends), prepend=0)
        return Tokens(
            lowered,
            keys_of(lowered),
            # A word of one letter, or one wholly in capitals, says nothing about being a name.
            np.array([each[0].isupper() and not each.isupper() for each in types], bool),
            first_mark=len(numbers),
            sequence=np.concatenate([words, len(numbers) + marks])[order],
            texts=np.repeat(np.arange(len(texts)), sizes),
            n_words=np.diff(spans[:, 0].searchsorted(ends), prepend=0),
        )

    def _marks_between(self, text: str, spans: Array) -> tuple[Array, Array]:
        """The places and the code points of the marks that are not part of a word."""
        found = self._mark_table.take(code_points(text), mode="clip")
        places = np.flatnonzero(found)
        following = spans[:, 0].searchsorted(places, side="right")
        last_end = np.append(-1, spans[:, 1])[following]
        joins_words = (last_end == places) & (np.append(spans[:, 0], -1)[following] == places + 1)
        marks = found[places]
        # Only between two words is it a hyphen or an apostrophe.
        marks[~joins_words & (marks == ord("-"))] = ord("—")
        marks[~joins_words & (marks == ord("'"))] = ord('"')
        # Typewriters spell a dash with several hyphens.
        repeats = (marks == ord("—")) & (np.diff(marks, prepend=0) == 0)
        kept = (last_end <= places) & ~(repeats & (np.diff(places, prepend=-2) == 1))
        return places[kept], marks[kept]

    @cached_property
    def _mark_table(self) -> Array:
        table = np.zeros(PLANE, np.int32)
        table[code_points(self.marks)] = code_points(self.marks)
        for mark, family in self.families.items():
            table[code_points(family)] = ord(mark)
        return table


def keys_of(forms: list[str]) -> Array:
    return np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, forms)), np.uint64, len(forms))
