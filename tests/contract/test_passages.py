from itertools import takewhile
from operator import eq

import numpy as np
import pytest

from kalends._native import core


@pytest.mark.parametrize("seed", range(60))
def test_shared_passages_match_a_naive_search(seed):
    random = np.random.default_rng(seed)
    ours, theirs = (
        random.integers(2 + seed % 5, size=random.integers(2 + seed)).tolist() for _ in "ab"
    )
    runs, place = [], 0
    while place + 1 < len(theirs):
        firsts = [n for n in range(len(ours)) if ours[n : n + 2] == theirs[place : place + 2]][:4]
        found = [
            (-len(list(takewhile(bool, map(eq, ours[n:], theirs[place:])))), n, place)
            for n in firsts
        ]
        runs += sorted(found)[:1]
        place += -min(found)[0] - 1 if found else 1
    expected, taken = [], set()
    for negated, first, place in sorted(runs):
        if not taken & (words := set(range(first, first - negated))):
            expected.append([first, place, -negated])
            taken |= words
    found = core.shared_passages(np.array(ours, np.uint64), np.array(theirs, np.uint64), 5)
    assert found.tolist() == expected[:5]
