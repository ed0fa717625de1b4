"""What `Attributor.verification` returns."""

from dataclasses import dataclass

from .._base.arrays import Array
from .display import Displayed
from .estimates import LabelEstimates


@dataclass(frozen=True, eq=False)
class Verification(Displayed):
    """Answers to claims that some texts have certain labels, one row each.

    Attributes
    ----------
    claim, probability, verdict : ndarray
        The label that is claimed, the probability from `verify`, and "yes", "no" or "undecided".
    estimates : LabelEstimates
        What `estimate` says of the same texts.
    """

    claim: Array
    probability: Array
    verdict: Array
    estimates: LabelEstimates

    def __len__(self) -> int:
        return len(self.claim)
