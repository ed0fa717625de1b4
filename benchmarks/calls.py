"""Every public call and command, each with what a user would run in its place."""

import io
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from dateutil import parser as dateutil
from exact import bigram_counter, scipy_resemblance
from minhash import shingles
from rensa import RMinHash
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from sparse_dot_topn import sp_matmul_topn

import kalends
from kalends import plots

Work = Callable[[], Any]
# A name, our call, and the peer's name and call if there is one.
Call = tuple[str, Work] | tuple[str, Work, str, Work]

DATE_BINS, CLASSES = 30, 5
RUN_AND_REPORT_MEMORY = """import atexit, kalends._cli
atexit.register(lambda: print(open("/proc/self/status").read()))
kalends._cli.main()"""


@dataclass(frozen=True)
class Job:
    texts: list[str]
    years: np.ndarray
    queries: list[str]
    threads: int
    folder: Path

    def periods(self, count: int) -> np.ndarray:
        return np.searchsorted(np.quantile(self.years, np.arange(1, count) / count), self.years)

    @property
    def places(self) -> np.ndarray:
        """Made up, so that every input can be located: each period has a part of a grid."""
        return np.column_stack(np.divmod(self.periods(DATE_BINS), 6)) + 40.0

    @property
    def damaged(self) -> str:
        words = self.queries[0].split()[:30]
        return " ".join([words[0], f"[{'.' * min(len(words[1]), 5)}]", *words[2:]])

    def table(self) -> Path:
        blanks, path = [None] * len(self.queries), self.folder / "corpus.csv"
        columns = {"text": self.texts + self.queries, "year": [*map(int, self.years), *blanks]}
        columns["period"] = [*(f"period {n}" for n in self.periods(CLASSES)), *blanks]
        for name, degrees in zip(("latitude", "longitude"), self.places.T, strict=True):
            columns[name] = [*degrees, *blanks]
        pd.DataFrame(columns, dtype=object).to_csv(path, index_label="id")
        return path


def text_calls(job: Job) -> Iterator[Call]:
    texts, queries, peer = job.texts, job.queries, bigram_counter()
    ours, hasher = kalends.Shingler(n_jobs=job.threads), kalends.MinHasher(n_jobs=job.threads)
    name, one = "CountVectorizer", queries[:1]
    yield (
        "Shingler.fit_transform",
        lambda: ours.fit_transform(texts),
        name,
        lambda: peer.fit_transform(texts),
    )
    for size, some in (("", queries), (", one", one)):
        yield (
            f"Shingler.transform{size}",
            lambda s=some: ours.transform(s),
            name,
            lambda s=some: peer.transform(s),
        )
    words, analyze = peer.build_tokenizer(), peer.build_analyzer()
    yield "Shingler.tokenize, one", lambda: ours.tokenize(*one), name, lambda: words(*one)
    yield "Shingler.shingles, one", lambda: ours.shingles(*one), name, lambda: analyze(*one)
    yield "Shingler.token_spans, one", lambda: ours.token_spans(*one)
    yield "Shingler.name_columns", lambda: ours.name_columns(texts)
    for size, some in (("", texts), (", one", one)):
        yield (
            f"MinHasher.transform{size}",
            lambda s=some: hasher.transform(s),
            "rensa",
            lambda s=some: RMinHash.digest_matrix_from_token_sets(list(map(shingles, s)), 128, 1),
        )
    signatures = hasher.transform(queries)
    signatures = signatures[hasher.has_shingles(signatures)]
    yield "MinHasher.resemblance", lambda: hasher.resemblance(signatures, signatures[0])
    yield (
        "MinHasher, to and from datasketch",
        lambda: hasher.from_datasketch(hasher.to_datasketch(signatures)),
    )


def search_calls(job: Job) -> Iterator[Call]:
    texts, queries, counter, name = job.texts, job.queries, bigram_counter(), "sparse_dot_topn"
    index, peer = kalends.NeighborIndex(n_jobs=job.threads), {}

    def fit() -> None:
        peer["rows"] = counter.fit_transform(texts).sign().astype(np.float32)
        peer["columns"] = peer["rows"].T.tocsr()

    def encode(some: list[str] | None) -> Any:
        return peer["rows"] if some is None else counter.transform(some).sign().astype(np.float32)

    def nearest(some: list[str] | None) -> Any:
        return sp_matmul_topn(encode(some), peer["columns"], 10, sort=True, n_threads=job.threads)

    def distances() -> Any:
        return scipy_resemblance(
            encode(queries), peer["columns"], np.diff(peer["rows"].indptr), job.threads
        )

    yield "NeighborIndex.fit", lambda: index.fit(texts), name, fit
    for size, some in (("", queries), (", one", queries[:1]), (", all documents", None)):
        yield (
            f"kneighbors{size}",
            lambda s=some: index.kneighbors(s),
            name,
            lambda s=some: nearest(s),
        )
    yield (
        "kneighbors_graph",
        lambda: index.kneighbors_graph(queries),
        name,
        lambda: nearest(queries),
    )
    yield (
        "radius_neighbors",
        lambda: index.radius_neighbors(queries),
        name,
        lambda: nearest(queries),
    )
    yield "similar_pairs", index.similar_pairs, name, lambda: nearest(None)
    yield "distances", lambda: index.distances(queries), "SciPy", distances
    yield (
        "pairwise_distances",
        lambda: kalends.pairwise_distances(queries, texts, n_jobs=job.threads),
        "SciPy",
        lambda: (fit(), distances()),
    )
    path, pickled = job.folder / "index", job.folder / "pickle"
    yield (
        "save",
        lambda: index.save(path),
        "pickle",
        lambda: pickled.write_bytes(pickle.dumps((counter, peer))),
    )
    yield "load", lambda: kalends.load(path), "pickle", lambda: pickle.loads(pickled.read_bytes())
    index.add(queries[:1], ids=[-1])
    yield (
        "remove, add and query one",
        lambda: index.remove([-1]).add(queries[:1], ids=[-1]).kneighbors(queries[-1:]),
    )
    lsh = kalends.NeighborIndex(method="lsh", n_jobs=job.threads)
    yield "NeighborIndex.fit, LSH", lambda: lsh.fit(texts)
    yield "kneighbors, LSH", lambda: lsh.kneighbors(queries), name, lambda: nearest(queries)


def fit_and_predict(
    job: Job, ours: Any, labels: Any, name: str, peer: Any, their_labels: Any
) -> Iterator[Call]:
    kind = type(ours).__name__
    yield (
        f"{kind}.fit",
        lambda: ours.fit(job.texts, labels),
        name,
        lambda: peer.fit(job.texts, their_labels),
    )
    for size, some in (("", job.queries), (", one", job.queries[:1])):
        yield (
            f"{kind}.predict{size}",
            lambda s=some: ours.predict(s),
            name,
            lambda s=some: peer.predict(s),
        )


def smoothing_calls(job: Job) -> Iterator[Call]:
    name, classes = "TF-IDF + kNN", job.periods(CLASSES)
    regressor, classifier = (
        kind(n_jobs=job.threads) for kind in (kalends.KernelRegressor, kalends.KernelClassifier)
    )
    peers = [
        make_pipeline(
            TfidfVectorizer(ngram_range=(2, 2)), kind(metric="cosine", n_jobs=job.threads)
        )
        for kind in (KNeighborsRegressor, KNeighborsClassifier)
    ]
    yield from fit_and_predict(job, regressor, job.years, name, peers[0], job.years)
    yield "KernelRegressor.predict, with s(i)", lambda: regressor.predict(job.queries, True)
    yield from fit_and_predict(job, classifier, classes, name, peers[1], classes)
    yield (
        "evaluate",
        lambda: kalends.evaluate(regressor, job.texts, job.years),
        name,
        lambda: cross_val_predict(peers[0], job.texts, job.years),
    )


def dating_calls(job: Job) -> Iterator[Call]:
    def linear() -> Any:
        views = (
            TfidfVectorizer(ngram_range=(1, 2)),
            TfidfVectorizer(analyzer="char", ngram_range=(5, 5)),
        )
        return make_pipeline(make_union(*views), LinearSVC())

    dater, attributor = kalends.Dater(n_jobs=job.threads), kalends.Attributor(n_jobs=job.threads)
    name, classes, query = "TF-IDF + LinearSVC", job.periods(CLASSES), job.queries[0]
    yield from fit_and_predict(job, dater, job.years, name, linear(), job.periods(DATE_BINS))
    yield "Dater.predict_interval", lambda: dater.predict_interval(job.queries)
    yield "Dater.predict_distribution", lambda: dater.predict_distribution(job.queries)
    yield "Dater.explain", lambda: dater.explain(query)
    yield "Dater.phrase_history", lambda: dater.phrase_history(" ".join(query.split()[:2]))
    yield "Dater.outliers", dater.outliers
    yield "Dater.estimate", lambda: dater.estimate(job.queries)
    yield "Dater.explain_all", lambda: dater.explain_all(job.queries)
    yield "Dater.without", lambda: dater.without([0]).predict([query])
    yield "Dater.save", lambda: dater.save(job.folder / "dater")
    yield "load and date one", lambda: kalends.load(job.folder / "dater").estimate([query])
    yield "write_case", lambda: kalends.write_case(job.folder / "case.html", dater, query)
    yield (
        "plots.distribution",
        lambda: plots.distribution(dater, query).figure.savefig(io.BytesIO()),
    )
    corpus = kalends.read_corpus(job.table())
    undated = corpus.select(corpus.undated)
    yield "write_report", lambda: kalends.write_report(job.folder / "report.html", dater, undated)
    yield from fit_and_predict(job, attributor, classes, name, linear(), classes)


def place_calls(job: Job) -> Iterator[Call]:
    locator, query = kalends.Locator(n_jobs=job.threads), job.queries[0]
    yield "Locator.fit", lambda: locator.fit(job.texts, job.places)
    yield "Locator.estimate", lambda: locator.estimate(job.queries)
    yield "Locator.explain", lambda: locator.explain(query)
    yield "Locator.judge", lambda: locator.judge(0)
    yield (
        "plots.probability_map",
        lambda: plots.probability_map(locator, query).figure.savefig(io.BytesIO()),
    )


def restoring_calls(job: Job) -> Iterator[Call]:
    restorer = kalends.Restorer(n_jobs=job.threads)
    yield "Restorer.fit", lambda: restorer.fit(job.texts)
    yield "Restorer.restore", lambda: restorer.restore(job.damaged)
    filled = restorer.restore(job.damaged)[0].filled(job.queries[0].split()[1][:5])
    yield "Restorer.check", lambda: restorer.check(filled)


def copying_calls(job: Job) -> Iterator[Call]:
    texts, threads, path = job.texts, {"n_jobs": job.threads}, job.table()
    yield "find_copies", lambda: kalends.find_copies(texts, **threads)
    yield "similar_pairs, from texts", lambda: kalends.similar_pairs(texts, 0.7, **threads)
    yield "find_overlaps", lambda: kalends.find_overlaps(job.queries, texts, **threads)
    yield "cut_repeats", lambda: kalends.cut_repeats(texts, **threads)
    yield "deduplicate", lambda: kalends.deduplicate(path, job.folder / "unique.csv", **threads)
    yield "find_reuse", lambda: kalends.find_reuse(texts, **threads).families


def exploring_calls(job: Job) -> Iterator[Call]:
    texts, query, threads = job.texts, job.queries[0], {"n_jobs": job.threads}
    labels = job.periods(CLASSES)
    yield "map_corpus", lambda: kalends.map_corpus(texts, **threads).coordinates
    yield "cosine_delta", lambda: kalends.cosine_delta(job.queries, texts, labels)
    yield "impostors", lambda: kalends.impostors(job.queries, texts, labels)
    dater = kalends.Dater(**threads).fit(texts, job.years)
    attributor = kalends.Attributor(**threads).fit(texts, labels)
    long = " ".join(job.queries[:20])
    yield "Dater.rolling", lambda: dater.rolling(long)
    yield "Dater.concordance", lambda: dater.concordance(query.split()[0])[:50]
    yield "Dater.judge", lambda: dater.judge(0)
    yield "Attributor.estimate", lambda: attributor.estimate(job.queries)
    yield "Attributor.explain", lambda: attributor.explain(query)
    yield "Attributor.verify", lambda: attributor.verify(job.queries, attributor.classes_[0])
    yield "Attributor.claim_rates", lambda: attributor.claim_rates(len(query.split()))
    yield "Attributor.judge", lambda: attributor.judge(0)
    yield "Attributor.rolling", lambda: attributor.rolling(long)


def file_calls(job: Job) -> Iterator[Call]:
    path, out = job.table(), job.folder / "out.csv"
    corpus, frame = kalends.read_corpus(path), pd.read_csv(path)
    results = {"estimate": np.arange(len(corpus)) / 3}
    yield "read_corpus", lambda: kalends.read_corpus(path), "pandas", lambda: pd.read_csv(path)
    yield (
        "write_results",
        lambda: kalends.write_results(out, results, corpus),
        "pandas",
        lambda: frame.drop(columns="text").assign(**results).to_csv(out),
    )
    yield "inspect_corpus", lambda: kalends.inspect_corpus(corpus, n_jobs=job.threads)
    yield "stated_dates", lambda: kalends.stated_dates(job.texts)
    yield "checksum", lambda: kalends.checksum(corpus)
    dates = [f"{1 + n % 28} March {1000 + n // 28}" for n in range(len(job.queries))]
    yield (
        "parse_date",
        lambda: list(map(kalends.parse_date, dates)),
        "dateutil",
        lambda: list(map(dateutil.parse, dates)),
    )


def commands(job: Job) -> Iterator[Call]:
    def command(*arguments: Any) -> Work:
        line = [sys.executable, "-c", RUN_AND_REPORT_MEMORY, *arguments]
        return lambda: subprocess.run(line, cwd=job.folder, check=True, capture_output=True)

    files = job.table(), "--out", "out.csv"
    yield "kalends --help", command("--help")
    yield "kalends date --report", command("date", *files, "--report", "out.html")
    yield "kalends attribute", command("attribute", *files, "--label", "period")
    yield "kalends verify", command("verify", *files, "--label", "period", "--claim", "period 1")
    yield "kalends rolling", command("rolling", *files, "--of", str(len(job.texts)))
    yield "kalends restore", command("restore", *files, "--ask", job.damaged)
    for name in ("inspect", "locate", "copies", "reuse", "map", "neighbors"):
        yield f"kalends {name}", command(name, *files)
    yield "kalends evaluate --method paper", command("evaluate", *files, "--method", "paper")


GROUPS = {
    "text": text_calls,
    "search": search_calls,
    "smoothing": smoothing_calls,
    "dating": dating_calls,
    "places": place_calls,
    "restoring": restoring_calls,
    "copying": copying_calls,
    "exploring": exploring_calls,
    "files": file_calls,
    "commands": commands,
}
