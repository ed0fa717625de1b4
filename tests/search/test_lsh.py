import numpy as np
import pytest
import reference
from numpy.testing import assert_array_equal

from kalends import NeighborIndex
from kalends._native import core
from kalends._search import approximate, tuning

TEXTS = reference.office_texts(0, 4600)
DOCUMENTS, QUERIES = TEXTS[:4000], TEXTS[4000:]


def recall_of(index, queries=QUERIES, n_neighbors=10):
    """The recall, after checking that the answers are exact, sorted and distinct."""
    queries, last = index.encode(queries), n_neighbors - 1
    distances, ids = index.kneighbors(queries, n_neighbors)
    assert_array_equal(distances, index.distances(queries, ids))
    assert (np.diff(distances) >= 0).all()
    assert (np.diff(np.sort(ids)) > 0).all()
    return (distances <= np.partition(index.distances(queries), last)[:, [last]]).mean()


@pytest.mark.parametrize(
    ("metric", "recall"),
    [
        ("resemblance", 0.8),
        ("resemblance", 0.95),
        ("cosine", 0.95),
        ("tanimoto", 0.8),
        ("overlap", 0.95),
        ("containment", 0.8),
    ],
)
def test_the_recall_asked_is_delivered(metric, recall):
    index = NeighborIndex(metric, method="lsh", recall=recall).fit(DOCUMENTS)
    assert index.method_ == "lsh"
    assert recall - 0.02 < index.recall_ < 1
    assert recall - 0.02 < recall_of(index) < 1
    assert recall - 0.02 < recall_of(index, n_neighbors=40)


def test_instruction_sets_and_threads_change_nothing():
    answers = []
    for n_jobs, name in enumerate(core.instruction_sets(), 1):
        core.use_instruction_set(name)
        index = NeighborIndex(method="lsh", recall=0.8, n_jobs=n_jobs).fit(DOCUMENTS)
        answers.append(index.kneighbors(QUERIES))
        assert_array_equal(answers[-1], answers[0])


def test_a_corpus_too_small_to_measure_is_searched_exactly():
    assert recall_of(NeighborIndex(method="lsh").fit(DOCUMENTS[:80])) == 1


def test_expert_settings():
    def fitted(**settings):
        return NeighborIndex(method="lsh", recall=None, **settings).fit(DOCUMENTS)

    few, many = fitted(num_perm=100, candidates=10), fitted(num_perm=100, candidates=100)
    assert few.recall_ < many.recall_
    assert recall_of(few) == pytest.approx(few.recall_, abs=0.06)
    assert recall_of(fitted(bands=300, rows=2, candidates=50)) > 0.5
    with pytest.raises(ValueError, match="not 3 bands x 33 rows"):
        fitted(num_perm=100, bands=3, candidates=10)
    with pytest.raises(ValueError, match="Give the recall"):
        fitted()


def test_too_few_candidates_are_completed_exactly():
    index = NeighborIndex(method="lsh", recall=None, candidates=10).fit(DOCUMENTS)
    strange = ["", "zz yy", "ba ba"]
    assert_array_equal(
        index.kneighbors(strange), NeighborIndex().fit(DOCUMENTS).kneighbors(strange)
    )
    assert NeighborIndex(method="lsh").fit(["a b", ""]).kneighbors(None, 1)[1].tolist() == [
        [1],
        [0],
    ]


def test_changes_are_seen_at_once_and_large_ones_retune():
    index = NeighborIndex(method="lsh", recall=0.9).fit(DOCUMENTS[:1000])
    tuned = index._fitted.snapshot.approximation
    index.add(QUERIES[:1]).remove([7])
    ids = index.kneighbors([QUERIES[0], DOCUMENTS[7]])[1]
    assert ids[0, 0] == 1000
    assert 7 not in ids
    assert index._fitted.snapshot.approximation is tuned
    index.add(DOCUMENTS[1000:])
    assert index.recall_ > 0.88
    assert index._fitted.snapshot.approximation is not tuned
    assert recall_of(index) > 0.88


def test_auto_takes_lsh_only_where_it_is_cheaper(monkeypatch):
    assert NeighborIndex().fit(DOCUMENTS).method_ == "exact"
    monkeypatch.setattr(approximate, "AUTO_LEAST_DOCUMENTS", 0)
    assert NeighborIndex(recall=0.7).fit(DOCUMENTS).method_ == "exact"
    monkeypatch.setattr(tuning, "PER_DOCUMENT", 100)
    assert NeighborIndex(recall=0.7).fit(DOCUMENTS).method_ == "lsh"


@pytest.mark.parametrize("method", ["exact", "lsh"])
def test_many_copies_and_one_huge_text(method):
    huge = " ".join(DOCUMENTS)
    index = NeighborIndex(method=method).fit([huge, *DOCUMENTS[:500], *[QUERIES[0]] * 10_000])
    distances, ids = index.kneighbors([QUERIES[0], huge], 3)
    assert ids[0].tolist() == [501, 502, 503]
    assert (ids[1, 0], distances[1, 0]) == (0, 0)


def test_recall_on_real_charters(charters):
    train, test = ([c["text"] for c in charters if c["split"] == s] for s in ("train", "test"))
    assert recall_of(NeighborIndex(method="lsh", recall=0.9).fit(train), test) > 0.88
