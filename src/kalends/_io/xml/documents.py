"""Find the documents in a TEI, EpiDoc or CEI file."""

from pathlib import Path

from lxml import etree

from .dates import date_label
from .text import Element, is_left_out, own_words

#: The depth at which libxml2 stops.
MAX_DEPTH = 256
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_EDITION = "div[@type='edition' or @type='transcription']"
_DOCUMENT = "div[@type='charter' or @type='document' or @type='letter' or @type='deed']"


class _NothingExternal(etree.Resolver):
    """Answer every request for another file with an empty one."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string(" ", context)


def read_xml(path: Path, name: str) -> list[dict[str, str]]:
    """Return the id, text and date of each document. A file's only document is called `name`."""
    root = _parse(path)
    texts = root.xpath("descendant-or-self::text[body][not(ancestor::body or ancestor::teiHeader)]")
    if not texts:
        raise ValueError(f"{path.name} has no TEI, EpiDoc or CEI <text> with a <body>.")
    texts = [member for text in texts for member in _members(text)]
    records = []
    for number, text in enumerate(texts, 1):
        parent = text.getparent()
        # The header above a group describes the cartulary, not each charter in it.
        owner = parent if parent is not None and parent.tag in ("TEI", "TEI.2") else None
        header = None if owner is None else owner.find("teiHeader")
        record = {
            "id": name if len(texts) == 1 else _own_id(text, owner) or f"{name}-{number}",
            "text": own_words(_transcription(text)),
            "date": date_label(text, header),
        }
        authors = [] if header is None else header.xpath("fileDesc/titleStmt/author")
        if author := "; ".join(filter(None, (own_words([author]) for author in authors))):
            record["author"] = author
        records.append(record)
    return records


def _parse(path: Path) -> Element:
    # Without huge_tree, libxml2 limits nesting, the length of a text and the growth of entities.
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    # collect_ids=False forgives repeated ids, but has the side effect of loading external DTDs.
    parser.resolvers.add(_NothingExternal())
    data = path.read_bytes()
    if not data.strip():
        raise ValueError(f"{path.name} is empty.")
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        reason = error.msg
        if "depth" in reason:
            reason = f"its elements nest more than {MAX_DEPTH} deep"
        elif "amplification" in reason:
            reason = "its entities expand to many times its size"
        elif "Entity" in reason:
            reason += " (external entities are never loaded)"
        raise ValueError(f"{path.name} cannot be read as XML: {reason}.") from None
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return root


def _members(text: Element) -> list[Element]:
    """Return the text, or a text for each division if its body is a series of documents."""
    divisions = [
        division
        for division in text.xpath(f"body//{_DOCUMENT}[not(ancestor::{_DOCUMENT})]")
        if not any(map(is_left_out, division.iterancestors("div", "note")))
    ]
    if len(divisions) < 2:
        return [text]
    members = [etree.Element("text") for _ in divisions]
    for member, division in zip(members, divisions, strict=True):
        member.set("id", _own_id(division, None))
        division.tag = "body"
        member.append(division)
    return members


def _own_id(text: Element, owner: Element | None) -> str:
    holders = [text] if owner is None else [owner, text]
    ids = [holder.get(key) for key in (_XML_ID, "id", "n") for holder in holders]
    return str(next(filter(None, [*ids, text.findtext("body/idno")]), "")).strip()


def _transcription(text: Element) -> list[Element]:
    """Return the elements that hold the document itself."""
    body = text.find("body")
    if body.xpath("tenor | chDesc"):
        return list(body.findall("tenor"))
    editions = body.xpath(f".//{_EDITION}[not(ancestor::{_EDITION})]")
    # Editions with different subtypes are one text twice, such as a transliteration.
    primary = [edition for edition in editions if edition.get("subtype") in (None, "primary")]
    return (
        primary or [e for e in editions if e.get("subtype") == editions[0].get("subtype")] or [body]
    )
