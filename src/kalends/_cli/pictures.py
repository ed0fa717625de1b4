"""Write plots to files."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._base.atomic import atomic_write
from .._base.extras import import_extra
from .._io.outputs import check_output
from .console import say, warn
from .output_files import Outputs, given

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
    kind = Path(path).suffix[1:].lower()
    # Matplotlib's PDF writer hides a failed write behind errors of its own, so it gets no file.
    picture = io.BytesIO()
    with (
        # An SVG file then holds text, which the viewer's fonts show in any script.
        pyplot.rc_context({"svg.fonttype": "none"}),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always", UserWarning)
        pyplot.savefig(picture, format=kind, dpi=150)
    pyplot.close()
    with atomic_write(path) as file:
        file.write(picture.getvalue())
    messages = dict.fromkeys(str(each.message) for each in caught)
    others = [each for each in messages if "missing from" not in each]
    if len(others) < len(messages) and kind != "svg":
        warn(f"Warning: The font lacks some letters in {path}; an .svg file would show them.")
    for message in others:
        warn(f"Warning: {message}")
    say(f"Drew {what} in {path}.")
