"""`kalends map`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click
import numpy as np

from .. import plots
from .._base.atomic import atomic_write
from .._dates.parser import parse_date
from .._io.columns import first_few
from .._io.corpus import Corpus
from .._io.label_column import known_labels
from .._io.number_column import as_numbers
from .._io.outputs import check_output
from .._io.result_tables import check_results_path, write_results
from .._io.table import distinct_names
from .._maps.map_corpus import map_corpus
from .._results.maps import CorpusMap
from .console import counted, say, warn
from .corpora import input_paths, names_authors, read
from .output_files import Outputs, given
from .pictures import check_pictures, put_picture

# A column gets a scale of years if more than this number and this share of its values are dates.
MOST_NAMED_DATES, LEAST_DATES = 10, 0.8
NEWICK_SUFFIXES, DECIMALS = (".nwk", ".newick", ".tre", ".tree"), 6
# The column that names a row's document. It also tells these tables from a folder's metadata.
ORIGIN = "map_document"


def run(
    *,
    paths: Sequence[str],
    color: str | None,
    plot: str | None,
    tree: str | None,
    out: str | None,
    frequencies: str | None,
    distances: str | None,
    newick: str | None,
    consensus: bool,
    strength: float | None,
    reading: dict[str, Any],
    **settings: Any,
) -> None:
    outputs, pictures = Outputs(input_paths(paths, reading), out), given(plot, tree)
    exports = given(frequencies, distances, newick)
    check_pictures(pictures, outputs)
    if frequencies is not None and settings["by"] != "style":
        raise click.UsageError("Only a map by style has a table of --frequencies.")
    for path, other in (frequencies, distances), (distances, frequencies):
        if path is not None:
            check_results_path(path, outputs.inputs, other_outputs=given(out, other))
    if newick is not None:
        check_output(newick, outputs.inputs, suffixes=NEWICK_SUFFIXES)
    corpus = read(paths, reading, dates=False)
    if color is None and pictures and names_authors(paths, reading):
        color = "author"
        say("Coloured by the authors in the file names.")
    values = None if color is None else _as_values(known_labels(corpus.labels(color)))
    strength = strength or (0.5 if consensus else None)
    result = map_corpus(corpus.texts, ids=corpus.ids, consensus=strength, **settings)
    _describe(result, corpus, settings["sample_words"])

    put_picture(plot, "the map", lambda: plots.corpus_map(result, values, title=color))
    put_picture(tree, "the tree", lambda: plots.corpus_tree(result, values, title=color))
    points = replace(corpus.select(result.documents), ids=result.ids.tolist())
    origins = np.array(corpus.ids)[result.documents]
    leaves = Corpus(result.ids[result.tree_rows], [""] * len(result.tree_rows))
    for path, what, names, table in [
        (frequencies, "frequencies", result.features, result.frequencies),
        (distances, "distances", leaves.ids, result.distances),
    ]:
        if path is not None and names is not None and table is not None:
            headings = distinct_names(names, ["id", ORIGIN])
            columns = dict(zip(headings, table.round(DECIMALS).T, strict=True))
            write_results(path, {ORIGIN: origins[result.tree_rows]} | columns, leaves)
            say(f"Wrote the {what} to {path}.")
    if newick is not None:
        with atomic_write(newick) as file:
            file.write(result.to_newick().encode("utf-8", "backslashreplace"))
        say(f"Wrote the tree to {newick}.")
    if out is not None or not (pictures or exports):
        x, y = np.where(np.isnan(result.coordinates), np.array(None), result.coordinates.round(4)).T
        sampled = {} if settings["sample_words"] is None else {ORIGIN: origins.tolist()}
        outputs.put_table({"map_x": x.tolist(), "map_y": y.tolist()} | sampled, points)
    if not (pictures or exports):
        say("To see the map, add --plot map.png; for the tree, --tree tree.png.")


def _describe(result: CorpusMap, corpus: Corpus, sample_words: int | None) -> None:
    has_place = ~np.isnan(result.x)
    if n_empty := int((~has_place).sum()):
        warn(f"Warning: Left out {counted(n_empty, 'document')} without any words to compare.")
    if sample_words is not None:
        is_whole = result.ids == np.array(corpus.ids)[result.documents]
        say(f"Cut {counted(int((~is_whole).sum()), 'sample')} of {counted(sample_words, 'word')}.")
        if short := result.ids[is_whole & has_place].tolist():
            warn(f"Warning: Too short for a sample, and so compared whole: {first_few(short)}.")
    if lists := result.n_words:
        say(f"Compared the {counted(lists[-1], 'commonest feature')} by {result.metric}.")
    if len(lists) > 1:
        say(
            f"The tree is the consensus of {len(lists)}, on {lists[0]:,} to {lists[-1]:,} features."
        )
    if len(result.tree_rows) < has_place.sum():
        n_leaves = len(result.tree_rows)
        say(f"The tree, frequencies and distances are of {n_leaves:,} texts, chosen at random.")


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
