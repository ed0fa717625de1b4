import pytest

QUOTED = (
    "Quia labilis est hominum memoria et rerum turbae non sufficit, ea quae geruntur in tempore "
    "scriptis solent perennari"
)


@pytest.fixture
def quoting(rows, tables):
    rows = rows[:3]
    for row, year in zip(rows, [1250, 1150, ""], strict=True):
        row |= {"year": year, "text": f"Carta {row['id']}: {QUOTED}."}
    tables.write("corpus.csv", rows)
    tables.write("older.csv", [{"id": "bull", "year": 1100, "text": QUOTED.upper()}])
    return rows


def test_summary(quoting, run):
    printed = run("reuse corpus.csv").out
    assert "3 shared passages, in 1 borrowing and 0 formulas" in printed
    assert printed.splitlines()[4].split()[:6] == ["0", "borrowing", "3", "18", "0001", "1150"]
    assert "0 shared passages" in run("reuse corpus.csv --min-words 30").out
    assert "1 formula" in run("reuse corpus.csv --formula-documents 3").out


def test_table_has_both_places(quoting, run, tables):
    run("reuse corpus.csv --out reuse.csv")
    first, *_ = tables.read("reuse.csv")
    assert (first["id"], first["other_id"], first["other_earliest"]) == ("0000", "0001", "1150")
    assert quoting[0]["text"][int(first["start"]) : int(first["end"])] == first["text"] == QUOTED
    run("reuse corpus.csv --min-words 30 --out none.csv")
    assert tables.read("none.csv") == []


def test_others_keep_their_dates_and_their_file(quoting, run, tables):
    run("reuse corpus.csv --others older.csv --rows witnesses --out reuse.csv")
    witnesses = tables.read("reuse.csv")
    assert [row["id"] for row in witnesses] == ["bull", "0001", "0000", "0002"]
    assert [row["in_others"] for row in witnesses] == ["True", "False", "False", "False"]
    assert "older.csv" in run("reuse corpus.csv --others older.csv --out older.csv", code=1).err


def test_an_undated_source_comes_first_and_keeps_its_columns(rows, run, tables):
    verse = {"id": "Gen 1", "book": "Genesis", "text": " ".join(rows[0]["text"].split()[:40])}
    tables.write("bible.csv", [verse])
    run("reuse corpus.csv --others bible.csv --out passages.csv")
    row = next(row for row in tables.read("passages.csv") if row["id"] == "0000")
    assert (row["archive"], row["other_id"], row["other_book"]) == ("A", "Gen 1", "Genesis")
    assert "book" not in row
    run("reuse corpus.csv --others bible.csv --rows families --out families.csv")
    first = tables.read("families.csv")[0]
    assert (first["id"], first["book"], first["n_undated"]) == ("Gen 1", "Genesis", "1")
