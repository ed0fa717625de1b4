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


def test_a_disk_that_fills_up_gets_one_sentence(rows, run):
    resource = pytest.importorskip("resource")
    # The limit would cut Python's and Matplotlib's caches short, so a first run writes those.
    run("map corpus.csv --tree tree.pdf")
    files = {path: path.read_bytes() for path in Path().iterdir()}
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        printed = run("map corpus.csv --tree tree.pdf", code=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert printed.err == "Error: Cannot write tree.pdf: file too large.\n"
    assert {path: path.read_bytes() for path in Path().iterdir()} == files
