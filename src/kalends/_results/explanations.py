"""The evidence behind an estimate, in a form that a reader can check."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.types import Label
from .display import Displayed

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Passage:
    """Words that a text shares with a parallel.

    Attributes
    ----------
    text : str
        The words as the explained text has them.
    start, end : int
        Where they stand in the explained text.
    parallel_start, parallel_end : int
        Where they stand in the parallel, whose case and spelling may differ.
    """

    text: str
    start: int
    end: int
    parallel_start: int
    parallel_end: int


@dataclass(frozen=True)
class Phrase:
    """Words that speak for the answer or against it.

    Attributes
    ----------
    text : str
        The words.
    start, end : int
        Where they stand in the explained text.
    pull : float
        Positive if the words speak for the answer, and negative if they speak for its rivals: the
        other plausible years, labels or places. The strongest phrase of a text has 1 or -1.
    n_documents : int
        How many known documents have the words, counting identical ones once.
    earliest, latest : float or None
        From an estimator of dates, the first and the last year that those documents' recorded
        ranges allow. None is an open end.
    """

    text: str
    start: int
    end: int
    pull: float
    n_documents: int = 0
    earliest: float | None = None
    latest: float | None = None


@dataclass(frozen=True)
class Habit:
    """A common word or mark whose rate tells the leading labels apart.

    Attributes
    ----------
    text : str
        The word, the mark, or a pair of them.
    rate : float
        How often the explained text has it, for every 1,000 words.
    rates : dict
        The same for the documents of each leading label, the likeliest first.
    pull : float
        Positive if the text's rate speaks for the likeliest label, and negative if it speaks for
        the others. The strongest habit of a text has 1 or -1.
    """

    text: str
    rate: float
    rates: dict[Label, float]
    pull: float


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
        Its date, from an estimator of dates. None is an open end.
    label
        Its label, from an estimator of labels.
    latitude, longitude : float or None
        Its place, from an estimator of places.
    """

    id: Label
    similarity: float
    text: str = field(repr=False)
    passages: list[Passage]
    earliest: float | None = None
    latest: float | None = None
    label: Label | None = None
    latitude: float | None = None
    longitude: float | None = None


@dataclass(frozen=True)
class Explanation(Displayed):
    """The evidence about one text.

    Attributes
    ----------
    parallels : list of Parallel
        Nearest first.
    phrases : list of Phrase
        Strongest first. There are none without evidence, none from the paper's estimators, and
        none where `Attributor` decides by style alone.
    no_evidence : bool
        The text is too short or too foreign to judge.
    favored, rivals
        From `Dater`, the range of years that positive phrases speak for, and a list of the
        earlier and later ranges that they speak against.
    habits : list of Habit
        From `Attributor`, strongest first.
    """

    parallels: list[Parallel]
    phrases: list[Phrase]
    no_evidence: bool
    favored: tuple[float, float] | None = None
    rivals: list[tuple[float, float]] = field(default_factory=list)
    habits: list[Habit] = field(default_factory=list)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with a row for each parallel, whose shared passages are a list."""
        names = "id", "similarity", "earliest", "latest", "label", "latitude", "longitude"
        columns = {name: [getattr(each, name) for each in self.parallels] for name in names}
        passages = [[passage.text for passage in each.passages] for each in self.parallels]
        return data_frame(columns | {"passages": passages})


@dataclass(frozen=True, eq=False)
class PhraseHistory(Displayed):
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

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with the columns `year` and `share`."""
        return data_frame({"year": self.grid, "share": self.share})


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

    id: Label
    earliest: float | None
    latest: float | None
    estimate: float
    lower: float
    upper: float
    probability: float


@dataclass(frozen=True)
class LabelOutlier:
    """A labelled document whose text points to another label.

    Attributes
    ----------
    id, label
        As given to `fit`.
    estimate
        The likeliest label, by the other documents.
    probability : float
        The probability that they give to its recorded label.
    """

    id: Label
    label: Label
    estimate: Label
    probability: float
