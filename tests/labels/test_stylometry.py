from functools import partial

import numpy as np
import pytest
from authors import KNOWN, others
from scipy.spatial.distance import cosine

import kalends


@pytest.mark.parametrize(
    "method", [kalends.cosine_delta, partial(kalends.impostors, n_shingles=500)]
)
def test_the_usual_methods_name_the_author(books, method):
    texts, authors = others(KNOWN, 4000, 3)
    found = method([*texts, ""], [*books, "unlabelled"], [*KNOWN, None])
    assert np.mean(found.label[:-1] == authors) > 0.6
    assert found.label[-1] is None
    assert np.isnan(found.scores[-1]).all()
    assert method([], books, KNOWN).scores.shape == (0, 6)
    with pytest.raises(ValueError, match="2 different labels"):
        method(texts, books, [0] * 6)


def test_cosine_delta_is_the_cosine_of_z_scores():
    known, text = ["a a a b c", "a b b c c", "a a b b b c"], "a a b c c c"
    rates = np.array(
        [[each.split().count(w) / len(each.split()) for w in "abc"] for each in [*known, text]]
    )
    z_scores = (rates - rates[:3].mean(axis=0)) / rates[:3].std(axis=0)
    expected = [cosine(z_scores[3], each) for each in z_scores[:3]]
    assert kalends.cosine_delta([text], known, list("xyz")).scores[0] == pytest.approx(expected)
