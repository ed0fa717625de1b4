"""Exact search beside its peers: the ten nearest documents, and the work around that."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import similaripy
from harness import (
    COMPARED,
    Comparison,
    alternated,
    duration,
    heading,
    in_new_process,
    measured,
    recall_of,
    row,
    split,
    synthetic,
)
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

from kalends import NeighborIndex, Shingler
from kalends._native import core

REAL = ["charters", "inscriptions", "addresses", "novels"]
WANTED = 10
# The peers take milliseconds over each query in the largest corpus.
MOST_PAIRS = 300_000_000
LARGE_CORPUS_QUERIES, INEXACT_QUERIES = 400, 100
# Of the novels' pieces: how many are joined into one document, and one in how many is indexed.
SHAPES = [(1, 1), (1, 3), (2, 1), (4, 1), (16, 1)]
REPEATS = 4
MOST_CELLS = 20_000_000
# Seismic's query_cut and heap_factor: those of its examples, and more thorough ones.
SEISMIC_SETTINGS = [(20, 0.8), (200, 0.1)]

# On one thread, time that is spent waiting for a processor counts against neither side.
on_one_thread = partial(alternated, clock=time.process_time)


@dataclass(frozen=True)
class Counts:
    """The 2-shingles of documents and of unseen queries."""

    documents: Any
    queries: Any

    @classmethod
    def of(cls, documents: list[str], queries: list[str]) -> "Counts":
        if len(documents) * len(queries) > MOST_PAIRS:
            queries = queries[:LARGE_CORPUS_QUERIES]
        counts = Shingler(progress=False).fit_transform(documents + queries)
        return cls(counts[: len(documents)], counts[len(documents) :])

    def index(self, metric: str, idf: bool = False) -> NeighborIndex:
        index = NeighborIndex(metric, method="exact", idf=idf, progress=False)
        return index.fit(self.documents).set_params(n_jobs=1)

    def weighted(self, weigh: Callable[[Any], Any]) -> "Counts":
        return Counts(*(weigh(side.astype(np.float32)) for side in (self.documents, self.queries)))

    def tf_idf(self) -> "Counts":
        return self.weighted(TfidfTransformer().fit(self.documents).transform)

    def sets(self) -> "Counts":
        return self.weighted(lambda counts: counts.sign())

    def peers(self, similarity: Callable[..., Any], threads: int = 1) -> dict[str, Any]:
        """They get their matrices weighted, sorted and transposed before the clock starts.

        sparse_dot_topn ranks by the product alone, and so does less than resemblance needs.
        """
        matrices = self.queries.sorted_indices(), self.documents.T.tocsr()
        return {
            "similaripy": partial(
                similarity, *matrices, k=WANTED, verbose=False, num_threads=threads
            ),
            "sparse_dot_topn": partial(
                sp_matmul_topn, *matrices, WANTED, sort=True, n_threads=threads
            ),
        }


def search_on(path: str, index: NeighborIndex, queries: Any) -> Any:
    core.use_instruction_set(path)
    return index.kneighbors(queries, WANTED)


def top_ten(name: str, counts: Counts) -> None:
    paths = core.instruction_sets()[::-1]
    usual = "avx2" if "avx2" in paths else paths[0]
    for title, metric, weighted, similarity in (
        ("IDF cosine", "cosine", counts.tf_idf, similaripy.dot_product),
        ("Resemblance", "resemblance", counts.sets, similaripy.jaccard),
    ):
        index, peers = counts.index(metric, idf=metric == "cosine"), weighted().peers(similarity)
        encoded = index.encode(counts.queries)
        ways = {path: partial(search_on, path, index, encoded) for path in paths}
        # A peer runs between two of ours, so that neither warms the cache for the other.
        turns = dict(filter(None, chain(*zip_longest(peers.items(), ways.items()))))
        timed = on_one_thread(partial(search_on, usual, index, counts.queries), turns)
        ours = [*map(timed.peers.get, paths), timed.ours]
        assert all(np.array_equal(way.result[1], timed.ours.result[1]) for way in ours)
        each = [Comparison(way, {peer: timed.peers[peer] for peer in peers}) for way in ours]
        fastest, n_queries = each[0].fastest, len(encoded)
        row(
            name,
            title,
            f"{fastest}, {duration(timed.peers[fastest].seconds / n_queries)}",
            *(f"{duration(way.ours.seconds / n_queries)}, {way.ratio:.1f}x" for way in each),
        )
    core.use_instruction_set(paths[0])


def joined(texts: list[str], n_joined: int) -> list[str]:
    return [" ".join(texts[first : first + n_joined]) for first in range(0, len(texts), n_joined)]


def shape(documents: list[str], queries: list[str]) -> None:
    """A query that has just been asked finds its postings in the cache. So its time bounds what
    a batch of queries could save by fetching each shingle's postings once."""
    counts = Counts.of(documents, queries)
    index = counts.index("cosine", idf=True)
    encoded = index.encode(counts.queries)
    repeated = encoded[np.repeat(np.arange(len(encoded)), REPEATS)]
    turns = {
        "similaripy": counts.tf_idf().peers(similaripy.dot_product)["similaripy"],
        "repeated": partial(index.kneighbors, repeated, WANTED),
    }
    # The peer runs between two of ours, so that neither warms the cache for the other.
    turns["similaripy again"] = turns["similaripy"]
    timed = on_one_thread(partial(index.kneighbors, encoded, WANTED), turns)
    first, theirs = timed.ours.seconds, timed.peers["similaripy"].seconds
    cached = (timed.peers["repeated"].seconds - first) / (REPEATS - 1)
    row(
        f"{len(documents):,}",
        f"{np.median([len(text.split()) for text in documents]):,.0f}",
        duration(theirs / len(encoded)),
        *(f"{duration(ours / len(encoded))}, {theirs / ours:.1f}x" for ours in (first, cached)),
    )


def bm25s_search(counts: Counts) -> Callable[[], Any]:
    import bm25s

    def tokens(matrix: Any) -> list[list[int]]:
        parts = (np.split(values, matrix.indptr[1:-1]) for values in (matrix.indices, matrix.data))
        return [np.repeat(columns, times).tolist() for columns, times in zip(*parts, strict=True)]

    model, vocabulary = bm25s.BM25(backend="numba"), range(counts.documents.shape[1])
    corpus = tokens(counts.documents), dict(zip(map(str, vocabulary), vocabulary, strict=True))
    model.index(bm25s.tokenization.Tokenized(*corpus), show_progress=False)
    queries = tokens(counts.queries)
    return lambda: model.retrieve(queries, k=WANTED, show_progress=False, n_threads=1)[0]


def seismic_searches(weighted: Counts, scratch: Path) -> dict[str, Callable[[], Any]]:
    os.environ["RAYON_NUM_THREADS"] = "1"
    from seismic import SeismicIndexRawLV

    def written(matrix: Any, name: str) -> str:
        matrix = matrix.sorted_indices()
        with (scratch / name).open("wb") as out:
            out.write(np.uint32(matrix.shape[0]))
            for entries in map(slice, matrix.indptr, matrix.indptr[1:]):
                out.write(np.uint32(entries.stop - entries.start))
                out.write(matrix.indices[entries].astype(np.uint32))
                out.write(matrix.data[entries].astype(np.float32))
        return str(scratch / name)

    # The time to build grows as the square of the vocabulary, to many minutes for the charters. So
    # it gets only the queries' shingles, which changes no product and can only speed its search.
    known = np.intersect1d(weighted.documents.indices, weighted.queries.indices)
    index = SeismicIndexRawLV.build(written(weighted.documents[:, known], "documents"))
    queries = written(weighted.queries[:, known], "queries")
    return {
        f"Seismic, {cut} shingles, heap factor {factor}": partial(
            index.batch_search, queries, WANTED, cut, factor, 0, True, 1
        )
        for cut, factor in SEISMIC_SETTINGS
    }


def inexact_peers(name: str, counts: Counts) -> list[tuple[str, ...]]:
    """Their recall is of the ten nearest by IDF cosine. BM25 ranks by another formula."""
    counts = Counts(counts.documents, counts.queries[:: counts.queries.shape[0] // INEXACT_QUERIES])
    index = counts.index("cosine", idf=True)
    encoded, rows = index.encode(counts.queries), []
    with tempfile.TemporaryDirectory() as scratch:
        peers = {"bm25s": bm25s_search(counts), **seismic_searches(counts.tf_idf(), Path(scratch))}
        timed = on_one_thread(partial(index.kneighbors, encoded, WANTED), peers)
    distances = index.distances(encoded)
    for peer, timing in timed.peers.items():
        found = np.ones((len(encoded), WANTED))
        for query, hits in enumerate(timing.result):
            ids = hits if peer == "bm25s" else [document for _, document in hits]
            found[query, : len(ids)] = distances[query, ids]
        recall = recall_of(found, timed.ours.result[0])
        seconds, ratio = timing.seconds / len(encoded), timed.ratio_to(peer)
        rows.append((name, peer, f"{recall:.2f}", duration(seconds), f"{ratio:.1f}x"))
    return rows


def all_inexact_peers(folder: Path, corpora: list[str]) -> list[tuple[str, ...]]:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Seismic prints as it builds
    return [
        cells for name in corpora for cells in inexact_peers(name, Counts.of(*split(folder, name)))
    ]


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


def other_work(name: str, documents: list[str], queries: list[str], threads: int) -> None:
    def report(work: str, ours: Callable[[], Any], peers: dict[str, Any]) -> None:
        row(name, work, *alternated(ours, peers, budget=0.3).cells)

    vectorizer = bigram_counter()

    def their_search() -> Any:
        found = Counts(vectorizer.fit_transform(documents), vectorizer.transform(queries))
        return found.sets().peers(similaripy.jaccard, threads)["similaripy"]()

    report(
        "Texts to counts",
        lambda: Shingler(n_jobs=threads).fit_transform(documents),
        {"scikit-learn": lambda: vectorizer.fit_transform(documents)},
    )
    report(
        "Texts to top 10",
        lambda: NeighborIndex(method="exact", n_jobs=threads).fit(documents).kneighbors(queries),
        {"scikit-learn and similaripy": their_search},
    )
    counts = Counts.of(documents, queries)
    # The peers rank by the cosine, which is less than the other two need.
    peers = counts.weighted(normalize).peers(similaripy.dot_product, threads)
    for metric in ("cosine", "tanimoto", "overlap"):
        index = counts.index(metric).set_params(n_jobs=threads)
        report(f"Top 10, {metric}", partial(index.kneighbors, index.encode(counts.queries)), peers)
    index, sets = counts.index("resemblance").set_params(n_jobs=threads), counts.sets().documents
    n_rows = min(len(documents), MOST_CELLS // len(documents))
    theirs = partial(
        scipy_resemblance, sets[:n_rows], sets.T.tocsr(), np.diff(sets.indptr), threads
    )
    ours = partial(index.distances, index.encode()[:n_rows])
    report(f"{n_rows:,} x {len(documents):,} distances", ours, {"SciPy": theirs})


def indexing_peak(folder: Path, metric: str) -> tuple[float, float]:
    documents = synthetic(folder, 200_000)[0]
    return measured(lambda: NeighborIndex(metric).fit(documents))[:2]


def main() -> None:
    parts = ["top", "shapes", "inexact", "other", "indexing"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--corpora", nargs="+", help="names, or sizes of synthetic corpora")
    parser.add_argument("--threads", type=int, default=2, help="for the other work")
    arguments = parser.parse_args()
    folder, corpora = arguments.folder, arguments.corpora
    if "top" in arguments.only:
        paths = core.instruction_sets()[::-1]
        heading("Corpus", "Top 10, one thread", "Fastest peer", *paths, "With look-up")
        for name in corpora or [*REAL, "20000", "200000"]:
            top_ten(name, Counts.of(*split(folder, name)))
    if "shapes" in arguments.only:
        heading("Documents", "Words", "similaripy", "IDF cosine, top 10", "Postings in the cache")
        documents, queries = split(folder, "novels")
        for n_joined, step in SHAPES:
            shape(joined(documents, n_joined)[::step], joined(queries, n_joined))
    if "inexact" in arguments.only:
        heading("Corpus", "Peer", "Recall", "A query", "Over exact IDF cosine")
        for cells in in_new_process(all_inexact_peers, folder, corpora or REAL):
            row(*cells)
    if "other" in arguments.only:
        heading("Corpus", f"Work, on {arguments.threads} threads", *COMPARED)
        for name in corpora or REAL[:2]:
            other_work(name, *split(folder, name), arguments.threads)
    if "indexing" in arguments.only:
        heading("Indexing 200,000 documents", "Time", "Peak beyond the texts")
        for metric in ("resemblance", "cosine"):
            seconds, peak = in_new_process(indexing_peak, folder, metric)
            row(metric, duration(seconds), f"{peak:,.0f} MB")


if __name__ == "__main__":
    main()
