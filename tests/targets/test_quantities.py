"""Labels that are continuous quantities."""

import re

import numpy as np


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


def test_a_word_among_numbers_is_a_mistake(run, longitudes, tables):
    longitudes[3]["lon"] = "far"
    tables.write("corpus.csv", longitudes)
    assert "should hold numbers, but has 'far'" in run("attribute corpus.csv --label lon", 1).err
    run("attribute corpus.csv --label lon --unknown far")
