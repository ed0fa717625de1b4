import numpy as np
import pytest
from scipy import sparse

from kalends._ensemble.sparse_rows import SparseRows
from kalends._native import core


def test_stored_rows_outlast_the_sorting_of_their_matrix():
    matrix = sparse.csr_array(([1.0, 2.0], np.array([1, 0]), np.array([0, 2])), (1, 2))
    rows = SparseRows.of(matrix)
    matrix.sort_indices()
    assert rows.matrix.toarray().tolist() == [[2, 1]]


@pytest.mark.parametrize(
    ("offsets", "items"),
    [([], []), ([0, 3], [0, 1]), ([0, 5, 2], [0, 1]), ([0, 2], [0, 3]), ([0, 2], [0, -1])],
)
def test_broken_rows_never_reach_c(offsets, items):
    with pytest.raises(ValueError, match="do not agree"):
        core.BoundedRows(np.array(offsets, np.int64), np.array(items, np.int32), None, 3)
