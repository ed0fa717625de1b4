"""What `map_corpus` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .._base.arrays import Array
from .._base.extras import data_frame
from .display import Displayed

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class CorpusMap(Displayed):
    """A map and a tree of some documents.

    Attributes
    ----------
    by, layout : str
        "style" or "wording", and "tsne" or "pca".
    ids : ndarray
        As given, or else the documents' positions.
    coordinates : ndarray of shape (n_texts, 2)
        Each document's place on the map. It is NaN for a text without words.
    x, y : ndarray
        Its two columns.
    linkage : ndarray of shape (len(tree_rows) - 1, 4)
        Ward's tree, in the form that `scipy.cluster.hierarchy` takes.
    tree_rows : ndarray of int
        The position of the document at each leaf of `linkage`. These are all the texts with
        words or, if there are more than 5,000, a sample of that size.
    """

    by: str
    layout: str
    ids: Array = field(repr=False)
    coordinates: Array = field(repr=False)
    linkage: Array = field(repr=False)
    tree_rows: Array = field(repr=False)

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

    def _columns(self) -> dict[str, Array]:
        return {"id": self.ids, "x": self.x, "y": self.y}
