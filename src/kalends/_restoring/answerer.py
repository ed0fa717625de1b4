"""One text's gaps, as users get them."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from .._base.arrays import Array
from .._base.plurals import counted
from .._results.listing import Listing
from .._results.restorations import Attestation, Gap, Proposal
from .gap_question import MOST_LETTERS, Question, Size
from .letters import SPACE, Alphabet, Spelt
from .ranking import Candidates
from .restoring_model import RestoringModel
from .sites import Site, filled
from .written_forms import as_edited, has_greek, with_accents, with_final_sigmas

# A note says so if even the first reading is less probable than this.
LIKELY = 0.2


@dataclass(frozen=True)
class Answerer:
    """One site of one text. A `Gap` keeps it, to weigh readings and look up parallels later."""

    model: RestoringModel
    alphabet: Alphabet  # the corpus's, and any further letters of the text
    text: str
    spelt: Spelt
    site: Site
    left_out: Array
    n_readings: int
    count_spaces: bool

    @property
    def is_too_long(self) -> bool:
        return (self.site.written.length or 0) > MOST_LETTERS

    @property
    def question(self) -> Question:
        written, start, end = self.site[:3]
        size = Size.of(written.length, written.approximate, self.count_spaces)
        return Question.around(
            self.spelt.symbols, start, end, size, self.left_out, self.model.reach
        )

    def gap(self) -> Gap:
        readings, probabilities, proposal = np.zeros((0, 1), np.uint16), np.zeros(0), None
        if self.is_too_long:
            note = self._too_long()
        else:
            there = slice(self.site.start, self.site.end)
            own = self.spelt.symbols[there]
            proposed = [own] if own.min() >= SPACE else []
            found = self.model.search(self.question, self.n_readings, *proposed)
            probabilities = self.model.probabilities(found)
            if proposed:
                edited = as_edited(self.text, own, self.spelt.offsets[there])
                proposal = self._proposal(found, probabilities, edited)
            order = len(proposed) + np.argsort(-probabilities[len(proposed) :], kind="stable")
            order = order[: self.n_readings]
            readings, probabilities = found.readings[order], probabilities[order]
            note = "" if probabilities.max(initial=0) >= LIKELY else "No reading is likely."
        return Gap(
            *self.site.written,
            self._written(readings),
            probabilities,
            Listing(np.arange(len(readings)), partial(self._parallels, readings)),
            note,
            proposal,
            self.weigh,
            partial(filled, self.text, self.site),
        )

    def weigh(self, reading: str) -> Proposal:
        if not isinstance(reading, str):
            raise TypeError(f"Expected one str as the reading, not {type(reading).__name__}.")
        if self.is_too_long:
            raise ValueError(self._too_long())
        question, padded = self.question, f"a{reading}a"
        # Between two letters, the spaces at the reading's ends are kept.
        spelt = self.alphabet.copy().spell([padded], self.model.notation)
        symbols, offsets = spelt.symbols[4:-4], spelt.offsets[4:-4]
        if (symbols < SPACE).any():
            raise ValueError(f"The reading {reading!r:.60} has a gap of its own.")
        beside = question.symbols[[question.start - 1, question.end]]
        is_doubled = (symbols[[0, -1]] == SPACE) & (beside == SPACE) if len(symbols) else [0, 0]
        kept = slice(int(is_doubled[0]), len(symbols) - int(is_doubled[1]))
        symbols, offsets = symbols[kept], offsets[kept]
        least, most, _ = question.size
        if not least <= (n_letters := int(question.size.letters_in(symbols))) <= most:
            raise ValueError(
                f"The reading {reading!r:.60} has {counted(n_letters, 'letter')}, and the gap has "
                f"room for {most if least == most else f'{least} to {most}'}."
            )
        found = self.model.search(question, self.n_readings, symbols)
        return self._proposal(
            found, self.model.probabilities(found), as_edited(padded, symbols, offsets)
        )

    def _proposal(self, found: Candidates, probabilities: Array, edited: str) -> Proposal:
        reading = found.readings[:1]
        number = found.number_of(reading[reading >= SPACE])
        probability = probabilities.item(number or 0)
        n_ahead = int((probabilities[1:] > probability).sum())
        rank = n_ahead + 1 if n_ahead < len(probabilities) - 1 else None
        (parallels,) = self.model.parallels(self.question, reading)
        return Proposal(with_accents(edited), probability, rank, parallels)

    def _written(self, readings: Array) -> list[str]:
        """Greek takes its accents from the best parallel, if it has one."""
        written = self.alphabet.write(readings)
        if not (numbers := [number for number, each in enumerate(written) if has_greek(each)]):
            return written
        ends_word = self.spelt.symbols.item(self.site.end) == SPACE
        found = self.model.parallels(self.question, readings[numbers], most=1)
        for number, best in zip(numbers, found, strict=True):
            reading = with_accents(best[0].reading) if best else written[number]
            if self.model.has_final_sigma:
                reading = with_final_sigmas(reading.replace("ς", "σ"), ends_word)
            written[number] = reading
        return written

    def _parallels(self, readings: Array, numbers: Array) -> list[list[Attestation]]:
        return self.model.parallels(self.question, readings[numbers]) if len(numbers) else []

    def _too_long(self) -> str:
        return f"The gap has {self.site.written.length:,} letters; the limit is {MOST_LETTERS}."
