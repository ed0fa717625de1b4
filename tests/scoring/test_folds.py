import numpy as np
import pytest
from authors import write
from kernel import samples
from sklearn.model_selection import PredefinedSplit

import kalends
from kalends import Attributor, KernelRegressor, evaluate

TEXTS, YEARS = samples.charters(0, 60)
ROWS = np.arange(60)


@pytest.mark.parametrize("groups", [None, range(11)])
def test_evaluate_parts_an_authors_works_and_tests_no_only_work(groups):
    authors = [0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6]
    texts = [write(author, work, 3000) for work, author in enumerate(authors)]
    for seed in range(3):
        result = kalends.evaluate(Attributor(), texts, authors, 2, groups=groups, random_state=seed)
        assert (result.rows.tolist(), result.n_single_works) == (list(range(8)), 3)
        assert result.accuracy > 0.8
    assert "no other work: 3 documents" in repr(result)


def test_a_predefined_split_counts_unlabelled_rows():
    split = PredefinedSplit(np.where(ROWS < 5, 0, -1))
    assert evaluate(KernelRegressor(), TEXTS, [None, *YEARS[1:]], split).rows.tolist() == [
        1,
        2,
        3,
        4,
    ]
