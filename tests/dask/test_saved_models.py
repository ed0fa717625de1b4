from dataclasses import fields, is_dataclass

import dask.bag
import dask.dataframe
import numpy as np
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from synthetic import write

import kalends
from kalends import KernelRegressor, NeighborIndex
from kalends.dask import answer

TEXTS = reference.office_texts(2, 600)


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


def assert_same_fields(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(ours, np.ndarray) and ours.dtype.kind == "f":
        return assert_allclose(ours, theirs, rtol=1e-4, atol=1e-9)
    if not is_dataclass(ours):
        return assert_equal(ours, theirs)
    for field in fields(ours):
        assert_same_fields(getattr(ours, field.name), getattr(theirs, field.name))


@pytest.mark.parametrize(
    "name", ["Dater", "PaperDater", "Attributor", "PaperAttributor", "Locator"]
)
def test_every_estimator_gives_its_estimates(client, name, tmp_path):
    years = np.linspace(1100, 1300, 60).round()
    places = np.column_stack([years / 25, years / 100])
    labels = years if "Dater" in name else places if name == "Locator" else years > 1200
    model = getattr(kalends, name)(n_jobs=1).fit(write(years, paired=True), labels)
    model.save(path := tmp_path / "model")
    # As many in a partition as there are classes, and one partition without evidence.
    texts = [*write(years[::15], 1, paired=True), "", "ξένη", *write([1200], 2, paired=True)]
    level = {} if "Attributor" in name else {"level": 0.5}
    found = answer(path, "estimate", texts, partition_size=2, **level).compute()
    assert_same_fields(found, expected := model.estimate(texts, **level))
    assert_allclose(found.probabilities, expected.probabilities, atol=1e-5)
    bag = dask.bag.from_sequence(texts, npartitions=4).filter(texts[2:].__contains__)
    assert_same_fields(answer(path, "estimate", bag).compute(), model.estimate(texts[2:]))
    assert len(answer(path, "estimate", []).compute()) == 0
    assert len(answer(path, "explain_all", texts, partition_size=2).compute()) == len(texts)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("estimate", {}, "no method 'estimate'"),
        ("add", {}, "does not answer text by text"),
        ("kneighbors", {"neighbors": 3}, "unexpected keyword argument 'neighbors'"),
    ],
)
def test_a_call_that_cannot_work_is_refused_at_once(method, arguments, message, tmp_path):
    NeighborIndex().fit(TEXTS[:50]).save(path := tmp_path / "model")
    with pytest.raises(ValueError, match=message):
        answer(path, method, TEXTS, **arguments)
