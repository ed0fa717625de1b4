from pathlib import Path

import pytest

pytest.importorskip("matplotlib")


def test_letters_that_the_font_lacks(rows, run, tables):
    tables.write("corpus.csv", [row | {"author": "甲乙丙"} for row in rows[:5]])
    assert not run("map corpus.csv --color author --plot map.svg").err
    assert "甲乙丙</text>" in Path("map.svg").read_text(encoding="utf8")
    (warning,) = run("map corpus.csv --color author --plot map.png").err.splitlines()
    assert ".svg" in warning


def test_map_refuses_bad_outputs(rows, run):
    assert "is an input" in run("map corpus.csv --plot corpus.csv", code=1).err
    assert "two outputs" in run("map corpus.csv --plot a.png --tree a.png", code=1).err
