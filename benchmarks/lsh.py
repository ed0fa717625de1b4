"""LSH: the recall delivered, its speed against exact search, and its peers. One thread."""

import argparse
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
from harness import (
    Comparison,
    alternated,
    duration,
    heading,
    in_new_process,
    measured,
    real,
    recall_of,
    row,
    synthetic,
)

from kalends import NeighborIndex, Shingler

REAL = ["charters", "inscriptions", "papyri", "federalist", "reading-levels", "addresses"]
RECALLS = [0.8, 0.9, 0.95, 0.98]
PEER_QUERIES = 100
NUM_PERM = 128

# Recall and seconds a query.
Curve = list[tuple[float, float]]


def delivered(folder: Path) -> None:
    heading("Corpus", "Metric", *(f"Asked {recall}" for recall in RECALLS))
    for name in REAL:
        documents, queries = real(folder, name)
        for metric in ("resemblance", "cosine"):
            truth = NeighborIndex(metric, method="exact").fit(documents).kneighbors(queries)[0]
            cells = []
            for recall in RECALLS:
                index = NeighborIndex(metric, method="lsh", recall=recall).fit(documents)
                found = recall_of(index.kneighbors(queries)[0], truth)
                cells.append(f"{found:.3f} ({index.recall_:.3f})")
            row(name, metric, *cells)


def at_scale(folder: Path, count: int) -> None:
    """Queries are texts, so every time includes their shingling."""
    documents, queries = synthetic(folder, count)
    index = NeighborIndex(method="lsh", n_jobs=1)
    build, peak, _ = measured(partial(index.fit, documents))
    exact = NeighborIndex(method="exact").fit(documents).set_params(n_jobs=1)
    timed = alternated(
        partial(index.kneighbors, queries),
        {"exact": partial(exact.kneighbors, queries)},
        clock=process_time,
    )
    row(
        f"{count:,}",
        index.recall,
        f"{recall_of(timed.ours.result[0], timed.peers['exact'].result[0]):.3f}",
        *(duration(way.seconds / len(queries)) for way in (timed.ours, timed.peers["exact"])),
        f"{timed.ratio:.1f}x",
        duration(build),
        f"{peak:,.0f} MB",
    )


@dataclass(frozen=True)
class Contender:
    name: str
    build: float  # seconds
    peak: float  # megabytes
    searches: list[Callable[[], Any]]  # each gives the ids of every query's ten nearest, or fewer


def kalends_contender(documents: list[str], queries: list[str]) -> Contender:
    indexes = [NeighborIndex(method="lsh", recall=recall, n_jobs=1) for recall in RECALLS]
    indexes.append(NeighborIndex(method="exact", n_jobs=1))
    builds = [measured(partial(index.fit, documents))[:2] for index in indexes]
    searches = [lambda index=index: index.kneighbors(queries)[1] for index in indexes]
    return Contender("Kalends", *np.max(builds, axis=0), searches)


def datasketch_contenders(
    documents: list[str], queries: list[str], exact: NeighborIndex
) -> list[Contender]:
    """Its candidates are ranked by our exact kernel, which is far quicker than Python's sets."""
    from datasketch import MinHash, MinHashLSH, MinHashLSHForest

    shingler = Shingler()

    def sketches(texts: list[str]) -> list[MinHash]:
        sets = ([shingle.encode() for shingle in set(shingler.shingles(text))] for text in texts)
        return MinHash.bulk(sets, num_perm=NUM_PERM)

    def search(candidates_of: Callable[[MinHash], list[int]]) -> list[Any]:
        found = []
        for query, sketch in zip(queries, sketches(queries), strict=True):
            candidates = np.array([candidates_of(sketch)], int)
            found.append(candidates[0, np.argsort(exact.distances([query], candidates)[0])[:10]])
        return found

    def most_voted(index: MinHashLSH, sketch: MinHash) -> list[int]:
        votes: Counter[int] = Counter()
        for table, (start, end) in zip(index.hashtables, index.hashranges, strict=True):
            votes.update(table.get(index._H(sketch.hashvalues[start:end])))
        return [key for key, _ in votes.most_common(2000)]

    def bands(rows: int) -> list[Callable[[MinHash], list[int]]]:
        index = MinHashLSH(num_perm=NUM_PERM, params=(NUM_PERM // rows, rows))
        for key, sketch in enumerate(held):
            index.insert(key, sketch)
        return [index.query, partial(most_voted, index)]

    def forest() -> list[Callable[[MinHash], list[int]]]:
        index = MinHashLSHForest(NUM_PERM, l=32)
        for key, sketch in enumerate(held):
            index.add(key, sketch)
        index.index()
        return [partial(index.query, k=count) for count in (200, 2000)]

    sketching, _, held = measured(partial(sketches, documents))
    contenders = []
    for name, build in (
        ("datasketch LSH, 128 bands of 1", partial(bands, 1)),
        ("datasketch LSH, 64 bands of 2", partial(bands, 2)),
        ("datasketch Forest, 32 trees", forest),
    ):
        seconds, peak, ways = measured(build)
        searches = [partial(search, way) for way in ways]
        contenders.append(Contender(name, sketching + seconds, peak, searches))
    return contenders


def pynndescent_contender(documents: list[str], queries: list[str]) -> Contender:
    """It is given ready shingles, and is compiled before the clock starts."""
    os.environ["NUMBA_NUM_THREADS"] = "1"
    from pynndescent import NNDescent

    sets = Shingler().fit_transform(documents + queries).sign().astype(np.float32).sorted_indices()
    held, asked = sets[: len(documents)], sets[len(documents) :]

    def build(data: Any) -> Any:
        index = NNDescent(data, metric="jaccard", random_state=0, n_jobs=1)
        index.prepare()
        return index

    def search(epsilon: float) -> list[Any]:
        return [ids[ids >= 0] for ids in index.query(asked, 10, epsilon)[0]]

    build(held[:300])
    seconds, peak, index = measured(partial(build, held))
    searches = [partial(search, epsilon) for epsilon in (0.0, 0.1, 0.2)]
    return Contender("pynndescent", seconds, peak, searches)


def against_peers(folder: Path, count: int, pynndescent: bool) -> dict[str, Curve]:
    documents, queries = synthetic(folder, count)
    queries = queries[:PEER_QUERIES]
    ours = kalends_contender(documents, queries)
    exact = NeighborIndex(method="exact", n_jobs=1).fit(documents)
    peers = datasketch_contenders(documents, queries, exact)
    if pynndescent:
        peers.append(pynndescent_contender(documents, queries))
    searches = {
        f"{each.name} {number}": search
        for each in (ours, *peers)
        for number, search in enumerate(each.searches)
    }
    timed = alternated(partial(exact.kneighbors, queries), searches, clock=process_time)
    distances = exact.distances(queries)

    def points(contender: Contender) -> list[tuple[float, Any]]:
        """The recall and the timing of each of its searches."""
        found = []
        for number in range(len(contender.searches)):
            timing, near = timed.peers[f"{contender.name} {number}"], np.ones((len(queries), 10))
            for query, ids in enumerate(timing.result):
                near[query, : len(ids)] = distances[query, ids]
            found.append((recall_of(near, timed.ours.result[0]), timing))
        return found

    for peer in peers:
        for recall, timing in points(peer):
            as_good = [mine for reached, mine in points(ours) if reached >= recall]
            quickest = min(as_good, key=lambda mine: mine.seconds)
            row(
                peer.name,
                f"{recall:.3f}",
                duration(timing.seconds / len(queries)),
                f"{Comparison(quickest, {peer.name: timing}).ratio:,.0f}x",
                duration(peer.build),
                f"{peer.build / ours.build:.0f}x",
                f"{peer.peak:,.0f} MB",
                f"{peer.peak / ours.peak:.1f}x",
            )
    return {
        each.name: [(recall, timing.seconds / len(queries)) for recall, timing in points(each)]
        for each in (ours, *peers)
    }


def plot(curves: dict[str, Curve], count: int, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.semilogy(*zip(*sorted((r, 1 / s) for r, s in curve), strict=True), "o-", label=name)
    axes.set(xlabel="Recall of the true top 10", ylabel="Queries a second, one thread")
    axes.set_title(f"{count:,} synthetic documents")
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    figure.savefig(path, dpi=110)


def main() -> None:
    parts = ["recall", "scale", "peers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--plot", type=Path, help="where to draw recall against speed")
    parser.add_argument("--sizes", nargs="+", type=int, default=[200_000], help="for scale")
    parser.add_argument("--peer-size", type=int, default=10_000, help="the peers are slow to build")
    parser.add_argument("--pynndescent", action="store_true", help="which takes two minutes more")
    arguments = parser.parse_args()
    folder = arguments.folder
    if "recall" in arguments.only:
        delivered(folder)
    if "scale" in arguments.only:
        heading("Documents", "Asked", "Recall", "A query", "Exact", "Ratio", "Build", "Peak")
        for count in arguments.sizes:
            in_new_process(at_scale, folder, count)
    if "peers" in arguments.only:
        heading(
            f"Peer at {arguments.peer_size:,}",
            "Recall",
            "A query",
            "Over Kalends at that recall or more",
            "Build",
            "Over Kalends",
            "Peak",
            "Over Kalends",
        )
        curves = in_new_process(against_peers, folder, arguments.peer_size, arguments.pynndescent)
        if arguments.plot:
            plot(curves, arguments.peer_size, arguments.plot)


if __name__ == "__main__":
    main()
