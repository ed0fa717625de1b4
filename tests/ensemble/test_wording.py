import numpy as np

from kalends._ensemble.wording import Wording
from kalends._text.shingle_rules import word_rules


def test_new_shingles_count_in_the_norm_and_known_texts_encode_as_learned(drift):
    wording, learned = Wording.learn(drift.texts[:50], word_rules(5, "char"), 1, False)
    again = wording.encode([*drift.texts[:50], drift.texts[0] + " zzzzz yyyyy", ""])
    assert (again.items.matrix[:50] != learned.items.matrix).nnz == 0
    assert np.allclose(again.scales[:50], learned.scales)
    assert np.allclose(learned.items.matrix @ wording.weights * learned.scales**2, 1)
    assert again.scales[50] < learned.scales[0]
    assert again.scales[51] == 0
