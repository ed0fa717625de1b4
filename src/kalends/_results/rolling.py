"""What `rolling` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.types import Label
from .display import Displayed
from .estimates import DateEstimates, LabelEstimates
from .units import Unit

if TYPE_CHECKING:
    import pandas as pd

OFFSETS = ("start", "end", "word_start", "word_end")


@dataclass(frozen=True)
class Segment:
    """A stretch of a text that seems to be of one hand or one time.

    It is judged as a whole, or in pieces if it is longer than the longer known documents. Its
    probabilities are then the pieces' means, and its interval is that of a typical piece, widened
    to hold the pieces' estimates.

    Attributes
    ----------
    start, end : int
        Where it stands in the text, in characters.
    word_start, word_end : int
        The same in words, as `str.split` counts them.
    no_evidence : bool
        The known documents say nothing about it.
    label, probability, none_probability, none_of_these
        From an estimator of labels, as in `LabelEstimates`.
    estimate, lower, upper : float or None
        From an estimator of dates, as in `DateEstimates`.
    unfamiliar, fragile : bool
        Most of it is unlike the known documents, or hangs on one, as in `DateEstimates`.
    """

    start: int
    end: int
    word_start: int
    word_end: int
    no_evidence: bool
    label: Label | None = None
    probability: float | None = None
    none_probability: float | None = None
    none_of_these: bool | None = None
    estimate: float | None = None
    lower: float | None = None
    upper: float | None = None
    unfamiliar: bool = False
    fragile: bool = False


@dataclass(frozen=True, eq=False)
class Rolling(Displayed):
    # What a table shows of a segment, or of a window's estimate.
    ANSWERS: ClassVar[tuple[str, ...]]

    window: int
    step: int
    start: Array = field(repr=False)
    end: Array = field(repr=False)
    word_start: Array = field(repr=False)
    word_end: Array = field(repr=False)
    segments: list[Segment]
    estimates: Any = field(repr=False)

    def __len__(self) -> int:
        return len(self.start)

    @property
    def changes(self) -> list[int]:
        """Where each segment but the first starts, in characters."""
        return [segment.start for segment in self.segments[1:]]

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with a row for each window. `segment` is the one at its middle."""
        return data_frame(self._columns())

    def _columns(self) -> dict[str, Array]:
        starts = [segment.word_start for segment in self.segments[1:]]
        middles = (self.word_start + self.word_end) // 2
        return (
            {name: getattr(self, name) for name in OFFSETS}
            | {"segment": (middles[:, None] >= starts).sum(axis=1)}
            | {name: getattr(self.estimates, name) for name in self.ANSWERS}
            | {"unfamiliar": self.estimates.unfamiliar & ~self.estimates.no_evidence}
            | {"fragile": self.estimates.fragile}
        )


@dataclass(frozen=True, eq=False)
class RollingLabels(Rolling):
    """Labels along one text.

    Attributes
    ----------
    window, step : int
        The words in a window, and those from its start to the next one's.
    start, end, word_start, word_end : ndarray
        Where each window stands in the text, as in `Segment`.
    segments : list of Segment
        The text divided at the likely changes of hand. They cover it, in order.
    estimates : LabelEstimates
        Everything about the windows, one row each.
    classes, probabilities : ndarray
        The known labels, and each window's probability of each.
    """

    ANSWERS = ("label", "probability", "none_probability", "none_of_these", "no_evidence")

    estimates: LabelEstimates = field(repr=False)

    @property
    def classes(self) -> Array:
        return self.estimates.classes

    @property
    def probabilities(self) -> Array:
        return self.estimates.probabilities

    def _columns(self) -> dict[str, Array]:
        names = [f"p({label})" for label in self.classes.tolist()]
        return super()._columns() | dict(zip(names, self.probabilities.T, strict=True))


@dataclass(frozen=True, eq=False)
class RollingDates(Rolling):
    """Dates along one text.

    Attributes
    ----------
    window, step, start, end, word_start, word_end
        As in `RollingLabels`.
    segments : list of Segment
        The text divided where its wording passes from one time to another.
    estimates : DateEstimates
        Everything about the windows, one row each.
    estimate, lower, upper : ndarray
        Each window's median, and the ends of its interval.
    """

    ANSWERS = ("estimate", "lower", "upper", "no_evidence")

    estimates: DateEstimates = field(repr=False)
    _unit: Unit = field(repr=False)

    @property
    def estimate(self) -> Array:
        return self.estimates.estimate

    @property
    def lower(self) -> Array:
        return self.estimates.lower

    @property
    def upper(self) -> Array:
        return self.estimates.upper
