"""The data for the map and the tree of a corpus, and the columns to colour them by."""

from typing import Any

import numpy as np

from .._base.arguments import has_words
from .._base.arrays import Array
from .._base.year_arrays import known_ends, middles
from .._io.columns import shortened
from .._io.label_column import known_labels
from .._io.number_column import as_numbers
from .._io.table import distinct_names
from .collection import Collection

# A column whose cells are longer than this on average holds text, and says nothing as a colour.
_LONGEST_CELLS = 100


def describe_map(
    collection: Collection, rows: Array, by: str, layout: str, n_documents: int, n_open: int
) -> dict[str, Any] | None:
    """The map of some rows, which stand for `n_documents`. There is none of too few texts.

    The page can open the collection's first `n_open` documents.
    """
    # scikit-learn's layouts take a while to import, and most commands draw no map.
    from .._maps.map_corpus import map_corpus

    rows = rows[has_words(collection.corpus.texts[row] for row in rows)]
    if len(rows) < 3:
        return None
    texts = [collection.corpus.texts[row] for row in rows]
    result = map_corpus(texts, by, layout=layout, progress=False)
    return {
        "by": result.by,
        "layout": result.layout,
        "total": n_documents,
        "names": [collection.names[row] for row in rows],
        "opens": (rows < n_open).tolist(),
        "points": result.coordinates.round(4).tolist(),
        "leaves": result.tree_rows.tolist(),
        "joins": [
            (int(a), int(b), round(height, 4)) for a, b, height, _ in result.linkage.tolist()
        ],
        "columns": _colorings(collection, rows),
    }


def _colorings(collection: Collection, rows: Array) -> list[dict[str, Any]]:
    """The recorded date, label or place comes first."""
    target, corpus = collection.target, collection.corpus.select(rows)
    first: dict[str, Any] = {"name": f"recorded {target.kind}"}
    if not np.isnan(collection.ranges).all():
        positions = target.unit.positions(middles(known_ends(collection.ranges[rows])))
        first |= {"values": [None if np.isnan(x) else round(x) for x in positions], "onAxis": True}
    else:
        first |= {"values": list(map(collection.recorded, rows.tolist()))}
    colorings = [first]
    for column, name in zip(
        corpus.columns, distinct_names(corpus.columns, [first["name"]]), strict=True
    ):
        cells = known_labels(corpus.labels(column))
        lengths = [len(cell) for cell in cells if cell]
        if lengths and np.mean(lengths) <= _LONGEST_CELLS:
            names = [cell and shortened(cell) for cell in cells]
            colorings.append({"name": name, "values": as_numbers(cells) or names})
    return colorings
