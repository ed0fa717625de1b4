"""The documents that a model is asked about."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._io.columns import listing
from .._results.covariates import Covariates


@dataclass(frozen=True)
class Query:
    """Some texts, and what else is known of each."""

    ids: list[str]
    texts: list[str]
    ranges: Array  # the recorded date or value, with NaN for an end that is not known
    limits: Array  # the same, for what the estimate must keep to
    covariates: Covariates

    @classmethod
    def of_text(cls, text: str) -> "Query":
        unknown = np.full((1, 2), np.nan)
        return cls([""], [text], unknown, unknown, Covariates.read(None, 1))

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Array | Sequence[int]) -> "Query":
        rows = np.asarray(rows, int)
        ids, texts = ([cells[row] for row in rows] for cells in (self.ids, self.texts))
        return Query(ids, texts, self.ranges[rows], self.limits[rows], self.covariates.take(rows))

    @property
    def keywords(self) -> dict[str, Any]:
        """The covariates as an argument. An estimator that takes none is then given none."""
        return {"covariates": self.covariates.columns()} if self.covariates.names else {}


def describe_absent(names: Sequence[str]) -> str:
    return (
        f"The model also learnt from {listing(names)}, which these documents lack. "
        "They are estimated without that, and so less accurately."
    )
