"""Index, search and find copies on workers that are too small for the corpus, and kill one of them.

Usage: python benchmarks/cluster.py CORPORA_FOLDER [--documents N]

The answers are compared with one process's, and the costs are scaled up to 100 million documents.
"""

import argparse
import json
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import dask
import harness
import numpy as np
import psutil
from dask.callbacks import Callback
from dask.distributed import Client, LocalCluster

import kalends
import kalends.dask
from kalends.dask._staging import SHARD_SIZE as DEFAULT_SHARD_SIZE

INDEX = {"metric": "cosine", "idf": True}
N_WORKERS, MEMORY_LIMIT, SHARD_SIZE = 2, 480_000_000, 8_000_000
DOCUMENTS_PER_FILE = 20_000
COPIED_SHARE, CHANGED_SHARE = 0.1, 0.03
PROJECTED_DOCUMENTS, PROJECTED_CORES = 100_000_000, 64
SAMPLED_DOCUMENTS = 120_000
BUILDING, SEARCHING, FINDING_COPIES = "Build the index", "Top 10", "Find copies"


def with_copies(source: Path, count: int) -> Iterator[str]:
    """A tenth of the texts are copies of any other, half of them exact, so that distances tie."""
    rng = np.random.default_rng(0)
    with source.open("rb") as file:
        starts = np.cumsum([0, *map(len, islice(file, count - 1))])
        for start in starts.tolist():
            is_copy = rng.random() < COPIED_SHARE
            file.seek(rng.choice(starts) if is_copy else start)
            text = json.loads(file.readline())["text"]
            if is_copy and rng.random() < 0.5:
                text = " ".join(word for word in text.split() if rng.random() > CHANGED_SHARE)
            yield text


def write_partitions(texts: Iterator[str], folder: Path) -> int:
    """Parquet and JSON Lines files by turns. Returns the number of characters."""
    import pyarrow.parquet

    folder.mkdir()
    n_characters = 0
    for number, part in enumerate(iter(lambda: list(islice(texts, DOCUMENTS_PER_FILE)), [])):
        n_characters += sum(map(len, part))
        if number % 2:
            with (folder / f"part-{number}.jsonl").open("w") as file:
                file.writelines(json.dumps({"text": text}) + "\n" for text in part)
        else:
            table, path = pyarrow.table({"text": part}), folder / f"part-{number}.parquet"
            pyarrow.parquet.write_table(table, path, row_group_size=5000)
    return n_characters


def index_in_one_process(source: Path, count: int, queries: list[str]) -> tuple[float, Any]:
    """The megabytes that the finished index holds, and its answers."""
    index = kalends.NeighborIndex(method="exact", progress=False, **INDEX)
    before = harness.megabytes("VmRSS")
    index.fit(with_copies(source, count))
    return harness.megabytes("VmRSS") - before, index.kneighbors(queries)


def copies_in_one_process(source: Path, count: int) -> np.ndarray:
    return kalends.find_copies(with_copies(source, count), progress=False)


@dataclass
class Run:
    result: Any = None
    seconds: float = 0
    cpu_seconds: float = 0
    worker_megabytes: float = 0
    disk_bytes: int = 0
    n_killed: int = 0
    n_replaced: int = 0


def cpu_seconds() -> float:
    """Of this process and its workers, living or dead."""
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [own, *own.children()])


def bytes_in(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total


def watched(client: Client, work: Callable[[], Any], folder: Path, kill_at: str | None) -> Run:
    """Run `work`, and kill a worker once `folder` has a file that matches `kill_at`."""
    run, finished, workers = Run(), threading.Event(), set(client.run(os.getpid).values())

    def watch() -> None:
        while not finished.wait(0.25):
            with suppress(FileNotFoundError, IndexError):  # A file or a worker may just have gone.
                run.disk_bytes = max(run.disk_bytes, bytes_in(folder))
                for child in psutil.Process().children():
                    peak = harness.megabytes("VmHWM", Path(f"/proc/{child.pid}/status").read_text())
                    run.worker_megabytes = max(run.worker_megabytes, peak)
                if kill_at and not run.n_killed and any(folder.glob(kill_at)):
                    psutil.Process(min(workers)).kill()
                    run.n_killed = 1

    for worker in workers:
        Path(f"/proc/{worker}/clear_refs").write_text("5")  # Linux: forget the peak so far
    watcher, before = threading.Thread(target=watch), cpu_seconds()
    watcher.start()
    try:
        run.seconds, run.result = harness.timed(work, budget=0)
    finally:
        finished.set()
        watcher.join()
    client.wait_for_workers(N_WORKERS)
    run.cpu_seconds = cpu_seconds() - before
    run.n_replaced = len(workers - set(client.run(os.getpid).values()))
    return run


def run_on_cluster(scratch: Path, queries: list[str], n_shards: int) -> dict[str, Run]:
    corpus, index, copies = (scratch / name for name in ("corpus", "index", "copies"))

    def build() -> kalends.dask.ShardedIndex:
        return kalends.dask.build_index(corpus, index, shard_size=SHARD_SIZE, **INDEX)

    def search() -> Any:
        return dask.compute(*kalends.dask.ShardedIndex(index).kneighbors(queries))

    def find_copies() -> np.ndarray:
        return kalends.dask.find_copies(corpus, copies, shard_size=SHARD_SIZE).compute()

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=N_WORKERS, memory_limit=MEMORY_LIMIT, **options) as cluster,
        Client(cluster) as client,
    ):
        return {
            BUILDING: watched(client, build, index, f"shard-{n_shards // 2}.*"),
            SEARCHING: watched(client, search, index, None),
            FINDING_COPIES: watched(client, find_copies, copies, "scratch/entries-*"),
        }


def seconds_per_pair_of_shards(work: Callable[..., Any], texts: list[str], scratch: Path) -> float:
    """Every shard reads a part of every other's files. With tiny shards, that cost stands out."""
    few, many, per_shard = 30, 150, []
    for n_shards in (few, many):
        folder, start = tempfile.mkdtemp(dir=scratch), time.process_time()
        with dask.config.set(scheduler="synchronous"):
            work(texts[:n_shards], folder, shard_size=1)
        per_shard.append((time.process_time() - start) / n_shards)
    return max(per_shard[1] - per_shard[0], 0) / (many - few)


def matching_cost(texts: list[str], scratch: Path) -> np.ndarray:
    """For each text, the CPU seconds and bytes spent on matching and checking candidate copies."""
    folder, cost, started = Path(tempfile.mkdtemp(dir=scratch)), np.zeros(2), {}

    def before(key: Any, *_: Any) -> None:
        started[key] = time.process_time()

    def after(key: Any, *_: Any) -> None:
        if str(key).startswith(("match-", "_link-")):
            cost[0] += time.process_time() - started[key]
            cost[1] = sum(path.stat().st_size for path in folder.glob("scratch/matches-*"))

    with dask.config.set(scheduler="synchronous"), Callback(pretask=before, posttask=after):
        kalends.dask.find_copies(texts, folder, shard_size=SHARD_SIZE)
    return cost / len(texts)


def cost_of_chance_matches(texts: list[str], scratch: Path) -> np.ndarray:
    """The CPU seconds and bytes that they add at the projected size.

    The more documents there are, the more of them share a rare phrase with any one. So this cost
    for each document is measured at two sizes, and taken to go on rising in a straight line.
    """
    few = texts[: len(texts) // 4]
    rise = matching_cost(texts, scratch) - matching_cost(few, scratch)
    return rise.clip(min=0) / (len(texts) - len(few)) * PROJECTED_DOCUMENTS**2


def print_runs(runs: dict[str, Run], equal: dict[str, bool]) -> None:
    harness.heading(
        "Job", "Time", "CPU time", "Worker's peak", "Disk at most", "Workers killed", "Others lost",
        "Equal to one process",
    )  # fmt: skip
    for job, run in runs.items():
        harness.row(
            job,
            *map(harness.duration, (run.seconds, run.cpu_seconds)),
            f"{run.worker_megabytes:.0f} MB",
            f"{run.disk_bytes / 1e9:.2f} GB",
            run.n_killed,
            run.n_replaced - run.n_killed,
            {True: "yes", False: "NO", None: ""}[equal.get(job)],
        )


def print_projection(
    runs: dict[str, Run], scale: float, n_characters: int, sample: list[str], scratch: Path
) -> None:
    n_shards = round(n_characters * scale / DEFAULT_SHARD_SIZE)
    exchanging = {
        BUILDING: partial(kalends.dask.build_index, **INDEX),
        FINDING_COPIES: kalends.dask.find_copies,
    }
    print(
        f"\nScaled to {PROJECTED_DOCUMENTS:,} such documents, in {n_shards:,} shards of the "
        "default size, if the disk keeps up. The cost of chance matches is only an order of size."
    )
    harness.heading(
        "Job", "CPU for the documents", "For pairs of shards", "For chance matches",
        f"All on {PROJECTED_CORES} cores", "Disk at most",
    )  # fmt: skip
    for job, run in runs.items():
        seconds, n_bytes = [run.cpu_seconds * scale, 0.0, 0.0], run.disk_bytes * scale
        if job in exchanging:
            seconds[1] = seconds_per_pair_of_shards(exchanging[job], sample, scratch) * n_shards**2
        if job == FINDING_COPIES:
            seconds[2], more_bytes = cost_of_chance_matches(sample, scratch)
            n_bytes += more_bytes
        harness.row(
            job,
            *(f"{part / 3600:.1f} h" if part else "" for part in seconds),
            f"{sum(seconds) / PROJECTED_CORES / 60:.0f} min",
            f"{n_bytes / 1e12:.1f} TB",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--documents", type=int, default=450_000)
    arguments = parser.parse_args()
    count = arguments.documents
    source = harness.synthetic_file(arguments.corpora, count)
    with source.open(encoding="utf8") as lines:
        queries = [json.loads(line)["text"] for line in islice(lines, count, None)]

    megabytes, neighbors = harness.in_new_process(index_in_one_process, source, count, queries)
    clusters = harness.in_new_process(copies_in_one_process, source, count)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        n_characters = write_partitions(with_copies(source, count), scratch / "corpus")
        runs = run_on_cluster(scratch, queries, n_characters // SHARD_SIZE)
        print(
            f"{count:,} documents of {n_characters / count:,.0f} characters, in "
            f"{runs[BUILDING].result.n_shards} shards, with {count - clusters.max() - 1:,} copies; "
            f"{len(queries):,} queries by IDF cosine. One index holds {megabytes:,.0f} MB. Each of "
            f"{N_WORKERS} workers may use {MEMORY_LIMIT / 1e6:.0f} MB, which is "
            f"{MEMORY_LIMIT / 1e6 / megabytes:.0%} of that."
        )
        distances, ids = runs[SEARCHING].result
        difference = np.abs(distances - neighbors[0]).max()
        equal = {
            SEARCHING: np.array_equal(ids, neighbors[1]) and bool(difference < 1e-12),
            FINDING_COPIES: np.array_equal(runs[FINDING_COPIES].result, clusters),
        }
        print_runs(runs, equal)
        print(f"\nThe largest difference between two distances is {difference:.1g}.")
        sample = list(with_copies(source, min(count, SAMPLED_DOCUMENTS)))
        print_projection(runs, PROJECTED_DOCUMENTS / count, n_characters, sample, scratch)
    if not all(equal.values()):
        sys.exit("The cluster's answers differ from one process's.")


if __name__ == "__main__":
    main()
