import io

import pytest

import kalends
from kalends import plots

Figure = pytest.importorskip("matplotlib.figure").Figure


@pytest.mark.parametrize("plot", [plots.corpus_map, plots.corpus_tree])
def test_colours_follow_the_documents_and_names_stay_text(plot):
    ids, colors = ["$\\a$", "b", "c", "d", "e"], ["$\\x$", "_y", "$\\x$", None, "_y"]
    result = kalends.map_corpus(["a a b", "c c d", "a a a b", "e", ""], ids=ids)
    ax = plot(result, colors, title="$\\z$", ax=Figure().subplots())
    ax.figure.savefig(io.BytesIO())
    assert [each.get_text() for each in ax.get_legend().get_texts()] == ["$\\x$", "_y", "(unknown)"]
    shown = [each.get_text() for each in ax.texts or ax.get_yticklabels()]
    drawn = dict(zip(shown, map(tuple, ax.collections[-1].get_facecolors()), strict=False))
    assert drawn["$\\a$"] == drawn["c"] != drawn["b"] != drawn["d"]
