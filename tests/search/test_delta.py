from collections import Counter
from statistics import mean, stdev

import numpy as np
import pytest
from authors import by_authors

import kalends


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
        n = ours.shape[1]
        weights = [(n - rank + 2) / n for rank in range(1, n + 1)]
        eder = [[(np.abs(a - b) * weights).mean() for b in theirs] for a in ours]
        shouted = [text.upper() for text in texts]
        for metric, expected in {
            "burrows_delta": burrows,
            "cosine_delta": cosine,
            "eder_delta": eder,
        }.items():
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
