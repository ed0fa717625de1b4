"""How texts are cut into shingles (sections 2.2 and 2.4)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import islice
from operator import length_hint
from typing import Any, TypeVar

import numpy as np

from .._base.arguments import MAX_ORDER, as_column, check_choice, check_count, check_texts
from .._base.arrays import Array
from .._base.parallel import map_ordered, with_progress
from .._native import core
from .._storage import Stored

Result = TypeVar("Result")
Folding = bool | str
Tokenizer = Callable[[str], Iterable[str]]

FOLDS = ("latin", "typography", "variants")
# Batches are small enough for their fingerprints to stay in the processor's cache.
BATCH_CHARACTERS = 1 << 18
TEXTS_READ_AHEAD = 4096
# This private-use letter marks a passage that was struck out. Shingles with it are not counted.
GAP = "\U0010fffd"


@dataclass(frozen=True)
class ShingleRules(Stored, stored_as="shingle_rules"):
    order: int
    unit: str
    lowercase: bool
    fold: Folding
    keep_numbers: bool
    keep_underdots: bool
    tokenizer: Tokenizer | None

    @classmethod
    def of(cls, estimator: Any) -> "ShingleRules":
        """The rules that an estimator's parameters of the same names describe."""
        return cls(**{field.name: getattr(estimator, field.name) for field in fields(cls)})

    def __post_init__(self) -> None:
        check_count("order", self.order, MAX_ORDER)
        check_choice("unit", self.unit, ("word", "char"))
        if not self.folds <= {*FOLDS}:
            raise ValueError(
                "fold must be True, False, or one or more of 'latin', 'typography' and 'variants' "
                f"joined by '+'; got {self.fold!r}."
            )
        if self.tokenizer is None:
            return
        if not callable(self.tokenizer):
            raise ValueError(f"tokenizer must be a function or None; got {self.tokenizer!r}.")
        if self.lowercase or self.fold:
            raise ValueError("Your own tokens are used as they are: lower-case or fold them there.")

    @property
    def folds(self) -> set[str]:
        if self.fold in (None, False, True):
            return {*FOLDS} if self.fold else set()
        return {*str(self.fold).split("+")}

    def as_spelt(self) -> "ShingleRules":
        """The same rules, but with u and v, and the like, kept apart."""
        return replace(self, fold="+".join(sorted(self.folds - {"latin"})) or False)

    @cached_property
    def cutter(self) -> core.Cutter:
        return core.Cutter(**self._cutter_options())

    def _cutter_options(self) -> dict[str, Any]:
        return {
            "order": self.order,
            "characters": self.unit == "char",
            "lowercase": self.lowercase,
            "fold_spelling": "latin" in self.folds,
            "fold_typography": "typography" in self.folds,
            "fold_variants": "variants" in self.folds,
            "keep_numbers": self.keep_numbers,
            "keep_underdots": self.keep_underdots,
            "prepared": self.tokenizer is not None,
        }

    def tokens(self, text: str) -> list[str]:
        check_texts([text])
        if self.tokenizer is None:
            return self.cutter.strings(text, single_tokens=True)
        returned = self.tokenizer(text)
        tokens = list(returned) if isinstance(returned, Iterable) else [returned]
        if isinstance(returned, str) or not all(isinstance(token, str) for token in tokens):
            raise TypeError(f"The tokenizer must return a list of str, not {returned!r:.60}.")
        return [token for token in tokens if token]

    def spans(self, text: str) -> Array:
        check_texts([text])
        if self.tokenizer is not None:
            raise ValueError("Only the built-in tokenizer knows where its tokens stand.")
        return self.cutter.tokens(text)[1].astype(np.int64)

    def shingles(self, text: str) -> list[str]:
        check_texts([text])
        prepared = text if self.tokenizer is None else self._joined(text)
        shingles = self.cutter.strings(prepared, single_tokens=False)
        return [each for each in shingles if GAP not in each] if GAP in text else shingles

    def map_batches(
        self, work: Callable[[Any], Result], texts: Any, n_jobs: int | None, progress: bool
    ) -> Iterator[Result]:
        """Apply `work` to successive batches, in the form that the cutter takes."""
        texts = as_column(texts)
        sized = map_ordered(lambda batch: (len(batch), work(batch)), self._batches(texts), n_jobs)
        title, total = "Shingling" if progress else None, length_hint(texts) or None
        return (result for _, result in with_progress(sized, title, total, lambda pair: pair[0]))

    def _batches(self, texts: Iterable[str]) -> Iterator[list[Any]]:
        stream, first = iter(texts), 0
        while block := list(islice(stream, TEXTS_READ_AHEAD)):
            check_texts(block, first)
            for batch in core.batches(block, BATCH_CHARACTERS):
                # The user's function runs on the caller's thread: it need not be thread-safe.
                yield batch if self.tokenizer is None else [self._joined(text) for text in batch]
            first += len(block)

    def _joined(self, text: str) -> bytes:
        tokens = self.tokens(text)
        joined = " ".join(tokens).encode(errors="surrogatepass")
        if self.unit == "char" or joined.count(b" ") < len(tokens):
            return joined
        encoded = (token.encode(errors="surrogatepass") for token in tokens)
        return b" ".join(token.replace(b" ", core.INNER_SPACE) for token in encoded)


def word_rules(order: int = 1, unit: str = "word", keep_numbers: bool = False) -> ShingleRules:
    """Rules under which letter case and variants of spelling make no difference."""
    return ShingleRules(
        order,
        unit,
        lowercase=True,
        fold=True,
        keep_numbers=keep_numbers,
        keep_underdots=False,
        tokenizer=None,
    )
