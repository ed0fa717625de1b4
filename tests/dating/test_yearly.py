import numpy as np
import pytest

from kalends import Dater


def test_a_held_out_year_is_not_found_by_its_absence(drift):
    """One work a year, in wording that says little about the time."""
    random, words = np.random.default_rng(0), drift.lexicon(300, 5)

    def write(years):
        places = (years[:, None] - 1900) / 2 + random.normal(0, 40, (len(years), 30))
        return [" ".join(words[n] for n in row) for row in places.astype(int) + 100]

    words, years = [*words, *words], np.repeat(np.arange(1900, 1980), 12)
    dater = Dater().fit(write(years), years, groups=years)
    error = np.abs(dater.predict(write(years)) - years).mean()
    assert dater.group_cv_.mean_error == pytest.approx(error, rel=0.2)
