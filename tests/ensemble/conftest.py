from types import SimpleNamespace

import numpy as np
import pytest

from kalends import Dater

SYLLABLES = [a + b for a in "bfgkpnrst" for b in "aeou"]


def lexicon(size, seed):
    random = np.random.default_rng(seed)
    return np.array(["".join(random.choice(SYLLABLES, 4)) for _ in range(size)])


FASHIONS, FILLER = lexicon(600, 1), lexicon(1500, 2)


def write(years, seed=0, first=1100, last=1300):
    """Texts in which some words go in and out of fashion between `first` and `last`."""
    random = np.random.default_rng(seed)
    texts = []
    for year in years:
        places = (year - first) / (last - first) * 500 + 50 + random.normal(0, 40, 12)
        words = [*FASHIONS[places.astype(int).clip(0, 599)], *random.choice(FILLER, 30)]
        texts.append(" ".join(random.permutation(words)))
    return texts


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
