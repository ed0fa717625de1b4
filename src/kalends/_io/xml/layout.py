"""Take the words of a page from PAGE or ALTO, the formats of handwriting recognition and OCR."""

import re
from collections import Counter
from collections.abc import Iterable, Set

from .markup import value_words
from .parsing import Element
from .spacing import HYPHENS, LINE_END, count_words, resolve_spacing

#: The format that each root element stands for.
PAGE_FORMATS = {"PcGts": "PAGE", "alto": "ALTO"}
_REGIONS = ("TextRegion", "TextBlock", "TableCell")
_MARGINS = ("TopMargin", "BottomMargin", "LeftMargin", "RightMargin")
# The region types of PAGE, Transkribus and SegmOnto that are not the running text.
_NOT_THE_TEXT = re.compile(
    r"\b(page number|header|footer|catch ?word|signature mark|footnote|endnote|marginalia|margin"
    r"|numbering|running title|quire marks?|stamp|digitization|(en)?dors\w*)\b"
)
_TYPE_IN_CUSTOM = re.compile(r"structure\s*\{[^{}]*?type:\s*([^;}]+)")


class PageReader:
    """Write out the words of one page, or of one region of it."""

    def __init__(self, root: Element, dropped: Set[Element]) -> None:
        self.kept: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        self._dropped = dropped
        self._labels = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind("Tags/*")}
        self._order = {name: n for n, name in enumerate(_reading_order(root))}

    def read(self, whole: Element, chosen: list[Element] | None) -> str:
        """Return the text of the chosen regions or lines, or of all that are running text."""
        self.kept, self.left_out = Counter(), Counter()
        wanted = set(chosen or [])
        lines = []
        for line in sorted(_lines(whole), key=self._position):
            holders = [line, *line.iterancestors()]
            region = next((holder for holder in holders if holder.tag in _REGIONS), line)
            kind, text = self._type(region), _line_text(line, self._dropped)
            if chosen is None:
                keep = region is whole or not _NOT_THE_TEXT.search(" ".join(value_words(kind)))
            else:
                keep = not wanted.isdisjoint([*holders, *line.iterdescendants()])
            keep = keep and self._dropped.isdisjoint(holders)
            name = f"{region.tag} ({kind})" if kind else region.tag
            (self.kept if keep else self.left_out)[name] += count_words(text)
            lines += [text] * keep
        return join_lines(lines)

    def _type(self, region: Element) -> str:
        if custom := _TYPE_IN_CUSTOM.search(region.get("custom", "")):
            return custom[1].strip()
        labels = [self._labels.get(name, "") for name in region.get("TAGREFS", "").split()]
        margins = [margin.tag for margin in region.iterancestors(*_MARGINS)]
        return str(region.get("type") or " ".join(labels + margins).strip())

    def _position(self, line: Element) -> int:
        """Return the place of a line's region in the reading order. Unlisted ones come last."""
        names = (holder.get("id") or holder.get("ID") for holder in [line, *line.iterancestors()])
        return next((self._order[name] for name in names if name in self._order), len(self._order))


def join_lines(lines: Iterable[str]) -> str:
    """Return lines or pages as one text, joining words that are divided between them."""
    return resolve_spacing(LINE_END.join(lines))


def _reading_order(root: Element) -> list[str]:
    def names(group: Element) -> Iterable[str]:
        for entry in sorted(group, key=_index):
            yield from filter(None, [entry.get("regionRef"), *entry.get("REF", "").split()])
            yield from names(entry)

    groups = root.xpath("Page/ReadingOrder | ReadingOrder[1]")
    return [name for group in groups for name in names(group)]


def _index(element: Element) -> int:
    index = element.get("index", "")
    return int(index) if index.isdecimal() else 0


def _lines(whole: Element) -> list[Element]:
    """Return the lines, and the regions that have their text only as a whole."""
    return list(
        whole.xpath(
            "descendant-or-self::*[self::TextLine or (self::TextRegion and not("
            ".//TextLine//Unicode[normalize-space()] or TextRegion))]"
        )
    )


def _line_text(line: Element, dropped: Set[Element]) -> str:
    words = [word for word in line.iterchildren("Word", "String", "HYP") if word not in dropped]
    if line.find("String") is not None:
        return _alto_text(words)
    if len(words) < len(line.findall("Word")) or not _page_text(line):
        return " ".join(map(_page_text, words))
    return _page_text(line)


def _page_text(element: Element) -> str:
    """Return the main reading of a PAGE element, which is the one with the lowest index."""
    readings = sorted(element.iterchildren("TextEquiv"), key=_index)
    text = readings[0].findtext("Unicode") or readings[0].findtext("PlainText") if readings else ""
    return (text or "").strip().replace("\n", LINE_END)


def _alto_text(words: list[Element]) -> str:
    text = " ".join(word.get("CONTENT", "") for word in words if word.tag != "HYP")
    # Both halves of a divided word are kept, so that it is whole even across two pages.
    if words and (words[-1].tag == "HYP" or words[-1].get("SUBS_TYPE") == "HypPart1"):
        text = text.rstrip(HYPHENS) + "¬"
    return text.strip()
