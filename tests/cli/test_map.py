import io
from pathlib import Path

import numpy as np
import pytest

import kalends
from kalends import plots
from kalends._cli.mapping import _as_values

Figure = pytest.importorskip("matplotlib.figure").Figure


def test_map_command(rows, run, tables):
    run("map corpus.csv --by wording --color year --plot map.png --tree tree.svg --out map.csv")
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")
    assert rows[0]["id"] in Path("tree.svg").read_text()
    expected = kalends.map_corpus([row["text"] for row in rows], "wording")
    assert [float(row["map_x"]) for row in tables.read("map.csv")] == expected.x.round(4).tolist()


def test_letters_that_the_font_lacks(rows, run, tables):
    tables.write("corpus.csv", [row | {"author": "甲乙丙"} for row in rows[:5]])
    assert not run("map corpus.csv --color author --plot map.svg").err
    assert "甲乙丙</text>" in Path("map.svg").read_text(encoding="utf8")
    (warning,) = run("map corpus.csv --color author --plot map.png").err.splitlines()
    assert ".svg" in warning


def test_map_refuses_bad_outputs(rows, run):
    assert "is an input" in run("map corpus.csv --plot corpus.csv", code=1).err
    assert "two outputs" in run("map corpus.csv --plot a.png --tree a.png", code=1).err


def test_written_dates_become_years():
    assert _as_values([f"3 March {year}" for year in range(1200, 1220)])[:2] == [1200, 1201]
    assert _as_values(["Ely", "1200", None]) == ["Ely", "1200", None]


@pytest.mark.parametrize("plot", [plots.corpus_map, plots.corpus_tree])
def test_colours_follow_the_documents_and_names_stay_text(plot):
    ids, colors = ["$\\a$", "b", "c", "d", "e"], ["$\\x$", "_y", "$\\x$", None, "_y"]
    result = kalends.map_corpus(["a a b", "c c d", "a a a b", "e", ""], ids=ids)
    ax = plot(result, colors, title="$\\z$", ax=Figure().subplots())
    ax.figure.savefig(io.BytesIO())
    assert [each.get_text() for each in ax.get_legend().get_texts()] == ["$\\x$", "_y", "(unknown)"]
    shown = [each.get_text() for each in ax.texts or ax.get_yticklabels()]
    drawn = dict(zip(shown, map(tuple, ax.collections[-1].get_facecolors()), strict=False))
    assert drawn["$\\a$"] == drawn["c"] != drawn["b"] != drawn["d"]


def test_neighbors_by_delta(rows, run, tables):
    run("neighbors corpus.csv --metric burrows_delta --n-words 50 -n 1 --group archive --out n.csv")
    texts, archives = ([row[name] for row in rows] for name in ("text", "archive"))
    deltas = kalends.pairwise_distances(texts, metric="burrows_delta", n_words=50)
    deltas[np.equal.outer(archives, archives)] = np.inf
    found = tables.read("n.csv")
    assert [int(row["neighbor"]) for row in found] == deltas.argmin(axis=1).tolist()
    assert [float(row["delta"]) for row in found] == deltas.min(axis=1).round(4).tolist()
    assert "--n-words is for" in run("neighbors corpus.csv --n-words 50", code=2).err
