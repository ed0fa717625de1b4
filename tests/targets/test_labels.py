import numpy as np
import pytest

import kalends
from kalends import Corpus, PaperAttributor
from kalends._io.number_column import as_numbers

METHODS = pytest.mark.parametrize("method", ["best", "paper"])


def column(rows, name):
    return [row[name] for row in rows]


def test_the_paper_attributes_as_its_classifier_does(rows):
    texts, authors = column(rows, "text"), column(rows, "archive")[:80]
    ours = PaperAttributor().fit(texts[:80], authors).estimate(texts[80:]).label
    assert list(ours) == list(
        kalends.KernelClassifier().fit(texts[:80], authors).predict(texts[80:])
    )


@METHODS
def test_attribute(run, rows, tables, method):
    rows[80]["author"], rows[81]["author"] = "Unknown", "disputed"
    tables.write("corpus.csv", rows)
    options = f"--label author --unknown disputed --group archive --method {method}"
    assert "unseen archive" in run(f"attribute corpus.csv {options} --out labels.csv").out
    found = tables.read("labels.csv")
    assert column(found, "id") == column(rows[80:], "id")
    for row in found:
        if abs(int(row["truth"]) - 1200) > 10:
            assert row["label"] == ("Anselm" if int(row["truth"]) < 1200 else "Bernard")


def test_labels_that_differ_in_case_are_pointed_out(run, rows, tables):
    rows[0]["author"] = "ANSELM"
    tables.write("corpus.csv", rows)
    assert "'ANSELM' and 'Anselm'" in run("attribute corpus.csv --label author").err


def test_one_text_under_two_labels_is_pointed_out(run, rows, tables):
    tables.write("corpus.csv", [*rows[:9], rows[0] | {"id": "again", "author": "Odo"}])
    assert "such as 'again' and '0000'" in run("attribute corpus.csv --label author").err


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
