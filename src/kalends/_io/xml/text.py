"""Take a document's own words from TEI, EpiDoc or CEI markup, and count those of each kind."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Set

from lxml import etree

from ..._dates.words import word_list
from . import brackets
from .element_kinds import LEFT_OUT, TELLING, Kind, footnote_letters, kind_of, role_of, value_words
from .parsing import XML_ID, Element, has_words, outermost
from .roles import Role
from .spacing import (
    JOIN,
    LINE_END,
    PART_END,
    PART_START,
    SIGN_END,
    SIGN_START,
    SPACING,
    WORD_END,
    WORD_START,
    count_resolved_words,
    count_words,
    resolve_spacing,
)

_BREAKS_IN_WORDS = frozenset(
    ["inword", "worddiv", "hyphen", "hyphenated", "hypheninword", "nobreak"]
)
_OF_WORDS = frozenset(Role) - {
    *LEFT_OUT,
    Role.BREAK,
    Role.SUPERFLUOUS,
    Role.GAP,
    Role.SPACE,
    Role.SIGN,
}
_EDITED = ("expan", "ex", "corr", "reg")
#: TEI P4 and CEI keep the edited reading in an attribute.
_EDITED_ATTRIBUTES = {"abbr": "expan", "sic": "corr", "orig": "reg"}
_SHORT_AND_FULL = frozenset(["abbr", "expan"])
#: These may hold a few letters of a word, but beside a `w` they hold a word of their own.
_WORDS_BESIDE_WORDS = frozenset(word_list("abbr add app choice corr expan hi orig reg sic subst"))
# The Heidelberg database follows a corrected word with "#another notation#THE STONE'S LETTERS".
_OTHER_NOTATIONS = re.compile(r"#[^\s#]+#[^\s#]+")
#: How many pieces of text before an apparatus entry are searched for its lemma.
_LEMMA_REACH = 60
# The marks around what a `delSpan` strikes out.
_STRUCK_START, _STRUCK_END = "\x13", "\x14"
_STRUCK = re.compile(f"([{_STRUCK_START}{_STRUCK_END}])")
_CERTAINTIES = {"high": 0.75, "medium": 0.5, "low": 0.25}
_GLYPHS = etree.XPath("teiHeader/encodingDesc/charDecl/*[mapping]")


class Transcriber:
    """Write out the words of one document, in Leiden notation. Use each only once."""

    def __init__(
        self,
        dropped: Set[Element] = frozenset(),
        glyphs: Mapping[str, str] | None = None,
        bracketed: Set[Role] = brackets.BRACKETED,
    ) -> None:
        self.kept: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        self._dropped = dropped
        self._glyphs = glyphs or {}
        self._bracketed = bracketed
        #: The elements whose place in this text overrules their kind's role.
        self._overruled = dict.fromkeys(dropped, Role.NOTE)
        #: Each `delSpan`, with the element at which it ends.
        self._spans: dict[Element, Element] = {}
        self._span_ends: Counter[Element] = Counter()
        self._pieces: list[str] = []
        self._open_kinds: set[str] = set()
        self._in_word = False
        self._is_epidoc = False
        self._last_marked, self._last_resolved, self._last_count = "", "", 0

    def read(self, parts: list[Element]) -> str:
        """Return the text of these elements, which are kept whatever their kind."""
        for part in parts:
            self._keep(part)
        for part in outermost(parts):
            if self._dropped and not self._dropped.isdisjoint(part.iterancestors()):
                self._leave_out(part, kind_of(part))
                continue
            self._is_epidoc = part.get("type") == "edition" and _first(part, "ab") is not None
            self._overruled |= dict.fromkeys(footnote_letters(part) - set(parts), Role.NOTE)
            if spans := _deleted_spans(part):
                self._spans, self._span_ends = spans, Counter(spans.values())
            self._write(part)
            self._pieces.append(" ")
        text = "".join(self._pieces)
        text = (self._without_struck(text) if self._spans else text).strip()
        text = self._last_resolved if text == self._last_marked else resolve_spacing(text)
        return brackets.finish(_OTHER_NOTATIONS.sub("", text) if "#" in text else text)

    def count_the_rest(self, whole: Element, parts: list[Element]) -> None:
        """Count as left out whatever lies in `whole` but in none of the parts."""
        inside = set(parts)
        around = {ancestor for part in parts for ancestor in part.iterancestors()}
        waiting = [] if whole in inside else [whole]
        while waiting:
            element = waiting.pop()
            loose = [element.text or ""]
            for child in element:
                loose.append(child.tail or "")
                if child not in inside and (child in around or child.tag in ("text", "body")):
                    waiting.append(child)
                elif child not in inside:
                    self._leave_out(child, kind_of(child))
            if n_words := count_words(" ".join(loose)):
                self.left_out[kind_of(element).name] += n_words

    def _without_struck(self, marked: str) -> str:
        kept, n_open = [], 0
        for piece in _STRUCK.split(marked):
            if piece in (_STRUCK_START, _STRUCK_END):
                n_open = max(n_open + (1 if piece == _STRUCK_START else -1), 0)
            elif not n_open:
                kept.append(piece)
            elif n_words := self._count(piece):
                self.left_out["delSpan"] += n_words
        return "".join(kept)

    def _keep(self, element: Element) -> None:
        if role_of(element, kind_of(element)) in LEFT_OUT and element not in self._dropped:
            self._overruled[element] = Role.BLOCK

    def _leave_out(self, element: Element, kind: Kind) -> None:
        if n_words := len(_all_words(element).split()):
            self.left_out[kind.name] += n_words
        if self._spans:
            self._pieces += [_STRUCK_END * self._span_ends[x] for x in element.iterdescendants()]

    def _write(self, element: Element) -> None:
        kind = kind_of(element)
        role = self._overruled.get(element) or role_of(element, kind)
        if role in _OF_WORDS:
            self._write_words(element, role, kind.name)
        elif role is Role.BREAK:
            self._pieces.append(self._break(element))
        elif role in LEFT_OUT or (role is Role.SUPERFLUOUS and not self._is_epidoc):
            self._leave_out(element, kind)
            is_apart = role is Role.APART or kind.role in (Role.BLOCK, Role.APART)
            self._pieces.append(" " if is_apart else "")
            if element in self._spans:
                self._pieces.append(_STRUCK_START)
        elif role is Role.GAP:
            self._pieces.append(brackets.gap(element.attrib))
        elif role is Role.SPACE:
            self._pieces.append("" if self._in_word else " ")
        elif role is Role.SIGN and (sign := self._sign(element)) is not None:
            self._pieces.append(sign)
        else:
            self._write_words(element, role, kind.name)
        if self._spans and element in self._span_ends:
            self._pieces.append(_STRUCK_END * self._span_ends[element])

    def _write_words(self, element: Element, role: Role, name: str) -> None:
        pieces, tag, was_in_word = self._pieces, element.tag, self._in_word
        before, after = ("", "") if was_in_word else _edges(element, role)
        pieces.append(before)
        start = len(pieces)
        # Words in nested elements of one kind count once.
        counted = name not in self._open_kinds
        self._open_kinds.add(name)
        self._in_word = was_in_word or role is Role.WORD
        written = None
        if tag in _EDITED_ATTRIBUTES and (edited := element.get(_EDITED_ATTRIBUTES[tag])):
            pieces.append(edited)
            role, written = Role.CORRECTED if tag == "sic" else role, element
        elif tag in _SHORT_AND_FULL and len(element) == 1 and (full := _nested_in_full(element)):
            pieces.append(full)
        elif role is Role.CHOICE:
            written = self._write_choice(element)
        elif len(element) or "\n" in (element.text or ""):
            self._write_content(element)
        else:
            pieces.append(element.text or "")
        self._in_word = was_in_word
        text = "".join(pieces[start:])
        if counted:
            self._open_kinds.remove(name)
            # An element without a role is listed even if it is empty.
            if (n_words := self._count(text)) or role is Role.UNKNOWN:
                self.kept[name] += n_words
        if role in self._bracketed:
            pieces[start:] = [brackets.enclose(role, text)]
        if written is not None and not was_in_word:
            lead, trail = _written_edges(element, written, text)
            pieces[start - 1] += lead
            pieces.append(trail)
        pieces.append(after)

    def _write_content(self, element: Element) -> None:
        add, n_words = self._pieces.append, 0
        # Some editions put every word in an element, so the simplest of those are read in place.
        is_simple = not (self._in_word or self._overruled or self._spans)
        text = element.text
        for child in element:
            if text:
                add(self._unindented(text, child) if "\n" in text else text)
            if (
                is_simple
                and child.tag == "w"
                and not len(child)
                and TELLING.isdisjoint(child.keys())
                and (word := child.text)
            ):
                add(f"{WORD_START}{word.strip()}{WORD_END}")
                n_words += 1
            else:
                self._write(child)
            text = child.tail
        if text:
            add(self._unindented(text, None) if "\n" in text else text)
        if n_words:
            self.kept["w"] += n_words

    def _unindented(self, text: str, following: Element | None) -> str:
        """Within a word, a new line only indents the markup."""
        if self._in_word:
            return text.strip()
        if following is not None and following.tag in ("ex", "am") and text.isspace():
            return "" if following.getparent().tag == "expan" else text
        return text

    def _count(self, marked: str) -> int:
        if (inner := marked.strip(SPACING)).isalnum():
            return 1
        if inner.isprintable():
            return count_words(inner)  # It has no marks.
        marked = marked.strip()
        # A division often holds nothing but the paragraph that was counted last.
        if marked != self._last_marked:
            self._last_marked, self._last_resolved = marked, resolve_spacing(marked)
            self._last_count = count_resolved_words(self._last_resolved)
        return self._last_count

    def _break(self, element: Element) -> str:
        stated = element.get("break")
        if stated in ("no", "yes"):
            return JOIN if stated == "no" else " "
        hints = (element.get("type", "").lower(), element.get("rend", "").lower())
        if self._in_word or not _BREAKS_IN_WORDS.isdisjoint(hints):
            return JOIN
        return "" if element.tag in ("milestone", "caesura") else LINE_END

    def _sign(self, sign: Element) -> str | None:
        """Return what stands for a sign, or None if it holds letters."""
        reference, shown = sign.get("ref", ""), (sign.text or "").strip()
        name = " ".join(value_words(f"{sign.get('type', '')} {reference}"))
        if "hyphen" in name and not shown:
            return JOIN
        if "punct" in name:
            shown = ""
        elif len(sign) or _has_letters(shown):
            return None
        elif _has_letters(mapped := self._glyphs.get(reference.rpartition("#")[2], "")):
            return mapped
        if self._in_word or sign.getparent().tag in ("abbr", "expan"):
            return ""
        # Leiden notation has a use of its own for the plus sign.
        return f"{SIGN_START}{shown.replace('+', '✝')}{SIGN_END}"

    def _write_choice(self, element: Element) -> Element | None:
        """Return the scribe's own reading, if another was written in its place."""
        options = list(element)
        if element.tag == "app":
            options = element.xpath(
                "*[not(self::rdgGrp)] | (rdgGrp | rdgGrp/rdgGrp)/*[not(self::rdgGrp)]"
            )
        readings = self._readings(element, [x for x in options if x not in self._dropped])
        others = [option for option in options if option not in readings]
        # Only EpiDoc shows the written letters beside the edited ones. In an edition with few
        # brackets they would be read as words.
        written = next((other for other in others if other.tag in ("sic", "orig")), None)
        is_compared = self._is_epidoc and written is not None and element.tag == "choice"
        start = len(self._pieces)
        for reading in readings:
            if is_compared and reading.tag == "corr":
                self._overruled[reading] = Role.LETTERS
            self._write(reading)
        if is_compared and readings:
            edited = "".join(self._pieces[start:])
            self._pieces[start:] = [brackets.correction(edited, _all_words(written))]
        for other in others:
            self._leave_out(other, kind_of(other))
        return next((other for other in others if other.tag in _EDITED_ATTRIBUTES), None)

    def _readings(self, element: Element, options: list[Element]) -> list[Element]:
        """Return the children that make up the one reading an edition would print."""
        if element.tag == "subst":
            return [option for option in options if option.tag != "del"]
        if element.tag == "choice":
            # An empty correction strikes a slip out. Any other empty reading is yet to be filled.
            filled = [x for x in options if x.tag == "corr" or len(x) or has_words(x)]
            edited = [option for option in filled if option.tag in (*_EDITED, "choice")]
            return sorted(edited or filled, key=_certainty, reverse=True)[:1]
        lemmas = [option for option in options if option.tag == "lem"]
        if element.get("from") or (element.get("loc") and self._repeats_text(element, lemmas)):
            return []
        return (lemmas or [option for option in options if option.tag == "rdg"])[:1]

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
    """Return the words of a title, a name or the like, without notes, identifiers or brackets."""
    if not len(element):
        return " ".join((element.text or "").split())
    if len(element) == 1 and element[0].tag == "p" and not (element[0].keys() or len(element[0])):
        return " ".join(" ".join(element.itertext()).split())  # as most summaries are
    return Transcriber(bracketed=frozenset()).read([element])


def declared_glyphs(root: Element) -> dict[str, str]:
    """Return the letters that the header gives for each special sign, by the sign's id."""
    glyphs = {}
    for glyph in _GLYPHS(root):
        standard = glyph.xpath("mapping[starts-with(@type, 'standard') or @type = 'normalized']")
        glyphs[glyph.get(XML_ID)] = ((standard or glyph.findall("mapping"))[0].text or "").strip()
    return glyphs


def _edges(element: Element, role: Role) -> tuple[str, str]:
    if role is Role.BLOCK:
        return (LINE_END, LINE_END) if element.tag == "line" else ("\n", "\n")
    if role is Role.WORD or role is Role.PHRASE:
        part = element.get("part") if element.tag in ("w", "seg") else None
        return (
            PART_START if part in ("M", "F") else WORD_START,
            PART_END if part in ("I", "M") else WORD_END,
        )
    if element.tag in _WORDS_BESIDE_WORDS:
        before, after = element.getprevious(), element.getnext()
        return (
            WORD_START if before is not None and before.tag == "w" else "",
            WORD_END if after is not None and after.tag == "w" else "",
        )
    return "", ""


def _nested_in_full(outer: Element) -> str | None:
    """Return the expansion, if an `abbr` and an `expan` are nested and each has the whole word."""
    inner = outer[0]
    if {outer.tag, inner.tag} != _SHORT_AND_FULL or (outer.text and inner.tail) or len(inner):
        return None
    own, nested = outer.text or inner.tail or "", inner.text or ""
    short, full = (own, nested) if outer.tag == "abbr" else (nested, own)
    few, many = ("".join(filter(str.isalpha, text.casefold())) for text in (short, full))
    rest = iter(many)
    is_whole = 0 < len(few) < len(many) and few[0] == many[0] and all(x in rest for x in few)
    return full if is_whole else None


def _written_edges(element: Element, written: Element, edited: str) -> tuple[str, str]:
    """Return the spaces that only the scribe's reading shows before and after the word."""
    text = _all_words(written)
    # A new line only indents the markup, and an editor may have changed nothing but a space.
    if "\n" in text or text.strip() in ("", edited.strip()):
        return "", ""
    following = element.getnext()
    touches_word = (
        element.tail[0].isalpha()
        if element.tail
        else following is not None and following.tag in ("choice", *_SHORT_AND_FULL)
    )
    ends_line = len(written) > 0 and written[-1].tag == "lb" and not written[-1].tail
    ends_word = (
        text[-1].isspace()
        or (written.tag == "abbr" and text[-1] == ".")
        or (ends_line and not written[-1].keys())
    )
    return " " * text[0].isspace(), " " * (ends_word and touches_word)


def _deleted_spans(part: Element) -> dict[Element, Element]:
    """Return the deletions that cross other markup, each with the later element that ends it."""
    spans: dict[Element, Element] = {}
    waiting: dict[str, list[Element]] = {}
    for element in part.iter() if _first(part, "delSpan") is not None else ():
        spans |= dict.fromkeys(waiting.pop(element.get(XML_ID) or element.get("id"), []), element)
        if element.tag == "delSpan" and (end := element.get("spanTo") or element.get("to")):
            waiting.setdefault(end.lstrip("#"), []).append(element)
    return spans


def _certainty(reading: Element) -> float:
    stated = reading.get("cert", "")
    return float(stated) if re.fullmatch(r"1|[01]?\.\d+", stated) else _CERTAINTIES.get(stated, 0.5)


def _first(root: Element, tag: str) -> Element | None:
    return next(root.iter(tag), None)


def _has_letters(text: str) -> bool:
    """Tell letters, their marks, numerals and private characters from symbols and punctuation."""
    return any(unicodedata.category(character)[0] in "LMNC" for character in text)


def _all_words(element: Element) -> str:
    """Return all the text in an element, the editor's included."""
    if not len(element):
        return element.text or ""
    return str(etree.tostring(element, method="text", encoding=str, with_tail=False))


def _bare(text: str) -> str:
    """Return the words in lower case, each with a space on both sides."""
    return " " + "".join(f"{word} " for word in re.findall(r"\w+", text.casefold()))
