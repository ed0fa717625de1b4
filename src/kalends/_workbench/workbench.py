"""The public function that opens the workbench."""

import html
import webbrowser
from threading import Thread
from typing import TYPE_CHECKING, Self

from .._base.extras import import_extra
from .._base.types import FilePath
from .._decisions.decision_table import DecisionTable
from .._io.corpus import Corpus
from .._io.limits_table import LimitsTable
from .._report.drawing_choice import drawing_of
from .._report.page import render_page
from .._report.report import as_corpus, default_title
from .._targets.kinds import target_of
from .._targets.target import Model, PlaceNames
from .actions import list_actions
from .document_list import Documents
from .groups import Groups

if TYPE_CHECKING:
    import pandas as pd

    from .server import Server

_VIEWS = [
    "",
    "document",
    "text",
    "phrase",
    "map",
    "checks",
    "copies",
    "reuse",
    "decisions",
    "about",
]
# How often the server looks whether it should stop, and a waiting thread for Ctrl-C, in seconds.
_POLL_INTERVAL = 0.1


class Workbench:
    """A running workbench, as `explore` returns it. A ``with`` block closes it at its end.

    Attributes
    ----------
    url : str
        Its address. Whoever has it and can use this computer can read the documents.
    """

    def __init__(self, _server: "Server") -> None:
        self.url, self._http = _server.url, _server.http
        self._thread = Thread(target=self._http.serve_forever, args=[_POLL_INTERVAL], daemon=True)
        self._thread.start()

    def wait(self) -> None:
        """Keep a script running until Ctrl-C or `close`."""
        try:
            while self._thread.is_alive():
                self._thread.join(_POLL_INTERVAL)
        except KeyboardInterrupt:
            self.close()

    def close(self) -> None:
        """Stop answering, and free the port."""
        self._http.shutdown()
        self._thread.join()  # It closes the port as it ends.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Workbench at {self.url}>"

    def _repr_html_(self) -> str:
        return f'<a href="{html.escape(self.url)}" target="_blank">Open the Kalends workbench</a>'


def explore(
    model: Model,
    corpus: "Corpus | pd.DataFrame | None" = None,
    *,
    group: str | None = None,
    level: float = 0.9,
    title: str | None = None,
    note: str | None = None,
    place_names: PlaceNames | None = None,
    command: str | None = None,
    decisions: FilePath | None = None,
    label: str | None = None,
    restored: bool = False,
    limits_table: LimitsTable | None = None,
    browser: bool = True,
) -> Workbench:
    """Open a page on this computer, on which a reader can question a model's estimates.

    It returns at once, and the page is answered until the workbench is closed or Python ends. In
    a script, write ``explore(model).wait()``. It needs ``pip install "kalends[explore]"``.

    Parameters
    ----------
    model : Dater, Attributor, Locator, PaperDater or PaperAttributor
        A fitted model. All its documents can be opened.
    corpus : Corpus or pandas DataFrame, optional
        More documents, and the columns of those that the model has under the same id and text.
    group : str, optional
        The column of archives, so that a parallel's whole archive can be left out in one step. By
        default it is the column that matches the model's `groups`, if one does.
    level : float
        The probability of intervals and regions.
    title, note, place_names, command, restored, limits_table
        As in `write_report`.
    decisions : path, optional
        A .csv or .tsv table in which to keep the reader's decisions. `apply_decisions` reads it.
    label : str, optional
        The column that a model of labels fills, by which the table names those decisions.
    browser : bool
        Open the page in the default browser.
    """
    target = target_of(model, level, place_names, group, restored, limits_table)
    if corpus is not None:
        corpus = as_corpus(corpus)
        target = target.without_scoring_accepted(corpus, label)
    documents = Documents(target, corpus)
    table = None if decisions is None else DecisionTable(decisions)
    workbench = open_workbench(documents, title, note, command, table, label)
    if browser:
        webbrowser.open(workbench.url)
    return workbench


def open_workbench(
    documents: Documents,
    title: str | None = None,
    note: str | None = None,
    command: str | None = None,
    decisions: DecisionTable | None = None,
    label: str | None = None,
) -> Workbench:
    check_server_installed()
    from .server import Server

    if decisions:
        decisions.create()
    views = [view for view in _VIEWS if decisions or view != "decisions"]
    collection, target = documents.collection, documents.collection.target
    title = title or default_title(collection.corpus, "Workbench")
    page = render_page(
        title,
        {"mode": "workbench", "views": views, "note": note or ""} | drawing_of(target).page(),
    )
    actions = list_actions(
        documents, Groups(collection, target.group), title, command, decisions, label
    )
    return Workbench(Server(page, actions))


def check_server_installed() -> None:
    import_extra("flask", "The workbench's pages")
