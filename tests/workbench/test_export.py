import json

import pytest
from pages import send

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
