"""Put the parts that XInclude points to in their place, if they lie in the corpus's folder."""

import os
import re
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from ..document import Location
from ..file_names import is_hidden
from .parsing import MAX_DEPTH, TOO_DEEP, XINCLUDE, Element, outermost, parse

#: Parts may be included repeatedly, up to this many bytes beyond their files' sizes.
MAX_REPEATED_BYTES = 10_000_000
MAX_INCLUDE_DEPTH = 20
# Editions keep their licence and their taxonomies in shared files, which say nothing of a document.
_NEVER_READ = ("publicationStmt", "classDecl", "revisionDesc", "editionStmt")
_ADDRESS = re.compile(r"[A-Za-z][\w+.-]*:|[/\\]{2}")
_POINTER_TO_ID = re.compile(r"([\w.-]+)|element\(([\w.-]+)\)")

#: For a folder and an address, the file that is meant or why it is not read.
Targets = dict[tuple[str, str], Path | str]


class _Unavailable(Exception):
    """A part cannot be included. The message says why."""


class Includes:
    """The parts of one file.

    `folder` is the corpus's, with its links resolved. Its files may share one dict of `targets`,
    since they often all point to the same parts.
    """

    def __init__(
        self, folder: Path, members_are_read: bool, targets: Targets | None = None
    ) -> None:
        self._targets = {} if targets is None else targets
        self._folder = folder
        self._members_are_read = members_are_read
        # Each file's elements by their ids, with its root under None.
        self._elements: dict[Path, dict[str | None, Element]] = {}
        self._spare_bytes = MAX_REPEATED_BYTES
        # The elements that came from each file, with the number that the first of them has there.
        self._origins: list[tuple[Path, int, list[Element]]] = []
        #: The files from which anything was included.
        self.files: set[Path] = set()
        #: The files that were included whole, and so are no documents of their own.
        self.whole_files: set[Path] = set()
        #: A sentence for each part that is missing.
        self.failures: list[str] = []

    def parse(self, path: Path) -> Element:
        """Return the file's root, with its parts in place."""
        root = parse(path)
        self._origins.append((path, 0, list(root.iter())))
        self._expand(root, [(path, None)])
        if self.files and root.xpath(f"boolean({'*/' * (MAX_DEPTH - 1)}*)"):
            raise ValueError(f"{path.name} cannot be read as XML: {TOO_DEEP}.")
        return root

    def locations(self, elements: Sequence[Element]) -> list[Location]:
        """Return where each of these elements stands in the file that it came from."""
        wanted, found = set(elements), {}
        for path, first, all_of_file in self._origins:
            for number, element in enumerate(all_of_file, first):
                if element in wanted:
                    found[element] = Location(path.absolute(), number)
                    if len(found) == len(wanted):
                        break
        return [found[element] for element in elements]

    def _expand(self, root: Element, chain: list[tuple[Path, str | None]]) -> None:
        has_parts = False
        for include in outermost(list(root.iterdescendants(XINCLUDE))):
            holders = {holder.tag for holder in include.iterancestors()}
            if not holders.isdisjoint(_NEVER_READ):
                include.clear(keep_tail=True)
                continue
            try:
                part = self._part(include, chain)
            except _Unavailable as reason:
                if "encodingDesc" in holders:
                    include.clear(keep_tail=True)
                    continue
                self.failures.append(f"The part {include.get('href', '')!r} {reason}.")
                part = ""  # The file's fallback is usually an error message, not its words.
            include.clear(keep_tail=True)
            include.tag, has_parts = "included-part", True
            if isinstance(part, str):
                include.text = part
            else:
                include.append(part)
        if has_parts:
            etree.strip_tags(root, "included-part")

    def _part(self, include: Element, chain: list[tuple[Path, str | None]]) -> Element | str:
        path, pointer = self._target(include, chain[-1][0]), include.get("xpointer")
        if self._members_are_read and include.getparent().tag == "teiCorpus" and not pointer:
            return ""  # It is read as a file of the folder, under its own name.
        is_open = any(path == file.resolve() and pointer == part for file, part in chain)
        if is_open or len(chain) > MAX_INCLUDE_DEPTH:
            raise ValueError(
                f"{path.name} includes itself, or parts nest more than {MAX_INCLUDE_DEPTH} deep."
            )
        try:
            if include.get("parse") == "text":
                part = path.read_text(include.get("encoding", "utf-8-sig"))
                include.text = part  # lxml refuses characters that XML cannot hold.
            else:
                part = self._element(path, pointer)
        except (ValueError, OSError, LookupError) as error:
            raise _Unavailable(f"cannot be read ({str(error).rstrip('.')})") from None
        self._spare_bytes += 0 if path in self.files else 2 * path.stat().st_size
        self._spare_bytes -= len(
            part if isinstance(part, str) else etree.tostring(part, encoding=str)
        )
        if self._spare_bytes < 0:
            raise ValueError(f"{chain[0][0].name} includes the same parts too many times.")
        self.files.add(path)
        if not pointer:
            self.whole_files.add(path)
        if not isinstance(part, str):
            self._expand(part, [*chain, (path, pointer)])
        return part

    def _target(self, include: Element, holder: Path) -> Path:
        href = unquote(include.get("href", ""))
        if not href:
            return holder.resolve()
        key = os.path.dirname(holder), href  # noqa: PTH120 (a Path takes far longer to make)
        if key not in self._targets:
            self._targets[key] = self._look_for(href, holder.parent)
        if isinstance(target := self._targets[key], str):
            raise _Unavailable(target)
        return target

    def _look_for(self, href: str, start: Path) -> Path | str:
        """Return the file, or why it is not read."""
        if "\0" in href:
            return "does not exist"
        # Even resolving a path on another computer would reach out to it.
        path = None if _ADDRESS.match(href) else (start / href).resolve()
        if path is None or not path.is_relative_to(self._folder):
            return "lies outside the corpus's folder, and was not read"
        if any(map(is_hidden, path.relative_to(self._folder).parts)):
            return "is a hidden file, and was not read"
        return path if path.is_file() else "does not exist"

    def _element(self, path: Path, pointer: str | None) -> Element:
        if path not in self._elements:
            root = parse(path)
            self._elements[path] = {None: root} | {
                name: name.getparent() for name in root.xpath("//@*[local-name() = 'id']")
            }
        match = _POINTER_TO_ID.fullmatch(pointer or "")
        if pointer and not match:
            raise _Unavailable(f"has the xpointer {pointer!r}, and only ids are followed")
        found = self._elements[path].get(match[1] or match[2] if match else None)
        if found is None:
            raise _Unavailable(f"has no element {pointer!r}")
        part = deepcopy(found)
        part.tail = None
        number = int(found.xpath("count(ancestor::*) + count(preceding::*)"))
        self._origins.append((path, number, list(part.iter())))
        return part
