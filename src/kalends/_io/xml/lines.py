"""Take the words of one line from PAGE or ALTO, with the tags that a transcriber has set on it."""

import re
from collections.abc import Mapping, Set
from itertools import pairwise

from . import brackets
from .parsing import Element
from .reading_order import in_order
from .roles import Role
from .spacing import HYPHENS, LINE_END

_TAG = re.compile(r"([\w-]+)\s*\{([^{}]*)\}")
_PROPERTY = re.compile(r"(\w+):([^;]*)")
_ESCAPE = re.compile(r"\\u(00[0-9a-fA-F]{2})")
#: The properties that hold the edited reading of a tag's letters.
_EDITED = ("expansion", "expan", "correction", "corr")
_DELETIONS = ("del", "deletion", "deleted", "strikethrough", "surplus")
_GAPS = ("gap", "blackening", "illegible")


class LineReader:
    """Read the lines of one file in their order, since a tag may go on in the next."""

    def __init__(self, root: Element, dropped: Set[Element]) -> None:
        self._dropped = dropped
        styles = root.xpath("Styles/TextStyle[contains(@FONTSTYLE, 'strikethrough')]/@ID")
        self._struck_styles = frozenset(styles)
        self._continued = ""
        self._rejoined = _rejoined_words(root)

    def read(self, line: Element) -> str:
        words = in_order(list(line.iterchildren("Word", "String", "HYP")))
        kept = [word for word in words if not (word in self._dropped or self._is_struck(word))]
        if self._is_struck(line):
            return ""
        if line.find("String") is not None:
            return _alto_text(kept, self._rejoined)
        if len(kept) < len(words) or not _main_reading(line).strip():
            return " ".join(map(self._page_text, kept))
        return self._page_text(line)

    def _is_struck(self, element: Element) -> bool:
        return (
            "strikethrough" in element.get("STYLE", "")
            or not self._struck_styles.isdisjoint(element.get("STYLEREFS", "").split())
            or any(
                x.get("strikethrough") in ("true", "1") for x in element.iterchildren("TextStyle")
            )
        )

    def _page_text(self, element: Element) -> str:
        glyphs = element.iterchildren("Glyph")
        text = _main_reading(element) or "".join(map(_main_reading, glyphs))
        if "offset:" in (custom := element.get("custom", "")):
            text = self._with_tags(text, custom)
        return text.strip().replace("\n", LINE_END)

    def _with_tags(self, text: str, custom: str) -> str:
        """Read Transkribus's tags, such as "abbrev {offset:3; length:4; expansion:nomine;}"."""
        # Its offsets are Java's, in which a character beyond the Basic Plane takes two places.
        places = [place for x in text for place in ([x, ""] if ord(x) > 0xFFFF else [x])] + [""]
        tags = [(name.lower(), _properties(written)) for name, written in _TAG.findall(custom)]
        struck, continued, self._continued = [], self._continued, ""
        for name, tag in tags:
            offset, length = tag.get("offset", ""), tag.get("length", "0")
            if not (offset.isdecimal() and length.isdecimal() and int(offset) < len(places)):
                continue
            span = slice(int(offset), int(offset) + max(int(length), 1))
            letters = "".join(places[span]) if int(length) else ""
            rest = "" if int(length) else places[span.start]
            if name in _DELETIONS or tag.get("strikethrough") == "true":
                struck += [span] * bool(letters)
                continue
            if edited := next(filter(None, map(tag.get, _EDITED)), ""):
                # Each part of a divided word has the whole word's expansion.
                if tag.get("continued") == "true":
                    is_repeated = span.start == 0 and edited == continued
                    self._continued, edited = ("", "") if is_repeated else (edited, edited)
                letters = brackets.enclose(Role.CORRECTED, edited) if name == "sic" else edited
            elif name in _GAPS:
                letters = brackets.gap({})
            elif name == "supplied":
                letters = brackets.enclose(Role.RESTORED, letters)
            else:
                continue
            places[span] = [letters + rest] + [""] * (len(places[span]) - 1)
        for span in struck:
            places[span] = [""] * len(places[span])
        return "".join(places)


def _properties(written: str) -> dict[str, str]:
    def character(escape: re.Match[str]) -> str:
        # Control characters are the reader's own marks.
        return max(chr(int(escape[1], 16)), " ")

    return {key: _ESCAPE.sub(character, value).strip() for key, value in _PROPERTY.findall(written)}


def _main_reading(element: Element) -> str:
    """Return the reading with the lowest index, or else the one with the highest confidence."""
    readings = sorted(
        element.iterchildren("TextEquiv"), key=lambda x: x.get("conf", "2"), reverse=True
    )
    for reading in in_order(readings):
        if text := reading.findtext("Unicode") or reading.findtext("PlainText"):
            return str(text)
    return ""


def _rejoined_words(root: Element) -> dict[Element, str]:
    """Respell a divided word's first half by the whole, as where "Zucker" is cut "Zuk-ker"."""
    rejoined = {}
    for first, second in pairwise(root.xpath(".//String[starts-with(@SUBS_TYPE, 'HypPart')]")):
        whole, end = first.get("SUBS_CONTENT", ""), second.get("CONTENT", "").rstrip(".,;:!?")
        if first.get("SUBS_TYPE") < second.get("SUBS_TYPE") and whole.endswith(end):
            rejoined[first] = whole.removesuffix(end)
    return rejoined


def _alto_text(words: list[Element], rejoined: Mapping[Element, str]) -> str:
    text = " ".join(rejoined.get(word) or _alto_word(word) for word in words if word.tag != "HYP")
    # Both halves of a divided word are kept, so that it is whole even across two pages.
    if words and (words[-1].tag == "HYP" or words[-1].get("SUBS_TYPE") == "HypPart1"):
        text = text.rstrip(HYPHENS) + "¬"
    return text.strip()


def _alto_word(word: Element) -> str:
    expansion = word.get("SUBS_CONTENT") if word.get("SUBS_TYPE") == "Abbreviation" else None
    return str(expansion or word.get("CONTENT", ""))
