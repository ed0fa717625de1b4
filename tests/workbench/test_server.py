import json
import re
import socket
from urllib.parse import urlsplit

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
