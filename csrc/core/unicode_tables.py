"""Write unicode_tables.h from Python's Unicode database: python unicode_tables.py FOLDER"""

import sys
import unicodedata
from pathlib import Path

# In the order of kl_kind in unicode.h.
SEPARATOR, LETTER, DIGIT, MARK, IDEOGRAPH, SILENT, ORDINAL = range(7)
BRACKETS = "()[]{}<>⟨⟩\u2329\u232a\u3008\u3009⟦⟧⟪⟫〚〛⌈⌉⌊⌋⌜⌝⌞⌟⸢⸣⸤⸥"
STRUCK_BRACKETS = "≮≯\u0338"  # they decompose into a bracket and the stroke
INSIDE_WORDS = "\u0640\u05f3\u05f4\u034f"  # tatweel, geresh, gershayim, grapheme joiner
ORDINAL_SIGNS = "°ºªᵒᵃ"
ZERO_WIDTH_SPACE = "\u200b"
PICTOGRAPHS = range(0x1F000, 0x1FC00)
HANGUL_FOLLOWERS = [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]
PAGE = 128  # KL_PAGE
# Planes 4 to 13, 15 and 16 are unassigned or private: letters, like a page in plane 4.
ASSIGNED_PLANES = (0, 1, 2, 3, 14)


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


def canonical_pairs() -> dict[int, tuple[int, int]]:
    pairs = {}
    for code in range(0x30000):
        parts = unicodedata.decomposition(chr(code)).split()
        if parts and not parts[0].startswith("<"):
            pairs[code] = (int(parts[0], 16), int(parts[1], 16) if len(parts) > 1 else 0)
    return pairs


def array(declaration: str, items: list[object]) -> str:
    body = ",".join(map(str, items)).replace("(", "\n{").replace(")", "}")
    return f"const {declaration} = {{{body}}};\n"


def header() -> str:
    pairs = canonical_pairs()
    composed = {c: p for c, p in pairs.items() if unicodedata.is_normalized("NFC", chr(c))}
    followers = {second for _, second in composed.values()} | set(HANGUL_FOLLOWERS)

    def describe(code: int) -> tuple[int, ...]:
        char = chr(code)
        combining = unicodedata.combining(char)
        unsettled = (
            combining > 0
            or code in followers
            or not unicodedata.is_normalized("NFC", char)
            or "\u0323" in unicodedata.normalize("NFD", char)
        )
        return (
            kind_of(char),
            combining,
            int(unsettled),
            int(code in pairs),
            ord(char.lower()[0]) - code,
        )

    records: dict[tuple[int, ...], int] = {}
    pages: dict[tuple[int, ...], int] = {}
    page_of = []
    for first in range(0, sys.maxunicode + 1, PAGE):
        if first >> 16 in ASSIGNED_PLANES or first == 4 << 16:
            described = map(describe, range(first, first + PAGE))
            page = tuple(records.setdefault(record, len(records)) for record in described)
        else:
            page = list(pages)[page_of[(4 << 16) // PAGE]]
        page_of.append(pages.setdefault(page, len(pages)))
    return "".join(
        [
            f'#define KL_UNICODE_VERSION "{unicodedata.unidata_version}"\n',
            array("kl_character kl_characters[]", list(records)),
            array(f"uint16_t kl_pages[][{PAGE}]", list(pages)),
            array("uint16_t kl_page_of[]", list(page_of)),
            array("uint32_t kl_decompositions[][3]", [(c, *p) for c, p in pairs.items()]),
            array("uint32_t kl_compositions[][3]", sorted((*p, c) for c, p in composed.items())),
        ]
    )


def write(folder: Path) -> None:
    target = folder / "unicode_tables.h"
    folder.mkdir(parents=True, exist_ok=True)
    target.write_text(header(), encoding="ascii")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
