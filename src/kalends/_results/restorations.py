"""The readings of a gap, and the documents that attest them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .._base.arrays import Array
from .._base.types import Label
from .display import Columns, Displayed


@dataclass(frozen=True)
class Attestation:
    """A document that has the words which a reading completes.

    Attributes
    ----------
    id : str or int
        The document's.
    earliest, latest : number or None
        Its date, as far as `fit` was given one.
    place : str, (latitude, longitude) or None
        Its place, as `fit` was given it.
    restored : bool
        Whether an editor has restored any of the reading's letters there. If not, they survive.
    reading : str
        The reading with the capitals, accents and expansions that it has there.
    passage : str
        The words as the document has them, with as much of their surroundings as agrees. A
        restoration that reaches beyond them gets a bracket at their end.
    start, end : int
        Where the passage stands in the document's text.
    """

    id: Label
    earliest: float | None
    latest: float | None
    place: str | tuple[float, float] | None
    restored: bool
    reading: str
    passage: str
    start: int
    end: int


@dataclass(frozen=True)
class Proposal(Displayed):
    """A reading that you or an editor proposed, weighed against those that were found.

    Attributes
    ----------
    reading : str
        Its letters, in small type and without expansions.
    probability : float
        That just these letters were lost.
    rank : int or None
        Its place among all the readings that were found, from 1, or None if it is behind them all.
    parallels : list of Attestation
        The documents that attest it, best first.
    """

    reading: str
    probability: float
    rank: int | None
    parallels: list[Attestation]


@dataclass(frozen=True, eq=False)
class Gap(Displayed):
    """Lost letters in a text, and what they may have been.

    Attributes
    ----------
    start, end : int
        Where the gap stands in the text, with its brackets if they hold nothing else.
    length : int or None
        How many letters were lost, if the text says. If not, at most 20 are assumed.
    approximate : bool
        Whether that length is only a guess, as in ``[ca. 5]``.
    readings : list of str
        In small type, most probable first. Greek has the accents of its best parallel.
    probabilities : ndarray
        That each reading is exactly right. What they leave of 1 belongs to all other readings.
    parallels : sequence of lists of Attestation
        For each reading, up to five documents that attest it, best first.
    note : str
        That no reading is likely, or why there is none. Otherwise it is empty.
    proposal : Proposal or None
        From `Restorer.check`, the editor's restoration.
    """

    start: int
    end: int
    length: int | None
    approximate: bool
    readings: list[str]
    probabilities: Array
    parallels: Sequence[list[Attestation]] = field(repr=False)
    note: str
    proposal: Proposal | None
    _weigh: Callable[[str], Proposal] = field(repr=False)
    _fill: Callable[[str], str] = field(repr=False)

    def weigh(self, reading: str) -> Proposal:
        """The probability, rank and parallels of a reading of your own.

        Parameters
        ----------
        reading : str
            Capitals, Greek accents, punctuation and expansions make no difference. A space at
            either end divides it from the word beside it.

        Raises
        ------
        ValueError
            If it has too many or too few letters for the gap.
        """
        return self._weigh(reading)

    def filled(self, reading: str) -> str:
        """The whole text, with a reading in square brackets in the gap's place.

        Parameters
        ----------
        reading : str
            It is put in as it is. Estimators read it only with ``restored=True``.
        """
        return self._fill(reading)

    def _columns(self) -> Columns:
        ids = [[each.id for each in parallels] for parallels in self.parallels]
        return {"reading": self.readings, "probability": self.probabilities, "parallels": ids}
