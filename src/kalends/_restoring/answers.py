"""One text's gaps, as users get them."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._results.listing import Listing
from .._results.restorations import Attestation, Gap, Proposal
from .letters import SPACE, Alphabet
from .model import RestoringModel
from .questions import MOST_LETTERS, Question, Size
from .ranking import Candidates
from .sites import Site, fill

# A note says so if even the first reading is less probable than this.
LIKELY = 0.2


@dataclass(frozen=True)
class Answerer:
    """One site of one text. A `Gap` keeps it, to weigh readings and look up parallels later."""

    model: RestoringModel
    alphabet: Alphabet  # the corpus's, and any further letters of the text
    text: str
    symbols: Array
    site: Site
    left_out: Array
    n_readings: int
    count_spaces: bool

    @property
    def is_too_long(self) -> bool:
        return (self.site.written.length or 0) > MOST_LETTERS

    @property
    def question(self) -> Question:
        written, start, end = self.site
        size = Size.of(written.length, written.approximate, self.count_spaces)
        return Question.around(self.symbols, start, end, size, self.left_out)

    def gap(self) -> Gap:
        start, end, length, _ = self.site.written
        readings, probabilities, proposal = np.zeros((0, 1), np.uint16), np.zeros(0), None
        if self.is_too_long:
            note = self._too_long()
        else:
            own = self.symbols[self.site.start : self.site.end]
            proposed = [own] if own.min() >= SPACE else []
            found = self.model.search(self.question, self.n_readings, *proposed)
            probabilities = self.model.probabilities(found)
            if proposed:
                proposal = self._proposal(found, probabilities, self.alphabet)
            order = len(proposed) + np.argsort(-probabilities[len(proposed) :], kind="stable")
            order = order[: self.n_readings]
            readings, probabilities = found.readings[order], probabilities[order]
            note = "" if probabilities.max(initial=0) >= LIKELY else "No reading is likely."
        return Gap(
            start,
            end,
            length,
            self.alphabet.write(readings),
            probabilities,
            Listing(np.arange(len(readings)), partial(self._parallels, readings)),
            note,
            proposal,
            self.weigh,
            partial(fill, self.text, start, end),
        )

    def weigh(self, reading: str) -> Proposal:
        if not isinstance(reading, str):
            raise TypeError(f"Expected one str as the reading, not {type(reading).__name__}.")
        if self.is_too_long:
            raise ValueError(self._too_long())
        question, alphabet = self.question, self.alphabet.copy()
        # Between two letters, the spaces at the reading's ends are kept.
        symbols = alphabet.spell([f"a{reading}a"], self.model.notation).symbols[4:-4]
        if (symbols < SPACE).any():
            raise ValueError(f"The reading {reading!r:.60} has a gap of its own.")
        beside = question.symbols[[question.start - 1, question.end]]
        is_doubled = (symbols[[0, -1]] == SPACE) & (beside == SPACE) if len(symbols) else [0, 0]
        symbols = symbols[int(is_doubled[0]) : len(symbols) - int(is_doubled[1])]
        least, most, _ = question.size
        if not least <= (n_letters := int(question.size.letters_in(symbols))) <= most:
            raise ValueError(
                f"The reading {reading!r:.60} has {counted(n_letters, 'letter')}, and the gap has "
                f"room for {most if least == most else f'{least} to {most}'}."
            )
        found = self.model.search(question, self.n_readings, symbols)
        return self._proposal(found, self.model.probabilities(found), alphabet)

    def _proposal(self, found: Candidates, probabilities: Array, alphabet: Alphabet) -> Proposal:
        reading = found.readings[:1]
        number = found.number_of(reading[reading >= SPACE])
        probability = probabilities.item(number or 0)
        n_ahead = int((probabilities[1:] > probability).sum())
        rank = n_ahead + 1 if n_ahead < len(probabilities) - 1 else None
        (parallels,) = self.model.parallels(self.question, reading)
        return Proposal(alphabet.write(reading)[0], probability, rank, parallels)

    def _parallels(self, readings: Array, numbers: Array) -> list[list[Attestation]]:
        return self.model.parallels(self.question, readings[numbers]) if len(numbers) else []

    def _too_long(self) -> str:
        return f"The gap has {self.site.written.length:,} letters; the limit is {MOST_LETTERS}."
