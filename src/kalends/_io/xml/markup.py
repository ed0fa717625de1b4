"""Tell a document's own words from what editors and archives have added, by their markup."""

import re
from functools import lru_cache
from string import ascii_lowercase

from ..._dates.words import plain, word_list
from .parsing import Element, has_words

_LEFT_OUT = frozenset(
    word_list(
        """teiHeader front back head argument note noteGrp divNote divNotes bibl biblStruct biblFull
        listBibl listApp listWit witDetail wit rdg docDate docAuthor byline fw figure figDesc desc
        pict index interp interpGrp certainty precision respons metamark am surplus titlePage
        docTitle docImprint docEdition msDesc listPerson listPlace listOrg listEvent listRelation
        spanGrp standOff facsimile castList speaker stage set chDesc abstract rubrum nota
        sealDesc"""
    )
)
#: Divisions about the document. A date in them may be the document's.
_SUMMARIES = frozenset(
    word_list(
        """abstract summary regest regestum regesto regeste kopfregest analyse resume history
        description metadata"""
    )
)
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
_DIVISIONS = frozenset(["div", *(f"div{level}" for level in range(8))])
_FOOTNOTE_NUMBER = re.compile(r"[(\[]?\d+[)\]]?|\w?\)|\*+")
#: Whether a dateline stands above the text as its heading, and so is the editor's.
HEADING_DATELINE = (
    "(starts-with(name(..), 'div') or parent::body)"
    " and not(preceding-sibling::*[self::p or self::ab or self::lg or self::l][1])"
)


@lru_cache(maxsize=4096)
def value_words(value: str) -> tuple[str, ...]:
    """Return the words of an attribute's value, however they are joined: "editorNote", "a_b"."""
    return tuple(re.findall(r"[^\W\d_]+", plain(re.sub("(?<=[a-z])(?=[A-Z])", " ", value))))


def is_division(element: Element) -> bool:
    return element.tag in _DIVISIONS


def _has_type(element: Element, types: frozenset[str], keys: tuple[str, ...]) -> bool:
    if not is_division(element) and element.tag not in ("p", "ab", "text", "group"):
        return False
    words = [word for key in keys for word in value_words(element.get(key, ""))]
    return any(word in types or word.removesuffix("s") in types for word in words)


def is_editors_comment(element: Element) -> bool:
    """Tell whether this is a division such as a commentary, a translation or a preface."""
    if element.tag in ("text", "group"):
        # A whole text of the type "note" or "commentary" may well be the document.
        return "translation" in value_words(element.get("type", ""))
    return _has_type(element, _COMMENTS, ("type", "subtype")) or _has_type(
        element, _PREFACES, ("type",)
    )


def is_later_mark(element: Element) -> bool:
    """Tell whether this is a note on the back of the document, or an archive's stamp."""
    if element.tag == "stamp":
        # In epigraphy the stamp on a brick is the inscription itself.
        return not element.xpath("parent::ab/ancestor::div[@type='edition']")
    values = [element.get(key) for key in ("type", "subtype", "rend", "place", "function")]
    if not any(values) or values[0] == "textpart":
        return False
    return bool(_LATER_MARK.search(" ".join(value_words(" ".join(filter(None, values))))))


def is_left_out(element: Element) -> bool:
    """Tell whether an element holds something other than the document's own words."""
    tag, following = element.tag, element.getnext()
    if tag in _LEFT_OUT or is_later_mark(element):
        return True
    if tag == "del":
        # EpiDoc prints words erased later, such as a disgraced emperor's name, as part of the text.
        return bool(element.get("rend") != "erasure" and element.getparent().tag != "restore")
    if tag == "supplied":
        return element.get("reason") in ("explanation", "subaudible")
    if tag == "dateline":
        return bool(element.xpath(HEADING_DATELINE))
    if tag == "seg" and element.get("rend") == "dateline":
        # This is how the editor's heading of a letter is marked where the schema has no dateline.
        return bool(element.getparent().tag == "label")
    if tag in ("ref", "seg") and "note" in element.get("type", "").lower():
        return True
    if tag == "sup" or (tag in ("hi", "ref") and "sup" in element.get("rend", "")):
        return bool(_FOOTNOTE_NUMBER.fullmatch("".join(element.itertext()).strip()))
    if tag in ("abbr", "sic") and following is not None and not element.tail:
        # TEI P4 has no <choice>, and may put the two readings side by side.
        return (tag, following.tag) in (("abbr", "expan"), ("sic", "corr"))
    if tag == "reg":
        # Perseus puts a gazetteer's entry beside a name.
        return bool(element.xpath("parent::name/placeName"))
    return is_editors_comment(element) or (
        tag != "text" and _has_type(element, _SUMMARIES, ("type", "subtype"))
    )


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
        (child.tail or "").strip()
        or (has_words(child) and not is_left_out(child) and has_own_words(child))
        for child in element
    )


def markup_name(element: Element) -> str:
    """Name an element's kind with an XPath that selects it, such as "div[@type='regest']"."""
    keys = ["type", "subtype"] if is_division(element) else ["type", "reason"]
    if element.tag in ("p", "ab", "add", "del", "seg"):
        keys += ["rend", "place"]
    values = [(key, element.get(key)) for key in keys]
    return str(element.tag) + "".join(f"[@{key}={value!r}]" for key, value in values if value)
