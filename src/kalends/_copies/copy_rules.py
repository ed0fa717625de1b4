"""How texts become sets of shingles where a copy will be dropped, so that no sign may be lost."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .._base.arguments import MAX_ORDER
from .._base.arrays import Array
from .._search.join import check_resemblance
from .._search.sets import FREELY_RESERVED, ShingleSets
from .._text.counts import check_corpus_size
from .._text.shingle_rules import Folding, ShingleRules, Tokenizer
from .._text.spaces import LONGEST_WORDS, lacks_spaces
from .census import digests_of

# So many characters tell a text about as well as two words do.
CHARACTER_ORDER = 6
# Room that is never written takes no memory, so at first it grows in leaps. Past `FREELY_RESERVED`
# it grows in place, which is slower, so that a long stream is never held twice.
FIRST_ROOM, LEAP, GROWTH = 1 << 20, 16, 1 + 1 / 32


@dataclass(frozen=True)
class CopyRules(ShingleRules):
    """Symbols are tokens too. `least` is the similarity of copies."""

    fold: Folding | None  # type: ignore[assignment]  # None folds cautiously
    least: float
    # Whether the user has left case and spelling to the defaults.
    by_default: bool

    @classmethod
    def chosen(
        cls,
        min_similarity: float = 0.7,
        order: int | None = None,
        unit: str = "word",
        lowercase: bool | None = None,
        fold: Folding | None = None,
        keep_numbers: bool = True,
        keep_underdots: bool = True,
        tokenizer: Tokenizer | None = None,
    ) -> Self:
        """The rules that these arguments of `find_copies` stand for."""
        least = check_resemblance(min_similarity)
        if order is None:
            order = CHARACTER_ORDER if unit == "char" else 2
        by_default = not (lowercase or fold) and keep_numbers and keep_underdots
        lowercase = tokenizer is None if lowercase is None else lowercase
        if fold is None and tokenizer is not None:
            fold = False
        return cls(
            order, unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer, least, by_default
        )

    def _cutter_options(self) -> dict[str, Any]:
        cautious = {"fold_spelling": True, "fold_cautiously": True} if self.fold is None else {}
        return super()._cutter_options() | cautious | {"keep_symbols": True}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "cutter"}

    def sets(self, texts: Iterable[str], n_jobs: int | None, progress: bool) -> ShingleSets:
        """Only a blank text has an empty set. At similarity 1, a set is its text's digest."""
        sizes, fingerprints, used = [np.zeros(1, np.int64)], np.empty(FIRST_ROOM, np.uint64), 0
        for batch in self.map_batches(self.sets_of_batch, texts, n_jobs, progress):
            sizes.append(batch.sizes)
            start, used = used, used + len(batch.fingerprints)
            if len(fingerprints) < used <= FREELY_RESERVED:
                old, fingerprints = (
                    fingerprints,
                    np.empty(min(LEAP * used, FREELY_RESERVED), np.uint64),
                )
                fingerprints[:start] = old[:start]
                del old
            elif used > len(fingerprints):
                fingerprints.resize(int(GROWTH * used), refcheck=False)
            fingerprints[start:used] = batch.fingerprints
        offsets = np.cumsum(np.concatenate(sizes))
        check_corpus_size(len(offsets) - 1)
        return ShingleSets(offsets, fingerprints[:used])

    def sets_of_batch(self, batch: list[Any]) -> ShingleSets:
        """Of a batch from `map_batches`."""
        if self.least == 1:
            filled = [self._whole(text) for text in batch if text.strip()]
            offsets = np.cumsum([0, *(2 * bool(text.strip()) for text in batch)])
            return ShingleSets(offsets, digests_of(filled).ravel() | np.uint64(1))
        offsets, fingerprints, _ = self.cutter.count(batch)
        sizes = np.diff(offsets)
        if not (again := self._odd_texts(batch, sizes)):
            return ShingleSets(offsets, fingerprints)
        parts, done = [], 0
        for row in sorted(again):
            parts += [fingerprints[done : offsets[row]], again[row]]
            sizes[row], done = len(again[row]), offsets[row + 1]
        parts.append(fingerprints[done:])
        return ShingleSets(np.append(0, np.cumsum(sizes)), np.concatenate(parts))

    def _whole(self, text: Any) -> str:
        return text if self.by_default and self.tokenizer is None else self._in_tokens(text)

    def _in_tokens(self, text: Any) -> str:
        return " ".join(self.cutter.strings(text, single_tokens=True)) or text

    def _odd_texts(self, batch: list[Any], sizes: Array) -> dict[int, Array]:
        """A text that is too short is one shingle, and one without spaces is cut by characters."""
        short = [row for row in np.flatnonzero(sizes == 0).tolist() if batch[row].strip()]
        digests = digests_of([self._in_tokens(batch[row]) for row in short])
        again = dict(zip(short, digests[:, :1] | np.uint64(1), strict=True))
        if self.unit == "word" and self.tokenizer is None:
            lengths = np.fromiter(map(len, batch), np.int64, len(batch))
            n_words = np.where(sizes > 0, sizes + self.order - 1, 1)
            order = CHARACTER_ORDER * max(self.order // 2, 1)
            for row in np.flatnonzero(lengths > LONGEST_WORDS * n_words).tolist():
                if lacks_spaces([batch[row]]):
                    characters = replace(self, unit="char", order=min(order, MAX_ORDER))
                    again[row] = characters.cutter.count([batch[row]])[1]
        return again
