"""What `map_corpus` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .._base.arrays import Array
from .._base.extras import data_frame
from .display import Displayed
from .trees import Tree, as_newick

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class CorpusMap(Displayed):
    """A map and a tree of some documents.

    Attributes
    ----------
    by, layout, metric : str
        "style" or "wording"; "tsne" or "pca"; and the name of a Delta, or "cosine" for wording.
    n_words : list of int
        How many features each tree compared; the last is also the map's. It is empty for wording.
    ids : ndarray
        For each point, its text's id or else its position. A sample's has a number added, as in
        "Emma_2".
    documents : ndarray of int
        The position of the text that each point is, or is a sample of.
    coordinates : ndarray of shape (len(ids), 2)
        Each point's place on the map. It is NaN for a text that is too short for one feature.
    x, y : ndarray
        Its two columns.
    tree_rows : ndarray of int
        The points that are the leaves of the trees, and the rows of the two tables. These are all
        that have a place or, if there are more than 5,000, a random choice of so many.
    tree : Tree
        The consensus if one was asked for, or else Ward's tree.
    linkage : ndarray of shape (len(tree_rows) - 1, 4)
        Ward's tree, in the form that `scipy.cluster.hierarchy` takes.
    distances : ndarray of shape (len(tree_rows), len(tree_rows))
        The distances by `metric`.
    features : ndarray of str, or None
        For style, the words or shingles that were compared, the commonest first.
    frequencies : ndarray of shape (len(tree_rows), len(features)), or None
        Each one's percentage of all the words or shingles of each text.
    """

    by: str
    layout: str
    metric: str
    n_words: list[int]
    ids: Array = field(repr=False)
    documents: Array = field(repr=False)
    coordinates: Array = field(repr=False)
    tree_rows: Array = field(repr=False)
    tree: Tree = field(repr=False)
    linkage: Array = field(repr=False)
    distances: Array = field(repr=False)
    features: Array | None = field(repr=False)
    frequencies: Array | None = field(repr=False)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def x(self) -> Array:
        return self.coordinates[:, 0]

    @property
    def y(self) -> Array:
        return self.coordinates[:, 1]

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with the columns `id`, `x` and `y`."""
        return data_frame(self._columns())

    def to_newick(self) -> str:
        """`tree` in Newick format, with its branches' lengths, or a consensus's support in %."""
        return as_newick(self.tree, list(map(str, self.ids[self.tree_rows].tolist())))

    def _columns(self) -> dict[str, Array]:
        return {"id": self.ids, "x": self.x, "y": self.y}
