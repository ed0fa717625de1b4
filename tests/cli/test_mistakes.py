from pathlib import Path

import pytest

import kalends


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("dat corpus.csv", 2, "No such command"),
        ("date", 2, "CORPUS"),
        ("date missing.csv", 1, "missing.csv"),
        ("date corpus.csv --text body", 1, "'archive'"),
        ("date corpus.csv --group abbey", 1, "'abbey'"),
        ("date corpus.csv --level nan", 2, "--level"),
        ("date corpus.csv --method guess", 2, "--method"),
        ("date corpus.csv --all", 2, "--model"),
        ("date corpus.csv --reigns martian", 1, "martian"),
        ("date corpus.csv --encoding klingon", 1, "with --encoding"),
        ("date corpus.csv --model one.csv", 1, "one.csv"),
        ("date corpus.csv --model missing", 1, "missing"),
        ("date corpus.csv --model index", 1, "NeighborIndex"),
        ("date corpus.csv --model index --method paper", 2, "--method"),
        ("date one.csv", 1, "At least 2 dated"),
        ("date odd.csv", 1, "with --text"),
        ("attribute corpus.csv", 2, "--label"),
        ("attribute corpus.csv --label scribe", 1, "'scribe'"),
        ("attribute one.csv --label author", 1, "2 different labels"),
        ("neighbors corpus.csv --of nobody", 1, "'nobody'"),
        ("neighbors one.csv", 1, "at least two"),
        ("neighbors corpus.csv -n 0", 2, "--count"),
        ("evaluate one.csv", 1, "At least 4"),
    ],
)
def test_a_mistake_gets_one_sentence(run, rows, tables, line, code, cause):
    tables.write("one.csv", rows[:1])
    tables.write("odd.csv", [{"year": 1100, "mots": "in nomine"}])
    kalends.NeighborIndex().fit(["in nomine domini"]).save("index")
    before = contents()
    (message,) = run(line, code).err.splitlines()
    assert message.startswith("Error: ")
    assert cause in message
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        "date corpus.csv --out corpus.csv",
        "date corpus.csv --save ./corpus.csv",
        "date corpus.csv --undated other.csv --out other.csv",
        "date corpus.csv --model other.csv --out other.csv",
        "date corpus.csv --out dates.doc",
        "date corpus.csv --out dates.csv --report nowhere/report.html",
        "date corpus.csv --out dates.csv --save dates.csv",
        "date corpus.csv --report other.csv",
        "date corpus.csv --save .",
        "attribute corpus.csv --label author --out corpus.csv",
        "neighbors corpus.csv --queries other.csv --save other.csv",
        "evaluate corpus.csv --out corpus.csv",
        "demo --corpus corpus.csv",
        "demo --report nowhere/report.html",
    ],
)
def test_a_bad_output_is_refused_before_any_work(run, rows, tables, line):
    tables.write("other.csv", rows)
    before = contents()
    printed = run(line, code=1)
    assert printed.out == ""
    assert printed.err.startswith("Error: Cannot write")
    assert contents() == before


def test_too_large_a_report_is_refused_before_learning(run, rows, monkeypatch):
    monkeypatch.setattr("kalends._report.report.MAX_DOCUMENTS", 3)
    printed = run("date corpus.csv --report report.html", code=1)
    assert "at most 3 documents" in printed.err
    assert "error" not in printed.out


def test_ctrl_c_leaves_nothing_behind(run, rows, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(kalends.Dater, "fit", interrupt)
    assert run("date corpus.csv --out dates.csv", code=130).err.strip() == "Stopped."
    assert not Path("dates.csv").exists()
