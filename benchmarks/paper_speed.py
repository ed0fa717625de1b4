"""The timings that `paper.py --speed` prints."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import alternated, duration, heading, records, row, timed
from threadpoolctl import threadpool_limits

from kalends import KernelRegressor, pairwise_distances

CV_NEIGHBORS = 20

Dated = tuple[list[str], np.ndarray, list[str], np.ndarray]


def dated(folder: Path, name: str) -> Dated:
    """Training texts and years, then test texts and years."""
    rows = records(folder, name)
    train, test = ([each for each in rows if each["split"] == split] for split in ("train", "test"))
    texts, queries = ([each["text"] for each in part] for part in (train, test))
    years, truth = (np.array([each["year"] for each in part], float) for part in (train, test))
    return texts, years, queries, truth


def fit_and_date(X: Any, years: np.ndarray, queries: Any, **settings: Any) -> np.ndarray:
    return KernelRegressor(fallback=True, progress=False, **settings).fit(X, years).predict(queries)


def numpy_local(
    training: np.ndarray, years: np.ndarray, queries: np.ndarray, m: int | None, grid: np.ndarray
) -> np.ndarray:
    """Equation (3.3) with no loop over documents, and each held-out estimate made only once."""

    def nearest(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        labels = years
        if m is not None:
            ids = np.argpartition(distances, m, axis=1)[:, :m]
            distances, labels = np.take_along_axis(distances, ids, axis=1), years[ids]
        return distances - distances.min(axis=1, keepdims=True), labels

    def means(gaps: np.ndarray, labels: np.ndarray, h: Any, room: np.ndarray) -> np.ndarray:
        weights = np.exp(np.multiply(gaps, -1 / h, out=room), out=room)
        sums = weights @ labels if m is None else np.einsum("ij,ij->i", weights, labels)
        return sums / (weights @ np.ones(weights.shape[1]))

    judges = np.argpartition(queries, CV_NEIGHBORS, axis=1)[:, :CV_NEIGHBORS]
    needed, places = np.unique(judges, return_inverse=True)
    held_out = training[needed]
    held_out[np.arange(len(needed)), needed] = np.inf
    gaps, labels = nearest(held_out)
    room = np.empty_like(gaps)
    losses = np.column_stack([(means(gaps, labels, h, room) - years[needed]) ** 2 for h in grid])
    chosen = grid[losses[places.reshape(judges.shape)].sum(axis=1).argmin(axis=1)]
    gaps, labels = nearest(queries)
    return means(gaps, labels, chosen[:, None], np.empty_like(gaps))


def from_texts(charters: Dated, jobs: int | None) -> None:
    texts, years, queries, truth = charters
    heading(f"Fit {len(texts):,} charters and date {len(queries)}", "Time", "Mean error")
    for name, settings in {
        "m = 5, h = 0.0067": {"n_neighbors": 5, "bandwidth": 0.0067},
        "Global cross-validation (the default)": {},
        "Local cross-validation": {"bandwidth": "local"},
        "Local, over all documents": {"bandwidth": "local", "n_neighbors": None},
        "Local, orders 1, 2 and 3": {"bandwidth": "local", "order": (1, 2, 3)},
    }.items():
        seconds, found = timed(
            partial(fit_and_date, texts, years, queries, n_jobs=jobs, **settings)
        )
        row(name, duration(seconds), f"{np.abs(found - truth).mean():.1f}")


def against_numpy(charters: Dated, jobs: int | None) -> None:
    """Both start from distance matrices and try the same bandwidths. Kalends's time has its fit."""
    texts, years, queries, _ = charters
    training, distances = pairwise_distances(texts), pairwise_distances(queries, texts)
    heading("Local cross-validation over", "NumPy", "Kalends", "Ratio", "Same estimate")
    for m in (None, 5):
        settings = {"metric": "precomputed", "n_neighbors": m, "bandwidth": "local", "n_jobs": jobs}
        settings |= {"loss": "squared", "cv_neighbors": CV_NEIGHBORS}
        grid = KernelRegressor(**settings).fit(training, years).bandwidth_grid_
        with threadpool_limits(jobs):
            both = alternated(
                partial(fit_and_date, training, years, distances, **settings),
                {"NumPy": partial(numpy_local, training, years, distances, m, grid)},
            )
        ours, theirs = both.ours, both.peers["NumPy"]
        name = f"the {m} nearest" if m else "all documents, as in (3.3)"
        same = np.mean(np.abs(ours.result - theirs.result) < 0.1)
        row(
            name,
            duration(theirs.seconds),
            duration(ours.seconds),
            f"{both.ratio:.1f}x",
            f"{same:.0%}",
        )


def through_lsh(corpora: dict[str, Dated], jobs: int | None) -> None:
    heading("Corpus", "Method", "Fit and date", "Mean error", "Against exact")
    for name, (texts, years, queries, truth) in corpora.items():
        errors = {}
        for method in ("exact", "lsh"):
            work = partial(fit_and_date, texts, years, queries, method=method, n_jobs=jobs)
            seconds, found = timed(work)
            errors[method] = error = np.abs(found - truth).mean()
            change = f"{error / errors['exact'] - 1:+.1%}" if method == "lsh" else ""
            row(name, method, duration(seconds), f"{error:.2f}", change)


def main(folder: Path, jobs: int | None) -> None:
    corpora = {name: dated(folder, name) for name in ("charters", "inscriptions")}
    from_texts(corpora["charters"], jobs)
    against_numpy(corpora["charters"], jobs)
    through_lsh(corpora, jobs)
