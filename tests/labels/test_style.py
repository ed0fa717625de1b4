"""The parts of the evidence of style, each against a slow and simple way to get the same."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from kalends._labels.style import pieces
from kalends._labels.style.lexicon import NAME, Lexicon, choose_shingles
from kalends._labels.style.scorer import Pooling
from kalends._labels.style.style_learner import CONSTANT, STRENGTH, StyleLearner
from kalends._labels.style.style_tokens import TokenRules
from kalends._labels.style.style_vectors import _mean_root


def tokens_of(*texts):
    found = TokenRules().read(list(texts))
    return [[found.types[n] for n in found.sequence[found.texts == t]] for t in range(len(texts))]


def test_tokens_are_words_and_marks():
    first, empty, last = tokens_of("Well, it's 12 well-known men.", "", "日本。")
    assert " ".join(first) == "well , it ' s 0 well - known men ."
    assert (empty, last) == ([], ["日", "本", "。"])


def test_a_printers_choices_change_no_token():
    variants = "“It’s ﬁne—or so…”", "'It's fine -- or so...'", "« It's fi-\nne – or so… »"
    first, *others = tokens_of(*variants)
    assert others == [first, first]


@pytest.mark.parametrize("seed", range(3))
def test_counts_are_those_of_plain_python(seed):
    random = np.random.default_rng(seed)
    words = [*map("".join, random.choice(list("abcé"), (90, 4))), ",", "Anna", "Bert"]
    texts = [" ".join(random.choice(words, n)) for n in random.integers(0, 300, 12)]
    tokens = TokenRules().read(texts)
    rows = [[NAME if word[0].isupper() else word for word in text.split()] for text in texts]

    def runs(items, order):
        return [tuple(items[n : n + order]) for n in range(len(items) - order + 1)]

    def characters(row):
        return [run for word in row for order in range(1, 5) for run in runs(f" {word} ", order)]

    kinds = [lambda row: runs(row, 1), lambda row: runs(row, 2), characters]
    for shingles, found in zip(
        kinds, Lexicon.learn(texts, tokens).occurrences(tokens), strict=False
    ):
        counts = [Counter(shingles(row)) for row in rows]
        holders = Counter(shingle for each in counts for shingle in each)
        expected = [[each[shingle] for each in counts] for shingle, n in holders.items() if n > 1]
        assert sorted(choose_shingles(found, 10_000)[1].toarray().T.tolist()) == sorted(expected)


def test_the_mean_root_of_a_poisson_count():
    means = np.array([0.03, 0.3, 1, 2, 5, 50])
    sampled = np.sqrt(np.random.default_rng(0).poisson(means, (200_000, len(means)))).mean(axis=0)
    assert _mean_root(means) == pytest.approx(sampled, rel=0.04)


def test_pieces_cover_a_text_and_keep_its_words():
    text = " ".join(f"w{n}" for n in range(1000))
    cut = pieces.cut([text, "short", "x" * 1500], 500, 100)
    assert np.bincount(cut.owners).tolist() == [10, 1, 3]
    assert [word for piece in cut.texts[:10] for word in piece.split()] == text.split()
    assert pieces.cut([text], 500, 2).texts == [cut.texts[2], cut.texts[7]]


def test_a_prolific_author_takes_no_pieces_from_the_others(monkeypatch):
    monkeypatch.setattr(pieces, "MOST_PIECES", 25)
    shares = pieces.share_out(np.array([900, 900, 3, 5, 50]), np.array([0, 0, 0, 1, 2]))
    assert shares.tolist() == [4, 3, 3, 5, 10]


def test_leaving_pieces_out_equals_fitting_without_them():
    random = np.random.default_rng(0)
    words = list(map("".join, random.choice(list("abcdefg"), (90, 4))))
    texts = [" ".join(random.choice(words, n)) for n in random.integers(200, 900, 12)]
    learner = StyleLearner.learn(texts, np.arange(12) % 4, np.arange(12), n_jobs=1)
    gone = (learner.codes == 3) | (learner.pieces.owners < 2)
    found, gram = learner.profiles(without=gone), learner.gram[np.ix_(~gone, ~gone)]
    system = gram + CONSTANT + STRENGTH * np.eye(len(gram))
    expected = np.linalg.solve(system, np.eye(4)[learner.codes[~gone]])
    assert np.allclose(found.directions[~gone], expected, atol=1e-3)
    assert not found.directions[gone].any()
    assert not found.centres[gone].any()
    assert found.n_words[3] == 0


def test_the_kept_pieces_give_the_scores_and_profiles_of_a_fit_without_some():
    random = np.random.default_rng(0)
    words = [*map("".join, random.choice(list("abcdefg"), (90, 4))), ",", "."]
    texts = [" ".join(random.choice(words, n)) for n in random.integers(200, 900, 15)]
    learner = StyleLearner.learn(texts[:12], np.arange(12) % 4, np.arange(12), n_jobs=1)
    witnesses = learner.known.witnesses(np.arange(12), np.arange(12) % 4)
    known, owners = learner.known.keeping(witnesses[2:]), learner.pieces.owners

    def profiles(gone):
        return learner.scorer(learner.profiles(np.isin(owners, gone))).profiles

    found, expected = profiles([]).keeping(known), profiles([0, 1])
    for name in ("directions", "centres", "squares", "n_words"):
        assert np.allclose(getattr(found, name), getattr(expected, name), atol=1e-4)
    asked = learner.space.vectors(learner.space.rules.read(texts[12:]))
    changes = known.score_changes(asked, np.array([witnesses[5], witnesses[0], -1]))
    exact = asked[0] @ (profiles([0, 1, 5]).directions - expected.directions)
    assert changes[0] == pytest.approx(exact, abs=1e-4)
    assert np.abs(exact).max() > 1e-3
    assert not changes[1:].any()


def test_what_pieces_share_leaves_out_their_chance_variation():
    random = np.random.default_rng(0)
    vectors, n_words = normalize(random.normal(0.5, 1, (5, 30))), np.array([50, 300, 80, 500, 70])
    pooling = Pooling.of(np.array([0, 0, 0, 0, 1]), np.arange(5), n_words, n_sets=3)
    found = pooling.shared(((pooling.means @ vectors) ** 2).sum(axis=1))
    pairs = list(combinations(range(4), 2))
    products = [vectors[a] @ vectors[b] / np.sqrt(n_words[a] * n_words[b]) for a, b in pairs]
    weights = [n_words[a] * n_words[b] for a, b in pairs]
    assert found[0] == pytest.approx(np.average(products, weights=weights), rel=1e-3)
    assert np.isnan(found[1:]).all()
