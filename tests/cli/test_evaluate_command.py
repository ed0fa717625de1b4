import datetime
import re

import numpy as np
import pytest

METHODS = pytest.mark.parametrize("method", ["best", "paper"])


@METHODS
def test_evaluate_dates(run, rows, tables, method):
    printed = run(f"evaluate corpus.csv --group archive --folds 2 --method {method} --out t.csv")
    assert "2-fold, grouped: 80 documents" in printed.out
    errors = [abs(int(row["estimate"]) - int(row["year"])) for row in tables.read("t.csv")]
    stated = float(re.search(r"Mean error +([\d.]+)", printed.out)[1])
    assert stated == pytest.approx(np.mean(errors), abs=0.3)


def test_evaluate_labels(run, rows, tables):
    printed = run("evaluate corpus.csv --label author --folds 2 --out t.csv")
    right = np.mean([row["label"] == row["author"] for row in tables.read("t.csv")])
    assert right > 0.8
    assert re.search(rf"Accuracy +{right:.1%}", printed.out)


def test_a_short_corpus_is_evaluated_in_days(run, news, tables):
    printed = run("evaluate corpus.csv --folds 2 --out tested.csv").out
    table = tables.read("tested.csv")
    mean = float(re.search(r"Mean error \(days\) +(\S+)", printed)[1])
    assert mean == pytest.approx(np.mean([float(row["error"]) for row in table]), abs=0.1)
    miss = datetime.date.fromisoformat(table[1]["estimate"]) - news[1]["truth"]
    assert float(table[1]["error"]) == pytest.approx(abs(miss.days), abs=1)
