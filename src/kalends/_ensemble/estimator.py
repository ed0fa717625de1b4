"""What Dater and Attributor share: the way from texts to probabilities, and explanations."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.checks import NoEvidenceWarning, as_texts, check_choice, check_count
from .._base.labels import as_groups
from .._base.parallel import map_ordered, map_ranges
from .._text.estimator import TextEstimator
from .archive import ROWS_AT_ONCE, Archive
from .evidence import Evidence, Rehearsal
from .neighbors import N_NEIGHBORS
from .passages import Words, shared_passages, strongest_phrases
from .pool import Cells, Lesson, Pool
from .results import Explanation, Parallel

N_PARALLELS = 10

# Texts are answered in batches of about so many characters, which threads share.
BATCH_CHARACTERS = 150_000


@dataclass(frozen=True)
class Answers:
    masses: Array  # each cell's probability
    lacking: Array
    support: Array  # the highest value of the core's ridge
    rows: Array
    similarities: Array


class PooledEstimator(TextEstimator):
    method: str
    n_jobs: int | None
    progress: bool

    def explain(self, text: str, n_parallels: int = 5, n_phrases: int = 10) -> Explanation:
        """The closest labelled documents, and the phrases that move the answer.

        Parameters
        ----------
        text : str
            The text to explain.
        n_parallels, n_phrases : int
            How many to give, at most.
        """
        if not isinstance(text, str):
            raise TypeError(f"Expected one str, not {type(text).__name__}. See explain_all.")
        return self.explain_all([text], n_parallels, n_phrases)[0]

    def explain_all(
        self, texts: Any, n_parallels: int = 5, n_phrases: int = 10
    ) -> list[Explanation]:
        """`explain` for many texts, faster than one by one.

        Parameters
        ----------
        texts : sequence of str
            The texts to explain.
        n_parallels, n_phrases : int
            How many to give for each, at most.
        """
        check_count("n_parallels", n_parallels, N_NEIGHBORS, least=0)
        check_count("n_phrases", n_phrases, least=0)
        texts = as_texts(texts)
        answers = self._answer(texts, n_parallels)
        words_of = lru_cache(4096)(lambda row: Words(self._texts[row]))
        direction_of = lru_cache(256)(lambda cell: self._archive.direction(self._axis(cell)))

        def parallel(words: Words, row: int, similarity: float) -> Parallel:
            passages = shared_passages(words, words_of(row))
            known = self._label_of(row)
            return Parallel(self._ids.item(row), similarity, self._texts[row], passages, **known)

        def explain(place: int) -> Explanation:
            text, lacking = texts[place], bool(answers.lacking[place])
            words, phrases = Words(text), []
            found = answers.rows[place].tolist(), answers.similarities[place].tolist()
            parallels = [parallel(words, *pair) for pair in zip(*found, strict=True) if pair[1] > 0]
            if not lacking:
                (read,) = self._readable([text])
                direction = direction_of(int(answers.masses[place].argmax()))
                pulls = self._archive.word_pulls(read, direction)
                phrases = strongest_phrases(
                    text, words if read is text else Words(read), pulls, n_phrases
                )
            return Explanation(parallels, phrases, lacking)

        title = "Explaining" if self.progress else None
        parts = map_ranges(lambda place, _: explain(place), len(texts), 1, 1, title)
        return list(parts)

    def _readable(self, texts: list[str]) -> list[str]:
        """The texts without what the model must not read."""
        return texts

    def _describe(self, evidence: Evidence) -> Cells:
        raise NotImplementedError

    def _axis(self, likeliest_cell: int) -> Array:
        """A value for each cell: the scale along which phrases pull."""
        raise NotImplementedError

    def _label_of(self, row: int) -> dict[str, Any]:
        raise NotImplementedError

    def _keep_labelled(
        self, texts: Any, labelled: Array, groups: Any, ids: Any
    ) -> tuple[list[str], Array | None, Array]:
        """The texts, group numbers and ids of the documents that have a label."""
        check_choice("method", self.method, ("auto", "exact", "lsh"))
        texts = as_texts(texts)
        if len(labelled) != len(texts):
            raise ValueError(f"There are {len(texts):,} texts but {len(labelled):,} labels.")
        ids = np.arange(len(texts)) if ids is None else np.array(ids)
        if ids.shape != (len(texts),):
            raise ValueError(f"There are {len(texts):,} texts but ids has shape {ids.shape}.")
        rows = np.flatnonzero(labelled)
        if len(rows) < 2:
            raise ValueError(f"At least 2 labelled documents are needed; got {len(rows)}.")
        if groups is not None:
            names, groups = np.unique(as_groups(groups, len(texts))[rows], return_inverse=True)
            groups = groups if len(names) > 1 else None
        return [texts[row] for row in rows], groups, ids[rows]

    def _rehearse(
        self,
        texts: list[str],
        targets: sparse.csr_array,
        vagueness: Array,
        groups: Array | None,
        styled: bool,
    ) -> tuple[Archive, list[Rehearsal]]:
        archive = Archive()
        options: Any = {"method": self.method, "n_jobs": self.n_jobs, "progress": self.progress}
        return archive, archive.learn(texts, targets, vagueness, groups, styled=styled, **options)

    def _learn_pool(
        self,
        archive: Archive,
        rehearsals: list[Rehearsal],
        describe: Callable[[Evidence], Cells],
        allow: Callable[[Array], Array],
        rule: Array,
    ) -> tuple[Pool, list[Array]]:
        """The pool, and its held-out probabilities for each rehearsal.

        `allow` gives the cells that some documents' labels allow.
        """
        with blas_threads(1):
            cells = self._describe_all([rehearsal.evidence for rehearsal in rehearsals], describe)
        rows = _joined(rehearsals, "rows")
        lesson = Lesson(
            cells,
            allow(rows),
            np.concatenate([each.weights * self._teaches(each, allow) for each in rehearsals]),
            archive.copies[rows],
        )
        pool, held_out = Pool.learn(lesson, rule, self.n_jobs)
        lacking = np.concatenate([rehearsal.evidence.lacking for rehearsal in rehearsals])
        held_out[lacking] = np.exp(lesson.cells.offsets[lacking])
        ends = np.cumsum([len(rehearsal.rows) for rehearsal in rehearsals[:-1]])
        return pool, np.split(held_out / held_out.sum(axis=1, keepdims=True), ends)

    def _describe_all(self, parts: list[Evidence], describe: Callable[[Evidence], Cells]) -> Cells:
        """A few rows at a time, since the features are the largest thing that a fit holds."""
        pieces = [
            part[start : start + ROWS_AT_ONCE]
            for part in parts
            for start in range(0, len(part), ROWS_AT_ONCE)
        ]
        cells, start = None, 0
        for piece in map_ordered(describe, pieces, self.n_jobs):
            cells = cells or piece.with_room_for(sum(map(len, parts)))
            start = cells.fill(start, piece)
        assert cells is not None
        return cells

    def _teaches(self, rehearsal: Rehearsal, allow: Callable[[Array], Array]) -> Array:
        """How much the pool should learn from each held-out document."""
        return ~rehearsal.evidence.lacking

    def _adopt(self, texts: list[str], ids: Array, archive: Archive, pool: Pool) -> None:
        self._texts, self._ids, self._archive, self._pool = texts, ids, archive, pool

    def _answer(
        self, texts: list[str], n_parallels: int = N_PARALLELS, own_rows: Array | None = None
    ) -> Answers:
        check_is_fitted(self)
        n_parallels = min(n_parallels, len(self._texts))

        def answer(start: int, stop: int) -> Answers:
            own = None if own_rows is None else own_rows[start:stop]
            evidence = self._archive.consult(self._readable(texts[start:stop]), own)
            cells, neighbors = self._describe(evidence), evidence.neighbors
            masses = self._pool.predict(cells)
            masses[evidence.lacking] = np.exp(cells.offsets[evidence.lacking])
            return Answers(
                masses / masses.sum(axis=1, keepdims=True),
                evidence.lacking,
                evidence.ridges[0].max(axis=1),
                neighbors.rows[:, :n_parallels].copy(),
                neighbors.similarities[:, :n_parallels].astype(float),
            )

        if not texts:
            nothing, n_cells = np.empty((0, n_parallels), int), self._archive.targets.width
            return Answers(np.empty((0, n_cells)), np.empty(0, bool), np.empty(0), nothing, nothing)
        title = "Comparing" if self.progress else None
        step = 1 + BATCH_CHARACTERS * len(texts) // (sum(map(len, texts)) + 1)
        step = min(step, self._archive.comparer.rows_at_once)
        with blas_threads(1):
            parts = list(map_ranges(answer, len(texts), step, self.n_jobs, title))
        return Answers(*(_joined(parts, name) for name in Answers.__dataclass_fields__))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_pool")

    def _check_loaded(self) -> None:
        if self.__sklearn_is_fitted__():
            n_documents = len(self._archive.documents)
            if not len(self._texts) == len(self._ids) == n_documents:
                raise ValueError("its texts and ids differ in number")


def warn_if_lacking(no_evidence: Array) -> None:
    if no_evidence.any():
        warnings.warn(
            f"The corpus says nothing about {no_evidence.sum():,} of the {len(no_evidence):,} "
            f"texts (the first is text {no_evidence.argmax()}). estimate() flags each of them.",
            NoEvidenceWarning,
            stacklevel=3,
        )


def _joined(parts: list[Any], name: str) -> Array:
    arrays = [getattr(part, name) for part in parts]
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
