"""Colours for the values of a column, and their key."""

from __future__ import annotations

from dataclasses import dataclass, field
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


def palette() -> list[Any]:
    """Colours that can be told apart, the strongest first. Grey is kept for the rest."""
    pairs = np.reshape(import_extra("matplotlib", "Plots").colormaps["tab20"].colors, (10, 2, 3))
    return list(map(tuple, np.delete(pairs, 7, axis=0).swapaxes(0, 1).reshape(-1, 3)))


def add_legend(ax: Axes, colors: dict[str, Any], title: str | None = None) -> None:
    patch = import_extra("matplotlib.patches", "Plots").Patch
    legend = ax.legend(
        [patch(color=color) for color in colors.values()],
        [name if len(name) <= 40 else name[:39] + "…" for name in colors],
        title=title,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize="small",
    )
    as_plain_text([*legend.get_texts(), legend.get_title()])


@dataclass(frozen=True)
class Coloring:
    colors: Array  # red, green, blue and opacity for each point
    key: dict[str, Any]
    scale: Any = None
    unkeyed: dict[int, str] = field(default_factory=dict)  # categories that got no colour, by row

    @classmethod
    def of(cls, values: Labels | None, documents: Array) -> Self:
        """`values` has one for each document, and `documents` names the one behind each point."""
        matplotlib = import_extra("matplotlib", "Plots")
        rgba = import_extra("matplotlib.colors", "Plots").to_rgba_array
        if values is None:
            return cls(rgba([ACCENT]).repeat(len(documents), axis=0), {})
        names, codes = as_categories(values, "color")
        if len(codes) != (n_documents := documents.max() + 1):
            raise ValueError(f"There are {n_documents:,} documents but {len(codes):,} colours.")
        codes = codes[documents]
        colors = rgba([GREY]).repeat(len(names) + 1, axis=0)
        if names.dtype.kind != "U" and len(names) > MOST_NUMBERED_CATEGORIES:
            scale = import_extra("matplotlib.cm", "Plots").ScalarMappable(
                cmap=matplotlib.colormaps["viridis"]
            )
            colors[:-1] = scale.to_rgba(names)
            return cls(colors[codes], {}, scale)
        key = {}
        commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: len(palette())]
        for code, color in zip(np.sort(commonest), palette(), strict=False):
            colors[code, :3] = key[str(names[code])] = color
        others = np.flatnonzero(~np.isin(codes, [-1, *commonest])).tolist()
        if rest := ["other"] * bool(len(others)) + ["unknown"] * bool((codes < 0).any()):
            key[f"({' or '.join(rest)})"] = GREY
        return cls(colors[codes], key, unkeyed={row: str(names[codes[row]]) for row in others})

    def add_key(self, ax: Axes, title: str | None) -> None:
        if self.scale is not None:
            bar = ax.figure.colorbar(self.scale, ax=ax, label=title, shrink=0.6)
            as_plain_text([bar.ax.yaxis.label])
        elif self.key:
            add_legend(ax, self.key, title)
