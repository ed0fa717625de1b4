"""Make columns of what TEI, EpiDoc and CEI usually say of a document."""

import re
from collections.abc import Iterable

from lxml import etree

from .element_kinds import DIVISIONS, kind_of
from .entities import UNKNOWN_ENTITY
from .parsing import XML_ID, XML_LANG, Element
from .search import Scope, Search, searches
from .text import own_words
from .witnesses import is_original

_NAME = "*[self::persName or self::orgName or self::name or self::rs]"
_PLACE = "*[self::placeName or self::settlement]"
_SENT = "teiHeader//correspAction[@type='sent']"
_FOUND = "teiHeader//provenance[@type='found']"
_TITLE = "teiHeader/fileDesc/titleStmt/title"
_TOWN = (
    "placeName[not(contains(@type, 'egion') or contains(@type, 'rovinc')"
    " or contains(@type, 'ountry'))][normalize-space()][1]"
)
_OF_ISSUE = " or ".join(
    f"@{key}='{name}'" for key in ("type", "subtype") for name in ("ausstellungsort", "place")
)
# What stands where a place is not known, or is given elsewhere in the header.
_NO_PLACE = re.compile(
    r"\W*+(?:(?:as|at|the|same|near|see|wie|probably|presumably|possibly|perhaps|fundort"
    r"|find.?(?:spot|place)|place of (?:discovery|finding)|lieu de d[eé]couverte"
    r"|luogo di (?:ritrova|rinveni)mento"
    r"|unknown|uncertain|not (?:known|recorded)|unbekannt|inconnue?|ignot[oa]|sconosciut[oa]"
    r"|[so]\. ?[lo])\b\W*+)++",
    re.IGNORECASE,
)

# Each column takes the first of its places that has words. These start at the whole document.
_OF_DOCUMENT = {
    "title": searches(
        f"{_TITLE}[@type='main' or @level='a'][1]",
        f"{_TITLE}[1]",
        "(. | front | body | body/*[1])/head[1]",
    ),
    "author": searches(
        f"{_SENT}/{_NAME}",
        ".//chDesc//issuer",
        "teiHeader/fileDesc/titleStmt/author[not(persName)]"
        " | teiHeader/fileDesc/titleStmt/author/persName[1]",
        "teiHeader//msItem/author",
        ".//docAuthor[parent::front or parent::body or not(ancestor::front or ancestor::back)]",
    ),
    "recipient": searches(
        f"teiHeader//correspAction[@type='received']/{_NAME}", ".//chDesc//recipient"
    ),
    "type": searches(
        "teiHeader//keywords[parent::textClass]//term",
        ".//chDesc/class",
        "teiHeader//objectType",
        "(self::text | self::div | text)/@type",
    ),
}
_PLACES = searches(
    f"teiHeader//origPlace/{_TOWN}",
    "teiHeader//origPlace//settlement",
    f"teiHeader//origPlace[not({_TOWN})]",
    "teiHeader//origin//settlement",
    "teiHeader//origin/placeName",
    f"{_SENT}/{_PLACE}",
    f"teiHeader//creation//{_PLACE}",
    ".//chDesc/issued/placeName",
    "(. | front | text/front | body | opener)/*[self::dateline or self::docDate]/placeName",
    f"(front | text/front)/*[{_OF_ISSUE}]",
    f"{_FOUND}//placeName[@type='ancientFindspot'][normalize-space()][1]",
    f"{_FOUND}//{_TOWN}",
    f"{_FOUND}//settlement",
)
_SUMMARIES = searches(".//chDesc/abstract", "teiHeader//abstract", "teiHeader//msContents/summary")
_ARGUMENT = searches("(. | front | text/front | body | text/body)/argument")
# These start at the original, where several witnesses are listed.
_OF_SOURCE = {
    "repository": searches(
        ".//msIdentifier/repository", ".//msIdentifier/institution", ".//witnessOrig//arch"
    ),
    "shelfmark": searches(
        ".//msIdentifier[not(ancestor::msPart or ancestor::msFrag)]/idno[1]",
        ".//msIdentifier/idno[1]",
        ".//witnessOrig/archIdentifier/idno",
        "body/idno",
    ),
    "material": searches(
        (".//support//material", ".//witnessOrig//material"), ".//supportDesc/@material"
    ),
    "object": searches(".//support//objectType", ".//objectDesc/@form"),
}
_LANGUAGE = searches(
    ".//textLang/@mainLang",
    ".//textLang",
    ".//chDesc/lang_MOM",
    "teiHeader//langUsage[count(language) = 1]/language/@ident",
    "@xml:lang",
    "/*/@xml:lang",
)
_COORDINATES = Search(
    *(
        f"{place}//geo"
        for place in ("teiHeader//origin", _SENT, "teiHeader//creation", ".//chDesc/issued", _FOUND)
    )
)
_OWN_COORDINATES = etree.XPath("geo | location[not(placeName)]/geo")
_DEGREES = re.compile(
    r"\s*([+-]?\d+(?:\.\d+)?)(?:\s*[,;]\s*|\s+)([+-]?\d+(?:\.\d+)?)\s*"
    r"|\s*([+-]?\d+(?:,\d+)?);?\s+([+-]?\d+(?:,\d+)?)\s*"
)
#: An empty element of these kinds names someone or somewhere by an attribute.
_NAMES = ("persName", "orgName", "name", "rs", "placeName", "settlement", "author", "origPlace")


def usual_columns(
    whole: Scope, parts: list[Element], listed: list[Scope]
) -> dict[str, str | float]:
    """Return the columns for which a document has a value.

    `parts` hold its text, and `listed` are its witnesses.
    """
    source = listed[0] if listed else whole
    if len(listed) > 1:
        source = next(filter(is_original, listed), source)
    columns: dict[str, str | float] = {
        **{name: _first(whole, paths) for name, paths in _OF_DOCUMENT.items()},
        **_place(whole),
        "summary": _summary(whole),
        "language": _language(whole, parts),
        **{name: _first(source, paths) for name, paths in _OF_SOURCE.items()},
    }
    return {name: value for name, value in columns.items() if value != ""}


def cell(found: Iterable[Element | str]) -> str:
    """Return the words of some elements or attributes, each once, with semicolons between."""
    values = [value if isinstance(value, str) else _name(value) for value in found]
    tidy = [" ".join(UNKNOWN_ENTITY.sub("", value).split()) for value in values]
    return "; ".join(dict.fromkeys(filter(None, tidy)))


def _name(element: Element) -> str:
    if (words := own_words(element)) or element.tag not in _NAMES:
        return words
    return str(element.get("key") or element.get("ref") or element.get("corresp", "")).lstrip("#")


def _first(root: Scope, paths: list[Search]) -> str:
    for path in paths:
        if (found := path(root)) and (words := cell(found)):
            return words
    return ""


def _summary(whole: Scope) -> str:
    passages = (x for x in whole.root.iterdescendants(*DIVISIONS, "p", "ab", "note") if x.keys())
    return (
        _first(whole, _SUMMARIES)
        or cell(passage for passage in passages if kind_of(passage).is_summary)
        or _first(whole, _ARGUMENT)
    )


def _language(whole: Scope, parts: list[Element]) -> str:
    """Return the text's language. That of the root comes last, as it is often the editor's."""
    for element in [*parts[:1], *(parts[0].iterancestors() if parts else [])]:
        language = element.get(XML_LANG) or element.get("lang")
        if language and element.tag not in ("TEI", "TEI.2", "teiCorpus"):
            return str(language).strip()
    return _first(whole, _LANGUAGE)


def _place(whole: Scope) -> dict[str, str | float]:
    columns: dict[str, str | float] = {}
    geos = _COORDINATES(whole)
    for path in _PLACES:
        if (found := path(whole)) and (name := cell(found)) and not _NO_PLACE.fullmatch(name):
            columns["place"] = name
            geos = geos or _in_list_of_places(found[0])
            break
    for geo in geos:
        if match := _DEGREES.fullmatch(geo.text or ""):
            north, east = (float(part.replace(",", ".")) for part in filter(None, match.groups()))
            if abs(north) <= 90 and abs(east) <= 180:
                return columns | {"latitude": north, "longitude": east}
    return columns


def _in_list_of_places(name: Element) -> list[Element]:
    """Return the coordinates of the place in this file that a name points to."""
    if not (wanted := name.get("ref", "").lstrip("#")):
        return []
    places = name.getroottree().iter("place")
    return next((_OWN_COORDINATES(place) for place in places if place.get(XML_ID) == wanted), [])
