from pathlib import Path

import pytest

import kalends


def test_using_columns(run, rows, tables):
    for row in rows:
        row["size"] = f"{row['truth'] / 7:.2f}".replace(".", ",")
    rows[0]["size"] = "?"
    tables.write("corpus.csv", rows)
    printed = run("date corpus.csv --using SIZE --using archive --save m --out a.csv").out
    assert "'size' as numbers and 'archive' as categories" in printed
    run("date corpus.csv --model m --using size --out b.csv --report b.html")
    assert tables.read("a.csv") == tables.read("b.csv")
    assert "not fitted with" in run("date corpus.csv --model m --using truth", 1).err

    tables.write("new.csv", [{"id": row["id"], "text": row["text"]} for row in rows[80:]])
    assert run("date new.csv --model m --out c.csv --report c.html").err.count("lack") == 1
    errors = [[row["expected_error"] for row in tables.read(x)] for x in ("a.csv", "c.csv")]
    assert errors[0] != errors[1]

    dater, corpus = kalends.load("m"), kalends.read_corpus("corpus.csv")
    undated = corpus.select(corpus.undated)
    kalends.write_report("own.html", dater, undated)
    sizes = [float(size.replace(",", ".")) for size in undated.labels("size")]
    given = {"size": sizes, "archive": undated.labels("archive")}
    kalends.write_report("given.html", dater, undated, covariates=given)
    assert Path("own.html").read_bytes() == Path("given.html").read_bytes()
    with pytest.warns(UserWarning, match="'archive', 'size', which these documents lack"):
        kalends.write_report("own.html", dater, kalends.read_corpus("new.csv"))


@pytest.mark.parametrize("command", ["date", "evaluate"])
@pytest.mark.parametrize("column", ["year", "Text", "id"])
def test_using_refuses_leaks(run, rows, command, column):
    assert f"cannot take {column!r}" in run(f"{command} corpus.csv --using {column}", 1).err


def test_groups_of_one_document_give_one_accuracy(run, rows):
    printed = run("attribute corpus.csv --label author --group id").out
    assert "Accuracy on an unseen id" in printed
    assert "Cross-validated" not in printed
