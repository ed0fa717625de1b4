"""Pick the names out of texts, in any script that has capital letters."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

from .._storage import Stored
from .._text.rules import ShingleRules, word_rules

# A word is a name if it has a capital initial at least this often.
CAPITALIZED_SHARE = 0.8


@dataclass(frozen=True)
class NameFinder(Stored, stored_as="name_finder"):
    rules: ShingleRules
    ordinary: list[
        str
    ]  # the capitalised words that are no names, since they are often in lower case

    @classmethod
    def learn(cls, texts: list[str]) -> Self:
        rules = replace(word_rules(), lowercase=False)
        counts = Counter(
            chain.from_iterable(_tokens(text, rules) for text in texts if not text.islower())
        )
        ordinary = [
            word
            for word, count in counts.items()
            if word.istitle() and count < CAPITALIZED_SHARE * (count + counts[word.lower()])
        ]
        return cls(rules, sorted(ordinary))

    def names_in(self, texts: list[str]) -> list[str]:
        """Each text with only its names left."""
        ordinary = self._ordinary
        return [
            " ".join(
                [
                    word
                    for word in filter(str.istitle, _tokens(text, self.rules))
                    if word not in ordinary
                ]
            )
            for text in texts
        ]

    @cached_property
    def _ordinary(self) -> frozenset[str]:
        return frozenset(self.ordinary)


def _tokens(text: str, rules: ShingleRules) -> list[str]:
    tokens, _ = rules.cutter.tokens(text)
    return tokens.decode(errors="surrogatepass").split()
