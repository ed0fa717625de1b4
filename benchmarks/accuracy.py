"""Measure Dater and Attributor, at their defaults, beside the paper's method and scikit-learn.

Usage: python benchmarks/accuracy.py CORPORA_FOLDER [--only PART ...] [--cost]
"""

import argparse
import tempfile
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from baselines import CLASSIFIERS, DATERS, BinnedSvc
from harness import (
    COMPARED,
    alternated,
    duration,
    heading,
    in_new_process,
    measured,
    records,
    row,
    synthetic_file,
    timed,
)

import kalends
from kalends import Attributor, Dater, NeighborIndex
from kalends._text.notation import read

LEVELS = (0.5, 0.8, 0.9)
N_RESAMPLES = 2000
FIND_SPOT = "province", "lat", "lon"

Table = dict[str, np.ndarray]


@cache
def table(folder: Path, name: str, split: str) -> Table:
    rows = [each for each in records(folder, name) if each["split"] == split]
    columns = {key: np.array([each.get(key) for each in rows], object) for key in rows[0]}
    if "year" in columns:
        ends = [columns.get(key, columns["year"]) for key in ("year_min", "year_max")]
        columns |= {"year": columns["year"].astype(float), "range": np.array(ends, float).T}
    return columns


def splits(folder: Path, name: str) -> tuple[Table, Table]:
    return table(folder, name, "train"), table(folder, name, "test")


def take(columns: Table, rows: np.ndarray) -> Table:
    return {key: column[rows] for key, column in columns.items()}


def difference(theirs: np.ndarray, ours: np.ndarray, digits: int = 1) -> str:
    """Their mean minus ours, with its 95% paired bootstrap interval."""
    gaps, random = theirs.astype(float) - ours, np.random.default_rng(0)
    means = [random.choice(gaps, len(gaps)).mean() for _ in range(N_RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    return f"{gaps.mean():+.{digits}f} ({low:+.{digits}f} to {high:+.{digits}f})"


def answers(dater: Dater, texts: np.ndarray, **known: Any) -> np.ndarray:
    """Columns: the estimate, its expected error, and the ends of each interval."""
    results = [dater.estimate(texts, level, **known) for level in LEVELS]
    ends = [end for result in results for end in (result.lower, result.upper)]
    return np.column_stack([results[0].estimate, results[0].expected_error, *ends])


def baseline_dates(train: Table, test: Table, names: Any = DATERS) -> dict[str, np.ndarray]:
    return {
        name: DATERS[name]().fit(train["text"], train["year"]).predict(test["text"])
        for name in names
    }


def fresh(train: Table, test: Table) -> np.ndarray:
    """The test documents that have no near-copy in training."""
    return NeighborIndex().fit(train["text"]).kneighbors(test["text"], 1)[0][:, 0] > 0.5


def print_dates(
    title: str,
    test: Table,
    ours: dict[str, np.ndarray],
    theirs: dict[str, np.ndarray],
    uncopied: np.ndarray | None = None,
    to_range: bool = False,
) -> None:
    earliest, latest = test["range"].T if to_range else (test["year"], test["year"])
    estimates = {name: result[:, 0] for name, result in ours.items()} | theirs
    errors = {name: np.abs(e - np.clip(e, earliest, latest)) for name, e in estimates.items()}
    heading(title, "Mean", "Median", "Mean without near-copies", "Mean minus Dater's (95%)")
    for name, error in errors.items():
        rest = "" if uncopied is None else f"{error[uncopied].mean():.1f}"
        gap = "" if name == "Dater" else difference(error, errors["Dater"])
        row(name, f"{error.mean():.1f}", f"{np.median(error):.1f}", rest, gap)
    precise = np.ptp(test["range"], axis=1) <= 3
    names = [f"{level:.0%} holds" for level in LEVELS]
    others = "Median 90% width", "Open", "No interval", "Error by quartile"
    heading(f"{precise.sum():,} precisely dated", *names, *others)
    for name, result in ours.items():
        rows = precise & ~np.isnan(result[:, 2])
        years, lower, upper = test["year"][rows, None], result[rows, 2::2], result[rows, 3::2]
        shares = [f"{share:.1%}" for share in ((lower <= years) & (years <= upper)).mean(axis=0)]
        widths = (upper - lower)[:, -1]
        median = np.quantile(widths, 0.5, method="lower")
        doubts = f"{np.isinf(widths).mean():.1%}", f"{precise.sum() - rows.sum():,}"
        by_quartile = _by_quartile(result[rows, 1], np.abs(result[rows, 0] - years[:, 0]))
        row(name, *shares, f"{median:.0f}", *doubts, by_quartile)


def _by_quartile(expected: np.ndarray, errors: np.ndarray) -> str:
    """The mean expected and real error, in each quartile of the expected."""
    quartiles = np.array_split(np.argsort(expected), 4)
    return ", ".join(f"{expected[rows].mean():.1f}/{errors[rows].mean():.1f}" for rows in quartiles)


def charters(folder: Path) -> None:
    train, test = splits(folder, "charters")
    twice = take(train, np.r_[: len(train["text"]), : len(train["text"]) : 3])
    daters = {
        "Dater": Dater().fit(train["text"], train["range"]),
        "Dater, given groups": Dater().fit(train["text"], train["range"], train["collection"]),
        "Dater, trained with clauses": Dater().fit(train["text_full"], train["range"]),
        "Dater, a third duplicated": Dater().fit(twice["text"], twice["range"]),
        "Dater, LSH": Dater("lsh").fit(train["text"], train["range"]),
    }
    ours = {name: answers(dater, test["text"]) for name, dater in daters.items()}
    print_dates("Charters", test, ours, baseline_dates(train, test), fresh(train, test))
    heading("Its own report", "cv_ mean", "cv_ precise", "cv_ coverage", "group_cv_ mean")
    for name, dater in daters.items():
        own, strange = dater.cv_, f"{dater.group_cv_.mean_error:.1f}" if dater.group_cv_ else ""
        errors = f"{own.mean_error:.1f}", f"{own.precise_error:.1f}"
        row(name, *errors, f"{own.coverage:.1%}", strange)
    forged = train["authenticity"] == "forgery"
    heading("Training charters", "Number", "Marked as forgeries")
    row("All", len(forged), f"{forged.sum()} ({forged.mean():.1%})")
    for level in (0.9, 0.99):
        listed = forged[[each.id for each in daters["Dater"].outliers(level)]]
        row(f"`outliers({level})`", len(listed), f"{listed.sum()} ({listed.mean():.1%})")


def collections(folder: Path) -> None:
    train, test = splits(folder, "charters")
    names = "Dater", "Dater, given groups", "Dater, given the collection as undated"
    ours = {name: np.empty((len(test["text"]), 8)) for name in names}
    theirs = {name: np.empty(len(test["text"])) for name in ("The paper", "Maximum prevalence")}
    for collection in np.unique(test["collection"]):
        known, rows = (
            take(train, train["collection"] != collection),
            test["collection"] == collection,
        )
        undated = [*train["text"][train["collection"] == collection], *test["text"][rows]]
        extras = {}, {"groups": known["collection"]}, {"undated": undated}
        for name, extra in zip(names, extras, strict=True):
            dater = Dater().fit(known["text"], known["range"], **extra)
            ours[name][rows] = answers(dater, test["text"][rows])
        for name, estimates in baseline_dates(known, take(test, rows), theirs).items():
            theirs[name][rows] = estimates
    print_dates("Charters, own collection held out", test, ours, theirs)


def surviving(columns: Table) -> Table:
    """For the other methods, which know nothing of brackets."""
    return columns | {"text": np.array(read(list(columns["text"]), "leiden"), object)}


def inscriptions(folder: Path) -> None:
    train, test = splits(folder, "stones")
    known, asked = ({key: each[key] for key in FIND_SPOT} for each in (train, test))
    dater = Dater().fit(train["text"], train["range"])
    placed = Dater().fit(train["text"], train["range"], covariates=known)
    ours = {
        "Dater": answers(dater, test["text"]),
        "Dater, `restored=True`": answers(dater, test["text"], restored=True),
        "Dater, given find-spots": answers(placed, test["text"], covariates=asked),
    }
    train, test = surviving(train), surviving(test)
    title, theirs = "Inscriptions, distance to the range", baseline_dates(train, test)
    print_dates(title, test, ours, theirs, fresh(train, test), to_range=True)


def letters(folder: Path) -> None:
    train, test = splits(folder, "letters")
    ours = {"Dater": answers(Dater().fit(train["text"], train["year"]), test["text"])}
    print_dates("Letters", test, ours, baseline_dates(train, test), fresh(train, test))


def few_dated(folder: Path) -> None:
    train, test = splits(folder, "charters")
    errors = []
    for seed in range(5):
        dated, rest = np.split(np.random.default_rng(seed).permutation(len(train["text"])), [500])
        known = train["text"][dated], train["range"][dated]
        daters = Dater().fit(*known), Dater().fit(*known, undated=train["text"][rest])
        estimates = [dater.estimate(test["text"]).estimate for dater in daters]
        errors.append(np.abs(estimates - test["year"]).mean(axis=1))
    heading("500 random charters, five draws", "Mean error", "Least", "Most")
    for name, each in zip(("Alone", "With the rest undated"), np.transpose(errors), strict=True):
        row(name, *(f"{value:.1f}" for value in (each.mean(), each.min(), each.max())))


def papyri(folder: Path) -> None:
    everything, ours, theirs = table(folder, "papyri", "train"), [], []
    for alone in np.eye(len(everything["text"]), dtype=bool):
        train, test = take(everything, ~alone), take(everything, alone)
        ours.append(answers(Dater().fit(train["text"], train["year"]), test["text"]))
        theirs.append(baseline_dates(train, test, ("The paper", "Maximum prevalence")))
    joined = {name: np.concatenate([each[name] for each in theirs]) for name in theirs[0]}
    print_dates("Papyri, leave-one-out", everything, {"Dater": np.vstack(ours)}, joined)


def labels(folder: Path) -> None:
    disputed = table(folder, "federalist", "disputed")
    madison = disputed | {"author": np.full(len(disputed["text"]), "Madison")}
    tasks = {
        "Charters' collection": (*splits(folder, "charters"), "collection"),
        "Reading levels": (*splits(folder, "reading-levels"), "grade"),
        "Disputed Federalist to Madison": (table(folder, "federalist", "train"), madison, "author"),
    }
    heading("Task", "Method", "Right", "Minus Attributor's (95%)", "Mean confidence")
    for task, (train, test, key) in tasks.items():
        known = train["text"], train[key].tolist()
        result = Attributor().fit(*known).estimate(test["text"])
        ours = result.label == test[key]
        row(task, "Attributor", _share(ours), "", f"{result.probability.mean():.3f}")
        for name, make in CLASSIFIERS.items():
            theirs = make().fit(*known).predict(test["text"]) == test[key]
            row("", name, _share(theirs), difference(theirs, ours, 3), "")
    train, test = splits(folder, "charters")
    heading("Collection left out", "Its test charters called none of these", "The others")
    for collection in ("freising", "stgallen", "redon", "stavelot_malmedy", "karl_der_grosse"):
        known, own = (
            take(train, train["collection"] != collection),
            test["collection"] == collection,
        )
        result = Attributor().fit(known["text"], known["collection"]).estimate(test["text"])
        row(collection, _share(result.none_of_these[own]), _share(result.none_of_these[~own]))


def _share(hits: np.ndarray) -> str:
    return f"{hits.mean():.3f} ({hits.sum()} of {len(hits)})"


def fit_large(folder: Path, name: str) -> tuple[float, float]:
    warnings.simplefilter("ignore", kalends.BracketWarning)
    if name == "stones":
        train = table(folder, name, "train")
        texts, years = train["text"], train["range"]
    else:
        path = synthetic_file(folder, 200_000)
        rows = records(path.parent, path.stem)[:200_000]
        texts, years = [each["text"] for each in rows], [each["year"] for each in rows]
    return measured(lambda: Dater().fit(texts, years))[:2]


def cost(folder: Path) -> None:
    train, test = splits(folder, "charters")
    heading("Job", *COMPARED)
    dating = alternated(
        lambda: Dater().fit(train["text"], train["range"]).estimate(test["text"]),
        {
            "TF-IDF + LinearSVC": lambda: (
                BinnedSvc().fit(train["text"], train["year"]).predict(test["text"])
            )
        },
    )
    row("Fit and date the charters", *dating.cells)
    known, peer = (
        (train["text"], train["collection"].tolist()),
        "Word and character TF-IDF + LinearSVC",
    )
    attributing = alternated(
        lambda: Attributor().fit(*known).estimate(test["text"]),
        {peer: lambda: CLASSIFIERS[peer]().fit(*known).predict(test["text"])},
    )
    row("Fit and attribute them to their collections", *attributing.cells)
    with tempfile.TemporaryDirectory() as scratch:
        Dater().fit(train["text"], train["range"]).save(Path(scratch, "model"))
        dater = kalends.load(Path(scratch, "model"))
        single = timed(lambda: [dater.estimate([text]) for text in test["text"][:100]])[0] / 100
        row("One charter, from a loaded model", duration(single), "", "", "")
        each = timed(lambda: dater.explain_all(test["text"]))[0] / len(test["text"])
        row("Explaining a charter, in a batch", duration(each), "", "", "")
    for title, name in (("32,750 inscriptions", "stones"), ("200,000 synthetic", "")):
        seconds, megabytes = in_new_process(fit_large, folder, name)
        row(f"Fit {title}", f"{duration(seconds)}, {megabytes:,.0f} MB", "", "", "")


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {
        part.__name__: part
        for part in (charters, collections, few_dated, inscriptions, letters, papyri, labels)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--cost", action="store_true", help="print time and memory instead")
    arguments = parser.parse_args()
    for category in kalends.BracketWarning, kalends.RoundedDateWarning:
        warnings.simplefilter("ignore", category)
    for part in [cost] if arguments.cost else map(parts.get, arguments.only):
        part(arguments.folder)


if __name__ == "__main__":
    main()
