"""The table of decisions, as the workbench and a spreadsheet write it in turn."""

import csv
import io

import numpy as np
import pytest

import kalends
from kalends._decisions import decision_table as table_module
from kalends._decisions.decision import Decision
from kalends._decisions.decision_table import DecisionTable


@pytest.fixture
def table(tmp_path):
    table = DecisionTable(tmp_path / "decisions.csv")
    table.create()
    return table


def accept(table, id, value="1200 to 1210", **cells):
    return table.record(Decision(id, "date", "accepted", value, **cells))


def opened(table):
    return list(csv.reader(io.StringIO(table.path.read_text("utf-8-sig"))))


def save(table, rows, encoding="utf-8", **dialect):
    with table.path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def standing(table):
    return {each.id: (each.value, each.note) for each in DecisionTable(table.path).read().values()}


@pytest.mark.parametrize(
    "text", ["=1+1", "@a", "- so", "007", "3/4", "1E5", "1914-07-28", "March 3", "TRUE", "'007"]
)
def test_what_a_spreadsheet_would_rewrite_stays_text(table, text):
    accept(table, text, note=text)
    assert opened(table)[1][0] == opened(table)[1][4] == "'" + text
    assert standing(table) == {text: ("1200 to 1210", text)}


@pytest.mark.parametrize("text", ["'tis so", 'a "b", c;\nd\te', "Ἀθῆναι", "1204", "see f. 3r"])
def test_other_text_is_written_as_it_is(table, text):
    accept(table, "a", note=text)
    assert opened(table)[1][4] == standing(table)["a"][1] == text


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8", ";"), ("utf-16", "\t")])
def test_all_that_the_user_adds_in_a_spreadsheet_stays(table, encoding, separator):
    accept(table, "a", note="für")
    accept(table, "b")
    header, a, b = opened(table)
    a[2:4] = "Correct", "1300"
    rows = [["Mine", *map(str.upper, header)], [], ["=SUM(1)", *b], ["x", *a, "beyond"]]
    save(table, [["My decisions"], *rows], encoding, delimiter=separator)
    accept(table, "c")
    assert standing(table)["a"] == ("1300", "für")
    lines = table.path.read_text("utf-8-sig").splitlines()
    assert lines[0] == "My decisions"
    assert [line.split(separator)[:2] for line in lines[3:]] == [
        ["=SUM(1)", "b"],
        ["x", "a"],
        ["", "c"],
    ]
    assert "beyond" in lines[4]


def test_a_spreadsheet_that_saves_old_rows_loses_no_decision(table):
    for id in "abc":
        accept(table, id)
    header, a, b, _ = opened(table)
    accept(table, "a", "1250", note="seal")
    accept(table, "b", "1260")
    accept(table, "d")
    a[4], b[3] = "hand", "1270"
    save(table, [header, b, a])
    expected = {
        "a": ("1250", "hand\nseal"),
        "b": ("1270", "In the workbench: accepted 1260"),
        "d": ("1200 to 1210", ""),
    }
    assert standing(table) == expected
    accept(table, "e")
    assert [row[0] for row in opened(table)[1:]] == list("bade")


def test_deleted_rows_and_a_deleted_table_stay_deleted(table):
    accept(table, "a")
    save(table, opened(table)[:1])
    assert standing(table) == {}
    accept(table, "b")
    table.path.unlink()
    table.create()
    assert standing(table) == {}


def test_a_locked_table_or_a_crash_loses_no_decision(table, monkeypatch):
    def locked(path):
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(table_module, "atomic_write", locked)
        assert accept(table, "a") is False
    with table.path.with_name("decisions.csv.log").open("a") as log:
        log.write('\n[2, {"id": "cut sho')
    assert list(standing(table)) == ["a"]
    assert accept(table, "b") is True
    assert [row[0] for row in opened(table)[1:]] == ["a", "b"]


def test_another_table_is_never_overwritten(tmp_path):
    (path := tmp_path / "corpus.csv").write_text("id,text\na,b\n")
    with pytest.raises(ValueError, match="not a table of decisions"):
        accept(DecisionTable(path), "a")
    assert path.read_text() == "id,text\na,b\n"


def applied(tmp_path, rows, ids="abc", **used):
    (path := tmp_path / "own.csv").write_text("id,question,decision,value,incipit\n" + rows)
    columns = {"Place": ["Rome", "", ""], "lat": ["41.9", "", ""], "lon": ["12.5", "", ""]}
    corpus = kalends.Corpus(
        list(ids), ["x", "y", "z"], [1100, None, None], columns=columns, used=used
    )
    return kalends.apply_decisions(corpus, path)


def test_decided_values_are_known(tmp_path):
    corpus = applied(
        tmp_path,
        "a,date,corrected,44 BC to AD 14\nb,Date,accepted,28.07.1914\nc,date,rejected,\n"
        'b,place,corrected,rome\nc,place,accepted,"Lima (-12.05, -77.04)"\nc,author,accepted,Ivo',
    )
    np.testing.assert_equal(corpus.years, [[-44, 14], [1914, 1914], [np.nan, np.nan]])
    assert str(corpus.days[1, 0]) == "1914-07-28"
    assert corpus.place_names() == {(41.9, 12.5): "Rome", (-12.05, -77.04): "Lima"}
    assert corpus.places()[1].tolist() == [41.9, 12.5]
    assert corpus.labels("author") == [None, None, "Ivo"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,date,maybe,1200", "row 2: the decision 'maybe'"),
        ("a,date,accepted,", "row 2: it is accepted, but has no value"),
        ("a,date,rejected,1200", "row 2: it has a value"),
        ("a,,accepted,1200", "row 2: it needs an id, and a question"),
        ("a,date,accepted,soon", "row 2: Cannot read the date"),
        ("a,place,accepted,Atlantis", "row 2: Cannot find the place"),
        ("a,date,accepted,1200\na,date,rejected,", "row 2 and own.csv, row 3 disagree"),
        ("a,date,accepted,1200,y", "no longer begins 'y'"),
    ],
)
def test_an_unclear_row_is_refused(tmp_path, rows, message):
    with pytest.raises(ValueError, match=message):
        applied(tmp_path, rows)


def test_a_decision_without_its_document_is_pointed_out(tmp_path):
    with pytest.warns(UserWarning, match="No document was read for 1 decision: q"):
        applied(tmp_path, "q,date,accepted,1200")


def test_an_accepted_row_can_be_turned_into_a_rejection(table):
    accept(table, "a", estimate="1204 (90% interval: 1200 to 1210)")
    header, row = opened(table)
    row[2] = "Rejected"
    save(table, [header, row])
    assert not table.read()["a", "date"].gives_value
