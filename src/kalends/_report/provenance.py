"""What a reader needs in order to repeat a result and to cite it."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from sklearn import config_context

from .._base.plurals import counted
from .._io.corpus import Corpus
from .._io.table import cell_text
from .._results.documents import DatedDocuments, Documents, LabelledDocuments
from .._results.places import PlacedDocuments
from .._targets.target import Model

# A name, a value, and whether the value is to be typed or compared exactly.
Fact = tuple[str, str, bool]

_PAPER = (
    "Feuerverger, Hall, Tilahun and Gervers, “Distance Measures and Smoothing Methodology for "
    "Imputing Features of Documents”, Journal of Computational and Graphical Statistics "
    "14(2), 2005."
)


def checksum(documents: Corpus | DatedDocuments | LabelledDocuments | PlacedDocuments) -> str:
    """The SHA-256 checksum by which a report names some documents, in hexadecimal.

    It covers their order, ids and texts, and their dates, labels, places, groups or other columns.
    It does not depend on the name or the encoding of the file that they were read from.

    Parameters
    ----------
    documents : Corpus, or a model's `documents_`
        The documents.
    """
    if isinstance(documents, Corpus):
        dates = documents.dates().T.tolist()
        columns = [*dates, *([name, *cells] for name, cells in documents.columns.items())]
        return _digest([documents.ids, documents.texts, *columns])
    if not isinstance(documents, Documents):
        raise TypeError(
            f"Expected a Corpus or a model's documents_, not {type(documents).__name__}."
        )
    if isinstance(documents, LabelledDocuments):
        columns = [documents.labels.tolist()]
    elif isinstance(documents, DatedDocuments):
        columns = documents.ranges.T.tolist()
    else:
        columns = documents.places.T.tolist()
    groups = [] if documents.groups is None else documents.groups.tolist()
    return _digest([documents.ids.tolist(), documents.texts, *columns, groups])


def _digest(columns: Iterable[Iterable[Any]]) -> str:
    """The bytes 0xFF and 0xFE end a cell and a column, since UTF-8 never has them."""
    digest = hashlib.sha256()
    for column in columns:
        for cell in column:
            digest.update(cell_text(cell).encode("utf-8", "surrogatepass") + b"\xff")
        digest.update(b"\xfe")
    return digest.hexdigest()


def release() -> str:
    return f"Kalends {version('kalends')}"


def describe_provenance(
    model: Model, command: str | None, corpus: Corpus | None, which: str = "in the corpus"
) -> list[Fact]:
    name, known = type(model).__name__, model.documents_
    with config_context(print_changed_only=False):
        settings = " ".join(repr(model).split())
    facts = [
        ("Version", release(), False),
        ("Command", command or "None: it was made from Python.", command is not None),
        ("Model", settings, True),
        (f"Checksum of the {len(known):,} known documents", f"sha256:{checksum(known)}", True),
    ]
    if corpus is not None:
        heading = f"Checksum of the {counted(len(corpus), 'document')} {which}"
        facts.append((heading, f"sha256:{checksum(corpus)}", True))
    relation = "implements" if name.startswith("Paper") else "builds on"
    citation = f"{release()} (software), estimator {name}. It {relation} the method of {_PAPER}"
    return [*facts, ("How to cite", citation, False)]
