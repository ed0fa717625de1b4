from pathlib import Path

import pytest

import kalends
from kalends import write_report


def test_probabilities_are_found_a_few_documents_at_a_time(rows, monkeypatch):
    corpus = kalends.read_corpus("corpus.csv")
    dater = kalends.Dater().fit(corpus.texts, corpus.years)
    write_report("whole.html", dater, corpus)
    monkeypatch.setattr("kalends._report.dates._CELLS_AT_ONCE", 7 * len(dater.grid_))
    estimates = dater.estimate(corpus.texts)
    write_report("pieces.html", dater, corpus, estimates)
    assert "probabilities" not in vars(estimates)
    assert Path("pieces.html").read_bytes() == Path("whole.html").read_bytes()


def test_refusals(rows):
    corpus = kalends.read_corpus("corpus.csv")
    dater = kalends.Dater().fit(corpus.texts, corpus.years)
    with pytest.raises(ValueError, match="an input"):
        write_report("corpus.csv", dater, corpus)
    with pytest.raises(ValueError, match="1 estimates for 88"):
        write_report("report.html", dater, corpus, dater.estimate(corpus.texts[:1]))
    with pytest.raises(TypeError, match="PaperDater"):
        write_report("report.html", kalends.KernelRegressor(), corpus)
