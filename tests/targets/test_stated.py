"""What the commands do with the years that texts state, and with a table of limits."""

import re
from pathlib import Path

import numpy as np
import pytest

UNITS = "primo secundo tercio quarto quinto sexto septimo octavo nono"
TENS = "decimo vicesimo tricesimo quadragesimo quinquagesimo sexagesimo septuagesimo octogesimo"


def stating(row, year=None):
    year = year or row["truth"]
    words = ["centesimo", "ducentesimo"][year // 100 - 11]
    words += f" {['', *TENS.split(), 'nonagesimo'][year // 10 % 10]} "
    words += ["", *UNITS.split()][year % 10]
    return row | {"text": f"{row['text']}. Datum anno Domini millesimo {words}."}


def by_id(table):
    return {row["id"]: row for row in table}


def test_the_stated_year_stands_beside_the_estimate(run, rows, tables):
    run("date corpus.csv --out before.csv")
    early, *_, late = sorted(range(80, 88), key=lambda number: rows[number]["truth"])
    rows[early], rows[late] = stating(rows[early]), stating(rows[late], 1101)
    rows[0] = stating(rows[0], 1299)
    tables.write("corpus.csv", rows)
    printed = run("date corpus.csv --out dates.csv").out
    before, table = (by_id(tables.read(name)) for name in ("before.csv", "dates.csv"))
    agreeing, other = table[rows[early]["id"]], table[rows[late]["id"]]
    assert (agreeing["stated_year"], agreeing["stated_conflict"]) == (str(rows[early]["truth"]), "")
    assert (other["stated_year"], other["stated_conflict"]) == ("1101", "wording")
    assert abs(int(other["estimate"]) - int(before[other["id"]]["estimate"])) < 10
    assert sum(bool(row["stated_year"]) for row in table.values()) == 2
    assert f"{other['id']}: states 1101, but the wording says 12" in printed
    assert f"0000: states 1299, but the record says {rows[0]['year']}" in printed


def test_a_corpus_without_dates_is_dated_from_the_years_that_it_states(run, rows, tables):
    texts = [stating(row) if number % 4 else row for number, row in enumerate(rows)]
    latest = max((n for n in range(88) if n % 4), key=lambda number: rows[number]["truth"])
    texts[latest] = stating(rows[latest], 1110)
    Path("acts").mkdir()
    for row in texts:
        Path("acts", f"{row['id']}.txt").write_text(row["text"])
    printed = run("date acts --out dates.csv --report report.html").out
    assert f"{latest:04}: states 1110, but" in Path("report.html").read_text("utf8")
    assert "Learning from 66 documents by the year that each states" in printed
    assert re.search(f"disagrees with the wording in .*\n +{latest:04}: states 1110, but", printed)
    table = tables.read("dates.csv")
    assert table[latest]["stated_conflict"] == "wording"
    assert [row["id"] for row in table] == [row["id"] for row in rows]
    assert [bool(row["stated_year"]) for row in table] == [n % 4 > 0 for n in range(88)]
    errors = [int(x["estimate"]) - row["truth"] for x, row in zip(table, rows, strict=True)]
    assert np.abs(errors[::4]).mean() < 12


def test_the_error_is_not_flattered_by_the_years_that_were_learnt_from(run, rows, tables):
    years = np.random.default_rng(0).integers(1100, 1300, len(rows)).tolist()
    tables.write(
        "acts.csv", [{"text": stating(x, y)["text"]} for x, y in zip(rows, years, strict=True)]
    )
    assert float(re.search(r"error: mean (\S+)", run("date acts.csv").out)[1]) > 40


def test_an_archive_without_dates_is_told_the_remedy(run, rows, tables):
    tables.write("bare.csv", [{"text": row["text"]} for row in rows])
    assert "about fifteen" in run("date bare.csv", code=1).err
    assert "No dated document comes" not in run("date corpus.csv").out
    rows[80:] = [stating(row) | {"archive": "Ely"} for row in rows[80:]]
    tables.write("corpus.csv", rows)
    remark = r"comes from 'Ely' \(8 documents to date\).*about fifteen.*--learn-stated"
    assert re.search(remark, run("date corpus.csv").out)
    printed = run("date corpus.csv --learn-stated").out
    assert "88 dated, 0 to date" in printed
    assert "No dated document comes" not in printed


def test_a_table_of_names_limits_the_dates_and_its_rows_are_cited(run, rows, tables):
    year = rows[80]["truth"]
    rows[80]["text"] += " teste Hugone abbate"
    rows[81]["text"] += " teste Hugone abbate et Willelmo priore"
    tables.write("corpus.csv", rows)
    Path("holders.csv").write_text(
        f"Name;From;To\nHugo abbas;{year - 1};{year + 1}\nGuillelmus prior;1050;1060\nOdo;1200;\n"
    )
    printed = run("date corpus.csv --limits holders.csv --out dates.csv").out
    first, second, third, *_ = tables.read("dates.csv")
    assert year - 1 <= int(first["lower"]) <= int(first["upper"]) <= year + 1
    assert first["limited_by"] == f"Hugo abbas, {year - 1} to {year + 1} (holders.csv, row 2)"
    assert [row["limits_conflict"] for row in (first, second, third)] == ["False", "True", "False"]
    assert third["limited_by"] == ""
    assert "applies to 2 documents, through 2 of its 3 rows" in printed
    assert "input" in run("date corpus.csv --limits holders.csv --out holders.csv", code=1).err


@pytest.mark.parametrize("command", ["date", "rolling --of 0080", "evaluate --folds 2"])
def test_years_bc_are_printed_as_such(run, rows, tables, command):
    for row in rows[:80]:
        row["year"] = row["truth"] - 1301
    rows[0]["year"] = -1900
    tables.write("corpus.csv", rows)
    printed = run(f"{command} corpus.csv")
    assert " BC " in re.split("\nid |\nPeriod", printed.out)[1]
    assert "1900 BC" in printed.err
    assert not re.search(r"\s-\d+(?![\d.])|\s0 to|to 0", printed.out + printed.err)


def test_limits_outside_the_corpus_are_not_called_a_conflict_of_wording(run, rows, tables):
    rows[80]["text"] += " teste Hugone abbate"
    tables.write("corpus.csv", rows)
    Path("holders.csv").write_text("name,from,to\nHugo abbas,700,720\n")
    printed = run("date corpus.csv --limits holders.csv").out
    assert "and leave no estimate, in 1 document:\n  0080: limited to 700 to 720" in printed
    assert "The wording conflicts" not in printed


@pytest.mark.usefixtures("rows")
def test_an_empty_column_is_not_offered_for_the_dates(run):
    Path("acts.csv").write_text("id,text,date,shelf\na,Dedi pratum,,A\nb,Dedi vineam,,B\n")
    assert "If one of 'shelf' holds the dates" in run("date acts.csv", code=1).err
