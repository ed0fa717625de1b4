"""Take the words of a page from PAGE or ALTO, the formats of handwriting recognition and OCR."""

import re
from collections import Counter
from collections.abc import Iterable, Set

from ..._dates.words import word_list
from . import brackets
from .element_kinds import value_words
from .lines import LineReader
from .parsing import Element
from .reading_order import ReadingOrder, with_capitals_in_place
from .roles import REGIONS
from .spacing import JOIN, LINE_END, count_words, resolve_spacing

#: The format that each root element stands for.
PAGE_FORMATS = {"PcGts": "PAGE", "alto": "ALTO"}
#: Whatever lies in these is not the running text.
_APART = word_list(
    """TopMargin BottomMargin LeftMargin RightMargin AdvertRegion ChartRegion ChemRegion
    GraphicRegion ImageRegion LineDrawingRegion MapRegion MathsRegion MusicRegion NoiseRegion"""
)
# The types of regions and lines in PAGE, Transkribus and SegmOnto that are not the running text.
_NOT_THE_TEXT = re.compile(
    r"\b(page number|header|footer|catch ?word|signature mark|footnote|endnote|marginalia|margin"
    r"|numbering|running title|quire marks?|stamp|digitization|(en)?dors\w*|caption|credit"
    r"|toc entry|seal|graphic|illustration|advert\w*)\b"
)
_DROP_CAPITAL = re.compile(r"\bdrop cap|\binitial|\blettrine")
_OWN_WORD = re.compile(r"[A-Z][a-z]")
_TYPE_IN_CUSTOM = re.compile(r"structure\s*\{[^{}]*?type:\s*([^;}]+)")


class PageReader:
    """Write out the words of one page, or of one region of it."""

    def __init__(self, root: Element, dropped: Set[Element]) -> None:
        self.kept: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        self._dropped = dropped
        self._labels = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind("Tags/*")}
        self._order = ReadingOrder(root)
        self._lines = LineReader(root, dropped)

    def read(self, whole: Element, chosen: list[Element] | None) -> str:
        """Return the text of the chosen regions or lines, or of all that are running text."""
        self.kept, self.left_out = Counter(), Counter()
        wanted = set(chosen or [])
        lines: list[str] = []
        follows_capital = False
        ordered = self._order.lines(whole)
        types_of = {line: self._all_types(line) for line in ordered}
        capitals = {line for line in ordered if _DROP_CAPITAL.search(types_of[line])}
        for line in with_capitals_in_place(ordered, capitals):
            holders = [line, *line.iterancestors()]
            region = next((holder for holder in holders if holder.tag in REGIONS), line)
            kind, text = self._type(region), self._lines.read(line)
            if chosen is None:
                is_apart = any(holder.tag in _APART for holder in holders)
                keep = region is whole or not (is_apart or _NOT_THE_TEXT.search(types_of[line]))
            else:
                keep = not wanted.isdisjoint([*holders, *line.iterdescendants()])
            keep = keep and self._dropped.isdisjoint(holders)
            name = f"{region.tag} ({kind})" if kind else region.tag
            (self.kept if keep else self.left_out)[name] += count_words(text)
            if keep and text:
                # The capital of "O Lord" is a word of its own.
                lines.append(JOIN + text if follows_capital and not _OWN_WORD.match(text) else text)
                follows_capital = len(text) <= 2 and line in capitals
        return brackets.finish(join_lines(lines))

    def _all_types(self, line: Element) -> str:
        return " ".join(value_words(" ".join(map(self._type, [line, *line.iterancestors()]))))

    def _type(self, region: Element) -> str:
        if custom := _TYPE_IN_CUSTOM.search(region.get("custom", "")):
            return custom[1].strip()
        labels = [self._labels.get(name, "") for name in region.get("TAGREFS", "").split()]
        margins = [margin.tag for margin in region.iterancestors(_APART)]
        return str(region.get("type") or " ".join(labels + margins).strip())


def join_lines(lines: Iterable[str]) -> str:
    """Return lines or pages as one text, joining words that are divided between them."""
    return resolve_spacing(LINE_END.join(lines))
