import numpy as np
import pytest
from synthetic import write

import kalends


@pytest.mark.parametrize(("order", "unit"), [(1, "word"), (2, "word"), (3, "word"), (4, "char")])
def test_a_struck_text_has_only_the_shingles_of_what_is_left(order, unit):
    shingler = kalends.Shingler(order, unit)
    for seed, text in enumerate(write(range(1100, 1300, 10), paired=True)):
        words = shingler.token_spans(text)
        a, b, c, d = np.sort(np.random.default_rng(seed).choice(len(words), 4, replace=False))
        passages = [(words[c, 0] + 1, words[d, 1] - 1), (words[a, 0], words[b, 1])]
        struck = kalends.strike_out(text, passages)
        pieces = text[: words[a, 0]], text[words[b, 1] : words[c, 0]], text[words[d, 1] :]
        expected = [each for piece in pieces for each in shingler.shingles(piece)]
        found = shingler.fit([struck]).name_columns([struck])
        # A run of characters may keep the space beside a gap.
        assert set(expected) <= set(found)
        assert all(any(each in f" {piece.strip()} " for piece in pieces) for each in found)
        assert len(struck) == len(text)
        assert struck[words[b, 1] : words[c, 0]] == pieces[1]


def test_striking_at_the_ends_and_without_spaces():
    assert kalends.strike_out("one two three", [(0, 2), (9, 10)]) == "    two      "
    assert kalends.strike_out("one, two", [(3, 4), (5, 5)]) == "one  two"
    assert kalends.strike_out("", []) == ""
    assert kalends.strike_out("天地玄黃" * 5, [(2, 4)]) == "天地\U0010fffd " + "天地玄黃" * 4
    assert kalends.strike_out("กขคง" * 5, [(2, 4)]) == "กข\U0010fffd " + "กขคง" * 4
    with pytest.raises(ValueError, match="at most 3"):
        kalends.strike_out("one", [(1, 4)])
    with pytest.raises(TypeError, match="pair"):
        kalends.strike_out("one", (0, 2))
