"""Take a document's own words from TEI, EpiDoc or CEI markup, and count those of each kind."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set

from ..._dates.words import word_list
from .markup import footnote_letters, is_division, is_left_out, markup_name, value_words
from .parsing import XML_ID, Element, outermost
from .spacing import (
    GAP,
    JOIN,
    LINE_END,
    PART_END,
    PART_START,
    WORD_END,
    WORD_START,
    count_words,
    resolve_spacing,
)

_BLOCKS = frozenset(
    word_list(
        """p pTenor ab l lg item label cell row sp opener closer salute signed dateline postscript
        trailer addrLine s tenor head speaker stage castList text body front back zone surface
        protocol context eschatocol invocatio intitulatio inscriptio salutatio arenga publicatio
        promulgatio narratio petitio intercessio dispositio sanctio corroboratio subscriptio datatio
        apprecatio setPhrase rogatio recognitio"""
    )
)
#: Where one of these ends just as another begins, a word ends, with or without a space.
_WHOLE_WORDS = frozenset(
    word_list(
        """w persName placeName orgName geogName name forename surname addName roleName genName
        nameLink settlement region country rs testis issuer recipient date measure term title"""
    )
)
#: These may hold a part of a word.
_WITHIN_WORDS = frozenset(
    word_list("hi ex expan abbr am c g seg sup supplied unclear add del damage surplus")
)
_BREAKS = frozenset(["lb", "pb", "cb", "gb", "milestone"])
_BREAKS_IN_WORDS = frozenset(
    ["inword", "worddiv", "hyphen", "hyphenated", "hypheninword", "nobreak"]
)
_READINGS = ("expan", "ex", "corr", "reg")
#: TEI P4 and CEI keep the edited reading in an attribute.
_READING_ATTRIBUTES = {"abbr": "expan", "sic": "corr", "orig": "reg"}
# The Heidelberg database follows a corrected word with "#another notation#THE STONE'S LETTERS".
_OTHER_NOTATIONS = re.compile(r"#[^\s#]+#[^\s#]+")
#: How many pieces of text before an apparatus entry are searched for its lemma.
_LEMMA_REACH = 60


class Transcriber:
    """Write out the words of one document. Use each only once."""

    def __init__(
        self, dropped: Set[Element] = frozenset(), glyphs: Mapping[str, str] | None = None
    ) -> None:
        self.kept: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        self._dropped = dropped
        self._glyphs = glyphs or {}
        self._chosen: set[Element] = set()
        self._footnotes: set[Element] = set()
        self._pieces: list[str] = []
        self._open_kinds: set[str] = set()
        self._in_word = False

    def read(self, parts: list[Element]) -> str:
        """Return the text of these elements, which are kept whatever their kind."""
        self._chosen = set(parts)
        for part in outermost(parts):
            if self._dropped.isdisjoint(part.iterancestors()):
                self._footnotes = footnote_letters(part)
                self._write(part)
            else:
                self._leave_out(part)
            self._pieces.append(" ")
        return _OTHER_NOTATIONS.sub("", resolve_spacing("".join(self._pieces)))

    def count_the_rest(self, whole: Element, parts: list[Element]) -> None:
        """Count as left out whatever lies in `whole` but in none of the parts."""
        inside = set(parts)
        around = {ancestor for part in parts for ancestor in part.iterancestors()}
        waiting = [] if whole in inside else [whole]
        while waiting:
            element = waiting.pop()
            loose = " ".join([element.text or "", *(child.tail or "" for child in element)])
            self.left_out[markup_name(element)] += count_words(loose)
            for child in element:
                if child not in inside and (child in around or child.tag in ("text", "body")):
                    waiting.append(child)
                elif child not in inside:
                    self._leave_out(child)

    def _leave_out(self, element: Element) -> None:
        self.left_out[markup_name(element)] += count_words(_all_words(element))

    def _write(self, element: Element) -> None:
        tag = element.tag
        if element in self._dropped or (
            element not in self._chosen and (is_left_out(element) or element in self._footnotes)
        ):
            self._leave_out(element)
            self._pieces.append(" " if tag in _BLOCKS or is_division(element) else "")
        elif (mark := self._stand_in(element)) is not None:
            self._pieces.append(mark)
        else:
            self._write_content(element)

    def _write_content(self, element: Element) -> None:
        kind, start, was_in_word = markup_name(element), len(self._pieces), self._in_word
        # Words in nested elements of one kind count once.
        counted = kind not in self._open_kinds
        self._open_kinds.add(kind)
        self._in_word |= element.tag == "w"
        before, after = _edges(element)
        self._pieces.append(before)
        if edited := element.get(_READING_ATTRIBUTES.get(element.tag, "no-attribute")):
            self._pieces.append(edited)
        elif element.tag in ("choice", "app", "subst"):
            readings = self._readings(element)
            self._chosen.update(reading for reading in readings if reading.tag == "rdg")
            for child in element.xpath("*[not(self::rdgGrp)] | rdgGrp/*"):
                (self._write if child in readings else self._leave_out)(child)
        else:
            self._write_text(element.text, next(iter(element), None))
            for child in element:
                self._write(child)
                self._write_text(child.tail, child.getnext())
        self._pieces.append(after)
        self._in_word = was_in_word
        if counted:
            self._open_kinds.remove(kind)
            self.kept[kind] += count_words(resolve_spacing("".join(self._pieces[start:])))

    def _write_text(self, text: str | None, following: Element | None) -> None:
        """Write running text. Within a word, a new line only indents the markup."""
        if text and "\n" in text:
            if self._in_word:
                text = text.strip()
            elif text.isspace() and following is not None and following.tag in ("ex", "am"):
                text = "" if following.getparent().tag == "expan" else text
        self._pieces.append(text or "")

    def _stand_in(self, element: Element) -> str | None:
        """Return what stands for a break, a gap or a sign, and None for any other element."""
        tag = element.tag
        if tag in _BREAKS:
            hints = {element.get(key, "").lower() for key in ("type", "rend")}
            in_word = self._in_word or not _BREAKS_IN_WORDS.isdisjoint(hints)
            usual = "" if tag == "milestone" else LINE_END
            return {"no": JOIN, "yes": " "}.get(element.get("break", "no" * in_word), usual)
        if tag == "gap":
            return GAP
        if tag == "space":
            return "" if self._in_word else " "
        return self._sign(element) if tag == "g" else None

    def _sign(self, sign: Element) -> str | None:
        name = " ".join(value_words(f"{sign.get('type', '')} {sign.get('ref', '')}"))
        if "hyphen" in name and not (sign.text or "").strip():
            return JOIN
        if "punct" in name:
            return "" if self._in_word else " "
        if sign.text or len(sign):
            return None
        in_word = self._in_word or sign.getparent().tag in ("abbr", "expan")
        # A sign that stands for no letter, such as a leaf or a cross, divides words.
        return self._glyphs.get(sign.get("ref", "").rpartition("#")[2], "" if in_word else " ")

    def _readings(self, element: Element) -> list[Element]:
        """Return the children that make up the one reading an edition would print."""
        if element.tag == "subst":
            return [child for child in element if child.tag != "del"]
        options = [child for child in element if child not in self._dropped]
        if element.tag == "choice":
            return ([child for child in options if child.tag in _READINGS] or options)[:1]
        lemmas = [lem for lem in element.xpath("lem | rdgGrp/lem") if lem not in self._dropped]
        if element.get("from") or (element.get("loc") and self._repeats_text(element, lemmas)):
            return []
        return list(lemmas or element.xpath("rdg | rdgGrp/rdg"))[:1]

    def _repeats_text(self, entry: Element, lemmas: list[Element]) -> bool:
        """Tell whether an entry that names a location only quotes words that stand beside it."""
        if not lemmas:
            return True
        lemma = _bare(_all_words(lemmas[0]))
        before = _bare(resolve_spacing("".join(self._pieces[-_LEMMA_REACH:])))
        after = _bare(entry.tail or "")
        following = entry.getnext()
        ends_line = after.isspace() and (following is None or following.tag in ("app", "lb"))
        return before.endswith(lemma) or after.startswith(lemma) or (ends_line and lemma in before)


def own_words(element: Element) -> str:
    """Return the words of a title, a name or the like, without any notes or identifiers."""
    return " ".join(Transcriber(set(element.iterdescendants("idno"))).read([element]).split())


def declared_glyphs(root: Element) -> dict[str, str]:
    """Return the letters that the header gives for each special sign, by the sign's id."""
    glyphs = {}
    for glyph in root.xpath("teiHeader/encodingDesc/charDecl/*[mapping]"):
        standard = glyph.xpath("mapping[starts-with(@type, 'standard') or @type = 'normalized']")
        glyphs[glyph.get(XML_ID)] = ((standard or glyph.findall("mapping"))[0].text or "").strip()
    return glyphs


def _edges(element: Element) -> tuple[str, str]:
    if element.tag in _BLOCKS or is_division(element):
        return " ", " "
    if element.tag == "line":
        return LINE_END, LINE_END
    if element.tag not in _WHOLE_WORDS:
        return "", ""
    part = element.get("part") if element.tag == "w" else None
    return (
        PART_START if part in ("M", "F") else WORD_START,
        PART_END if part in ("I", "M") else WORD_END,
    )


def _all_words(element: Element) -> str:
    """Return all the text in an element, the editor's included."""

    def pieces(parent: Element) -> Iterable[str]:
        yield parent.text or ""
        for child in parent:
            edge = "" if child.tag in _WITHIN_WORDS else " "
            yield from (edge, "".join(pieces(child)), edge, child.tail or "")

    return "".join(pieces(element))


def _bare(text: str) -> str:
    """Return the words in lower case, each with a space on both sides."""
    return " " + "".join(f"{word} " for word in re.findall(r"\w+", text.casefold()))
