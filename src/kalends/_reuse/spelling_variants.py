"""Two ways to see through variants of spelling, for words that are each followed by a space."""

import unicodedata

import numpy as np

from .._base.arrays import Array
from .._text.code_points import as_text, code_points
from .._text.sequences import SPACE, fingerprints_of, hash_pairs

# The letters of Latin, Greek and Cyrillic that scribes most often change, add or drop.
UNSTABLE_LETTERS = "aeiouyhαεηιουωаеиоуыэюяіѣъь"
CONFUSED_CONSONANTS = {"k": "c", "q": "c", "t": "c", "z": "c"}
# Accents are dropped from the letters before this one.
ALPHABETS_END = 0x0530


def skeletons(spellings: str) -> Array:
    """A number for each word's consonants, without doubling. Only the empty word gets 0."""
    changes = dict.fromkeys(UNSTABLE_LETTERS) | CONFUSED_CONSONANTS
    letters = code_points(spellings)
    stable = np.arange(letters.max() + 1, dtype=np.uint32)
    for code in np.flatnonzero(np.bincount(letters)).tolist():
        plain = unicodedata.normalize("NFD", chr(code))[0] if code < ALPHABETS_END else chr(code)
        stable[code] = ord(changes.get(plain, plain) or "\0")
    letters = stable[letters]
    letters = letters[letters > 0]
    letters = letters[np.append(True, letters[1:] != letters[:-1]) | (letters == SPACE)]
    fingerprints = fingerprints_of(as_text(letters).encode())
    return np.append(0, 1 + np.unique(fingerprints[1:], return_inverse=True)[1]).astype(np.uint32)


def letter_pairs(spellings: str) -> Array:
    """For each word, a bit for each pair of successive letters, with a space at either end."""
    letters = code_points(" " + spellings)
    bits = np.uint64(1) << (hash_pairs(letters[:-1], letters[1:]) % 64).astype(np.uint64)
    return np.bitwise_or.reduceat(bits, np.flatnonzero(letters[:-1] == SPACE))
