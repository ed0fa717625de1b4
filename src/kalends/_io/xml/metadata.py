"""Make columns of what TEI, EpiDoc and CEI usually say of a document."""

import re
from collections.abc import Iterable

from lxml import etree

from .documents import Member
from .entities import UNKNOWN_ENTITY
from .parsing import XML_LANG, Element
from .text import own_words
from .witnesses import is_original, witnesses

_NAME = "*[self::persName or self::orgName or self::name]"
_SENT = "teiHeader//correspAction[@type='sent']"
_FOUND = "teiHeader//provenance[@type='found']"
_NOT_A_REGION = (
    "not(contains(@type, 'egion') or contains(@type, 'rovinc') or contains(@type, 'ountry'))"
)
_SUMMARY_TYPES = " or ".join(
    f"@{key}='{name}'" for key in ("type", "subtype") for name in ("abstract", "summary", "regest")
)


def _compiled(**paths: list[str]) -> dict[str, list[etree.XPath]]:
    return {column: list(map(etree.XPath, places)) for column, places in paths.items()}


# Each column takes the first of its places that has words. These start at the whole document.
_OF_DOCUMENT = _compiled(
    title=[
        "teiHeader/fileDesc/titleStmt/title[@type='main']",
        "teiHeader/fileDesc/titleStmt/title[1]",
        "(. | front | body | body/*[1])/head[1]",
    ],
    author=[
        f"{_SENT}/{_NAME}",
        ".//chDesc//issuer",
        "teiHeader/fileDesc/titleStmt/author[not(persName)]"
        " | teiHeader/fileDesc/titleStmt/author/persName[1]",
        "teiHeader//msItem/author",
        "(. | front | text/front | body)/docAuthor",
    ],
    recipient=[f"teiHeader//correspAction[@type='received']/{_NAME}", ".//chDesc//recipient"],
    place=[
        f"teiHeader//origPlace/placeName[{_NOT_A_REGION}][normalize-space()][1]",
        "teiHeader//origPlace//settlement",
        "teiHeader//origPlace",
        "teiHeader//origin//settlement",
        "teiHeader//origin/placeName",
        f"{_SENT}/*[self::placeName or self::settlement]",
        "teiHeader//creation//*[self::placeName or self::settlement]",
        ".//chDesc/issued/placeName",
        "(. | front | text/front | body | opener)/*[self::dateline or self::docDate]/placeName",
        f"{_FOUND}//placeName[{_NOT_A_REGION}][normalize-space()][1]",
    ],
    summary=[
        ".//chDesc/abstract",
        "teiHeader/profileDesc/abstract",
        "teiHeader//msContents/summary",
        f".//*[self::div or self::p or self::ab or self::note][{_SUMMARY_TYPES}]",
        "(. | front | text/front | body | text/body)/argument",
    ],
    type=[
        "teiHeader//textClass/keywords//term",
        ".//chDesc/class",
        "teiHeader//objectType",
        "(self::text | self::div | text)/@type",
    ],
)
# These start at the original, where several witnesses are listed.
_OF_SOURCE = _compiled(
    repository=[
        ".//msIdentifier/repository",
        ".//msIdentifier/institution",
        ".//witnessOrig//arch",
    ],
    shelfmark=["(.//msIdentifier/idno)[1]", ".//witnessOrig/archIdentifier/idno", "body/idno"],
    material=[".//support//material | .//witnessOrig//material", ".//supportDesc/@material"],
    object=[".//support//objectType", ".//objectDesc/@form"],
)
_LANGUAGE = _compiled(
    stated=[".//textLang/@mainLang", ".//textLang", ".//chDesc/lang_MOM"],
    of_file=["teiHeader//langUsage[count(language) = 1]/language/@ident", "@xml:lang"],
)
_COORDINATES = etree.XPath(
    f"(teiHeader//origin | {_SENT} | teiHeader//creation | .//chDesc/issued | {_FOUND})//geo"
)
_DEGREES = re.compile(r"\s*([+-]?\d+(?:\.\d+)?)(?:\s*[,;]\s*|\s+)([+-]?\d+(?:\.\d+)?)\s*")


def usual_columns(member: Member, parts: list[Element]) -> dict[str, str | float]:
    """Return the columns for which a document has a value. `parts` hold its text."""
    listed = witnesses(member.whole)
    source = next(filter(is_original, listed), listed[0] if listed else member.whole)
    columns: dict[str, str | float] = {
        **{name: _first(member.whole, paths) for name, paths in _OF_DOCUMENT.items()},
        **_coordinates(member.whole),
        "language": _language(member, parts),
        **{name: _first(source, paths) for name, paths in _OF_SOURCE.items()},
    }
    return {name: value for name, value in columns.items() if value != ""}


def cell(found: Iterable[Element | str]) -> str:
    """Return the words of some elements or attributes, each once, with semicolons between."""
    values = (value if isinstance(value, str) else own_words(value) for value in found)
    tidy = (" ".join(UNKNOWN_ENTITY.sub("", value).split()) for value in values)
    return "; ".join(dict.fromkeys(filter(None, tidy)))


def _first(root: Element, paths: list[etree.XPath]) -> str:
    return next(filter(None, (cell(path(root)) for path in paths)), "")


def _language(member: Member, parts: list[Element]) -> str:
    """Return the text's language. That of the root comes last, as it is often the editor's."""
    for element in [*parts[:1], *(parts[0].iterancestors() if parts else [])]:
        language = element.get(XML_LANG) or element.get("lang")
        if language and element.tag not in ("TEI", "TEI.2", "teiCorpus"):
            return str(language).strip()
    root = member.whole.getroottree().getroot()
    return (
        _first(member.whole, _LANGUAGE["stated"])
        or _first(member.whole, _LANGUAGE["of_file"])
        or _first(root, _LANGUAGE["of_file"][1:])
    )


def _coordinates(whole: Element) -> dict[str, float]:
    for geo in _COORDINATES(whole):
        match = _DEGREES.fullmatch(geo.text or "")
        if match and abs(float(match[1])) <= 90 and abs(float(match[2])) <= 180:
            return {"latitude": float(match[1]), "longitude": float(match[2])}
    return {}
