import pytest

from kalends._cli import main

STONES = [
    ("a", "101-200", "Roma", "D(is) M(anibus) Iuliae coniugi carissimae vixit annos XX"),
    ("b", "44 BC", "Ostia", "D(is) M(anibus) Claudiae [coniugi] carissimae vixit annos XXX"),
    ("c", "", "", "D(is) M(anibus) Aureliae con[....] carissimae vixit an[---] XL"),
    ("d", "", "", "Iovi [ca. 30] Max[imo sacrum"),
]


@pytest.fixture(autouse=True)
def stones(tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    columns = "id", "date", "place", "text"
    tables.write("stones.csv", [dict(zip(columns, cells, strict=True)) for cells in STONES])


def test_every_gap_gets_rows_with_its_parallels(run, tables):
    printed = run("restore stones.csv --out gaps.csv -n 2")
    assert "Read 3 gaps in 2 documents" in printed.out
    assert "more than 20 letters: 1." in printed.out
    assert printed.err.count("has no partner") == 1
    rows = tables.read("gaps.csv")
    assert [(x["id"], x["rank"]) for x in rows] == [("c", "1"), ("c", "2")] * 2 + [("d", "")]
    assert (rows[0]["gap"], rows[0]["reading"], rows[0]["parallels"]) == (
        "[....]",
        "[iugi]",
        "a; b",
    )
    assert rows[0]["parallel_dates"] == "101 to 200; 44 BC"
    assert rows[0]["parallel_places"] == "Roma; Ostia"
    assert rows[0]["parallel_letters"] == "survive; restored"
    assert rows[-1]["note"] == "The gap has 30 letters; the limit is 20."


def test_an_editors_restoration_is_checked(run):
    printed = run("restore stones.csv --check --of b").out
    assert "[coniugi] (editor)" in printed
    assert "a (101 to 200, Roma): " in printed
    assert "comes first for 1," in printed
    assert "comes first for 0," in run("restore stones.csv --check --of b --without a").out


def test_a_saved_model_restores_a_typed_text_without_the_corpus(run, capsys):
    assert "rank" not in run("restore stones.csv --save stones.kalends").out
    with pytest.raises(SystemExit):
        main(["restore", "--model", "stones.kalends", "--ask", "vix[....]nos L", "--ask", "whole"])
    printed = capsys.readouterr().out
    assert "text 1: vix[....]nos L  (4 letters)" in printed
    assert "1     vix[it an]nos" in printed


def test_mistakes_are_named(run):
    assert "Name a CORPUS" in run("restore --ask a[.]", 2).err
    assert "No document has the id 'z'" in run("restore stones.csv --without z", 1).err
    assert "Found no gaps" in run("restore stones.csv --of a --out none.csv").out
    assert "stones.csv" in run("restore stones.csv --out stones.csv", 1).err


def test_a_text_without_a_gap_is_named(run):
    printed = run("restore stones.csv --of b --of c").out
    assert "Found no gap in: b.\nTo weigh the letters that stand in square brackets" in printed
    assert "add --check" not in run("restore stones.csv --of a").out
