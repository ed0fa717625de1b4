"""Divide the surface around the documents into cells. The documents' order makes no difference."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from .._base.arrays import Array
from .._base.sphere import EARTH_RADIUS_KM, great_circle_km, to_degrees, to_vectors
from .._results.place_cells import PlaceCells

N_CELLS = 256
# A cell that one document makes for itself tells nothing about the others, so the cells are fewer
# than the documents by this factor at least.
DOCUMENTS_PER_CELL = 3
N_ROUNDS = 8
# A lone place is moved by about so many times its distance from the next.
SHIFT = 4
# Cells reach past their documents by the distance within which this share of all documents have
# another, and at least by this share of the corpus's scale.
MARGIN_QUANTILE, LEAST_MARGIN = 0.99, 0.02
# Places whose unit vectors are closer than this, which is about a metre, are one place.
SAME_PLACE = 1e-7


def cover(places: Array) -> tuple[PlaceCells, float]:
    """The cells, and the corpus's scale: the documents' mean distance in km from their middle."""
    distinct, counts = np.unique(places, axis=0, return_counts=True)
    sites = to_vectors(distinct)
    if np.ptp(sites, axis=0).max() <= 2 * SAME_PLACE:
        raise ValueError("All the documents have the same place; at least 2 places are needed.")
    scale = _scale(sites, counts)

    # A new document may lie as far from the known ones as those lie from each other.
    nearest_other = sites[KDTree(sites).query(sites, k=2)[1][:, 1]]
    gaps = great_circle_km(sites, nearest_other) * (counts == 1)
    usual_gap = np.quantile(gaps.repeat(counts), MARGIN_QUANTILE, method="nearest")
    margin = max(usual_gap, LEAST_MARGIN * scale)

    # Cells that were drawn around the very documents that are then held out would suit those
    # better than new ones. So a place with only one document is first moved at random.
    moves = np.minimum(SHIFT * gaps, margin)[:, None] / EARTH_RADIUS_KM
    moved = _unit(sites + moves * np.random.default_rng(0).normal(size=sites.shape))
    most_cells = int(np.clip(len(places) // DOCUMENTS_PER_CELL, 2, N_CELLS))
    centers = _settle(_bisect(moved, counts, most_cells), moved, counts)
    centers = centers[np.unique(KDTree(centers).query(sites)[1])]
    cells, radii = KDTree(centers).query(sites)[1], np.zeros(len(centers))
    np.maximum.at(radii, cells, great_circle_km(sites, centers[cells]))
    return PlaceCells(to_degrees(centers), radii + margin), scale


def nearest_cells(cells: PlaceCells, places: Array) -> Array:
    return np.asarray(KDTree(cells.vectors).query(to_vectors(places))[1])


def _scale(sites: Array, counts: Array) -> float:
    # The middle is the site nearest to the mean, since the mean of a whole globe points nowhere.
    from_middle = great_circle_km(sites, sites[(sites @ (counts @ sites)).argmax()]).repeat(counts)
    # The extremes are clipped, so that one mistyped place does not set the scale.
    furthest = np.quantile(from_middle[from_middle > 0], 0.98, method="lower")
    return float(from_middle.clip(max=furthest).mean())


def _bisect(sites: Array, counts: Array, most_cells: int) -> Array:
    """Centres, found by halving again and again the cell whose documents lie furthest apart."""

    def offsets(members: Array) -> Array:
        return sites[members] - np.average(sites[members], axis=0, weights=counts[members])

    def spread(members: Array) -> float:
        chords = np.linalg.norm(offsets(members), axis=1)
        return float(counts[members] @ chords) if chords.max() > SAME_PLACE else 0

    cells = [np.arange(len(sites))]
    spreads = [spread(cells[0])]
    while len(cells) < most_cells and any(spreads):
        widest = int(np.argmax(spreads))
        members, around = cells[widest], offsets(cells[widest])
        longest_axis = np.linalg.eigh(around.T * counts[members] @ around)[1][:, -1]
        beyond = around @ longest_axis > 0
        cells[widest : widest + 1] = halves = [members[beyond], members[~beyond]]
        spreads[widest : widest + 1] = map(spread, halves)
    return _unit(np.array([counts[members] @ sites[members] for members in cells]))


def _settle(centers: Array, sites: Array, counts: Array) -> Array:
    """Move each centre towards the geometric median of the sites nearest to it, by Weiszfeld."""
    for _ in range(N_ROUNDS):
        chords, cells = KDTree(centers).query(sites)
        pulls = sparse.csr_array((counts / (chords + SAME_PLACE), (cells, np.arange(len(sites)))))
        centers = _unit((pulls @ sites)[np.unique(cells)])
    return centers


def _unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
