"""Plots of a whole corpus."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.extras import import_extra
from .._base.types import Labels
from .._results.maps import CorpusMap
from ._axes import INK, as_plain_text, labelled_axes
from ._colors import MOST_LARGE_POINTS, Coloring

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NAMED_POINTS = 40
INCHES_PER_LEAF, POINTS_PER_INCH = 0.14, 72


def corpus_map(
    result: CorpusMap,
    color: Labels | None = None,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the documents as points, with their ids if there are 40 or fewer.

    On a larger map, up to 40 points whose `color` is missing are still named, since those are
    usually the texts in question.

    Parameters
    ----------
    result : CorpusMap
        From `map_corpus`.
    color : array-like, optional
        A value for each document, such as its author or its year; its samples share it. The 18
        commonest categories get a colour each, or 54 a colour and a shape if there are at most 200
        points. A quantity gets a scale. Missing values are grey.
    title : str, optional
        The heading of the colours' key.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.
    """
    coloring, has_axes = Coloring.of(color, result.documents), result.layout == "pca"
    names = ("First component", "Second component") if has_axes else ("", "")
    ax = labelled_axes(ax, *names, inches=(9, 6.5))
    size = np.clip(3000 / len(result) ** 0.75, 1, 45)
    # As shapes, so many points would make a file too large to open.
    as_image = len(result) > 10_000
    rows = np.arange(len(result))
    coloring.scatter(ax, result.x, result.y, rows, s=size, rasterized=as_image)
    named = rows if len(rows) <= MOST_NAMED_POINTS else coloring.unknown
    for row in named if len(named) <= MOST_NAMED_POINTS else ():
        name, place = str(result.ids[row]), result.coordinates[row]
        as_plain_text([ax.annotate(name, place, (4, 4), textcoords="offset points", size=7)])
    if not has_axes:
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
    ax.set_aspect("equal", adjustable="datalim")
    coloring.add_key(ax, title)
    return ax


def corpus_tree(
    result: CorpusMap,
    color: Labels | None = None,
    *,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the tree of the documents, with their ids if there are 200 or fewer.

    A consensus then also shows the percentage of the trees that have each cluster, unless all do.

    Parameters
    ----------
    result, color, title, ax
        As in `corpus_map`.
    """
    coloring, n_leaves = Coloring.of(color, result.documents), len(result.tree_rows)
    is_named = n_leaves <= MOST_LARGE_POINTS
    height = max(4.5, 1 + INCHES_PER_LEAF * n_leaves) if is_named else 10
    tree = result.tree
    ax = labelled_axes(ax, _describe_tree(result), "", inches=(9, height))
    order, across, branches = tree.leaf_order(), tree.heights, []
    down = np.argsort(order).astype(float).tolist()
    for node, members in enumerate(tree.children()[n_leaves:], n_leaves):
        x, ys = across[node], [down[member] for member in members]
        branches += [[(across[member], down[member]), (x, down[member])] for member in members]
        branches.append([(x, min(ys)), (x, max(ys))])
        down.append((min(ys) + max(ys)) / 2)
        if is_named and tree.support is not None and tree.support[node] < 1:
            share = f"{100 * tree.support[node]:.0f}"
            ax.annotate(share, (x, down[node]), (2, 2), textcoords="offset points", size=6)
    if tree.support is not None:
        ax.set_xticks([])
        ax.spines["bottom"].set_visible(False)
    lines = import_extra("matplotlib.collections", "Plots").LineCollection
    ax.add_collection(lines(branches, colors=INK, linewidths=0.8 if is_named else 0.3))

    rows, places = result.tree_rows[order], np.arange(n_leaves)
    # Unnamed leaves are ticks, thick enough to join into a band of colour.
    tick = {"s": 400, "marker": 0, "linewidths": max(0.5, POINTS_PER_INCH * height / n_leaves)}
    marker: dict[str, Any] = {"s": 36} if is_named else tick
    coloring.scatter(ax, np.zeros(n_leaves), places, rows, zorder=3, **marker)
    ax.set_yticks(places if is_named else [], result.ids[rows] if is_named else [], size=7)
    as_plain_text(ax.get_yticklabels())
    ax.tick_params(left=False)
    ax.spines["left"].set_visible(False)
    ax.set_ylim(n_leaves, -1)
    coloring.add_key(ax, title)
    return ax


def _describe_tree(result: CorpusMap) -> str:
    if result.tree.support is None:
        return "Ward's distance"
    lists, parents, n_leaves = result.n_words, result.tree.parents, len(result.tree_rows)
    title = f"Consensus of {len(lists)} trees, on {lists[0]:,} to {lists[-1]:,} features"
    # These stand side by side in the corpus's order, which could be taken for a finding.
    if n_alone := int((parents[:n_leaves] == len(parents) - 1).sum()):
        title += f"\nIn no cluster, and so in the corpus's order: {n_alone:,} of {n_leaves:,}"
    return title
