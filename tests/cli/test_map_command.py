from pathlib import Path

import numpy as np
import pytest
from synthetic import FILLER

import kalends
from kalends._cli.map_command import _as_values

pytest.importorskip("matplotlib")


def test_map_command(rows, run, tables):
    run("map corpus.csv --by wording --color year --plot map.png --tree tree.svg --out map.csv")
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")
    assert rows[0]["id"] in Path("tree.svg").read_text()
    expected = kalends.map_corpus([row["text"] for row in rows], "wording")
    assert [float(row["map_x"]) for row in tables.read("map.csv")] == expected.x.round(4).tolist()


@pytest.fixture
def novels(tmp_path, monkeypatch):
    """A folder as stylo takes it. The anonymous work is Bell's."""
    random = np.random.default_rng(0)
    habits = random.dirichlet(np.ones(60), 3)
    names = [f"{a}_{title}" for title in ("X", "Y", "Z") for a in ("Ames", "Bell", "Cole")]
    monkeypatch.chdir(tmp_path)
    Path("novels").mkdir()
    for number, name in enumerate([*names, "=Ames_W", "Anon_Q"]):
        words = random.choice(["id", *FILLER[:59]], 650, p=habits[number % 3])
        Path("novels", f"{name}.txt").write_text(" ".join(words))
    return kalends.read_corpus("novels")


def test_samples_a_consensus_and_the_exports(novels, run, tables):
    line = "map novels --sample-words 300 --n-words 20:50:10 --culling 50 --metric eder_delta"
    line += " --tree tree.svg --newick t.nwk --frequencies novels/f.csv --distances novels/d.csv"
    assert "Cut 22 samples" in run(line + " --out map.csv").out
    settings = {"n_words": [20, 30, 40, 50], "culling": 50, "metric": "eder_delta"}
    expected = kalends.map_corpus(novels.texts, ids=novels.ids, sample_words=300, **settings)
    assert Path("t.nwk").read_text() == expected.to_newick()
    assert all(x in Path("tree.svg").read_text() for x in ("Consensus of 4", ">Cole<", "Anon_Q_2"))
    for name, table in ("f", expected.frequencies), ("d", expected.distances):
        written = tables.read(f"novels/{name}.csv")
        numbers = [list(map(float, list(row.values())[2:])) for row in written]
        np.testing.assert_allclose(numbers, table, atol=1e-6)
    assert list(written[0])[1:4] == ["map_document", "'=Ames_W_1", "'=Ames_W_2"]
    assert [row["author"] for row in tables.read("map.csv")][-2:] == ["Cole", "Cole"]
    # The exports are not taken for the folder's metadata.
    assert "Too short for a sample" in run("map novels --sample-words 700").err


def test_the_names_give_the_label_and_the_group(novels, run, tables):
    assert "--label author --group work" in run("attribute novels --out a.csv").out
    assert tables.read("a.csv")[1]["label"] == "Bell"
    run("verify novels --claim Cole --out v.csv")
    assert tables.read("v.csv")[1]["likeliest_label"] == "Bell"
    assert "taking --label author from" in run("evaluate novels --group file").out
    tables.write("novels/metadata.csv", [{"id": "Ames_X", "year": 1850}])
    assert "--label author" in run("attribute novels", code=2).err


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("--n-words 500:100:100", 2, "FROM:TO:STEP"),
        ("--by wording --frequencies f.csv", 2, "by style"),
        ("--frequencies a.csv --distances a.csv", 1, "two outputs"),
        ("--newick novels/Ames_X.txt", 1, "part of the input"),
    ],
)
def test_map_refuses_bad_options(novels, run, options, code, message):
    assert message in run(f"map novels {options}", code=code).err


def test_written_dates_become_years():
    assert _as_values([f"3 March {year}" for year in range(1200, 1220)])[:2] == [1200, 1201]
    assert _as_values(["Ely", "1200", None]) == ["Ely", "1200", None]
