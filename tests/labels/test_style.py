"""The parts of the evidence of style, each against a slow and simple way to get the same."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from kalends._labels.style import pieces, ridge
from kalends._labels.style.counts import NAME, Lexicon, choose_shingles
from kalends._labels.style.oddness import LabelCentres
from kalends._labels.style.space import _mean_root
from kalends._labels.style.tokens import TokenRules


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
    for shingles, found in zip(kinds, Lexicon.learn(tokens).occurrences(tokens), strict=False):
        counts = [Counter(shingles(row)) for row in rows]
        holders = Counter(shingle for each in counts for shingle in each)
        expected = [[each[shingle] for each in counts] for shingle, n in holders.items() if n > 1]
        assert sorted(choose_shingles(found)[1].toarray().T.tolist()) == sorted(expected)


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
    vectors, codes = random.normal(0, 0.1, (40, 100)).astype(np.float32), np.arange(40) % 4
    n_words, gone = random.integers(50, 500, 40), (codes == 3) | (np.arange(40) < 6)
    found = ridge.PieceRidge.of(vectors, codes, n_words).fit(without=gone)
    smaller = ridge.PieceRidge.of(vectors[~gone], codes[~gone], n_words[~gone])
    expected = smaller.fit(without=np.zeros((~gone).sum(), bool))
    assert np.allclose(found.duals[~gone, :3], expected.duals, atol=1e-3)
    assert np.allclose(found.offsets[:3], expected.offsets, atol=1e-5)
    assert np.isnan(found.offsets[3])


def test_a_held_out_work_is_as_odd_as_it_would_be_if_new():
    random = np.random.default_rng(0)
    owners, codes = np.repeat(np.arange(6), 4), np.arange(6) % 2
    vectors = (random.normal(size=(24, 30)) + random.normal(size=(6, 30))[owners]).astype("f")
    centres, oddness = LabelCentres.learn(vectors, vectors @ vectors.T, owners, codes, np.arange(6))
    own, rest = vectors[owners == 0], vectors[np.isin(owners, [2, 4])]
    pairs = [(a - c) @ (b - d) for a, b in combinations(own, 2) for c, d in combinations(rest, 2)]
    swapped = [(a - d) @ (b - c) for a, b in combinations(own, 2) for c, d in combinations(rest, 2)]
    distance = np.sqrt(np.mean(pairs + swapped) / (1 + 1 / 2))
    assert oddness[0] == pytest.approx(distance - np.sqrt(centres.usual[2]), abs=1e-4)
    assert centres.oddness(own + 3, code=0) > 5
    assert centres.oddness(own[:1] + 3, code=0) == 0
