"""`kalends map`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import plots
from .._dates.parser import parse_date
from .._io.labels import known_labels
from .._io.numbers import as_numbers
from .._maps import map_corpus
from .console import counted, say, warn
from .corpora import input_paths, read
from .files import Outputs, given
from .pictures import check_pictures, put_picture

# A column gets a scale of years if more than this number and this share of its values are dates.
MOST_NAMED_DATES, LEAST_DATES = 10, 0.8


def run(
    *,
    paths: Sequence[str],
    by: str,
    layout: str,
    color: str | None,
    plot: str | None,
    tree: str | None,
    out: str | None,
    reading: dict[str, Any],
) -> None:
    outputs, pictures = Outputs(input_paths(paths, reading), out), given(plot, tree)
    check_pictures(pictures, outputs)
    corpus = read(paths, reading, dates=False)
    values = None if color is None else _as_values(known_labels(corpus.labels(color)))
    result = map_corpus(corpus.texts, by, layout=layout, ids=corpus.ids)

    n_empty = int(np.isnan(result.x).sum())
    if n_empty:
        warn(f"Warning: Left out {counted(n_empty, 'document')} without any words.")
    if tree is not None and len(result.tree_rows) < len(result) - n_empty:
        say(f"The tree has a sample of {counted(len(result.tree_rows), 'document')}.")
    put_picture(plot, "the map", lambda: plots.corpus_map(result, values, title=color))
    put_picture(tree, "the tree", lambda: plots.corpus_tree(result, values, title=color))
    if out is not None or not pictures:
        x, y = np.where(np.isnan(result.coordinates), np.array(None), result.coordinates.round(4)).T
        outputs.put_table({"map_x": x.tolist(), "map_y": y.tolist()}, corpus)
    if not pictures:
        say("To see the map, add --plot map.png; for the tree, --tree tree.png.")


def _as_values(cells: list[str | None]) -> Sequence[Any]:
    """Numbers, or the years of dates as editors write them, or else the cells as they are."""
    if (numbers := as_numbers(cells)) is not None:
        return [int(each) if each is not None and each.is_integer() else each for each in numbers]
    years = {cell: _middle_year(cell) for cell in set(cells) if cell is not None}
    n_dates = sum(year is not None for year in years.values())
    if n_dates > max(MOST_NAMED_DATES, LEAST_DATES * len(years)):
        return [years.get(cell or "") for cell in cells]
    return cells


def _middle_year(written: str) -> float | None:
    try:
        ends = [end for end in parse_date(written) if end is not None]
    except ValueError:
        return None
    return sum(ends) / len(ends) if ends else None
