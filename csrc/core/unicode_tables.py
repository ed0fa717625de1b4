"""Write the tokeniser's tables from Python's Unicode database: python unicode_tables.py FOLDER"""

import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

# In the order of kl_kind in unicode.h.
SEPARATOR, LETTER, DIGIT, MARK, IDEOGRAPH, SILENT, ORDINAL = range(7)
BRACKETS = "()[]{}<>⟨⟩\u2329\u232a\u3008\u3009⟦⟧⟪⟫〚〛⌈⌉⌊⌋⌜⌝⌞⌟⸢⸣⸤⸥"
STRUCK_BRACKETS = "≮≯\u0338"  # they decompose into a bracket and the stroke
INSIDE_WORDS = "\u0640\u05f3\u05f4\u034f"  # tatweel, geresh, gershayim, grapheme joiner
ORDINAL_SIGNS = "°ºªᵒᵃ"
OPERATORS = "<>≮≯!#%&*-/@\\‰"  # which would otherwise count as brackets or punctuation
ZERO_WIDTH_SPACE = "\u200b"
PICTOGRAPHS = range(0x1F000, 0x1FC00)
HANGUL_FOLLOWERS = [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]
PAGE = 128  # KL_PAGE
# Planes 4 to 13, 15 and 16 are unassigned or private: letters, like a page in plane 4.
ASSIGNED_PLANES = (0, 1, 2, 3, 14)
LONGEST_DECOMPOSITION = 4  # KL_LONGEST_DECOMPOSITION

# In the order of kl_role in typography.h.
NO_ROLE, SPACE, LINE_END, BAR, HYPHEN, SOFT_HYPHEN, APOSTROPHE, ET_SIGN, GREEK_LETTER = range(9)
ET_SIGNS = "&\ufe60\uff06⁊⹒🙰🙱🙲🙳🙴🙵"
SIGNS = {
    SPACE: "\t",
    LINE_END: "\n\v\f\r\x85\u2028\u2029",
    BAR: "|¦‖",
    # Transcribers type the equals sign for a double hyphen. Dashes stand between words.
    HYPHEN: "-\u2010\u2011\u2027\u2043\u2212\u058a\u2e17\u2e40\u2e5d\ufe63\uff0d=",
    # Programs for text recognition write the not sign.
    SOFT_HYPHEN: "\u00ad¬",
    # Unicode counts the first two as letters. The others are the Greek koronis and psili.
    APOSTROPHE: "\u02bc\u02bd\u1fbd\u1fbf",
    ET_SIGN: ET_SIGNS,
}
ROLES = {char: role for role, chars in SIGNS.items() for char in chars}
# In other scripts, such as Hangul and Thai, a compatibility form is more than a letter's shape.
FOLDED_SCRIPTS = ("LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "HEBREW", "ARABIC")
POINTED_SCRIPTS = ("HEBREW", "ARABIC", "SYRIAC")
# Madda and hamza are part of a letter, and are written in unpointed texts too.
ARABIC_LETTER_PARTS = "\u0653\u0654\u0655\u065f"
# The spacing iota subscript, and the Quran's small waw and yeh. Unicode counts them as letters.
SPACING_POINTS = "\u037a\u06e5\u06e6"
# Latin ligatures and letter forms that have no decomposition, but whose names spell them.
NAMED_FORM = re.compile(
    "LATIN (SMALL|CAPITAL) (?:LETTER|LIGATURE) "
    "(?:(AA|AE|AO|AU|AV|AY|OE|OO|UE|VY)|INSULAR ([A-Z])|(R) ROTUNDA)"
)
# Variants that Unicode's data do not relate to their plain letters.
UNLISTED_FORMS = dict.fromkeys(ET_SIGNS, "et") | {
    "⹒": "Et",
    "ϗ": "και",
    "Ϗ": "Και",
    "\u03c2": "\u03c3",  # final sigma
    "\u05f0": "\u05d5\u05d5",  # the three Yiddish ligatures
    "\u05f1": "\u05d5\u05d9",
    "\u05f2": "\u05d9\u05d9",
    "\u0671": "\u0627",  # alef wasla, which is alef in an unpointed text
}

Record = tuple[object, ...]


def kind_of(char: str) -> int:
    category, name = unicodedata.category(char), unicodedata.name(char, "")
    if char in ORDINAL_SIGNS:
        return ORDINAL
    if char in BRACKETS + STRUCK_BRACKETS + INSIDE_WORDS or "VARIATION SELECTOR" in name:
        return SILENT
    if category == "Cf":
        return SEPARATOR if char == ZERO_WIDTH_SPACE else SILENT
    if category == "Lo" and name.startswith(("CJK", "HIRAGANA")):
        return IDEOGRAPH
    # Private characters are medievalists' letters; unassigned ones are mostly letters to come.
    if category == "Co" or (category == "Cn" and ord(char) not in PICTOGRAPHS):
        return LETTER
    return {"L": LETTER, "M": MARK, "N": DIGIT}.get(category[0], SEPARATOR)


@cache
def canonical_pairs() -> dict[int, tuple[int, int]]:
    pairs = {}
    for code in range(0x30000):
        parts = unicodedata.decomposition(chr(code)).split()
        if parts and not parts[0].startswith("<"):
            pairs[code] = (int(parts[0], 16), int(parts[1], 16) if len(parts) > 1 else 0)
    return pairs


def composing_pairs() -> dict[int, tuple[int, int]]:
    pairs = canonical_pairs().items()
    return {code: pair for code, pair in pairs if unicodedata.is_normalized("NFC", chr(code))}


@cache
def followers() -> set[int]:
    """The characters that can compose with the one before them."""
    return {second for _, second in composing_pairs().values()} | set(HANGUL_FOLLOWERS)


def is_unsettled(char: str) -> bool:
    return (
        unicodedata.combining(char) > 0
        or ord(char) in followers()
        or not unicodedata.is_normalized("NFC", char)
        or "\u0323" in unicodedata.normalize("NFD", char)
    )


def script_of(char: str) -> str:
    return unicodedata.name(char, "").partition(" ")[0]


def is_vowel_point(char: str) -> bool:
    pointing = unicodedata.category(char) == "Mn" and script_of(char) in POINTED_SCRIPTS
    return char in SPACING_POINTS or (pointing and char not in ARABIC_LETTER_PARTS)


def simpler_form(char: str) -> str:
    """One step towards the plain letters that a character stands for, or the character itself."""
    name = unicodedata.name(char, "")
    if char in UNLISTED_FORMS:
        return UNLISTED_FORMS[char]
    if is_vowel_point(char):
        return ""
    if named := NAMED_FORM.fullmatch(name):
        letters = named[2] or named[3] or named[4]
        return letters.lower() if named[1] == "SMALL" else letters
    if raised := re.fullmatch("COMBINING (LATIN|CYRILLIC) (?:SMALL )?LETTER (.+)", name):
        try:
            return unicodedata.lookup(f"{raised[1]} SMALL LETTER {raised[2]}")
        except KeyError:  # It has no counterpart on the line.
            return char
    if not unicodedata.decomposition(char) or kind_of(char) not in (LETTER, ORDINAL):
        return char
    # The isolated form of an Arabic point decomposes into a space or a tatweel, and the point.
    parts = unicodedata.normalize("NFKD", char).lstrip(" \u0640")
    if script_of(parts[0]) not in FOLDED_SCRIPTS or {*map(kind_of, parts)} - {LETTER, MARK}:
        return char
    return parts[0] if script_of(parts[0]) == "GREEK" else parts


def plain_form(char: str) -> str:
    simpler = simpler_form(char)
    return char if simpler == char else "".join(map(plain_form, simpler))


def describe_glyph(code: int) -> Record:
    """A kl_glyph."""
    char = chr(code)
    kind, role = kind_of(char), ROLES.get(char, NO_ROLE)
    decomposed = plain_form(char)
    plain = unicodedata.normalize("NFC", decomposed)
    variant = plain != unicodedata.normalize("NFC", char)
    if role == APOSTROPHE:
        kind = SEPARATOR
    elif unicodedata.category(char) == "Zs":
        role = SPACE
    elif not plain:
        kind = MARK
    elif kind == LETTER and script_of(plain[-1]) == "GREEK":
        role = GREEK_LETTER
    letters = [*map(ord, plain)] if variant else []
    # The tokeniser's buffers have room for no more.
    assert not variant or len(decomposed) <= min(LONGEST_DECOMPOSITION, 2 * len(char.encode()))

    # A variant of an ASCII letter is not simple, because it may be part of a Roman numeral.
    simple = kind == LETTER and len(plain) == 1 and not (variant and plain.isascii())
    simple = simple and not is_unsettled(plain)
    offsets = [ord(each[0]) - code if simple else 0 for each in (plain, plain.lower())]
    return kind, role, int(variant), len(letters), tuple(letters or [0]), int(simple), *offsets


def is_symbol(char: str) -> bool:
    pictured = unicodedata.category(char)[0] == "S" or ord(char) in PICTOGRAPHS
    return char in OPERATORS or (pictured and kind_of(char) == SEPARATOR)


def describe_character(code: int) -> Record:
    """A kl_character."""
    char = chr(code)
    return (
        kind_of(char),
        unicodedata.combining(char),
        int(is_unsettled(char)),
        int(code in canonical_pairs()),
        int(is_symbol(char)),
        ord(char.lower()[0]) - code,
    )


def array(declaration: str, items: Sequence[object]) -> str:
    body = ",".join(map(str, items)).replace("(", "\n{").replace(")", "}")
    return f"const {declaration} = {{{body}}};\n"


def paged_table(name: str, describe: Callable[[int], Record]) -> str:
    """The distinct records, the distinct pages of their numbers, and each stretch's page."""
    records: dict[Record, int] = {}
    pages: dict[tuple[int, ...], int] = {}
    page_of: list[int] = []
    for first in range(0, sys.maxunicode + 1, PAGE):
        if first >> 16 in ASSIGNED_PLANES or first == 4 << 16:
            described = map(describe, range(first, first + PAGE))
            page = tuple(records.setdefault(record, len(records)) for record in described)
            page_of.append(pages.setdefault(page, len(pages)))
        else:
            page_of.append(page_of[(4 << 16) // PAGE])
    return (
        array(f"{name} {name}s[]", list(records))
        + array(f"uint16_t {name}_pages[][{PAGE}]", list(pages))
        + array(f"uint16_t {name}_page_of[]", page_of)
    )


def unicode_header() -> str:
    decompositions = [(code, *pair) for code, pair in canonical_pairs().items()]
    compositions = sorted((*pair, code) for code, pair in composing_pairs().items())
    return (
        f'#define KL_UNICODE_VERSION "{unicodedata.unidata_version}"\n'
        + paged_table("kl_character", describe_character)
        + array("uint32_t kl_decompositions[][3]", decompositions)
        + array("uint32_t kl_compositions[][3]", compositions)
    )


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "unicode_tables.h").write_text(unicode_header(), encoding="ascii")
    glyphs = paged_table("kl_glyph", describe_glyph)
    (folder / "typography_tables.h").write_text(glyphs, encoding="ascii")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
