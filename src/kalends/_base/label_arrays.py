"""Users' labels and groups as plain arrays."""

from numbers import Real
from typing import Any

import numpy as np


def is_missing(value: Any) -> bool:
    """None, NaN, pandas's NA and NaT, and the empty cell of a table."""
    if isinstance(value, str):
        return not value.strip()
    same = value == value  # NA for NA, which is neither true nor false
    return value is None or not (same is True or same is np.True_)


def or_none(labels: np.ndarray, unanswered: np.ndarray) -> np.ndarray:
    """The labels with None where there is no answer. They keep their type if all have one."""
    return np.where(unanswered, np.array(None), labels) if unanswered.any() else labels


def from_arrow(values: Any) -> Any:
    """An Arrow column as a list, since its own items are not Python's. Anything else as it is."""
    is_column = hasattr(values, "to_pylist") and not hasattr(values, "column_names")
    return values.to_pylist() if is_column else values


def unmasked(y: Any) -> Any:
    """NumPy would read the filler beneath a mask as a label."""
    return y.tolist() if np.ma.is_masked(y) else from_arrow(y)


def as_numbers(y: Any) -> np.ndarray:
    """Floats of shape (n,) or (n, components), with NaN for what is missing."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    try:
        values = np.asarray(unmasked(y))
        if values.dtype.kind in "mMc":
            raise TypeError(f"got {values.dtype}; give dates as years")
        if values.dtype.kind not in "biuf":
            cells = [np.nan if is_missing(cell) else cell for cell in values.ravel().tolist()]
            values = np.array(cells, dtype=float).reshape(values.shape)
        values = np.array(values, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"y must hold numbers, as many for each document: {error}") from None
    if values.ndim not in (1, 2) or 0 in values.shape[1:]:
        raise ValueError(f"y must have a number or a row for each document; got {values.shape}.")
    if np.isinf(values).any():
        raise ValueError("y holds an infinite number. Mark what is unknown with NaN or None.")
    return values


def as_categories(y: Any, name: str = "y") -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct labels, and each document's place among them, or -1 if it has none."""
    # As an array, a Polars column of whole numbers with gaps would turn into floats.
    values = np.asarray(y.to_list() if hasattr(y, "to_list") else unmasked(y), dtype=object)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"{name} must be one column with a label for each document.")
    known = np.array([not is_missing(value) for value in values], dtype=bool)
    labels = values[known].tolist()
    kinds = {str if isinstance(label, str) else type(label) for label in labels}
    if kinds != {str} and not all(issubclass(kind, Real | np.bool_) for kind in kinds):
        names = " and ".join(sorted(kind.__name__ for kind in kinds))
        raise ValueError(f"{name} must hold only strings or only numbers; got {names}.")
    codes = np.full(len(values), -1, dtype=np.int64)
    categories, codes[known] = np.unique(labels, return_inverse=True)
    return categories, codes


def as_groups(groups: Any, n_documents: int) -> np.ndarray:
    """Group numbers. A document without a group is a group of its own."""
    if groups is None:
        return np.arange(n_documents, dtype=np.int64)
    names, codes = as_categories(groups, "groups")
    if len(codes) != n_documents:
        raise ValueError(f"There are {n_documents:,} documents but {len(codes):,} groups.")
    codes[codes < 0] = len(names) + np.arange(np.count_nonzero(codes < 0))
    return codes


def check_any_labelled(labelled: np.ndarray) -> np.ndarray:
    if not len(labelled):
        raise ValueError("y is empty: there are no labelled documents.")
    if not labelled.any():
        raise ValueError(f"All {len(labelled):,} labels are missing.")
    return labelled


def complete_rows(values: np.ndarray) -> np.ndarray:
    """Which documents have numbers. Dropping one that has only some would lose the rest."""
    known = ~np.isnan(values if values.ndim == 2 else values[:, None])
    check_any_labelled(known.any(axis=1))
    if len(partial := np.flatnonzero(known.any(axis=1) & ~known.all(axis=1))):
        raise ValueError(
            f"Row {partial[0]} of y has only some of its components. Drop such rows, or fit one "
            "model for each component."
        )
    return known.all(axis=1)
