"""The public function that writes one text's case."""

from collections.abc import Iterable, Sequence
from datetime import date
from operator import index
from typing import TYPE_CHECKING, Any

from .._base.atomic import atomic_write
from .._base.label_arrays import is_missing
from .._base.types import FilePath
from .._io.limits_table import LimitsTable
from .._io.outputs import check_output
from .._io.table import cell_text
from .._report.provenance import describe_provenance
from .._report.report import SUFFIXES, default_title
from .._targets.kinds import target_of
from .._targets.target import Model, PlaceNames
from .cases import Cases
from .document_list import Documents
from .groups import Groups
from .requests import Question

if TYPE_CHECKING:
    import pandas as pd

    from .._io.corpus import Corpus


def write_case(
    path: FilePath,
    model: Model,
    text: str | None = None,
    *,
    id: str | int | None = None,
    corpus: "Corpus | pd.DataFrame | None" = None,
    struck: Iterable[Sequence[int]] = (),
    without: Iterable[str | int] | str = (),
    limits: tuple[float | date | None, float | date | None] = (None, None),
    level: float = 0.9,
    title: str | None = None,
    place_names: PlaceNames | None = None,
    command: str | None = None,
    restored: bool = False,
    limits_table: LimitsTable | None = None,
) -> None:
    """Write one text's estimate and evidence as a page to print, as the workbench saves it.

    It shows the estimate beside the original one, lists what was struck out or left out, and says
    how to repeat and cite the result.

    Parameters
    ----------
    path : path
        Ends in .html.
    model : Dater, Attributor, Locator, PaperDater or PaperAttributor
        A fitted model.
    text : str, optional
        The text to judge. With `id`, it is that document as you have edited it.
    id : str or int, optional
        A document of the model or of `corpus`. One of the model's is judged without itself and
        its copies.
    corpus : Corpus or pandas DataFrame, optional
        As in `explore`.
    struck : sequence of (start, end)
        Passages to strike out, as in `strike_out`.
    without : ids
        Known documents to leave out.
    limits : (earliest, latest)
        What is known of the date. None is an open end.
    level, title, place_names, command, restored, limits_table
        As in `explore`.
    """
    if text is None and id is None:
        raise ValueError("Give a text, or the id of a document.")
    target = target_of(model, level, place_names, None, restored, limits_table)
    documents = Documents(target, corpus)
    shown = documents.collection.corpus
    check_output(path, shown.sources, suffixes=SUFFIXES)
    earliest, latest = ("" if is_missing(end) else cell_text(end) for end in limits)
    fields: dict[str, Any] = {
        "id": None if id is None else str(id),
        "text": text,
        "struck": [{"start": index(start), "end": index(end)} for start, end in struck],
        "without": [without] if isinstance(without, str) else list(map(str, without)),
        "earliest": earliest,
        "latest": latest,
    }
    about = describe_provenance(model, command, None if corpus is None else shown)
    cases = Cases(documents, Groups(documents.collection, None))
    page = cases.page(Question(fields), title or default_title(shown, "A case"), about)
    with atomic_write(path) as file:
        file.write(page)
