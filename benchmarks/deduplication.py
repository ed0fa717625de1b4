"""`kalends copies --unique` beside `find_copies` alone, and beside other tools, on two cores."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from harness import alternated, duration, heading, in_new_process, records, row, synthetic_file

THREADS, ROUNDS = 2, 3
PEERS = Path(__file__).with_name("deduplication_peers.py")
# These take minutes on the whole corpus, so they are given a tenth of it.
QUICK_PEERS, SLOW_PEERS = ("rensa", "FastSketchLSH"), ("text-dedup", "datatrove")
PARTS = ("safety", "overhead", "peers", "slow-peers")


def write_shards(source: Path, count: int, folder: Path) -> None:
    """A shard for each thread, so that the peers can read side by side. A tenth are copies."""
    from pairs import with_copies

    with source.open() as file:
        rows = [json.loads(line) for line, _ in zip(file, range(count), strict=False)]
    texts = with_copies([each["text"] for each in rows])
    folder.mkdir()
    for shard in range(THREADS):
        with (folder / f"part-{shard}.jsonl").open("w") as file:
            for n in range(shard * count // THREADS, (shard + 1) * count // THREADS):
                print(json.dumps(rows[n] | {"text": texts[n]}), file=file)


def run(command: list[object], scratch: Path) -> tuple[float, float]:
    """Its seconds and its peak in megabytes. Linux counts this process in, so that holds little."""
    scratch.mkdir()
    start = time.perf_counter()
    with (scratch / "log").open("w") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError((scratch / "log").read_text()[-3000:])
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def by_kalends(shards: Path, out: Path) -> list[object]:
    return [sys.executable, "-m", "kalends", "copies", shards, "--unique", out]


def seconds_of_find_copies(shards: Path) -> float:
    import kalends

    texts = [json.loads(line)["text"] for path in sorted(shards.iterdir()) for line in path.open()]
    find = partial(kalends.find_copies, n_jobs=THREADS, progress=False)
    return alternated(partial(find, texts), {}, budget=0, least_rounds=1).ours.seconds


def overhead(shards: Path, count: int) -> None:
    rounds, scratch = [], shards.with_name("scratch")
    for _ in range(ROUNDS):
        alone = in_new_process(seconds_of_find_copies, shards)
        seconds, megabytes = run(by_kalends(shards, scratch / "out"), scratch)
        rounds.append((alone, seconds, seconds / alone, megabytes))
        shutil.rmtree(scratch)
    alone, seconds, ratio, megabytes = map(median, zip(*rounds, strict=True))
    size = sum(path.stat().st_size for path in shards.iterdir()) / 1e6
    heading("Documents", "Size", "find_copies", "The command", "Ratio", "Its memory")
    cells = duration(alone), duration(seconds), f"{ratio:.1f}x", f"{megabytes:,.0f} MB"
    row(f"{count:,}", f"{size:,.0f} MB", *cells)


def beside_peers(
    shards: Path, count: int, python: str, peers: tuple[str, ...], rounds: int
) -> None:
    scratch = shards.with_name("scratch")
    commands = {"Kalends": by_kalends(shards, out := scratch / "out")}
    commands |= {peer: [python, PEERS, peer, shards, out, THREADS] for peer in peers}
    times: dict[str, list[float]] = {name: [] for name in commands}
    dropped = {}
    for _ in range(rounds):
        for name, command in commands.items():
            times[name].append(run(command, scratch)[0])
            kept = sum(1 for path in out.glob("*.jsonl") for _ in path.open("rb"))
            dropped[name] = f"{count - kept:,}" if kept else ""
            shutil.rmtree(scratch)
    heading("File to file", "Documents", "Dropped", "Time", "Over Kalends")
    for name, own in times.items():
        ratio = median(theirs / ours for theirs, ours in zip(own, times["Kalends"], strict=True))
        row(name, f"{count:,}", dropped[name], duration(median(own)), f"{ratio:.1f}x")


def safety(folder: Path) -> None:
    """Each dropped text's resemblance to the kept one is worked out again, in plain Python."""
    import kalends
    from kalends._copies.copy_rules import CopyRules

    rules = CopyRules.chosen()
    texts = [each["text"] for each in records(folder, "inscriptions")]
    distinct = [texts[n] for n in kalends.choose_representatives(texts, kalends.find_copies(texts))]
    notice = " ".join(distinct[500:540])
    corpora = {
        "Inscriptions": texts,
        "500 of them, with one long notice": [f"{text} {notice}" for text in distinct[:500]],
        "Charters": [each["text"] for each in records(folder, "charters")],
    }
    heading("Corpus", "Documents", "Dropped", "Of those, under 0.7 to the kept text")
    for name, texts in corpora.items():
        clusters = kalends.find_copies(texts, progress=False)
        chosen = kalends.choose_representatives(texts, clusters)[clusters]
        pairs = [
            [set(rules.shingles(texts[n]) or rules.tokens(texts[n])) for n in (place, kept)]
            for place, kept in enumerate(chosen)
            if place != kept
        ]
        row(
            name,
            f"{len(texts):,}",
            len(pairs),
            sum(len(a & b) / len(a | b) < 0.7 for a, b in pairs),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--size", type=int, default=400_000, help="of the synthetic corpus")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--python",
        default=sys.executable,
        help="one that has orjson, rensa, FastSketchLSH, text-dedup, datatrove and spacy",
    )
    arguments = parser.parse_args()
    size, only, python = arguments.size, set(arguments.only), arguments.python
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    if "safety" in only:
        in_new_process(safety, arguments.corpora)
    with tempfile.TemporaryDirectory() as scratch:

        def shards_of(count: int) -> Path:
            if not (shards := Path(scratch, str(count))).exists():
                in_new_process(write_shards, synthetic_file(arguments.corpora, size), count, shards)
            return shards

        if "overhead" in only:
            overhead(shards_of(size), size)
        if "peers" in only:
            beside_peers(shards_of(size), size, python, QUICK_PEERS, ROUNDS)
        if "slow-peers" in only:
            beside_peers(shards_of(size // 10), size // 10, python, SLOW_PEERS, 1)


if __name__ == "__main__":
    main()
