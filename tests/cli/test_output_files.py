import os
import subprocess
import sys
from pathlib import Path

import pytest

import kalends
from kalends import Dater, load


def test_files_are_written_though_nobody_reads_the_messages(rows, tables):
    rows[0]["year"] = "soon"  # This gives a warning.
    tables.write("corpus.csv", rows)
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    line = "date corpus.csv --out dates.csv --report dates.html --save model"
    command = [sys.executable, "-m", "kalends", *line.split()]
    done = subprocess.run(command, stdout=writing_end, stderr=writing_end)
    os.close(writing_end)
    assert done.returncode == 0
    assert len(tables.read("dates.csv")) == 8
    assert Path("dates.html").stat().st_size
    assert isinstance(load("model"), Dater)


@pytest.mark.parametrize("content", ["a", "My notes on the charters, which took years to make."])
def test_a_model_replaces_no_other_file(rows, run, content):
    Path("notes.doc").write_text(content)
    assert "not a Kalends model" in run("date corpus.csv --save notes.doc", code=1).err
    assert Path("notes.doc").read_text() == content


def test_a_model_replaces_a_model_or_an_empty_file(rows, run):
    model = Path("model")
    model.touch()
    for _ in range(2):
        run("date corpus.csv --method paper --save model")
    whole = model.stat().st_size
    model.write_bytes(model.read_bytes()[:100])
    run("date corpus.csv --method paper --save model")
    assert model.stat().st_size == whole


@pytest.mark.parametrize(
    "job",
    [
        "copies books --out",
        "copies books --unique",
        "map books --out",
        "reuse books --out",
        "reuse books --rows witnesses --out",
        "reuse books --rows families --out",
        "neighbors books --metric cosine_delta --out",
        "rolling books --label folder --out",
        "rolling books --label folder --windows",
        "attribute books --label folder --label file --out",
    ],
)
def test_results_in_a_folder_are_not_taken_for_its_metadata(run, rows, job):
    for row in rows[-16:-7]:
        Path("books", row["author"]).mkdir(parents=True, exist_ok=True)
        Path("books", row["author"], row["id"] + ".txt").write_text(row["text"])
    for _ in range(2):
        run(f"{job} books/results.csv")
    assert list(kalends.read_corpus("books").columns) == list(
        kalends.read_corpus("books", metadata=False).columns
    )


@pytest.mark.parametrize(
    "job",
    [
        "date --out texts/out.csv --report texts/out.html --save texts/out.model",
        "attribute --label author --out texts/out.tsv",
        "neighbors --out texts/out.jsonl",
        "evaluate --label author --folds 2 --out texts/out.csv",
    ],
)
def test_results_in_the_corpus_folder_change_nothing(run, rows, tables, job):
    Path("texts").mkdir()
    rows = rows[-30:]
    for row in rows:
        Path("texts", row["id"] + ".txt").write_text(row.pop("text"))
    tables.write("texts/list.csv", rows)
    assert run(f"{job} texts").out == run(f"{job} texts").out
    for name in ("list.csv", "metadata.csv"):
        assert "part of the input" in run(f"neighbors texts --out texts/{name}", 1).err


def test_results_that_go_into_a_report_are_printed_only_in_part(run, rows, tables):
    tables.write("many.csv", tables.invent(n_undated=25))
    printed = run("date many.csv --report r.html --save m").out
    assert "\n0099 " in printed
    assert "\n0100 " not in printed
    assert "and 5 more (--out writes them all to a table)" in printed
    assert "\n0104 " in run("date many.csv --model m").out
