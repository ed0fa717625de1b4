"""The accepted types that name SciPy's. They stand apart so that reading files needs no SciPy."""

from collections.abc import Sequence
from typing import TypeAlias

from numpy.typing import ArrayLike
from scipy import sparse

from .types import Texts

SparseCounts: TypeAlias = sparse.spmatrix | sparse.sparray
TextsOrCounts: TypeAlias = Texts | SparseCounts
# What the kernel estimators compare: also a table with texts and numbers, vectors or distances.
Items: TypeAlias = TextsOrCounts | ArrayLike | Sequence[Sequence[str | float]]
