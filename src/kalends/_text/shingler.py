"""Texts to tokens, shingles and sparse counts."""

from collections.abc import Sized
from dataclasses import dataclass
from itertools import chain, islice
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin

from .._base.arguments import as_column, as_texts
from .._base.arrays import Appender, Array
from .._base.types import Texts
from .._storage import Stored
from .counts import Counter, ShingleCounts
from .notation import MOST_TEXTS, Notation, NotationChoice, choose_notation, read, read_stream
from .shingle_rules import GAP, Folding, ShingleRules, Tokenizer
from .text_estimator import TextEstimator
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class ShinglerFit(Stored, stored_as="shingler_fit"):
    rules: ShingleRules
    notation: Notation
    restored: bool
    vocabulary: Vocabulary


class Shingler(
    TransformerMixin, TextEstimator[ShinglerFit], stored_as="Shingler", auto_wrap_output_keys=None
):
    """Count the shingles of texts (sections 2.2 and 2.4).

    Parameters
    ----------
    order : int
        Words or characters in a shingle.
    unit : {"word", "char"}
        Character shingles run over the tokens joined by single spaces.
    lowercase : bool
        Ignore letter case.
    fold : bool or str
        "latin" reads v as u, j as i, and ae, æ and ę as e. "typography" sees through line-end
        hyphens, ligatures, letter forms such as long s, raised letters, the signs for "et", Greek
        accents, and Hebrew, Arabic and Syriac vowel points. "variants" ignores marks of length on
        Latin vowels, and Persian forms of Arabic letters. Join several with "+"; True does all.
    keep_numbers : bool
        Keep numbers as written, in place of ``#``.
    keep_underdots : bool
        Keep dots below letters. Editors mark doubtful letters with them, but Vietnamese and
        transliterations spell with them.
    tokenizer : callable or None
        Your own function from a text to its tokens, which are used as they are. For texts that are
        tokenised already, pass `str.split`.
    notation : {"auto", "leiden", "plain"}
        In Leiden notation no shingle spans a gap, and "/" is a line break. "auto" goes by the texts
        given to `fit`, and is "plain" before that.
    restored : bool
        In Leiden notation, read the letters that an editor has restored.
    n_jobs : int or None
        Threads. None uses every available core.
    progress : bool
        Show a bar during long work, in a terminal or notebook.

    Attributes
    ----------
    n_shingles_ : int
        Distinct shingles seen in fitting. Columns follow their first appearance.
    notation_ : {"leiden", "plain"}
        How it reads brackets.
    """

    def __init__(
        self,
        order: int = 2,
        unit: str = "word",
        *,
        lowercase: bool = False,
        fold: Folding = False,
        keep_numbers: bool = False,
        keep_underdots: bool = False,
        tokenizer: Tokenizer | None = None,
        notation: NotationChoice = "auto",
        restored: bool = True,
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
        self.notation = notation
        self.restored = restored
        self.n_jobs = n_jobs
        self.progress = progress

    def tokenize(self, text: str) -> list[str]:
        """The tokens of one text. A broken word has U+10FFFD in place of its lost letters."""
        return [token for token in ShingleRules.of(self).tokens(self._read(text)) if token != GAP]

    def token_spans(self, text: str) -> Array:
        """Where each token starts and ends in `text`, as an array of shape (n, 2)."""
        rules, text = ShingleRules.of(self), self._read(text, aligned=True)
        return rules.spans(text)[[token != GAP for token in rules.tokens(text)]]

    def shingles(self, text: str) -> list[str]:
        """The shingles of one text, in order and with repeats."""
        return ShingleRules.of(self).shingles(self._read(text))

    def fit(self, texts: Texts, y: object = None) -> Self:
        """Give each shingle of `texts` a column. `y` is ignored."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Texts, y: object = None) -> sparse.csr_matrix:
        """Fit, and return the counts with one row for each text. `y` is ignored."""
        texts = as_column(texts)
        counter = Counter(ShingleRules.of(self), Vocabulary(), self.n_jobs, self.progress)
        notation, texts = self._recognise(texts)
        rows = counter.learn(
            read_stream(texts, notation, self.restored),
            ShingleCounts.empty(counted=True),
            Appender(),
        )
        if not len(rows):
            raise ValueError("There are no texts to fit.")
        counter.vocabulary.trim()
        self._state = ShinglerFit(counter.rules, notation, self.restored, counter.vocabulary)
        return self._matrix(rows.counts, rows.columns, rows.offsets)

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        """The counts of the fitted shingles in `texts`. Other shingles are left out."""
        rows = self._look_up(texts)
        assert rows.counts is not None
        known = (rows.columns >= 0).nonzero()[0]
        return self._matrix(
            rows.counts[known], rows.columns[known], known.searchsorted(rows.offsets)
        )

    def name_columns(self, texts: Texts) -> Array:
        """The shingle of each column, or None where `texts` does not have it.

        Only fingerprints are kept in fitting, so pass the fitted texts again to name them all.
        """
        texts = as_texts(texts)
        rows = self._look_up(texts)
        names = np.full(self.n_shingles_ + 1, None)
        for row, text in enumerate(read(texts, self.notation_, self._fitted.restored)):
            names[rows.shingles_of(row)] = list(dict.fromkeys(self._fitted.rules.shingles(text)))
        return names[:-1]

    @property
    def n_shingles_(self) -> int:
        return len(self._fitted.vocabulary)

    @property
    def notation_(self) -> Notation:
        return self._fitted.notation

    def _recognise(self, texts: Texts) -> tuple[Notation, Texts]:
        """The notation, and all the texts again. A stream is judged by its opening."""
        if self.tokenizer is not None or sparse.issparse(texts):
            return "plain", texts
        if isinstance(texts, Sized):
            return choose_notation(self.notation, texts := as_texts(texts)), texts
        opening = as_texts(islice(stream := iter(texts), MOST_TEXTS))
        return choose_notation(self.notation, opening), chain(opening, stream)

    def _read(self, text: str, aligned: bool = False) -> str:
        fitted = self._state and self.notation == "auto"
        notation = self.notation_ if fitted else self._recognise([])[0]
        return read(as_texts([text]), notation, self.restored, aligned)[0]

    def _look_up(self, texts: Texts) -> ShingleCounts:
        fit = self._fitted
        texts = as_column(texts)
        counter = Counter(fit.rules, fit.vocabulary, self.n_jobs, self.progress)
        return counter.look_up(read_stream(texts, fit.notation, fit.restored), counted=True)

    def _matrix(self, counts: Array | None, columns: Array, offsets: Array) -> sparse.csr_matrix:
        shape = len(offsets) - 1, self.n_shingles_
        # SciPy would widen and copy every column number to match 64-bit offsets.
        offsets = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
        return sparse.csr_matrix((counts, columns, offsets), shape)
