"""How the page's search folds spelling: as the model does, and without accents too."""

import re
import unicodedata
from functools import cache
from itertools import chain

from .._text.rules import word_rules

_RULES = word_rules(keep_numbers=True)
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
    return _without_accents(_RULES.cutter.tokens(text)[0].decode().strip())


@cache
def spellings() -> dict[str, str]:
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
