"""Pairs and clusters agree with comparing every two texts."""

import itertools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import connected_components

from kalends import (
    NeighborIndex,
    Shingler,
    find_copies,
    pairwise_distances,
    similar_pairs,
)
from kalends._native import core
from kalends._search import bands, clusters, join, pairs, radius
from kalends._search.sets import ShingleSets
from kalends._text.shingle_rules import ShingleRules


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
        monkeypatch.setattr(join, "STEP_BUDGET", 2000)
        monkeypatch.setattr(join, "LEAST_STEP", 2000)
        monkeypatch.setattr(join, "LISTED_COST", 0)
        monkeypatch.setattr(radius, "scan_cost", lambda *sizes: np.inf)
        monkeypatch.setattr(clusters, "CROWDED", 1)
        monkeypatch.setattr(clusters, "FIRST_WAVE", 2)


@pytest.mark.parametrize(
    ("seed", "n_words", "rules"),
    [
        (0, 2000, {}),
        (1, 12, {"order": 1}),
        (2, 2000, {"order": 3}),
        (3, 40, {"unit": "char", "order": 2}),
    ],
)
def test_pairs_and_clusters_are_exact(seed, n_words, rules, steps):
    texts = corpus(seed, n_words=n_words)
    truth = resemblances(texts, **rules)
    for least in (0.01, 0.2, 1 / 3, 0.5, 0.7, 0.9, 1):
        found, rows = similar_pairs(iter(texts), least, n_jobs=2, **rules)
        assert_array_equal(rows, np.argwhere(np.triu(truth >= least, 1)))
        assert_allclose(found, truth[tuple(rows.T)], atol=1e-15)
        sets = ShingleSets.of_texts(texts, ShingleRules.of(Shingler(**rules)), 2, False)
        numbers = clusters.find_clusters(join.Join.of(sets, least, 2, False))
        assert_array_equal(numbers, connected_components(truth >= least)[1])


def test_no_texts_and_empty_texts_have_no_pairs():
    for texts in ([], [""], ["", "", "one"]):
        similarities, rows = similar_pairs(texts)
        assert (similarities.shape, rows.shape) == ((0,), (0, 2))
        assert find_copies(texts).tolist() == list(range(len(texts)))


@pytest.mark.parametrize("metric", ["resemblance", "cosine", "tanimoto", "overlap"])
@pytest.mark.parametrize(
    "more", [{}, {"idf": True}, {"order": 1, "alpha": 3}, {"order": 1, "g": "log", "idf": True}]
)
def test_an_index_finds_the_pairs_of_every_measure(metric, more, steps):
    texts = corpus(5, n_texts=150)
    truth = (1 - pairwise_distances(texts, metric=metric, **more)).round(12)
    index = NeighborIndex(metric, **more).fit(["gone", *texts], ids=range(-1, 150)).remove([-1])
    for least in (0.1, 0.5, 0.75, 1):
        found, ids = index.similar_pairs(least)
        assert_allclose(found, truth[tuple(ids.T)], atol=1e-12)
        assert_array_equal(ids, np.argwhere(np.triu(truth >= least, 1)))


def test_a_corpus_without_rare_shingles_is_scanned_to_the_same_result(monkeypatch):
    texts = corpus(6, n_words=12)
    expected = similar_pairs(texts, 0.5, order=1)
    monkeypatch.setattr(join, "LISTED_COST", 1e9)
    found = similar_pairs(texts, 0.5, order=1)
    assert_array_equal(found.rows, expected.rows)
    assert_allclose(found.similarities, expected.similarities)


def test_minhash_is_used_only_where_it_is_quicker_and_its_recall_is_true(monkeypatch):
    random = np.random.default_rng(0)
    rows = np.tile(random.integers(400, size=(1500, 40)), (2, 1))
    rows[:, :9] = random.integers(400, size=(3000, 9))
    texts = ["", *map(spell, rows)]
    exact = similar_pairs(texts, 0.6, order=1, recall=0.8)
    assert (exact.method, exact.recall) == ("exact", 1)
    monkeypatch.setattr(join, "LISTED_COST", 1000)
    monkeypatch.setattr("kalends._search.similar_pairs.INDEXING_COST", 1e9)
    monkeypatch.setattr(bands, "TESTED_SHARE", 0.3)
    found = pickle.loads(pickle.dumps(similar_pairs(texts, 0.6, order=1, recall=0.8)))
    truth = dict(zip(map(tuple, exact.rows), exact.similarities, strict=True))
    assert found.method == "minhash"
    assert_allclose([truth[tuple(pair)] for pair in found.rows], found.similarities)
    assert 0.8 < found.recall == pytest.approx(len(found.rows) / len(truth), abs=0.04)
    assert found.recall < 1


@pytest.fixture
def n_pairs_listed(monkeypatch):
    """The size of each batch of pairs that a join gives."""
    sizes, search = [], join.Join.search

    def counting(*arguments):
        for batch in search(*arguments):
            sizes.append(len(batch))
            yield batch

    monkeypatch.setattr(join.Join, "search", counting)
    return sizes


@pytest.mark.parametrize("n_changed", [0, 2])
def test_a_large_cluster_is_found_without_listing_its_pairs(n_changed, n_pairs_listed):
    random, rows = np.random.default_rng(0), np.tile(np.arange(60), (5000, 1))
    for _ in range(n_changed):
        rows[np.arange(5000), random.integers(60, size=5000)] = random.integers(500, size=5000)
    assert not find_copies(list(map(spell, rows)), count_common=True).any()
    assert sum(n_pairs_listed) < 5000


def test_too_many_pairs_are_refused_before_they_are_listed(n_pairs_listed):
    texts = ["one and the same text"] * 100_000
    index = NeighborIndex(method="exact").fit(texts)
    for ask in (lambda: similar_pairs(texts), index.similar_pairs, index.radius_neighbors):
        with pytest.raises(ValueError, match="More than 250,000,000 pairs"):
            ask()
    assert sum(n_pairs_listed) < pairs.MAX_FOUND / 100


def test_so_are_those_not_far_past_the_limit(n_pairs_listed, monkeypatch):
    with pytest.raises(ValueError, match="More than 250,000,000 pairs"):
        similar_pairs(["one and the same text"] * 23_000)
    assert not n_pairs_listed
    monkeypatch.setattr(pairs, "MAX_FOUND", 10_000_000)
    with pytest.raises(ValueError, match="pairs are that close"):
        similar_pairs([spell([*range(9), n]) for n in range(6000)])
    assert 0 < sum(n_pairs_listed) < pairs.MAX_FOUND / 3


def test_the_limit_on_pairs_is_exact(monkeypatch, steps):
    monkeypatch.setattr(pairs, "MAX_FOUND", 600 * 599 // 2)
    assert len(NeighborIndex().fit(["a b"] * 600).similar_pairs()[0]) == pairs.MAX_FOUND
    with pytest.raises(ValueError, match="pairs are that close"):
        NeighborIndex().fit(["a b"] * 601).similar_pairs()


def test_each_allocation_can_fail(monkeypatch):
    monkeypatch.setattr(clusters, "CROWDED", 1)
    texts = corpus(7, n_texts=60)
    for nth in itertools.count(1):
        core.refuse_allocation(nth)
        try:
            found = find_copies(texts, n_jobs=1)
            break
        except MemoryError:
            pass
        finally:
            assert core.refuse_allocation(0) == 0
    assert nth > 15
    assert_array_equal(found, find_copies(texts))


@pytest.mark.parametrize("n_edges", [0, 1, 50, 200, 1000])
def test_links_make_the_components_that_scipy_finds(n_edges):
    ones, others = np.random.default_rng(n_edges).integers(300, size=(2, n_edges))
    graph = np.zeros((300, 300), bool)
    graph[ones, others] = True
    expected = connected_components(graph, directed=False)[1]
    assert_array_equal(clusters.link(ones, others, 300), expected)
