"""Ways to divide labelled documents into training and test parts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import model_selection

from .._base.checks import check_choice, check_count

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
    cv: Any, usable: np.ndarray, groups: np.ndarray | None, strata: np.ndarray | None, seed: Any
) -> Scheme:
    """Folds of the documents marked `usable`, by their original row numbers."""
    rows = np.flatnonzero(usable)
    if isinstance(cv, model_selection.PredefinedSplit):
        # Its rows count the unlabelled documents too.
        cv = cv.split()
    if not isinstance(cv, str | Integral) and not hasattr(cv, "split"):
        return _given(cv, usable)
    units = rows if groups is None else groups[rows]
    n_units, unit = len(np.unique(units)), "documents" if groups is None else "groups"
    least = 3 if cv == "three-way" else 2
    if n_units < least:
        raise ValueError(f"This evaluation needs at least {least} labelled {unit}.")
    strata = None if strata is None else strata[rows]
    grouped = "" if groups is None else ", grouped"

    if isinstance(cv, str):
        check_choice("cv, unless a number or a splitter,", cv, ("loo", "three-way"))
        if cv == "three-way":
            return Scheme(f"three-way split{grouped}", [_three_way(rows, units, seed)], 1)
        folds = (Fold(rows[units != out], rows[units == out]) for out in np.unique(units))
        return Scheme("leave-one-out" if groups is None else "leave-one-group-out", folds, n_units)
    name = type(cv).__name__
    if isinstance(cv, Integral):
        n_folds = min(check_count("cv", cv, least=2), n_units)
        name, cv = f"{n_folds}-fold{grouped}", _k_fold(n_folds, groups is not None, strata, seed)
    pairs = list(cv.split(rows, strata, None if groups is None else units))
    return Scheme(name, [Fold(rows[train], rows[test]) for train, test in pairs], len(pairs))


def _k_fold(n_folds: int, grouped: bool, strata: np.ndarray | None, seed: Any) -> Any:
    if grouped:
        return model_selection.GroupKFold(n_folds)
    if strata is not None and np.bincount(strata).min() >= n_folds:
        return model_selection.StratifiedKFold(n_folds, shuffle=True, random_state=seed)
    return model_selection.KFold(n_folds, shuffle=True, random_state=seed)


def _three_way(rows: np.ndarray, units: np.ndarray, seed: Any) -> Fold:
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
