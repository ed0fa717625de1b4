import re

import numpy as np
import pytest

from kalends._native import core
from kalends._text.shingle_rules import word_rules

WORDS = word_rules()


@pytest.mark.parametrize("seed", range(20))
def test_surface_counts_match_naive_ones(seed):
    random = np.random.default_rng(seed)
    pieces = [
        *" . .!?,;:()-–—'‘’\"“”«»\n\xa0",
        "et",
        "carta",
        "λόγος",
        "testimonium",
        "12",
        " " * 2,
    ]
    text = "".join(random.choice(pieces, random.integers(1500)))
    words, marks = WORDS.tokens(text), (*",;:?!(", "-–—", "'‘’", '"“”«»')
    lengths = np.array([len(word) for word in words])
    assert core.count_surface(WORDS.cutter, ["", text])[1].tolist() == [
        len(words),
        len(re.findall(r"[.!?]\W*(?:\s|$)", text)),
        *(lengths.sum(), (lengths >= 7).sum(), (lengths >= 10).sum()),
        len(set(words[: core.OPENING_WORDS])),
        *(sum(map(text.count, each)) for each in marks),
    ]
