"""Tell a document's original from its copies."""

import re

from ..._dates.words import plain
from .parsing import Element, outermost
from .search import Search

_ORIGINAL = re.compile(r"\b(orig\b|origina|ausfertigung|autograph)")
_COPY = re.compile(
    r"\b(cop(y|ies|ie|ia)|kopi|abschr|afschrift|cartular|cartulaire|chartular|vidimus|transsum"
    r"|transum|transcript\b|inspeximus|apograph|auszug)"
)
#: A witness is called an original or a copy in the first words of its description.
_OPENING_CHARACTERS = 40
_WITNESSES = Search(".//listWit/witness", ".//msDesc[ancestor::sourceDesc]")
_TYPES = Search(
    "(. | msDesc)/@*[contains(' type subtype ana n form ', name())]",
    ".//objectDesc/@*[contains(' type subtype ana n form ', name())]",
    ".//origin/origDate/@type",
)
# One of the type "original" describes the witness's source, and not the witness.
_FILIATION = Search(".//filiation[not(starts-with(@type, 'orig'))]")
_DESCRIPTIONS = Search(".", ".//support", ".//msName", "msDesc/p | p")


def witnesses(whole: Element) -> list[Element]:
    """Return the witnesses that a document lists. A lone manuscript is the document itself."""
    found = _WITNESSES(whole)
    if len(found) == 1 and found[0].tag == "msDesc":
        return found if _standing(found[0], _FILIATION(found[0])) == "copy" else []
    return outermost(found)


def is_original(witness: Element) -> bool:
    return _standing(witness, _FILIATION(witness) + _DESCRIPTIONS(witness)) == "original"


def is_copy(witness: Element) -> bool:
    return _standing(witness, _FILIATION(witness) + _DESCRIPTIONS(witness)) == "copy"


def _standing(witness: Element, holders: list[Element]) -> str:
    openings = (holder.xpath("normalize-space()")[:_OPENING_CHARACTERS] for holder in holders)
    description = plain(" ".join([*_TYPES(witness), *openings]))
    original, copy = _ORIGINAL.search(description), _COPY.search(description)
    # The first word decides between "Original, with a copy" and "Copy of the original".
    if original and (not copy or original.start() < copy.start()):
        return "original"
    return "copy" if copy else ""
