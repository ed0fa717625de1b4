import gzip
import json
from pathlib import Path

import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd
import pyarrow
import pytest
import reference
from numpy.testing import assert_allclose, assert_array_equal

import kalends
from kalends import NeighborIndex
from kalends.dask import ShardedIndex, build_index
from kalends.dask._partitions import Columns, partitions
from kalends.dask._staging import ROW_SIZE

TEXTS = reference.office_texts(2, 600)


# With empty texts, and with copies in other shards, which tie.
CORPUS = [*TEXTS[:200], "", *TEXTS[:30], "Ωμέγα \ud800 漢字", ""]
QUERIES = [*TEXTS[190:215], *TEXTS[:5], "", "nothing like any other"]
SHARD_SIZE = sum(len(text) + ROW_SIZE for text in CORPUS) // 4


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
        readers = dask.compute(*partitions(path, Columns("text"), size)[0])
        assert [document.text for read in readers for document in read()] == ["a", "é", ""]


@pytest.mark.parametrize(
    ("texts", "ids", "options", "message"),
    [
        (TEXTS[:60], [*range(59), 3], {"id": "key"}, "id 3 is given twice"),
        (TEXTS[:60], [*range(59), "a"], {"id": "key"}, "all whole numbers or all str"),
        (["a", "b"], [1, None], {"id": "key"}, "row 2: the id is missing"),
        (["a", "b"], [[1, 2], [3, 4]], {"id": "key"}, "one id for each text"),
        (["a", None], None, {}, "row 2: the text is missing"),
        (["a"], None, {"text": "body"}, "no column 'body'; it has 'text', 'key'"),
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


def test_shards_without_shingles(inline, tmp_path):
    texts = ["", "", "?", "a b"]
    sharded = build_index(texts, tmp_path, shard_size=40, idf=True)
    assert_answers_agree(sharded, NeighborIndex(idf=True).fit(texts), ["a b c", ""], 1)


def test_every_compression_and_every_link_is_read(inline, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for name, codec in [("1.jsonl.zst", "zstd"), ("2.jsonl.lz4", "lz4"), ("3.jsonl.bz2", "bz2")]:
        with pyarrow.CompressedOutputStream(str(corpus / name), codec) as file:
            file.write(json.dumps({"text": "a b", "key": name}).encode())
    write_json_lines(elsewhere / "x.jsonl", ["a b"], ["linked folder"])
    pd.DataFrame({"text": ["a b"], "key": ["linked file"]}).to_parquet(tmp_path / "blob")
    (corpus / "4").symlink_to(elsewhere)
    (corpus / "5.parquet").symlink_to(tmp_path / "blob")
    index = build_index(corpus, tmp_path / "index", id="key")
    assert index.kneighbors(corpus / "5.parquet", 5)[1].compute().tolist() == [
        ["1.jsonl.zst", "2.jsonl.lz4", "3.jsonl.bz2", "linked folder", "linked file"]
    ]
    (corpus / "6.jsonl.br").write_bytes(b"?")
    with pytest.warns(kalends.CorpusWarning, match="Left out 1 file"):
        build_index(corpus, tmp_path / "second")
    (corpus / "6.jsonl.br").rename(corpus / "6.csv")
    with pytest.raises(ValueError, match="csv is not Parquet or JSON Lines"):
        build_index(corpus, tmp_path / "third")


@pytest.mark.parametrize("names", [["a/*.jsonl", "b/*.jsonl"], ["a/*"], ["a"], ["memory://b/*"]])
def test_patterns_and_folders_are_not_taken_for_texts(inline, names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a").mkdir()
    write_json_lines(Path("a/1.jsonl"), ["a b"] * 3)
    with pytest.raises(TypeError, match="For files"):
        build_index(names, "index")
    assert len(build_index([*names, "See the file a/1.jsonl"], "index")) == len(names) + 1
    assert len(build_index([Path("a/*.jsonl")], "files")) == 3


@pytest.mark.parametrize("address", ["memory://bucket", Path("memory://bucket")])
def test_an_address_is_not_taken_for_a_folder(inline, address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for arguments in [(["a b"], address), (address, "index")]:
        with pytest.raises(ValueError, match="is an address"):
            build_index(*arguments)
    assert list(tmp_path.iterdir()) == []
