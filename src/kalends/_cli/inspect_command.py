"""`kalends inspect`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._inspection.inspection import inspect_corpus
from .._io.document_table import as_document_table
from .._io.outputs import check_output
from .._io.settings_template import write_settings
from .console import say
from .contents import say_contents, say_texts
from .corpora import input_paths, read, reading_options, rows_named
from .output_files import Outputs
from .printed_findings import say_findings


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    save_settings: str | None,
    show: Sequence[str],
    all_findings: bool,
    no_dates: bool,
    reading: dict[str, Any],
) -> None:
    if no_dates:
        reading = reading | {"dates": False}
    outputs = Outputs(input_paths(paths, reading), out)
    if save_settings is not None:
        check_output(save_settings, outputs.inputs, suffixes=[".toml"])
        # Users edit such a file by hand, so even an earlier one of ours is theirs.
        if Path(save_settings).exists():
            raise FileExistsError(f"Cannot write {save_settings}: it exists; choose another name.")
    corpus = read(paths, reading, dates="auto")

    if show:
        say_texts(corpus, rows_named(corpus, show).tolist(), whole=True)
    else:
        inspection = inspect_corpus(corpus)
        say_contents(corpus, inspection, all_findings)
        say_findings(corpus, inspection, all_findings)
    if out is not None or save_settings is not None:
        say()
    if out is not None:
        outputs.put_table(*as_document_table(corpus))
    if save_settings is not None:
        write_settings(save_settings, reading_options(reading))
        say(f"Wrote {save_settings}. Edit it, and name it with --settings in any command.")
