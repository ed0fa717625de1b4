"""Gather the PAGE or ALTO files of a folder into one document."""

import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from .document import Document
from .xml.layout import join_lines

# Transkribus and others export a document's pages into a subfolder named for the format.
_FORMAT_FOLDERS = ("page", "alto", "pagexml", "page_xml", "altoxml")


def gather_pages(documents: list[Document], pages: str, corpus_name: str) -> list[Document]:
    """Join the pages in each folder. With "auto", those in the corpus's own folder stay apart."""
    groups: defaultdict[str | int, list[Document]] = defaultdict(list)
    for number, document in enumerate(documents):
        folder = PurePosixPath(document.file).parent
        alone = not document.page_format or pages == "file" or (pages == "auto" and not folder.name)
        if folder.name.lower() in _FORMAT_FOLDERS:
            folder = folder.parent
        groups[number if alone else folder.as_posix()].append(document)
    return [
        group[0] if isinstance(folder, int) else _joined(group, folder, corpus_name)
        for folder, group in groups.items()
    ]


def _joined(pages: list[Document], folder: str, corpus_name: str) -> Document:
    # An export may hold every page in both formats.
    fullest = Counter(sorted((page.page_format for page in pages), reverse=True)).most_common(1)
    pages = sorted((page for page in pages if page.page_format == fullest[0][0]), key=_page_order)
    name = corpus_name if folder == "." else folder
    return Document(
        name,
        join_lines(page.text for page in pages),
        next((page.date for page in pages if page.date), None),
        {name: value for page in reversed(pages) for name, value in page.columns.items() if value},
        sum((page.kept for page in pages), Counter()),
        sum((page.left_out for page in pages), Counter()),
        file=name,
    )


def _page_order(page: Document) -> list[str | int]:
    """Sort "2" before "10", and a recto before its verso."""
    parts = re.split(r"([0-9]+)", PurePosixPath(page.file).stem.casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)]
