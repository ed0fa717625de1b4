"""Shingling, exact search and pairwise distances beside their peers, at one and two threads."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import duration, heading, in_new_process, measured, real, row, synthetic, timed
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

from kalends import NeighborIndex, Shingler

CORPORA = ["charters", "inscriptions", "addresses", "whole addresses", "200000"]
METRICS = ["resemblance", "cosine", "tanimoto", "overlap"]
THREADS = (1, 2)
MOST_CELLS = 100_000_000


def report(corpus: str, work: str, ours: list[float], theirs: list[float]) -> None:
    cells = [
        (duration(mine), duration(peer), f"{peer / mine:.1f}x")
        for mine, peer in zip(ours, theirs, strict=True)
    ]
    row(corpus, work, *cells[0], *cells[1])


def bigram_counter() -> CountVectorizer:
    return CountVectorizer(ngram_range=(2, 2), lowercase=False, token_pattern=r"\w+")


def scipy_resemblance(queries: Any, transposed: Any, sizes: Any, n_threads: int) -> Any:
    """The sparse product and the formula, in blocks that SciPy works on without the GIL."""
    out = np.empty((queries.shape[0], len(sizes)))

    def fill(block: slice) -> None:
        shared = (queries[block] @ transposed).toarray()
        union = np.diff(queries[block].indptr)[:, None] + sizes - shared
        np.subtract(1, shared / np.maximum(union, 1), out=out[block])

    step = max(1, 1_000_000 // len(sizes))
    with ThreadPoolExecutor(n_threads) as pool:
        list(pool.map(fill, [slice(start, start + step) for start in range(0, len(out), step)]))
    return out


def compare(name: str, documents: list[str], queries: list[str]) -> None:
    def both(work: Any) -> list[float]:
        return [timed(partial(work, n_threads))[0] for n_threads in THREADS]

    vectorizer = bigram_counter()
    counting, their_counts = timed(lambda: vectorizer.fit_transform(documents))
    ours = both(lambda n: Shingler(n_jobs=n).fit_transform(documents))
    report(name, "Texts to counts", ours, [counting] * 2)

    def their_search(n_threads: int) -> Any:
        asked, held = (
            counts.sign().astype(np.float32)
            for counts in (vectorizer.transform(queries), their_counts)
        )
        return sp_matmul_topn(asked, held.T.tocsr(), 10, sort=True, n_threads=n_threads)

    ours = both(
        lambda n: NeighborIndex(method="exact", n_jobs=n).fit(documents).kneighbors(queries)
    )
    report(name, "Texts to top 10", ours, [counting + seconds for seconds in both(their_search)])

    counts = Shingler().fit_transform(documents + queries).astype(np.float32)
    for metric in METRICS:
        # The peer ranks by its product alone, and so does less than all but the cosine need.
        values = counts.sign() if metric == "resemblance" else normalize(counts)
        asked, transposed = values[len(documents) :], values[: len(documents)].T.tocsr()
        asked.sort_indices()
        index = NeighborIndex(metric, method="exact").fit(documents)
        encoded = index.encode(queries)
        ours = both(lambda n, i=index, e=encoded: i.set_params(n_jobs=n).kneighbors(e))
        theirs = both(
            lambda n, a=asked, t=transposed: sp_matmul_topn(a, t, 10, sort=True, n_threads=n)
        )
        report(name, f"Top 10, {metric}", ours, theirs)
        if metric == "resemblance":
            n_rows = min(len(documents), MOST_CELLS // len(documents))
            sizes, some = np.diff(values.indptr)[: len(documents)], index.encode()[:n_rows]
            ours = both(lambda n, i=index, e=some: i.set_params(n_jobs=n).distances(e))
            theirs = both(partial(scipy_resemblance, values[:n_rows], transposed, sizes))
            report(name, f"{n_rows:,} x {len(documents):,} distances", ours, theirs)


def indexing_peak(folder: Path, metric: str) -> tuple[float, float]:
    documents = synthetic(folder, 200_000)[0]
    return measured(lambda: NeighborIndex(metric).fit(documents))[:2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--only", nargs="+", choices=CORPORA, default=CORPORA)
    arguments = parser.parse_args()
    heading(
        "Corpus",
        "Work",
        "Kalends, 1 thread",
        "Peer",
        "Ratio",
        "Kalends, 2 threads",
        "Peer",
        "Ratio",
    )
    for name in arguments.only:
        folder = arguments.folder
        compare(name, *(synthetic(folder, int(name)) if name.isdigit() else real(folder, name)))
    if "200000" in arguments.only:
        heading("Indexing 200,000 documents", "Time", "Peak beyond the texts")
        for metric in METRICS[:2]:
            seconds, peak = in_new_process(indexing_peak, arguments.folder, metric)
            row(metric, duration(seconds), f"{peak:,.0f} MB")


if __name__ == "__main__":
    main()
