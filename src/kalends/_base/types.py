"""Names for what the public functions accept."""

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

FilePath: TypeAlias = str | os.PathLike[str]

# A list, an array or a column of a data frame.
Texts: TypeAlias = Iterable[str]

Label: TypeAlias = str | int | float | np.generic
# One label for each document, with None where it is unknown. Groups take the same form.
Labels: TypeAlias = Sequence[Label | None] | ArrayLike
# One number or one row of numbers for each document, such as its earliest and latest year.
Numbers: TypeAlias = Sequence[float | Sequence[float | None] | None] | ArrayLike
Dates: TypeAlias = Numbers | Sequence[date | Sequence[date | None] | None]
# A data frame, a mapping of names to columns, one column, or rows.
Table: TypeAlias = Mapping[str, Iterable[Label | None]] | Sequence[Sequence[Label | None]] | Labels
Ids: TypeAlias = Iterable[str | int] | ArrayLike
