"""Find names and phrases in texts, whatever their spelling and their grammatical case."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .._text.leiden import RESTORED
from .stated.number_words import LATIN, simplified
from .stated.year_numbers import Wording
from .words import plain, roman_value

# Each declension's endings, and after a colon what the stem then lacks: Hug-o and Hugon-is share
# "hugon". Two words are one if they have a stem in one declension, so that Paula is not Paulus.
_DECLENSIONS = (
    "a e am as α ασ αν η ησ ην",
    ": us i o um os s er:r οσ ου ω ον",
    ": is i em e es o:on er:r as:at es:it x:g x:c ns:nt οσ ι α ησ ουσ ει η",
)
_NUMBER, _UNDECLINED = -1, -2
_ENDINGS = [
    (declension, *ending.partition(":")[::2])
    for declension, endings in enumerate(_DECLENSIONS)
    for ending in endings.split()
]
_SPELLINGS = [
    (re.compile(old), new)
    for old, new in [
        ("y", "i"), ("oe", "e"), ("ph", "f"), ("h", ""), ("[kq]", "c"), ("t(?=i[aeiou])", "c"),
        ("^(?:gu|uu?)(?=[aei])|uu", "w"), ("mp?n", "n"), ("ς", "σ"), (r"([^i])\1+", r"\1"),
    ]
]  # fmt: skip
_SHORTEST_STEM = 2
# These may stand between the words of a name: Hugo, Dei gratia abbas.
_EPITHET = re.compile(
    r"\w+issim\w+|uenerabil\w+|dei|gra[ct]ia|domi?p?n(?:us|[io]|um)|nost(?:er|r\w+)|quondam"
)
_MOST_EPITHETS = 3
_DEAD = re.compile(
    r" (?:quondam|condam|olim|memorie|recorda[ct]ionis|defunct\w+|(?:pre|ante)(?:de)?cessor\w*"
    r"|diu[io]|diuus|late|deceased|feue?|iadis|weil[ae]n[dt]|wilent|se+lige?n?) "
)
# An editor may restore so many of a word's last letters, since those give only its case.
_ENDING_LETTERS = 2

Stems = frozenset[tuple[str, int]]


class Mention(NamedTuple):
    names: list[int]  # all that fit these words
    start: int
    end: int
    is_restored: bool
    is_dead: bool


class Names:
    def __init__(self, names: Sequence[str]) -> None:
        self._words = [list(map(_stems, x.words)) for x in Wording.of_each(list(names))]
        self._by_stem: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        for number, words in enumerate(self._words):
            for stem in words[0] if words else ():
                self._by_stem[stem].append(number)

    def find(self, texts: list[str]) -> list[list[Mention]]:
        return [list(self._mentions(text)) for text in Wording.of_each(texts)]

    def _mentions(self, text: Wording) -> Iterator[Mention]:
        stems, done = list(map(_stems, text.words)), 0
        for place, word in enumerate(stems):
            if place < done or self._by_stem.keys().isdisjoint(word):
                continue
            names = {number for stem in word for number in self._by_stem.get(stem, ())}
            found = {n: self._match(n, text, stems, place) for n in sorted(names)}
            # The fullest name claims the words: "Henricus rex iunior" is not also "Henricus rex".
            if not (longest := max(found.values(), key=len)):
                continue
            first, done = min(longest), max(longest) + 1
            yield Mention(
                [n for n, places in found.items() if len(places) == len(longest)],
                *text.span(first, done),
                _is_restored(text, longest),
                _is_dead(text, first, done),
            )

    def _match(self, name: int, text: Wording, stems: list[Stems], first: int) -> list[int]:
        """The places of a name's words, if the text has it with its first word at `first`."""
        places, words = [first], self._words[name]
        for wanted in words[1:]:
            for place in range(places[-1] + 1, min(places[-1] + 2 + _MOST_EPITHETS, len(stems))):
                if wanted & stems[place]:
                    places.append(place)
                    break
                if not _EPITHET.fullmatch(text.words[place]):
                    break
        if len(places) == len(words):
            return places
        if len(words) == 2 and first and words[1] & stems[first - 1] and _is_title(text, first - 1):
            return [first - 1, first]
        return []


@lru_cache(maxsize=1 << 16)
def _stems(word: str) -> Stems:
    letters = plain(word)
    if value := roman_value(letters.replace("u", "v")) or (letters.isdecimal() and letters[:9]):
        return frozenset([(str(value), _NUMBER)])
    # Henricus II is also Henricus secundus.
    stems = {(str(value), _NUMBER) for value in LATIN.parts(simplified(word)) or ()}
    for old, new in _SPELLINGS:
        letters = old.sub(new, letters)
    for declension, ending, added in _ENDINGS:
        if letters.endswith(ending):
            stem = letters.removesuffix(ending) + added
            stems |= {(stem, declension)} if len(stem) >= _SHORTEST_STEM else set()
    return frozenset([*stems, (letters, _UNDECLINED)])


def _is_title(text: Wording, place: int) -> bool:
    """Whether a word goes with the next, as "abbas" does not in "Petrus abbas Hugo prior"."""
    if text.marks_before(place + 1).strip():
        return False
    if not place or text.marks_before(place).strip():
        return True
    return text.is_capitalised(place + 1) and not text.is_capitalised(place - 1)


def _is_dead(text: Wording, first: int, stop: int) -> bool:
    """By a word beside the name, as in "quondam domni Hugonis" or "Hugo bone memorie"."""
    while first and _EPITHET.fullmatch(text.words[first - 1]):
        first -= 1
    after = "" if "." in text.marks_before(stop) else text.line(stop, stop + 2)
    return bool(_DEAD.search(text.line(first - 1, stop) + after))


def _is_restored(text: Wording, places: list[int]) -> bool:
    if "[" not in text.text:
        return False
    for start, end in (text.span(place, place + 1) for place in places):
        letters = [n for n in range(start, end) if text.text[n].isalnum()]
        if (text.roles[letters[: max(len(letters) - _ENDING_LETTERS, 4)]] & RESTORED).any():
            return True
    return False
