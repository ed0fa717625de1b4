import csv
import datetime
import json
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest

from kalends import Corpus, read_corpus, write_results
from kalends._io.outputs import check_output

RESULTS = {
    "estimate": np.array([-44.0, np.nan]),
    "no_evidence": np.array([False, True]),
    "parallels": [["a", "b"], []],
}
HEADER = ["id", "estimate", "no_evidence", "parallels", "Estimate_2", "=note"]


@pytest.fixture
def corpus(tmp_path):
    content = "id,text,Estimate,=note\n007,a,-50,=1+1\n008,b,0012,Düren\n"
    (tmp_path / "corpus.csv").write_text(content, encoding="utf8")
    return read_corpus(tmp_path / "corpus.csv")


def test_csv(corpus, tmp_path):
    write_results(tmp_path / "out.csv", RESULTS, corpus)
    text = (tmp_path / "out.csv").read_text(encoding="utf8")
    assert text[0] == "\ufeff"
    assert list(csv.reader(text[1:].splitlines())) == [
        [*HEADER[:-1], "'=note"],
        ["007", "-44", "False", "a; b", "-50", "'=1+1"],
        ["008", "", "True", "", "0012", "Düren"],
    ]


@pytest.mark.parametrize("cell", ["+A1", "-1+1", "@SUM(A1)", " =1", "\t=1"])
def test_csv_formulas_stay_text(corpus, tmp_path, cell):
    write_results(tmp_path / "out.csv", {"label": [cell, ""]}, corpus)
    assert f"007,'{cell}," in (tmp_path / "out.csv").read_text(encoding="utf8")


def test_json_lines(corpus, tmp_path):
    write_results(tmp_path / "out.jsonl", RESULTS, corpus)
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    assert list(first) == HEADER
    assert list(first.values()) == ["007", -44, False, ["a", "b"], "-50", "=1+1"]
    assert second["estimate"] is None


def test_excel(corpus, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    write_results(tmp_path / "out.xlsx", RESULTS, corpus)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [list(row) for row in sheet.values] == [
        HEADER,
        ["007", -44, False, "a; b", -50, "=1+1"],
        ["008", None, True, None, "0012", "Düren"],
    ]
    assert sheet["F1"].data_type == sheet["F2"].data_type == "s"


def test_excel_loses_nothing_of_long_or_odd_texts(corpus, tmp_path):
    pytest.importorskip("openpyxl")
    long, odd = "".join(f"{n} " for n in range(9000)), "a\x00\x1bb _x000D_ #N/A"
    write_results(tmp_path / "out.xlsx", {"copy": [long, odd]}, corpus)
    back = read_corpus(tmp_path / "out.xlsx", text="copy")
    assert back.texts[0] + back.columns["copy_2"][0] == long
    assert back.texts[1] == odd


@pytest.mark.parametrize("link", [None, "symlink_to", "hardlink_to"])
def test_never_over_an_input(corpus, tmp_path, link):
    source = target = tmp_path / "corpus.csv"
    before = source.read_bytes()
    if link:
        target = tmp_path / "out.csv"
        getattr(target, link)(source)
    with pytest.raises(ValueError, match="an input"):
        write_results(target, RESULTS, corpus)
    assert source.read_bytes() == before


def test_never_over_a_file_of_an_input_folder(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    for file in (folder / "metadata.csv", tmp_path / "outside.csv"):
        file.write_text("id\n")
    (folder / "linked.csv").symlink_to(tmp_path / "outside.csv")
    for target in (folder / "metadata.csv", tmp_path / "outside.csv"):
        with pytest.raises(ValueError, match="part of the input"):
            check_output(target, [folder])
    check_output(folder / "new.csv", [folder])


def test_other_bad_paths(corpus, tmp_path):
    with pytest.raises(ValueError, match=r"must end in \.csv"):
        write_results(tmp_path / "out.doc", RESULTS, corpus)
    with pytest.raises(FileNotFoundError, match="folder does not exist"):
        check_output(tmp_path / "absent" / "out.csv")
    with pytest.raises(OSError, match="a folder"):
        check_output(tmp_path)
    with pytest.raises(ValueError, match="two outputs"):
        check_output(tmp_path / "out", other_outputs=[tmp_path / "x" / ".." / "out"])


def test_a_failure_leaves_the_old_file(corpus, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(ValueError, match="1 values for 2 documents"):
        write_results(tmp_path / "out.csv", {"estimate": [1]}, corpus)
    assert (tmp_path / "out.csv").read_text() == "old"


def test_a_result_named_id_leaves_the_ids(corpus, tmp_path):
    write_results(tmp_path / "out.jsonl", {"id": ["x"] * len(corpus)}, corpus)
    first = json.loads((tmp_path / "out.jsonl").read_text("utf8").splitlines()[0])
    assert (first["id"], first["id_2"]) == (corpus.ids[0], "x")


WRITE_UNDER_LIMITS = """
import resource, sys, kalends
corpus = kalends.read_corpus("corpus.csv")
results = {"copy": ["".join(map(str, range(3000)))] * len(corpus)}
name = sys.argv[1]
kalends.write_results(name, results, corpus)
_, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
for limit in range(100, 26_000, 1500):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, hard_limit))
    try:
        kalends.write_results(name, results, corpus)
    except OSError as error:
        print(error)
    assert kalends.read_corpus(name, text="copy").texts == results["copy"], limit
"""


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.xlsx"])
def test_a_failed_write_names_the_file_and_keeps_the_old_one(corpus, tmp_path, name):
    pytest.importorskip("resource")
    pytest.importorskip("openpyxl")
    command = [sys.executable, "-c", WRITE_UNDER_LIMITS, name]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    assert {line.partition(":")[0] for line in done.stdout.splitlines()} == {f"Cannot write {name}"}
    assert {path.name for path in tmp_path.iterdir()} == {"corpus.csv", name}


def written_as_parquet(tmp_path, cells):
    parquet = pytest.importorskip("pyarrow.parquet")
    corpus = Corpus(range(len(cells)), [""] * len(cells), columns={"own": cells})
    write_results(tmp_path / "out.parquet", {}, corpus)
    return parquet.read_table(tmp_path / "out.parquet")["own"].to_pylist()


@pytest.mark.parametrize(
    "value",
    [
        datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC),
        datetime.date(1200, 1, 1),
        Decimal("1.10"),
        b"\xff\0",
        float("inf"),
        {"name": "Ely", "prices": [Decimal("2.5")]},
    ],
    ids=repr,
)
def test_parquet_keeps_the_types_of_the_users_columns(tmp_path, value):
    assert written_as_parquet(tmp_path, [value, None]) == [value, None]


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        ([{}], ["{}"]),
        ([{"a": Decimal("1.5")}, {"b": 2}], ['{"a": "1.5"}', '{"b": 2}']),
        (
            [datetime.date(2020, 1, 1), datetime.datetime(2020, 1, 1, 12)],
            ["2020-01-01", "2020-01-01 12:00:00"],
        ),
    ],
)
def test_a_column_that_fits_no_type_of_parquet_becomes_text(tmp_path, cells, texts):
    assert written_as_parquet(tmp_path, cells) == texts
