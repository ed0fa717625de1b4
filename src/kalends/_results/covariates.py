"""What else users know of their documents, such as the archive or the find-spot."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import Any, Self

import numpy as np

from .._base.arrays import Array
from .._base.label_arrays import is_missing, unmasked
from .._storage import Stored

MAX_COLUMNS = 100


@dataclass(frozen=True, eq=False)
class Covariates(Stored, stored_as="covariates"):
    """Named columns. A column without a name is "1", "2" and so on."""

    n_rows: int
    numeric: dict[str, Array]  # with NaN for a missing value
    categorical: dict[str, list[str]]  # with "" for a missing value

    @classmethod
    def read(cls, given: Any, n_texts: int) -> Self:
        numeric, categorical = {}, {}
        for name, column in sorted(_columns(given).items()):
            if isinstance(column, str | bytes) or not isinstance(column, Iterable):
                raise TypeError(
                    f"The covariate {name!r} needs a value for each text; got {column!r:.40}."
                )
            # Arrow's own scalars are no Python numbers, and would be taken for categories.
            values = column.to_pylist() if hasattr(column, "to_pylist") else column
            cells = [None if is_missing(cell) else cell for cell in values]
            if len(cells) != n_texts:
                raise ValueError(
                    f"There are {n_texts:,} texts, but {len(cells):,} values of {name!r}."
                )
            if all(isinstance(cell, Real | Decimal | None) for cell in cells):
                numbers = np.array(cells, dtype=float)
                numeric[name] = np.where(np.isfinite(numbers), numbers, np.nan)
            else:
                categorical[name] = [_as_category(cell) for cell in cells]
        return cls(n_texts, numeric, categorical)

    def __len__(self) -> int:
        return self.n_rows

    @property
    def names(self) -> list[str]:
        return sorted([*self.numeric, *self.categorical])

    def take(self, rows: Array) -> "Covariates":
        return Covariates(
            len(rows),
            {name: column[rows] for name, column in self.numeric.items()},
            {name: [column[row] for row in rows] for name, column in self.categorical.items()},
        )

    def hiding(self, name: str, hidden: Array) -> "Covariates":
        """With some rows of one column missing."""
        if name in self.categorical:
            cells = np.where(hidden, "", self.categorical[name]).tolist()
            return replace(self, categorical=self.categorical | {name: cells})
        return replace(
            self, numeric=self.numeric | {name: np.where(hidden, np.nan, self.numbers(name))}
        )

    def columns(self) -> dict[str, Any]:
        """The columns in a form that `read` takes again."""
        return self.numeric | self.categorical

    def numbers(self, name: str) -> Array:
        """A column that was numeric in training. If it is absent, all its values are missing."""
        if name not in self.categorical:
            return self.numeric.get(name, np.full(len(self), np.nan))
        try:
            return np.array([cell or "nan" for cell in self.categorical[name]], dtype=float)
        except ValueError as error:
            raise ValueError(f"The covariate {name!r} held numbers in fitting: {error}.") from None

    def categories(self, name: str) -> list[str | None]:
        cells = self.categorical.get(name) or map(_as_category, self.numbers(name).tolist())
        return [cell or None for cell in cells]

    def descriptions(self) -> list[str]:
        """For each row, a string that equals another row's if all their values are equal."""
        return list(map(repr, zip(*map(self.categories, self.names), strict=True)))


def _columns(given: Any) -> dict[str, Any]:
    if given is None:
        return {}
    if isinstance(given, Mapping):
        columns = {str(name): given[name] for name in given}
    elif hasattr(given, "columns"):  # a data frame from any library
        names = given.column_names if hasattr(given, "to_pylist") else given.columns
        columns = {str(name): given[name] for name in names}
    else:
        table = np.asarray(unmasked(given), dtype=object)
        if table.ndim not in (1, 2):
            raise ValueError(
                "covariates must be a column, a table, or a mapping of names to columns."
            )
        columns = dict(
            zip(map(str, range(1, MAX_COLUMNS + 2)), np.atleast_2d(table.T), strict=False)
        )
    if len(columns) > MAX_COLUMNS:
        raise ValueError(f"There are more than {MAX_COLUMNS} covariates, which is the limit.")
    return columns


def _as_category(cell: object) -> str:
    """Letter case and spaces make no difference, nor does 3.0 for 3."""
    if is_missing(cell):
        return ""
    whole = isinstance(cell, float) and cell.is_integer()
    return " ".join((f"{cell:.0f}" if whole else str(cell)).casefold().split())
