"""Ridge regression whose held-out predictions come from the one fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import blas, cholesky, get_lapack_funcs, lapack

from .._base.arrays import Array

COLUMNS_AT_ONCE = 1024


@dataclass(frozen=True)
class Ridge:
    """Predictions are k(q) @ dual. Only small parts of (K + strength * I)^-1 are ever formed."""

    targets: Array
    dual: Array
    diagonal: Array  # of that inverse
    block: Callable[[Array], Array]  # its rows and columns for some documents, in ascending order

    @classmethod
    def of_gram(cls, gram: Array, strength: Array, targets: Array) -> Self:
        """Overwrites `gram`, a float32 matrix of similarities."""
        gram[np.diag_indices_from(gram)] += strength
        factor = cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
        # The inverse is root @ root.T, and root is upper triangular.
        root = lapack.strtri(factor, lower=True, overwrite_c=True)[0].T
        half = blas.strmm(1.0, root.T, targets.T, side=1, lower=True, trans_a=True)
        dual = blas.strmm(1.0, root.T, half, side=1, lower=True, overwrite_b=True).T

        def block(members: Array) -> Array:
            products = np.zeros((len(members),) * 2, np.float32)
            for start in range(members[0], len(root), COLUMNS_AT_ONCE):
                stop = start + COLUMNS_AT_ONCE
                part = root[members[members < stop], start:stop]
                products[: len(part), : len(part)] += part @ part.T
            return products

        return cls(targets, dual, _squares(root), block)

    @classmethod
    def of_features(cls, features: Array, strength: float, targets: Array) -> Self:
        """Woodbury's identity: the inverse is (I - root @ root.T) / strength."""
        wide = features.astype(float)
        factor = np.linalg.cholesky(wide.T @ wide + strength * np.eye(wide.shape[1]))
        root = wide @ np.linalg.inv(factor).T
        dual = ((targets - root @ (root.T @ targets)) / strength).astype(np.float32)

        def block(members: Array) -> Array:
            part = root[members]
            return (np.eye(len(part)) - part @ part.T) / strength

        return cls(targets, dual, ((1 - _squares(root)) / strength).astype(np.float32), block)

    def held_out(self, folds: Array, places: Array) -> Array:
        """Some documents' predictions, each by a fit that saw nothing of its fold."""
        residuals = self.dual / self.diagonal[:, None]
        shared = np.flatnonzero(np.bincount(folds)[folds] > 1)
        order = shared[np.argsort(folds[shared], kind="stable")]
        for members in np.split(order, np.flatnonzero(np.diff(folds[order])) + 1):
            if len(members):
                residuals[members] = _solve(self.block(members), self.dual[members])
        return (self.targets - residuals)[places]


def _squares(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def _solve(symmetric: Array, values: Array) -> Array:
    solver = get_lapack_funcs("posv", (symmetric,))
    _, solution, failed = solver(symmetric.T, values, lower=True)
    # Rounding can spoil the positive definiteness of a fold of thousands of identical texts.
    return np.linalg.solve(symmetric, values) if failed else solution
