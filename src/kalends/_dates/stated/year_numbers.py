"""Read the numbers that could be years: in digits, Roman numerals, words, or a mixture."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import compress, count
from typing import NamedTuple, Self

from ..._base.arrays import Array
from ..._text.leiden import LOST, RESTORED, batches, roles_of
from ..._text.notation import read
from ..._text.shingle_rules import GAP
from ..words import plain, roman_value
from . import cues
from .number_words import FRENCH, GERMAN, LANGUAGES, SCORE, Language, simplified
from .openings import LARGE_WORD, TOKENS

# Years were first counted from the Incarnation in 525. A smaller number is something else.
FIRST_YEAR, LAST_YEAR = 525, 2100
# "tusent iar vnd drew hundert iar vnd dar nach in dem vier vnd zwainczigisten"
MOST_WORDS = 18

# An ordinal's o may follow each part, as in MoCCoXLVto, and a longer ending the last.
# Machines that read print or handwriting take that o for a zero.
_ROMAN = re.compile(
    r"([mdclxui][mdclxuio0]*?)"
    r"(?:(?:[ei]s+i)?mo|(?<=[ui])to|(?<=ii)(?:[dnu]o|[ct]io)|(?<=ix)no|(?<=[xui])i?es?me)?"
)
_NO_NUMERALS = re.compile(
    r"mod(?:o|i|io|ii)?|uic(?:i|o|[ei]s+imo)|do(?:c|l|lo|mo)|di[co]o?|duo|[mlc]io|cito|mo[ixu]|ici|loi"
)
# A numeral has one L at most, and none after V. Any other is a misread I.
_MISREAD_I = re.compile(r"(?<=[xlc]v)l+$|(?<=[xc]l)l+$|(?<=x)lll$")
# Hundreds and scores may be counted: XVc is 1500, Vc 500, and IIIIxx 80.
_COUNTED_ROMAN = re.compile(r"(m?)(x?(?:v?i{1,4}|v|ix|iv))(c|xx)([lxvi]*)")
_LARGE_WORD = re.compile(LARGE_WORD)
_LARGE_NUMERAL = re.compile("(?:[mdↀ]|[iux]*[cↄ])[mdclxuio0ↀↄ]*(?:ti?o|no|[eèis]*m[eo])?")
# An ordinal's raised ending is often copied as a word of its own.
_RAISED = frozenset(["o", "mo", "to", "e", "me"])
_DIGITS = re.compile(r"(?:an+o|ao)?(?:\d\d?\.\d\d?\.)?(\d{3,4})(?:o|mo|t?en|sten|th)?")


class Number(NamedTuple):
    value: int
    first: int  # its first word
    stop: int  # the word after its last
    language: Language | None  # None if it is all in digits or numerals


class Wording:
    """A text as its words, in the spelling for which the patterns are written."""

    def __init__(self, text: str, read: str) -> None:
        """`read` is the text without its editor's signs. Every letter has kept its place."""
        self.text, self._read, self._has_signs = text, read, read != text
        self.words = TOKENS.tokens(read)
        if GAP in read:
            self.words = [word.strip(GAP) or GAP for word in self.words]

    @classmethod
    def of_each(cls, texts: list[str]) -> Iterator[Self]:
        # Even where brackets are too rare to be a corpus's notation, they are the editor's.
        for batch in batches(texts):
            has_signs = [any(sign in text for sign in "[(<{/") for text in batch]
            edited = iter(read(list(compress(batch, has_signs)), "leiden", True, aligned=True))
            for text, has_sign in zip(batch, has_signs, strict=True):
                yield cls(text, next(edited) if has_sign else text)

    @cached_property
    def _spans(self) -> Array:
        return TOKENS.spans(self._read)

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """The characters of some words."""
        return self._spans.item(first, 0), self._spans.item(stop - 1, 1)

    @cached_property
    def quoted(self) -> range:
        """The words after the first opening of a quotation, and before the act last resumes."""
        line = self.line(0, len(self.words))
        opening = re.search(cues.QUOTATION, line)
        resumption = opening and re.match(f".*(?={cues.RESUMPTION})", line)
        if not opening or not resumption:
            return range(0)
        return range(line.count(" ", 1, opening.end()), line.count(" ", 0, resumption.end()))

    @cached_property
    def roles(self) -> Array:
        return roles_of(self.text)

    def is_supplied(self, start: int, end: int) -> bool:
        """Whether some of these characters are lost, or restored by the editor."""
        return self._has_signs and bool((self.roles[start:end] & (RESTORED | LOST)).any())

    def line(self, first: int, stop: int) -> str:
        """Some words without their accents, with a space on each side of each."""
        return f" {' '.join(map(plain, self.words[max(first, 0) : max(stop, 0)]))} "

    def is_capitalised(self, word: int) -> bool:
        return self.text[self._spans[word, 0]].isupper()

    def marks_before(self, word: int) -> str:
        """What stands between a word and the one before it, or the end of the text."""
        start = self._spans[word - 1, 1] if word else 0
        return self.text[start : self._spans[word, 0] if word < len(self.words) else None]

    def numbers(self) -> Iterator[Number]:
        done = 0
        reaches = list(map(_reach, self.words))
        for large in compress(count(), reaches):
            for first in range(max(done, large + 1 - reaches[large]), large + 1):
                if readings := self.readings(first):
                    done = readings[0].stop
                    yield readings[0]
                    break

    def readings(self, first: int) -> list[Number]:
        """The years that could start at a word, the likeliest first."""
        if digits := _DIGITS.fullmatch(self.words[first]):
            found = [Number(int(digits[1]), first, first + 1, None)]
            if found[0].value % 100 == 0 and re.match(
                cues.YEAR_AFTER, self.line(first + 1, first + 2)
            ):
                found += self._readings(first, GERMAN)
        else:
            found = [x for language in LANGUAGES for x in self._readings(first, language)]
        found = [x for x in found if FIRST_YEAR <= x.value <= LAST_YEAR]
        if not found:
            return []
        day = self._start_of_count(first, max(x.stop for x in found))
        return sorted(found, key=lambda x: (x.stop > day, -x.stop))

    def _readings(self, first: int, language: Language) -> Iterator[Number]:
        parts: list[int] = []
        numeral, is_spelt, is_linked = "", False, False
        has_commas = self.words[first] in ("m", "mo") and self._follows_comma(first + 1)
        for place, word in enumerate(self.words[first : first + MOST_WORDS], first):
            new, letters = _spelt(word, language), _roman(word)
            if numeral and word in _RAISED:
                continue
            if new == () and parts:
                numeral, is_linked = "", True
                continue
            # After a comma there is more often a day or a sum than the rest of a numeral.
            is_numeral = letters or not is_spelt
            if parts and is_numeral and self._follows_comma(place) and not has_commas:
                return
            if new:
                numeral, is_spelt = "", True
            elif letters:
                # Scribes write the parts of a numeral apart: M. CC. L. XXX. VII.
                if numeral and _value(numeral + letters) == _value(numeral) + _value(letters):
                    del parts[-len(_roman_parts(numeral)) :]
                    letters = numeral + letters
                numeral, new = letters, _roman_parts(letters)
            elif language is GERMAN and word.isdecimal() and len(word) <= 4:
                if parts and not is_linked:
                    return
                numeral, new = "", _places(int(word))
            if not new:
                return
            if language is FRENCH and letters == "xx":
                new = (SCORE,)
            parts += new
            is_linked = False
            if (value := _total(parts)) is None:
                return
            yield Number(value, first, place + 1, language if is_spelt else None)

    def _follows_comma(self, word: int) -> bool:
        return "," in self.marks_before(word)

    def _start_of_count(self, first: int, stop: int) -> int:
        """Where the number starts that belongs to the next word, as V does in MCCX V kalendas."""
        if self._follows_comma(stop) or not re.match(cues.COUNTED, self.line(stop, stop + 4)):
            return stop
        for place in range(stop - 1, max(first, stop - 4), -1):
            if self._follows_comma(place) or self.words[place - 1] in cues.ARTICLES:
                return place
        last = self.words[stop - 1]
        parts = [_roman_parts(_roman(last)), *(_spelt(last, x) for x in LANGUAGES)]
        return stop - 1 if any(x and sum(map(abs, x)) <= 31 for x in parts) else stop


@lru_cache(maxsize=1 << 16)
def _reach(word: str) -> int:
    """At how many words, back from this one, a year could start that has its hundreds here."""
    if _LARGE_NUMERAL.fullmatch(word) and (parts := _roman_parts(_roman(word))):
        # One or two words may count the hundreds: "XV C", "drei zehen hundert".
        return 3 if parts[0] == 100 else int(max(parts) >= 500 or 100 in parts)
    return 3 if _LARGE_WORD.fullmatch(word) else int(bool(_DIGITS.fullmatch(word)))


@lru_cache(maxsize=1 << 12)
def _spelt(word: str, language: Language) -> tuple[int, ...] | None:
    return language.parts(simplified(word))


@lru_cache(maxsize=1 << 12)
def _roman(word: str) -> str:
    """The letters of a Roman numeral, without its endings. M may be Ml or CIↃ, and D IↃ."""
    word = plain(word).replace("mlc", "mc").replace("ciↄ", "m").replace("iↄ", "d").replace("ↀ", "m")
    if _NO_NUMERALS.fullmatch(word) or not (found := _ROMAN.fullmatch(word)):
        return ""
    letters = re.sub("[o0]", "", found[1]).replace("u", "v")
    return _MISREAD_I.sub(lambda run: "i" * len(run[0]), letters)


def _value(letters: str) -> int:
    return roman_value(letters.replace("ccccc", "d"))


def _roman_parts(letters: str) -> tuple[int, ...]:
    if value := _value(letters):
        return _places(value)
    if not (found := _COUNTED_ROMAN.fullmatch(letters)):
        return ()
    thousand, times, unit, rest = map(_value, found.groups())
    return (*_places(thousand), times, SCORE if unit == 20 else unit, *_places(rest))


def _places(value: int) -> tuple[int, ...]:
    return tuple(filter(None, (value // 1000 * 1000, value % 1000 // 100 * 100, value % 100)))


def _total(parts: list[int]) -> int | None:
    """The number that some parts make in this order, if they make one."""
    total, rest = 0, list(parts)
    for unit, most in ((1000, 2), (100, 9 if 1000 in parts else 19)):
        # "drei zehen hundert" counts its hundreds in two words.
        n = rest.index(unit) if unit in rest[:3] else 0
        if n and 0 < sum(rest[:n]) <= most and (n == 1 or 10 in rest[:2]):
            total, rest = total + sum(rest[:n]) * unit, rest[n + 1 :]
        elif rest and rest[0] % unit == 0 and rest[0] < 10 * unit:
            total, rest = total + rest[0], rest[1:]
    if rest[1:2] == [SCORE] and rest[0] <= 9:
        rest = [rest[0] * 20, *rest[2:]]
    rest = list(map(abs, rest))
    match rest:
        case []:
            return total
        case [a] if a < 200:
            return total + a if a < 100 or not total % 1000 or a % 20 == 0 else None
        case [a, b] if a < 200 and (
            (a % 10 == 0 and b < (20 if a in (60, 80) or a > 100 else 10))
            or (a < 10 and b % 10 == 0 and b < 100)
        ):
            return total + a + b
        case [60 | 80 as a, 10, b] if b < 10:
            return total + a + 10 + b
    return None
