"""Deduplicate a folder of JSON Lines shards with another library: PEER FOLDER OUT THREADS.

It imports nothing of Kalends, so it can run in an environment that has only the peers. Each reads
as its own examples do, in a process for each thread, and compares pairs of words at about 0.7.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import orjson

THRESHOLD, BANDS, ROWS, BATCH_BYTES = 0.7, 16, 8, 1 << 18


def shingled(shard: Path) -> Iterator[list[list[str]]]:
    with shard.open("rb") as file:
        while lines := file.readlines(BATCH_BYTES):
            words = (orjson.loads(line)["text"].lower().split() for line in lines)
            yield [list(map(" ".join, pairwise(each))) for each in words]


def rensa_sketches(shard: Path) -> list[Any]:
    from rensa import RMinHash

    batches = (RMinHash.from_token_sets(batch, BANDS * ROWS, 1) for batch in shingled(shard))
    return list(chain.from_iterable(batches))


def rensa_candidates(parts: list[Any]) -> Any:
    from rensa import RMinHashLSH

    sketches, index = list(chain(*parts)), RMinHashLSH(THRESHOLD, BANDS * ROWS, BANDS)
    index.insert_many(sketches)
    return index.query_all(sketches)


def fast_sketches(shard: Path) -> Any:
    import numpy as np
    from FastSketchLSH import FastSimilaritySketch

    sketcher = FastSimilaritySketch(size=BANDS * ROWS)
    return np.concatenate([sketcher.batch(batch, num_threads=1) for batch in shingled(shard)])


def fast_candidates(parts: list[Any]) -> Any:
    import numpy as np
    from FastSketchLSH import LSH

    sketches, index = np.concatenate(parts), LSH(num_perm=BANDS * ROWS, num_bands=BANDS)
    index.insert(sketches)
    return index.query(sketches)


def by_sketches(
    sketch: Callable[[Path], Any], find: Callable[[Any], Any], folder: Path, out: Path, threads: int
) -> None:
    """A row with an earlier candidate is dropped, unchecked."""
    shards = sorted(folder.iterdir())
    with Pool(threads) as pool:
        candidates = enumerate(find(pool.map(sketch, shards, 1)))
    out.mkdir()
    for shard in shards:
        with shard.open("rb") as lines, (out / shard.name).open("wb") as file:
            rows = zip(lines, candidates, strict=False)
            file.writelines(line for line, (row, found) in rows if min(found, default=row) >= row)


def by_text_dedup(folder: Path, out: Path, threads: int) -> None:
    """It leaves the kept rows in Arrow files, and is not made to convert them."""
    options = {
        "path": "json",
        "data_files": folder / "*",
        "split": "train",
        "cache_dir": out.with_name("cache"),
        "output": out,
        "column": "text",
        "num_proc": threads,
        "ngram": 2,
        "num_perm": BANDS * ROWS,
        "threshold": THRESHOLD,
        "hash_func": "xxh3",
    }
    typed = [f"--{name}={value}" for name, value in options.items()]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    subprocess.run([sys.executable, "-m", "text_dedup.minhash", *typed], check=True, env=offline)


def by_datatrove(folder: Path, out: Path, threads: int) -> None:
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.dedup import minhash
    from datatrove.pipeline.readers import JsonlReader
    from datatrove.pipeline.writers import JsonlWriter

    config = minhash.MinhashConfig(n_grams=2, num_buckets=BANDS, hashes_per_bucket=ROWS)
    signatures, buckets, removed = (str(out.with_name(name)) for name in "sbr")
    n_shards, reader = len(list(folder.iterdir())), JsonlReader(str(folder))
    writer = JsonlWriter(str(out), compression=None)
    stages = [
        ([reader, minhash.MinhashDedupSignature(signatures, config)], n_shards),
        ([minhash.MinhashDedupBuckets(signatures, buckets, config=config)], BANDS),
        ([minhash.MinhashDedupCluster(buckets, removed, config)], 1),
        ([reader, minhash.MinhashDedupFilter(removed), writer], n_shards),
    ]
    for number, (steps, tasks) in enumerate(stages):
        logs = str(out.with_name(f"logs-{number}"))
        LocalPipelineExecutor(steps, tasks, threads, logs, start_method="fork").run()


def main() -> None:
    peer, folder, out, threads = sys.argv[1:]
    arguments = Path(folder), Path(out), int(threads)
    if peer == "rensa":
        by_sketches(rensa_sketches, rensa_candidates, *arguments)
    elif peer == "FastSketchLSH":
        by_sketches(fast_sketches, fast_candidates, *arguments)
    else:
        {"text-dedup": by_text_dedup, "datatrove": by_datatrove}[peer](*arguments)


if __name__ == "__main__":
    main()
