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
        ["0", "1", "3", "0", "True"],
        ["0001", "1", "3", "0", "False"],
        ["z", "1", "3", "0", "False"],
        ["0000", "2", "2", "0000", "True"],
        ["shorter", "2", "2", "0000", "False"],
    ]
    assert "shorter" not in run("copies corpus.csv --min-similarity 1 --order 9").out


@pytest.mark.parametrize("step", [1, -1])
def test_the_corpus_is_written_without_its_copies(run, with_copies, tables, step):
    tables.write("corpus.csv", with_copies[::step])
    run("copies corpus.csv --unique unique.csv")
    kept = [row for row in tables.read("corpus.csv") if row["id"] not in ("0001", "z", "shorter")]
    sizes = {"0": "3", "0000": "2"}
    assert tables.read("unique.csv") == [
        row | {"cluster_size": sizes.get(row["id"], "1")} for row in kept
    ]
    assert "Found no copies." in run("copies unique.csv").out


def test_your_own_headings_and_values_are_kept(run, rows):
    records = [
        {"no": n, "wording": "one and the same", "seals": [1, 2], "year": None} for n in "ab"
    ]
    Path("own.jsonl").write_text("\n".join(map(json.dumps, records)))
    run("copies own.jsonl --id no --text wording --unique unique.jsonl")
    assert (
        json.loads(Path("unique.jsonl").read_text()) == {"id": "a", "cluster_size": 2} | records[0]
    )


@pytest.mark.parametrize("name", ["unique.csv", "unique.xlsx"])
def test_the_corpus_reads_back_the_same(run, rows, tables, name):
    texts = {"=1+1": "- Who is there?", "book": "a long book " * 6000 + "ends"}
    tables.write("own.csv", [{"id": k, "body": v, "body_2": "note"} for k, v in texts.items()])
    run(f"copies own.csv --text body --unique {name}")
    corpus = kalends.read_corpus(name, text="body")
    assert dict(zip(corpus.ids, corpus.texts, strict=True)) == texts


def test_an_editions_dates_are_kept(run, rows):
    Path("edition").mkdir()
    for name, words in {"a": "one two three", "b": "One two three", "c": "four five"}.items():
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
