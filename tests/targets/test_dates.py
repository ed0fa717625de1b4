"""What `kalends date` and `kalends evaluate` do with doubts, strays and days."""

import re
from pathlib import Path

import numpy as np
import pytest

import kalends


def test_the_table_and_the_summary_show_errors_and_conflicts(run, rows, tables):
    early = min(rows[80:], key=lambda row: row["truth"])
    early["year"] = "after 1270"
    tables.write("corpus.csv", rows)
    printed = run("date corpus.csv --out dates.csv").out
    table = tables.read("dates.csv")
    assert list(table[0])[:9] == [
        *["id", "estimate", "lower", "upper", "no_evidence", "parallels"],
        *["expected_error", "unfamiliar", "conflict"],
    ]
    assert [row["id"] for row in table if row["conflict"] == "True"] == [early["id"]]
    alone = re.search(rf"{early['id']}: limited to 1270 or later; .* alone says (\d+)", printed)
    assert abs(int(alone[1]) - early["truth"]) < 15
    mean = float(re.search(r"For 8 documents .* error of (\S+) years", printed)[1])
    assert mean == pytest.approx(np.mean([float(x["expected_error"]) for x in table]), abs=0.1)


def test_a_shift_is_said_before_any_error(run, rows, tables):
    rows = [row | {"number": n + 500 * (n >= 80)} for n, row in enumerate(tables.invent(80, 30))]
    tables.write("corpus.csv", rows)
    printed = run("date corpus.csv --using number --save model --report report.html").out
    (shift,) = kalends.load("model").shifts_
    assert shift.subject == "number"
    for said in printed, Path("report.html").read_text("utf8"):
        assert said.index(shift.description) < said.index("Cross-validated error")
    assert "that the model was fitted with" in run("date corpus.csv --model model").out


def test_the_headline_is_the_measure_of_evaluate(run, rows, tables):
    for row in rows[10:80]:
        row["year"] = f"{row['truth'] - 5}-{row['truth'] + 5 + 80 * (row['truth'] % 2)}"
    tables.write("corpus.csv", rows)
    printed = run("date corpus.csv").out
    headline = float(re.search(r"Cross-validated error: mean (\S+)", printed)[1])
    tested = float(re.search(r"Mean error +(\S+)", run("evaluate corpus.csv").out)[1])
    assert headline == pytest.approx(tested, rel=0.2)
    assert "On the 10 precisely dated documents alone" in printed


def test_only_the_stray_end_of_a_range_is_dropped(run, rows, tables):
    rows[5]["year"] = f"124x{rows[5]['truth']}"
    tables.write("corpus.csv", rows)
    assert "80 dated" in run("date corpus.csv --save model").out
    assert kalends.load("model").documents_.ranges[5].tolist() == [-np.inf, rows[5]["truth"]]


def test_a_formula_that_the_undated_lack_is_named(run, rows, tables):
    rows = tables.invent(n_undated=30)
    for row in rows[:80]:
        row["text"] += " skrifen kongsdag"
    tables.write("corpus.csv", rows)
    assert re.search("'skrifen'.*not relied on", run("date corpus.csv --out dates.csv").out)


def test_strays_are_reported_once_and_not_counted(run, rows, tables):
    rows[5]["year"] = 124
    tables.write("corpus.csv", rows)
    years = [row["year"] for row in rows[:80] if row["year"] > 124]
    printed = run("date corpus.csv --out dates.csv --report report.html")
    assert printed.err.count("Warning") == printed.err.count("124 in '0005'") == 1
    assert f"79 dated, 8 to date. The dates run from {min(years)} to {max(years)}." in printed.out
    page = Path("report.html").read_text("utf8")
    assert "0005: The year 124" in page
    printed = run("evaluate corpus.csv --folds 2")
    assert printed.err.count("Warning") == printed.err.count("124 in '0005'") == 1
    assert "79 documents tested" in printed.out
    assert re.search(
        r"far from all the others.*\n.*\n +0005 \(124\)", run("inspect corpus.csv").out
    )


@pytest.mark.parametrize("method", ["best", "paper"])
def test_a_short_corpus_is_dated_by_the_day(run, news, tables, method):
    printed = run(f"date corpus.csv --method {method} --out a.csv --save m --report a.html").out
    assert re.search(r"mean \S+ days", printed)
    table = tables.read("a.csv")
    estimates, truth = (np.array([row[x] for row in table], "M8[D]") for x in ("estimate", "truth"))
    assert np.abs(estimates - truth).mean() < np.timedelta64(30, "D")
    assert table[0]["lower"] >= table[0]["truth"]
    run("date corpus.csv --model m --out b.csv")
    assert tables.read("b.csv") == table


@pytest.mark.parametrize("name", ["all.csv", "all.xlsx", "all.jsonl"])
def test_days_survive_inspect(run, news, name):
    assert (
        "79 dated to one day, 1 dated only to a year" in run(f"inspect corpus.csv --out {name}").out
    )
    before, after = kalends.read_corpus("corpus.csv"), kalends.read_corpus(name)
    np.testing.assert_array_equal(after.dates(), before.dates())
