"""Lists of documents that deserve a second look.

A listing has a title, a note, columns and rows. A cell that is a dict names a document.
"""

from collections.abc import Callable, Iterable
from typing import Any

from .._io.corpus import Corpus
from .._targets.target import Target

Listing = dict[str, Any]

_MOST_SUSPECTS = 500


def listing(
    id: str, title: str, note: str, columns: list[str], rows: Iterable[Iterable[Any]]
) -> Listing:
    return {"id": id, "title": title, "note": note, "columns": columns, "rows": list(rows)}


def list_problems(target: Target, corpus: Corpus, known: Corpus) -> Listing:
    """`known` has the documents that the model was given."""
    note = "What could not be read or used. Correct the files, and read them again."
    problems = dict.fromkeys(map(str, [*corpus.problems, *target.set_aside(known)]))
    rows = [(problem,) for problem in problems]
    return listing("problems", "Problems in the files", note, ["Problem"], rows)


def list_suspects(target: Target, name_of: Callable[[Any], str] = str) -> Listing:
    """The known documents whose wording disagrees with their record, the clearest first."""
    rows = target.suspects()
    note = (
        "Each was judged without itself and its copies. It may be a slip in the table, a copy or a "
        "forgery, or only a document with few others near it."
    )
    if len(rows) > _MOST_SUSPECTS:
        note += f" These are the clearest of {len(rows):,}."
    return listing(
        "outliers",
        f"Known documents whose wording points to another {target.kind}",
        note,
        ["Document", f"Recorded {target.kind}", "Estimate", target.suspect_measure],
        [({"id": name_of(id)}, *rest) for id, *rest in rows[:_MOST_SUSPECTS]],
    )
