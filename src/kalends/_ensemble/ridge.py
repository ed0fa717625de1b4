"""Ridge regression whose held-out predictions come from the one fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import blas, cholesky, get_lapack_funcs, lapack

from .._base.arrays import Array
from .._storage import Stored

COLUMNS_AT_ONCE = 1024


@dataclass(frozen=True)
class Ridge:
    """With K the documents' similarities, a text's prediction is its similarities @ dual.

    Held-out predictions need the inverse of K + strength * I. Only the parts in use are formed.
    """

    targets: Array
    dual: Array
    diagonal: Array  # of that inverse
    block: Callable[[Array], Array]  # its rows and columns for some documents, in ascending order
    # Its columns for some documents, times a matrix with a row for each of them.
    columns_times: Callable[[Array, Array], Array]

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

        def columns_times(members: Array, values: Array) -> Array:
            return np.linalg.multi_dot([root, root[members].T, values])

        return cls(targets, dual, _squares(root), block, columns_times)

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

        def columns_times(members: Array, values: Array) -> Array:
            products = -root @ (root[members].T @ values)
            products[members] += values
            return products / strength

        diagonal = ((1 - _squares(root)) / strength).astype(np.float32)
        return cls(targets, dual, diagonal, block, columns_times)

    def dual_without(self, members: Array) -> Array:
        """The dual of a fit that saw none of some documents, which are in ascending order."""
        if not len(members):
            return self.dual
        residuals = _solve(self.block(members), self.dual[members])
        dual = self.dual - self.columns_times(members, residuals)
        dual[members] = 0
        return dual

    def held_out(self, folds: Array, places: Array) -> Array:
        """Some documents' predictions, each by a fit that saw nothing of its fold."""
        residuals = self.dual / self.diagonal[:, None]
        shared = np.flatnonzero(np.bincount(folds)[folds] > 1)
        order = shared[np.argsort(folds[shared], kind="stable")]
        for members in np.split(order, np.flatnonzero(np.diff(folds[order])) + 1):
            if len(members):
                residuals[members] = _solve(self.block(members), self.dual[members])
        return (self.targets - residuals)[places]


@dataclass(frozen=True)
class StandardizedRidge(Stored, stored_as="standardized_ridge"):
    """Ridge regression on a few measures of each text, each in units of its standard deviation."""

    mean: Array
    scale: Array
    coefficients: Array
    clip: float = 4  # so that one odd measure cannot outweigh the rest

    @classmethod
    def learn(cls, measures: Array, strength: float, targets: Array) -> tuple[Self, Ridge]:
        scale = 1 / np.maximum(measures.std(axis=0), 1e-6)
        unfitted = cls(measures.mean(axis=0), scale, coefficients=np.empty(0))
        features = unfitted.standardize(measures)
        ridge = Ridge.of_features(features, strength, targets)
        return replace(unfitted, coefficients=features.T @ ridge.dual), ridge

    def predict(self, measures: Array) -> Array:
        return self.standardize(measures) @ self.coefficients

    def standardize(self, measures: Array) -> Array:
        scores = ((measures - self.mean) * self.scale).clip(-self.clip, self.clip)
        return (scores / max(len(self.mean), 1) ** 0.5).astype(np.float32)


def _squares(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def _solve(symmetric: Array, values: Array) -> Array:
    solver = get_lapack_funcs("posv", (symmetric,))
    _, solution, failed = solver(symmetric.T, values, lower=True)
    # Rounding can spoil the positive definiteness of a fold of thousands of identical texts.
    return np.linalg.solve(symmetric, values) if failed else solution
