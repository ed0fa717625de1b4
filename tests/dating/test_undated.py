import numpy as np
import pytest
from synthetic import lexicon, write

import kalends
from kalends import Dater


def error(result, years):
    return np.abs(result.estimate - years).mean()


def test_the_texts_of_a_new_archive_are_dated_together(drift, tmp_path):
    years, own_words = np.repeat(np.arange(1120, 1290, 20), 15), lexicon(54, 40).reshape(9, 6)
    # Each series shares its own formula, and has few words that the dated documents date.
    archive = [
        " ".join([*text.split()[:18], *own_words[n // 15]])
        for n, text in enumerate(write(years, 4))
    ]
    dater = Dater().fit(drift.texts, drift.years, undated=archive)
    result = dater.estimate(archive)
    alone = Dater().fit(drift.texts, drift.years).estimate(archive)
    assert error(result, years) < 0.9 * error(alone, years)
    dater.save(tmp_path / "model")
    assert kalends.load(tmp_path / "model").estimate(archive[:3]).estimate == pytest.approx(
        result.estimate[:3], abs=0.01
    )
