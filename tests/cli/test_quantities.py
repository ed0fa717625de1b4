"""Labels that are numbers, several labels, and options that are given twice."""

import re

import numpy as np
import pytest

from kalends import Corpus
from kalends._io.number_column import as_numbers


@pytest.fixture
def longitudes(rows, tables):
    for row in rows:
        row["east"] = (row.pop("truth") - 1150) / 7
        row["lon"] = row.pop("year") and f"{row['east']:.3f}".replace(".", ",")
    rows[0]["lon"] = ""
    tables.write("corpus.csv", rows)
    return rows


def test_a_continuous_label_gets_an_estimate_and_an_interval(run, longitudes, tables):
    printed = run("attribute corpus.csv --label lon --out a.csv --save m --report a.html").out
    assert "continuous quantity" in printed
    table = tables.read("a.csv")
    lower, estimate, upper, truth = (
        np.array([row[name] or "nan" for row in table], float)
        for name in ("lower", "estimate", "upper", "east")
    )
    assert not ((lower >= estimate) | (estimate >= upper)).any()
    assert np.nanmean(upper - lower) < 5
    assert np.abs(estimate - truth).mean() < 1
    printed += run("attribute corpus.csv --label lon --model m --out b.csv").out
    assert tables.read("b.csv") == table
    printed += run("evaluate corpus.csv --label lon --folds 2 --out c.csv").out
    assert np.mean([float(row["error"]) for row in tables.read("c.csv")]) < 2
    assert not re.search(r"\b(year|date|period)", printed, re.IGNORECASE)
    assert "kalends attribute --model" in run("date corpus.csv --model m", 1).err


@pytest.mark.parametrize(
    ("cells", "kind", "resolution"),
    [
        ([1, 2, 3, 4, 5] * 20, None, None),
        ([1, 1.5, 2, 2.5] * 20, None, None),
        (list(range(1, 41)) * 3, None, None),
        (list(range(18, 90)) * 3, None, 1),
        (np.linspace(-9, 60, 50).round(3), None, 0.1),
        (np.linspace(0, 0.01, 50).round(6), None, 1e-5),
        (np.linspace(-9, 60, 50).round(3), "categories", None),
        ([1, 2, 3, 4, 5] * 20, "numbers", 1),
    ],
)
def test_grades_are_told_from_quantities(cells, kind, resolution):
    corpus = Corpus(range(len(cells)), ["a b"] * len(cells), columns={"x": cells})
    assert corpus.label_column("x", kind=kind or "auto").resolution == resolution


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", None, "−2", "NA"], [1.5, None, -2, None]),
        (["950", "1,200"], [950, 1200]),
        (["12,511", "9,100"], [12.511, 9.1]),
        (["007", "8"], None),
        (["1", "inf"], None),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    assert as_numbers(cells) == numbers


def test_a_word_among_numbers_is_a_mistake(run, longitudes, tables):
    longitudes[3]["lon"] = "far"
    tables.write("corpus.csv", longitudes)
    assert "should hold numbers, but has 'far'" in run("attribute corpus.csv --label lon", 1).err
    run("attribute corpus.csv --label lon --unknown far")


def test_each_of_several_labels_is_filled_in(run, longitudes, tables):
    run("attribute corpus.csv --label author --label lon --out both.csv")
    run("attribute corpus.csv --label author --out one.csv")
    both = tables.read("both.csv")
    assert [row["author_label"] for row in both] == [
        "",
        *(x["label"] for x in tables.read("one.csv")),
    ]
    assert all(row["lon_estimate"] for row in both)
    for option in "--save m", "--report a.html":
        assert (
            "one --label" in run(f"attribute corpus.csv --label author --label lon {option}", 2).err
        )


@pytest.mark.parametrize(
    "line",
    [
        "evaluate corpus.csv --label a --label b",
        "date corpus.csv --undated a --undated=b",
        "date corpus.csv --group a --group b",
        "neighbors corpus.csv -n 1 --count 2",
        "demo --report a.html --report b.html",
    ],
)
def test_a_second_value_is_never_dropped(run, rows, line):
    assert "can be given only once" in run(line, 2).err
