"""Cut a date label into tokens."""

import re
from dataclasses import dataclass

from .words import WORDS, roman_value

_LONGEST_PHRASE = 3
_TOKEN = re.compile(
    r"(?P<decade>\d{1,3}0)(?:['’]?s|er(?: jahre)?)\b"
    r"|(?P<ordinal>\d\d?)(?:st|nd|rd|th|er|re|eme|e|de|ste|o|a)\b"
    r"|(?P<number>\d+)|(?P<word>[a-z]+|[\u03b1-\u03c9\u0430-\u044f]+)|(?P<sign>\?\?|\.\.+|[^\s.?'’°])",
    re.ASCII,
)
_SIGNS = {
    **{sign: sign for sign in "-/,<>~|"},
    **dict.fromkeys("–×", "x"),
    **dict.fromkeys("≈∼±", "~"),
    "≤": "<",
    "≥": ">",
    ":": ",",
    "©": "_",
    **dict.fromkeys("()[]", "("),
    **dict.fromkeys(";&=", "|"),
    "#": "M",
}
_ROMAN_ORDINAL = re.compile("([ivx]+)(?:e|er|eme|o|th)?")


@dataclass
class Token:
    """A symbol from `words`, its number if it has one, and the text it came from."""

    symbol: str
    value: int = 0
    text: str = ""
    negative: bool = False
    #: For a part of a period, how many equal parts there are; `value` says which.
    parts: int = 3


def shape(tokens: list[Token]) -> str:
    """Return the tokens' symbols, one character each."""
    return "".join(token.symbol for token in tokens)


def tokenize(label: str) -> list[Token]:
    """Return the tokens of a label in standard spelling. Any unknown word is a ValueError."""
    matches = list(_TOKEN.finditer(label))
    tokens: list[Token] = []
    position = 0
    while position < len(matches):
        token, length = _next_token(matches[position : position + _LONGEST_PHRASE])
        if token.text == "x" and re.search(r"[YnoRDMBA]C?\(?$", shape(tokens)):
            token.symbol = "x"  # After a date it is a range; elsewhere it is the numeral ten.
        if token.symbol in "Yn" and _follows_minus(label, matches[position].start(), tokens):
            tokens.pop()
            token.symbol, token.negative = "Y", True
        if token.symbol != "_":
            tokens.append(token)
        position += length
    _mark_centuries(tokens)
    return _join_fractions(tokens)


def _next_token(matches: list[re.Match[str]]) -> tuple[Token, int]:
    """Return the token that starts at the first match, and how many matches it takes."""
    for length in range(len(matches), 0, -1):
        phrase = "_".join(match[0] for match in matches[:length])
        if phrase in WORDS:
            return Token(*WORDS[phrase], phrase), length
    first = matches[0]
    text = first[0]
    if first["decade"]:
        return Token("D", int(first["decade"]), text), 1
    if first["ordinal"]:
        return Token("o", int(first["ordinal"]), text), 1
    if first["number"]:
        return Token("Y" if len(text) > 2 else "n", int(text), text), 1
    if text in _SIGNS:
        return Token(_SIGNS[text], text=text), 1
    if (numeral := _ROMAN_ORDINAL.fullmatch(text)) and roman_value(numeral[1]):
        return Token("R", roman_value(numeral[1]), text), 1
    if text.startswith(("mc", "md", "ml", "mx", "dc")) and roman_value(text):
        return Token("Y", roman_value(text), str(roman_value(text))), 1
    raise ValueError(f"{text!r} is not understood")


def _follows_minus(label: str, start: int, before: list[Token]) -> bool:
    """Tell a minus sign from a dash: it touches its number and has no date to its left."""
    return (
        label[start - 1 : start] in ("-", "–")
        and not re.fullmatch("[a-wyz]", label[max(start - 2, 0) : start - 1])
        and re.search(r"(^\(*|[-x/|<>]|(?:^|[-x/|<>])\(*~)[-x]$", shape(before)) is not None
    )


def _mark_centuries(tokens: list[Token]) -> None:
    """Tell the c of "13th c." from that of "c. 1250"."""
    has_year = "Y" in shape(tokens)
    for before, token in zip([Token("_"), *tokens], tokens, strict=False):
        if token.text == "c" and before.symbol in ("oR" if has_year else "oRn"):
            token.symbol = "C"


def _join_fractions(tokens: list[Token]) -> list[Token]:
    """Make one token of "second half" and the like."""
    joined: list[Token] = []
    for token in tokens:
        before = joined[-1] if joined else Token("_")
        # In "first third" the second word is a fraction, though it is spelt like an ordinal.
        is_fraction = token.symbol == "F" or (token.text == "third" and before.symbol == "o")
        if is_fraction and before.symbol in "onR" and 0 != before.value <= token.value:
            which = before.value if before.value > 0 else token.value
            joined[-1] = Token("p", which, token.text, parts=token.value)
        elif token.text in ("meta", "mitad", "pol", "polowa", "polowie", "polovina", "poloviny"):
            joined.append(Token("p", 2, token.text))
        elif is_fraction:
            raise ValueError(f"it does not say which {token.text!r}")
        else:
            joined.append(token)
    return joined
