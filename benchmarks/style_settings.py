"""Choose Attributor's settings on novels in three languages, and score them on the fourth.

Each language is held out in turn. The settings that all four give are those in the source.

Usage: python benchmarks/style_settings.py CORPORA_FOLDER [--only HELD_OUT ...]
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from functools import cache, partialmethod
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from authorship import TARGETS, figures_of, pair
from harness import heading, row
from novels import LANGUAGES, Books, novels
from scipy.optimize import minimize
from scipy.special import log_softmax

from kalends import Attributor, SameWorkWarning
from kalends._ensemble.logistic import fit_logistic, fit_softmax
from kalends._labels.label_model import LabelModel
from kalends._labels.style import log_odds, scorer, style_vectors
from kalends._labels.style.log_odds import StyleCalibration
from kalends._labels.style.pieces import cut
from kalends._labels.style.scorer import Pooling, Reading
from kalends._labels.style.style_learner import CONSTANT, STRENGTH, StyleLearner
from kalends._labels.verifier import Judged, Verifier

Settings = dict[str, Any]

# Of these, the values with the least log loss are taken.
DISPERSION_POWERS, MOST_WEIGHTS = (0.7, 1.0, 1.3, 1.6, 2.0), (0.7, 1.0, 1.5, 2.0, 3.0, 100.0)
CALIBRATION_GRID = {
    "work_deviation": (2e-3, 3e-3, 4e-3, 6e-3),
    "few_labels": (1, 3, 10, 30),
    "few_words": (500, 1000, 2000, 4000),
    "few_learnt_words": (100, 300, 1000),
    "assumed_impostors": (1, 3, 10, 30),
    "halving_words": (100, 300, 1000),
    # More would promise a gain beyond the 20,000 words that any label has here.
    "halving_learnt_words": (300, 1000, 3000),
}
# This guards against other genres, which the novels lack. So the strictest value is taken that
# adds at most this share to their loss.
LEAST_FAMILIAR, GUARD_COST = (0.0, -0.5, -1.0, -1.5, -2.0, -3.0), 0.01
# The most lenient thresholds are taken that keep these rates, at both 1,000 and 5,000 words.
# They lie below the 0.10 and 0.12 that other languages must not pass.
FALSE_YES, KNOWN_FLAGGED = 0.075, 0.11
LOOK_ALIKE_SHARES = 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7

# Books for each author, authors, which books, whether they are cut short, and the corpus's weight.
CORPORA = (
    *((1, None, turn, False, 2) for turn in range(2)),
    (2, None, 0, False, 2),
    (2, None, 1, True, 1),
    *((1, 8, turn, False, 1) for turn in range(2)),
    *((*size, turn, False, 0.3) for size in ((1, 3), (2, 3), (1, 2)) for turn in range(3)),
)
LENGTHS = {60: 3, 250: 3, 1000: 5, 5000: 2}  # words, and passages from each book
N_TURNS, LEAST_STRANGERS, MOST_AUTHORS = 3, 20, 33
PRECISION, SHARES_PRECISION, SCORE_SCALE = 0.01, 0.002, 700


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    """Stand in for the constants and the fields' defaults that have these names."""
    with ExitStack() as stack:
        for module in (style_vectors, scorer, log_odds):
            for name in settings.keys() & vars(module):
                stack.enter_context(patch.object(module, name, settings[name]))
        for kind in (StyleCalibration, LabelModel, Verifier):
            own = {x.name: settings[x.name] for x in fields(kind) if x.name in settings}
            stack.enter_context(patch.object(kind, "__init__", partialmethod(kind.__init__, **own)))
        yield


def passages(folder: Path, language: str, turn: int) -> tuple[StyleLearner, np.ndarray, np.ndarray]:
    """The model of one book each, and the vectors and authors of other books' 1,000 words."""
    train, test = novels(folder, language, 1, None, turn)
    classes, codes = np.unique(train.authors, return_inverse=True)
    learner = StyleLearner.learn(train.texts, codes, np.arange(len(codes)), None)
    texts, truth = test.take(np.flatnonzero(np.isin(test.authors, classes))).cut(1000, None)
    pieces, owners = cut(texts, learner.piece_size, len(texts))
    tokens = learner.space.rules.read(pieces)
    pooling = Pooling.of(owners, np.arange(len(owners)), tokens.n_words, len(texts))
    return learner, pooling.means @ learner.space.vectors(tokens), classes.searchsorted(truth)


class Kernels(NamedTuple):
    """The first two have a matrix of similarities to the known pieces for each kind of shingle."""

    known: np.ndarray
    asked: np.ndarray
    targets: np.ndarray
    codes: np.ndarray

    def loss(self, logarithms: np.ndarray) -> np.ndarray:
        """The log loss and then its gradient, by the logarithms of a scale and of the shares."""
        factors = np.exp(logarithms, dtype=np.float32)
        scale, shares = SCORE_SCALE * factors[0], factors[1:] / len(self.known)
        known, asked = (np.tensordot(shares, each, 1) for each in self[:2])
        inverse = np.linalg.inv(known + CONSTANT + STRENGTH * np.eye(len(known), dtype=np.float32))
        dual, right = inverse @ self.targets, np.eye(self.targets.shape[1], dtype=bool)[self.codes]
        odds = log_softmax(scale * asked @ dual, axis=1)
        errors = (np.exp(odds) - right) / len(odds)
        by_share = np.tensordot(self.asked, errors @ dual.T, 2)
        by_share -= np.tensordot(self.known, inverse @ (asked.T @ errors) @ dual.T, 2)
        return np.array([-odds[right].mean(), np.sum(errors * odds), *scale * shares * by_share])


@cache
def kernels_of(folder: Path, language: str, turn: int, power: float) -> Kernels:
    with using({"DISPERSION_POWER": power}):
        learner, means, codes = passages(folder, language, turn)
    kinds, vectors = learner.space.kinds, learner.vectors
    ends = pairwise(np.cumsum([0, *(len(kind.weights) for kind in kinds)]))
    products = [
        [each[:, start:stop] @ vectors[:, start:stop].T / kind.share for each in (vectors, means)]
        for kind, (start, stop) in zip(kinds, ends, strict=True)
    ]
    return Kernels(*map(np.stack, zip(*products, strict=True)), learner.ridge.targets, codes)


def choose_features(folder: Path, languages: list[str]) -> Settings:
    """The kinds' shares start equal."""
    corpora = [(folder, language, turn) for language in languages for turn in range(N_TURNS)]

    def with_best_shares(power: float) -> tuple[float, float, np.ndarray]:
        kernels = [kernels_of(*corpus, power) for corpus in corpora]

        def loss(logarithms: np.ndarray) -> tuple[float, np.ndarray]:
            found = np.mean([each.loss(logarithms) for each in kernels], axis=0)
            pull = SHARES_PRECISION * np.append(0, logarithms[1:])
            return found[0] + pull @ logarithms / 2, found[1:] + pull

        best = minimize(loss, np.zeros(1 + len(kernels[0].known)), jac=True, tol=3e-3)
        return best.fun, power, np.exp(best.x[1:])

    _, power, shares = min(map(with_best_shares, DISPERSION_POWERS))
    shares = tuple((shares / shares.sum()).round(2).tolist())
    found, losses = {"DISPERSION_POWER": power, "KIND_SHARES": shares}, np.zeros(len(MOST_WEIGHTS))
    for corpus in corpora:
        with using(found):
            learner, means, codes = passages(*corpus)
        profiles = learner.scorer(learner.profiles()).profiles
        for place, most in enumerate(MOST_WEIGHTS):
            with using({"MOST_WEIGHT": most}):
                scores = SCORE_SCALE * means @ profiles.tempered(np.ones(1)).directions
            losses[place] += softmax_fit(scores[None], codes, np.ones(len(codes)) / len(codes))[0]
    return found | {"MOST_WEIGHT": MOST_WEIGHTS[losses.argmin()]}


def softmax_fit(
    measures: np.ndarray, codes: np.ndarray, weights: np.ndarray
) -> tuple[float, np.ndarray]:
    found = fit_softmax(measures, codes, weights, np.eye(len(measures))[0], PRECISION, least=0)
    odds = log_softmax(np.tensordot(found, measures, 1), axis=1)
    return -np.average(odds[np.arange(len(codes)), codes], weights=weights), found


class Cases(NamedTuple):
    calibration: StyleCalibration
    reading: Reading
    familiarity: np.ndarray
    codes: np.ndarray  # -1 for a stranger
    weights: np.ndarray


# No setting changes it.
FAMILIARITY: dict[tuple[Any, ...], np.ndarray] = {}


def cases_of(folder: Path, language: str) -> Iterator[Cases]:
    random = np.random.default_rng(0)
    for n_books, n_authors, turn, is_cut, weight in CORPORA:
        train, test = novels(folder, language, n_books, n_authors, turn)
        if is_cut:
            sizes = np.exp(random.uniform(6.5, 9.5, len(train.texts))).astype(int)
            texts = [" ".join(t.split()[:n]) for t, n in zip(train.texts, sizes, strict=True)]
            train = Books(texts, train.authors)
        attributor = Attributor(progress=False).fit(*train)
        fit, classes = attributor._fitted, attributor.classes_
        is_known = np.isin(test.authors, classes)
        strangers = random.permutation(np.flatnonzero(~is_known))
        strangers = strangers[: max(LEAST_STRANGERS, 2 * len(classes))]
        test = test.take(np.append(np.flatnonzero(is_known), strangers))
        for length, most in LENGTHS.items():
            texts, truth = test.cut(length, most)
            known, case = np.isin(truth, classes), (language, n_books, n_authors, turn, length)
            if case not in FAMILIARITY:
                FAMILIARITY[case] = fit.ensemble.answer(texts, 0, attributor._options).familiarity
            yield Cases(
                fit.model.calibration,
                fit.model.scorer.read(texts, n_jobs=None),
                FAMILIARITY[case],
                np.where(known, classes.searchsorted(truth), -1),
                weight / np.bincount(known)[known.astype(int)],
            )


def regressions(parts: list[Cases], settings: Settings) -> tuple[float, Settings]:
    """The sum of the two regressions' log losses, and their coefficients."""
    by_label, measures = [], []
    for part in parts:
        own = replace(part.calibration, **settings)
        found = own.label_measures(part.reading)
        found -= found.max(axis=2, keepdims=True)
        measures.append(
            own.look_alike_measures(part.reading, found[0].argmax(axis=1), own.learnt_words)
        )
        absent = (0, 0), (0, 0), (0, MOST_AUTHORS - found.shape[2])
        by_label.append(np.pad(found[:, part.codes >= 0], absent, constant_values=-50))
    familiarity, codes, weights = map(np.concatenate, zip(*(x[2:] for x in parts), strict=True))
    known, measures = codes >= 0, np.vstack(measures)
    loss, among_labels = softmax_fit(np.hstack(by_label), codes[known], weights[known])
    against = fit_logistic(measures, known, weights, np.zeros(measures.shape[1]), PRECISION)

    def stranger_loss(least_familiar: float) -> float:
        odds = measures @ against + (familiarity - least_familiar).clip(max=0)
        return np.average(np.logaddexp(0, np.where(known, -odds, odds)), weights=weights)

    unguarded = stranger_loss(-np.inf)
    cheap = [x for x in LEAST_FAMILIAR if stranger_loss(x) <= (1 + GUARD_COST) * unguarded]
    least_familiar = max(cheap, default=LEAST_FAMILIAR[-1])
    return loss + unguarded, {
        "LABEL_COEFFICIENTS": tuple(among_labels.round(2).tolist()),
        "LOOK_ALIKE_COEFFICIENTS": tuple(against.round(2).tolist()),
        "least_familiar": least_familiar,
    }


def choose_calibration(folder: Path, languages: list[str]) -> Settings:
    """One setting at a time, twice over, from the least values."""
    parts = [each for language in languages for each in cases_of(folder, language)]
    fitted = cache(lambda **settings: regressions(parts, settings))
    found = {name: values[0] for name, values in CALIBRATION_GRID.items()}
    for name, values in [*CALIBRATION_GRID.items()] * 2:
        losses = [fitted(**found | {name: value})[0] for value in values]
        found[name] = values[np.argmin(losses)]
    return found | fitted(**found)[1]


def choose_thresholds(folder: Path, languages: list[str]) -> Settings:
    corpora = [novels(folder, language) for language in languages]
    models = [Attributor().fit(*train) for train, _ in corpora]

    def judged(is_known: bool, length: int) -> Iterator[Judged]:
        for model, (_, test) in zip(models, corpora, strict=True):
            books = test.take(np.flatnonzero(np.isin(test.authors, model.classes_) == is_known))
            yield model._judge(books.cut(length)[0], 1, omitting=False)[1]

    def false_yes(verifier: Verifier, found: Judged) -> float:
        nearest = found.probabilities.argmax(axis=1)
        return np.mean(verifier.probabilities(found, nearest) >= verifier.sure)

    strangers = [list(judged(False, length)) for length in Verifier.limit_words]
    for share in LOOK_ALIKE_SHARES:
        with using({"look_alike_share": share}):
            verifiers = [Attributor().fit(*train)._fitted.model.verifier for train, _ in corpora]
        if max(np.mean(list(map(false_yes, verifiers, each))) for each in strangers) <= FALSE_YES:
            break

    def none_limit(length: int) -> float:
        odds = list(map(Verifier.none_odds, verifiers, judged(True, length)))
        weights = np.hstack([np.full(len(each), 1 / len(each)) for each in odds])
        limit = np.quantile(
            np.hstack(odds), 1 - KNOWN_FLAGGED, weights=weights, method="inverted_cdf"
        )
        return round(float(limit), 2)

    return {"look_alike_share": share, "none_limits": tuple(map(none_limit, Verifier.limit_words))}


STEPS: tuple[Callable[[Path, list[str]], Settings], ...] = (
    choose_features,
    choose_calibration,
    choose_thresholds,
)


def choose(folder: Path, languages: list[str]) -> Settings:
    found = {}
    for step in STEPS:
        with using(found):
            found |= step(folder, languages)
    return found


def main(folder: Path, held_out: list[str]) -> None:
    figures = {}
    for name in held_out:
        found = choose(folder, [each for each in LANGUAGES if each != name])
        heading("Setting", f"Chosen without {name}")
        for setting, value in found.items():
            row(setting, str(value))
        if name in LANGUAGES:
            with using(found):
                figures[name.title()] = figures_of(*novels(folder, name))
    if figures:
        heading("Held out, 1,000 / 5,000 words", "Mean", *figures)
        columns = np.mean(list(figures.values()), axis=0), *figures.values()
        for name, *cells in zip(TARGETS, *columns, strict=True):
            row(name, *map(pair, cells))


if __name__ == "__main__":
    parser, choices = argparse.ArgumentParser(description=__doc__), ["nothing", *LANGUAGES]
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=choices, default=choices, help="held out")
    arguments = parser.parse_args()
    with warnings.catch_warnings(action="ignore", category=SameWorkWarning):
        main(arguments.folder, arguments.only)
