"""What is noted of texts as they stream past: enough to rank them, and a sample."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import chain, islice
from numbers import Integral
from operator import length_hint, methodcaller
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from xxhash import xxh3_128_digest

from .._base.arguments import as_column, check_choice, check_texts
from .._base.arrays import Array
from .._base.label_arrays import from_arrow

Keep: TypeAlias = Literal["longest", "first"] | ArrayLike

SAMPLE_TEXTS, BLOCK_TEXTS = 512, 512
# Floats cannot tell close whole numbers above 2**53 apart, so what rounding took off is kept too.
SCORE = np.dtype([("rounded", "<f8"), ("rest", "<f8")])


def digests_of(texts: list[str]) -> Array:
    """Two 64-bit numbers for each text."""
    encoded = map(methodcaller("encode", "utf-8", "surrogatepass"), texts)
    return np.frombuffer(b"".join(map(xxh3_128_digest, encoded)), np.uint64).reshape(-1, 2)


class Census:
    """Iterating over it yields the texts, once, and takes the notes."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = as_column(texts)
        self._lengths, self._digests = [np.empty(0, np.int64)], [np.empty(0, np.uint64)]
        #: The distinct texts with the lowest digests, which neither order nor repeats change.
        self.sample: dict[int, str] = {}

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Census":
        census = cls(texts)
        for _ in census._blocks():
            pass
        return census

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._blocks())

    def __length_hint__(self) -> int:
        return length_hint(self._texts)

    @property
    def lengths(self) -> Array:
        return np.concatenate(self._lengths)

    @property
    def digests(self) -> Array:
        return np.concatenate(self._digests)

    def _blocks(self) -> Iterator[list[str]]:
        stream, n_read, highest = iter(self._texts), 0, 2**64 - 1
        while block := list(islice(stream, BLOCK_TEXTS)):
            check_texts(block, n_read)
            n_read += len(block)
            self._lengths.append(np.fromiter(map(len, block), np.int64, len(block)))
            self._digests.append(digests := digests_of(block)[:, 0].copy())
            if rows := np.flatnonzero(digests < np.uint64(highest)).tolist():
                new = {digests.item(row): block[row] for row in rows}
                self.sample = merged_samples([self.sample, new])
                if len(self.sample) == SAMPLE_TEXTS:
                    highest = max(self.sample)
            yield block


def merged_samples(samples: Iterable[Mapping[int, str]]) -> dict[int, str]:
    """The sample of a corpus, from those of its parts."""
    texts = {digest: text for sample in samples for digest, text in sample.items()}
    return {digest: texts[digest] for digest in sorted(texts)[:SAMPLE_TEXTS]}


def check_keep(keep: Keep) -> None:
    if isinstance(keep, str):
        check_choice("keep", keep, ("longest", "first"))


def preference(keep: Keep, lengths: Array, digests: Array, rows: Array) -> Array:
    """These ascending rows, with those to be kept most gladly first.

    Equal scores go by length, and equal lengths by digest, so that the order of the rows decides
    only among identical texts.
    """
    check_keep(keep)
    keys = [digests[rows], -lengths[rows]]
    if isinstance(keep, str):
        return rows if keep == "first" else rows[np.lexsort(keys)]
    scores = exact_scores(keep)
    if scores.shape != lengths.shape:
        raise ValueError(
            f"keep must have a score for each of {len(lengths):,} texts; "
            f"got the shape {scores.shape}."
        )
    return rows[np.lexsort([*keys, -scores["rest"][rows], -scores["rounded"][rows]])]


def exact_scores(numbers: Any) -> Array:
    """An array of `SCORE`, with NaN for None."""
    if isinstance(numbers, np.ndarray) and numbers.dtype == SCORE:
        return numbers
    rounded = np.asarray(numbers, float)
    scores = np.zeros(rounded.shape, SCORE)
    scores["rounded"] = rounded
    if (is_large := np.isfinite(rounded) & (np.abs(rounded) >= 2**53)).any():
        listed = numbers.to_list() if hasattr(numbers, "to_list") else from_arrow(numbers)
        scores["rest"][is_large] = [
            int(number) - int(float(number)) if isinstance(number, Integral | Decimal) else 0
            for number in np.asarray(listed, object)[is_large]
        ]
    return scores
