"""How the page's search folds spelling: as the model does, and without accents too."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Any

from .._text.shingle_rules import word_rules

_RULES = word_rules(keep_numbers=True)
# The tokenizer keeps the points within a number, and reads ae as e only if it has no accents. A
# search does neither, so that a query can be spelt character by character before the last rule.
_INNER_MARKS, _LAST_RULE = re.compile("[.,]"), ("a+e", "e")
# The blocks of Unicode that have characters which the tokenizer replaces or drops within a word.
_BLOCKS = (
    *(range(0x21, 0x400), range(0x590, 0x750), range(0x1AB0, 0x1B00), range(0x1D00, 0x2190)),
    *(range(0x2308, 0x232B), range(0x27E6, 0x27F0), range(0x2E00, 0x2E60), range(0x3008, 0x301C)),
    *(range(0xA720, 0xA800), range(0xFB00, 0xFF5F)),
)


@cache
def _marks() -> re.Pattern[str]:
    characters = map(chr, range(0x300, 0xFE30))
    return re.compile(f"[{''.join(c for c in characters if unicodedata.category(c)[0] == 'M')}]")


def _without_accents(text: str) -> str:
    return text if text.isascii() else _marks().sub("", unicodedata.normalize("NFD", text))


def folded(text: str) -> str:
    words = _without_accents(_RULES.cutter.tokens(text)[0].decode())
    return " ".join(re.sub(*_LAST_RULE, _INNER_MARKS.sub(" ", words)).split())


def folded_document(cells: Iterable[Any], text: str) -> str:
    """What a search looks in: a document's row of the table, and its text."""
    row = " ".join(str(cell) for cell in cells if cell is not None)
    return f"{folded(row)}\n{folded(text)}"


def query_rules() -> dict[str, Any]:
    """With these a report, which cannot ask Python, spells the words typed into it as `folded`."""
    return {"characters": _spellings(), "last": _LAST_RULE}


@cache
def _spellings() -> dict[str, str]:
    """What each character is read as within a word, where the page could not tell by itself."""
    table = {}
    for character in map(chr, chain(*_BLOCKS)):
        if character != character.lower() or unicodedata.category(character) == "Cn":
            continue
        plain = _without_accents(character)
        read = folded(f"q{character}q")[1:-1]
        if read != (plain if plain.isalnum() or not plain else " "):
            table[character] = read
    return table
