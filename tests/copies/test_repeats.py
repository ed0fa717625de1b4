import random

import pytest
from copied_texts import corpus

from kalends import (
    cut_repeats,
)


@pytest.mark.parametrize("n_words", [5, 8, 13])
def test_repeats_are_cut_wherever_an_earlier_text_has_them(n_words):
    texts, seen, expected = [*corpus(3, 3000), "", "a b c d e " * 9], set(), []
    for text in texts:
        tokens = text.split()
        runs = [tuple(tokens[n : n + n_words]) for n in range(len(tokens) - n_words + 1)]
        cut = {n + k for n, run in enumerate(runs) if run in seen for k in range(n_words)}
        expected.append([token for n, token in enumerate(tokens) if n not in cut])
        seen.update(runs)
    assert [text.split() for text in cut_repeats(texts, n_words)] == expected


def test_what_is_left_reads_on():
    texts = ["All rights are reserved here.", 'Één.\n"ALL rights are\nreserved here!" (Two.)']
    assert cut_repeats(texts, 5) == [texts[0], "Één.\n(Two.)"]
    thai = "".join(map(chr, random.Random(0).choices(range(0x0E01, 0x0E2E), k=600)))
    left = cut_repeats([thai[:400], thai[400:] + thai[:300]], 10)[1]
    assert left.startswith(thai[400:595])
    assert len(left) < 230
