"""A map and a tree of a corpus."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import squareform
from sklearn.decomposition import KernelPCA
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from ._base.arrays import Array
from ._base.checks import as_texts, check_choice, has_words
from ._base.parallel import map_ranges
from ._base.types import Ids, Texts
from ._results.maps import CorpusMap
from ._search.pairwise import pairwise_distances
from ._text.spaces import lacks_spaces

# A tree needs all the distances among its documents.
MOST_IN_TREE = 5000
# The layout is found for so many documents, the landmarks. The others are placed among them.
MOST_LANDMARKS = 1200
ROWS_AT_ONCE = 10_000
# With fewer documents than this, t-SNE has too few neighbours to go by.
FEWEST_FOR_TSNE = 20
N_NEAREST_LANDMARKS = 5


def map_corpus(
    texts: Texts,
    by: str = "style",
    *,
    layout: str = "auto",
    ids: Ids | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> CorpusMap:
    """Lay documents out on a map and in a tree, so that similar ones lie together.

    Parameters
    ----------
    texts : sequence of str
        At least three documents with words.
    by : {"style", "wording"}
        "style" compares the rates of the 500 commonest words, by cosine Delta. "wording" compares
        all the words, and the rare ones count most. It suits short texts, subjects and formulas.
    layout : {"auto", "tsne", "pca"}
        "tsne" keeps each document beside its nearest, but the gaps between clusters mean little.
        "pca" shows the two directions in which the documents differ most. "auto" is "tsne" for 20
        documents or more.
    ids : array-like or None
        What the result calls them; by default their positions.
    n_jobs, progress
        As in `Shingler`.
    """
    check_choice("by", by, ("style", "wording"))
    check_choice("layout", layout, ("auto", "tsne", "pca"))
    texts = as_texts(texts)
    names = np.arange(len(texts)) if ids is None else np.array(ids)
    if names.shape != (len(texts),):
        raise ValueError(f"There are {len(texts):,} texts but ids has shape {names.shape}.")
    rows = np.random.default_rng(0).permutation(np.flatnonzero(has_words(texts)))
    if len(rows) < 3:
        raise ValueError(f"A map needs at least 3 texts with words; found {len(rows)}.")
    if layout == "auto":
        layout = "tsne" if len(rows) >= FEWEST_FOR_TSNE else "pca"
    settings = _distance_settings(by, lacks_spaces([texts[row] for row in rows]))

    def distances(some: Array, others: Array | None = None) -> Array:
        these, those = (None if e is None else [texts[row] for row in e] for e in (some, others))
        found = pairwise_distances(these or [], those, **settings, n_jobs=n_jobs, progress=progress)
        # A text can be too short for a single run of characters.
        return np.nan_to_num(found, copy=False, nan=1)

    tree_rows, landmarks = np.sort(rows[:MOST_IN_TREE]), np.sort(rows[:MOST_LANDMARKS])
    among = distances(tree_rows)
    # Both distances are one minus a cosine. Ward's method needs those between the unit vectors.
    linkage = ward(np.sqrt(2 * squareform(among, checks=False)))
    if len(landmarks) < len(tree_rows):
        among = distances(landmarks)

    coordinates, rest = np.full((len(texts), 2), np.nan), rows[MOST_LANDMARKS:]
    coordinates[landmarks], place = (_pca if layout == "pca" else _tsne)(among)
    placed = map_ranges(
        lambda start, stop: place(distances(rest[start:stop], landmarks)),
        len(rest),
        ROWS_AT_ONCE,
        n_jobs=1,
        progress="Mapping" if progress else None,
    )
    coordinates[rest] = np.vstack([np.empty((0, 2)), *placed])
    return CorpusMap(by, layout, names, coordinates, linkage, tree_rows)


def _distance_settings(by: str, by_characters: bool) -> dict[str, Any]:
    settings = {"lowercase": True, "fold": True, "unit": "char" if by_characters else "word"}
    if by == "style":
        return settings | {"metric": "cosine_delta", "order": 2 if by_characters else 1}
    order = 3 if by_characters else 1
    return settings | {"metric": "cosine", "g": "log", "idf": True, "order": order}


def _pca(among: Array) -> tuple[Array, Callable[[Array], Array]]:
    """The landmarks' coordinates, and a function from distances to them to other coordinates."""
    axes = KernelPCA(2, kernel="precomputed", random_state=0)
    return axes.fit_transform(1 - among), lambda distances: axes.transform(1 - distances)


def _tsne(among: Array) -> tuple[Array, Callable[[Array], Array]]:
    """As `_pca`."""
    start, _ = _pca(among)
    tsne = TSNE(
        metric="precomputed",
        perplexity=min(max(np.sqrt(len(among)), 1), 20, len(among) - 1),
        init=start / start.std().clip(1e-12) * 1e-4,
        max_iter=500,
        angle=0.7,
        random_state=0,
    )
    # OpenMP's threads hang after a fork, and would make the result depend on their number.
    with threadpool_limits(1, "openmp"):
        landmarks = tsne.fit_transform(among).astype(float)

    def place(distances: Array) -> Array:
        nearest = np.argpartition(distances, range(N_NEAREST_LANDMARKS))[:, :N_NEAREST_LANDMARKS]
        places = landmarks[nearest]
        # A plain mean of landmarks in different clusters would lie in the gap between them.
        apart = np.square(places - places[:, :1]).sum(axis=2) / landmarks.var()
        weights = np.exp(-20 * apart) / np.take_along_axis(distances, nearest, 1).clip(1e-6) ** 2
        return np.einsum("nk,nkd->nd", weights / weights.sum(axis=1, keepdims=True), places)

    return landmarks, place
