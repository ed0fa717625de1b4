"""The likely leaks and the copies, as lists that lead to the documents."""

import numpy as np

from .._base.arrays import Array
from .._inspection.inspection import dates_disagree, inspect_corpus
from .._inspection.leaks import describe_leaks
from .._io.columns import shortened
from .._report.collection import Collection
from .._report.second_looks import Listing, listing

_HELD_OUT = (
    "The known documents of a set are held out together, and each is judged without the others. "
    "Where their records disagree, one may be wrong, or one may repeat another's text."
)


def list_leaks(collection: Collection) -> list[Listing]:
    corpus, columns = collection.corpus, [*_first_columns(collection), "Words"]
    return [
        listing(id, title, advice, columns, [(*collection.cite(n, *at), x) for n, at, x in cases])
        for id, title, advice, cases in describe_leaks(
            corpus, inspect_corpus(corpus, progress=False)
        )
        if cases
    ]


def list_copies(collection: Collection) -> list[Listing]:
    """From the model's own numbers, so that the lists agree with what `judge` leaves out."""
    known = collection.target.model.documents_
    columns = [*_first_columns(collection), "Set", "Records agree", "Opening"]
    copies, works = (_sets(collection, numbers) for numbers in (known.copies, known.works))
    lists = {"copies": ("Known documents that have copies", copies)}
    if passages := [
        rows for rows in works if len(set(known.copies[collection.known_rows[rows]])) > 1
    ]:
        lists["works"] = "Passages of one work, with their copies", passages
    return [
        listing(id, title, _HELD_OUT, columns, _members(collection, sets))
        for id, (title, sets) in lists.items()
    ]


def _sets(collection: Collection, numbers: Array) -> list[list[int]]:
    """The rows that share each number, if several do."""
    rows = collection.rows_of_known[np.argsort(numbers, kind="stable")]
    sets = np.split(rows, np.bincount(numbers).cumsum())
    return [each.tolist() for each in sets if len(each) > 1]


def _members(collection: Collection, sets: list[list[int]]) -> list[tuple]:
    """The sets whose records disagree come first."""
    texts = collection.corpus.texts
    judged = sorted((_agree(collection, rows), rows) for rows in sets)
    return [
        (*collection.cite(row), number, "yes" if agree else "no", shortened(texts[row]))
        for number, (agree, rows) in enumerate(judged, 1)
        for row in rows
    ]


def _agree(collection: Collection, rows: list[int]) -> bool:
    if np.isnan(ranges := collection.ranges[rows]).all():
        return len(set(map(collection.recorded, rows))) == 1
    return not dates_disagree(ranges)


def _first_columns(collection: Collection) -> list[str]:
    return ["Document", f"Recorded {collection.target.kind}"]
