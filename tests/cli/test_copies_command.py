import json
from pathlib import Path

import pytest

import kalends


@pytest.fixture
def with_copies(rows, tables):
    """The second document twice more, the first once more without its opening, and two blanks."""
    shorter = rows[0] | {"id": "shorter", "text": rows[0]["text"].split(" ", 2)[2].upper()}
    again = [rows[1] | {"id": name} for name in ("0", "z")]
    blanks = [rows[2] | {"id": name, "text": ""} for name in ("blank", "void")]
    tables.write("corpus.csv", everything := [shorter, *rows, *again, *blanks])
    return everything


def test_clusters_are_listed_with_their_representatives(run, with_copies, tables):
    printed = run("copies corpus.csv --out copies.csv").out
    assert "Found 2 clusters of copies, with 5 documents; the largest has 3." in printed
    listed = [list(row.values())[:5] for row in tables.read("copies.csv")]
    assert listed == [
        ["0001", "1", "3", "0001", "True"],
        ["0", "1", "3", "0001", "False"],
        ["z", "1", "3", "0001", "False"],
        ["0000", "2", "2", "0000", "True"],
        ["shorter", "2", "2", "0000", "False"],
    ]
    assert "shorter" not in run("copies corpus.csv --min-similarity 1 --order 9").out


@pytest.mark.parametrize("step", [1, -1])
def test_the_corpus_is_written_without_its_copies(run, with_copies, tables, step):
    tables.write("corpus.csv", with_copies[::step])
    run("copies corpus.csv --unique unique.csv")
    dropped = ("0", "z" if step == 1 else "0001", "shorter")
    kept = [row for row in tables.read("corpus.csv") if row["id"] not in dropped]
    assert tables.read("unique.csv") == kept
    assert "Found no copies." in run("copies unique.csv").out


def test_your_own_headings_and_values_are_kept(run, rows):
    records = [
        {"no": n, "wording": "one and the same", "seals": [1, 2], "year": None} for n in "ab"
    ]
    Path("own.jsonl").write_text("\n".join(map(json.dumps, records)))
    run("copies own.jsonl --id no --text wording --unique unique.jsonl")
    assert json.loads(Path("unique.jsonl").read_text()) == records[0]


@pytest.mark.parametrize("name", ["unique.csv", "unique.xlsx"])
def test_the_corpus_reads_back_the_same(run, rows, tables, name):
    texts = {"=1+1": "- Who is there?", "book": "a long book " * 6000 + "ends"}
    tables.write("own.csv", [{"id": k, "body": v, "body_2": "note"} for k, v in texts.items()])
    run(f"copies own.csv --text body --unique {name}")
    corpus = kalends.read_corpus(name, text="body")
    assert dict(zip(corpus.ids, corpus.texts, strict=True)) == texts


def test_an_editions_dates_are_kept(run, rows):
    Path("edition").mkdir()
    for name, words in {"a": "one two three", "b": "One two three.", "c": "four five"}.items():
        Path("edition", f"{name}.xml").write_text(
            '<TEI><teiHeader><origDate notBefore="1201" notAfter="1210"/></teiHeader>'
            f"<text><body><p>{words}</p></body></text></TEI>"
        )
    run("copies edition --unique unique.csv")
    corpus = kalends.read_corpus("unique.csv")
    assert (corpus.ids, corpus.years.tolist()) == (["b", "c"], [[1201, 1210]] * 2)


def test_nothing_is_overwritten(run, rows):
    assert "is an input" in run("copies corpus.csv --unique corpus.csv", 1).err
    assert "two outputs" in run("copies corpus.csv --unique a.csv --out a.csv", 1).err
    assert "--min-similarity" in run("copies corpus.csv --min-similarity 70", 2).err


def test_rows_go_to_standard_output_and_messages_beside_them(run, with_copies, tables):
    lines = [json.dumps(row) + "\n" for row in with_copies]
    Path("corpus.jsonl").write_text("".join(lines), newline="")
    printed = run("copies corpus.jsonl --unique - --keep first --out copies.parquet")
    assert printed.out == "".join([lines[0], *lines[2:-4], *lines[-2:]])
    assert "Read 93 documents from corpus.jsonl (text from 'text', id from 'id')." in printed.err
    listed = pytest.importorskip("pyarrow.parquet").read_table("copies.parquet").to_pylist()
    assert [(row["id"], row["archive"]) for row in listed[2:4]] == [("z", "B"), ("shorter", "A")]


def test_each_removal_names_its_test_text(run, rows, tables):
    tests = {"whole": rows[3]["text"], "part": rows[5]["text"][:140], "stub": rows[7]["text"][:13]}
    tables.write("test.csv", [{"id": name, "text": text} for name, text in tests.items()])
    printed = run("copies corpus.csv --others test.csv --unique clean.csv").out
    assert ["0003", "whole", "copies", "1.0"] in map(str.split, printed.splitlines())
    assert ["0005", "part", "contains", "1.0"] in map(str.split, printed.splitlines())
    run("copies corpus.csv --others test.csv --out dropped.csv")
    dropped = [row["id"] for row in tables.read("dropped.csv")]
    kept = [row for row in tables.read("corpus.csv") if row["id"] not in dropped]
    assert tables.read("clean.csv") == kept
    assert "0007" not in dropped
    assert "--keep" in run("copies corpus.csv --others test.csv --keep first", 2).err
    assert "needs --unique" in run("copies corpus.csv --cut-repeats 20", 2).err


def test_common_wording_is_mentioned_where_it_decides(run, rows, tables):
    tables.write("forms.csv", [{"text": f"{rows[0]['text']} no {n}"} for n in range(50)])
    assert "50 documents differ in little" in run("copies forms.csv").out
    assert "the largest has 50" in run("copies forms.csv --count-common").out
