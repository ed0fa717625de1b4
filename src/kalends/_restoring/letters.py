"""Texts as the letters that were written, in small type and with one space between words."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .._base.arrays import Array
from .._text import leiden
from .._text.code_points import as_text, code_points
from .._text.notation import Notation

# The symbols that are no letters, as in csrc/restore/tree.h. They also serve as code points.
BREAK, LOST, EDGE, SPACE = range(4)
SILENT = 4
MOST_SYMBOLS = 2**16

_BETWEEN_TEXTS = np.array([SPACE, EDGE, BREAK, EDGE, SPACE])
_BRACKETS = "[]()<>{}⟨⟩⟦⟧"
_UNDERDOT = "\u0323"
_SIGMAS = str.maketrans("ςϲ", "σσ")


class Spelt(NamedTuple):
    """Some texts in one row, each between two edges, with a break before and after it."""

    symbols: Array
    offsets: Array  # of each symbol's character in the texts, joined by one character
    restored: Array
    breaks: Array  # where the break before each text stands, and the last one


class Alphabet:
    """Numbers the letters in the order in which they are met."""

    def __init__(self, symbols: dict[int, int] | None = None) -> None:
        self._symbols = dict(symbols or {symbol: symbol for symbol in range(SPACE + 1)})

    def copy(self) -> "Alphabet":
        return Alphabet(self._symbols)

    def spell(self, texts: Sequence[str], notation: Notation) -> Spelt:
        codes, roles, starts = _parse(texts, notation)
        letters = _mapped(codes, _letter_of, np.uint32)
        marked = np.flatnonzero(roles)
        letters[marked] = np.where(
            _MEANINGS[roles[marked]] < 0, letters[marked], _MEANINGS[roles[marked]]
        )
        repeats = (letters != SILENT).astype(np.intp)
        repeats[starts - 1] = len(_BETWEEN_TEXTS)
        offsets = np.arange(-1, len(codes) - 1, dtype=np.int32).repeat(repeats)
        letters = letters.repeat(repeats)
        borders = offsets.searchsorted((starts - 2).astype(np.int32))
        letters[borders[:, None] + np.arange(len(_BETWEEN_TEXTS))] = _BETWEEN_TEXTS

        kept = ~_compose(letters)
        letters, offsets = letters[kept][2:-2], offsets[kept][2:-2]
        kept = np.append(True, (letters[1:] != SPACE) | (letters[:-1] != SPACE))
        symbols, offsets = _mapped(letters[kept], self._symbol_of, np.uint16), offsets[kept]
        breaks = np.flatnonzero(symbols == EDGE)[::2] - 1
        restored = roles[1:][offsets] & leiden.RESTORED > 0
        return Spelt(symbols, offsets, restored, np.append(breaks, len(symbols) - 1))

    def write(self, rows: Array) -> list[str]:
        """Rows of symbols, each of which is filled up with one break or more."""
        codes = np.fromiter(self._symbols, np.uint32)
        codes[SPACE] = ord(" ")
        return [each for each in as_text(codes[rows]).split(chr(BREAK)) if each]

    def _symbol_of(self, letter: int) -> int:
        if len(self._symbols) == MOST_SYMBOLS:
            return self._symbols.get(letter, LOST)
        return self._symbols.setdefault(letter, len(self._symbols))


def _parse(texts: Sequence[str], notation: Notation) -> leiden.Parsed:
    if notation == "leiden":
        return leiden.parse(texts)
    # Of all the signs, plain text has only those in square brackets.
    codes = code_points(leiden.BORDER.join(["", *texts, ""]))
    sizes = np.array([1, *(len(text) + 1 for text in texts)])
    bracketed = [False, *("[" in text for text in texts)]
    found = leiden.parse([text for text in texts if "[" in text]).roles[1:]
    roles = np.zeros(len(codes), np.uint8)
    kept = leiden.RESTORED | leiden.LOST | leiden.MARKUP
    roles[np.repeat(bracketed, sizes)] = np.where(found & leiden.RESTORED, found & kept, 0)
    return leiden.Parsed(codes, roles, sizes.cumsum())


def _meaning(role: int) -> int:
    """The symbol that a role stands for, or -1 for the character's own."""
    if role & leiden.LOST:
        return BREAK if role & leiden.LOST_STRETCH else LOST
    is_editors = role & (leiden.EXPANDED | leiden.CORRECTED) and not role & leiden.REJECTED
    return SILENT if is_editors or role & leiden.MARKUP else -1


_MEANINGS = np.array([_meaning(role) for role in range(256)], np.int32)


@cache
def _letter_of(code: int) -> int:
    character = chr(code)
    category = unicodedata.category(character)
    if character in _BRACKETS + _UNDERDOT or category == "Cf":
        return SILENT
    if category[0] not in "LMN" and category != "Co":
        return SPACE
    small = in_small_type(character)[0]
    base = unicodedata.normalize("NFD", small)[0]
    return ord(base.translate(_SIGMAS) if is_greek(ord(base)) else small)


def in_small_type(letters: str) -> str:
    undotted = unicodedata.normalize("NFD", letters.lower()).replace(_UNDERDOT, "")
    return unicodedata.normalize("NFC", undotted)


def is_greek(codes: Any) -> Any:
    """Greek accents, breathings and final sigmas are the editor's, so no symbol has them."""
    return (codes >= 0x370) & (codes < 0x400)


def _mapped(codes: Array, function: Callable[[int], int], dtype: type) -> Array:
    """A function of each code point, which is called once for each distinct one."""
    table: Array = np.zeros(int(codes.max()) + 1, dtype)
    table[codes] = 1
    distinct = np.flatnonzero(table)
    table[distinct] = [function(code) for code in distinct.tolist()]
    return table.take(codes)


def _compose(letters: Array) -> Array:
    """Join accents to their letters, in place, and return which were joined."""
    joined = np.zeros(len(letters), bool)
    wide = np.flatnonzero(letters >= 0x300)
    if not len(wide):
        return joined
    marks = wide[_mapped(letters[wide], lambda code: unicodedata.combining(chr(code)) > 0, bool)]
    all_marks = marks
    bases, is_first = marks - 1, np.diff(marks, prepend=-1) > 1
    bases, marks = bases[is_first], marks[is_first]
    while len(marks):
        pairs = np.column_stack([letters[bases], letters[marks]]).view(np.uint64).ravel()
        distinct, numbers = np.unique(pairs, return_inverse=True)
        forms = [
            unicodedata.normalize("NFC", as_text(pair)) for pair in distinct[:, None].view("u4")
        ]
        whole = np.array([ord(form) if len(form) == 1 else 0 for form in forms])[numbers]
        whole = np.where(is_greek(letters[bases]), letters[bases], whole)
        bases, marks = bases[whole > 0], marks[whole > 0]
        letters[bases], joined[marks] = whole[whole > 0], True
        is_followed = np.isin(marks + 1, all_marks)
        bases, marks = bases[is_followed], marks[is_followed] + 1
    return joined
