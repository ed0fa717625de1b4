"""Measure Locator, at its defaults, on the inscriptions that have coordinates.

Usage: python benchmarks/places.py CORPORA_FOLDER
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
from accuracy import Table, splits, surviving, take
from harness import heading, row

from kalends import BracketWarning, Locator, NeighborIndex
from kalends._base.sphere import distance_km, to_degrees, to_vectors

LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)
SIZES = (30, 300, 3000)
# Small corpora differ widely, so each size is drawn until this many documents have been used.
DRAWN = 3000
MOST_DRAWS = 20
NEAR_COPY = 0.5


def with_places(columns: Table) -> Table:
    places = np.array([columns["lat"], columns["lon"]], float).T
    return take(columns | {"place": places}, ~np.isnan(places[:, 0]))


def figures(errors: np.ndarray) -> list[str]:
    return [f"{errors.mean():.0f}", f"{np.median(errors):.0f}", f"{np.mean(errors <= 25):.0%}"]


def accuracy(locator: Locator, train: Table, test: Table) -> None:
    errors = distance_km(locator.estimate(test["text"]).estimate, test["place"])
    restored = distance_km(locator.estimate(test["text"], restored=True).estimate, test["place"])
    train, test = surviving(train), surviving(test)
    distances, nearest = NeighborIndex(n_jobs=1).fit(train["text"]).kneighbors(test["text"], 1)
    middle = to_degrees(to_vectors(train["place"]).mean(axis=0, keepdims=True))
    heading("Method", "Mean error (km)", "Median", "Within 25 km")
    row("The training mean", *figures(distance_km(middle, test["place"])))
    row("The nearest text", *figures(distance_km(train["place"][nearest[:, 0]], test["place"])))
    row("`Locator`", *figures(errors))
    row("`Locator`, `restored=True`", *figures(restored))
    row("`Locator`, without near-copies", *figures(errors[1 - distances[:, 0] < NEAR_COPY]))


def calibration(locator: Locator, test: Table) -> None:
    heading("Level", "Regions that hold the truth", "Median area (km²)")
    for level in LEVELS:
        result = locator.estimate(test["text"], level)
        held = result.contains(test["place"]).mean()
        row(f"{level:.0%}", f"{held:.1%}", f"{np.median(result.area):,.0f}")
    errors = distance_km(result.estimate, test["place"])
    heading("Quarter", "Expected error (km)", "Real error")
    for number, rows in enumerate(np.array_split(np.argsort(result.expected_error), 4), 1):
        row(str(number), f"{result.expected_error[rows].mean():.0f}", f"{errors[rows].mean():.0f}")


def small_corpora(train: Table, test: Table) -> None:
    heading("Known documents", "Mean error (km)", "`cv_` says", "90% regions that hold the truth")
    random, test = np.random.default_rng(0), take(test, np.arange(len(test["text"])) % 5 == 0)
    for size in SIZES:
        runs = []
        for _ in range(min(DRAWN // size, MOST_DRAWS)):
            some = take(train, random.choice(len(train["text"]), size, replace=False))
            locator = Locator(n_jobs=1).fit(some["text"], some["place"])
            result = locator.estimate(test["text"])
            error = distance_km(result.estimate, test["place"]).mean()
            runs.append([error, locator.cv_.mean_error, result.contains(test["place"]).mean()])
        error, reported, held = np.mean(runs, axis=0)
        row(f"{size:,}", f"{error:.0f}", f"{reported:.0f}", f"{held:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    warnings.simplefilter("ignore", BracketWarning)
    train, test = map(with_places, splits(parser.parse_args().folder, "stones"))
    print(f"{len(train['text']):,} training and {len(test['text']):,} test inscriptions")

    locator = Locator(n_jobs=1).fit(train["text"], train["place"])
    accuracy(locator, train, test)
    calibration(locator, test)
    small_corpora(train, test)
    print("\nWith each province held out:")
    print(Locator(n_jobs=1).fit(train["text"], train["place"], train["province"]).group_cv_)


if __name__ == "__main__":
    main()
