"""What the labelled documents say about some texts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .._base.arrays import Array
from .indexed_corpus import IndexedCorpus, KnownWords
from .neighbors import Neighbors
from .sources import Form, Source


@dataclass(frozen=True)
class Evidence:
    # Each source's curves, by its name. They have a row for each text and a column for each cell.
    ridges: dict[str, Array]
    votes: dict[str, Array]
    scores: dict[str, Array]  # with a further axis, between the texts and the cells
    prior: Array  # each cell's share of the documents; one row for each text, or one for all
    neighbors: Neighbors
    words: KnownWords
    lacking: Array

    @classmethod
    def gather(
        cls,
        corpus: IndexedCorpus,
        curves: list[tuple[Source, Array]],
        totals: Array,
        neighbors: Neighbors,
        words: KnownWords,
    ) -> Self:
        """`totals` is the sum of the targets of the documents that the curves could draw on."""
        lengths = (words.n_words / corpus.usual_words).astype(np.float32)

        def of_form(form: Form) -> dict[str, Array]:
            return {s.name: s.for_lengths(curve, lengths) for s, curve in curves if s.form is form}

        # Where a fold took every document with it, all cells are equally likely.
        totals = totals + (totals.sum(axis=1, keepdims=True) < 0.5)
        return cls(
            ridges=of_form(Form.RIDGE),
            votes=of_form(Form.VOTE),
            scores=of_form(Form.SCORES),
            prior=(totals / totals.sum(axis=1, keepdims=True)).astype(np.float32),
            neighbors=neighbors,
            words=words,
            lacking=corpus.lacks_evidence(words, neighbors),
        )

    def __len__(self) -> int:
        return len(self.lacking)

    def __getitem__(self, texts: slice) -> "Evidence":
        def cut(curves: dict[str, Array]) -> dict[str, Array]:
            return {name: each[texts] for name, each in curves.items()}

        return Evidence(
            ridges=cut(self.ridges),
            votes=cut(self.votes),
            scores=cut(self.scores),
            prior=self.prior if len(self.prior) == 1 else self.prior[texts],
            neighbors=self.neighbors[texts],
            words=KnownWords(*(each[texts] for each in self.words)),
            lacking=self.lacking[texts],
        )

    @property
    def profiles(self) -> np.recarray:
        return profiles(self.neighbors, self.words)


def closeness(similarities: Array) -> Array:
    """The logarithm of the mean similarity of each text's three nearest documents."""
    return np.log(similarities[:, :3].mean(axis=1, dtype=float) + 0.01)


def profiles(neighbors: Neighbors, words: KnownWords) -> np.recarray:
    """Measures of how well the labelled documents cover each text, by name."""
    measures = {
        "length": np.log1p(words.n_words),
        "closeness": closeness(neighbors.similarities),
        "breadth": np.log(neighbors.similarity_at(rank=25).astype(float) + 0.003),
        "known_pairs": words.pair_share,
    }
    return np.rec.fromarrays(list(measures.values()), dtype=[(name, float) for name in measures])
