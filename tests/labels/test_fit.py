"""Taking documents out of an Attributor, against fitting it again without them."""

import numpy as np
import pytest
from authors import others, write

import kalends
from kalends import Attributor
from kalends._labels import fit

# The last author has one work, and the others three.
AUTHORS = np.array([*"aaabbbcccdddeee", "bc"])
BOOKS = [write(min(work // 3, 5), work, 2500) for work in range(16)]
ASKED = others(range(6), 800, 3)[0]


@pytest.fixture(scope="module")
def model():
    return Attributor().fit(BOOKS, AUTHORS, groups=range(16))


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(fit, "MANY_PIECES", 10)


def apart(first, second):
    return np.abs(first - second).sum(axis=1).mean() / 2


def test_the_answer_without_the_parallel_is_near_that_of_a_new_fit(model):
    # Each text is partly from the first book, and mostly by another author.
    texts = [f"{BOOKS[0][:3000]} {text}" for text in others([2], 1000, 6)[0]]
    found = model._attribute(texts, 1, omitting=True)
    assert not found.findings.parallel_rows.any()
    exact = model.without(0, refit=True).predict_proba(texts)
    assert apart(found.omitted.answers, exact) < 0.2 * apart(found.probabilities, exact)
    assert model.estimate(texts).fragile.all()


def test_a_label_goes_with_its_only_document(model):
    found = model.estimate([BOOKS[15][:6000], BOOKS[3][:6000]])
    assert found.label.tolist() == ["bc", "b"]
    assert found.fragile.tolist() == [True, False]
    assert found.without_parallel[0] != "bc"


@pytest.mark.usefixtures("quick")
@pytest.mark.parametrize("gone", [[0], [3, 4], [15]])
def test_documents_are_taken_out_without_a_new_fit(model, gone, tmp_path):
    reduced, exact = model.without(gone), model.without(gone, refit=True)
    assert reduced._fitted.ensemble.network is model._fitted.ensemble.network
    assert reduced.classes_.tolist() == exact.classes_.tolist()
    assert reduced.single_work_labels_.tolist() == exact.single_work_labels_.tolist()
    assert reduced.group_cv_.ids.tolist() == exact.group_cv_.ids.tolist()
    texts = [*ASKED, BOOKS[gone[0]]]
    found, expected = reduced.verification(texts, "c"), exact.verification(texts, "c")
    assert apart(found.estimates.probabilities, expected.estimates.probabilities) < 0.1
    assert np.abs(found.probability - expected.probability).mean() < 0.1
    assert set(found.claim) == {"c"}
    assert not np.isin(found.estimates.parallels, gone).any()
    assert set(found.estimates.without_parallel) <= set(exact.classes_)
    habits = reduced.explain(texts[-1]).habits
    assert {label for habit in habits for label in habit.rates} <= set(exact.classes_)
    reduced.save(tmp_path / "model.kalends")
    loaded = kalends.load(tmp_path / "model.kalends")
    assert np.allclose(loaded.predict_proba(texts), found.estimates.probabilities)


@pytest.mark.usefixtures("quick")
def test_taking_out_one_after_another_is_taking_out_both(model):
    in_turn, at_once = model.without(15).without(7), model.without([7, 15])
    assert np.allclose(in_turn.predict_proba(ASKED), at_once.predict_proba(ASKED), atol=1e-3)
    with pytest.raises(ValueError, match="No document has the label 'bc'"):
        in_turn.verify(ASKED, "bc")
