import pytest

import kalends
from kalends import plots


def test_plots_show_days_and_use_covariates(news):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    from kalends import plots

    corpus = kalends.read_corpus("corpus.csv")
    archives = {"archive": corpus.labels("archive")}
    dater = kalends.Dater().fit(corpus.texts, corpus.dates(), covariates=archives)
    text, truth = news[81]["text"], news[81]["truth"]
    ax = plots.distribution(dater, text, covariates={"archive": "B"}, truth=truth)
    assert f"true day, {truth}" in [each.get_text() for each in ax.get_legend().get_texts()]
    with pytest.warns(UserWarning, match="'archive'"):
        plots.distribution(dater, text)
    for ax in plots.predicted_against_true(dater), plots.phrase_history(dater, text[:6]):
        ax.figure.canvas.draw()
        assert 18_000 < ax.get_xlim()[0] < 19_000  # Matplotlib counts days from 1970.
    pyplot.close("all")


def test_a_map_is_plotted_in_one_piece_across_the_date_line(rows):
    pytest.importorskip("matplotlib").use("agg")
    texts = [row["text"] for row in rows]
    places = [(-17, 170 + (row["truth"] - 1100) / 10) for row in rows]
    locator = kalends.Locator().fit(texts[:80], places[:80])
    axes = plots.probability_map(locator, texts[80], truth=places[80])
    assert len(axes.patches) == locator.estimate(texts[80:81]).in_region.sum()
    west, east = axes.get_xlim()
    assert east - west < 30
    with pytest.raises(ValueError, match="no place"):
        plots.probability_map(locator, "nothing like this was ever written")
