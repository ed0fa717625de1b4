"""Similar pairs and clusters of copies, beside gaoya and rensa, at two threads."""

import argparse
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from harness import COMPARED, alternated, duration, heading, measured, real, row, synthetic, timed

import kalends

THREADS, THRESHOLD, ORDER = 2, 0.7, 3
# The peers' bands: a pair at the threshold meets in one with a chance of 99%.
BANDS, ROWS = 16, 4
COPIED_SHARE, MOST_DAMAGE = 0.1, 0.06
REAL = ("charters", "inscriptions", "addresses", "novels")

similar_pairs = partial(kalends.similar_pairs, n_jobs=THREADS, progress=False)


def damaged(text: str, share: float, random: np.random.Generator) -> str:
    words = np.array(text.split(), object)
    return " ".join(words[random.random(len(words)) >= share])


def with_copies(texts: list[str]) -> list[str]:
    """A tenth of the texts replaced by copies of others, which lack up to 6% of their words."""
    random, texts = np.random.default_rng(0), list(texts)
    for place in random.choice(len(texts), int(COPIED_SHARE * len(texts)), replace=False):
        original = texts[random.integers(len(texts))]
        texts[place] = damaged(original, random.uniform(0, MOST_DAMAGE), random)
    return texts


def by_gaoya(texts: list[str]) -> list[list[int]]:
    from gaoya.minhash import MinHashStringIndex

    index = MinHashStringIndex(
        16, THRESHOLD, BANDS, ROWS, ngram_range=(ORDER, ORDER), id_container="smallvec"
    )
    index.par_bulk_insert_docs(list(range(len(texts))), texts)
    return index.par_bulk_query(texts)


def by_rensa(texts: list[str]) -> list[list[int]]:
    """Its candidates, which are not checked against the threshold."""
    from rensa import RMinHash, RMinHashLSH

    shingles = ([*map(" ".join, zip(w, w[1:], w[2:], strict=False))] for w in map(str.split, texts))
    signatures = RMinHash.from_token_sets(shingles, BANDS * ROWS, 1)
    index = RMinHashLSH(THRESHOLD, BANDS * ROWS, BANDS)
    index.insert_many(signatures)
    return index.query_all(signatures)


def beside_peers(name: str, texts: list[str]) -> None:
    peers = {"gaoya": partial(by_gaoya, texts), "rensa": partial(by_rensa, texts)}
    compared = alternated(partial(similar_pairs, texts, THRESHOLD, order=ORDER), peers)
    pairs, theirs = compared.ours.result.rows.tolist(), compared.peers[compared.fastest].result
    recall = np.mean([second in theirs[first] for first, second in pairs] or [1])
    row(name, f"{len(texts):,}", f"{len(pairs):,}", *compared.cells, f"{recall:.1%}")


def tenfold(
    name: str, work: Callable[[list[str]], object], few: list[str], many: list[str]
) -> None:
    compared = alternated(partial(work, few), {"many": partial(work, many)})
    seconds = compared.ours.seconds, compared.peers["many"].seconds
    megabytes = measured(partial(work, many))[1]
    row(
        name,
        f"{len(many):,}",
        *map(duration, seconds),
        f"{compared.ratio:.1f}x",
        f"{megabytes:,.0f} MB",
    )


def refusal(texts: list[str]) -> None:
    with suppress(ValueError):
        similar_pairs(texts, THRESHOLD)


def minhash(texts: list[str]) -> None:
    heading("Single words at 0.7", "Documents", "Method", "Time", "Stated recall", "True recall")
    n_true = 0
    for recall in (1, 0.9):
        seconds, found = timed(partial(similar_pairs, texts, THRESHOLD, order=1, recall=recall), 0)
        n_true = n_true or len(found.rows)
        recalls = f"{found.recall:.1%}", f"{len(found.rows) / n_true:.1%}"
        row(f"recall={recall}", f"{len(texts):,}", found.method, duration(seconds), *recalls)


def turnover(texts: list[str], n_live: int = 1000, step: int = 100) -> None:
    def saved_size(index: kalends.NeighborIndex) -> str:
        with tempfile.TemporaryDirectory() as folder:
            index.save(path := Path(folder, "index"))
            return f"{path.stat().st_size / 1e6:.1f} MB"

    index = kalends.NeighborIndex().fit(texts[:n_live])
    for first in range(n_live, len(texts), step):
        index.add(texts[first : first + step]).remove(index.ids_[:step])
    heading("Live documents", "Added and removed", "Saved index", "A fresh one")
    fresh = kalends.NeighborIndex().fit(texts[-n_live:])
    row(f"{n_live:,}", f"{len(texts) - n_live:,}", saved_size(index), saved_size(fresh))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--size", type=int, default=400_000, help="of the large synthetic corpus")
    arguments = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = str(THREADS)
    folder, size = arguments.corpora, arguments.size
    few, many = (with_copies(synthetic(folder, count)[0]) for count in (size // 10, size))

    heading("Texts to pairs at 0.7", "Documents", "Pairs", *COMPARED, "Its recall")
    for name in REAL:
        beside_peers(name, with_copies(real(folder, name)[0]))
    beside_peers("synthetic", few)
    beside_peers("synthetic", many)

    heading("Job", "Documents", "A tenth of them", "All", "Growth", "Memory")
    find_copies = partial(kalends.find_copies, count_common=True, n_jobs=THREADS, progress=False)
    tenfold("Texts to pairs", lambda texts: similar_pairs(texts, THRESHOLD, order=ORDER), few, many)
    random, text = np.random.default_rng(0), " ".join(" ".join(few[:9]).split()[:200])
    for name, share in (("identical texts", 0), ("copies that lack 2% of their words", 0.02)):
        copies = [damaged(text, share, random) for _ in range(size // 4)]
        tenfold(f"One cluster of {name}", find_copies, copies[: size // 40], copies)
    seconds, megabytes, _ = measured(partial(refusal, copies))
    row(
        "Refusing their pairs",
        f"{len(copies):,}",
        "",
        duration(seconds),
        "",
        f"{megabytes:,.0f} MB",
    )

    minhash(many[: size // 2])
    turnover(many[:20_000])


if __name__ == "__main__":
    main()
