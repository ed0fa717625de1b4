"""Ridge regression whose held-out predictions come from the one fit."""

import numpy as np
from scipy.linalg import blas, cho_factor, lapack

from .._arrays import Array


class Ridge:
    """`inverse` is (K + strength * I)^-1 in its lower triangle; predictions are k(q) @ dual."""

    def __init__(self, inverse: Array, targets: Array) -> None:
        self.inverse, self.targets = inverse, targets
        self.dual = np.ascontiguousarray(blas.ssymm(1.0, inverse.T, targets))

    @classmethod
    def of_gram(cls, gram: Array, strength: Array, targets: Array) -> "Ridge":
        """Overwrites `gram`, a float32 matrix of similarities."""
        gram[np.diag_indices_from(gram)] += strength
        factor, _ = cho_factor(gram.T, overwrite_a=True, check_finite=False)
        return cls(lapack.spotri(factor, overwrite_c=True)[0].T, targets)

    @classmethod
    def of_features(cls, features: Array, strength: float, targets: Array) -> "Ridge":
        """Woodbury's identity, for far fewer features than documents."""
        wide = features.astype(float)
        inner = wide.T @ wide + strength * np.eye(wide.shape[1])
        inverse = features @ (np.linalg.solve(inner, wide.T) / -strength).astype(np.float32)
        inverse[np.diag_indices_from(inverse)] += 1 / strength
        return cls(inverse, targets)

    def held_out(self, folds: Array) -> Array:
        """Each document's prediction by a fit that saw nothing of its fold."""
        residuals = self.dual / self.inverse.diagonal()[:, None]
        order = np.argsort(folds, kind="stable")
        for members in np.split(order, np.flatnonzero(np.diff(folds[order])) + 1):
            if len(members) > 1:
                block = np.tril(self.inverse[np.ix_(members, members)])
                block += np.tril(block, -1).T
                residuals[members] = np.linalg.solve(block, self.dual[members])
        return self.targets - residuals
