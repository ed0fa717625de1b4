"""Attributor with a few long works, on made-up authors whose habits outlast their subjects."""

import numpy as np
import pytest
from authors import KNOWN, others, write
from sklearn.metrics import roc_auc_score

import kalends
from kalends import Attributor
from kalends._labels.style import pieces


# With one work each, how much an author's works differ is assumed, and cannot be learnt.
@pytest.mark.parametrize(("model", "tolerance"), [("one_each", 0.2), ("four_each", 0.1)])
def test_probabilities_follow_the_length(model, tolerance, request):
    confidence = []
    for n_words in (50, 250, 2000):
        texts, truth = others(KNOWN, n_words, 20)
        result = request.getfixturevalue(model).estimate(texts)
        confidence.append(result.probability.mean())
        assert confidence[-1] == pytest.approx(np.mean(result.label == truth), abs=tolerance)
        assert result.none_of_these.mean() <= 0.15
    assert confidence[0] + 0.1 < confidence[1] < confidence[2] - 0.1


def test_a_shared_subject_does_not_outweigh_habits(one_each):
    texts = [write(author, (author + 1) % 6, 3000) for author in KNOWN]
    assert one_each.predict(texts).tolist() == list(KNOWN)


def test_more_text_makes_a_stranger_easier_to_catch(four_each):
    def separation(n_words):
        texts, authors = others(range(12), n_words, 5)
        return roc_auc_score(authors > 5, four_each.estimate(texts).none_probability)

    assert separation(3000) > max(0.9, separation(150) + 0.1)
    assert four_each.estimate(others(range(6, 12), 3000, 5)[0]).none_of_these.mean() > 0.6


def test_one_work_each_measures_nothing(one_each, four_each, books):
    assert one_each.cv_ is None
    assert one_each.single_work_labels_.tolist() == list(KNOWN)
    assert not len(four_each.single_work_labels_)
    mixed = Attributor().fit([*books, write(0, 9, 6000)], [*KNOWN, 0])
    assert (mixed.cv_.ids.tolist(), mixed.cv_.accuracy) == ([0, 6], 1)
    with pytest.raises(ValueError, match="cannot be measured"):
        kalends.evaluate(Attributor(), books, list("abcdef"))


def test_chapters_with_groups_are_no_surer_than_whole_books(one_each, books):
    chapters = [book[start : start + 6000] for book in books for start in range(0, 36_000, 6000)]
    authors = np.repeat(KNOWN, 6)
    grouped, texts = Attributor().fit(chapters, authors, authors), others(KNOWN, 500)[0]
    assert grouped.group_cv_ is None
    expected = one_each.estimate(texts).probability.mean()
    assert grouped.estimate(texts).probability.mean() == pytest.approx(expected, abs=0.08)


def test_order_and_repeats_change_nothing(one_each, books):
    again, texts = Attributor().fit(books[::-1] * 2, [*KNOWN][::-1] * 2), others([0, 9], 1200, 2)[0]
    assert np.allclose(again.verify(texts, 0), one_each.verify(texts, 0))


def test_further_editions_of_a_book_change_little(one_each, books):
    editions = [book[cut:] for cut in (0, 60, 120) for book in books]
    texts = others(KNOWN, 2500, 4)[0]
    found, expected = (
        Attributor().fit(editions, [*KNOWN] * 3).estimate(texts),
        one_each.estimate(texts),
    )
    assert found.label.tolist() == expected.label.tolist()
    assert found.none_probability == pytest.approx(expected.none_probability, abs=0.1)


def test_a_note_beside_each_book_changes_little(one_each, books):
    notes, texts = [write(author, 50, 20) for author in KNOWN], others(KNOWN, 2500, 4)[0]
    model = Attributor().fit(books + notes, [*KNOWN] * 2)
    assert model.single_work_labels_.tolist() == list(KNOWN)
    expected = one_each.estimate(texts).probability.mean()
    assert model.estimate(texts).probability.mean() == pytest.approx(expected, abs=0.05)


def test_a_prolific_author_does_not_take_the_others_texts():
    known = [write(0, work, 400) for work in range(60)] + [write(1, 60, 400)]
    found = Attributor().fit(known, [0] * 60 + [1]).predict_proba(others([1], 400, 30)[0])
    assert np.mean(found[:, 0] > 0.9) < 0.1


def test_one_more_document_changes_little(monkeypatch):
    """Labels go from one work to more than the folds, and the pieces pass their limit."""
    monkeypatch.setattr(pieces, "MOST_PIECES", 45)
    texts = [write(author, author, 3000) for author in KNOWN]
    texts += [write(work % 2, 10 + work, 300) for work in range(20)]
    authors, asked = [*KNOWN, *[0, 1] * 10], others(range(8), 1500, 4)[0]
    answers = []
    for size in range(6, len(texts) + 1):
        found = Attributor().fit(texts[:size], authors[:size]).verification(asked, 0)
        estimates = found.estimates
        answers.append([found.probability, estimates.probability, estimates.none_probability])
    assert np.abs(np.diff(answers, axis=0)).mean(axis=2).max() < 0.1
