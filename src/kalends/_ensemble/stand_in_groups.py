"""Clusters of documents with similar words, which stand in for groups if the user gives none."""

import numpy as np
from scipy import sparse

from .._base.arrays import Array

MOST_CLUSTERS, LEAST_SIZE = 12, 25
N_ROUNDS = 6


def cluster(words: sparse.csr_array, weights: Array) -> tuple[Array, Array] | None:
    """Spherical k-means on the documents' weighted words. None if they are too few or all alike.

    Besides the clusters, it gives each word's score for each of them.
    """
    n_documents = words.shape[0]
    n_clusters = min(MOST_CLUSTERS, n_documents // LEAST_SIZE)
    if n_clusters < 2:
        return None
    # A word that only one document has would tie that document to the cluster where it starts.
    shared = np.bincount(words.indices, minlength=len(weights)) > 1
    roots = np.sqrt(weights * shared, dtype=np.float32)
    values = roots[words.indices]
    vectors = sparse.csr_array((values, words.indices, words.indptr), words.shape, copy=True)
    vectors.eliminate_zeros()
    scales = (vectors @ np.sqrt(weights, dtype=np.float32) + 1e-12)[:, None] ** -0.5
    members = np.zeros((n_documents, n_clusters), np.float32)
    members[np.random.default_rng(0).choice(n_documents, n_clusters, False), range(n_clusters)] = 1
    for _ in range(N_ROUNDS):
        centers = vectors.T @ (members * scales)
        centers /= np.linalg.norm(centers, axis=0) + 1e-12
        clusters = (vectors @ centers).argmax(axis=1)
        members = np.eye(n_clusters, dtype=np.float32)[clusters]
    return (clusters, roots[:, None] * centers) if np.ptp(clusters) else None
