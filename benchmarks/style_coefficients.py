"""Fit the coefficients of `_labels/style/calibration.py`, with each language held out in turn.

Usage: python benchmarks/style_coefficients.py CORPORA_FOLDER
"""

import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from authorship import TARGETS, figures_of
from harness import heading, row
from novels import LANGUAGES, Books, novels

from kalends import Attributor
from kalends._ensemble.logistic import fit_logistic, fit_softmax
from kalends._labels.style import calibration

# Books for each author, authors, which books, whether they are cut short, and the corpus's weight.
CORPORA = (
    *((1, None, turn, False, 2) for turn in range(2)),
    (2, None, 0, False, 2),
    (2, None, 1, True, 1),
    *((1, 8, turn, False, 1) for turn in range(2)),
    *((*size, turn, False, 0.3) for size in ((1, 3), (2, 3), (1, 2)) for turn in range(3)),
)
LENGTHS = {60: 3, 250: 3, 1000: 5, 5000: 2}  # words, and passages from each book
MOST_AUTHORS, LEAST_STRANGERS, PRECISION = 33, 20, 0.01


class Cases(NamedTuple):
    label_measures: np.ndarray  # text, measure, label
    look_alike_measures: np.ndarray
    codes: np.ndarray  # -1 for a stranger
    weights: np.ndarray


def cases_of(folder: Path, language: str) -> list[Cases]:
    found, random = [], np.random.default_rng(0)
    for n_books, n_authors, turn, is_cut, weight in CORPORA:
        train, test = novels(folder, language, n_books, n_authors, turn)
        if is_cut:
            sizes = np.exp(random.uniform(6.5, 9.5, len(train.texts))).astype(int)
            texts = [" ".join(t.split()[:n]) for t, n in zip(train.texts, sizes, strict=True)]
            train = Books(texts, train.authors)
        attributor = Attributor(progress=False).fit(*train)
        model, classes = attributor._fitted.model, attributor.classes_
        is_known = np.isin(test.authors, classes)
        strangers = random.permutation(np.flatnonzero(~is_known))
        rows = [*np.flatnonzero(is_known), *strangers[: max(LEAST_STRANGERS, 2 * len(classes))]]
        test = Books(*([column[each] for each in rows] for column in test))
        for length, most in LENGTHS.items():
            texts, truth = test.cut(length, most)
            reading, known = model.scorer.read(texts, n_jobs=None), np.isin(truth, classes)
            by_label = model.calibration.label_measures(reading).transpose(1, 0, 2)
            by_label -= by_label.max(axis=2, keepdims=True)
            absent = (0, 0), (0, 0), (0, MOST_AUTHORS - len(classes))
            likeliest = by_label[:, 0].argmax(axis=1)
            found.append(
                Cases(
                    np.pad(by_label, absent, constant_values=-50),
                    model.calibration.look_alike_measures(reading, likeliest, None),
                    np.where(known, classes.searchsorted(truth), -1),
                    weight / np.bincount(known)[known.astype(int)],
                )
            )
    return found


def coefficients(parts: list[Cases]) -> dict[str, np.ndarray]:
    by_label, measures, codes, weights = map(np.concatenate, zip(*parts, strict=True))
    known, features = codes >= 0, by_label[codes >= 0].transpose(1, 0, 2)
    return {
        "LABEL_COEFFICIENTS": fit_softmax(
            features, codes[known], weights[known], np.array([1.0, 0]), PRECISION, least=0
        ),
        "LOOK_ALIKE_COEFFICIENTS": fit_logistic(
            measures, known, weights, np.zeros(measures.shape[1]), PRECISION
        ),
    }


def main(folder: Path) -> None:
    cases, figures = {each: cases_of(folder, each) for each in LANGUAGES}, []
    heading("Held out", "Among the labels", "Against look-alikes")
    for held_out in (*LANGUAGES, "nothing"):
        found = coefficients([x for name, own in cases.items() if name != held_out for x in own])
        row(held_out.title(), *(each.round(2).tolist() for each in found.values()))
        if held_out in LANGUAGES:
            with patch.multiple(calibration, **found):
                figures.append(figures_of(*novels(folder, held_out)))
    heading("Each language with the others' coefficients", "1,000 / 5,000 words")
    for name, (short, long) in zip(TARGETS, np.mean(figures, axis=0), strict=True):
        row(name, f"{short:.2f} / {long:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
