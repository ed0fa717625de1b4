"""Colours for the values of a column, and their key."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product, zip_longest
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._base.arrays import Array
from .._base.extras import import_extra
from .._base.label_arrays import as_categories
from .._base.types import Labels
from ._axes import ACCENT, as_plain_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GREY = "#b5b1aa"
# More numbers than this are a quantity, and get a scale of colours.
MOST_NUMBERED_CATEGORIES = 10
# When the colours run out, they are used again with the next marker, unless the points are so many
# that their shapes would not show.
MARKERS, MOST_LARGE_POINTS = "o^s", 200
LEGEND_ROWS = 19


def palette() -> list[Any]:
    """Colours that can be told apart, the strongest first. Grey is kept for the rest."""
    pairs = np.reshape(import_extra("matplotlib", "Plots").colormaps["tab20"].colors, (10, 2, 3))
    return list(map(tuple, np.delete(pairs, 7, axis=0).swapaxes(0, 1).reshape(-1, 3)))


def add_legend(
    ax: Axes, colors: dict[str, Any], title: str | None = None, markers: Iterable[str] = ()
) -> None:
    """Names without a marker get a square."""
    line = import_extra("matplotlib.lines", "Plots").Line2D
    styles = zip_longest(colors.values(), markers, fillvalue="s")
    legend = ax.legend(
        [line([], [], color=color, marker=marker, linestyle="") for color, marker in styles],
        [name if len(name) <= 40 else name[:39] + "…" for name in colors],
        title=title,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        ncols=-(-len(colors) // LEGEND_ROWS),
        columnspacing=0.5,
        handletextpad=0.2,
        frameon=False,
        fontsize="small",
    )
    as_plain_text([*legend.get_texts(), legend.get_title()])


@dataclass(frozen=True)
class Coloring:
    colors: Array  # red, green, blue and opacity for each point
    markers: Array
    unknown: Array  # the points whose value is missing
    key: dict[str, tuple[Any, str]] = field(default_factory=dict)  # a colour and a marker for each
    scale: Any = None

    @classmethod
    def of(cls, values: Labels | None, documents: Array) -> Self:
        """`values` has one for each document, and `documents` names the one behind each point."""
        rgba = import_extra("matplotlib.colors", "Plots").to_rgba_array
        if values is None:
            size = len(documents)
            return cls(rgba([ACCENT]).repeat(size, axis=0), np.full(size, "o"), np.empty(0, int))
        names, codes = as_categories(values, "color")
        if len(codes) != (n_documents := documents.max() + 1):
            raise ValueError(f"There are {n_documents:,} documents but {len(codes):,} colours.")
        codes = codes[documents]
        colors, markers = rgba([GREY]).repeat(len(names) + 1, axis=0), np.full(len(names) + 1, "o")
        key, scale, unknown = {}, None, np.flatnonzero(codes < 0)
        if names.dtype.kind != "U" and len(names) > MOST_NUMBERED_CATEGORIES:
            scale = import_extra("matplotlib.cm", "Plots").ScalarMappable(cmap="viridis")
            colors[:-1] = scale.to_rgba(names)
        else:
            styles = list(product(MARKERS if len(codes) <= MOST_LARGE_POINTS else "o", palette()))
            commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: len(styles)]
            for code, (marker, color) in zip(np.sort(commonest), styles, strict=False):
                colors[code, :3], markers[code] = key[str(names[code])] = color, marker
            rest = ["other"] * (len(names) > len(styles)) + ["unknown"] * bool(len(unknown))
            if rest:
                key[f"({' or '.join(rest)})"] = GREY, "o"
        return cls(colors[codes], markers[codes], unknown, key, scale)

    def scatter(self, ax: Axes, x: Array, y: Array, rows: Array, **options: Any) -> None:
        """Draw the points of these `rows` at x and y."""
        for marker in np.unique(self.markers[rows]).tolist():
            own = self.markers[rows] == marker
            style: dict[str, Any] = {"marker": marker, "linewidths": 0} | options
            ax.scatter(x[own], y[own], c=self.colors[rows[own]], **style)

    def add_key(self, ax: Axes, title: str | None) -> None:
        if self.scale is not None:
            bar = ax.figure.colorbar(self.scale, ax=ax, label=title, shrink=0.6)
            as_plain_text([bar.ax.yaxis.label])
        elif self.key:
            colors = {name: color for name, (color, _) in self.key.items()}
            add_legend(ax, colors, title, [marker for _, marker in self.key.values()])
