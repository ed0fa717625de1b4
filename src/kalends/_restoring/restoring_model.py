"""What a `Restorer` has learnt, and its answers about one gap."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._results.restorations import Attestation
from .._storage import Stored
from .._text.notation import Notation
from .gap_question import Question
from .letter_index import LetterIndex
from .letters import EDGE, SPACE
from .ranking import Candidates, Networks
from .written_forms import as_edited, passage_in

N_PARALLELS = 5
# Of a longer word, a parallel needs only the letter beside the gap.
LONGEST_WORD = 16


@dataclass(frozen=True, eq=False)
class RestoringModel(Stored, stored_as="restoring_model"):
    """The index is not stored, since building it takes hardly longer than checking it would."""

    texts: list[str]
    ids: Array
    ranges: Array | None
    places: Array | list[str] | None
    notation: Notation
    networks: Networks
    width: int = 50  # of the search, for 20 readings
    n_kept: int = 24
    reach: int = 3000  # so many symbols on either side of a gap are read

    @cached_property
    def index(self) -> LetterIndex:
        return LetterIndex(self.texts, self.notation, n_jobs=1)

    @cached_property
    def rows_of_text(self) -> dict[str, list[int]]:
        return _rows_of(self.texts)

    @cached_property
    def rows_of_id(self) -> dict[Any, list[int]]:
        return _rows_of(self.ids.tolist())

    @cached_property
    def has_final_sigma(self) -> bool:
        return any("ς" in text for text in self.texts)

    @cached_property
    def lacks_spaces(self) -> bool:
        sample = "".join(text[:1000] for text in self.texts[:: 1 + len(self.texts) // 200])
        return sample.count(" ") * LONGEST_WORD < len(sample)

    def indexed(self, n_jobs: int | None) -> "RestoringModel":
        vars(self)["index"] = LetterIndex(self.texts, self.notation, n_jobs)
        return self

    def search(self, question: Question, n_readings: int = 20, *proposed: Array) -> Candidates:
        width, n_kept = (n * max(n_readings, 20) // 20 for n in (self.width, self.n_kept))
        search = question.search(self.index, self.networks.mixer)
        return Candidates(*search.run(proposed, width, n_kept), len(proposed), question.size)

    def probabilities(self, found: Candidates) -> Array:
        if len(found.readings) == found.n_proposed:
            return np.zeros(found.n_proposed)
        return self.networks.probabilities(found)

    def parallels(
        self, question: Question, readings: Array, most: int = N_PARALLELS
    ) -> list[list[Attestation]]:
        resemblances = question.resemblances(self.index)
        before, after = question.symbols[: question.start], question.symbols[question.end :]
        n_before, n_after = self._rest_of_word(before[::-1]), self._rest_of_word(after)
        parallels = []
        for padded in readings:
            reading = padded[padded >= SPACE]
            start, end = len(before), len(before) + len(reading)
            first = start - n_before * (reading.item(0) != SPACE)
            last = end + n_after * (reading.item(-1) != SPACE)
            text = np.concatenate([before, reading, after])
            found = self.index.native.attest(text, (first, last), (start, end), resemblances, most)
            within = np.arange(start, end) - first
            parallels.append(
                [self._attestation(last - first, within, *each) for each in found.tolist()]
            )
        return parallels

    def _attestation(
        self, length: int, within: Array, place: int, n_before: int, n_after: int, restored: int
    ) -> Attestation:
        """Of words with so many symbols, `within` which the reading stands."""
        row = self.index.text_at(place)
        text, symbols, offsets = self.texts[row], self.index.symbols, self.index.offsets
        # The passage runs from the space before its first word to the one after its last.
        first, last = place - n_before, place + length + n_after - 1
        first, last = first + (symbols[first] == EDGE), last - (symbols[last] == EDGE)
        first -= self._rest_of_word(symbols[first::-1]) - 1
        last += self._rest_of_word(symbols[last:]) - 1
        start = offsets.item(first) + (symbols.item(first) == SPACE)
        end = offsets.item(last) + (symbols.item(last) != SPACE)
        years = [np.nan] * 2 if self.ranges is None else self.ranges[row].tolist()
        earliest, latest = map(_plain_year, years)
        return Attestation(
            self.ids.item(row),
            earliest,
            latest,
            self._place(row),
            bool(restored),
            as_edited(text, symbols[place + within], offsets[place + within]),
            *passage_in(text, start, end, *self.index.restored[[first, last]].tolist()),
        )

    def _rest_of_word(self, symbols: Array) -> int:
        """How many symbols beside a gap belong to its word, with the space that ends it."""
        ends = np.flatnonzero(symbols[: 1 if self.lacks_spaces else LONGEST_WORD] <= SPACE)
        return ends.item(0) + (symbols.item(ends[0]) == SPACE) if len(ends) else 1

    def _place(self, row: int) -> str | tuple[float, float] | None:
        if not isinstance(self.places, np.ndarray):
            return (self.places[row] or None) if self.places else None
        latitude, longitude = self.places[row].tolist()
        return None if np.isnan(latitude) else (latitude, longitude)

    def _check_loaded(self) -> None:
        n_texts = len(self.texts)
        pairs = [each for each in (self.ranges, self.places) if isinstance(each, np.ndarray)]
        if (
            self.ids.shape != (n_texts,)
            or len(self.ids if self.places is None else self.places) != n_texts
        ):
            raise ValueError("its texts, ids and places differ in number")
        if not n_texts or any(each.shape != (n_texts, 2) or each.dtype != float for each in pairs):
            raise ValueError("its dates or places are malformed")
        if not (0 < self.width <= 1000 and 0 < self.n_kept <= 1000 and self.reach > 0):
            raise ValueError("its search has an impossible width")


def _rows_of(values: list[Any]) -> dict[Any, list[int]]:
    rows: dict[Any, list[int]] = {}
    for row, value in enumerate(values):
        rows.setdefault(value, []).append(row)
    return rows


def _plain_year(year: float) -> float | None:
    return None if not np.isfinite(year) else int(year) if year.is_integer() else year
