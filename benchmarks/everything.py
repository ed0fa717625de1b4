"""Time every public call and command on inputs of several kinds, at one thread and two. Linux."""

import argparse
import os
import tempfile
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from harness import (
    alternated,
    duration,
    heading,
    in_new_process,
    measured,
    megabytes,
    real,
    records,
    row,
    synthetic_file,
    timed,
)

INPUTS = ["tiny", "usual", "tenfold", "short", "books", "Greek"]
SYNTHETIC = {"tiny": 30, "usual": 1200, "tenfold": 12_000}
SHORT_TEXTS, BOOKS = 6000, 18
REPEAT_SECONDS = 0.1


def dated_texts(folder: Path, name: str) -> tuple[list[str], np.ndarray]:
    if name == "books":
        addresses = real(folder, "whole addresses")[0]
        step = len(addresses) // BOOKS
        books = [" ".join(addresses[step * n : step * (n + 1)]) for n in range(BOOKS)]
        return books, 1790 + 13 * np.arange(BOOKS)
    if name in SYNTHETIC:
        path = synthetic_file(folder, SYNTHETIC[name])
        rows = records(path.parent, path.stem)[: SYNTHETIC[name]]
    else:
        rows = records(folder, "papyri" if name == "Greek" else "inscriptions")[:SHORT_TEXTS]
    return [each["text"] for each in rows], np.array([each["year"] for each in rows])


def run_group(folder: Path, name: str, group: str, threads: int) -> dict[str, dict[str, Any]]:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    os.environ |= {"MPLBACKEND": "agg", "RAYON_NUM_THREADS": str(threads)}
    from calls import GROUPS, Job
    from threadpoolctl import threadpool_limits

    warnings.simplefilter("ignore")
    texts, years = dated_texts(folder, name)
    kept, results = np.arange(len(texts)) % 6 > 0, {}
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(threads):
        job = Job(
            [t for t, k in zip(texts, kept, strict=True) if k],
            years[kept],
            texts[::6],
            threads,
            Path(scratch),
        )
        for call, ours, *peer in GROUPS[group](job):
            seconds, peak, result = measured(ours)
            if group == "commands":
                peak = megabytes("VmHWM", result.stdout.decode())
            elif seconds < 1 and not peer:
                seconds = min(seconds, timed(ours, REPEAT_SECONDS)[0])
            results[call] = {"seconds": seconds, "peak": peak}
            if peer:
                # Calls that take seconds are steady enough in one round.
                both = alternated(ours, {peer[0]: peer[1]}, REPEAT_SECONDS, 3 if seconds < 1 else 1)
                results[call] |= {
                    "seconds": both.ours.seconds,
                    "peer": peer[0],
                    "ratio": both.ratio,
                }
    return results


def cell(one: dict[str, Any], two: dict[str, Any]) -> str:
    text = f"{duration(one['seconds'])} / {duration(two['seconds'])}"
    if "peer" not in one:
        return text
    ratios = one["ratio"], two["ratio"]
    shown = "/".join(f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}" for ratio in ratios) + "x"
    return f"{text}, **{shown}**" if min(ratios) < 2 else f"{text}, {shown}"


def main() -> None:
    from calls import GROUPS

    groups = list(GROUPS)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=INPUTS)
    arguments = parser.parse_args()
    heading("Call", "Peer", *arguments.inputs, "Highest peak")
    for group in arguments.only:
        runs = defaultdict(list)
        for name in arguments.inputs:
            one, two = (in_new_process(run_group, arguments.folder, name, group, n) for n in (1, 2))
            for call in one:
                runs[call].append((one[call], two[call]))
        for call, pairs in runs.items():
            peak = max(run["peak"] for pair in pairs for run in pair)
            row(
                call,
                pairs[0][0].get("peer", ""),
                *(cell(*pair) for pair in pairs),
                f"{peak:,.0f} MB",
            )


if __name__ == "__main__":
    main()
