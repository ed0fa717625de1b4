"""Write what an editor has restored, expanded or corrected in the brackets of Leiden notation."""

import re
from collections.abc import Mapping
from itertools import takewhile

from .roles import Role
from .spacing import HYPHENS, SPACING

# Marks stand for the signs of loss until the text is whole. They keep those apart from the
# brackets and full stops in the source, and let neighbouring losses be merged.
_LOST_START, _LOST_END, _LOST_LETTER, _LOST_STRETCH, _ABOUT = map(chr, range(14, 19))
_SIGNS = {_LOST_START: "[", _LOST_END: "]", _LOST_LETTER: ".", _ABOUT: "ca. "}
_BRACKETS = {
    Role.RESTORED: (_LOST_START, _LOST_END),
    Role.EXPANDED: ("(", ")"),
    Role.CORRECTED: ("<", ">"),
    Role.OMITTED: ("<", ">"),
    Role.SUPERFLUOUS: ("{", "}"),
    Role.ERASED: ("[[", "]]"),
}
BRACKETED = frozenset(_BRACKETS)
# Brackets of one kind do not nest, and some editors type them inside the element as well.
_SAME_KIND = {
    Role.RESTORED: re.compile(rf"[{_LOST_START}{_LOST_END}]|(?<![\[\]])[\[\]](?![\[\]])"),
    Role.EXPANDED: re.compile(r"[()]"),
    Role.CORRECTED: re.compile(r"[<>⟨⟩]|=[^\s<>]*>"),
    Role.OMITTED: re.compile(r"[<>⟨⟩]|=[^\s<>]*>"),
    Role.SUPERFLUOUS: re.compile(r"[{}]"),
    Role.ERASED: re.compile(r"\[\[|\]\]|[⟦⟧〚〛]"),
}
_CONTENT = re.compile(rf"[\w{_LOST_LETTER}{_LOST_STRETCH}]|\.\.|--|…")
_FULL_STOP = re.compile(r"(?<![.\s])\.(?!\.)")
_NEIGHBOURS = re.compile(f"{_LOST_END}( ?){_LOST_START}")
_WORDING = re.compile(rf"(?<![{_ABOUT}\d])\w")
_TYPED_AROUND = re.compile(rf"(?<!\[)\[({_LOST_START}[^{_LOST_END}]*{_LOST_END})\](?!\])")
_GAP = rf"(?:{_LOST_LETTER}+|{_LOST_STRETCH}|{_ABOUT}\d+)"
_GAPS = re.compile(f"{_GAP}(?: ?{_GAP})*+")
_LETTER = re.compile(r"[\w\u0300-\u036f]")
# In "[vixit ca. 5]" and "[vix. annos]" the signs would pass for words and punctuation.
_NEEDS_OWN_BRACKETS = re.compile(
    rf"(?:(?<=[^\s{_LOST_START}])(?= ?{_ABOUT})|(?<=\w{_LOST_LETTER})(?= \w))( ?)"
)
_EXTENT = re.compile(r"(ca?\.? ?|about |approx\w*\.? ?)?(\d{1,9}) ?(\w*)")
_LETTER_UNITS = ("char", "letter", "lettre", "buchst", "zeichen")
#: A longer gap is written as one of unknown length.
_MOST_DOTS = 200


def enclose(role: Role, marked: str) -> str:
    """Put brackets close around the letters, and leave the spacing at both ends outside."""
    marked = _SAME_KIND[role].sub("", marked)
    letters = marked.strip(SPACING)
    start = marked.index(letters)
    if len(letters) > 1 and letters[-1] in HYPHENS and letters[-2].isalpha():
        letters = letters[:-1]
    if not _CONTENT.search(letters):
        # A supplied full stop in brackets would be read as a lost letter.
        return "" if role in (Role.EXPANDED, Role.SUPERFLUOUS) else marked
    opening, closing = _BRACKETS[role]
    within = _FULL_STOP.sub("", letters) if role is Role.RESTORED else letters
    return f"{marked[:start]}{opening}{within}{closing}{marked[start + len(letters) :]}"


def gap(attributes: Mapping[str, str]) -> str:
    """Return a dot for each lost letter, "[ca. 5]" for about so many, or "[---]"."""
    least, most = (attributes.get(key, "") for key in ("atLeast", "atMost"))
    extent = _EXTENT.fullmatch(attributes.get("quantity") or attributes.get("extent") or least)
    sign = _LOST_STRETCH
    if extent and (attributes.get("unit") or extent[3]).lower().startswith(_LETTER_UNITS):
        length = int(extent[2])
        is_rough = extent[1] or attributes.get("precision") in ("low", "medium")
        if least != most and not attributes.get("quantity"):
            length = (int(least) + int(most)) // 2 if least.isdecimal() and most.isdecimal() else 0
            is_rough = True
        if 0 < length <= _MOST_DOTS:
            sign = f"{_ABOUT}{length}" if is_rough else _LOST_LETTER * length
    return f"{_LOST_START}{sign}{_LOST_END}"


def correction(edited: str, written: str) -> str:
    """Show only the letters that differ, as in "<v=B>ixit", "pos{s}uit" and "co<n>iugi"."""
    places = [found.start() for found in _LETTER.finditer(edited)]
    new, old = "".join(_LETTER.findall(edited)), "".join(_LETTER.findall(written))
    n_first = _n_alike(new, old)
    n_last = _n_alike(new[n_first:][::-1], old[n_first:][::-1])
    places, old = places[n_first : len(new) - n_last], old[n_first : len(old) - n_last]
    if places:
        start, end = places[0], places[-1] + 1
        middle = enclose(Role.CORRECTED, edited[start:end])
        middle = middle.replace(">", f"={old.upper()}>") if old else middle
    else:
        start = end = [0, *(found.end() for found in _LETTER.finditer(edited))][n_first]
        middle = enclose(Role.SUPERFLUOUS, old)
    return edited[:start] + middle + edited[end:]


def _n_alike(first: str, second: str) -> int:
    """Count the letters with which two words begin alike. A stone has only capitals."""
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0].upper() == pair[1].upper(), pairs))


def finish(text: str) -> str:
    """Merge neighbouring losses, and write their signs. Gaps alone are no text."""
    if _LOST_START not in text:
        return text
    text = text.replace(f"{_LOST_START} ", f" {_LOST_START}")
    text = " ".join(text.replace(f" {_LOST_END}", f"{_LOST_END} ").split())
    text = _GAPS.sub(_one_gap, _NEIGHBOURS.sub(r"\1", _TYPED_AROUND.sub(r"\1", text)))
    if not _WORDING.search(text):
        return ""
    text = _NEEDS_OWN_BRACKETS.sub(rf"{_LOST_END}\1{_LOST_START}", text)
    for mark, sign in _SIGNS.items():
        text = text.replace(mark, sign)
    return text


def _one_gap(run: re.Match[str]) -> str:
    """Gaps in a row are one, whose length is as sure as the least sure of them."""
    if _LOST_STRETCH in run[0]:
        return "---"
    n_letters = run[0].count(_LOST_LETTER)
    rough = sum(map(int, re.findall(r"\d+", run[0])))
    return f"{_ABOUT}{n_letters + rough}" if rough else _LOST_LETTER * n_letters
