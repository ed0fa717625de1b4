from collections import Counter

import numpy as np
import pytest

from kalends._labels.style.lexicon import NAME, Lexicon, choose_shingles
from kalends._labels.style.style_tokens import TokenRules


@pytest.mark.parametrize("seed", range(3))
def test_counts_are_those_of_plain_python(seed):
    random = np.random.default_rng(seed)
    words = [*map("".join, random.choice(list("abcé"), (90, 4))), ",", "Anna", "Bert"]
    texts = [" ".join(random.choice(words, n)) for n in random.integers(0, 300, 12)]
    tokens = TokenRules().read(texts)
    rows = [[NAME if word[0].isupper() else word for word in text.split()] for text in texts]

    def runs(items, order):
        return [tuple(items[n : n + order]) for n in range(len(items) - order + 1)]

    def characters(row):
        return [run for word in row for order in range(1, 5) for run in runs(f" {word} ", order)]

    kinds = [lambda row: runs(row, 1), lambda row: runs(row, 2), characters]
    for shingles, found in zip(
        kinds, Lexicon.learn(texts, tokens).occurrences(tokens), strict=False
    ):
        counts = [Counter(shingles(row)) for row in rows]
        holders = Counter(shingle for each in counts for shingle in each)
        expected = [[each[shingle] for each in counts] for shingle, n in holders.items() if n > 1]
        assert sorted(choose_shingles(found, 10_000)[1].toarray().T.tolist()) == sorted(expected)
