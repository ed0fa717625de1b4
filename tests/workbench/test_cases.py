from dataclasses import replace

import numpy as np
import pytest
from pages import ask

import kalends

pytest.importorskip("flask")


@pytest.fixture(scope="module")
def fitted(tables, tmp_path_factory):
    path = tables.write(tmp_path_factory.mktemp("explore") / "corpus.csv", tables.invent())
    corpus = kalends.read_corpus(path)
    return kalends.Dater().fit(corpus.texts, corpus.years, ids=corpus.ids), corpus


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
    days = np.datetime64("2021-01-01") + 5 * (years - 1100).astype("m8[D]")
    dater = kalends.Dater().fit(texts[:80], days)
    with kalends.explore(dater, browser=False) as workbench:
        case = ask(workbench.url, "case", text=texts[80], earliest="2022-03", latest="2022-03")
        noon = "2022-03-05T12:00"
        one_day = ask(workbench.url, "case", text=texts[80], earliest=noon, latest=noon)
    assert all(day.startswith("2022-03-") for day in case["range"].split(" to "))
    assert set(one_day["range"].split(" to ")) == {"2022-03-05"}
