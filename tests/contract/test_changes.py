from itertools import product

import numpy as np

from kalends._contract.changes import best_path


def test_best_path_is_the_best_of_all():
    random = np.random.default_rng(0)
    for penalty in 0, 0.5, 2:
        scores = random.normal(size=(6, 3))
        paths = np.array(list(product(range(3), repeat=6)))
        totals = scores[np.arange(6), paths].sum(axis=1) - penalty * (np.diff(paths) != 0).sum(
            axis=1
        )
        assert best_path(scores, penalty).tolist() == paths[totals.argmax()].tolist()
