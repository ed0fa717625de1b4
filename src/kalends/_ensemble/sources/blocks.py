"""Kernel ridge regression on many documents, as the mean of ridges on blocks of them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack

from ..._base.arrays import Array, is_among
from ..._base.blas import blas_threads
from ..._base.parallel import map_ranges, run_ranges, thread_count, with_progress
from ..._storage import Stored
from ..holdouts import Holdout
from ..indexed_corpus import IndexedCorpus
from ..neighbors import Neighbors
from ..omission import Omission
from ..ridge import Ridge
from ..set_index import SetIndex
from .base import OutOfFold, Query, Removal, Sample

LEAST_THREADED = 2000  # rows of a factorisation that repays waking the BLAS threads
ROWS_AT_ONCE = 256

# Given a block of documents, a function from any documents' rows to their similarities to it.
Kernel = Callable[[Array], Callable[[Array], Array]]


def cosine_kernel(index: SetIndex) -> Kernel:
    def to_block(block: Array) -> Callable[[Array], Array]:
        of_block = index.only(block)
        return lambda rows: of_block.similarities(index.sets, rows)

    return to_block


def gram_matrix(
    similarities_of: Callable[[Array], Array], rows: Array, n_jobs: int | None
) -> Array:
    gram = np.empty((len(rows), len(rows)), np.float32)

    def fill(start: int, stop: int) -> None:
        gram[start:stop] = similarities_of(rows[start:stop])

    run_ranges(fill, len(rows), ROWS_AT_ONCE, n_jobs)
    return gram


def _factorizing(matrix: Array, n_jobs: int | None) -> AbstractContextManager[None]:
    return blas_threads(thread_count(n_jobs) if len(matrix) > LEAST_THREADED else 1)


def _factorize(
    similarities_of: Callable[[Array], Array], block: Array, strengths: Array, n_jobs: int | None
) -> Array:
    """The Cholesky factor of a block's system, in the lower triangle."""
    system = gram_matrix(similarities_of, block, n_jobs)
    system[np.diag_indices_from(system)] += strengths[block]
    with _factorizing(system, n_jobs):
        return cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)[0]


@dataclass(frozen=True)
class BlockRidge(Stored, stored_as="block_ridge"):
    """A block's curve is k (K + strength + vagueness)^-1 targets. Blocks count by their sizes.

    k holds a text's similarities to the block's documents, and K those among them. Unlike a vote,
    this discounts documents that only repeat each other.
    """

    dual: Array  # a row for each document, so that the mean curve is similarities @ dual
    sample_share: float
    # The diagonal of the inverse of each block's system. Outside the sample it is a lower bound.
    diagonal: Array
    n_stand_ins: int = 16  # for its block, in omitting a document
    # Where less than this share of a cell's documents is left, the cell's curve fades to nothing.
    least_left: float = 0.1

    @classmethod
    def learn(
        cls,
        sample: Sample,
        kernel: Kernel,
        strength: float,
        gram: Array | None = None,
        only_sample: bool = False,
    ) -> tuple[Self, OutOfFold]:
        """`gram` is the kernel among the sample, if it is known already. It is used up."""
        corpus, options = sample.corpus, sample.options
        strengths, blocks = (
            strength + corpus.vagueness,
            [] if only_sample else corpus.other_blocks,
        )
        others = np.concatenate([corpus.sample[:0], *blocks])
        n_used = corpus.n_sample + len(others)
        if gram is None:
            gram = gram_matrix(kernel(corpus.sample), corpus.sample, options.n_jobs)
        with _factorizing(gram, options.n_jobs):
            ridge = Ridge.of_gram(gram, strengths[corpus.sample], sample.targets)

        sample_share, n_cells = corpus.n_sample / n_used, corpus.targets.width
        n_rows = corpus.n_sample if only_sample else corpus.n_in_blocks
        dual = np.zeros((n_rows, n_cells), np.float32)
        diagonal = np.ones(len(dual), np.float32)
        dual[corpus.sample], diagonal[corpus.sample] = sample_share * ridge.dual, ridge.diagonal

        def fit_block(block: Array) -> Array:
            """Fill in the block's dual, and return its part of the sample's curves."""
            similarities_of = kernel(block)
            factor = _factorize(similarities_of, block, strengths, options.n_jobs)
            targets = corpus.targets.matrix[block].toarray()
            with _factorizing(factor, options.n_jobs):
                solution = cho_solve((factor, True), targets, check_finite=False)
            dual[block] = weights = len(block) / n_used * solution
            diagonal[block] = factor.diagonal() ** -2

            def curves(start: int, stop: int) -> Array:
                return similarities_of(corpus.sample[start:stop]) @ weights

            parts = map_ranges(curves, corpus.n_sample, ROWS_AT_ONCE, options.n_jobs)
            return np.vstack(list(parts))

        # SciPy holds the GIL while it factorises, so the blocks take turns.
        title = options.title("Fitting")
        parts = with_progress(map(fit_block, blocks), title, len(blocks), lambda _: 1)
        from_other_blocks = sum(parts, np.zeros_like(ridge.dual))

        def out_of_fold(holdout: Holdout) -> Array:
            own = ridge.held_out(holdout.folds[corpus.sample], holdout.rows)
            # The other blocks say nothing of a document if they have some of its fold.
            apart = ~np.isin(holdout.folds[holdout.rows], holdout.folds[others])
            own[apart] = sample_share * own[apart] + from_other_blocks[holdout.rows[apart]]
            return own

        return cls(dual, sample_share, diagonal), out_of_fold

    def without(self, removal: Removal, kernel: Kernel, strength: float) -> Self:
        """Correct the dual of each block that loses documents.

        With A the inverse of its system, new targets add A @ their change. Dropping the documents
        S then subtracts A[:, S] @ A[S, S]^-1 @ dual[S], which leaves exactly the others' solution.
        """
        corpus, dual, diagonal = removal.before, self.dual.copy(), self.diagonal.copy()
        for number, block in enumerate(self._blocks(corpus)):
            is_here = np.isin(removal.changed, block)
            if not len(places := block.searchsorted(removal.changed[is_here])):
                continue
            if number not in self._factors:
                strengths, n_jobs = strength + corpus.vagueness, removal.options.n_jobs
                factor = _factorize(kernel(block), block, strengths, n_jobs)
                self._factors[number], _ = lapack.strttf(factor, uplo="L")
            units = np.zeros((len(block), len(places)), np.float32)
            units[places, np.arange(len(places))] = 1
            inverse, _ = lapack.spftrs(len(block), self._factors[number], units, uplo="L")
            share = self.sample_share * len(block) / corpus.n_sample
            own = dual[block] + share * inverse @ removal.target_changes[is_here].toarray()
            gone = np.isin(block[places], removal.gone)
            steps = np.linalg.solve(inverse[places[gone]][:, gone], inverse[:, gone].T).T
            own -= steps @ own[places[gone]]
            diagonal[block] -= np.einsum("ij,ij->i", steps, inverse[:, gone])
            own[places[gone]] = 0
            dual[block] = own
        return replace(self, dual=dual, diagonal=diagonal)

    def curves_omitting(
        self,
        query: Query,
        omission: Omission,
        similarities: Array,
        among: Callable[[Array], Array],
        strength: float,
    ) -> tuple[Array, Array]:
        """The curves with and without each text's nearest document.

        A document adds its dual, times the part of its similarity that the other documents of its
        block do not account for. Those nearest to the text stand in for all of them. They leave
        too much unaccounted for, in about the same proportion as they do of the document itself.
        """
        corpus, curves = query.corpus, self.curves(query, similarities)
        omitted = np.zeros_like(curves)
        for block in self._blocks(corpus):
            here = is_among(omission.entries, block)
            if not len(texts := omission.texts[here]):
                continue
            entries, folds = omission.entries[here], (corpus.witnesses, omission.witnesses[texts])
            nearest = Neighbors.best_of(
                similarities[texts].take(block, axis=1), block[None], *folds
            )
            others, near = (
                each[:, : self.n_stand_ins] for each in (nearest.rows, nearest.similarities)
            )
            gram = among(np.column_stack([others, entries]))
            gram, itself = gram[:, :, :-1] * (near > 0)[:, None], gram[:, -1, -1]
            system, places = gram[:, :-1] * (near > 0)[:, :, None], np.arange(others.shape[1])
            system[:, places, places] += strength + corpus.vagueness[others]
            solved = np.linalg.solve(system, np.stack([near, gram[:, -1]], axis=2))
            of_text, of_itself = (gram[:, -1:] @ solved)[:, 0].T
            unaccounted = 1 / self.diagonal[entries].clip(1e-6) - strength
            shares = (unaccounted - corpus.vagueness[entries]) / (itself - of_itself).clip(1e-6)
            # The whole block also has the copies that go with a document.
            shares[np.bincount(texts)[texts] > 1] = 1
            own = (similarities[texts, entries] - of_text) * shares.clip(0, 1)
            np.add.at(omitted, texts, own[:, None] * self.dual[entries])
        # Any remnant would stand out in a cell that had few other documents.
        left = (omission.totals / corpus.totals.clip(1e-9)).astype(np.float32)
        return curves, (curves - omitted) * (left / self.least_left).clip(max=1)

    def _blocks(self, corpus: IndexedCorpus) -> list[Array]:
        return [corpus.sample, *(corpus.other_blocks if self.sample_share < 1 else [])]

    @cached_property
    def _factors(self) -> dict[int, Array]:
        """The blocks' factors, packed into half the room. Users leave out one after another."""
        return {}

    def curves(self, query: Query, similarities: Array) -> Array:
        if query.own_rows is None:
            return similarities @ self.dual
        # The other blocks have seen these documents' labels.
        sample = slice(query.corpus.n_sample)
        return similarities[:, sample] @ self.dual[sample] / self.sample_share
