"""The passages that a text shares with a parallel."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from .._base.arrays import Array
from .._native import core
from .._results.explanations import Passage
from .._storage import Stored
from .._text.rules import ShingleRules, word_rules


@cache
def _keeping_numbers(rules: ShingleRules) -> ShingleRules:
    return replace(rules, keep_numbers=True)


class Words:
    """A text's tokens, as fingerprints, and where each of them stands in the text."""

    def __init__(self, text: str, rules: ShingleRules) -> None:
        self.text, self._rules = text, rules
        _, self.spans = rules.cutter.tokens(text)

    @cached_property
    def fingerprints(self) -> Array:
        return self._rules.cutter.fingerprints(self.text)

    @cached_property
    def as_written(self) -> Array:
        """Fingerprints under which different numbers differ, though a model reads them alike."""
        return _keeping_numbers(self._rules).cutter.fingerprints(self.text)

    def span(self, first: int, length: int) -> tuple[int, int]:
        """Where a run of words starts and ends, in characters."""
        return self.spans.item(first, 0), self.spans.item(first + length - 1, 1)


@dataclass(frozen=True)
class PassageRules(Stored, stored_as="passage_rules"):
    words: ShingleRules = field(default_factory=word_rules)
    most_passages: int = 8

    def shared(self, ours: Words, theirs: Words) -> list[Passage]:
        """The longest shared runs of two words or more, longest first. None overlap in our text."""
        runs = core.shared_passages(ours.as_written, theirs.as_written, self.most_passages)
        passages = []
        for our_first, their_first, length in runs.tolist():
            start, end = ours.span(our_first, length)
            there = theirs.span(their_first, length)
            passages.append(Passage(ours.text[start:end], start, end, *there))
        return passages
