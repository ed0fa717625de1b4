import numpy as np
import pytest
from synthetic import write

from kalends import KernelRegressor, PaperAttributor, PaperDater

YEARS = np.random.default_rng(0).integers(1100, 1301, 60)
TEXTS, UNSEEN = write(YEARS, paired=True), write(YEARS, seed=1, paired=True)


def test_the_papers_estimate_is_kept_whatever_the_interval():
    expected = KernelRegressor().fit(TEXTS, YEARS).predict(UNSEEN)
    np.testing.assert_allclose(PaperDater().fit(TEXTS, YEARS).predict(UNSEEN), expected)


@pytest.mark.parametrize("texts", [[TEXTS[0]] * 6, [TEXTS[0]] * 5 + [TEXTS[1]]])
def test_a_corpus_of_little_but_copies_can_be_fitted(texts):
    years, labels, groups = 1200 + np.arange(6), list("aaabbb"), np.arange(6) % 2
    assert 1200 <= PaperDater().fit(texts, years, groups).predict(texts[:1])[0] <= 1205
    assert PaperAttributor().fit(texts, labels, groups).predict(texts[:1])[0] == "a"
