"""Cut one text into overlapping windows of words."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arguments import as_texts, check_count, has_words
from .._base.arrays import Array
from .._text.spaces import LONGEST_WORDS

# By default each word lies in so many windows, and a long text gets no more than so many windows.
OVERLAP, USUAL_MOST_WINDOWS = 4, 2000
MAX_WINDOWS, MAX_WORDS_READ = 20_000, 100_000_000
# So many of the known documents, read so far, show how long a window should be.
N_MEASURED, MEASURED_CHARACTERS = 50, 8000


@dataclass(frozen=True)
class CountedText:
    """A text and where its words start. In a script without spaces, each character is a word."""

    text: str
    starts: Array  # the first is 0, and a further one is the text's length

    @classmethod
    def of(cls, text: str) -> Self:
        if not isinstance(text, str):
            raise TypeError(f"Expected one str, not {type(text).__name__}.")
        if not has_words(as_texts([text])).all():
            raise ValueError("The text has no words.")
        words = _word_pattern([text]).finditer(text)
        starts = np.fromiter(map(re.Match.start, words), np.int64)
        return cls(text, np.concatenate([[0], starts[1:], [len(text)]]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def cut(self, word_starts: Array, word_ends: Array) -> list[str]:
        spans = zip(self.starts[word_starts].tolist(), self.starts[word_ends].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    def offsets(self, word_starts: Array, word_ends: Array) -> dict[str, Array]:
        """Under the names that results use."""
        characters = {"start": self.starts[word_starts], "end": self.starts[word_ends]}
        return characters | {"word_start": word_starts, "word_end": word_ends}


def usual_length(texts: list[str]) -> float:
    """The median number of words."""
    some = texts[:: -(-len(texts) // N_MEASURED)]
    openings = [text[:MEASURED_CHARACTERS] for text in some]
    word = _word_pattern(openings)
    return float(np.median([len(word.findall(text)) for text in openings]))


def _word_pattern(texts: list[str]) -> re.Pattern[str]:
    runs = [run for text in texts for run in text[:MEASURED_CHARACTERS].split()]
    return re.compile(r"\S" if sum(map(len, runs)) > LONGEST_WORDS * len(runs) else r"\S+")


def choose_sizes(n_words: int, usual: int, window: int | None, step: int | None) -> tuple[int, int]:
    """The window and the step, which are the user's if given."""
    least_step = -(-n_words // USUAL_MOST_WINDOWS)
    if window is None:
        window = max(usual, 2 * least_step if step is None else check_count("step", step))
    window = check_count("window", window)
    if step is None:
        step = min(max(window // OVERLAP, least_step), window)
    if check_count("step", step) > window:
        raise ValueError(f"A step of {step:,} words would skip some between windows of {window:,}.")
    window = min(window, n_words)
    n_windows = 1 - (window - n_words) // step
    if n_windows > MAX_WINDOWS or n_windows * window > MAX_WORDS_READ:
        raise ValueError(
            f"There would be {n_windows:,} windows of {window:,} words; the limits are "
            f"{MAX_WINDOWS:,} windows and {MAX_WORDS_READ:,} words in all. Take a longer step."
        )
    return window, min(int(step), window)


def window_starts(first: int, end: int, window: int, step: int) -> Array:
    """The last window is moved back, so that it is as long as the others."""
    return np.append(np.arange(first, end - window, step), max(first, end - window))
