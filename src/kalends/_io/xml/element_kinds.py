"""Find an element's role from its name, its attributes and its surroundings."""

import re
from collections.abc import Callable
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from ..._dates.words import plain, word_list
from .parsing import Element, has_words
from .roles import ROLES, Role
from .spacing import HYPHENS

#: Divisions that sum the document up.
_SUMMARIES = frozenset(
    word_list("abstract summary regest regestum regesto regeste kopfregest analyse resume")
)
#: Divisions about the document. A date in them may be the document's.
_DESCRIPTIONS = _SUMMARIES | {"history", "description", "metadata"}
#: Divisions whose words and dates are both the editor's.
_COMMENTS = frozenset(
    word_list(
        """introduction translation commentary commentaries comment apparatus bibliography note
        footnote endnote annotation remark figure tradition witnesses commentaire
        traduction remarque bibliographie kommentar apparat anmerkung anmerkungen uebersetzung
        ubersetzung einleitung uberlieferung ueberlieferung literatur commento traduzione
        bibliografia comentario traduccion"""
    )
)
# As a subtype these name a part of the work itself, such as Livy's preface.
_PREFACES = frozenset(
    word_list(
        "preface foreword afterword acknowledgement acknowledgment vorwort contents toc index"
    )
)
_LATER_MARK = re.compile(
    r"\b(?:(?:en)?dors|(?:a ?)?tergo|docket|stamp|postmark|(?:archiv)?stempel|ruckverm|rueckverm"
    r"|archiv(?:e|al|ist)? ?(?:note|mark|number|vermerk|signatur))"
)
_STRUCK_OUT = re.compile(r"\b(del(et\w+)?\b|strike|struck|overstrike|line through|crossed|cancel)")
_WITHIN_WORD = re.compile(r"\b(su[pb]|ital|small|bold|init|drop|lig|syl|morph|char|letter\b|.*fix)")
_ON_ITS_OWN_LINE = re.compile(r"\b(left|right|cent(er|re)(ed|d)?|letterhead)\b")
_OMISSION = re.compile(r"\b(omi[ts]|om\b|forg[eo]t|err|ausgelassen|auslassung|oubli|added|corr)")
_ABBREVIATION = re.compile(r"\b(abbr|expan)")
_REMARK = re.compile(r"\b(explan|subaud|description|head|title)")
DIVISIONS = ("div", *(f"div{level}" for level in range(8)))
_FOOTNOTE_NUMBER = re.compile(r"[(\[]?\d+[)\]]?|\w?\)|\*+")
#: Whether a dateline stands above the text as its heading, and so is the editor's.
HEADING_DATELINE = (
    "(starts-with(name(..), 'div') or parent::body)"
    " and not(preceding-sibling::*[self::p or self::ab or self::lg or self::l][1])"
)
#: The attributes that can change an element's role.
TELLING = frozenset(word_list("type subtype rend place function reason evidence part"))
LEFT_OUT = (Role.NOTE, Role.APART)


class Kind(NamedTuple):
    """What all elements with one name and the same telling attributes have in common."""

    role: Role
    #: An XPath that selects them, such as "div[@type='regest']".
    name: str
    #: A commentary, a translation, a note on the back or an archive's stamp. Its dates are not
    #: the document's.
    is_later: bool
    is_summary: bool


@lru_cache(maxsize=4096)
def value_words(value: str) -> tuple[str, ...]:
    """Return the words of an attribute's value, however they are joined: "editorNote", "a_b"."""
    return tuple(re.findall(r"[^\W\d_]+", plain(re.sub("(?<=[a-z])(?=[A-Z])", " ", value))))


def kind_of(element: Element) -> Kind:
    if TELLING.isdisjoint(element.keys()):
        return _kind(element.tag)
    return _kind(element.tag, *[item for item in element.items() if item[0] in TELLING])


def role_of(element: Element, kind: Kind) -> Role:
    rule = _BY_SURROUNDINGS.get(element.tag)
    return (rule and rule(element)) or kind.role


def is_left_out(element: Element) -> bool:
    """Tell whether an element holds something other than the document's own words."""
    return role_of(element, kind_of(element)) in LEFT_OUT


@lru_cache(maxsize=4096)
def _kind(tag: str, *items: tuple[str, str]) -> Kind:
    attributes = dict(items)

    def said(*keys: str) -> str:
        return " ".join(word for key in keys for word in value_words(attributes.get(key, "")))

    def has_type(types: frozenset[str], *keys: str) -> bool:
        return any(w in types or w.removesuffix("s") in types for w in said(*keys).split())

    is_passage = tag in DIVISIONS or tag in ("p", "ab")
    if tag in ("text", "group"):
        # A whole text of the type "note" or "commentary" may well be the document.
        is_later = "translation" in said("type")
    else:
        is_later = is_passage and (
            has_type(_COMMENTS, "type", "subtype") or has_type(_PREFACES, "type")
        )
    if attributes.get("type") != "textpart" and tag != "stamp":
        is_later |= bool(_LATER_MARK.search(said("type", "subtype", "rend", "place", "function")))

    role = ROLES.get(tag, Role.UNKNOWN)
    if is_later or (is_passage and has_type(_DESCRIPTIONS, "type", "subtype")):
        role = Role.APART if role in (Role.BLOCK, Role.APART) else Role.NOTE
    elif (
        (tag in ("ref", "seg") and "note" in attributes.get("type", "").lower())
        or (tag in ("mod", "hi", "seg") and _STRUCK_OUT.search(said("type", "rend")))
        or (tag == "add" and "gloss" in said("type"))
    ):
        role = Role.NOTE
    elif tag == "seg" and _ON_ITS_OWN_LINE.search(said("type", "rend")):
        role = Role.BLOCK
    elif tag == "seg" and _WITHIN_WORD.search(said("type", "rend")):
        role = Role.LETTERS
    elif tag == "del" and attributes.get("rend") == "erasure":
        # EpiDoc prints words erased later, such as a disgraced emperor's name, as part of the text.
        role = Role.ERASED
    elif tag == "supplied":
        role = _role_of_supplied(said("reason", "type"), said("evidence"))

    keys = ["type", "subtype"] if tag in DIVISIONS else ["type", "reason"]
    keys += ["rend", "place"] if tag in ("p", "ab", "add", "del", "seg") else []
    name = tag + "".join(f"[@{key}={attributes[key]!r}]" for key in keys if attributes.get(key))
    is_summary = (is_passage or tag == "note") and has_type(_SUMMARIES, "type", "subtype")
    return Kind(role, name, is_later, is_summary)


def _role_of_supplied(reason: str, evidence: str) -> Role:
    """Without a reason it is taken for a loss, so that a conjecture never passes for evidence."""
    if _REMARK.search(reason):
        return Role.NOTE
    if "previous" in evidence:
        return Role.LETTERS  # An earlier editor still saw these letters.
    if _ABBREVIATION.search(reason):
        return Role.EXPANDED
    return Role.OMITTED if _OMISSION.search(reason) else Role.RESTORED


def _stamp(element: Element) -> Role | None:
    # In epigraphy the stamp on a brick is the inscription itself.
    return None if element.xpath("parent::ab/ancestor::div[@type='edition']") else Role.NOTE


def _deletion(element: Element) -> Role | None:
    return Role.LETTERS if element.getparent().tag == "restore" else None


def _dateline(element: Element) -> Role | None:
    return Role.APART if element.xpath(HEADING_DATELINE) else None


def _segment(element: Element) -> Role | None:
    # This is how the editor's heading of a letter is marked where the schema has no dateline.
    is_heading = element.get("rend") == "dateline" and element.getparent().tag == "label"
    return Role.APART if is_heading else None


def _superscript(element: Element) -> Role | None:
    is_raised = element.tag == "sup" or "sup" in element.get("rend", "")
    is_footnote = is_raised and _FOOTNOTE_NUMBER.fullmatch("".join(element.itertext()).strip())
    return Role.NOTE if is_footnote else None


def _first_of_two_readings(element: Element) -> Role | None:
    """TEI P4 has no `choice`, and may put the two readings side by side."""
    following = None if element.tail else element.getnext()
    pair = (element.tag, None if following is None else following.tag)
    is_pair = pair in (("abbr", "expan"), ("sic", "corr"), ("orig", "reg"))
    is_replaced = is_pair and element.getparent().tag != "choice" and has_words(following)
    return Role.NOTE if is_replaced else None


def _reference(element: Element) -> Role | None:
    # Beside a quotation it names the source.
    return Role.NOTE if element.getparent().tag == "cit" else _superscript(element)


def _metamark(element: Element) -> Role | None:
    return Role.LETTERS if (element.text or "").strip() in set(HYPHENS) else None


def _regularisation(element: Element) -> Role | None:
    # Perseus puts a gazetteer's entry beside a name.
    return Role.NOTE if element.xpath("parent::name/placeName") else None


def _index(element: Element) -> Role | None:
    # TEI's holds the editor's terms, whereas CEI's encloses the document's words.
    return Role.PHRASE if (element.text or "").strip() else None


def _damage(element: Element) -> Role | None:
    return None if element.text or len(element) else Role.GAP


def _character(element: Element) -> Role | None:
    return None if element.text or len(element) else Role.SPACE


_BY_SURROUNDINGS: dict[str, Callable[[Element], Role | None]] = {
    "stamp": _stamp,
    "del": _deletion,
    "dateline": _dateline,
    "seg": _segment,
    **dict.fromkeys(["sup", "hi"], _superscript),
    "ref": _reference,
    "metamark": _metamark,
    **dict.fromkeys(["abbr", "sic", "orig"], _first_of_two_readings),
    "reg": _regularisation,
    "index": _index,
    **dict.fromkeys(["damage", "unclear"], _damage),
    "c": _character,
}


def footnote_letters(part: Element) -> set[Element]:
    """Return CEI's `sup` elements that point to the apparatus.

    The others are letters written above the line, as in "Chv<sup>o</sup>nrat". Footnote letters
    follow a word and run through the alphabet from "a". A passage may have one at each end.
    """
    found, last = set(), -1
    for sup in part.iter("sup"):
        letter = "".join(sup.itertext()).strip()
        if len(letter) != 1 or letter not in ascii_lowercase or (sup.tail or " ")[0].isalpha():
            continue
        place = ascii_lowercase.index(letter)
        # Editions skip the letter j.
        if place in (0, last, last + 1) or (letter, last) == ("k", ascii_lowercase.index("i")):
            found.add(sup)
            last = place
    return found


def has_own_words(element: Element) -> bool:
    """Tell whether any words remain in an element once the editor's are left out."""
    if (element.text or "").strip():
        return True
    return any(
        (child.tail or "").strip() or (not is_left_out(child) and has_own_words(child))
        for child in element
    )
