"""Cut long texts into pieces of about equal length, and choose the pieces to learn from."""

import re
from typing import NamedTuple

import numpy as np

from ..._base.arrays import Array
from .style_tokens import TokenRules

# A cut moves to the next space, if there is one within so many characters.
SPACE = re.compile(r"\S{0,40}\s")
# The time to learn grows with the square of the number of pieces.
MOST_PIECES = 2000
# A piece usually has 500 words. It has more if that would leave much text unread, and fewer if
# the labels would otherwise have too few pieces to show what those share.
FEWEST_WORDS, USUAL_WORDS, MOST_WORDS, PIECES_FOR_A_LABEL = 50, 500, 1000, 4


class Pieces(NamedTuple):
    texts: list[str]
    owners: Array  # the text that each was cut from, in ascending order


def longest_of_copies(texts: list[str], codes: Array, copies: Array) -> Array:
    """Whether each text is the longest among its copies that have the same label."""
    order = np.argsort(-text_lengths(texts), kind="stable")
    _, firsts = np.unique([copies[order], codes[order]], axis=1, return_index=True)
    return np.isin(np.arange(len(texts)), order[firsts])


def piece_size(texts: list[str], codes: Array, rules: TokenRules) -> float:
    """The number of characters in a piece."""
    openings = [text[:2000] for text in texts[:200]]
    word_size = sum(map(len, openings)) / max(rules.read(openings).n_words.sum(), 1)
    label_words = np.bincount(codes, text_lengths(texts)) / word_size
    n_words = np.clip(label_words.sum() / MOST_PIECES, USUAL_WORDS, MOST_WORDS)
    n_words = np.clip(np.median(label_words) / PIECES_FOR_A_LABEL, FEWEST_WORDS, n_words)
    return float(n_words * word_size)


def count_pieces(texts: list[str], size: float) -> Array:
    return np.rint(text_lengths(texts) / size).astype(np.int64).clip(1)


def share_out(n_pieces: Array, codes: Array) -> Array:
    """How many of each text's pieces to learn from: alike for each label, then for its texts."""
    n_pieces = n_pieces.clip(max=MOST_PIECES)
    owners = np.repeat(np.arange(len(codes)), n_pieces)
    owners = owners[np.lexsort((ranks_within(owners), codes[owners]))]
    chosen = np.argsort(ranks_within(codes[owners]), kind="stable")
    return np.bincount(owners[chosen[: max(MOST_PIECES, codes.max() + 1)]], minlength=len(codes))


def cut(texts: list[str], size: float, n_wanted: Array | int) -> Pieces:
    """Up to `n_wanted` pieces of each text, spread evenly over it."""
    n_pieces = count_pieces(texts, size)
    n_taken = np.minimum(n_pieces, n_wanted)
    pieces = [
        _piece(text, (2 * step + 1) * total // (2 * taken), total)
        for text, total, taken in zip(texts, n_pieces.tolist(), n_taken.tolist(), strict=True)
        for step in range(taken)
    ]
    return Pieces(pieces, np.repeat(np.arange(len(texts)), n_taken))


def ranks_within(values: Array) -> Array:
    """For each item, the number of equal items before it."""
    order = np.argsort(values, kind="stable")
    ranks = np.empty(len(values), np.int64)
    ranks[order] = np.arange(len(values)) - values[order].searchsorted(values[order])
    return ranks


def _piece(text: str, number: int, n_pieces: int) -> str:
    def start(piece: int) -> int:
        place = len(text) * piece // n_pieces
        space = SPACE.match(text, place) if piece else None
        return space.end() if space else place

    return text[start(number) : start(number + 1)]


def text_lengths(texts: list[str]) -> Array:
    return np.fromiter(map(len, texts), float, len(texts))
