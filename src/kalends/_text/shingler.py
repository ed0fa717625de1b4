"""Texts to tokens, shingles and sparse counts."""

from copy import copy
from functools import lru_cache
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.exceptions import NotFittedError

from .._base.arrays import Appender, Array
from .._base.checks import as_texts, check_column
from .counts import Counter, ShingleCounts
from .estimator import TextEstimator
from .rules import ShingleRules, Tokenizer
from .vocabulary import Vocabulary


class Shingler(TransformerMixin, TextEstimator, auto_wrap_output_keys=None):
    """Count the shingles of texts (sections 2.2 and 2.4).

    Parameters
    ----------
    order : int
        Words or characters in a shingle.
    unit : {"word", "char"}
        Character shingles run over the tokens joined by single spaces.
    lowercase : bool
        Ignore letter case.
    fold : bool
        Read v as u, j as i, and ae, æ and ę as e.
    keep_numbers : bool
        Keep numbers as written, in place of ``#``.
    keep_underdots : bool
        Keep dots below letters. Editors mark doubtful letters with them, but Vietnamese and
        transliterations spell with them.
    tokenizer : callable or None
        Your own function from a text to its tokens, which are used as they are.
    n_jobs : int or None
        Threads. None uses every available core.
    progress : bool
        Show a bar during long work, in a terminal or notebook.

    Attributes
    ----------
    n_shingles_ : int
        Distinct shingles seen in fitting. Columns follow their first appearance.
    """

    def __init__(
        self,
        order: int = 2,
        unit: str = "word",
        *,
        lowercase: bool = False,
        fold: bool = False,
        keep_numbers: bool = False,
        keep_underdots: bool = False,
        tokenizer: Tokenizer | None = None,
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        self.order = order
        self.unit = unit
        self.lowercase = lowercase
        self.fold = fold
        self.keep_numbers = keep_numbers
        self.keep_underdots = keep_underdots
        self.tokenizer = tokenizer
        self.n_jobs = n_jobs
        self.progress = progress

    def tokenize(self, text: str) -> list[str]:
        """The tokens of one text."""
        return ShingleRules.of(self).tokens(text)

    def token_spans(self, text: str) -> Array:
        """Where each token starts and ends in `text`, as an array of shape (n, 2)."""
        return ShingleRules.of(self).spans(text)

    def shingles(self, text: str) -> list[str]:
        """The shingles of one text, in order and with repeats."""
        return ShingleRules.of(self).shingles(text)

    def fit(self, texts: Any, y: Any = None) -> Self:
        """Give each shingle of `texts` a column. `y` is ignored."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Any, y: Any = None) -> sparse.csr_matrix:
        """Fit, and return the counts with one row for each text. `y` is ignored."""
        check_column(texts)
        counter = Counter(ShingleRules.of(self), Vocabulary(), self.n_jobs, self.progress)
        rows = counter.learn(texts, ShingleCounts.empty(counted=True), Appender())
        if not len(rows):
            raise ValueError("There are no texts to fit.")
        counter.vocabulary.trim()
        self._rules, self._vocabulary = counter.rules, counter.vocabulary
        self.n_shingles_ = len(counter.vocabulary)
        return self._matrix(rows.counts, rows.columns, rows.offsets)

    def transform(self, texts: Any) -> sparse.csr_matrix:
        """The counts of the fitted shingles in `texts`. Other shingles are left out."""
        rows = self._look_up(texts)
        assert rows.counts is not None
        known = (rows.columns >= 0).nonzero()[0]
        return self._matrix(
            rows.counts[known], rows.columns[known], known.searchsorted(rows.offsets)
        )

    def name_columns(self, texts: Any) -> Array:
        """The shingle of each column, or None where `texts` does not have it.

        Only fingerprints are kept in fitting, so pass the fitted texts again to name them all.
        """
        texts = as_texts(texts)
        rows = self._look_up(texts)
        names = np.full(self.n_shingles_ + 1, None)
        for row, text in enumerate(texts):
            names[rows.shingles_of(row)] = list(dict.fromkeys(self._rules.shingles(text)))
        return names[:-1]

    def _look_up(self, texts: Any) -> ShingleCounts:
        if not hasattr(self, "n_shingles_"):
            raise NotFittedError("This Shingler has no columns yet. Call fit first.")
        check_column(texts)
        return Counter(self._rules, self._vocabulary, self.n_jobs, self.progress).look_up(
            texts, counted=True
        )

    def _matrix(self, counts: Array | None, columns: Array, offsets: Array) -> sparse.csr_matrix:
        shape = len(offsets) - 1, self.n_shingles_
        # SciPy would widen and copy every column number to match 64-bit offsets.
        offsets = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
        if shape[0] != 1:
            return sparse.csr_matrix((counts, columns, offsets), shape)
        # SciPy's checks take longer than counting one text.
        matrix = copy(_empty_row(self.n_shingles_))
        matrix.data, matrix.indices, matrix.indptr = counts, columns, offsets
        return matrix


@lru_cache
def _empty_row(width: int) -> sparse.csr_matrix:
    return sparse.csr_matrix((1, width), dtype=np.int32)
