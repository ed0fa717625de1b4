"""Count eight kinds of shingle, with names hidden.

The first are tokens, pairs of tokens, runs of characters within a token, frames, and pairs of the
commonest tokens with all others skipped. A frame is four successive tokens of which only the
commonest are spelt out, as in "in the * of". The others show how clauses are built: runs of
successive marks, each mark with the rough length of the clause that it ends, and each mark with the
token after it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array, is_among
from ..._storage import Stored
from ..._text.code_points import code_points
from ..._text.name_finder import NameFinder
from ..._text.shingle_rules import word_rules
from ..._text.vocabulary import Vocabulary
from .style_tokens import Tokens, keys_of

NAME, OTHER_WORD = "\x02", "\x03"
N_FRAME_TOKENS = 60
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Occurrences(NamedTuple):
    """The shingles of one kind. Each row is a text, unless `row_counts` turns rows into texts."""

    keys: Array
    rows: Array
    n_rows: int
    row_counts: sparse.csr_array | None = None

    def counts(self, columns: Array, n_columns: int) -> sparse.csr_array:
        known = columns >= 0
        rows = self.rows[known]
        offsets = rows.searchsorted(np.arange(self.n_rows + 1))
        entries = np.ones(len(rows), np.float32), columns[known], offsets
        counts = sparse.csr_array(entries, (self.n_rows, n_columns))
        # A product adds up repeated entries in linear time, where `sum_duplicates` would sort.
        if self.row_counts is None:
            return sparse.eye_array(self.n_rows, dtype=np.float32, format="csr") @ counts
        return self.row_counts @ counts


@dataclass(frozen=True)
class Lexicon(Stored, stored_as="style_lexicon"):
    finder: NameFinder
    frame_tokens: Array  # sorted keys
    longest_run: int = 4

    @classmethod
    def learn(cls, texts: list[str], tokens: Tokens, n_jobs: int | None = 1) -> Self:
        finder, _ = NameFinder.with_share(texts, word_rules(), n_jobs)
        lexicon = cls(finder, keys_of([NAME]))
        keys, word_of = np.unique(tokens.keys, return_inverse=True)
        uses = np.bincount(tokens.sequence, minlength=len(tokens.types)) * ~lexicon.names(tokens)
        commonest = keys[np.argsort(-np.bincount(word_of, uses), kind="stable")[:N_FRAME_TOKENS]]
        return cls(finder, np.union1d(commonest, lexicon.frame_tokens))

    def names(self, tokens: Tokens) -> Array:
        """Which of the distinct tokens are names."""
        names, places = tokens.capitalised.copy(), np.flatnonzero(tokens.capitalised)
        found = self.finder.names_in([tokens.types[place].title() for place in places])
        names[places] = list(map(bool, found))
        return names

    def occurrences(self, tokens: Tokens) -> Iterator[Occurrences]:
        names, n_texts = self.names(tokens), len(tokens.n_words)
        forms = np.where(names, NAME, np.array(tokens.types, object)).tolist()
        keys = np.where(names, keys_of([NAME]), tokens.keys)
        along = keys[tokens.sequence]
        yield Occurrences(along, tokens.texts, n_texts)
        yield Occurrences(*_runs(along, tokens.texts, 2), n_texts)
        type_counts = Occurrences(along, tokens.texts, n_texts).counts(tokens.sequence, len(forms))
        yield Occurrences(*self._character_runs(forms), len(forms), type_counts)
        is_common = is_among(keys, self.frame_tokens)[tokens.sequence]
        framed = np.where(is_common, along, keys_of([OTHER_WORD]))
        yield Occurrences(*_runs(framed, tokens.texts, 4), n_texts)
        yield Occurrences(*_runs(along[is_common], tokens.texts[is_common], 2), n_texts)

        places = np.flatnonzero(tokens.sequence >= tokens.first_mark)
        marks, owners = along[places], tokens.texts[places]
        yield Occurrences(*_runs_up_to(marks, owners, range(2, 4)), n_texts)
        lengths = np.rint(2 * np.log2(np.diff(places, prepend=-1))).astype(np.uint64)
        follows = np.diff(owners, prepend=-1) == 0
        yield Occurrences((marks * MULTIPLIER + lengths)[follows], owners[follows], n_texts)
        opens = places[np.append(tokens.texts, -1)[places + 1] == owners]
        yield Occurrences(
            along[opens] * MULTIPLIER + along[opens + 1], tokens.texts[opens], n_texts
        )

    def _character_runs(self, forms: list[str]) -> tuple[Array, Array]:
        characters = code_points("".join(f" {form} " for form in forms)) * MULTIPLIER
        owners = np.repeat(np.arange(len(forms)), [len(form) + 2 for form in forms])
        return _runs_up_to(characters, owners, range(1, self.longest_run + 1))


def choose_shingles(found: Occurrences, most: int) -> tuple[Vocabulary, sparse.csr_array]:
    """Of the shingles that several texts have, those that most have, and their counts."""
    everything, columns = Vocabulary(), np.empty(len(found.keys), np.int32)
    everything.add(found.keys, columns, growth=1)
    keys = np.empty(len(everything), np.uint64)
    keys[columns] = found.keys
    counts = found.counts(columns, len(keys))
    n_holders = np.bincount(counts.indices, minlength=len(keys))
    kept = np.flatnonzero(n_holders > 1)
    kept = kept[np.argsort(-n_holders[kept], kind="stable")[:most]]
    chosen = Vocabulary()
    chosen.add(keys[kept], np.empty(len(kept), np.int32), growth=1)
    return chosen, counts[:, kept]


def _runs_up_to(keys: Array, owners: Array, orders: range) -> tuple[Array, Array]:
    runs = [_runs(keys, owners, order) for order in orders]
    keys, rows = map(np.concatenate, zip(*runs, strict=True))
    order = np.argsort(rows, kind="stable")
    return keys[order], rows[order]


def _runs(keys: Array, owners: Array, order: int) -> tuple[Array, Array]:
    """A key for each run of `order` items that have the same owner, and that owner."""
    n_runs = max(len(keys) - order + 1, 0)
    combined = keys[:n_runs]
    for step in range(1, order):
        mixed = (combined ^ combined >> np.uint64(29)) * MULTIPLIER
        combined = mixed + keys[step : step + n_runs]
    whole = owners[:n_runs] == owners[order - 1 : order - 1 + n_runs]
    return combined[whole], owners[:n_runs][whole]
