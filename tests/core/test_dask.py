import contextlib
import gzip
import itertools
import json
import os
from dataclasses import fields, is_dataclass

import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd
import pytest
import reference
from dask.distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from synthetic import write

import kalends
from kalends import KernelRegressor, NeighborIndex
from kalends.dask import ShardedIndex, answer, build_index, find_copies
from kalends.dask._partitions import Columns, partitions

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


# With empty texts, and with copies in other shards, which tie.
CORPUS = [*TEXTS[:200], "", *TEXTS[:30], "Ωμέγα \ud800 漢字", ""]
QUERIES = [*TEXTS[190:215], *TEXTS[:5], "", "nothing like any other"]
SHARD_SIZE = sum(map(len, CORPUS)) // 4


def write_json_lines(path, texts, ids=None):
    ids = range(len(texts)) if ids is None else ids
    lines = [json.dumps({"text": text, "key": key}) for text, key in zip(texts, ids, strict=True)]
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt") as file:
        file.write("\n".join(lines))
    return path


def assert_answers_agree(sharded, single, queries=QUERIES, n_neighbors=7):
    found = dask.compute(*sharded.kneighbors(queries, n_neighbors))
    for ours, theirs in zip(found, single.kneighbors(queries, n_neighbors), strict=True):
        assert_array_equal(ours, theirs, strict=True)


@pytest.fixture
def inline():
    with dask.config.set(scheduler=dask.get):
        yield


@pytest.mark.parametrize("idf", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"metric": "resemblance"},
        {"metric": "cosine", "order": 1},
        {"metric": "tanimoto", "g": np.sqrt, "tokenizer": str.split},
        {"metric": "overlap", "unit": "char", "order": 4},
    ],
    ids=lambda options: options["metric"],
)
def test_shards_answer_as_one_index_does(inline, options, idf, tmp_path):
    sharded = build_index(CORPUS, tmp_path, shard_size=SHARD_SIZE, idf=idf, **options)
    assert (len(sharded), sharded.n_shards > 3) == (len(CORPUS), True)
    single = NeighborIndex(method="exact", idf=idf, **options).fit(CORPUS)
    assert_answers_agree(sharded, single)
    assert_answers_agree(sharded, single, n_neighbors=len(CORPUS))


def test_long_identical_texts_tie_across_shards(inline, tmp_path):
    rng = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in rng.choice(list("bcdfgh"), (40_000, 8))])
    texts = [" ".join(rng.choice(words, 12_000)) for _ in range(40)]
    texts += texts[:10]
    options, queries = {"metric": "cosine", "order": 1, "idf": True}, [t[900:] for t in texts[:10]]
    sharded = build_index(texts, tmp_path, shard_size=2_000_000, **options)
    distances, ids = dask.compute(*sharded.kneighbors(queries))
    expected = NeighborIndex(method="exact", **options).fit(texts).kneighbors(queries)
    assert_array_equal(distances[:, 0], distances[:, 1])
    assert_array_equal(ids, expected[1])
    assert_allclose(distances, expected[0], rtol=0, atol=1e-12)


def test_workers_build_an_index_from_files(client, tmp_path):
    texts = [text for text in CORPUS if "\ud800" not in text]
    ids = [f"charter {number}" for number in range(len(texts), 0, -1)]
    (files := tmp_path / "corpus").mkdir()
    write_json_lines(files / "part-2.jsonl", texts[:100], ids[:100])
    write_json_lines(files / "part-9.jsonl.gz", texts[100:130], ids[100:130])
    write_json_lines(files / "part-10.jsonl", [])
    frame = pd.DataFrame({"text": texts[130:], "key": ids[130:]})
    frame.to_parquet(files / "part-11.parquet", row_group_size=20)
    (files / "_notes.json").write_text("[]")
    options = {"metric": "cosine", "idf": True}
    build_index(files, tmp_path / "index", id="key", shard_size=SHARD_SIZE, **options)
    assert not (tmp_path / "index" / "scratch").exists()
    sharded = ShardedIndex((tmp_path / "index").rename(tmp_path / "moved"))
    single = NeighborIndex(method="exact", **options).fit(texts, ids=ids)
    assert_answers_agree(sharded, single)
    _, found = sharded.kneighbors(str(files / "*.parquet"), 2)
    assert_array_equal(found.compute(), single.kneighbors(texts[130:], 2)[1])


@pytest.mark.parametrize("kind", ["frame", "series", "bag", "records"])
def test_dask_collections_are_read_in_order(inline, kind, tmp_path):
    frame = pd.DataFrame({"text": TEXTS[:60], "key": np.arange(60) * -3})
    lazy = dask.dataframe.from_pandas(frame, npartitions=4)
    lazy, frame = lazy[lazy.key < -50], frame[frame.key < -50]  # The first partition is now empty.
    source = {
        "frame": lazy,
        "series": lazy.text,
        "bag": lazy.text.to_bag(),
        "records": lazy.to_bag(format="dict"),
    }[kind]
    key = "key" if kind in ("frame", "records") else None
    sharded = build_index(source, tmp_path, id=key, shard_size=SHARD_SIZE // 2, idf=True)
    single = NeighborIndex(idf=True).fit(frame.text, ids=key and frame.key)
    assert_array_equal(dask.compute(*sharded.kneighbors(source)), single.kneighbors(frame.text))
    assert sharded.kneighbors([])[1].compute().shape == (0, 10)


def test_a_line_is_read_once_wherever_a_file_is_cut(inline, tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_bytes('\ufeff{"text": "a"}\r\n\r\n{"text": "é"}\n{"text": ""}'.encode())
    for size in range(1, 20):
        readers = dask.compute(*partitions(path, Columns("text", None), size))
        assert [document.text for read in readers for document in read()] == ["a", "é", ""]


@pytest.mark.parametrize(
    ("texts", "ids", "options", "message"),
    [
        (TEXTS[:60], [*range(59), 3], {"id": "key"}, "id 3 is given twice"),
        (TEXTS[:60], [*range(59), "a"], {"id": "key"}, "all whole numbers or all str"),
        (["a", "b"], [1, None], {"id": "key"}, "byte 24: the id is missing"),
        (["a", None], None, {}, "byte 24: the text is missing"),
        (["a"], None, {"text": "body"}, "no column 'body', only .'text', 'key'"),
        (["a"], None, {"method": "lsh"}, "exactly"),
        (["a"], None, {"shard_size": 0}, "shard_size must be"),
        ([], None, {}, "no texts"),
    ],
)
def test_a_faulty_corpus_is_refused(inline, texts, ids, options, message, tmp_path):
    path = write_json_lines(tmp_path / "corpus.jsonl", texts, ids)
    with pytest.raises((ValueError, TypeError), match=message):
        build_index(path, tmp_path / "index", **{"shard_size": SHARD_SIZE // 2, **options})
    assert list(tmp_path.glob("index/*")) == []


def test_names_of_files_are_not_taken_for_texts(inline, tmp_path):
    paths = [write_json_lines(tmp_path / name, ["a b"] * 3) for name in ("1.jsonl", "2.jsonl")]
    with pytest.raises(TypeError, match="For files"):
        build_index(list(map(str, paths)), tmp_path / "index")
    assert len(build_index(paths, tmp_path / "index")) == 6


def test_folders_are_neither_overwritten_nor_mixed(inline, tmp_path):
    old = build_index(TEXTS[:20], tmp_path / "index")
    with pytest.raises(FileExistsError, match="not empty"):
        build_index(TEXTS[:30], tmp_path / "index")
    with pytest.raises(FileNotFoundError, match="no finished index"):
        ShardedIndex(tmp_path)
    with pytest.raises(FileNotFoundError, match="put it in a list"):
        old.kneighbors("one text " * 100)
    (tmp_path / "index").rename(tmp_path / "old")
    build_index(TEXTS[:30], tmp_path / "index")
    with pytest.raises(ValueError, match="built again"):
        old.kneighbors(TEXTS[:1])[0].compute()


def edited_texts(seed, count):
    """Chains of edited copies, of every length and in any order, with repeats and empty texts."""
    rng = np.random.default_rng(seed)
    words = ["".join(letters) for letters in rng.choice(list("bfghknprst"), (300, 4))]
    unspaced = "".join(map(chr, rng.integers(0x4E00, 0x4F00, 80)))
    texts = [[unspaced], [unspaced[3:]], [], ["?"], ["?"], ["Solus"], ["solus"]]
    while len(texts) < count:
        if rng.random() < 0.3:
            texts.append(list(rng.choice(words, int(300 ** rng.random()))))
            continue
        model, rate = texts[-rng.integers(1, 4)], rng.choice([0, 0.02, 0.1])
        kept = model[int(len(model) * rate * 3 * rng.random()) :]
        texts.append([rng.choice(words) if rng.random() < rate else word for word in kept])
    return [" ".join(texts[row]) for row in rng.permutation(count)]


@pytest.mark.parametrize(
    ("seed", "least", "options"),
    [
        (0, 0.7, {}),
        (1, 0.5, {"order": 1}),
        (2, 0.9, {"unit": "char", "order": 5}),
        (3, 1, {"tokenizer": str.split}),
        (4, 0.1, {"order": 3}),
    ],
)
def test_copies_are_those_that_one_process_finds(inline, seed, least, options, tmp_path):
    texts = edited_texts(seed, 400)
    found = find_copies(texts, tmp_path, least, shard_size=12_000, **options)
    assert found.numblocks[0] > 4
    assert_array_equal(found, kalends.find_copies(texts, least, **options), strict=True)


@pytest.mark.parametrize("size", [10, 70, 200, 1000])
def test_copies_exactly_at_the_threshold_are_found_across_shards(inline, size, tmp_path):
    words = ["".join(letters) for letters in itertools.product("bfghknprst", repeat=3)][:size]
    whole, part = " ".join(words), " ".join(words[: size * 7 // 10])
    for number, texts in enumerate([[whole, part], [part, whole]]):
        found = find_copies(texts, tmp_path / str(number), 0.7, order=1, shard_size=1)
        assert found.compute().tolist() == [0, 0]


@pytest.mark.parametrize("texts", [[""], ["", "", "?"], ["a b"] * 50], ids=len)
def test_shards_without_shingles_of_their_own(inline, texts, tmp_path):
    found = find_copies(texts, tmp_path / "copies", shard_size=40)
    assert_array_equal(found, kalends.find_copies(texts))
    sharded = build_index(texts, tmp_path / "index", shard_size=40, idf=True)
    assert_answers_agree(sharded, NeighborIndex(idf=True).fit(texts), ["a b c", ""], 1)


def test_the_work_survives_the_death_of_a_worker(client, tmp_path):
    def tokens(text, fuse=tmp_path / "fuse", client_process=os.getpid()):  # noqa: B008
        if os.getpid() != client_process and list(tmp_path.glob("*/scratch/frequencies-*")):
            with contextlib.suppress(FileExistsError):
                fuse.touch(exist_ok=False)
                os._exit(1)
        return text.split()

    texts = edited_texts(5, 100)
    path = write_json_lines(tmp_path / "corpus.jsonl", texts)
    found = find_copies(path, tmp_path / "copies", shard_size=6000, tokenizer=tokens)
    assert (tmp_path / "fuse").exists()
    assert_array_equal(found, kalends.find_copies(texts, tokenizer=str.split))
