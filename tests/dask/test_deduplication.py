import contextlib
import gzip
import json
import os

import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd
import pytest
from copied_texts import edited_texts
from numpy.testing import assert_array_equal

import kalends
from kalends.dask import deduplicate, find_copies

SHARD_SIZE = 16_000


def test_answers_line_up_with_a_data_frame(inline, tmp_path):
    texts, scores = edited_texts(6, 90), np.random.default_rng(0).random(90)
    frame = pd.DataFrame({"text": texts, "key": np.arange(90) * 3, "score": scores})
    frame.loc[70, "score"] = np.nan
    lazy = dask.dataframe.from_pandas(frame, npartitions=4)
    lazy, frame = lazy[lazy.key > 100], frame[frame.key > 100]  # The first partition is now empty.
    expected = kalends.find_copies(frame.text, keep=frame.score)
    clusters = find_copies(lazy, tmp_path / "1", keep="max:score", shard_size=SHARD_SIZE)
    assert_array_equal(lazy.assign(cluster=clusters).compute().cluster, expected)

    found = deduplicate(lazy, folder=tmp_path / "2", id="key", keep="max:score")
    chosen = kalends.choose_representatives(frame.text, expected, keep=frame.score)
    keys = frame.key.to_numpy()
    assert lazy.assign(kept=found.kept).query("kept").compute().key.tolist() == sorted(keys[chosen])
    pairs = zip(keys.tolist(), keys[chosen[expected]].tolist(), strict=True)
    assert [(row["id"], row["dropped_for"]) for row in found.dropped] == [
        (key, kept) for key, kept in pairs if key != kept
    ]


def test_answers_line_up_with_small_files_that_dask_would_read_together(inline, tmp_path):
    texts = edited_texts(6, 80)
    frame = pd.DataFrame({**{f"key{n}": np.arange(80) for n in range(9)}, "text": texts})
    dask.dataframe.from_pandas(frame, npartitions=8).to_parquet(tmp_path / "shards")
    lazy = dask.dataframe.read_parquet(tmp_path / "shards")
    found = deduplicate(lazy, folder=tmp_path / "work", id="key0")
    chosen = kalends.choose_representatives(texts, kalends.find_copies(texts))
    assert lazy.assign(kept=found.kept).query("kept").compute().key0.tolist() == sorted(chosen)


@pytest.fixture
def crawl(tmp_path):
    """Shards of each format: with ids and without, with a missing text, and one without rows."""
    texts, folder = edited_texts(7, 160), tmp_path / "crawl"
    rows = [
        {"id": n, "text": text, "seen": f"2020-01-{1 + n * 7 % 28:02}"}
        for n, text in enumerate(texts)
    ]
    rows[3]["text"] = rows[50]["id"] = None
    (folder / "more").mkdir(parents=True)
    (folder / "1.jsonl").write_text("\n\n".join(map(json.dumps, rows[:70])))
    (folder / "2.jsonl").touch()
    lines = (json.dumps({"text": row["text"], "seen": row["seen"]}) for row in rows[70:100])
    (folder / "3.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    frame = pd.DataFrame(rows[100:]).assign(raw=b"\0", at=pd.Timestamp("2020", tz="Asia/Tokyo"))
    frame.to_parquet(folder / "more" / "4.parquet", row_group_size=10)
    others = [text[: len(text) // 2] for text in texts[:40]] + texts[120:130]
    (tmp_path / "test.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in others))
    return folder


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize(
    "options",
    [{}, {"keep": "min:seen", "cut_repeats": 6}, {"others": "test.jsonl", "keep": "first"}],
    ids=str,
)
def test_the_same_shards_are_written_as_by_one_process(inline, crawl, options, monkeypatch):
    monkeypatch.chdir(crawl.parent)
    expected = kalends.deduplicate("crawl", "single", **options)
    found = deduplicate("crawl", "clean", folder="work", shard_size=SHARD_SIZE, **options)
    assert contents(crawl.with_name("clean")) == contents(crawl.with_name("single"))
    assert pd.DataFrame(found.dropped.compute()).to_dict("list") == expected.to_columns()
    assert found.kept.chunks == ((70, 0, 30, 60),)
    assert_array_equal(found.kept, expected.kept)
    assert (repr(found), found.n_dropped > 10) == (repr(expected), True)


@pytest.mark.parametrize(
    ("unique", "options", "message"),
    [
        ("crawl", {}, "new or empty"),
        ("crawl/clean", {}, "part of the input"),
        ("clean", {"folder": "crawl/work"}, "part of the input"),
        ("clean", {"folder": "clean/work"}, "must lie outside"),
        ("clean.jsonl", {}, "writes a folder"),
        ("-", {}, "writes a folder"),
        ("memory://bucket", {}, "is an address"),
        ("clean", {"keep": "max:text"}, "only numbers or only times"),
        ("clean", {"min_similarity": 0.001}, "at least 0.01"),
        (None, {"cut_repeats": 10}, "give `unique`"),
    ],
)
def test_a_refused_job_writes_nothing(inline, crawl, unique, options, message, monkeypatch):
    monkeypatch.chdir(crawl.parent)
    before = contents(crawl.parent)
    with pytest.raises(ValueError, match=message):
        deduplicate("crawl", unique, **{"folder": "work", **options})
    assert contents(crawl.parent) == before


def test_files_of_one_name_keep_their_folders(inline, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "0.jsonl").write_bytes(b'{"text": "one two three"}\n')
    found = deduplicate(tmp_path / "*" / "0.jsonl", tmp_path / "clean", folder=tmp_path / "work")
    assert list(map(len, contents(tmp_path / "clean").values())) in ([26, 0], [0, 26])
    assert [row["id"] for row in found.dropped] == [f"b{os.sep}0.jsonl:1"]


def test_the_work_survives_the_death_of_a_worker(client, crawl, tmp_path):
    def tokens(text, fuse=tmp_path / "fuse", client_process=os.getpid()):  # noqa: B008
        if (
            os.getpid() != client_process
            and not fuse.exists()
            and any(tmp_path.glob("*/scratch/bands-*"))
        ):
            with contextlib.suppress(FileExistsError):
                fuse.touch(exist_ok=False)
                os._exit(1)
        return text.split()

    options = {"folder": tmp_path / "work", "shard_size": 2 * SHARD_SIZE, "cut_repeats": 8}
    deduplicate(crawl, tmp_path / "clean", tokenizer=tokens, **options)
    assert (tmp_path / "fuse").exists()
    kalends.deduplicate(crawl, tmp_path / "single", tokenizer=str.split, cut_repeats=8)
    assert contents(tmp_path / "clean") == contents(tmp_path / "single")


def test_times_a_nanosecond_apart_do_not_tie(inline, tmp_path):
    times = pd.to_datetime([2**60, 2**60 + 1, 2**60 - 1])
    pd.DataFrame({"text": "a b c", "at": times}).to_parquet(path := tmp_path / "in.parquet")
    found = deduplicate(path, folder=tmp_path / "work", keep="max:at")
    assert list(found.kept.compute()) == [False, True, False]
