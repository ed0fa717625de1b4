"""What `judge` returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from .._base.types import Label
from .display import Columns, Displayed
from .explanations import Explanation

Estimates = TypeVar("Estimates", bound=Displayed)
Estimator = TypeVar("Estimator")


@dataclass(frozen=True, eq=False)
class Judgement(Displayed, Generic[Estimates, Estimator]):
    """What the other documents say about one of an estimator's own.

    Attributes
    ----------
    id
        The document's id.
    left_out : list
        The ids of the documents that were no evidence: itself, its copies and perhaps its group.
    estimates : DateEstimates, LabelEstimates or PlaceEstimates
        With one row.
    explanation : Explanation
        Its parallels and phrases.
    estimator
        The estimator without those documents, for further questions about this one.
    """

    id: Label
    left_out: list[Label]
    estimates: Estimates = field(repr=False)
    explanation: Explanation = field(repr=False)
    estimator: Estimator = field(repr=False)

    def _tables(self) -> Iterator[tuple[str, Columns]]:
        yield from super()._tables()
        yield from self.estimates._tables()
        yield from self.explanation._tables()
