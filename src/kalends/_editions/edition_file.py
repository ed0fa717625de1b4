"""Write the results of one file's documents into it."""

import re
import zlib
from collections.abc import Collection
from pathlib import Path

from .._io.columns import column_key
from .._io.xml.marks import Status, mark, read_mark
from .._io.xml.parsing import XML_ID, Element
from . import result_elements
from .homes import CEI_REMARK, Home, Standard, add, homes, parent_for, standard_of
from .splicing import NotWritable, XmlFile
from .statement import Agent, Result

_JULIAN = re.compile("julian", re.IGNORECASE)


class EditionFile:
    def __init__(
        self, path: Path, name: str, documents: Collection[int], links: result_elements.Links
    ) -> None:
        """`name` is its path in the edition, and `documents` are the numbers of their elements."""
        self.xml, self._name, self._links = XmlFile(path), name, links
        root = self.xml.root
        self._documents = {self.xml.elements[number] for number in documents}
        titles = root.iterfind(".//teiHeader/fileDesc/titleStmt")
        self._titles = next(filter(self.xml.is_written, titles), None)
        # EpiDoc editions give their years in the Julian calendar, in attributes of their own.
        methods = root.xpath("//origDate/@datingMethod", smart_strings=False)
        self._calendar = next(filter(_JULIAN.search, methods), None)

    def put(self, number: int, status: Status, question: str, result: Result | None) -> None:
        """Write a result in the place of Kalends' earlier one. With None, only take that away."""
        document = self.xml.elements[number]
        earlier = [
            element
            for element in document.xpath("descendant::*[@n]")
            if (found := read_mark(element))
            and (found[0], column_key(found[1])) == (status, column_key(question))
            and next(x for x in element.iterancestors() if x in self._documents) is document
        ]
        if result is not None:
            standard = standard_of(self.xml, document)
            places = [list(homes(standard, question)), *[[CEI_REMARK]] * (standard == "CEI")]
            for choices in places:
                old = next((x for x in earlier if x.tag in (home.tag for home in choices)), None)
                tag, parent = (old.tag, None) if old is not None else self._home(document, choices)
                new = self._element(standard, tag, mark(status, question), question, result)
                if old is None:
                    add(parent, new)
                else:
                    self.xml.replace(old, new)
                    earlier.remove(old)
        for element in earlier:
            self.xml.remove(element)

    def _home(self, document: Element, choices: list[Home]) -> tuple[str, Element]:
        for home in choices:
            if (parent := parent_for(self.xml, document, home)) is not None:
                return home.tag, parent
        raise NotWritable("the document's header and text are both included from elsewhere")

    def _element(
        self, standard: Standard, tag: str, label: str, question: str, result: Result
    ) -> Element:
        attributes = {"n": label}
        if standard == "CEI" and tag == CEI_REMARK.tag:
            return result_elements.element(
                tag, f"On the {question}: ", *result_elements.remark(result), n=label
            )
        if standard == "CEI":
            new = result_elements.value_element(standard, tag, question, result.value, None)
            if tag in ("dateRange", "placeName"):
                attributes["certainty"] = result.certainty
        else:
            new = result_elements.in_tei(
                standard, tag, question, result, self._calendar, self._links
            )
        if standard == "P5":
            if self._titles is not None:
                attributes["resp"] = " ".join(map(self._pointer, result.agents))
            attributes["cert"] = result.certainty
        new.attrib.update(attributes)
        return new

    def _pointer(self, agent: Agent) -> str:
        """Point to the agent's statement of responsibility, which is made once for each file."""
        name, role = (
            result_elements.element("name", agent[0]),
            result_elements.element("resp", agent[1]),
        )
        path = "respStmt/name[starts-with(@xml:id, 'kalends-')][. = $name]/@xml:id"
        assert self._titles is not None
        if found := self._titles.xpath(path, name=name.text):
            return f"#{found[0]}"
        # An id must stay unique when XInclude joins the edition's files.
        number = zlib.crc32(f"{self._name} {name.text}".encode(errors="replace"))
        name.set(XML_ID, f"kalends-{number:08x}")
        self._titles.append(result_elements.element("respStmt", role, name))
        return f"#{name.get(XML_ID)}"
