"""`kalends locate`, and `kalends evaluate` on places."""

import re
from pathlib import Path

import pytest


@pytest.fixture
def placed(rows, tables):
    rows = tables.with_places(rows)
    tables.write("corpus.csv", rows)
    return rows


def test_the_documents_without_coordinates_are_located(placed, run, tables):
    printed = run("locate corpus.csv --out out.csv --group archive --report report.html").out
    assert "80 located, 8 to locate." in printed
    assert "the longitudes from 177 to -177." in printed
    assert "Error on an unseen archive" in printed
    assert "expect a mean error of" in printed
    found = tables.read("out.csv")
    assert [row["id"] for row in found] == [row["id"] for row in placed[80:]]
    towns = [f"Town {(row['truth'] - 1100) // 50}" for row in placed[80:]]
    assert sum(row["estimated_place"] == t for row, t in zip(found, towns, strict=True)) >= 7
    assert {float(row["estimated_longitude"]) for row in found} <= {177, 179, -179, -177}
    assert all(float(row["region_km2"]) > 0 for row in found)
    assert "Town 3" in Path("report.html").read_text("utf8")


def test_a_saved_model_locates_a_file_without_coordinates(placed, run, tables):
    run("locate corpus.csv --save model --out first.csv --level 50")
    tables.write("new.csv", [{"id": row["id"], "text": row["text"]} for row in placed[80:]])
    run("locate new.csv --model model --out second.csv --level 50")
    first, second = tables.read("first.csv"), tables.read("second.csv")
    assert [row.pop("without_parallel")[-3:] in ("° E", "° W") for row in second] == [True] * 8
    assert [{name: row[name] for name in second[0]} for row in first] == second
    assert "16 to locate" in run("locate corpus.csv --unlocated new.csv").out
    assert "`kalends locate --model`" in run("date corpus.csv --model model", code=1).err


def test_unusable_coordinates_are_reported_and_left_out(placed, run, tables):
    placed[0]["lat"], placed[1]["lon"], placed[2]["lat"] = "near Suva", "", "178"
    placed[3] |= {"lat": 0, "lon": 0}
    placed[4]["lat"] = "60 N"
    tables.write("corpus.csv", placed)
    printed = run("locate corpus.csv --all-problems --report report.html")
    assert "76 located, 8 to locate." in printed.out
    for words in "0000: the latitude 'near Suva'", "0001: the longitude is missing":
        assert words in printed.err
        assert words in Path("report.html").read_text("utf8")
    assert "Left out 3 documents" in printed.err
    assert "1 document far from the rest, such as 0004" in printed.out
    for said in printed.err, run("evaluate corpus.csv --places --folds 2").err:
        assert said.count("0, 0") == said.count("'0003'") == 1
    assert Path("report.html").read_text("utf8").count("0003: 0, 0") == 1
    assert "longitude 0: 1 document" in run("inspect corpus.csv").out


@pytest.mark.parametrize("command", ["locate", "attribute --label author"])
def test_an_unfamiliar_text_gets_no_answer_without_remark(placed, run, tables, command):
    words = placed[80]["text"].split()
    placed[80]["text"] = " ".join([*words[:48], *(word[::-1] for word in words[48:])])
    tables.write("corpus.csv", placed)
    printed = run(f"{command} corpus.csv --out out.csv --report report.html").out
    assert re.search(r"Unfamiliar wording in .*: 0080", printed)
    assert tables.read("out.csv")[0]["unfamiliar"] == "True"
    assert '"unfamiliar":true' in Path("report.html").read_text("utf8")


def test_too_few_documents_are_said_to_give_no_region(placed, run, tables):
    tables.write("corpus.csv", placed[75:])
    assert "whole Earth" in run("locate corpus.csv --report report.html").out
    tables.write("corpus.csv", placed[80:])
    assert "At least 2 located texts" in run("locate corpus.csv", code=1).err


def test_a_corpus_without_coordinates_is_told_what_to_name(rows, run):
    assert "--latitude" in run("locate corpus.csv", code=1).err


def test_places_are_evaluated(placed, run, tables):
    printed = run("evaluate corpus.csv --places --folds 2 --out out.csv").out
    assert "90% region holds the truth" in printed
    assert sum(row["error_km"] == "0" for row in tables.read("out.csv")) > 60
    assert run("evaluate corpus.csv --latitude lat --folds 2 --out out.csv").out == printed
    run("evaluate corpus.csv --places --label author", code=2)
