"""`kalends reuse`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .._io.columns import shortened
from .._io.corpus import Corpus
from .._io.table import distinct_names
from .._results.reuse import Reuse, Rows
from .._reuse.find_reuse import find_reuse
from .console import say, show_table
from .corpora import input_paths, read, read_more
from .output_files import Outputs

SHOWN_CHARACTERS = 60


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    others: str | None,
    rows: Rows,
    min_words: int,
    formula_documents: int,
    reading: dict[str, Any],
) -> None:
    outputs = Outputs(input_paths(paths, reading, others), out)
    corpus = both = more = read(paths, reading, dates="auto")
    second: dict[str, Any] = {}
    if others is not None:
        more = read_more(others, reading, dates="auto")
        both = corpus.join(more)
        second = {"others": more.texts, "other_ids": more.ids}
        second["other_years"] = more.dates(both.by_day)
    reuse = find_reuse(
        corpus.texts,
        years=corpus.dates(both.by_day),
        ids=corpus.ids,
        min_words=min_words,
        formula_documents=formula_documents,
        **second,
    )
    say(f"Found {reuse.summary()}.")
    if out is not None:
        outputs.put_table(*_table(reuse, rows, corpus, more, both))
    elif len(reuse):
        overview = reuse.overview()
        overview["text"] = [shortened(text, SHOWN_CHARACTERS) for text in overview["text"]]
        say()
        show_table(overview)
        say()
        say("Add --out FILE for every passage, with its place in both documents.")


def _table(
    reuse: Reuse, rows: Rows, corpus: Corpus, more: Corpus, both: Corpus
) -> tuple[dict[str, Any], Corpus]:
    """The columns of results, and each row's document. Without --others, all three are one."""
    columns = reuse.to_columns(rows)
    if rows == "passages" and more is not corpus:
        documents, theirs = corpus.select(columns["row"]), more.select(columns["other_row"]).columns
        names = distinct_names((f"other_{name}" for name in theirs), list(documents.columns))
        added = dict(zip(names, theirs.values(), strict=True))
        documents = replace(documents, columns={**documents.columns, **added})
    else:
        documents = both.select(columns["row"] + len(corpus) * columns.get("in_others", 0))
    unwanted = {"id", "row", "other_row"} | ({"in_others"} if more is corpus else set())
    for name in columns:
        if name.endswith(("earliest", "latest")):
            columns[name] = reuse.unit.cells(columns[name])
        elif name == "similarity":
            columns[name] = columns[name].round(4)
    return {name: cells for name, cells in columns.items() if name not in unwanted}, documents
