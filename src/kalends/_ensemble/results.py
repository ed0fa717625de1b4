"""What Dater and Attributor hand back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.checks import check_cells
from .._storage import Storable
from .passages import Passage, Phrase
from .timeline import Timeline


@dataclass(frozen=True, eq=False)
class DateEstimates:
    """Dates for some texts, one row each.

    Attributes
    ----------
    estimate, lower, upper : ndarray
        The median, and the ends of the central interval.
    level : float
        The interval's probability.
    no_evidence : ndarray of bool
        The text is too short or too foreign, so its row only says when the corpus was written;
        or its limits lie outside `grid`, and are then its interval, with any open end infinite.
    parallels, similarities : ndarray of shape (n_texts, n_parallels)
        The ids of the closest dated documents, nearest first, and their cosines.
        One at similarity 0 shares nothing with the text.
    grid : ndarray
        Successive years.
    probabilities : ndarray of shape (n_texts, len(grid))
        The probability of each year.
    """

    estimate: Array
    lower: Array
    upper: Array
    level: float
    no_evidence: Array
    parallels: Array
    similarities: Array
    _timeline: Timeline = field(repr=False)
    _masses: Array = field(repr=False)
    _limits: Array = field(repr=False)

    def __len__(self) -> int:
        return len(self.estimate)

    @property
    def grid(self) -> Array:
        return self._timeline.years

    @cached_property
    def probabilities(self) -> Array:
        grid, limits = self.grid, self._limits
        check_cells(len(self), len(grid), "Ask about fewer texts at a time.")
        shares = self._timeline.by_year(self._masses)
        shares *= (grid > limits[:, :1] - 1) & (grid < limits[:, 1:] + 1)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
        return shares


@dataclass(frozen=True, eq=False)
class LabelEstimates:
    """Labels for some texts, one row each.

    Attributes
    ----------
    label, probability : ndarray
        The likeliest label, and its probability if the text has one of the known labels.
    none_of_these : ndarray of bool
        The text resembles no class as much as 95% of the labelled documents resemble theirs.
    no_evidence : ndarray of bool
        The text is too short or too foreign, so its probabilities are the classes' shares.
    parallels, similarities : ndarray of shape (n_texts, n_parallels)
        The ids of the closest labelled documents, nearest first, and their cosines.
    classes : ndarray
        The known labels.
    probabilities : ndarray of shape (n_texts, len(classes))
        The probability of each.
    """

    label: Array
    probability: Array
    none_of_these: Array
    no_evidence: Array
    parallels: Array
    similarities: Array
    classes: Array
    probabilities: Array

    def __len__(self) -> int:
        return len(self.label)


@dataclass(frozen=True)
class Parallel:
    """A labelled document close to the explained text.

    Attributes
    ----------
    id, text
        As given to `fit`.
    similarity : float
        From 0 to 1.
    passages : list of Passage
        The longest runs of words that the two share, longest first.
    earliest, latest : float or None
        Its date, from a Dater. None is an open end.
    label
        Its label, from an Attributor.
    """

    id: Any
    similarity: float
    text: str = field(repr=False)
    passages: list[Passage]
    earliest: float | None = None
    latest: float | None = None
    label: Any = None


@dataclass(frozen=True)
class Explanation:
    """The evidence about one text.

    Attributes
    ----------
    parallels : list of Parallel
        Nearest first.
    phrases : list of Phrase
        Strongest first; none where there is no evidence.
    no_evidence : bool
        The text is too short or too foreign to judge.
    """

    parallels: list[Parallel]
    phrases: list[Phrase]
    no_evidence: bool


@dataclass(frozen=True, eq=False)
class PhraseHistory:
    """A phrase's use over time.

    Attributes
    ----------
    grid, share : ndarray
        Successive years, and the smoothed share of the documents of that time that have it.
    ids : ndarray
        The documents that have it.
    """

    grid: Array
    share: Array
    ids: Array


@dataclass(frozen=True)
class Outlier:
    """A dated document whose text points to another time.

    Attributes
    ----------
    id, earliest, latest
        As given to `fit`. None is an open end.
    estimate, lower, upper : float
        The date and interval that the other documents give it.
    probability : float
        The probability of a date as far out as the stated one, on either side.
    """

    id: Any
    earliest: float | None
    latest: float | None
    estimate: float
    lower: float
    upper: float
    probability: float


@dataclass(frozen=True, eq=False)
class DateValidation(Storable):
    """How well dated documents are dated when held out. Copies count as one document.

    Attributes
    ----------
    mean_error, median_error : float
        Years from the middle of the stated range, over the precisely dated documents.
    coverage, median_width : float
        How often the 90% interval holds that year, and how wide it is, over the same documents.
    mean_distance : float
        Years outside the stated range, over all the documents.
    ids, predictions, lower, upper : ndarray
        Each held-out document's estimate and 90% interval.
    precise : ndarray of bool
        Dated to within three years or, where few are, among the most narrowly dated.
    """

    mean_error: float
    median_error: float
    coverage: float
    median_width: float
    mean_distance: float
    ids: Array = field(repr=False)
    predictions: Array = field(repr=False)
    lower: Array = field(repr=False)
    upper: Array = field(repr=False)
    precise: Array = field(repr=False)


@dataclass(frozen=True, eq=False)
class LabelValidation(Storable):
    """How well labelled documents are attributed when held out. Copies count as one document.

    Attributes
    ----------
    accuracy, balanced_accuracy : float
        The share that is right, over documents and averaged over classes.
    log_loss : float
        The mean negative logarithm of the true label's probability.
    ids, predictions, probability : ndarray
        Each held-out document's likeliest label, and its probability.
    """

    accuracy: float
    balanced_accuracy: float
    log_loss: float
    ids: Array = field(repr=False)
    predictions: Array = field(repr=False)
    probability: Array = field(repr=False)
