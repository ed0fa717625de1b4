"""How many stated years are read, how many rightly, and what is learnt from them alone.

Usage: python benchmarks/stated.py CORPORA_FOLDER [--only reading|silent|learning]
"""

import argparse
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from harness import heading, records, row

import kalends

Rows = list[dict[str, Any]]


def split(folder: Path, name: str) -> Rows:
    return [each for each in records(folder, "charters") if each["split"] == name]


def reading(folder: Path) -> None:
    heading("Exactly dated charters", "Number", "Read", "Of those, within a year")
    for name in "train", "test":
        exact = [each for each in split(folder, name) if each["year_min"] == each["year_max"]]
        stated = kalends.stated_dates([each["text_full"] for each in exact])[:, 0]
        errors = np.abs(stated - [each["year_min"] for each in exact])[~np.isnan(stated)]
        row(name, len(exact), f"{len(errors) / len(exact):.1%}", f"{(errors <= 1).mean():.1%}")


def silent(folder: Path) -> None:
    heading("Texts with hardly any dating clause", "Number", "Given a year")
    for name in "stones", "letters", "novels-english", "novels-french", "reading-levels":
        stated = kalends.stated_dates([each["text"] for each in records(folder, name)])
        row(name, len(stated), int(np.isfinite(stated[:, 0]).sum()))


def learning(folder: Path) -> None:
    train, test = split(folder, "train"), split(folder, "test")
    texts = np.array([each["text_full"] for each in train], object)
    stated = kalends.stated_dates(texts)
    is_stated = np.isfinite(stated[:, 0])
    recorded = np.array([(each["year_min"], each["year_max"]) for each in train], float)
    queries, truth = [each["text"] for each in test], np.array([each["year"] for each in test])
    states = np.isfinite(kalends.stated_dates([each["text_full"] for each in test])[:, 0])
    heading("Learnt from", "Charters", "Test error", "Those that stated a year", "The others")
    for name, rows, years in [
        ("Stated years", is_stated, stated),
        ("The editors' dates of the same", is_stated, recorded),
        ("All the editors' dates", slice(None), recorded),
    ]:
        dater = kalends.Dater().fit(list(texts[rows]), years[rows], undated=queries)
        errors = np.abs(dater.predict(queries) - truth)
        means = (f"{x.mean():.1f}" for x in (errors, errors[states], errors[~states]))
        row(name, len(texts[rows]), *means)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (reading, silent, learning)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.folder)
