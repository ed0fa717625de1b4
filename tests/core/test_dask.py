import dask.bag
import numpy as np
import pytest
import reference
from dask.distributed import Client, LocalCluster
from numpy.testing import assert_array_equal

from kalends import KernelRegressor, NeighborIndex
from kalends.dask import answer

TEXTS = reference.office_texts(2, 600)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize("method", ["exact", "lsh"])
def test_workers_answer_as_one_process_does(client, method, tmp_path):
    index, queries = NeighborIndex(method=method, recall=0.8).fit(TEXTS[:500]), TEXTS[500:]
    index.save(path := tmp_path / "model")
    for texts in (queries, dask.bag.from_sequence(queries, npartitions=3)):
        lazy = answer(path, "kneighbors", texts, partition_size=30, n_neighbors=7)
        assert_array_equal(client.compute(lazy).result(), index.kneighbors(queries, 7))
    graph = answer(path, "kneighbors_graph", queries, partition_size=30).compute()
    assert (graph != index.kneighbors_graph(queries)).nnz == 0


def test_a_model_saved_again_is_not_mixed_with_the_old(client, tmp_path):
    NeighborIndex().fit(TEXTS[:50]).save(path := tmp_path / "model")
    lazy = answer(path, "distances", TEXTS[:2])
    NeighborIndex().fit(TEXTS[:60]).save(path)
    with pytest.raises(ValueError, match="another model"):
        lazy.compute()
    assert answer(path, "distances", TEXTS[:2]).compute().shape == (2, 60)


@pytest.mark.parametrize("shared", [True, False])
def test_weights_are_joined_text_by_text_for_each_component(client, shared, tmp_path):
    labels = np.random.default_rng(0).random((50, 2))
    model = KernelRegressor(shared_bandwidth=shared).fit(TEXTS[:50], labels)
    model.save(path := tmp_path / "model")
    for method in ("neighbor_weights", "local_bandwidths"):
        found = answer(path, method, TEXTS[50:75], partition_size=10).compute()
        expected = getattr(model, method)(TEXTS[50:75])
        for ours, theirs in [(found, expected)] if shared else zip(found, expected, strict=True):
            assert ours.shape == theirs.shape
            assert (ours != theirs).sum() == 0
