"""The passages that a text shares with a parallel."""

import re
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from .._base.arrays import Array
from .._native import core
from .._results.explanations import Passage
from .._storage import Stored
from .._text.notation import Notation, Reading
from .._text.shingle_rules import GAP, ShingleRules, word_rules


@cache
def _keeping_numbers(rules: ShingleRules) -> ShingleRules:
    return replace(rules, keep_numbers=True)


class Words:
    """A text's tokens, as fingerprints, and where each of them stands in the text."""

    def __init__(
        self, text: str, rules: ShingleRules, notation: Notation = "plain", restored: bool = False
    ) -> None:
        self.reading, self._rules = Reading(text, notation, restored), rules
        _, self.spans = rules.cutter.tokens(self.reading.wording)

    @cached_property
    def fingerprints(self) -> Array:
        return self._rules.cutter.fingerprints(self.reading.wording)

    @cached_property
    def as_written(self) -> Array:
        """Fingerprints under which different numbers differ, though a model reads them alike."""
        return _keeping_numbers(self._rules).cutter.fingerprints(self.reading.wording)

    @cached_property
    def without_gaps(self) -> Array:
        """The same, where a word with a gap in it matches none."""
        gaps = [found.start() for found in re.finditer(GAP, self.reading.wording)]
        fingerprints = self.as_written.copy()
        fingerprints[self.spans[:, 1].searchsorted(gaps, "right")] = 0
        return fingerprints

    def span(self, first: int, length: int) -> tuple[int, int]:
        """Where a run of words starts and ends in the text as it is written."""
        return self.reading.span(self.spans.item(first, 0), self.spans.item(first + length - 1, 1))


@dataclass(frozen=True)
class PassageRules(Stored, stored_as="passage_rules"):
    words: ShingleRules = field(default_factory=word_rules)
    most_passages: int = 8

    def shared(self, ours: Words, theirs: Words) -> list[Passage]:
        """The longest shared runs of two words or more, longest first. None overlap in our text."""
        runs = core.shared_passages(ours.without_gaps, theirs.as_written, self.most_passages)
        passages = []
        for our_first, their_first, length in runs.tolist():
            start, end = ours.span(our_first, length)
            there = theirs.span(their_first, length)
            passages.append(Passage(ours.reading.text[start:end], start, end, *there))
        return passages
