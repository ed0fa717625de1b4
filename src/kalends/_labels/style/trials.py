"""Texts whose truth is known, of many lengths, read with their works or their labels left out."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from ..._base.arrays import Array
from ..._base.blas import blas_threads
from ..._base.parallel import map_ordered
from .pieces import ranks_within
from .scorer import Pooling, Profiles, Reading
from .style_learner import StyleLearner

# A sample is a run of so many pieces of one work, or the first words of a piece.
RUNS, OPENINGS = (1, 2, 4, 10, 20), (30, 80, 200)
MOST_OF_A_RUN, MOST_OF_AN_OPENING = 400, 100
N_WORK_FOLDS, N_LABEL_FOLDS = 8, 32
# A label's other works test its longest one fully if they have so many characters, or as many as
# it has. Judged by a few notes alone, a book would show that style tells nothing.
ENOUGH_TO_TEST = 7000


@dataclass(frozen=True)
class Works:
    """The texts that are held out together. A group with two labels is a work of each."""

    of_texts: Array
    folds: Array  # of the texts; -1 for a label's only work, which is never held out
    testable: Array  # for each label, from 0 with one work to 1

    @classmethod
    def of(cls, groups: Array, codes: Array, lengths: Array) -> Self:
        _, firsts, works = np.unique(
            [groups, codes], axis=1, return_index=True, return_inverse=True
        )
        works, longest = works.ravel(), np.zeros(codes.max() + 1)
        np.maximum.at(longest, codes[firsts], np.bincount(works, lengths))
        rest = np.bincount(codes, lengths) - longest
        # Each fold takes one work of every label. A label that lost a work alone would be
        # weaker than its rivals, and would seem harder to recognise than it is.
        _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
        folds = (ranks_within(codes[firsts]) % N_WORK_FOLDS)[group_of]
        spans_folds = np.bincount(np.unique([codes, folds], axis=1)[0]) > 1
        testable = (rest / longest.clip(1, ENOUGH_TO_TEST)).clip(max=1) * spans_folds
        return cls(works, np.where(spans_folds[codes], folds, -1), testable)


class Trials(NamedTuple):
    reading: Reading
    learnt_words: Array  # of each label, when each text was read
    codes: Array
    texts: Array  # in which each begins
    kinds: Array  # as in `Samples`
    weights: Array

    def take(self, rows: Array) -> "Trials":
        return Trials(self.reading.take(rows), *(each[rows] for each in self[1:]))

    def by_label(self, values: Array) -> tuple[Array, Array]:
        """The mean of each label's rows of `values`, and the number of works that it rests on."""
        n_labels, rows = self.learnt_words.shape[1], np.arange(len(values))
        # The samples of one piece cover the works once.
        weights = self.weights * (self.kinds == 0)
        by_words = weights * self.reading.n_words
        sums = sparse.csr_array((by_words, (self.codes, rows)), (n_labels, len(rows))) @ values
        totals = np.bincount(self.codes, by_words, n_labels).clip(1e-9)
        return (sums.T / totals).T, np.bincount(self.codes, weights, n_labels)


@dataclass(frozen=True)
class Samples:
    learner: StyleLearner
    similarities: Array  # of each sample's mean to the pieces
    shared: Array
    n_words: Array
    sources: Array  # a piece of each
    kinds: Array  # the place of each one's size among the sizes

    @classmethod
    def draw(cls, learner: StyleLearner, works: Works) -> Self:
        piece_works, parts = works.of_texts[learner.pieces.owners], []
        order = np.argsort(piece_works, kind="stable")
        places, sizes = (
            ranks_within(piece_works[order]),
            np.bincount(piece_works)[piece_works][order],
        )
        for run in RUNS:
            # The last run of a work may lack a few pieces.
            starts = np.flatnonzero((places % run == 0) & (sizes - places >= 0.75 * run))
            starts = starts[_evenly(learner.codes[order[starts]], MOST_OF_A_RUN)]
            sets, steps = np.nonzero(np.arange(run) < (sizes - places)[starts, None])
            pooling = Pooling.of(sets, order[starts[sets] + steps], learner.n_words, len(starts))
            similarities = pooling.means @ learner.gram
            shared = pooling.shared((similarities * pooling.means.toarray()).sum(axis=1))
            parts.append((similarities, shared, pooling.n_words, order[starts]))
        openings, n_samples = [], [len(part[-1]) for part in parts]
        for n_words in OPENINGS:
            sources = np.flatnonzero(learner.n_words > 1.5 * n_words)
            sources = sources[_evenly(learner.codes[sources], MOST_OF_AN_OPENING)]
            openings += [(each, n_words / learner.n_words[each]) for each in sources.tolist()]
            n_samples.append(len(sources))
        texts = learner.pieces.texts
        tokens = learner.space.rules.read(
            [texts[each][: int(share * len(texts[each]))] for each, share in openings]
        )
        similarities = learner.space.vectors(tokens) @ learner.vectors.T
        similarities /= np.sqrt(tokens.n_words.clip(1))[:, None]
        sources = np.array([each for each, _ in openings], int)
        parts.append((similarities, np.full(len(sources), np.nan), tokens.n_words, sources))
        kinds = np.repeat(np.arange(len(n_samples)), n_samples)
        similarities, shared, lengths, sources = map(np.concatenate, zip(*parts, strict=True))
        return cls(learner, similarities, shared, lengths, sources, kinds)

    def as_known(self, works: Works, by_fold: dict[int, Profiles]) -> Trials:
        """Each read without its work. A work's samples of one size together weigh 1."""
        texts = self.learner.pieces.owners[self.sources]
        trials = self._read(works.folds[texts], by_fold, works.of_texts[texts])
        return trials._replace(weights=trials.weights * works.testable[trials.codes])

    def as_strangers(self, n_jobs: int | None) -> Trials:
        """Each read without its label. A label's samples of one size together weigh 1."""
        folds = self.learner.codes % N_LABEL_FOLDS
        by_fold = fit_folds(self.learner, folds, n_jobs)
        return self._read(folds[self.sources], by_fold, self.learner.codes[self.sources])

    def _read(self, folds: Array, by_fold: dict[int, Profiles], units: Array) -> Trials:
        shape = len(folds), self.learner.codes.max() + 1
        scores, distances, learnt_words = np.zeros((3, *shape))
        for fold, profiles in by_fold.items():
            rows = np.flatnonzero(folds == fold)
            found = profiles.read(self.similarities[rows], self.shared[rows], self.n_words[rows])
            scores[rows], distances[rows], _ = found
            learnt_words[rows] = profiles.n_words
        units = units * (len(RUNS) + len(OPENINGS)) + self.kinds
        codes, texts = self.learner.codes[self.sources], self.learner.pieces.owners[self.sources]
        weights = 1 / np.bincount(units)[units]
        trials = Trials(
            Reading(scores, distances, self.n_words),
            learnt_words,
            codes,
            texts,
            self.kinds,
            weights,
        )
        return trials.take(np.flatnonzero((folds >= 0) & (self.n_words > 0)))


def fit_folds(learner: StyleLearner, folds: Array, n_jobs: int | None) -> dict[int, Profiles]:
    """The profiles without each fold of the pieces."""
    used = np.unique(folds[folds >= 0]).tolist()
    with blas_threads(1):
        found = map_ordered(lambda fold: learner.profiles(without=folds == fold), used, n_jobs)
        return dict(zip(used, found, strict=True))


def _evenly(codes: Array, most: int) -> Array:
    """Some places, shared evenly among the labels and spread over each one's items."""
    shuffled = np.random.default_rng(0).permutation(len(codes))
    return shuffled[np.argsort(ranks_within(codes[shuffled]), kind="stable")[:most]]
