"""Read OpenITI mARkdown, the format of the Open Islamicate Texts Initiative."""

import re
from collections import Counter
from pathlib import Path

from .document import Document

_MAGIC = b"######OpenITI#"
_USUAL_ENDING = re.compile(r"\.(?!txt$)[a-z0-9]{1,7}", re.IGNORECASE)
#: These endings say how far a file's annotation has come.
_STATUS = re.compile(r"\.(?:mARkdown|completed|inProgress|txt)$", re.IGNORECASE)
# A file is named for its author's year of death, its author, its work and its version.
_NAME = re.compile(r"((\d{4})[A-Za-z]+)\.([A-Za-z0-9]+)\.")
_CONTINUATION = re.compile(r"\n+~~")
_EDITORS_SECTION = re.compile(r"### \|(?:EDITOR|PARATEXT|APPENDIX)\|")
_TAG = re.compile(
    r"^#+(?: (?:\$[A-Z_]+\$|\$+|@(?: RAW)?)(?=\s|$))?"  # a paragraph, a biography or an event
    r"|(?:Page|Folio)(?:Beg|End|Start)?V\w*|\bMilestone\d+|\bms[A-Z]?\d+|\bNoPage\w*"
    r"|@[!-~]*@|@[A-Z]+\d*|\bY[A-Z]?\d+\b"  # names, years, and the parts of a report
    r"|%~%|%|~~|#|!\[[^\[\]]*\]\([^()]*\)"  # the halves of a verse, and pictures
)


def is_openiti(file: Path) -> bool:
    """Most such files have no ending, so their first line decides."""
    if _USUAL_ENDING.fullmatch(file.suffix):
        return False
    try:
        if not file.is_file():
            return False
        with file.open("rb") as stream:
            return _MAGIC in stream.read(2 * len(_MAGIC))
    except OSError:
        return False


def read_openiti(text: str, path: str) -> Document:
    """`path` is the file's within the corpus."""
    paragraphs: list[str] = []
    left_out: Counter[str] = Counter()
    is_editors = False
    for line in _CONTINUATION.sub(" ", text).splitlines():
        if line.startswith("### "):
            is_editors = bool(_EDITORS_SECTION.match(line))
        words = _TAG.sub(" ", line.lstrip("\ufeff")).split()
        if line.startswith(("#META#", "######", "#NewRec#")):
            left_out["#META#"] += len(words[1:])
        elif is_editors:
            left_out["### |EDITOR|"] += len(words)
        elif line.startswith(("### |", "#~:", "#$#")):
            left_out[line[:5] if line.startswith("###") else line[:3]] += len(words[1:])
        elif words:
            paragraphs.append(" ".join(words))
    document = Document(_STATUS.sub("", path), "\n".join(paragraphs), left_out=+left_out)
    if name := _NAME.match(path.rpartition("/")[2]):
        author, died, work = name.groups()
        document.columns = {"author": author, "work": f"{author}.{work}", "died_ah": int(died)}
    return document
