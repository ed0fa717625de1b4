import pytest
from synthetic import lexicon

from kalends import Dater


def test_a_formula_that_undated_texts_lack_is_found_and_ignored(small_dater, drift):
    digits = lexicon(30, 20).reshape(3, 10)
    spelt = [
        " ".join(digits[place, int(digit)] for place, digit in enumerate(str(year)[1:]))
        for year in drift.years[:150]
    ]
    texts = [f"{text} gegeben {year} jare" for text, year in zip(drift.texts, spelt, strict=False)]
    dater = Dater().fit(texts, drift.years[:150], undated=drift.unseen[:60])
    assert {"gegeben", "jare"} <= set(dater.formula_words_)
    assert dater.cv_.mean_error == pytest.approx(small_dater.cv_.mean_error, rel=0.1)
    assert not Dater().fit(drift.texts, drift.years, undated=drift.unseen[:60]).formula_words_
