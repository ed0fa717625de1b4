"""MinHash signatures beside datasketch and rensa, at one and two threads."""

import argparse
import os
import re
from itertools import pairwise
from math import ceil
from pathlib import Path

import numpy as np
from harness import alternated, duration, heading, in_new_process, row, split

from kalends import MinHasher

CORPORA = ["charters", "inscriptions", "addresses", "whole addresses", "20000"]
# So that the slowest peer takes under a second a round.
MOST_CHARACTERS, MOST_TEXTS = 1_500_000, 3000
WORD = re.compile(r"\w+")


def shingles(text: str) -> list[str]:
    return list(map(" ".join, pairwise(WORD.findall(text))))


def compare(folder: Path, name: str, n_threads: int) -> None:
    os.environ["RAYON_NUM_THREADS"] = str(n_threads)  # rensa reads it once for each process
    from datasketch import MinHash
    from rensa import RMinHash

    texts = split(folder, name)[0]
    texts = texts[:: ceil(max(sum(map(len, texts)) / MOST_CHARACTERS, len(texts) / MOST_TEXTS))]
    sets = RMinHash.hash_token_sets([list(set(shingles(text))) for text in texts])
    offsets = np.cumsum([0, *map(len, sets)], dtype=np.uint64)
    wide = np.array([value for values in sets for value in values], np.uint64)
    narrow, hasher = wide.astype(np.uint32), MinHasher(n_jobs=n_threads)

    def datasketch() -> list[MinHash]:
        return MinHash.bulk([s.encode() for s in set(shingles(text))] for text in texts)

    def rensa() -> object:
        return RMinHash.digest_matrix_from_token_sets(list(map(shingles, texts)), 128, 1)

    fast = alternated(lambda: hasher.transform(texts), {"datasketch": datasketch, "rensa": rensa})
    sha1 = alternated(
        lambda: MinHasher(hash="sha1", n_jobs=n_threads).transform(texts),
        {"datasketch": datasketch},
    )
    ready = alternated(
        lambda: hasher.transform_hashes(narrow, offsets),
        {"rensa": lambda: RMinHash.digest_matrix_from_flat_token_hashes(wide, offsets, 128, 1)},
    )
    row(
        f"{name}, {len(texts):,} texts",
        n_threads,
        duration(fast.ours.seconds),
        *(f"{ratio:.1f}x" for ratio in (*map(fast.ratio_to, fast.peers), sha1.ratio)),
        duration(ready.ours.seconds),
        f"{ready.ratio:.1f}x",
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
