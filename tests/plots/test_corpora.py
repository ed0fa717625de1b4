import numpy as np
import pytest
from authors import write

import kalends
from kalends import plots

Figure = pytest.importorskip("matplotlib.figure").Figure

AUTHORS = [f"Author {number // 2}" for number in range(60)] + [None]


@pytest.fixture(scope="module")
def result():
    texts = [write(number // 2, number, 100) for number in range(61)]
    return kalends.map_corpus(texts, layout="pca", ids=[*map(str, range(60)), "Anon"])


@pytest.mark.parametrize("plot", [plots.corpus_map, plots.corpus_tree])
def test_more_authors_than_colours_are_told_apart_by_shape(result, plot):
    ax = plot(result, AUTHORS, ax=Figure().subplots())
    drawn = [
        (*color, points.get_paths()[0].vertices.tobytes())
        for points in ax.collections
        for color in points.get_facecolors()
    ]
    assert (len(drawn), len(set(drawn))) == (61, 31)
    key = ax.get_legend().legend_handles
    assert len({(str(each.get_color()), each.get_marker()) for each in key}) == 31


def test_a_large_map_names_the_texts_in_question(result):
    (name,) = plots.corpus_map(result, AUTHORS, ax=Figure().subplots()).texts
    assert name.get_text() == "Anon"
    np.testing.assert_array_equal(name.xy, result.coordinates[-1])
    assert not plots.corpus_map(result, [None] * 60 + ["x"], ax=Figure().subplots()).texts
