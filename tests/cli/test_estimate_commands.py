import re
from pathlib import Path

import numpy as np
import pytest

import kalends

METHODS = pytest.mark.parametrize("method", ["best", "paper"])


def column(rows, name):
    return [row[name] for row in rows]


@METHODS
def test_date_writes_the_undated_documents(run, rows, tables, method):
    printed = run(f"date corpus.csv --out dates.csv --group Archive --method {method}")
    assert "80 dated, 8 to date" in printed.out
    assert "Cross-validated error" in printed.out
    assert "unseen Archive" in printed.out
    found = tables.read("dates.csv")
    assert list(found[0])[:6] == ["id", "estimate", "lower", "upper", "no_evidence", "parallels"]
    assert column(found, "id") == column(rows[80:], "id")
    for row in found:
        assert float(row["lower"] or "-inf") <= int(row["estimate"]) <= float(row["upper"] or "inf")
        assert abs(int(row["estimate"]) - int(row["truth"])) < 15
        assert set(row["parallels"].split("; ")) <= set(column(rows[:80], "id"))


@pytest.mark.parametrize(("method", "name"), [("best", "Dater"), ("paper", "KernelRegressor")])
def test_date_gives_what_the_library_gives(run, rows, tables, method, name):
    run(f"date corpus.csv --out dates.csv --method {method}")
    model = getattr(kalends, name)().fit(column(rows[:80], "text"), column(rows[:80], "year"))
    expected = model.predict(column(rows[80:], "text")).round().tolist()
    assert list(map(float, column(tables.read("dates.csv"), "estimate"))) == expected


@METHODS
@pytest.mark.parametrize("job", ["date", "attribute --label author"])
def test_a_saved_model_gives_the_same_answers(run, rows, tables, job, method):
    run(f"{job} corpus.csv --out first.csv --save model --method {method}")
    tables.write("new.csv", rows[80:])
    Path("corpus.csv").unlink()
    run(f"{job} new.csv --out second.csv --model model --report report.html")
    assert tables.read("first.csv") == tables.read("second.csv")
    closest = tables.read("second.csv")[0]["parallels"][:4]
    assert rows[int(closest)]["text"] in Path("report.html").read_text("utf8")


@METHODS
def test_awkward_rows(run, rows, tables, method):
    rows[0]["year"] = "the feast of fools"
    rows[1]["year"] = "1100x1300"
    rows[80]["year"] = f"after {rows[80]['truth'] + 20}"
    rows[81]["text"] = "nothing like this was ever written"
    rows[82]["text"] = ""
    rows[83]["year"] = "after 1900"
    tables.write("corpus.csv", rows)
    printed = run(
        f"date corpus.csv --out dates.csv --report r.html --wider-than 50 --method {method}"
    )
    assert re.search("row 2.*the feast of fools", printed.err)
    found = {row["id"]: row for row in tables.read("dates.csv")}
    assert "0000" not in found
    assert abs(int(found["0001"]["estimate"]) - rows[1]["truth"]) < 15
    assert int(found["0080"]["lower"]) >= rows[80]["truth"] + 20
    assert found["0083"]["upper"] == ""
    for name in ("0081", "0082", "0083"):
        assert (found[name]["estimate"], found[name]["no_evidence"].lower()) == ("", "true")


def test_undated_documents_in_a_folder(run, rows, tables):
    tables.write("corpus.csv", rows[:80])
    Path("new").mkdir()
    Path("new", "stray.txt").write_text(rows[80]["text"])
    for line in ("corpus.csv --undated new", "corpus.csv new"):
        estimate = re.search(r"^stray +(\d+)", run(f"date {line}").out, re.MULTILINE)[1]
        assert abs(int(estimate) - rows[80]["truth"]) < 15


def test_a_wholly_dated_corpus(run, rows, tables):
    tables.write("corpus.csv", rows[:80])
    assert "0 to date" in run("date corpus.csv --save model --report r.html --out none.csv").out
    assert "--all" in run("date corpus.csv --model model", code=1).err
    run("date corpus.csv --model model --all --out all.csv")
    assert len(tables.read("all.csv")) == 80


def test_level_widens_the_interval(run, rows, tables):
    widths = []
    for level in ("0.5", "99"):
        run(f"date corpus.csv --out dates.csv --level {level}")
        ends = [(r["lower"] or "-inf", r["upper"] or "inf") for r in tables.read("dates.csv")]
        widths.append(np.median(np.diff(np.array(ends, float))))
    assert widths[0] < widths[1]


@METHODS
def test_python_the_terminal_and_the_report_agree_on_empty_texts(run, rows, tables, method):
    for row in rows[:10]:
        row["text"] = ""
    tables.write("corpus.csv", rows)
    printed = run(f"date corpus.csv --report report.html --method {method}")
    with pytest.warns(kalends.CorpusWarning):
        corpus = kalends.read_corpus("corpus.csv")
    dated, kind = (
        corpus.select(corpus.dated),
        kalends.Dater if method == "best" else kalends.PaperDater,
    )
    assert f"mean {kind().fit(dated.texts, dated.years).cv_.mean_error:.1f} years" in printed.out
    assert "70 dated, 8 to date" in printed.out
    assert "70 dated, 8 to date" in Path("report.html").read_text("utf8")


def test_each_of_several_labels_is_filled_in(run, longitudes, tables):
    run("attribute corpus.csv --label author --label lon --out both.csv")
    run("attribute corpus.csv --label author --out one.csv")
    both = tables.read("both.csv")
    assert [row["author_label"] for row in both] == [
        "",
        *(x["label"] for x in tables.read("one.csv")),
    ]
    assert all(row["lon_estimate"] for row in both)
    for option in "--save m", "--report a.html":
        assert (
            "one --label" in run(f"attribute corpus.csv --label author --label lon {option}", 2).err
        )
