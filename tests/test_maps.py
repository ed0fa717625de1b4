from collections import Counter
from statistics import mean, stdev

import numpy as np
import pytest
import synthetic
from scipy.cluster.hierarchy import fcluster, is_valid_linkage
from scipy.spatial import KDTree

import kalends
from kalends import _maps


def by_authors(n_texts, n_authors=3, n_words=300, seed=0):
    random = np.random.default_rng(seed)
    habits = random.dirichlet(np.ones(60), n_authors)
    authors = np.arange(n_texts) % n_authors
    words = synthetic.FILLER[:60]
    return [" ".join(random.choice(words, n_words, p=habits[a])) for a in authors], authors


def naive_z_scores(texts, corpus, n_words):
    words = [word for word, _ in Counter(" ".join(corpus).split()).most_common(n_words)]

    def rates(text):
        return [text.split().count(word) / len(text.split()) for word in words]

    columns = list(zip(*map(rates, corpus), strict=True))
    centers, spreads = list(map(mean, columns)), list(map(stdev, columns))
    return (np.array(list(map(rates, texts))) - centers) / spreads


@pytest.mark.parametrize("n_words", [1, 20, 500])
def test_delta_follows_its_definition(n_words):
    corpus, _ = by_authors(9, n_words=120)
    asked = [text + " unheard of" for text in by_authors(4, seed=1)[0]]
    theirs = naive_z_scores(corpus, corpus, n_words)
    for texts, others in [(corpus, None), (asked, corpus)]:
        ours = naive_z_scores(texts, corpus, n_words)
        burrows = [[np.abs(a - b).mean() for b in theirs] for a in ours]
        cosine = [[1 - a @ b / (a @ a * (b @ b)) ** 0.5 for b in theirs] for a in ours]
        shouted = [text.upper() for text in texts]
        for metric, expected in {"burrows_delta": burrows, "cosine_delta": cosine}.items():
            found = kalends.pairwise_distances(shouted, others, metric, n_words=n_words)
            np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("metric", ["burrows_delta", "cosine_delta"])
def test_delta_of_counts_and_of_empty_texts(metric):
    texts, _ = by_authors(6)
    expected = kalends.pairwise_distances(texts, metric=metric)
    counts = kalends.Shingler(order=1).fit_transform(texts)
    np.testing.assert_allclose(
        kalends.pairwise_distances(counts, metric=metric), expected, atol=1e-12
    )
    found = kalends.pairwise_distances([*texts, "..."], metric=metric)
    np.testing.assert_allclose(found[:-1, :-1], expected, atol=1e-12)
    assert np.isnan(found[-1]).all()
    assert np.isnan(found[:, -1]).all()


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["a b", ""], {"metric": "burrows_delta"}, "at least 2 texts"),
        (["a b", "b a"], {"metric": "cosine_delta"}, "same rates"),
        (["a b", "b c"], {"metric": "cosine_delta", "idf": True}, "no alpha"),
        (["a b", "b c"], {"n_words": 5}, "n_words is for Delta"),
        (["a b", "b c"], {"metric": "delta"}, "burrows_delta"),
    ],
)
def test_delta_refuses(texts, options, message):
    with pytest.raises(ValueError, match=message):
        kalends.pairwise_distances(texts, **options)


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
def test_a_large_corpus_is_placed_among_a_sample(layout, monkeypatch):
    for name, value in {"MOST_IN_TREE": 50, "MOST_LANDMARKS": 30, "ROWS_AT_ONCE": 40}.items():
        monkeypatch.setattr(_maps, name, value)
    texts, authors = by_authors(120)
    result = kalends.map_corpus(texts, layout=layout)
    assert nearest_agree(result, authors) == 1
    assert len(result.tree_rows) == len(result.linkage) + 1 == 50
    clusters = fcluster(result.linkage, 3, "maxclust")
    assert len(set(zip(clusters, authors[result.tree_rows], strict=True))) == 3


def test_a_script_without_spaces():
    texts, authors = by_authors(12)
    unspaced = ["".join(chr(0x0E01 + ord(c) % 32) for c in text) for text in texts]
    assert nearest_agree(kalends.map_corpus(unspaced), authors) == 1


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
