"""Write plots to files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._base.atomic import atomic_write
from .._base.extras import import_extra
from .._io.outputs import check_output
from .console import say
from .files import Outputs, given

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SUFFIXES = (".png", ".svg", ".pdf")


def check_pictures(paths: Sequence[str], outputs: Outputs) -> None:
    """Refuse what cannot be drawn or written, before any work is spent on it."""
    for number, path in enumerate(paths):
        others = [*given(outputs.out, outputs.report, outputs.save), *paths[:number]]
        check_output(path, outputs.inputs, suffixes=SUFFIXES, other_outputs=others)
        import_extra("matplotlib", "Plots").use("agg")


def put_picture(path: str | None, what: str, draw: Callable[[], Axes]) -> None:
    if path is None:
        return
    pyplot = import_extra("matplotlib.pyplot", "Plots")
    draw()
    with atomic_write(path) as file:
        pyplot.savefig(file, format=Path(path).suffix[1:].lower(), dpi=150)
    pyplot.close()
    say(f"Drew {what} in {path}.")
