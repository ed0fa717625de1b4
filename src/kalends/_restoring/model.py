"""What a `Restorer` has learnt, and its answers about one gap."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ordered
from .._results.restorations import Attestation
from .._storage import Stored
from .._text.notation import Notation
from .calibration import Calibration
from .index import LetterIndex
from .letters import EDGE, SPACE
from .questions import Cut, Question, Size, cuts
from .ranking import Candidates, Networks

N_TRIALS, LONGEST_TRIAL = 120, 12
N_PARALLELS = 5
# Without a space within so many letters of a gap, the script is taken to have none between words.
LONGEST_WORD = 16
_BETWEEN_WORDS = " \t\r\n/|"


@dataclass(frozen=True, eq=False)
class RestoringModel(Stored, stored_as="restoring_model"):
    """The index is not stored, since building it takes hardly longer than checking it would."""

    texts: list[str]
    ids: Array
    ranges: Array | None
    places: Array | list[str] | None
    notation: Notation
    networks: Networks
    calibration: Calibration
    width: int = 50  # of the search, for 20 readings
    n_kept: int = 24

    @cached_property
    def index(self) -> LetterIndex:
        return LetterIndex(self.texts, self.notation, n_jobs=1)

    @cached_property
    def rows_of_text(self) -> dict[str, list[int]]:
        return _rows_of(self.texts)

    @cached_property
    def rows_of_id(self) -> dict[Any, list[int]]:
        return _rows_of(self.ids.tolist())

    def calibrated(self, n_jobs: int | None) -> "RestoringModel":
        index = vars(self)["index"] = LetterIndex(self.texts, self.notation, n_jobs)
        lengths = np.resize(np.arange(1, LONGEST_TRIAL + 1), N_TRIALS)
        trials = map_ordered(self._try, cuts(index, lengths, np.random.default_rng(0)), n_jobs)
        model = replace(self, calibration=Calibration.learn([each for each in trials if each]))
        vars(model)["index"] = index
        return model

    def _try(self, cut: Cut) -> tuple[Array, float, int | None] | None:
        found = self.search(cut.question(Size.of(len(cut.lost), False, count_spaces=True)))
        if not len(found.readings):
            return None
        return *self.networks.log_odds(found), found.number_of(cut.lost)

    def search(self, question: Question, n_readings: int = 20, *proposed: Array) -> Candidates:
        width, n_kept = (n * max(n_readings, 20) // 20 for n in (self.width, self.n_kept))
        search = question.search(self.index, self.networks.mixer)
        return Candidates(*search.run(proposed, width, n_kept), len(proposed), question.size)

    def probabilities(self, found: Candidates) -> Array:
        if len(found.readings) == found.n_proposed:
            return np.zeros(found.n_proposed)
        return self.calibration.probabilities(*self.networks.log_odds(found), found.n_proposed)

    def parallels(self, question: Question, readings: Array) -> list[list[Attestation]]:
        resemblances = question.resemblances(self.index)
        before, after = question.symbols[: question.start], question.symbols[question.end :]
        n_before, n_after = _rest_of_word(before[::-1]), _rest_of_word(after)
        parallels = []
        for padded in readings:
            reading = padded[padded >= SPACE]
            start, end = len(before), len(before) + len(reading)
            first = start - n_before * (reading.item(0) != SPACE)
            last = end + n_after * (reading.item(-1) != SPACE)
            text = np.concatenate([before, reading, after])
            found = self.index.native.attest(
                text, (first, last), (start, end), resemblances, N_PARALLELS
            )
            parallels.append([self._attestation(last - first, *each) for each in found.tolist()])
        return parallels

    def _attestation(
        self, length: int, place: int, n_before: int, n_after: int, restored: int
    ) -> Attestation:
        row = self.index.text_at(place)
        text, symbols, offsets = self.texts[row], self.index.symbols, self.index.offsets
        # The passage runs from the space before its first word to the one after its last.
        first, last = place - n_before, place + length + n_after - 1
        first, last = first + (symbols[first] == EDGE), last - (symbols[last] == EDGE)
        first -= _rest_of_word(symbols[first::-1]) - 1
        last += _rest_of_word(symbols[last:]) - 1
        start = offsets.item(first) + (symbols.item(first) == SPACE)
        end = offsets.item(last) + (symbols.item(last) != SPACE)
        passage = text[start:end].lstrip(_BETWEEN_WORDS)
        years = [np.nan] * 2 if self.ranges is None else self.ranges[row].tolist()
        earliest, latest = map(_plain_year, years)
        return Attestation(
            self.ids.item(row),
            earliest,
            latest,
            self._place(row),
            bool(restored),
            passage,
            end - len(passage),
            end,
        )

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
        if not (0 < self.width <= 1000 and 0 < self.n_kept <= 1000):
            raise ValueError("its search has an impossible width")


def _rows_of(values: list[Any]) -> dict[Any, list[int]]:
    rows: dict[Any, list[int]] = {}
    for row, value in enumerate(values):
        rows.setdefault(value, []).append(row)
    return rows


def _rest_of_word(symbols: Array) -> int:
    """How many symbols beside a gap belong to its word, with the space that ends it."""
    ends = np.flatnonzero(symbols[:LONGEST_WORD] <= SPACE)
    return ends.item(0) + (symbols.item(ends[0]) == SPACE) if len(ends) else 1


def _plain_year(year: float) -> float | None:
    return None if not np.isfinite(year) else int(year) if year.is_integer() else year
