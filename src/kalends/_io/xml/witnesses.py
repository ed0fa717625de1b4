"""Tell a document's original from its copies."""

import re

from ..._dates.words import plain
from .parsing import Element, outermost

_ORIGINAL = re.compile(r"\b(orig\b|origina|ausfertigung|autograph)")
_COPY = re.compile(
    r"\b(cop(y|ies|ie|ia)|kopi|abschrift|afschrift|cartular|cartulaire|chartular|vidimus|transsum"
    r"|transum|inspeximus)"
)
#: A witness is called an original or a copy in the first words of its description.
_OPENING_CHARACTERS = 40


def witnesses(whole: Element) -> list[Element]:
    """Return the witnesses that a document lists. A lone manuscript is the document itself."""
    found = outermost(whole.xpath(".//listWit/witness | .//sourceDesc//msDesc"))
    alone = len(found) == 1 and found[0].tag == "msDesc" and not _COPY.search(_types(found[0]))
    return [] if alone else found


def is_original(witness: Element) -> bool:
    description = _description(witness)
    original, copy = _ORIGINAL.search(description), _COPY.search(description)
    # The first word decides between "Original, with a copy" and "Copy of the original".
    return bool(original and (not copy or original.start() < copy.start()))


def is_copy(witness: Element) -> bool:
    return bool(_COPY.search(_description(witness))) and not is_original(witness)


def _types(witness: Element) -> str:
    path = "(. | msDesc | .//objectDesc)/@*[contains(' type subtype ana n form ', name())]"
    return plain(" ".join(witness.xpath(path)))


def _description(witness: Element) -> str:
    holders = [witness, *witness.xpath(".//support | .//filiation | .//msName | msDesc/p | p")]
    openings = (holder.xpath("normalize-space()")[:_OPENING_CHARACTERS] for holder in holders)
    return " ".join([_types(witness), *map(plain, openings)])
