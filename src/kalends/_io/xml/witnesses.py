"""Tell a document's original from its copies."""

import re

from lxml import etree

from ..._dates.words import plain
from .parsing import Element, outermost
from .search import Scope, Search

_ORIGINAL = re.compile(r"\b(orig\b|origina|ausfertigung|autograph)")
_COPY = re.compile(
    r"\b(cop(y|ies|ie|ia)|kopi|abschr|afschrift|cartular|cartulaire|chartular|vidimus|transsum"
    r"|transum|transcript\b|inspeximus|apograph|auszug)"
)
#: A witness is called an original or a copy in the first words of its description.
_OPENING = etree.XPath("substring(normalize-space(), 1, 40)")
_WITNESSES = Search(".//listWit/witness", ".//msDesc[ancestor::sourceDesc]")
_TYPED = Search(". | msDesc", ".//objectDesc", ".//origDate[parent::origin]")
_TYPES = ("type", "subtype", "ana", "n", "form")
# One of the type "original" describes the witness's source, and not the witness.
_FILIATION = Search(".//filiation[not(starts-with(@type, 'orig'))]")
_PARTS_OF_DESCRIPTION = Search(".//support[not(objectType)]", ".//msName", "p")
_DESCRIPTIONS = Search(".", ".//support", ".//msName", "msDesc/p | p")


def witnesses(whole: Scope) -> list[Scope]:
    """Return the witnesses that a document lists. A lone manuscript is the document itself."""
    elements = _WITNESSES(whole)
    found = list(map(Scope, outermost(elements)))
    if len(elements) == 1 and elements[0].tag == "msDesc":
        said = _FILIATION(found[0]) + _PARTS_OF_DESCRIPTION(found[0])
        return found if _standing(found[0], said) == "copy" else []
    return found


def is_original(witness: Scope) -> bool:
    return _standing(witness, _FILIATION(witness) + _DESCRIPTIONS(witness)) == "original"


def is_copy(witness: Scope) -> bool:
    return _standing(witness, _FILIATION(witness) + _DESCRIPTIONS(witness)) == "copy"


def _standing(witness: Scope, holders: list[Element]) -> str:
    types = [value for each in _TYPED(witness) for key, value in each.items() if key in _TYPES]
    if not (description := plain(" ".join([*types, *map(_OPENING, holders)]))):
        return ""
    original, copy = _ORIGINAL.search(description), _COPY.search(description)
    # The first word decides between "Original, with a copy" and "Copy of the original".
    if original and (not copy or original.start() < copy.start()):
        return "original"
    return "copy" if copy else ""
