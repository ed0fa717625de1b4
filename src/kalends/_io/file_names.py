"""What a file's path says: that it is hidden, its collection, or its author and work."""

import os
import re
import unicodedata
from pathlib import PurePosixPath

_ANONYMOUS = ("anon", "anonymous", "anonymus", "anonyme", "anonym", "unknown", "disputed")
# Numbers at the end of a title are those of its parts, or its year.
_PART_NUMBERS = re.compile(r"(?<=.)(?:_\d+)+$")


def is_hidden(name: str) -> bool:
    """Besides hidden files, these are Office's lock files and what macOS adds to an archive."""
    return name.startswith((".", "~$", "__MACOSX"))


def collection_names(files: list[str]) -> list[str | None]:
    """Each file's topmost folder that not all of them share, if some lie deeper than that.

    Editions often give every document a folder of its own, within one for its archive. The whole
    path of a folder then groups nothing.
    """
    folders = [file.split("/")[:-1] for file in files]
    depth = len(os.path.commonprefix(folders))  # noqa: RUF071 (these are lists of names)
    if all(len(parts) <= depth + 1 for parts in folders):
        return []
    return [parts[depth] if len(parts) > depth else None for parts in folders]


def authors_and_works(files: list[str]) -> dict[str, list[str | None]]:
    """The columns `author` and `work`, or none if the names do not look like Author_Title.

    They do if all are text files, most have a title after the first underscore, and they differ
    before it. So charter_001, Ely_12r and letter_to_Anne beside letter_to_John name no
    author.
    """
    if not all(file.lower().endswith(".txt") for file in files):
        return {}
    # macOS stores accents in file names as separate characters.
    stems = [unicodedata.normalize("NFC", PurePosixPath(file).stem) for file in files]
    names = [(author, title) for author, _, title in (stem.partition("_") for stem in stems)]
    authors = [author if title and _is_name(author) else None for author, title in names]
    titled = [author for author, title in names if _is_name(author) and _is_title(title, author)]
    if 2 * len(titled) <= len(files) or len({author.casefold() for author in titled}) < 2:
        return {}
    return {
        "author": [None if (a or "").casefold().rstrip(".") in _ANONYMOUS else a for a in authors],
        "work": [f"{a}_{_PART_NUMBERS.sub('', t)}" if t else a for a, t in names],
    }


def _is_name(word: str) -> bool:
    return word[:1].isalpha() and not any(map(str.isdigit, word))


def _is_title(title: str, author: str) -> bool:
    """A number will do after a proper name, as in Hamilton_01."""
    return title[:1].isalpha() or (title.isdecimal() and author[0].isupper())
