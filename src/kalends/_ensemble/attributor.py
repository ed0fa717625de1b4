"""The public estimator of categories."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin

from .._base.arrays import Array
from .._base.checks import as_texts
from .._base.labels import as_categories
from .estimator import PooledEstimator, warn_if_lacking
from .evidence import Evidence, Rehearsal
from .pool import Cells
from .results import LabelEstimates, LabelValidation

MAX_CLASSES = 2000
# "None of these" is the answer for about this share of the texts that do have a known label.
FALSE_ALARMS = 0.05


class Attributor(ClassifierMixin, PooledEstimator):
    """Give texts an author, a place, a grade or any other label, with probabilities and evidence.

    Parameters
    ----------
    method : {"auto", "exact", "lsh"}
        Compare a text with every document, or only with candidates from LSH. "auto" takes
        candidates from an index above 300,000 documents.
    n_jobs : int or None
        Threads. None uses every available core.
    ordered : "auto", bool or sequence
        The labels from lowest to highest, True for their sorted order, or False for none.
        "auto" takes numbers as ordered. The order is used only as far as it is found to help.
    progress : bool
        Show a bar during long work, in a terminal or notebook.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    cv_ : LabelValidation
        Results for labelled documents held out with their copies.
    group_cv_ : LabelValidation or None
        The same with each document's whole group held out, if there are two groups or more.
    """

    def __init__(
        self,
        method: str = "auto",
        n_jobs: int | None = None,
        *,
        ordered: Any = "auto",
        progress: bool = True,
    ) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.ordered = ordered
        self.progress = progress

    def fit(self, texts: Any, labels: Any, groups: Any = None, ids: Any = None) -> Self:
        """Learn from labelled documents. Those whose label is None, NaN or "" are left out.

        Parameters
        ----------
        texts : sequence of str
            The documents.
        labels : array-like
            Each one's label: all strings or all numbers.
        groups : array-like or None
            Each one's source, such as the book that it is a chapter of.
        ids : array-like or None
            What results call them; by default their positions.
        """
        classes, codes = as_categories(labels, "labels")
        texts, groups, ids = self._keep_labelled(texts, codes >= 0, groups, ids)
        if len(classes) > MAX_CLASSES:
            raise ValueError(f"There are {len(classes):,} labels; the limit is {MAX_CLASSES:,}.")
        codes, ranks = codes[codes >= 0], _ranks(classes, self.ordered)
        targets = sparse.csr_array(
            (np.ones(len(codes), np.float32), (np.arange(len(codes)), codes))
        )
        archive, rehearsals = self._rehearse(
            texts, targets, np.zeros(len(texts)), groups, styled=True
        )
        familiar = rehearsals[0].evidence
        pool, held_out = self._learn_pool(
            archive,
            rehearsals,
            partial(_describe, ranks=ranks, totals=archive.totals),
            lambda rows: targets[rows].toarray(),
            _rule(familiar, ranks),
        )
        self._adopt(texts, ids, archive, pool)
        self.classes_, self._codes, self._ranks = classes, codes, ranks
        support = np.sort(familiar.ridges[0].max(axis=1))
        rank = int(FALSE_ALARMS * (len(support) + 1))
        # With too few documents to place that quantile, stay well below them all.
        self._least_support = float(support[rank - 1] if rank else support[0] / 2)
        validations = [
            self._validate(held_out[place], rehearsals[place].weights) for place in (0, 1)
        ]
        self.cv_, self.group_cv_ = validations[0], None if groups is None else validations[1]
        return self

    def estimate(self, texts: Any) -> LabelEstimates:
        """Everything about the texts' labels, from one pass.

        Parameters
        ----------
        texts : sequence of str
            The texts to attribute.
        """
        answers = self._answer(as_texts(texts))
        return LabelEstimates(
            self.classes_[answers.masses.argmax(axis=1)],
            answers.masses.max(axis=1),
            answers.lacking | (answers.support < self._least_support),
            answers.lacking,
            self._ids[answers.rows],
            answers.similarities,
            self.classes_,
            answers.masses,
        )

    def predict(self, texts: Any) -> Array:
        """Each text's likeliest label. Warns of texts without evidence.

        Parameters
        ----------
        texts : sequence of str
            The texts to attribute.
        """
        result = self.estimate(texts)
        warn_if_lacking(result.no_evidence)
        return result.label

    def predict_proba(self, texts: Any) -> Array:
        """The probability of each of `classes_`, with one row for each text.

        Parameters
        ----------
        texts : sequence of str
            The texts to attribute.
        """
        result = self.estimate(texts)
        warn_if_lacking(result.no_evidence)
        return result.probabilities

    def _validate(self, masses: Array, weights: Array) -> LabelValidation:
        core, weights = self._archive.core, weights + 1e-12
        truth, chosen = self._codes[core], masses.argmax(axis=1)
        sizes, hits = np.bincount(truth, weights), np.bincount(truth, weights * (chosen == truth))
        return LabelValidation(
            float(hits.sum() / sizes.sum()),
            float(np.mean(hits[sizes > 0] / sizes[sizes > 0])),
            float(np.average(-np.log(masses[np.arange(len(core)), truth]), weights=weights)),
            *(self._ids[core], self.classes_[chosen], masses.max(axis=1)),
        )

    def _teaches(self, rehearsal: Rehearsal, allow: Callable[[Array], Array]) -> Array:
        # A document whose whole class was held out with it could not have been attributed.
        prior = rehearsal.evidence.prior
        possible = (prior * allow(rehearsal.rows)).sum(axis=1) > 0
        return ~rehearsal.evidence.lacking & possible

    def _describe(self, evidence: Evidence) -> Cells:
        return _describe(evidence, self._ranks, self._archive.totals)

    def _axis(self, likeliest_cell: int) -> Array:
        return np.eye(1, len(self.classes_), likeliest_cell)[0]

    def _label_of(self, row: int) -> dict[str, Any]:
        return {"label": self.classes_.item(self._codes[row])}


def _ranks(classes: Array, ordered: Any) -> Array | None:
    """Each class's place in the order, from -1 to 1."""
    if isinstance(ordered, str) and ordered == "auto":
        ordered = classes.dtype.kind in "iuf"
    if isinstance(ordered, bool | np.bool_):
        return np.linspace(-1, 1, len(classes), dtype=np.float32) if ordered else None
    if isinstance(ordered, str) or np.ndim(ordered) != 1:
        raise ValueError(f"ordered must be 'auto', a bool or a list of labels; got {ordered!r}.")
    places = dict(zip(ordered, np.linspace(-1, 1, len(ordered)), strict=True))
    if len(places) < len(ordered):
        raise ValueError("ordered names a label twice.")
    if missing := [label for label in classes.tolist() if label not in places]:
        raise ValueError(f"ordered lacks the label {missing[0]!r}.")
    return np.array([places[label] for label in classes.tolist()], np.float32)


def _describe(evidence: Evidence, ranks: Array | None, totals: Array) -> Cells:
    excesses = [each - each.sum(axis=1, keepdims=True) * evidence.prior for each in evidence.ridges]
    # The class that a held-out group left smaller must not stand out, so every text gets the
    # whole corpus's prior, and its vote is rescaled to match.
    prior = np.broadcast_to((totals / totals.sum()).astype(np.float32), evidence.vote.shape)
    vote = evidence.vote * prior / np.maximum(evidence.prior, 1e-9)
    vote /= np.maximum(vote.sum(axis=1, keepdims=True), 1e-9)
    features = [4 * excess for excess in excesses]
    # Ridge shrinks a small class's scores the most.
    features += [2 * np.arcsinh(excess / np.sqrt(prior + 0.002)) for excess in excesses]
    features += [np.log(vote + 0.01), 3 * vote, np.log(prior + 0.002)]
    if ranks is not None:
        features += [6 * (excess @ ranks)[:, None] * ranks for excess in excesses]
        features += [np.broadcast_to(3 * ranks**power, prior.shape) for power in (1, 2)]
    stacked = np.ascontiguousarray(np.array(features, np.float32).swapaxes(0, 1))
    return Cells(stacked, np.log(prior, order="C"), evidence.familiarity)


def _rule(evidence: Evidence, ranks: Array | None) -> Array:
    """The weights of `_describe`'s features that a corpus too small to learn from is left with."""
    n_ridges = len(evidence.ridges)
    rule = np.zeros(2 * n_ridges + 3 + (0 if ranks is None else n_ridges + 2))
    rule[[0, n_ridges, n_ridges + 1, 2 * n_ridges]] = 0.5, 0.5, 0.3, 0.3
    return rule
