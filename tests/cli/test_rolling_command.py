from pathlib import Path

import pytest

pytest.importorskip("matplotlib")


@pytest.fixture
def joined(rows):
    """Early texts and then late ones, 240 words of each."""
    undated = sorted(rows[80:], key=lambda row: row["truth"])
    words = [row["text"] for row in undated[:2] * 2 + undated[-2:] * 2]
    Path("joined.txt").write_text(" ".join(words))
    return undated


def test_dates_along_a_text(joined, run, tables):
    run("rolling corpus.csv --queries joined.txt --out parts.csv --windows all.csv --plot a.svg")
    parts = tables.read("parts.csv")
    assert int(parts[0]["estimate"]) < 1200 < int(parts[-1]["estimate"])
    assert min(abs(int(part["word_start"]) - 240) for part in parts) < 10
    assert int(tables.read("all.csv")[-1]["word_end"]) == 480
    assert "each window" in Path("a.svg").read_text()


def test_labels_along_a_text_from_a_saved_model(joined, run, tables):
    run("attribute corpus.csv --label author --save model")
    run("rolling joined.txt --model model --out parts.csv --plot a.svg")
    assert [part["label"] for part in tables.read("parts.csv")] == ["Anselm", "Bernard"]
    assert "Bernard" in Path("a.svg").read_text()


def test_which_documents_are_read(rows, run):
    assert "of 8 documents" in run("rolling corpus.csv").out
    assert "of 1 document" in run("rolling corpus.csv --of 0003").out
    assert "--plot draws one" in run("rolling corpus.csv --plot a.png", code=2).err
    assert "is an input" in run("rolling corpus.csv --windows corpus.csv", code=1).err


def test_a_known_document_is_read_without_its_group(rows, run, tables):
    ours = rows[3]["archive"]
    tables.write(
        "corpus.csv", [row | {"author": "Odo"} if row["archive"] == ours else row for row in rows]
    )
    assert not run("rolling corpus.csv --label author --of 0003").err
    printed = run("rolling corpus.csv --label author --of 0003 --group archive")
    assert "'Odo' has no other work" in printed.err
    assert "of 1 document" in run("rolling corpus.csv --of 0003 --group archive").out


def test_nothing_is_left_without_a_known_document(rows, run, tables):
    tables.write("corpus.csv", [rows[0] | {"author": "Odo"}, rows[1]])
    printed = run("rolling corpus.csv --label author --of 0000", code=1)
    assert "without the known document '0000'" in printed.err
