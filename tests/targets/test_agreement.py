"""The commands, the pages and the public calls read, fit and speak alike."""

import json
import re
from pathlib import Path
from urllib.request import urlopen

import pytest

import kalends

pytest.importorskip("flask")

PLACES = "--latitude north --longitude east"


def dater(known, wanted):
    return kalends.Dater().fit(
        known.texts,
        known.dates(),
        known.labels("archive"),
        known.ids,
        covariates=known.covariates("shelf"),
        undated=wanted.texts,
        undated_covariates=wanted.covariates("shelf"),
    )


def measurer(known, wanted):
    sizes, resolution = known.label_column("size")
    return kalends.Dater(dating_clause=None, resolution=resolution).fit(
        known.texts,
        sizes,
        known.labels("archive"),
        known.ids,
        covariates=known.covariates("shelf"),
        undated=wanted.texts,
        undated_covariates=wanted.covariates("shelf"),
    )


def attributor(known, wanted):
    authors = known.label_column("author", unknown="disputed").values
    return kalends.Attributor().fit(known.texts, authors, known.labels("archive"), known.ids)


def locator(known, wanted):
    places = known.places("north", "east")
    return kalends.Locator().fit(known.texts, places, known.labels("archive"), known.ids)


@pytest.fixture
def corpus(rows, tables):
    rows = tables.with_places(rows)
    for row in rows:
        row["north"], row["east"], row["shelf"] = row.pop("lat"), row.pop("lon"), row["truth"] // 60
        row["size"] = row["year"] and f"{row['truth'] / 7:.2f}".replace(".", ",")
    rows[80] |= {"year": f"after {rows[80]['truth'] + 40}", "author": "disputed"}
    rows[81]["text"] = ""
    tables.write("corpus.csv", rows)
    return kalends.read_corpus("corpus.csv")


def in_report(path):
    data = re.search(r'type="application/json"[^>]*>(.*?)</script>', Path(path).read_text("utf8"))
    return json.loads(data[1])["answers"]


def in_workbench(run, monkeypatch, options):
    answers = {}

    def look(workbench):
        for name in "overview", "table":
            with urlopen(workbench.url.replace("?", f"api/{name}?"), b"{}") as response:
                answers[name] = json.load(response)

    monkeypatch.setattr(kalends.Workbench, "wait", look)
    run(f"explore {options} --no-browser")
    return answers


def first_answers(table):
    """The workbench puts the document without words last."""
    return [row[:3] for row in table["rows"] if row[0] != "0081"][:7]


@pytest.mark.filterwarnings("ignore::kalends.CorpusWarning")
@pytest.mark.parametrize(
    ("command", "options", "others", "in_python"),
    [
        ("date", "--using shelf", ["rolling"], dater),
        ("attribute", "--label size --using shelf", ["rolling"], measurer),
        (
            "attribute",
            "--label author --unknown disputed",
            ["rolling", "verify --claim Anselm"],
            attributor,
        ),
        ("locate", PLACES, [], locator),
    ],
)
def test_every_way_in_gives_the_same(run, corpus, monkeypatch, command, options, others, in_python):
    known, wanted = corpus.select(range(80)), corpus.select(range(80, 88))
    model, options = in_python(known, wanted), f"corpus.csv {options} --group archive"
    names = corpus.place_names(latitude="north", longitude="east")
    kalends.write_report("python.html", model, wanted, group="archive", place_names=names)
    expected = in_report("python.html")
    summary = expected["overview"]["summary"]

    given, fit = [], type(model).fit

    def noting(self, texts, answers, **extras):
        taken = {name for name, value in extras.items() if value is not None}
        # A fold has no need of ids, and is not tested on the undated documents.
        taken -= {"ids", "undated_covariates", "unlocated"}
        given.append((repr(self), taken, extras.get("undated")))
        return fit(self, texts, answers, **extras)

    # `evaluate` looks at the signature.
    noting.__wrapped__ = fit
    monkeypatch.setattr(type(model), "fit", noting)

    printed = run(f"{command} {options} --report command.html").out
    assert (
        "\n".join(x for text, *_, more in summary for x in [text, *map("  ".__add__, more)])
        in printed
    )
    for page in in_report("command.html"), in_workbench(run, monkeypatch, options):
        assert page["overview"]["summary"] == summary
        assert first_answers(page["table"]) == first_answers(expected["table"])
    headline = next(text for text, *_ in summary if text.startswith("Cross-validated"))
    for other in others:
        assert headline in run(f"{other} {options}").out
    run(f"evaluate {options} --folds 2")
    assert len(given) == 4 + len(others)
    assert all(each == given[0] for each in given)
