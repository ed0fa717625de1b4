"""The workbench's server, its command, and the saved case. The page is tested in pages/."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest

import kalends

pytest.importorskip("flask")


def send(url, path="/", body=None, token=True, **headers):
    address = urlsplit(url)
    connection = HTTPConnection(address.hostname, address.port)
    target = f"{path}?{address.query}" if token else path
    connection.request("GET" if body is None else "POST", target, body, headers)
    response = connection.getresponse()
    content = response.read().decode()
    connection.close()
    return response.status, content, response.headers


def ask(url, name, **question):
    status, content, _ = send(url, f"/api/{name}", json.dumps(question))
    assert status == 200, content
    return json.loads(content)


@pytest.fixture(scope="module")
def fitted(tables, tmp_path_factory):
    path = tables.write(tmp_path_factory.mktemp("explore") / "corpus.csv", tables.invent())
    corpus = kalends.read_corpus(path)
    return kalends.Dater().fit(corpus.texts, corpus.years, ids=corpus.ids), corpus


@pytest.fixture(scope="module")
def url(fitted):
    with kalends.explore(*fitted, browser=False) as workbench:
        yield workbench.url


def test_only_its_own_address_and_token_are_answered(url):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", url)
    status, page, headers = send(url)
    assert status == 200
    assert "default-src 'none'" in page
    assert headers["Referrer-Policy"] == "no-referrer"
    for path, body in [("/", None), ("/api/table", "{}"), ("/nothing", None)]:
        assert send(url, path, body, token=False)[0] == 403
        assert send(url, f"{path}?token=%C3%A9{'x' * 31}", body, token=False)[0] == 403
        assert send(url, path, body, Host=f"example.test:{urlsplit(url).port}")[0] == 403


def test_no_file_is_served(url, fitted):
    for path in ["/corpus.csv", "/static/page.css", "/web/main.js", str(fitted[1].sources[0])]:
        assert send(url, path)[0] == 404
    assert send(url, "/api/corpus.csv", "{}")[0] == 404


def test_large_requests_are_refused(fitted, monkeypatch):
    monkeypatch.setattr("kalends._workbench.server.MAX_REQUEST_BYTES", 1000)
    body = json.dumps({"text": "a " * 1000}).encode()
    with kalends.explore(fitted[0], browser=False) as workbench:
        assert send(workbench.url, "/api/case", body)[0] == 413
        assert send(workbench.url, "/api/case", iter([body]))[0] == 413  # of unstated length
        assert ask(workbench.url, "case", text="a")["noEvidence"]


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("case", "[1", "JSON object"),
        ("case", '{"text": 3}', "text must be"),
        ("case", '{"id": "nobody"}', "No document has the id 'nobody'"),
        ("case", '{"text": "a", "struck": [{"start": 0, "end": 9}]}', "must run forwards"),
        ("case", '{"text": "a", "struck": [[0, 1]]}', "Each of struck"),
        ("case", '{"text": "a", "groups": [["archive", "Z"]]}', "No known document has 'Z'"),
        ("case", '{"text": "a", "earliest": "1200", "latest": "1100"}', "end before they begin"),
        ("lines", '{"phrase": "a", "start": -1}', "must not be negative"),
        ("case", f'{{"text": "a", "struck": [{{"start": 0, "end": {10**30}}}]}}', "nor above"),
        ("case", f'{{"text": "a", "earliest": "{10**400}"}}', "Cannot read"),
        ("family", '{"family": 99999}', "no family"),
    ],
)
def test_bad_questions_get_a_reason(url, name, body, message):
    status, content, _ = send(url, f"/api/{name}", body)
    assert status == 400
    assert message in content


def test_each_workbench_has_its_own_token_and_frees_its_port(url, fitted, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with kalends.explore(fitted[0]) as other:
        assert opened == [other.url]
        assert urlsplit(other.url).query != urlsplit(url).query
        assert len(ask(other.url, "table")["rows"]) == 80
    socket.create_server(("127.0.0.1", urlsplit(other.url).port)).close()


def test_repeated_ids_and_a_model_without_ids(fitted):
    corpus = replace(fitted[1], ids=["a"] * 88)
    dater = kalends.Dater().fit(corpus.texts, corpus.years)
    with kalends.explore(dater, corpus, browser=False) as workbench:
        assert len({row[0] for row in ask(workbench.url, "table")["rows"]}) == 88
        case = ask(workbench.url, "case", id="a (3)")
    nearest = dater.judge(2).explanation.parallels[0]
    assert case["text"] == corpus.texts[2]
    assert case["known"][0]["id"] == f"a ({nearest.id + 1})"


def test_a_document_that_alone_has_its_label_says_so(fitted):
    texts, labels = fitted[1].texts[:9], list("abbbbcccc")
    with kalends.explore(kalends.Attributor().fit(texts, labels), browser=False) as workbench:
        alone, other = (ask(workbench.url, "case", id=id)["record"] for id in "01")
    assert "no other document has its label" in alone
    assert other == "recorded label: b · judged without itself"


def test_the_copies_are_those_that_a_case_is_judged_without(fitted):
    texts = fitted[1].texts[:80]
    texts[1], texts[7] = texts[0] + " amen", texts[5][:-20]
    # The groups are works, since each has one year.
    years, groups = fitted[1].years[:80].copy(), np.arange(80)
    years[11], groups[11] = years[10], 10
    dater = kalends.Dater().fit(texts, years, groups)
    with kalends.explore(dater, browser=False) as workbench:
        copies, works = ask(workbench.url, "copies")
        cited = {each["id"] for each in ask(workbench.url, "case", id="0")["known"]}
    sets = {}
    for listing in copies, works:
        for document, _, number, *_ in listing["rows"]:
            sets.setdefault((listing["id"], number), []).append(int(document["id"]))
    assert sorted(sets.values()) == [dater.judge(id).left_out for id in (0, 5, 10)]
    assert not cited & {"0", "1"}


def test_limits_in_days(fitted):
    texts, years = fitted[1].texts, fitted[1].years[:80, 0].astype(int)
    dater = kalends.Dater().fit(texts[:80], np.datetime64("2021-01-01") + 5 * (years - 1100))
    with kalends.explore(dater, browser=False) as workbench:
        case = ask(workbench.url, "case", text=texts[80], earliest="2022-03", latest="2022-03")
    assert all(day.startswith("2022-03-") for day in case["range"].split(" to "))


def test_a_case_is_written_as_the_workbench_saves_it(url, fitted, tmp_path):
    (model, corpus), path = fitted, tmp_path / "case.html"
    argued = {"id": "0081", "without": ["0003"]}
    kalends.write_case(path, model, corpus=corpus, struck=[(0, 40)], limits=(1120, None), **argued)
    question = argued | {"struck": [{"start": 0, "end": 40}], "earliest": "1120"}
    assert path.read_text("utf8") == send(url, "/api/export", json.dumps(question))[1]
    with pytest.raises(ValueError, match="an input"):
        kalends.write_case(corpus.sources[0], model, "a text", corpus=corpus)
    with pytest.raises(ValueError, match="Give a text"):
        kalends.write_case(path, model)


def test_a_checksum_follows_the_content_alone(fitted, tmp_path):
    model, corpus = fitted
    model.save(tmp_path / "model")
    loaded = kalends.load(tmp_path / "model").documents_
    assert kalends.checksum(loaded) == kalends.checksum(model.documents_)
    assert kalends.checksum(replace(corpus, sources=())) == kalends.checksum(corpus)
    shifted = [corpus.texts[0][:-1], corpus.texts[0][-1] + corpus.texts[1], *corpus.texts[2:]]
    variants = [corpus, replace(corpus, texts=shifted), replace(corpus, years=corpus.years + 1)]
    variants += [loaded, replace(loaded, ranges=loaded.ranges + 1)]
    assert len(set(map(kalends.checksum, variants))) == 5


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
