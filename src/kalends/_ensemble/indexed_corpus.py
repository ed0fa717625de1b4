"""The labelled documents, indexed so that any text can be compared with them.

A row is an entry, here and in the sources of evidence. They treat it as one document.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._scoring.copies import group_of_first_copy
from .._storage import Stored
from .._text.shingle_rules import ShingleRules
from .comparer import Comparer
from .merging import Merged
from .neighbors import Neighbors
from .sparse_rows import SparseRows
from .stand_in_groups import cluster
from .unlabelled import Unlabelled
from .wording import EncodedTexts, Wording

# The documents come in a shuffled order, and the first so many are the sample. The held-out tests
# run on the sample.
MAX_SAMPLE, BLOCK_SIZE = 9000, 6000
# Short texts say less each. Between these mean lengths, the sample shrinks to the size of a block.
SAMPLE_CHARACTERS = 200, 800
# A text gives no evidence if it has far fewer known words, by number or by share, than this
# quantile of the labelled documents has. ENOUGH_WORDS are never too few by number.
POOREST, ENOUGH_WORDS = 0.02, 12
SEVERAL_FOLDS = -1


@dataclass(frozen=True)
class Options:
    """The estimator's parameters that say how to do the work."""

    method: str
    n_jobs: int | None
    progress: bool

    def title(self, step: str) -> str | None:
        """The title of a progress bar, or None to hide it."""
        return step if self.progress else None


class KnownWords(NamedTuple):
    """How much of each text's vocabulary the labelled documents have. Repeats do not count."""

    n_words: Array
    n_known: Array
    pair_share: Array
    n_broken: Array


def sample_size(texts: list[str]) -> int:
    length = sum(map(len, texts)) / len(texts)
    size = int(np.interp(length, SAMPLE_CHARACTERS, (MAX_SAMPLE, BLOCK_SIZE)))
    return min(len(texts), MAX_SAMPLE, size)


@dataclass
class IndexedCorpus(Stored, stored_as="indexed_corpus"):
    comparer: Comparer
    n_sample: int
    block_size: int
    copies: Array  # a number for each document, which its copies share
    works: Array  # the same for all that is held out with it
    targets: SparseRows  # each document's label, as a distribution over the cells
    totals: Array  # the sum of the targets
    vagueness: Array  # how much less than usual each label is trusted, added to a ridge's strength
    least_known: float = 1
    least_share: float = 0
    usual_words: float = 1  # the median number of distinct words in a document
    # In a text that is this similar to a document, the characters of broken words make them known.
    # So do those of one whole word, since all that a short text has may be another form of a name.
    partly_similar: float = 0.1
    unlabelled: Unlabelled | None = None
    # The words and word pairs that only documents that were left out have, in ascending order.
    forgotten: Array = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def build(
        cls,
        texts: list[str],
        n_sample: int,
        targets: sparse.csr_array,
        vagueness: Array,
        merged: Merged,
        characters: ShingleRules,
        options: Options,
    ) -> tuple[Self, Array]:
        """Also gives the user's groups, or else clusters of vocabulary that stand in for them."""
        wording, documents = Wording.learn(texts, characters, options.n_jobs, options.progress)
        sample = np.arange(n_sample)
        comparer = Comparer.build(wording, documents, n_sample, options.method, options.n_jobs)

        groups = merged.groups
        if groups is None:
            groups = _clusters_of_vocabulary(comparer, merged.works)
        corpus = cls(
            comparer=comparer,
            n_sample=n_sample,
            block_size=min(n_sample, BLOCK_SIZE),
            copies=merged.copies,
            works=merged.works,
            targets=SparseRows.of(targets),
            totals=targets.sum(axis=0, dtype=float),
            vagueness=vagueness.astype(np.float32),
        )
        # A document's copies know all its words, so they must not set what is expected of a text.
        n_words, n_known, *_ = corpus.known_outside_folds(
            documents, sample, corpus.works, corpus.works[sample]
        )
        corpus.least_known = float(np.clip(np.quantile(n_known, POOREST) / 2, 1, ENOUGH_WORDS))
        corpus.least_share = float(np.quantile(n_known / n_words.clip(1), POOREST) * 2 / 3)
        corpus.usual_words = float(np.median(n_words.clip(1)))
        return corpus, groups

    def __len__(self) -> int:
        return len(self.copies)

    @property
    def wording(self) -> Wording:
        return self.comparer.wording

    @property
    def sample(self) -> Array:
        return np.arange(self.n_sample)

    def phrases_of(self, rows: Array) -> sparse.csr_array:
        """Which words and word pairs some documents have."""
        return self.comparer.documents.items.leading(rows, self.wording.n_word_columns)

    @cached_property
    def phrase_holders(self) -> sparse.csc_array:
        return self.phrases_of(np.arange(len(self))).tocsc()

    @cached_property
    def witnesses(self) -> Array:
        """A number that each document shares with those of its copies that have the same label."""
        labels = self.targets.matrix @ np.random.default_rng(0).random(self.targets.width)
        return np.unique(self.copies + 1j * labels, return_inverse=True)[1]

    @property
    def n_in_blocks(self) -> int:
        """A ridge needs a dense matrix, so one is fitted to each block and their curves averaged.

        More blocks would add little to that mean. The other documents serve only as neighbours.
        """
        return min(self.comparer.n_leading, len(self.comparer.exact.rows))

    @cached_property
    def other_blocks(self) -> list[Array]:
        """The blocks besides the sample, of about equal size.

        Copies of the sample's documents are left out. They add little, and the sample could not
        otherwise be held out without fitting every block again.
        """
        rest = np.arange(self.n_sample, self.n_in_blocks)
        rest = rest[~np.isin(self.copies[rest], self.copies[self.sample])]
        return np.array_split(rest, -(-len(rest) // self.block_size)) if len(rest) else []

    def without(self, rows: Array, targets: sparse.csr_array) -> Self:
        """Some documents become similar to nothing. `targets` are everyone's, and theirs are 0."""
        exact = self.comparer.exact.without(rows)
        assert isinstance(exact.sets, EncodedTexts)
        gone = self.phrases_of(np.flatnonzero(exact.sets.scales == 0))
        columns, n_holders = np.unique(gone.indices, return_counts=True)
        reduced = replace(
            self,
            comparer=replace(self.comparer, documents=exact.sets, exact=exact),
            targets=SparseRows.of(targets),
            totals=targets.sum(axis=0, dtype=float),
            forgotten=columns[np.diff(self.phrase_holders.indptr)[columns] == n_holders],
        )
        vars(reduced).update(phrase_holders=self.phrase_holders)
        return reduced

    def holders_of(self, column: int) -> Array:
        """The documents that have a word or a word pair, except those that were left out."""
        holders = self.phrase_holders
        rows = holders.indices[holders.indptr[column] : holders.indptr[column + 1]]
        return rows[self.comparer.documents.scales[rows] > 0]

    def nearest_unlabelled(self, texts: list[str], n_jobs: int | None) -> Neighbors:
        """Without unlabelled documents, the neighbours have no columns."""
        if self.unlabelled is None:
            return Neighbors(np.empty((len(texts), 0), int), np.empty((len(texts), 0)))
        return self.unlabelled.nearest(texts, n_jobs)

    def known(self, texts: EncodedTexts) -> KnownWords:
        ends = len(self.wording.words.vocabulary), self.wording.n_word_columns
        n_known, n_both = (texts.n_items_below(end, self.forgotten) for end in ends)
        n_pairs = n_both - n_known
        return KnownWords(texts.n_words, n_known, n_pairs / texts.n_pairs.clip(1), texts.n_broken)

    def known_outside_folds(
        self, texts: EncodedTexts, rows: Array, folds: Array, own: Array
    ) -> KnownWords:
        """For the texts in `rows`, as if the documents in each one's `own` fold did not exist."""
        only_fold = self._only_fold(folds)
        found = texts.items.leading(rows, self.wording.n_word_columns)
        sizes = np.diff(found.indptr)
        known = only_fold[found.indices] != np.repeat(own, sizes)
        is_word = found.indices < len(self.wording.words.vocabulary)
        n_known, n_pairs = (
            np.diff(np.searchsorted(np.flatnonzero(known & kind), found.indptr)).astype(float)
            for kind in (is_word, ~is_word)
        )
        pair_share = n_pairs / texts.n_pairs[rows].clip(1)
        return KnownWords(texts.n_words[rows], n_known, pair_share, texts.n_broken[rows])

    def _only_fold(self, folds: Array) -> Array:
        """For each word and word pair, the one fold that has it, or SEVERAL_FOLDS."""
        if (found := self._only_folds.get(id(folds))) is None:
            found = np.full(self.wording.n_word_columns, folds.max(), np.int32)
            last = np.zeros_like(found)
            for rows in self.comparer.documents.items.pieces(np.arange(len(self))):
                phrases = self.phrases_of(rows)
                theirs = folds[rows].astype(np.int32).repeat(np.diff(phrases.indptr))
                np.minimum.at(found, phrases.indices, theirs)
                np.maximum.at(last, phrases.indices, theirs)
            found[found != last] = SEVERAL_FOLDS
            if folds is self.works or folds is self.witnesses:
                self._only_folds[id(folds)] = found
        return found

    @cached_property
    def _only_folds(self) -> dict[int, Array]:
        return {}

    def lacks_evidence(self, words: KnownWords, neighbors: Neighbors) -> Array:
        shares = (neighbors.similarity_at(1) / self.partly_similar).clip(max=1)
        n_words = words.n_words + shares * words.n_broken
        n_known = words.n_known + shares * (words.n_broken + (words.n_known < words.n_words))
        return n_known < np.maximum(self.least_known, self.least_share * n_words)

    def _check_loaded(self) -> None:
        sizes = {len(self.works), len(self.targets), len(self.comparer.documents)}
        is_ordered = self.n_sample <= self.n_in_blocks <= len(self) and self.block_size > 0
        if not is_ordered or sizes != {len(self)}:
            raise ValueError("its documents and labels differ in number")


def _clusters_of_vocabulary(comparer: Comparer, works: Array) -> Array:
    items, n_words = comparer.documents.items, len(comparer.wording.words.vocabulary)
    leading, rest = np.split(np.arange(len(items)), [comparer.n_leading])
    weights = comparer.wording.weights[:n_words]
    if (found := cluster(items.leading(leading, n_words), weights)) is None:
        return works
    clusters, directions = found
    others = [(items.leading(rows, n_words) @ directions).argmax(1) for rows in items.pieces(rest)]
    return group_of_first_copy(np.concatenate([clusters, *others]), works)
