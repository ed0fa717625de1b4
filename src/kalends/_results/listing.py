"""Long lists of results, which are made as they are read, and their tables in a notebook."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, TypeVar, overload

import numpy as np

from .._base.arrays import Array

Item = TypeVar("Item")

SHOWN_ROWS = 10
SHOWN_CHARACTERS = 200
STEP_ITEMS = 1024


class LazySequence(Sequence[Item]):
    """A sequence whose items are made from their positions. A slice is a list."""

    def _make(self, numbers: Array) -> list[Item]:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return self._make(np.arange(*index.indices(len(self))))
        return self._make(np.array([range(len(self))[index]]))[0]

    def __iter__(self) -> Iterator[Item]:
        for start in range(0, len(self), STEP_ITEMS):
            yield from self[start : start + STEP_ITEMS]


@dataclass(frozen=True, eq=False, repr=False)
class Listing(LazySequence[Item]):
    """The items in some rows of a table."""

    _rows: Array
    _make_rows: Callable[[Array], list[Item]]

    def _make(self, numbers: Array) -> list[Item]:
        return self._make_rows(self._rows[numbers])

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        shown = ", ".join(map(repr, self[:3]))
        return f"[{shown}, and {len(self) - 3:,} more]" if len(self) > 3 else f"[{shown}]"


def html_table(
    caption: str,
    columns: Mapping[str, Iterable[Any]],
    styles: Mapping[str, str] = {},
    direction: str = "ltr",
) -> str:
    """A table in which every cell is plain text. `styles` has the CSS of some columns."""

    def row(tag: str, values: Iterable[Any]) -> str:
        cells = (
            f'<{tag} dir="auto" style="text-align:start;{styles.get(name, "")}">'
            f"{escape(_shortened(value))}</{tag}>"
            for name, value in zip(columns, values, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(row("td", values) for values in zip(*columns.values(), strict=True))
    table = f'<table dir="{direction}"><thead>{row("th", columns)}</thead>{body}</table>'
    # These classes keep Jupyter from reading dollar signs in users' text as formulas.
    shown = f"<p>{escape(caption)}</p>{table if body else ''}"
    return f'<div class="tex2jax_ignore mathjax_ignore">{shown}</div>'


def _shortened(value: Any) -> str:
    text = "" if value is None else str(value)
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "…"
