"""Ways to divide labelled documents into training and test parts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import model_selection

from .._base.arguments import check_choice, check_count

# The paper's validation and test sets, as shares of its 3,353 charters.
_VALIDATION_SHARE, _TEST_SHARE = 167 / 3353, 152 / 3353


@dataclass(frozen=True)
class Fold:
    train: np.ndarray
    test: np.ndarray
    validation: np.ndarray | None = None


@dataclass(frozen=True)
class Scheme:
    name: str
    folds: Iterable[Fold]
    n_folds: int


def make_scheme(
    cv: Any,
    usable: np.ndarray,
    groups: np.ndarray | None,
    copies: np.ndarray,
    strata: np.ndarray | None,
    seed: int | None,
) -> Scheme:
    """Folds of the documents marked `usable`, by their original row numbers.

    No tested document has a copy in training, unless `cv` names the rows itself.
    """
    if isinstance(cv, model_selection.PredefinedSplit):
        # Its rows count the unlabelled documents too.
        cv = cv.split()
    if not isinstance(cv, str | Integral) and not hasattr(cv, "split"):
        return _given(cv, usable)
    rows = np.flatnonzero(usable)
    if not np.ptp(copies[rows]):
        # In a corpus of copies of one text, only single documents can be held out.
        copies = np.arange(len(copies))
    scheme = _divide(
        cv,
        rows,
        units=(copies if groups is None else groups)[rows],
        grouped=groups is not None,
        strata=None if strata is None else strata[rows],
        seed=seed,
    )
    return replace(scheme, folds=(_without_copies(fold, copies) for fold in scheme.folds))


def _divide(
    cv: Any,
    rows: np.ndarray,
    units: np.ndarray,
    grouped: bool,
    strata: np.ndarray | None,
    seed: int | None,
) -> Scheme:
    """A unit is a group or, without groups, a document with its copies."""
    names, firsts, unit_of = np.unique(units, return_index=True, return_inverse=True)
    least = 3 if cv == "three-way" else 2
    if len(names) < least:
        what = "groups" if grouped else "documents that are not copies of each other"
        raise ValueError(f"This evaluation needs at least {least} labelled {what}.")
    suffix = ", grouped" if grouped else ""

    if isinstance(cv, str):
        check_choice("cv, unless a number or a splitter,", cv, ("loo", "three-way"))
        if cv == "three-way":
            return Scheme(f"three-way split{suffix}", [_three_way(rows, units, seed)], 1)
        folds = (Fold(rows[units != name], rows[units == name]) for name in names)
        return Scheme("leave-one-group-out" if grouped else "leave-one-out", folds, len(names))

    if not isinstance(cv, Integral):
        name, pairs = type(cv).__name__, list(cv.split(rows, strata, units if grouped else None))
        return Scheme(name, [Fold(rows[train], rows[test]) for train, test in pairs], len(pairs))

    n_folds = min(check_count("cv", cv, least=2), len(names))
    unit_strata = None if strata is None else strata[firsts]
    if unit_strata is not None and (not grouped or (unit_strata[unit_of] == strata).all()):
        folds_of_units = _stratified(n_folds, unit_strata, seed)
        tested = [folds_of_units[unit_of] == fold for fold in range(n_folds)]
    elif grouped:
        splits = model_selection.GroupKFold(n_folds).split(rows, groups=units)
        tested = [np.isin(rows, rows[test]) for _, test in splits]
    else:
        splits = model_selection.KFold(n_folds, shuffle=True, random_state=seed).split(names)
        tested = [np.isin(unit_of, test) for _, test in splits]
    return Scheme(f"{n_folds}-fold{suffix}", [Fold(rows[~t], rows[t]) for t in tested], n_folds)


def _without_copies(fold: Fold, copies: np.ndarray) -> Fold:
    """Drop the tested documents' copies from training, where a splitter or groups left them."""
    return replace(fold, train=fold.train[~np.isin(copies[fold.train], copies[fold.test])])


def only_testing(scheme: Scheme, tested: np.ndarray) -> Scheme:
    """Documents that are not marked as `tested` are only learnt from, in the other folds."""
    folds = (replace(fold, test=fold.test[tested[fold.test]]) for fold in scheme.folds)
    return replace(scheme, folds=(fold for fold in folds if len(fold.test)))


def _stratified(n_folds: int, strata: np.ndarray, seed: int | None) -> np.ndarray:
    """A fold for each unit. Those of one stratum go to different folds, however few they are."""
    folds = np.empty(len(strata), np.int64)
    if np.bincount(strata).min() >= n_folds:
        splitter = model_selection.StratifiedKFold(n_folds, shuffle=True, random_state=seed)
        for fold, (_, test) in enumerate(splitter.split(strata, strata)):
            folds[test] = fold
    else:
        order = np.lexsort((np.random.default_rng(seed).random(len(strata)), strata))
        folds[order] = np.arange(len(strata)) % n_folds
    return folds


def _three_way(rows: np.ndarray, units: np.ndarray, seed: int | None) -> Fold:
    shuffled = np.random.default_rng(seed).permutation(np.unique(units))
    n_test, n_validation = (
        max(1, round(share * len(shuffled))) for share in (_TEST_SHARE, _VALIDATION_SHARE)
    )
    parts = np.split(shuffled, [n_test, n_test + n_validation])
    test, validation, train = (rows[np.isin(units, part)] for part in parts)
    return Fold(train, test, validation)


def _given(pairs: Any, usable: np.ndarray) -> Scheme:
    if not isinstance(pairs, Iterable):
        raise ValueError(
            "cv must be a number of folds, 'loo', 'three-way', a splitter, or pairs of training "
            f"and test rows; got {pairs!r}."
        )
    folds = list(_usable_folds(pairs, usable))
    if not folds:
        raise ValueError("cv has no fold with labelled test documents.")
    return Scheme("given split", folds, len(folds))


def _usable_folds(pairs: Iterable[Any], usable: np.ndarray) -> Iterator[Fold]:
    everyone = np.arange(len(usable))
    for pair in pairs:
        if len(pair) != 2:
            raise ValueError("Give cv as a list of pairs: cv=[(training_rows, test_rows)].")
        try:
            train, test = (everyone[np.asarray(part) if len(part) else []] for part in pair)
        except IndexError as error:
            raise ValueError(f"cv must name rows of the {len(usable):,} given: {error}") from None
        if len(both := np.intersect1d(train, test)):
            raise ValueError(f"Row {both[0]} is in both the training and the test part of a fold.")
        if usable[test].any():
            yield Fold(train[usable[train]], test[usable[test]])
