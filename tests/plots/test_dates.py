import io
import sys

import numpy as np
import pytest

import kalends
from kalends import plots

Figure = pytest.importorskip("matplotlib.figure").Figure


@pytest.fixture(scope="module")
def dated(tables):
    rows = tables.invent(n_undated=0)
    texts, years = [row["text"] for row in rows], [row["year"] for row in rows]
    return kalends.Dater().fit(texts[1:], years[1:]), texts, years


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.savefig(io.BytesIO())


def test_distribution(dated, ax):
    dater, texts, years = dated
    curve, estimate, truth = plots.distribution(dater, texts[0], truth=years[0], ax=ax).lines
    assert curve.get_ydata().sum() == pytest.approx(1, abs=0.003)
    assert estimate.get_xdata()[0] == dater.predict(texts[:1])[0]
    assert truth.get_xdata()[0] == years[0]
    with pytest.raises(ValueError, match="say nothing"):
        plots.distribution(dater, "nothing like this", ax=ax)


def test_phrase_history(dated, ax):
    dater, texts, years = dated
    word = texts[0].split()[0]
    line, _ = plots.phrase_history(dater, [word, r"_a $\nonsense$"], ax=ax).lines
    history, shown = dater.phrase_history(word), line.get_xdata()
    assert (shown[0], shown[-1]) == (min(years[1:]), max(years[1:]))
    np.testing.assert_allclose(
        line.get_ydata(), 100 * np.interp(shown, history.grid, history.share)
    )
    assert len(ax.get_legend().get_texts()) == 2


def test_predicted_against_true(dated, ax):
    dater, _, years = dated
    plots.predicted_against_true(dater, ax=ax)
    plots.predicted_against_true([[1100, 1110], [1200, 1200]], [1103, np.nan], ax=ax)
    held_out, given = (dots.get_offsets() for dots in ax.collections)
    np.testing.assert_allclose(held_out, np.column_stack([years[1:], dater.cv_.predictions]))
    assert given.tolist() == [[1105, 1103]]


def test_a_missing_matplotlib_is_named(dated, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match="pip install"):
        plots.predicted_against_true(dated[0])


def test_years_before_christ_are_written_as_such(ax):
    plots.predicted_against_true([-100, -20, 100], [-90, 0, 80], ax=ax).figure.savefig(io.BytesIO())
    assert {"100 BC", "BC/AD", "100"} <= {label.get_text() for label in ax.get_xticklabels()}
