import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pages import ask, send

import kalends

pytest.importorskip("flask")


@pytest.fixture(scope="module")
def fitted(tables, tmp_path_factory):
    path = tables.write(tmp_path_factory.mktemp("explore") / "corpus.csv", tables.invent())
    corpus = kalends.read_corpus(path)
    return kalends.Dater().fit(corpus.texts, corpus.years, ids=corpus.ids), corpus


@pytest.fixture(scope="module")
def url(fitted):
    with kalends.explore(*fitted, browser=False) as workbench:
        yield workbench.url


@pytest.mark.parametrize(
    ("options", "column", "n_rows"),
    [
        ("corpus.csv --group archive --using archive", "recorded date", 88),
        ("corpus.csv --label author", "recorded label", 88),
        ("corpus.csv --label truth", "recorded value", 88),
        ("corpus.csv --places", "recorded place", 88),
        ("model", "recorded date", 80),
        ("corpus.csv --model model", "recorded date", 88),
    ],
)
def test_the_command(run, rows, tables, fitted, monkeypatch, options, column, n_rows):
    tables.write("corpus.csv", tables.with_places(rows))
    fitted[0].save("model")
    before, answers = {path: path.read_bytes() for path in Path().iterdir()}, {}

    def look(workbench):
        answers.update({name: ask(workbench.url, name) for name in ("table", "overview", "about")})

    monkeypatch.setattr(kalends.Workbench, "wait", look)
    assert "http://127.0.0.1:" in run(f"explore {options} --no-browser").out
    assert column in answers["table"]["columns"]
    assert len(answers["table"]["rows"]) == n_rows
    assert ["Command", f"kalends explore {options} --no-browser", True] in answers["about"]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_mistakes(run, rows, monkeypatch):
    assert "Name a corpus" in run("explore", 2).err
    assert "--as needs --label" in run("explore corpus.csv --as numbers", 2).err
    assert "needs --explore" in run("demo --no-browser", 2).err
    monkeypatch.setitem(sys.modules, "flask", None)
    assert "pip install flask" in run("explore corpus.csv", 1).err


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_it_cleanly(fitted, tmp_path):
    fitted[0].save(tmp_path / "model")
    with subprocess.Popen(
        [sys.executable, "-m", "kalends", "explore", tmp_path / "model", "--no-browser"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell ignores Ctrl-C for the jobs that it starts in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        url = next(line for line in process.stdout if "http://" in line).split()[-1]
        assert send(url)[0] == 200
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        assert process.stderr.read() == ""


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("command", "option"), [("date", ""), ("locate", "--places")])
def test_it_counts_as_the_terminal_does_and_opens_on_answers(
    run, rows, tables, monkeypatch, command, option
):
    rows = tables.with_places(rows)
    rows[0]["text"] = rows[80]["text"] = ""
    rows[1] |= {"year": "the feast of fools", "lat": "north"}
    tables.write("corpus.csv", rows)
    answers = {}

    def look(workbench):
        answers.update({name: ask(workbench.url, name) for name in ("table", "overview")})

    monkeypatch.setattr(kalends.Workbench, "wait", look)
    run(f"explore corpus.csv {option} --no-browser")
    printed = run(f"{command} corpus.csv").out
    assert [text for text, *_ in answers["overview"]["summary"] if text not in printed] == []
    assert [row[0] for row in answers["table"]["rows"][:8]] == [
        x["id"] for x in rows[81:] + rows[2:3]
    ]


@pytest.mark.filterwarnings("ignore")
def test_a_year_that_was_learnt_from_the_text_is_not_called_a_record(
    run, rows, tables, monkeypatch
):
    for row in rows[1:80]:
        row |= {"text": f"{row['text']} Datum anno domini {row['year']}.", "year": ""}
    rows[80]["year"] = "1100-1300"
    tables.write("corpus.csv", rows)
    table = {}
    monkeypatch.setattr(kalends.Workbench, "wait", lambda x: table.update(ask(x.url, "table")))
    assert "80 dated, 8 to date" in run("explore corpus.csv --wider-than 50 --no-browser").out
    recorded = {row[0]: row[table["columns"].index("recorded date")] for row in table["rows"]}
    assert recorded["0000"] == str(rows[0]["truth"])
    assert recorded["0001"] == f"{rows[1]['truth']} (stated)"
