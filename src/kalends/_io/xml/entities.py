"""Supply the standard character entities that TEI P4 files expect from their DTD."""

import re
import unicodedata
from html.entities import html5

from ..._dates.words import word_list

# An unknown entity leaves its name between two characters that Unicode keeps for internal use.
UNKNOWN_ENTITY = re.compile("\ufdd0([^\ufdd0\ufdd1]*)\ufdd1")
_BUILT_IN = {b"amp", b"lt", b"gt", b"quot", b"apos"}
_REFERENCE = re.compile(rb"&([A-Za-z_][\w.-]*);")
PROLOG = re.compile(
    rb"(?P<start>(?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->)*+)"
    rb"(?P<doctype><!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)?",
    re.DOTALL,
)
_COMMENT_OR_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|(<!ENTITY\s+[\w.-]+\s+(?:"[^"]*"|'[^']*')\s*>)""", re.DOTALL
)
_GREEK_NAMES = word_list("a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh")


def _greek_entities() -> dict[str, str]:
    """Return ISO's Greek sets, such as &agr;. They are the only usual ones that HTML lacks."""
    letters = {name: chr(ord("α") + n) for n, name in enumerate(_GREEK_NAMES)}
    for vowel in word_list("a e ee i o u oh"):
        for suffix, marks in (("ac", "\u0301"), ("di", "\u0308"), ("dia", "\u0308\u0301")):
            letters[vowel + suffix] = unicodedata.normalize("NFC", letters[vowel] + marks)
    entities = {f"{name}gr": letter for name, letter in letters.items()}
    for name, letter in letters.items():
        letters_in_capitals = 2 if name[:2] in ("ee", "th", "ph", "kh", "ps", "oh") else 1
        capital = name[:letters_in_capitals].upper() + name[letters_in_capitals:]
        entities[f"{capital}gr"] = letter.upper()
    return entities


_STANDARD = {name[:-1]: text for name, text in html5.items() if name[-1] == ";"} | _greek_entities()


def with_declared_entities(data: bytes) -> bytes:
    """Return the file with a DOCTYPE that declares every entity in it and points to nothing."""
    prolog = PROLOG.match(data)
    names = sorted(set(_REFERENCE.findall(data)) - _BUILT_IN)
    if prolog is None or not (names or prolog["doctype"]):
        return data
    old = prolog["doctype"] or b""
    # The first declaration of a name counts, so the file's own come first.
    declarations = b"".join(_COMMENT_OR_DECLARATION.findall(old))
    declarations += b"".join(map(_declaration, names))
    # With as many lines as before, the parser's messages still name the right one.
    lines = b"\n" * (old.count(b"\n") - declarations.count(b"\n"))
    return b"%s<!DOCTYPE TEI [%s]>%s%s" % (
        prolog["start"],
        declarations,
        lines,
        data[prolog.end() :],
    )


def _declaration(name: bytes) -> bytes:
    text = _STANDARD.get(name.decode(), f"\ufdd0{name.decode()}\ufdd1")
    # The value is parsed twice, so that a character such as "<" has to be escaped twice.
    escaped = b"".join(b"&#38;#%d;" % ord(character) for character in text)
    return b'<!ENTITY %s "%s">' % (name, escaped)
