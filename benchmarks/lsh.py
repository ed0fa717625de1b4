"""LSH: the recall delivered, its speed against exact search, and its peers. One thread."""

import argparse
import os
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import duration, heading, in_new_process, measured, real, row, synthetic, timed

from kalends import NeighborIndex, Shingler

REAL = ["charters", "inscriptions", "papyri", "federalist", "reading-levels", "addresses"]
RECALLS = [0.7, 0.8, 0.9, 0.95, 0.98]
PEER_DOCUMENTS, PEER_QUERIES = 200_000, 200

# Recall and seconds a query.
Curve = list[tuple[float, float]]


def recall_of(distances: Any, truth: Any) -> float:
    """A neighbour is a hit if it is no farther than the true tenth."""
    return float((distances <= truth[:, -1:] + 1e-9).mean())


def delivered(folder: Path) -> None:
    heading("Corpus", "Metric", *(f"Asked {recall}" for recall in RECALLS[1:]))
    for name in REAL:
        documents, queries = real(folder, name)
        for metric in ("resemblance", "cosine"):
            truth = NeighborIndex(metric, method="exact").fit(documents).kneighbors(queries)[0]
            cells = []
            for recall in RECALLS[1:]:
                index = NeighborIndex(metric, method="lsh", recall=recall).fit(documents)
                found = recall_of(index.kneighbors(queries)[0], truth)
                cells.append(f"{found:.3f} ({index.recall_:.3f})")
            row(name, metric, *cells)


def at_scale(folder: Path, count: int, recalls: list[float]) -> dict[str, Any]:
    """Queries are texts, so every time includes their shingling."""
    documents, queries = synthetic(folder, count)
    exact = NeighborIndex(method="exact", n_jobs=1).fit(documents)
    exact_time, (truth, _) = timed(lambda: exact.kneighbors(queries), budget=3)
    exact = None
    curve: Curve = []
    for recall in recalls:
        index = None
        index = NeighborIndex(method="lsh", recall=recall, n_jobs=1)
        build, peak, _ = measured(partial(index.fit, documents))
        seconds, (distances, _) = timed(partial(index.kneighbors, queries))
        curve.append((recall_of(distances, truth), seconds / len(queries)))
        row(
            f"{count:,}",
            recall,
            f"{curve[-1][0]:.3f}",
            duration(curve[-1][1]),
            duration(exact_time / len(queries)),
            f"{exact_time / seconds:.1f}x",
            duration(build),
            f"{peak:,.0f} MB",
        )
        del _
    return {"curve": [*curve, (1.0, exact_time / len(queries))], "build": build, "peak": peak}


def peer_inputs(folder: Path) -> tuple[list[str], list[str], NeighborIndex, Any]:
    documents, queries = synthetic(folder, PEER_DOCUMENTS)
    exact = NeighborIndex(method="exact", n_jobs=1).fit(documents)
    return documents, queries[:PEER_QUERIES], exact, exact.kneighbors(queries[:PEER_QUERIES])[0]


def datasketch_peer(folder: Path, kind: str, num_perm: int, rows: int) -> dict[str, Any]:
    """Its candidates are ranked by our exact kernel, which is far quicker than Python's sets."""
    from datasketch import MinHash, MinHashLSH, MinHashLSHForest

    documents, queries, exact, truth = peer_inputs(folder)
    shingler = Shingler()

    def sketches(texts: list[str]) -> Any:
        sets = ([shingle.encode() for shingle in set(shingler.shingles(text))] for text in texts)
        return MinHash.generator(sets, num_perm=num_perm)

    def build() -> Any:
        if kind == "Forest":
            index = MinHashLSHForest(num_perm, l=num_perm // rows)
        else:
            index = MinHashLSH(num_perm=num_perm, params=(num_perm // rows, rows))
        for key, sketch in enumerate(sketches(documents)):
            (index.add if kind == "Forest" else index.insert)(key, sketch)
        if kind == "Forest":
            index.index()
        return index

    def search(candidates_of: Callable[[Any], list[int]]) -> Any:
        found = np.ones_like(truth)
        for number, sketch in enumerate(sketches(queries)):
            ranked = exact.distances([queries[number]], np.array([candidates_of(sketch)], int))[0]
            best = np.sort(ranked)[:10]
            found[number, : len(best)] = best
        return found

    def most_voted(count: int, sketch: Any) -> list[int]:
        votes: Counter[int] = Counter()
        for table, (start, end) in zip(index.hashtables, index.hashranges, strict=True):
            votes.update(table.get(index._H(sketch.hashvalues[start:end])))
        return [key for key, _ in votes.most_common(count)]

    build_time, peak, index = measured(build)
    if kind == "Forest":
        ways = [partial(index.query, k=count) for count in (200, 2000, 20_000)]
    else:
        ways = [index.query, partial(most_voted, 2000)]
    runs = [timed(partial(search, way), budget=0) for way in ways]
    curve = [(recall_of(found, truth), seconds / len(queries)) for seconds, found in runs]
    return {"curve": curve, "build": build_time, "peak": peak}


def pynndescent_peer(folder: Path) -> dict[str, Any]:
    """It is given ready shingles, and is compiled before the clock starts."""
    os.environ["NUMBA_NUM_THREADS"] = "1"
    from pynndescent import NNDescent

    documents, queries, exact, truth = peer_inputs(folder)
    sets = Shingler().fit_transform(documents + queries).sign().astype(np.float32).sorted_indices()
    held, asked = sets[: len(documents)], sets[len(documents) :]

    def build(data: Any) -> Any:
        index = NNDescent(data, metric="jaccard", random_state=0, n_jobs=1)
        index.prepare()
        return index

    build(held[:1000]).query(asked[:5])
    build_time, peak, index = measured(lambda: build(held))
    index.query(asked[:5])
    curve = []
    for epsilon in (0.0, 0.05, 0.1, 0.2):
        seconds, (ids, _) = timed(partial(index.query, asked, 10, epsilon), budget=0)
        found = np.where(ids < 0, 1, exact.distances(queries, np.maximum(ids, 0)))
        curve.append((recall_of(found, truth), seconds / len(queries)))
    return {"curve": curve, "build": build_time, "peak": peak}


PEERS = {
    "datasketch LSH, 128 bands of 1": partial(datasketch_peer, kind="LSH", num_perm=128, rows=1),
    "datasketch LSH, 64 bands of 2": partial(datasketch_peer, kind="LSH", num_perm=128, rows=2),
    "datasketch Forest, 32 trees": partial(datasketch_peer, kind="Forest", num_perm=128, rows=4),
    "pynndescent": pynndescent_peer,
}


def against_peers(folder: Path, ours: dict[str, Any]) -> dict[str, Curve]:
    heading(
        "Peer at 200,000",
        "Recall",
        "A query",
        "Over Kalends at that recall or more",
        "Build",
        "Over Kalends",
        "Peak",
        "Over Kalends",
    )
    curves = {"Kalends": ours["curve"]}
    for name, run in PEERS.items():
        peer = in_new_process(run, folder)
        curves[name] = peer["curve"]
        for recall, seconds in peer["curve"]:
            mine = min(time for reached, time in ours["curve"] if reached >= recall)
            row(
                name,
                f"{recall:.3f}",
                duration(seconds),
                f"{seconds / mine:,.0f}x",
                duration(peer["build"]),
                f"{peer['build'] / ours['build']:.0f}x",
                f"{peer['peak']:,.0f} MB",
                f"{peer['peak'] / ours['peak']:.1f}x",
            )
    return curves


def plot(curves: dict[str, Curve], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.semilogy(*zip(*sorted((r, 1 / s) for r, s in curve), strict=True), "o-", label=name)
    axes.set(xlabel="Recall of the true top 10", ylabel="Queries a second, one thread")
    axes.set_title(f"{PEER_DOCUMENTS:,} synthetic documents")
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    figure.savefig(path, dpi=110)


def main() -> None:
    parts = ["recall", "scale", "peers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--plot", type=Path, help="where to draw recall against speed")
    arguments = parser.parse_args()
    folder = arguments.folder
    if "recall" in arguments.only:
        delivered(folder)
    if {"scale", "peers"} & set(arguments.only):
        heading("Documents", "Asked", "Recall", "A query", "Exact", "Ratio", "Build", "Peak")
    if "scale" in arguments.only:
        for count in (100_000, 1_000_000):
            in_new_process(at_scale, folder, count, [0.9, 0.95])
    if "peers" in arguments.only:
        curves = against_peers(folder, in_new_process(at_scale, folder, PEER_DOCUMENTS, RECALLS))
        if arguments.plot:
            plot(curves, arguments.plot)


if __name__ == "__main__":
    main()
