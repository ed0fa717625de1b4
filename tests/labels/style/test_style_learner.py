"""Taking pieces out of the model of style gives what a fit without them does."""

import numpy as np
import pytest

from kalends._labels.style.style_learner import CONSTANT, STRENGTH, StyleLearner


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
