"""Lay some documents, the landmarks, out in a plane, and place others among them."""

from collections.abc import Callable

import numpy as np
from sklearn.decomposition import KernelPCA
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from .._base.arrays import Array

N_NEAREST_LANDMARKS = 5


def pca(among: Array) -> tuple[Array, Callable[[Array], Array]]:
    """The landmarks' coordinates, and a function from distances to them to other coordinates.

    The distances are halved squares, as one minus a cosine is of those between unit vectors.
    """
    axes = KernelPCA(2, kernel="precomputed", random_state=0)
    # The user may have told scikit-learn to return data frames.
    axes.set_output(transform="default")
    return axes.fit_transform(1 - among), lambda distances: axes.transform(1 - distances)


def tsne(among: Array) -> tuple[Array, Callable[[Array], Array]]:
    """As `pca`."""
    start, _ = pca(among)
    embedding = TSNE(
        metric="precomputed",
        perplexity=min(max(np.sqrt(len(among)), 1), 20, len(among) - 1),
        init=start / start.std().clip(1e-12) * 1e-4,
        # scikit-learn's own rate would fling points out of a small map, and at a lower rate its
        # exaggeration would shrink that map to a point.
        learning_rate=len(among) / 24,
        early_exaggeration=np.clip(len(among) / 10, 1, 12),
        max_iter=500,
        angle=0.7,
        random_state=0,
    ).set_output(transform="default")
    # OpenMP's threads hang after a fork, and would make the result depend on their number.
    with threadpool_limits(1, "openmp"):
        landmarks = embedding.fit_transform(among).astype(float)

    def place(distances: Array) -> Array:
        nearest = np.argpartition(distances, range(N_NEAREST_LANDMARKS))[:, :N_NEAREST_LANDMARKS]
        places = landmarks[nearest]
        # A plain mean of landmarks in different clusters would lie in the gap between them.
        apart = np.square(places - places[:, :1]).sum(axis=2) / landmarks.var()
        weights = np.exp(-20 * apart) / np.take_along_axis(distances, nearest, 1).clip(1e-6) ** 2
        return np.einsum("nk,nkd->nd", weights / weights.sum(axis=1, keepdims=True), places)

    return landmarks, place
