"""Work on a local Dask cluster, and what 100 million documents would cost.

Usage: python benchmarks/cluster.py CORPORA_FOLDER [--only PART ...] [--documents N N ...]

copies   CPU time and recall of `deduplicate` at each size, and the cost scaled from the largest
index    an index of the largest size, on workers too small for it, of which one is killed
shuffle  passing records through shared files, beside Dask's own shuffle
"""

import argparse
import json
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import dask
import harness
import numpy as np
import psutil
from dask.distributed import Client, LocalCluster

import kalends
import kalends.dask
from kalends._copies.copy_rules import CopyRules
from kalends._copies.find_copies import read_wording
from kalends._search.bands import band_keys
from kalends._search.clusters import find_clusters
from kalends._search.join import Join
from kalends.dask._chains import BAND, Shingling, plan_bands
from kalends.dask._exchange import Exchange, run_tasks
from kalends.dask._partitions import Columns, partitions
from kalends.dask._staging import ROW_SIZE, StagedCorpus
from kalends.dask._staging import SHARD_SIZE as DEFAULT_SHARD_SIZE

INDEX, RULES = {"metric": "cosine", "idf": True}, CopyRules.chosen()
N_WORKERS, MEMORY_LIMIT, SHARD_SIZE = 2, 480_000_000, 8_000_000
DOCUMENTS_PER_FILE = 20_000
# Copies lose up to this share of their words, which takes some of them past the threshold.
COPIED_SHARE, MOST_CHANGED = 0.1, 0.15
PROJECTED_DOCUMENTS = 100_000_000


def with_copies(source: Path, count: int) -> Iterator[str]:
    """A tenth of the texts are copies of any other, a fifth of them exact."""
    rng = np.random.default_rng(0)
    with source.open("rb") as file:
        starts = np.cumsum([0, *map(len, islice(file, count - 1))])
        for start in starts.tolist():
            is_copy = rng.random() < COPIED_SHARE
            file.seek(rng.choice(starts) if is_copy else start)
            text = json.loads(file.readline())["text"]
            if is_copy and rng.random() < 0.8:
                share = rng.uniform(0, MOST_CHANGED)
                text = " ".join(word for word in text.split() if rng.random() > share)
            yield text


def write_partitions(texts: Iterator[str], folder: Path) -> int:
    """Parquet and JSON Lines files by turns. Returns the size that shards go by."""
    import pyarrow.parquet

    folder.mkdir()
    size = 0
    for number, part in enumerate(iter(lambda: list(islice(texts, DOCUMENTS_PER_FILE)), [])):
        size += sum(map(len, part)) + ROW_SIZE * len(part)
        if number % 2:
            with (folder / f"part-{number}.jsonl").open("w") as file:
                file.writelines(json.dumps({"text": text}) + "\n" for text in part)
        else:
            table, path = pyarrow.table({"text": part}), folder / f"part-{number}.parquet"
            pyarrow.parquet.write_table(table, path, row_group_size=5000)
    return size


def index_in_one_process(source: Path, count: int, queries: list[str]) -> tuple[float, Any]:
    """The megabytes that the finished index holds, and its answers."""
    index = kalends.NeighborIndex(method="exact", progress=False, **INDEX)
    before = harness.megabytes("VmRSS")
    index.fit(with_copies(source, count))
    return harness.megabytes("VmRSS") - before, index.kneighbors(queries)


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


@contextmanager
def local_cluster(memory_limit: int = MEMORY_LIMIT) -> Iterator[Client]:
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=N_WORKERS, memory_limit=memory_limit, **options) as cluster,
        Client(cluster) as client,
    ):
        client.run(exec, "import kalends.dask, pyarrow.parquet")
        yield client


def cpu_seconds_inline(work: Callable[[], Any]) -> float:
    start = time.process_time()
    with dask.config.set(scheduler="synchronous"):
        work()
    return time.process_time() - start


def seconds_per_pair_of_shards(work: Callable[..., Any], texts: list[str], scratch: Path) -> float:
    """Every shard reads a part of every other's files. With tiny shards, that cost stands out."""
    few, many = (
        cpu_seconds_inline(partial(work, texts[:n], tempfile.mkdtemp(dir=scratch), shard_size=1))
        / n
        for n in (50, 250)
    )
    return max(many - few, 0) / 200


def chance_meetings(texts: Iterator[str]) -> int:
    """The pairs of texts that share a band without being copies."""
    sets = read_wording(texts, RULES, False, 1, False)[0].own
    chains, keys = (
        find_clusters(Join.of(sets, RULES.least, 1, False)),
        band_keys(sets, plan_bands(RULES.least), 1, False),
    )
    order = np.argsort(keys.fingerprints)
    rows, ascending = np.repeat(np.arange(len(keys)), keys.sizes)[order], keys.fingerprints[order]
    pairs, apart = set(), 1
    while len(at := np.flatnonzero(ascending[apart:] == ascending[:-apart])):
        pairs |= {frozenset(pair) for pair in zip(rows[at], rows[at + apart], strict=True)}
        apart += 1
    return sum(chains[one] != chains[other] for one, other in pairs)


def seconds_per_meeting(texts: list[str], scratch: Path) -> float:
    """To fetch and compare two texts where, as in a large corpus, each is in a file of its own."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    with dask.config.set(scheduler="synchronous"):
        corpus = StagedCorpus.write(partitions(texts, Columns("text"), SHARD_SIZE), 1, folder)
    shingling = Shingling(corpus, RULES, np.empty(0, np.uint64))

    def compare() -> None:
        find_clusters(Join.of(shingling.of_rows(np.arange(len(texts))).own, RULES.least, 1, False))

    return 2 * cpu_seconds_inline(compare) / len(texts)


def exact_copies(corpus: Path) -> tuple[np.ndarray, np.ndarray]:
    found = kalends.deduplicate(corpus, progress=False)
    return found.matches, found.similarities


def measure_copies(source: Path, counts: list[int], scratch: Path) -> None:
    """Recall is the share of the texts that one process drops, which the cluster drops too."""
    harness.heading(
        "Documents", "Time", "CPU time", "For a document", "Worker's peak", "Disk at most",
        "Copies", "Recall", "At 0.70 to 0.75", "Dropped besides",
    )  # fmt: skip
    for count in counts:
        (folder := scratch / str(count)).mkdir()
        corpus = scratch / f"corpus-{count}"
        size = write_partitions(with_copies(source, count), corpus)
        matches, similarities = harness.in_new_process(exact_copies, corpus)
        work = partial(kalends.dask.deduplicate, corpus, folder / "clean", folder=folder / "work")
        with local_cluster(2 * MEMORY_LIMIT) as client:
            run = watched(client, partial(work, shard_size=SHARD_SIZE), folder, None)
            dropped = ~run.result.kept.compute()
        is_copy = matches >= 0
        harness.row(
            f"{count:,}",
            *map(harness.duration, (run.seconds, run.cpu_seconds, run.cpu_seconds / count)),
            f"{run.worker_megabytes:.0f} MB",
            f"{run.disk_bytes / 1e9:.2f} GB",
            f"{is_copy.sum():,}",
            f"{dropped[is_copy].mean():.2%}",
            f"{dropped[is_copy & (similarities < 0.75)].mean():.1%}",
            dropped[~is_copy].sum(),
        )
    scale, sample = PROJECTED_DOCUMENTS / count, list(with_copies(source, 5000))
    n_shards = round(size * scale / DEFAULT_SHARD_SIZE)
    with source.open("rb") as lines:
        n_meetings = chance_meetings(json.loads(line)["text"] for line in islice(lines, count))
    # One more than were seen, lest a small corpus promise that there are none.
    n_scaled = min((n_meetings + 1) * scale**2, plan_bands(RULES.least).bands * PROJECTED_DOCUMENTS)
    each_meeting = seconds_per_meeting(sample, scratch)
    seconds = [
        run.cpu_seconds * scale,
        seconds_per_pair_of_shards(kalends.dask.find_copies, sample, scratch) * n_shards**2,
        n_scaled * each_meeting,
    ]
    print(
        f"\nScaled to {PROJECTED_DOCUMENTS:,} such documents in {n_shards:,} shards, if the disk "
        f"keeps up. Chance meetings: {n_meetings}, at {harness.duration(each_meeting)} each. "
        "They are taken to grow with the square of the corpus."
    )
    harness.heading("CPU for the documents", "For pairs of shards", "For chance meetings", "In all")
    harness.row(*(f"{part / 3600:.1f} h" for part in [*seconds, sum(seconds)]))


def measure_index(source: Path, counts: list[int], scratch: Path) -> None:
    count, corpus, folder = counts[-1], scratch / "corpus", scratch / "index"
    with source.open(encoding="utf8") as lines:
        queries = [json.loads(line)["text"] for line in islice(lines, count, None)]
    megabytes, expected = harness.in_new_process(index_in_one_process, source, count, queries)
    n_shards = write_partitions(with_copies(source, count), corpus) // SHARD_SIZE
    build = partial(kalends.dask.build_index, corpus, folder, shard_size=SHARD_SIZE, **INDEX)
    with local_cluster() as client:
        built = watched(client, build, folder, f"shard-{n_shards // 2}.*")
        found = watched(
            client, lambda: dask.compute(*built.result.kneighbors(queries)), folder, None
        )
    print(
        f"\n{count:,} documents in {built.result.n_shards} shards; {len(queries):,} queries. "
        f"One index holds {megabytes:,.0f} MB, and each worker may use {MEMORY_LIMIT / 1e6:.0f} MB."
    )
    harness.heading(
        "Job", "Time", "CPU time", "Worker's peak", "Disk at most", "Workers killed", "Others lost",
        "CPU for 100 million",
    )  # fmt: skip
    scale, sample = PROJECTED_DOCUMENTS / count, list(with_copies(source, 1000))
    each_pair = seconds_per_pair_of_shards(
        partial(kalends.dask.build_index, **INDEX), sample, scratch
    )
    exchanging = each_pair * (n_shards * scale * SHARD_SIZE / DEFAULT_SHARD_SIZE) ** 2
    for job, run, more in [("Build the index", built, exchanging), ("Top 10", found, 0)]:
        harness.row(
            job,
            *map(harness.duration, (run.seconds, run.cpu_seconds)),
            f"{run.worker_megabytes:.0f} MB",
            f"{run.disk_bytes / 1e9:.2f} GB",
            run.n_killed,
            run.n_replaced - run.n_killed,
            f"{(run.cpu_seconds * scale + more) / 3600:.1f} h",
        )
    distances, ids = found.result
    if not np.array_equal(ids, expected[1]) or np.abs(distances - expected[0]).max() > 1e-12:
        sys.exit("The cluster's answers differ from one process's.")


def random_bands(n_records: int, shard: int) -> np.ndarray:
    bands = np.zeros(n_records, BAND)
    bands["key"] = np.random.default_rng(shard).integers(2**63, size=n_records)
    return bands


def through_files(n_shards: int, n_records: int, scratch: Path) -> int:
    exchange = Exchange(Path(tempfile.mkdtemp(dir=scratch), "bands"), n_shards, BAND)

    def send(shard: int) -> None:
        bands = random_bands(n_records, shard)
        exchange.scatter(shard, bands, bands["key"].astype(int) % n_shards)

    run_tasks(send, n_shards)
    return sum(run_tasks(lambda shard: len(exchange.gathered(shard)), n_shards))


def through_dask(n_shards: int, n_records: int, scratch: Path) -> int:
    import dask.dataframe
    import pandas as pd

    frame = dask.dataframe.from_map(
        lambda n: pd.DataFrame(random_bands(n_records, n)), range(n_shards)
    )
    shuffled = frame.shuffle("key", ignore_index=True, shuffle_method="p2p")
    return int(shuffled.map_partitions(lambda part: len(part)).compute().sum())


def measure_shuffle(source: Path, counts: list[int], scratch: Path) -> None:
    harness.heading("Shards", "Records in each", "CPU through files", "By Dask's shuffle")
    with local_cluster(2 * MEMORY_LIMIT) as client:
        through_dask(2, 10, scratch)
        for sizes in [(16, 1_000_000), (300, 1_000)]:
            works = [partial(way, *sizes, scratch) for way in (through_files, through_dask)]
            runs = [watched(client, work, scratch / "unwatched", None) for work in works]
            assert runs[0].result == runs[1].result
            harness.row(
                *(f"{n:,}" for n in sizes), *(harness.duration(run.cpu_seconds) for run in runs)
            )


def main() -> None:
    parts = {"copies": measure_copies, "index": measure_index, "shuffle": measure_shuffle}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--documents", nargs="+", type=int, default=[50_000, 200_000])
    arguments = parser.parse_args()
    counts = sorted(arguments.documents)
    source = harness.synthetic_file(arguments.corpora, counts[-1])
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](source, counts, Path(scratch))


if __name__ == "__main__":
    main()
