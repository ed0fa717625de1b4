"""How often answers hang on one document, how truly `fragile` says so, and what that costs.

Usage: python benchmarks/fragile.py CORPORA_FOLDER [--cost]
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from accuracy import splits, take
from harness import alternated, heading, row
from places import with_places

from kalends import Attributor, BracketWarning, Dater, Locator, NoEvidenceWarning
from kalends._base.sphere import distance_km

N_CHECKED, N_STONES = 40, 5000


def models(folder: Path) -> Iterator[tuple[str, Any, np.ndarray]]:
    train, test = splits(folder, "charters")
    yield "Charters' dates", Dater().fit(train["text"], train["range"]), test["text"]
    yield "Their collections", Attributor().fit(train["text"], train["collection"]), test["text"]
    train, test = map(with_places, splits(folder, "stones"))
    train = take(train, np.random.default_rng(0).permutation(len(train["text"]))[:N_STONES])
    yield "Inscriptions' dates", Dater().fit(train["text"], train["range"]), test["text"]
    yield "Their places", Locator().fit(train["text"], train["place"]), test["text"]


def apart(model: Any, ours: np.ndarray, theirs: np.ndarray) -> float:
    """In years, in km, or as the share of labels that differ."""
    if isinstance(model, Attributor):
        return np.mean(ours != theirs)
    gaps = distance_km(ours, theirs) if isinstance(model, Locator) else abs(ours - theirs)
    return np.nanmean(gaps)  # There is no answer where the parallel was the only evidence.


def agreement(title: str, model: Any, texts: np.ndarray) -> None:
    """`without_parallel` beside `without`, for some fragile answers and as many others."""
    found, documents = model.estimate(texts), model.documents_
    answers = found.label if isinstance(model, Attributor) else found.estimate
    # `without` would leave a document's copies, so only those that have none can be compared.
    is_single = np.bincount(documents.copies)[documents.copies[found.parallels[:, 0]]] == 1
    cells = [f"{found.fragile.mean():.1%}"]
    for kind in found.fragile, ~found.fragile & ~found.no_evidence:
        rows = np.flatnonzero(kind & is_single)[:N_CHECKED]
        exact = np.array(
            [model.without(found.parallels[each, 0]).predict([texts[each]])[0] for each in rows]
        )
        cells += [
            f"{apart(model, each[rows], exact):.3g}" for each in (answers, found.without_parallel)
        ]
    row(title, *cells)


def cost(title: str, model: Any, texts: np.ndarray) -> None:
    def ratio(some: np.ndarray) -> str:
        timing = alternated(lambda: model.predict(some), {"": lambda: model.estimate(some)})
        return timing.cells[-1]

    row(title, ratio(texts), ratio(texts[:1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of real corpora")
    parser.add_argument("--cost", action="store_true", help="print times instead")
    arguments = parser.parse_args()
    for category in BracketWarning, NoEvidenceWarning:
        warnings.simplefilter("ignore", category)
    if arguments.cost:
        heading("`estimate` over `predict`", "All test texts", "One text")
    else:
        moves = "True move", "`without_parallel` is off by"
        heading("Answers", "Fragile", *moves, *(f"{move}, others" for move in moves))
    for case in models(arguments.folder):
        (cost if arguments.cost else agreement)(*case)


if __name__ == "__main__":
    main()
