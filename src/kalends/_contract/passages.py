"""The passages that a text shares with a parallel."""

from dataclasses import dataclass, field

from .._native import core
from .._results.explanations import Passage
from .._storage import Stored
from .._text.rules import ShingleRules, word_rules


class Words:
    """A text's tokens, as fingerprints, and where each of them stands in the text."""

    def __init__(self, text: str, rules: ShingleRules) -> None:
        self.text = text
        _, self.spans = rules.cutter.tokens(text)
        self.fingerprints = rules.cutter.fingerprints(text)

    def span(self, first: int, length: int) -> tuple[int, int]:
        """Where a run of words starts and ends, in characters."""
        return self.spans.item(first, 0), self.spans.item(first + length - 1, 1)


@dataclass(frozen=True)
class PassageRules(Stored, stored_as="passage_rules"):
    words: ShingleRules = field(default_factory=word_rules)
    most_passages: int = 8

    def shared(self, ours: Words, theirs: Words) -> list[Passage]:
        """The longest shared runs of two words or more, longest first. None overlap in our text."""
        runs = core.shared_passages(ours.fingerprints, theirs.fingerprints, self.most_passages)
        passages = []
        for our_first, their_first, length in runs.tolist():
            start, end = ours.span(our_first, length)
            there = theirs.span(their_first, length)
            passages.append(Passage(ours.text[start:end], start, end, *there))
        return passages
