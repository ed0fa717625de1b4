"""Distances between texts, and between the numbers that go with them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from .._base.arguments import as_texts, has_words
from .._base.label_arrays import is_missing
from .._search.neighbor_index import NeighborIndex
from .._text.notation import Notation, NotationChoice, choose_notation, read, warn_if_unbalanced
from .._text.shingle_rules import ShingleRules
from .distance_space import Encoded, Space, names_of_columns


@dataclass(frozen=True)
class TextTable:
    """The user's X: texts or a matrix of their counts, and any numeric columns beside them."""

    documents: list[str] | sparse.csr_matrix
    numbers: np.ndarray
    names: list[str] | None
    notation: Notation = "plain"  # that the texts were read in

    @classmethod
    def read(cls, X: Any) -> TextTable:
        if sparse.issparse(X):
            return cls(sparse.csr_matrix(X), np.empty((X.shape[0], 0)), None)
        is_rows = isinstance(X, list | tuple) and len(X) > 0 and isinstance(X[0], list | tuple)
        if not is_rows and len(getattr(X, "shape", ())) != 2:
            texts = as_texts(X)
            return cls(texts, np.empty((len(texts), 0)), None)
        table = np.asarray(X, dtype=object)
        advice = "A table must hold the texts in its first column and numbers in the others"
        if table.ndim != 2 or not table.shape[1]:
            raise ValueError(f"{advice}, with the same columns in every row.")
        if len(table) and isinstance(table[0, 0], Real) and not is_missing(table[0, 0]):
            raise ValueError(
                f"{advice}. For numbers alone, set metric to 'precomputed' or to one of SciPy's."
            )
        try:
            numbers = table[:, 1:].astype(float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{advice}: {error}.") from error
        if not np.isfinite(numbers).all():
            row, column = np.argwhere(~np.isfinite(numbers))[0]
            raise ValueError(f"{advice}, but row {row} has no number in column {column + 1}.")
        return cls(as_texts(table[:, 0]), numbers, names_of_columns(X, first=1))

    def surviving(self, choice: NotationChoice) -> TextTable:
        if not isinstance(self.documents, list):
            return self
        notation = choose_notation(choice, self.documents)
        warn_if_unbalanced(self.documents, notation)
        return replace(self, documents=read(self.documents, notation), notation=notation)

    def __len__(self) -> int:
        return len(self.numbers)

    def with_words(self, own_tokenizer: bool) -> np.ndarray:
        """Which documents are not empty. A user's tokenizer may make words of any characters."""
        if not isinstance(self.documents, list):
            return np.ones(len(self), bool)
        if own_tokenizer:
            return np.array([bool(text.strip()) for text in self.documents], dtype=bool)
        return has_words(self.documents)

    def take(self, rows: np.ndarray) -> TextTable:
        whole = self.documents
        some = [whole[row] for row in rows] if isinstance(whole, list) else whole[rows]
        return replace(self, documents=some, numbers=self.numbers[rows])


class TextSpace(Space, stored_as="text_space"):
    """One index for each pair of metric and shingle order."""

    unrelated = 1.0

    indexes: list[NeighborIndex]
    words: ShingleRules  # how `length` and `keywords` count words
    notation: Notation
    length: bool
    keywords: list[str]

    def __init__(
        self,
        table: TextTable,
        groups: np.ndarray,
        indexes: list[NeighborIndex],
        words: ShingleRules,
        length: bool,
        keywords: list[str],
    ) -> None:
        self.groups = groups
        self.words = words
        self.notation = table.notation
        self.length = length
        self.keywords = [_single_token(words, keyword) for keyword in keywords]
        self.column_names = table.names
        self.variables = self._variables(table)
        self.indexes = [index.fit(table.documents) for index in indexes]

    @property
    def n_searched(self) -> int:
        return len(self.indexes)

    def encode(self, X: Any) -> Encoded:
        table = TextTable.read(X).surviving(self.notation)
        n_columns = self.variables.shape[1] - self.length - len(self.keywords)
        if table.numbers.shape[1] != n_columns:
            raise ValueError(
                f"The model was fitted with {n_columns} numeric columns beside the texts, "
                f"but got {table.numbers.shape[1]}."
            )
        self._check_columns(table.names)
        parts = [index.encode(table.documents) for index in self.indexes]
        with_words = table.with_words(own_tokenizer=self.words.tokenizer is not None)
        return Encoded(parts, self._variables(table), with_words=with_words)

    def work_with(self, n_jobs: int | None, progress: bool) -> None:
        for index in self.indexes:
            index.n_jobs, index.progress = n_jobs, progress

    def _variables(self, table: TextTable) -> np.ndarray:
        if not self.length and not self.keywords:
            return table.numbers
        if not isinstance(table.documents, list):
            raise ValueError("length and keywords need texts, not a matrix of counts.")
        derived = np.empty((len(table), 1 + len(self.keywords)))
        for row, tokens in enumerate(map(self.words.tokens, table.documents)):
            size = max(len(tokens), 1)
            derived[row] = np.log(size), *(tokens.count(word) / size for word in self.keywords)
        return np.hstack([derived[:, 0 if self.length else 1 :], table.numbers])

    def _check_loaded(self) -> None:
        super()._check_loaded()
        if not self.indexes or any(len(index.ids_) != len(self) for index in self.indexes):
            raise ValueError("its indexes do not match its documents")

    def _own_parts(self) -> Sequence[Any]:
        return [index.encode(None) for index in self.indexes]

    def _nearest(
        self, queries: Encoded, layer: int, rows: np.ndarray, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        index, chosen = self.indexes[layer], queries.parts[layer][rows]
        if queries.groups is None:
            return index.kneighbors(chosen, count)
        return index.kneighbors(
            chosen, count, groups=self.groups, query_groups=queries.groups[rows]
        )

    def _measure(
        self, queries: Encoded, layer: int, rows: np.ndarray, ids: np.ndarray | None
    ) -> np.ndarray:
        return self.indexes[layer].distances(queries.parts[layer][rows], ids)


def _single_token(words: ShingleRules, keyword: str) -> str:
    tokens = words.tokens(keyword)
    if len(tokens) != 1:
        raise ValueError(f"Each keyword must be one word; {keyword!r} has {len(tokens)}.")
    return tokens[0]
