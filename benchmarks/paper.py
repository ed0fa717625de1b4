"""Repeat the paper's experiment on the charters, and measure its estimators on every corpus.

Usage: python benchmarks/paper.py CORPORA_FOLDER [--speed] [--jobs N]
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import paper_speed
from harness import heading, records, row
from scipy.stats import norm, spearmanr

from kalends import KernelClassifier, KernelRegressor, NeighborIndex, PaperDater, evaluate
from kalends._text.notation import read

PAPERS_SETTING = {"n_neighbors": 5, "bandwidth": 0.0067}
METRICS = ("cosine", "tanimoto", "resemblance", "overlap")
ORDERS = (1, 2, 3, (1, 2), (1, 3), (2, 3), (1, 2, 3))
VARIANTS = (
    {},
    {"loss": "squared"},
    {"n_neighbors": None},
    {"bandwidth": "local"},
    {"bandwidth": "local", "cv_iterations": 2},
    {"kernel": "gaussian"},
    {"kernel": "epanechnikov"},
    {"statistic": "median"},
    {"length": True},
    {"order": "cv"},
    {"idf": True},
)


@dataclass
class Corpus:
    rows: list[dict[str, Any]]
    jobs: int | None

    def column(self, *names: str) -> Any:
        values = [[each[name] for name in names] for each in self.rows]
        return values if len(names) > 1 else [value for (value,) in values]

    def part(self, split: str) -> "Corpus":
        return Corpus([each for each in self.rows if each["split"] == split], self.jobs)

    def evaluate(self, model: Any, *labels: str, **options: Any) -> Any:
        """On the test split, unless `cv` is given."""
        splits = np.array(self.column("split"))
        options.setdefault("cv", [(splits == "train", splits == "test")])
        model.set_params(n_jobs=self.jobs)
        return evaluate(model, self.column("text"), self.column(*labels), **options)

    def date(self, **settings: Any) -> Any:
        return self.evaluate(KernelRegressor(**settings), "year")


def errors(result: Any) -> str:
    return f"{result.mean_error:.1f} / {result.median_error:.1f}"


def accuracy(corpora: dict[str, Corpus]) -> None:
    charters, inscriptions, papyri, levels, federalist = corpora.values()
    training = charters.part("train")
    index = NeighborIndex(n_jobs=charters.jobs).fit(training.column("text"))
    tests = charters.part("test")
    copied = index.kneighbors(tests.column("text"), 1)[0][:, 0] <= 0.5
    originals = [each for each, copy in zip(tests.rows, copied, strict=True) if not copy]

    def figures(settings: dict[str, Any]) -> dict[str, tuple[str, str]]:
        dater, sorter = KernelRegressor(**settings), KernelClassifier(**settings)
        grader = KernelClassifier(ordered=True, **settings)
        placer = KernelRegressor(spherical=True, **settings)
        dates = {
            "Charters: mean / median error": charters.date(**settings),
            f"The same without {copied.sum()} near-copies": Corpus(
                training.rows + originals, charters.jobs
            ).date(**settings),
            "Training charters, each collection held out": training.evaluate(
                dater, "year", cv="loo", groups=training.column("collection")
            ),
            "Papyri, leave-one-out": papyri.evaluate(dater, "year", cv="loo"),
        }
        categories = {
            "Charters: collection right": charters.evaluate(sorter, "collection"),
            "Reading levels right": levels.evaluate(sorter, "grade"),
            "The same, ordered": levels.evaluate(grader, "grade"),
            "The same, ordered, articles as groups": levels.evaluate(
                grader, "grade", groups=levels.column("group")
            ),
        }
        found = {name: (errors(each), errors(each.baseline)) for name, each in dates.items()}
        ranges = inscriptions.evaluate(dater, "year_min", "year_max", kind="range")
        name = f"Inscriptions: distance to the true range ({ranges.n_unanswered} unanswered)"
        found[name] = f"{ranges.range_error:.1f}", f"{ranges.baseline.range_error:.1f}"
        places = inscriptions.evaluate(placer, "lat", "lon")
        name = f"Inscriptions: mean error of place ({places.n_unanswered} unanswered)"
        found[name] = f"{places.mean_error:.1f} km", f"{places.baseline.mean_error:.1f} km"
        for name, each in categories.items():
            found[name] = f"{each.accuracy:.3f}", f"{each.baseline.accuracy:.3f}"
        known = federalist.part("train")
        sorter.fit(known.column("text"), known.column("author"))
        authors = sorter.predict(federalist.part("disputed").column("text"))
        found["Federalist: disputed papers to Madison"] = f"{sum(authors == 'Madison')} of 12", ""
        return found

    heading("Task", "Trivial baseline", "m = 5, h = 0.0067", "Cross-validated default")
    papers, defaults = figures(PAPERS_SETTING), figures({})
    for name, (figure, baseline) in defaults.items():
        row(name, baseline, papers[name][0], figure)


def orders_and_distances(charters: Corpus) -> None:
    heading("Shingle orders", *METRICS)
    for order in ORDERS:
        figures = (errors(charters.date(metric=metric, order=order)) for metric in METRICS)
        row(str(order).strip("()"), *figures)


def sensitivity(charters: Corpus) -> None:
    bandwidths = 0.0005, 0.002, 0.0067, 0.02, 0.1, 1
    heading("m", *(f"h = {h}" for h in bandwidths))
    for m in (1, 3, 5, 10, 20, 50, None):
        results = (charters.date(n_neighbors=m, bandwidth=h) for h in bandwidths)
        row(m or "all", *(f"{result.mean_error:.1f}" for result in results))


def variants(charters: Corpus) -> None:
    heading("Setting", "Mean / median error", "Root mean square")
    for settings in VARIANTS:
        result = charters.date(**settings)
        name = ", ".join(f"{key}={value!r}" for key, value in settings.items()).replace("'", '"')
        row(f"`{name}`" if name else "Default", errors(result), f"{result.rmse:.1f}")


def error_estimate(charters: Corpus) -> None:
    training, tests = charters.part("train"), charters.part("test")
    model = KernelRegressor(n_jobs=charters.jobs)
    model.fit(training.column("text"), training.column("year"))
    estimates, s = model.predict(tests.column("text"), return_std=True)
    misses = np.abs(estimates - tests.column("year"))
    fifths = np.array_split(np.argsort(s), 5)
    heading("s(i)", "Its root mean square", "That of the errors", "Median error", "Within 1.645 s")
    named = [(f"{s[rows].min():.1f} to {s[rows].max():.1f}", rows) for rows in fifths]
    for name, rows in (*named, ("All", np.arange(len(s)))):
        figures = np.mean(s[rows] ** 2) ** 0.5, np.mean(misses[rows] ** 2) ** 0.5
        covered = np.mean(misses[rows] <= 1.645 * s[rows])
        row(name, *(f"{x:.1f}" for x in (*figures, np.median(misses[rows]))), f"{covered:.0%}")
    print(f"\nRank correlation of s(i) with the error: {spearmanr(s, misses).statistic:.2f}")


def scaled_intervals(charters: Corpus) -> None:
    training, tests = charters.part("train"), charters.part("test")
    dater = PaperDater(n_jobs=charters.jobs)
    dater.fit(training.column("text"), training.column("year_min", "year_max"))
    truth = np.array(tests.column("year"))
    estimates, s = dater.estimator_.predict(tests.column("text"), return_std=True)
    heading("Level", "Normal, from s(i): holds", "`PaperDater`: holds", "Its median width")
    for level in (0.5, 0.8, 0.9):
        unscaled = np.abs(estimates - truth) <= norm.ppf((1 + level) / 2) * s
        lower, upper = dater.predict_interval(tests.column("text"), level).T
        scaled = (lower <= truth) & (truth <= upper)
        width = np.median(upper - lower)
        row(f"{level:.0%}", f"{unscaled.mean():.1%}", f"{scaled.mean():.1%}", f"{width:.1f}")


def edge_bias(training: Corpus) -> None:
    means, medians = (
        training.evaluate(KernelRegressor(statistic=name), "year", cv="loo", period=100).by_period
        for name in ("mean", "median")
    )
    heading("Years", "Charters", "Mean: bias", "Mean: error", "Median: bias", "Median: error")
    for pair in zip(means, medians, strict=True):
        figures = (x for each in pair for x in (f"{each.bias:+.1f}", f"{each.mean_error:.1f}"))
        row(f"{pair[0].start:g}-{pair[0].end - 1:g}", f"{pair[0].n_documents:,}", *figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--speed", action="store_true", help="measure time instead of accuracy")
    parser.add_argument("--jobs", type=int, help="threads; by default every core")
    arguments = parser.parse_args()
    if arguments.speed:
        paper_speed.main(arguments.folder, arguments.jobs)
        return
    names = "charters", "stones", "papyri", "reading-levels", "federalist"
    corpora = {name: Corpus(records(arguments.folder, name), arguments.jobs) for name in names}
    charters, stones = corpora["charters"], corpora["stones"]
    for stone, surviving in zip(stones.rows, read(stones.column("text"), "leiden"), strict=True):
        stone["text"] = surviving
    accuracy(corpora)
    orders_and_distances(charters)
    sensitivity(charters)
    variants(charters)
    error_estimate(charters)
    scaled_intervals(charters)
    edge_bias(charters.part("train"))


if __name__ == "__main__":
    main()
