"""Clusters agree with comparing every two texts."""

import random

import numpy as np
import pytest
from copied_texts import corpus, resemblance, shingles, words
from numpy.testing import assert_array_equal

from kalends import (
    choose_representatives,
    find_copies,
)
from kalends._copies import keeping


@pytest.mark.parametrize("least", [0.3, 0.7, 0.9])
@pytest.mark.parametrize("seed", range(3))
def test_each_text_joins_the_kept_one_that_it_resembles_most(seed, least, monkeypatch):
    if seed:
        monkeypatch.setattr(keeping, "BUNDLE_SHINGLES", 300)
        monkeypatch.setattr(keeping, "STEP_TEXTS", 3)
    texts, scores = corpus(seed), np.random.default_rng(seed).permutation(200)
    sets, kept, expected = list(map(shingles, texts)), [], np.arange(200)
    for row in np.argsort(-scores):
        best = max(kept, key=lambda other: resemblance(sets[row], sets[other]), default=None)
        if best is not None and resemblance(sets[row], sets[best]) >= least:
            expected[row] = best
        else:
            kept.append(row)
    clusters = find_copies(iter(texts), least, keep=scores, count_common=True, n_jobs=2)
    assert_array_equal(choose_representatives(texts, clusters, keep=scores)[clusters], expected)


@pytest.mark.parametrize("keep", ["first", "longest"])
def test_a_dropped_text_resembles_the_kept_one_with_common_wording_and_all(keep):
    rng = random.Random(0)
    notices = [" ".join(words(rng, 25)) for _ in range(2)]
    texts = [" ".join([text, *rng.sample(notices, rng.choice([1, 2]))]) for text in corpus(0)]
    clusters = find_copies(texts, keep=keep)
    chosen = choose_representatives(texts, clusters, keep=keep)[clusters]
    assert 50 < clusters.max() < 190
    for row, other in enumerate(chosen):
        assert resemblance(shingles(texts[row]), shingles(texts[other])) >= 0.7
        assert other <= row if keep == "first" else len(texts[other]) >= len(texts[row])


def test_a_wrong_choice_of_what_to_keep_is_refused():
    with pytest.raises(ValueError, match="keep must be one of"):
        find_copies(["a b"], keep="best")
    with pytest.raises(ValueError, match="a score for each of 2 texts"):
        find_copies(["a b", "a b"], keep=[1])
    assert choose_representatives(["a b"] * 3, [0] * 3, keep=[None, -np.inf, np.nan]) == [1]


def test_representatives_do_not_depend_on_the_order_of_rows():
    texts = np.array(corpus(4, 300), object)
    numbers = find_copies(texts)
    chosen = choose_representatives(texts, numbers)
    assert_array_equal(numbers[chosen], np.arange(numbers.max() + 1))
    assert all(len(texts[chosen[n]]) >= len(text) for n, text in zip(numbers, texts, strict=True))
    shuffled = np.random.default_rng(0).permutation(texts)
    again = choose_representatives(shuffled, find_copies(shuffled))
    assert sorted(shuffled[again]) == sorted(texts[chosen])
    with pytest.raises(ValueError, match="a cluster for each of 300 texts"):
        choose_representatives(texts, numbers[1:])


@pytest.mark.parametrize("least", [0, -1, 70, np.nan, "0.7"])
def test_a_threshold_out_of_range_is_refused(least):
    with pytest.raises(ValueError, match="min_similarity must be"):
        find_copies(["a b"], least)


def test_large_whole_scores_do_not_tie():
    scores = np.array([2**63, 2**63 + 1], np.uint64)
    assert choose_representatives(["a", "a"], [0, 0], keep=scores).tolist() == [1]
