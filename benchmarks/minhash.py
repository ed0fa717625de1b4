"""MinHash signatures beside datasketch and rensa, at one and two threads."""

import argparse
import os
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
from harness import duration, heading, in_new_process, real, row, synthetic, timed

from kalends import MinHasher

CORPORA = ["charters", "inscriptions", "addresses", "whole addresses", "20000"]
WORD = re.compile(r"\w+")


def shingles(text: str) -> list[str]:
    return list(map(" ".join, pairwise(WORD.findall(text))))


def compare(folder: Path, name: str, n_threads: int) -> None:
    os.environ["RAYON_NUM_THREADS"] = str(n_threads)  # rensa reads it once for each process
    from datasketch import MinHash
    from rensa import RMinHash

    texts = (synthetic(folder, int(name)) if name.isdigit() else real(folder, name))[0]
    sets = RMinHash.hash_token_sets([list(set(shingles(text))) for text in texts])
    offsets = np.cumsum([0, *map(len, sets)], dtype=np.uint64)
    wide = np.array([value for values in sets for value in values], np.uint64)
    narrow, hasher = wide.astype(np.uint32), MinHasher(n_jobs=n_threads)
    fast, sha1, ready, datasketch, rensa, rensa_ready = (
        timed(work)[0]
        for work in (
            lambda: hasher.transform(texts),
            lambda: MinHasher(hash="sha1", n_jobs=n_threads).transform(texts),
            lambda: hasher.transform_hashes(narrow, offsets),
            lambda: MinHash.bulk([s.encode() for s in set(shingles(text))] for text in texts),
            lambda: RMinHash.digest_matrix_from_token_sets(list(map(shingles, texts)), 128, 1),
            lambda: RMinHash.digest_matrix_from_flat_token_hashes(wide, offsets, 128, 1),
        )
    )
    ratios = datasketch / fast, rensa / fast, datasketch / sha1
    row(
        name,
        n_threads,
        duration(fast),
        *(f"{r:.1f}x" for r in ratios),
        duration(ready),
        f"{rensa_ready / ready:.1f}x",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--only", nargs="+", choices=CORPORA, default=CORPORA)
    arguments = parser.parse_args()
    heading(
        "Corpus",
        "Threads",
        "From texts",
        "Over datasketch",
        "Over rensa",
        "With SHA-1, over datasketch",
        "From ready hashes",
        "Over rensa",
    )
    for name in arguments.only:
        for n_threads in (1, 2):
            in_new_process(compare, arguments.folder, name, n_threads)


if __name__ == "__main__":
    main()
