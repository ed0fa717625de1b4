import copy
import pickle
import random

import numpy as np
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors

import kalends
from kalends import NeighborIndex, pairwise_distances

TEXTS = reference.random_texts(3, 200)
QUERIES = reference.random_texts(4, 5)


@pytest.mark.parametrize("seed", range(12))
def test_any_sequence_of_changes_agrees_with_the_reference(seed, tmp_path):
    rng = random.Random(seed)
    settings = {"metric": reference.METRICS[seed % 4], "idf": seed % 5 == 0, "alpha": 1 + seed // 8}
    name = str if seed % 3 == 0 else int
    fresh = iter(reference.random_texts(seed, 400, vocabulary=80, longest=20))
    held, gone, next_id = {name(i): next(fresh) for i in range(70)}, [], 70
    index = NeighborIndex(**settings).fit(held.values(), ids=None if seed % 3 == 1 else list(held))
    for number in range(40):
        step = rng.choice(["add", "add", "restore", "remove", "remove", "load", "pickle", "copy"])
        if step == "add":
            new = {name(next_id + i): next(fresh) for i in range(rng.randint(0, 3))}
            index.add(list(new.values()), ids=list(new) if name is str else None)
            held, next_id = held | new, next_id + len(new)
        elif step == "restore" and gone:
            held[key := gone.pop()] = next(fresh)
            index.add([held[key]], ids=[key])
        elif step == "remove":
            gone += (keys := rng.sample(list(held), rng.randint(0, 2)))
            index.remove(keys)
            held = {key: text for key, text in held.items() if key not in keys}
        elif step == "load":
            index.save(path := tmp_path / f"model-{number}")
            index = kalends.load(path)
        elif step in ("pickle", "copy"):
            index = copy.deepcopy(index) if step == "copy" else pickle.loads(pickle.dumps(index))
        queries = [rng.choice(QUERIES), list(held.values())[-1]]
        expected, rows = reference.nearest(
            reference.distances(queries, held.values(), **settings), 5
        )
        distances, ids = index.kneighbors(queries, 5)
        assert_allclose(distances, expected, atol=1e-11)
        assert ids.tolist() == np.array(list(held))[rows].tolist()
        assert index.ids_.tolist() == list(held)


def test_small_changes_do_not_rebuild():
    index = NeighborIndex().fit(TEXTS)
    built = index._fitted.snapshot.inverted
    index.add(["nova verba hic"]).remove([3])
    assert index.kneighbors(["nova verba hic"], 1)[1].tolist() == [[200]]
    assert index._fitted.snapshot.inverted is built


def test_a_failed_change_leaves_the_index_as_it_was():
    index = NeighborIndex().fit(TEXTS, ids=range(10, 210))
    before = index.kneighbors(QUERIES)
    for change, message in [
        (lambda: index.add([*QUERIES * 1000, None]), "Text 5000"),
        (lambda: index.add(QUERIES, ids=[1, 2]), "5 texts and 2 ids"),
        (lambda: index.add(["a"], ids=[10]), "is in the index"),
        (lambda: index.add(["a", "b"], ids=[1, 1]), "given twice"),
        (lambda: index.add(["a"], ids=["x"]), "all whole numbers or all str"),
        (lambda: index.add(["a"], ids=[1.5]), "all whole numbers or all str"),
        (lambda: index.add(["a"], ids="x"), "in a list"),
        (lambda: index.add(["a"], ids=[[1]]), "one id for each"),
        (lambda: index.remove([10, 3]), "no document with the id 3"),
        (lambda: index.fit([]), "no texts"),
        (lambda: index.add(["a", "b"], ids={1, 2}), "no order"),
        (lambda: index.add(index.remove([10]) and text for text in ["a"]), "themselves change"),
    ]:
        with pytest.raises((ValueError, TypeError, KeyError, RuntimeError), match=message):
            change()
        assert_array_equal(index.kneighbors(QUERIES), before)


def test_an_emptied_index_says_so_and_can_be_filled_again(tmp_path):
    NeighborIndex().add(["a b"]).remove([0]).save(tmp_path / "model")
    index = kalends.load(tmp_path / "model")
    with pytest.raises(ValueError, match="empty"):
        index.kneighbors(["a b"], 1)
    assert index.add(["a b"]).kneighbors(["a b"], 1)[1].tolist() == [[1]]


def test_numbers_of_neighbors():
    index = NeighborIndex().fit(TEXTS[:5])
    assert index.kneighbors([], 3)[1].shape == (0, 3)
    for queries, count, message in [
        (["a"], 6, "only 5 documents"),
        (None, 5, "only 4 other documents"),
        (["a"], 0, "at least 1"),
    ]:
        with pytest.raises(ValueError, match=message):
            index.kneighbors(queries, count)
    with pytest.raises(NotFittedError):
        NeighborIndex().kneighbors(["a"])


def test_queries_skip_their_group():
    groups, matrix = np.array(list("abcd") * 50), pairwise_distances(TEXTS)
    matrix[groups[:, None] == groups] = 2
    index = NeighborIndex().fit(TEXTS)
    assert_array_equal(index.kneighbors(groups=groups), reference.nearest(matrix, 10))
    some = index.kneighbors(index.encode()[3:9], groups=groups, query_groups=groups[3:9])
    assert_array_equal(some, reference.nearest(matrix[3:9], 10))
    with pytest.raises(ValueError, match="only 150 documents outside"):
        index.kneighbors(None, 151, groups=groups)


def test_encoded_queries():
    index = NeighborIndex(order=1).fit(["a b", "b e"])
    encoded = index.encode(["a z z", "", "b e y"])
    assert (encoded.sizes.tolist(), encoded.known.tolist()) == ([2, 0, 3], [1, 0, 2])
    assert_array_equal(index.distances(encoded[[2]]), index.distances(["b e y"]))
    with pytest.raises(ValueError, match="grown"):
        index.add(["z"]).kneighbors(encoded, 1)


@pytest.mark.parametrize("least", [0, 0.1, 0.2, 0.25, 0.3, 1])
def test_similar_pairs(least):
    texts = TEXTS + TEXTS[:3]
    similarity = (1 - pairwise_distances(texts)).round(12)
    found, ids = NeighborIndex().fit(texts).similar_pairs(least)
    assert sorted(ids.tolist()) == np.argwhere(np.triu(similarity >= least, 1)).tolist()
    assert_allclose(found, similarity[tuple(ids.T)], atol=1e-12)


def test_scikit_learn_accepts_the_graph():
    index, labels = NeighborIndex().fit([*TEXTS, TEXTS[1]]), np.arange(201.0)
    model = KNeighborsRegressor(5, metric="precomputed").fit(index.kneighbors_graph(), labels)
    queries = [*QUERIES, TEXTS[1]]
    expected = labels[index.kneighbors(queries, 5)[1]].mean(axis=1)
    assert_allclose(model.predict(index.kneighbors_graph(queries, 5)), expected)
    assert index.kneighbors_graph(queries, 3, "connectivity").sum() == 3 * len(queries)
    own = NearestNeighbors(n_neighbors=5, metric="precomputed").fit(index.kneighbors_graph(None, 5))
    assert_array_equal(own.kneighbors(), index.kneighbors(None, 5))


def test_a_document_without_a_group_skips_only_itself():
    index = NeighborIndex().fit(["a b", "a b e", "z y"])
    assert index.kneighbors(None, 1, groups=[np.nan, None, "x"])[1].tolist() == [[1], [0], [0]]


def test_a_document_at_the_radius_is_within_it():
    index = NeighborIndex(np.str_("resemblance"), np.int8(1)).fit(["a b e f g h k n o p"])
    assert index.radius_neighbors(["a b e f g h k"], 0.3)[1][0].tolist() == [0]


def test_a_copy_grows_alone():
    index = NeighborIndex().fit(["a b"], ids=["one"])
    twin = copy.copy(index).add([]).add(["e f"], ids=["two"])
    assert index.add(["g h"], ids=["three"]).distances(["e f"]).tolist() == [[1, 1]]
    assert twin.distances(["e f", "g h"]).tolist() == [[1, 0], [1, 1]]
    with pytest.raises(ValueError, match="give new ones"):
        index.add(["a"])


@pytest.mark.parametrize("settings", [{}, {"metric": "cosine", "g": "log", "idf": True}])
@pytest.mark.parametrize("queried", [False, True])
def test_an_index_does_not_grow_under_steady_adding_and_removing(settings, queried):
    def texts(first, last):
        return [
            " ".join(f"{n} {word}" for word in TEXTS[n % 200].split()) for n in range(first, last)
        ]

    def held(index):
        snapshot = index._fitted.snapshot
        return snapshot.vocabulary.buckets.nbytes + snapshot.rows.columns.nbytes

    settings = settings | {"keep_numbers": True}
    index = NeighborIndex(**settings).fit(texts(0, 100))
    for first in range(0, 3000, 20):
        index.add(texts(first + 100, first + 120)).remove(range(first, first + 20))
        if queried:
            assert index.kneighbors(texts(first + 50, first + 51), 1)[0] < 1
    fresh = NeighborIndex(**settings).fit(texts(3000, 3100), ids=range(3000, 3100))
    assert held(index) < 2.5 * held(fresh)
    assert len(pickle.dumps(index)) < 1.2 * len(pickle.dumps(fresh))
    queries = texts(2950, 3050)
    for survivor in (index, pickle.loads(pickle.dumps(index))):
        assert_array_equal(survivor.kneighbors(queries, 3), fresh.kneighbors(queries, 3))
    assert index.remove(index.ids_).add(texts(0, 1)).ids_.tolist() == [3100]
