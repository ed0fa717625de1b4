from types import SimpleNamespace

import numpy as np
import pytest
from synthetic import FASHIONS, lexicon, write

from kalends import Dater


@pytest.fixture(scope="session")
def drift():
    random = np.random.default_rng(0)
    years, unseen_years = random.integers(1100, 1301, 500), random.integers(1100, 1301, 400)
    return SimpleNamespace(
        texts=write(years),
        years=years,
        unseen=write(unseen_years, seed=1),
        unseen_years=unseen_years,
        write=write,
        lexicon=lexicon,
        fashions=FASHIONS,
    )


@pytest.fixture(scope="session")
def dater(drift):
    ids = [f"doc-{number}" for number in range(len(drift.texts))]
    return Dater(n_jobs=1).fit(drift.texts, drift.years, ids=ids)


@pytest.fixture(scope="session")
def small_dater(drift):
    return Dater().fit(drift.texts[:150], drift.years[:150])
