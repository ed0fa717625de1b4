"""Read CoNLL-U, the format of the Universal Dependencies treebanks."""

import re
from collections.abc import Iterator

from .document import Document

_TOKEN_ID = re.compile(r"(\d+)(?:([-.])(\d+))?")
_USUAL_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_OF_THE_SENTENCE = re.compile(r"newpar|newdoc|sent|text|translit|global|s_|id$|file$")


def read_conllu(text: str, name: str, file_name: str) -> list[Document]:
    """Return a document for each `# newdoc`, or else one that is called `name`."""
    documents: list[Document] = []
    sentences: list[list[str]] = []
    columns = _USUAL_COLUMNS.split()
    for comments, rows in _sentences(text):
        columns = comments.get("global.columns", "").split() or columns
        is_new = "newdoc" in comments or "newdoc id" in comments
        if is_new or not documents:
            record = _record(comments) if is_new else {}
            documents.append(Document(comments.get("newdoc id", ""), "", columns=record))
            sentences.append([])
        from_tokens = _from_tokens(rows, columns, file_name)
        sentences[-1].append(comments.get("text") or from_tokens)
    for number, (document, wording) in enumerate(zip(documents, sentences, strict=True), 1):
        document.id = name if len(documents) == 1 else document.id or f"{name}-{number}"
        document.text = " ".join(filter(None, wording))
    return documents or [Document(name, "")]


def _sentences(text: str) -> Iterator[tuple[dict[str, str], list[tuple[int, str]]]]:
    """Yield each sentence's comments, and its rows with their line numbers."""
    comments: dict[str, str] = {}
    rows: list[tuple[int, str]] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if rows and (not line.strip() or line.startswith("#")):
            yield comments, rows
            comments, rows = {}, []
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[" ".join(key.split())] = value.strip()
        elif line.strip():
            rows.append((number, line))


def _record(comments: dict[str, str]) -> dict[str, str | float]:
    """Return what the comments at a document's start say of it, such as "# meta::author = Bede"."""
    named = {re.sub(r"^(meta::|newdoc )", "", key): value for key, value in comments.items()}
    named["date"] = named.get("date") or named.get("year", "")
    return {key: value for key, value in named.items() if value and not _OF_THE_SENTENCE.match(key)}


def _from_tokens(rows: list[tuple[int, str]], columns: list[str], file_name: str) -> str:
    """Return the words as they were written: "della", and not its parts "di" and "la"."""
    pieces, last_part = [], 0
    for number, line in rows:
        cells = dict(zip(columns, line.split("\t"), strict=False))
        token = _TOKEN_ID.fullmatch(cells.get("ID", "1"))
        if not token or "FORM" not in cells:
            raise ValueError(
                f"{file_name} cannot be read as CoNLL-U: line {number} lacks a word's number and "
                "its form, with a tab between them."
            )
        if token[2] != "." and int(token[1]) > last_part:
            pieces += [cells["FORM"], "" if "SpaceAfter=No" in cells.get("MISC", "") else " "]
            last_part = int(token[3] or 0)
    return "".join(pieces).strip()
