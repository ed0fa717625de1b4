"""Pairs and clusters agree with comparing every two texts."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse.csgraph import connected_components

from kalends import Shingler, choose_representatives, find_copies, similar_pairs
from kalends._search import clusters, join


def spell(numbers):
    return " ".join("w" + "".join("abefghknop"[int(d)] for d in str(n)) for n in numbers)


def corpus(seed, n_texts=300, n_words=2000, longest=60):
    """Texts of all lengths, most of them more or less damaged copies of earlier ones."""
    random, rows = np.random.default_rng(seed), []
    for _ in range(n_texts):
        row = random.zipf(1.3, random.integers(longest)) % n_words
        if rows and random.random() < 0.7:
            row = rows[random.integers(len(rows))]
            damage = random.choice([0, 0.02, 0.1, 0.3])
            row = np.where(random.random(len(row)) < damage, random.integers(n_words), row)
            row = row[random.random(len(row)) >= damage / 2]
        rows.append(row)
    return list(map(spell, rows))


def resemblances(texts, **rules):
    sets = [set(Shingler(**rules).shingles(text)) for text in texts]
    return np.array([[len(a & b) / max(len(a | b), 1) for b in sets] for a in sets])


@pytest.fixture(params=["usual", "tiny"])
def steps(request, monkeypatch):
    """Tiny steps make a small corpus take the paths of a large one."""
    if request.param == "tiny":
        for name in ("CHUNK_SHINGLES", "PARTITION_SHINGLES", "LEAST_SAMPLED", "LEAST_SLOTS"):
            monkeypatch.setattr(join, name, 200)
        monkeypatch.setattr(join, "STEP_LENGTH", 2000)
        monkeypatch.setattr(clusters, "CROWDED", 1)
        monkeypatch.setattr(clusters, "FIRST_WAVE", 2)


@pytest.mark.parametrize(
    ("seed", "n_words", "rules"),
    [(0, 2000, {}), (1, 12, {"order": 1}), (2, 2000, {"order": 3}), (3, 40, {"unit": "char"})],
)
def test_pairs_and_clusters_are_exact(seed, n_words, rules, steps):
    texts = corpus(seed, n_words=n_words)
    truth = resemblances(texts, **rules)
    with_shingles = np.flatnonzero(truth.diagonal())
    for least in (0.01, 0.2, 1 / 3, 0.5, 0.7, 0.9, 1):
        found, rows = similar_pairs(iter(texts), least, n_jobs=2, **rules)
        assert_array_equal(rows, np.argwhere(np.triu(truth >= least, 1)))
        assert_array_equal(found, truth[tuple(rows.T)])
        linked = truth[np.ix_(with_shingles, with_shingles)] >= least
        numbers = find_copies([texts[row] for row in with_shingles], least, fold=False, **rules)
        assert_array_equal(numbers, connected_components(linked)[1])


def test_no_texts_and_empty_texts_have_no_pairs():
    for texts in ([], [""], ["", "", "one"]):
        similarities, rows = similar_pairs(texts)
        assert (similarities.shape, rows.shape) == ((0,), (0, 2))
        assert find_copies(texts).tolist() == list(range(len(texts)))


def test_copies_ignore_case_and_spelling_but_not_numbers():
    texts = [
        "Vale",
        "",
        "uale!",
        "salve",
        "...",
        "vixit annos XX",
        "uixit annos xx",
        "vixit annos XL",
    ]
    assert find_copies(texts).tolist() == [0, 1, 0, 2, 3, 4, 4, 5]
    assert find_copies(["a-b", "A-b", "a-b"], tokenizer=str.split).tolist() == [0, 1, 0]


def test_representatives_do_not_depend_on_the_order_of_rows():
    texts = np.array(corpus(4), object)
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
