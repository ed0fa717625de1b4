from collections import Counter

import numpy as np
import pytest
from authors import by_authors
from scipy.cluster.hierarchy import fcluster, is_valid_linkage
from scipy.spatial import KDTree
from sklearn import config_context

import kalends
from kalends._maps import map_corpus


def nearest_agree(result, labels):
    return np.mean(
        labels[KDTree(result.coordinates).query(result.coordinates, 2)[1][:, 1]] == labels
    )


@pytest.mark.parametrize("by", ["style", "wording"])
@pytest.mark.parametrize("layout", ["tsne", "pca"])
def test_authors_lie_together(by, layout):
    texts, authors = by_authors(30)
    result = kalends.map_corpus(texts, by, layout=layout)
    assert nearest_agree(result, authors) == 1
    assert len(set(zip(fcluster(result.linkage, 3, "maxclust"), authors, strict=True))) == 3


@pytest.mark.parametrize("layout", ["tsne", "pca"])
@pytest.mark.parametrize("options", [{}, {"metric": "burrows_delta"}, {"by": "wording"}])
def test_a_large_corpus_is_placed_among_a_sample(layout, options, monkeypatch):
    for name, value in {"MOST_IN_TREE": 50, "MOST_LANDMARKS": 30, "ROWS_AT_ONCE": 40}.items():
        monkeypatch.setattr(map_corpus, name, value)
    texts, authors = by_authors(120)
    result = kalends.map_corpus(texts, layout=layout, **options)
    assert nearest_agree(result, authors) == 1
    assert len(result.tree_rows) == len(result.linkage) + 1 == 50
    clusters = fcluster(result.linkage, 3, "maxclust")
    assert len(set(zip(clusters, authors[result.tree_rows], strict=True))) == 3


@pytest.mark.parametrize("layout", ["tsne", "pca"])
def test_scikit_learns_data_frame_output_changes_nothing(layout, monkeypatch):
    monkeypatch.setattr(map_corpus, "MOST_LANDMARKS", 12)
    texts, _ = by_authors(15)
    with config_context(transform_output="pandas"):
        found = kalends.map_corpus(texts, layout=layout).coordinates
    np.testing.assert_array_equal(found, kalends.map_corpus(texts, layout=layout).coordinates)


@pytest.mark.parametrize("n_texts", [3, 8, 20, 45])
def test_a_small_map_neither_collapses_nor_flies_apart(n_texts):
    texts, _ = by_authors(n_texts, n_authors=n_texts)
    points = kalends.map_corpus(texts, layout="tsne").coordinates
    radii = np.linalg.norm(points - points.mean(axis=0), axis=1)
    assert 0.1 < radii.max() < 3 * np.median(radii)


def test_a_script_without_spaces():
    texts, authors = by_authors(12)
    unspaced = ["".join(chr(0x0E01 + ord(c) % 32) for c in text) for text in texts]
    assert nearest_agree(kalends.map_corpus(unspaced), authors) == 1
    result = kalends.map_corpus(unspaced, sample_words=1000)
    assert (len(result), nearest_agree(result, authors[result.documents])) == (24, 1)


@pytest.mark.parametrize("layout", ["tsne", "pca"])
def test_empty_texts_and_copies(layout):
    texts, _ = by_authors(3)
    result = kalends.map_corpus(["", *texts, texts[0]], layout=layout, ids=list("abcde"))
    assert np.isnan(result.x).tolist() == [True, False, False, False, False]
    assert is_valid_linkage(result.linkage)
    assert result.ids[result.tree_rows[result.linkage[0, :2].astype(int)]].tolist() == ["b", "e"]
    assert list(result.to_frame()) == ["id", "x", "y"]
    with pytest.raises(ValueError, match="at least 3 texts"):
        kalends.map_corpus(["", *texts[:2]])


def naive_table(shingled, n_words, culling):
    totals = Counter(each for shingles in shingled for each in shingles)
    shared = [
        each
        for each, _ in totals.most_common()
        if 100 * sum(each in shingles for shingles in shingled) / len(shingled) >= culling
    ][:n_words]
    return shared, [[100 * row.count(each) / len(row) for each in shared] for row in shingled]


@pytest.mark.parametrize(("unit", "order"), [("word", 1), ("word", 2), ("char", 3)])
@pytest.mark.parametrize("culling", [0, 25])
def test_samples_features_and_distances_follow_their_definitions(unit, order, culling):
    texts, _ = by_authors(5, n_words=250)
    texts += [" ".join(texts[0].split()[:length]) for length in (100, 40)]
    samples = [text.split()[start : start + 100] for text in texts[:5] for start in (0, 100)]
    samples += [text.split() for text in texts[5:]]
    options = {"unit": unit, "order": order, "n_words": 45, "culling": culling, "fold": False}
    result = kalends.map_corpus(
        texts, ids=list("abcdefg"), sample_words=100, metric="burrows_delta", **options
    )
    assert result.ids.tolist() == [a + n for a in "abcde" for n in ("_1", "_2")] + ["f_1", "g"]
    assert result.documents.tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6]

    glue, rows = (" ", samples) if unit == "word" else ("", map(" ".join, samples))
    shingled = [[glue.join(x[n : n + order]) for n in range(len(x) - order + 1)] for x in rows]
    features, table = naive_table(shingled, 45, culling)
    assert (result.features.tolist(), result.n_words) == (features, [len(features)])
    np.testing.assert_allclose(result.frequencies, table)
    scores = (table - np.mean(table, axis=0)) / np.std(table, axis=0, ddof=1)
    expected = np.abs(scores[:, None] - scores).mean(axis=2)
    np.testing.assert_allclose(result.distances, expected, atol=1e-12)
    np.testing.assert_allclose(result.linkage[0, 2], np.sort(expected)[:, 1].min(), atol=1e-12)


def test_features_are_named_as_they_are_written():
    result = kalends.map_corpus(["have HAVE haue just", "just very", "very very haue"])
    assert result.features.tolist() == ["have", "very", "just"]


def test_a_text_too_short_for_a_feature_is_left_out():
    result = kalends.map_corpus(["one", *by_authors(4)[0]], order=2)
    assert np.isnan(result.x).tolist() == [True, False, False, False, False]
    assert np.isfinite(result.distances).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "wording", "culling": 20}, "for a map by style"),
        ({"culling": 101}, "percentage"),
        ({"culling": 100}, "No word is in 100%"),
        ({"consensus": True}, "share from 0.5 to 1"),
        ({"consensus": 0.4}, "share from 0.5 to 1"),
        ({"n_words": [100, 200]}, "different lengths"),
        ({"n_words": []}, "empty"),
        ({"sample_words": 0}, "sample_words"),
        ({"metric": "cosine"}, "cosine_delta"),
    ],
)
def test_a_map_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        kalends.map_corpus(["a b", "b c", "c d"], **options)


def test_one_very_long_word_does_not_pad_the_other_features():
    texts = by_authors(30)[0]
    word = "x" * 100_000
    features = kalends.map_corpus([f"{word} {texts[0]}", *texts[1:]], layout="pca").features
    assert word in features
    assert features.nbytes < len(word)
