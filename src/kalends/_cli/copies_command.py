"""`kalends copies`."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from typing import Any, BinaryIO

import click
import numpy as np

from .._cleaning.destinations import Destination, check_outside_shards
from .._cleaning.inputs import found_sources, open_documents, open_others
from .._cleaning.job import Job
from .._cleaning.source_texts import Documents, StreamedDocuments
from .._copies.copy_rules import CopyRules
from .._io.shards.finding import STANDARD_STREAM
from .._results.deduplication import Deduplication
from .console import counted, say, show_table, warn
from .corpora import input_paths, read, reading_options
from .output_files import Outputs, given


def run(
    *,
    paths: Sequence[str],
    out: str | None,
    unique: str | None,
    others: Sequence[str],
    others_text: str | None,
    keep: str | None,
    cut_repeats: int | None,
    count_common: bool,
    fold: bool,
    reading: dict[str, Any],
    **likeness: Any,
) -> None:
    if others and keep is not None:
        raise click.UsageError("--keep chooses among a corpus's own copies, which --others leaves.")
    if others_text is not None and not others:
        raise click.UsageError("--others-text needs --others.")
    if cut_repeats is not None and unique is None:
        raise click.UsageError("--cut-repeats needs --unique, for the texts that are left.")
    rules = CopyRules.chosen(fold=fold or None, **likeness)
    job = Job(rules, keep or "longest", cut_repeats, count_common)
    options = reading_options(reading)
    # The rows have standard output to themselves.
    stream: BinaryIO | None = sys.stdout.buffer if unique == STANDARD_STREAM else None
    with (
        redirect_stdout(sys.stderr) if stream else nullcontext(),
        found_sources(paths, others) as (sources, more),
    ):
        inputs = input_paths(paths, reading, *others, *(str(x.path) for x in (*sources, *more)))
        outputs, destination = Outputs(inputs, out), None
        if out is not None:
            check_outside_shards(out, inputs, [*sources, *more])
        if unique is not None:
            destination = Destination(unique, sources, inputs, stream, given(out))
        documents = open_documents(
            sources, options, job.keep, lambda files: read(files, reading, dates=False)
        )
        tests = open_others(more, options, others_text) if others else None
        found = job.run(documents, tests, destination)

        if isinstance(documents, StreamedDocuments):
            _say_what_was_read(documents, paths)
        if tests is None:
            _report_copies(found, documents, outputs if out or not unique else None)
        else:
            _report_overlaps(found, documents, outputs)
        if cut_repeats is not None:
            cut = found.characters_cut
            say(
                f"Cut {counted(int(cut.sum()), 'character')} of repeated passages out of "
                f"{counted(int(np.count_nonzero(cut)), 'document')}."
            )
        if unique is not None:
            place = "standard output" if stream else unique
            say(f"Wrote {counted(int(found.kept.sum()), 'row')} to {place}.")


def _say_what_was_read(documents: StreamedDocuments, paths: Sequence[str]) -> None:
    name = "standard input" if paths[0] == STANDARD_STREAM else paths[0]
    source = name if len(documents.shards) == 1 else counted(len(documents.shards), "shard")
    used = dict.fromkeys(pair for each in documents.used for pair in each.items())
    columns = ", ".join(f"{role} from {column!r}" for role, column in used)
    source += f" ({columns})" if used else ""
    say(f"Read {counted(len(documents.ids), 'document')} from {source}.")
    if documents.n_blank:
        warn(f"Warning: no text in {counted(documents.n_blank, 'document')}; such rows are kept.")


def _report_copies(found: Deduplication, documents: Documents, outputs: Outputs | None) -> None:
    leaders = np.where(found.kept, np.arange(len(found.ids)), found.matches)
    sizes = np.bincount(leaders, minlength=len(leaders))
    n_clusters, n_spare = int((sizes > 1).sum()), int((~found.kept).sum())
    if n_clusters:
        say(
            f"Found {counted(n_clusters, 'cluster')} of copies, with "
            f"{counted(n_clusters + n_spare, 'document')}; the largest has {sizes.max():,}. "
            f"Keeping one from each leaves out {n_spare:,}."
        )
    else:
        say("Found no copies.")
    if found.n_formulaic > 1:
        say(
            f"{counted(found.n_formulaic, 'document')} differ in little, but what they share is in "
            "much of the corpus. Add --count-common to take them for copies."
        )
    if outputs is not None:
        # The largest clusters come first, each led by its representative.
        rows = np.lexsort((~found.kept, leaders, -sizes[leaders]))[: n_clusters + n_spare]
        is_kept = found.kept[rows]
        results = {
            "cluster": np.cumsum(is_kept).tolist(),
            "cluster_size": sizes[leaders[rows]].tolist(),
            "representative": [found.ids[row] for row in leaders[rows].tolist()],
            "kept": is_kept.tolist(),
            "similarity": np.where(is_kept, 1, found.similarities[rows].round(4)).tolist(),
        }
        outputs.put_table(results, documents.select(rows))


def _report_overlaps(found: Deduplication, documents: Documents, outputs: Outputs) -> None:
    n_containing, rows = int(found.contained.sum()), np.flatnonzero(~found.kept)
    say(
        f"Compared with {counted(len(found.match_ids), 'other text')}, and found "
        f"{counted(len(rows), 'document')} to drop: {len(rows) - n_containing:,} for copying one, "
        f"and {n_containing:,} for containing one."
    )
    results = found.to_columns()
    if outputs.out is not None:
        del results["id"]
        outputs.put_table(results, documents.select(rows))
    elif len(rows):
        say()
        show_table(results)
        say()
