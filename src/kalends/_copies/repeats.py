"""Cut out of texts the passages that an earlier text has, word for word."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from .._base.arguments import as_texts, check_count
from .._base.arrays import Array
from .._base.types import Texts
from .._text.sequences import WordCutter, fingerprints_of
from .._text.vocabulary import Vocabulary
from .copy_rules import CopyRules

FEWEST_WORDS, MOST_WORDS = 5, 10_000
_CUTTER = WordCutter(CopyRules.chosen(fold=False), unspaced=False, in_letters=False)
_CLOSING = re.compile(r"\S*\s*")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def cut_repeats(
    texts: Texts, min_words: int = 50, *, n_jobs: int | None = None, progress: bool = True
) -> list[str]:
    """The texts without the passages that an earlier one has. The rest of each is unchanged.

    Parameters
    ----------
    texts : sequence of str
    min_words : int
        The shortest passage to cut; at least 5. Letter case, spacing and punctuation may differ,
        and a symbol counts as a word. What a text repeats only within itself stays.
    n_jobs, progress
        As in `Shingler`.

    Returns
    -------
    list of str
        One for each text. It is empty if nothing is left.
    """
    texts = as_texts(texts)
    cuts = find_repeats(texts, min_words, n_jobs, progress)
    return [without(text, cuts[row]) if row in cuts else text for row, text in enumerate(texts)]


def check_min_words(min_words: int) -> int:
    return check_count("The number of words in a repeat", min_words, MOST_WORDS, FEWEST_WORDS)


def find_repeats(
    texts: Iterable[str], min_words: int, n_jobs: int | None, progress: bool
) -> dict[int, Array]:
    """For each row that has any, the starts and ends of its repeats, in characters."""
    check_min_words(min_words)

    def read(batch: list[str]) -> tuple[list[str], Array, Array]:
        return batch, *passages_of(batch, min_words)

    seen, cuts, first_row = Vocabulary(), {}, 0
    for batch, offsets, passages in _CUTTER.rules.map_batches(read, texts, n_jobs, progress):
        n_known, numbers = len(seen), np.empty(len(passages), np.int32)
        seen.add(passages, numbers, growth=1)
        # Passages are numbered as they first appear, so those of earlier texts have lower numbers.
        highest = np.maximum.accumulate(np.insert(numbers, 0, n_known - 1))
        is_repeat = numbers <= np.repeat(highest[offsets[:-1]], np.diff(offsets))
        for row in np.unique(offsets.searchsorted(np.flatnonzero(is_repeat), "right") - 1).tolist():
            starts = np.flatnonzero(is_repeat[offsets[row] : offsets[row + 1]])
            cuts[first_row + row] = spans_of(batch[row], starts, min_words)
        first_row += len(batch)
    return cuts


def passages_of(texts: list[str], n_words: int) -> tuple[Array, Array]:
    """The offsets and fingerprints of all the texts' runs of so many words, in order."""
    words = fingerprints_of(_CUTTER.words(texts))
    ends = np.flatnonzero(words == fingerprints_of(b" ")[0])
    # Runs double in length until one more step, in which the two halves overlap, completes them.
    runs, length = words, 1
    while length < n_words:
        step = min(length, n_words - length)
        runs = runs[:-step] * _MIXER + runs[step:]
        runs, length = runs ^ runs >> np.uint64(32), length + step
    starts = np.append(0, ends[:-1] + 1)
    sizes = np.maximum(ends - starts - n_words + 1, 0)
    offsets = np.append(0, np.cumsum(sizes))
    places = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
    return offsets, np.maximum(runs[places], np.uint64(1))


def spans_of(text: str, starts: Array, n_words: int) -> Array:
    """What to cut for the runs that start at these ascending words, with the marks around them."""
    words = np.concatenate([[[0, 0]], _CUTTER.spans(text), [[len(text)] * 2]]).astype(np.int64)
    breaks = np.flatnonzero(np.diff(starts) > n_words)
    firsts, lasts = starts[np.append(0, breaks + 1)] + 1, starts[np.append(breaks, -1)] + n_words
    return np.array(list(_widened(text, words, firsts, lasts)))


def _widened(text: str, words: Array, firsts: Array, lasts: Array) -> Iterator[tuple[int, int]]:
    """Take in the quotation marks before, and the stop and spaces after."""
    for first, last in zip(firsts, lasts, strict=True):
        start, before = words[first, 0], text[words[first - 1, 1] : words[first, 0]]
        if first == 1:
            start = 0
        elif opening := re.search(r"\s(\S*)\Z", before[-10:]):
            start -= len(opening[1])
        closing = _CLOSING.match(text, words[last, 1], words[last + 1, 0])
        assert closing is not None
        yield start, len(text) if last + 2 == len(words) else closing.end()


def without(text: str, spans: Array) -> str:
    edges = [0, *spans.ravel().tolist(), len(text)]
    return "".join(text[start:end] for start, end in list(pairwise(edges))[::2])
