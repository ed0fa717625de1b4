"""Attributor with a few long works, on made-up authors whose habits outlast their subjects."""

import csv
import json

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

import kalends
from kalends import Attributor
from kalends._cli.commands import kalends as command

LETTERS = np.random.default_rng(0).choice(list("abdefghiklmnoprst"), (1300, 5))
WORDS = np.array(list(map("".join, LETTERS)))
COMMON, TOPICS = WORDS[:300], WORDS[300:]
KNOWN = range(6)


def write(author, work, n_words, seed=0):
    """Each author has rates of his own, which each work varies, and each work has a subject."""
    habits = np.random.default_rng([1, author]).normal(0, 0.3, len(COMMON))
    of_work = np.random.default_rng([2, author, work])
    rates = np.exp(habits + of_work.normal(0, 0.3, len(COMMON))) / np.arange(5, 305)
    random = np.random.default_rng([3, author, work, seed])
    words = random.choice(COMMON, n_words, p=rates / rates.sum())
    subject = np.random.default_rng([4, work]).choice(TOPICS, 8)
    for start in range(0, n_words - 100, 400):
        words[start + random.integers(100, size=12)] = random.choice(subject)
    return " ".join(words)


def others(authors, n_words, n_works=10):
    pairs = [(author, 100 + work) for author in authors for work in range(n_works)]
    return [write(*pair, n_words) for pair in pairs], np.array([pair[0] for pair in pairs])


@pytest.fixture(scope="module")
def books():
    return [write(author, author, 6000) for author in KNOWN]


@pytest.fixture(scope="module")
def one_each(books):
    return Attributor().fit(books, KNOWN)


@pytest.fixture(scope="module")
def four_each():
    pairs = [(author, 4 * author + work) for author in KNOWN for work in range(4)]
    return Attributor().fit([write(*pair, 2000) for pair in pairs], [pair[0] for pair in pairs])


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


def test_verification(four_each):
    texts, authors = others(range(9), 2000, 6)
    claims = np.random.default_rng(0).integers(6, size=len(texts))
    claims[:36:2] = authors[:36:2]
    found = four_each.verify(texts, claims)
    assert roc_auc_score(claims == authors, found) > 0.95
    assert np.mean(kalends.verdicts(found)[claims != authors] == "yes") < 0.1
    assert four_each.verify(["", "日本語の文 " * 100], 0) == pytest.approx([0.5, 0.5])
    assert four_each.verify([], 0).shape == (0,)
    assert kalends.verdicts([0.8, 0.5, 0.2]).tolist() == ["yes", "undecided", "no"]
    with pytest.raises(ValueError, match="No document has the label 7"):
        four_each.verify(texts, 7)
    with pytest.raises(ValueError, match="shape"):
        four_each.verify(texts, [0, 1])
    with pytest.raises(ValueError, match="impostors"):
        Attributor().fit(texts[:3], [0] * 3).verify(texts, 0)


def test_habits_are_common_words_with_their_true_rates(one_each, books):
    text = write(2, 2, 3000, seed=1)
    explanation = one_each.explain(text)
    assert len(explanation.habits) == 10
    assert not explanation.phrases
    for habit in explanation.habits:
        assert habit.text in COMMON
        assert habit.rate == pytest.approx(text.split().count(habit.text) / 3)
        assert next(iter(habit.rates)) == 2
        for author, rate in habit.rates.items():
            assert rate == pytest.approx(books[author].split().count(habit.text) / 6)


def test_the_verify_command(books, tmp_path):
    rows = [{"text": text, "author": f"{n}"} for n, text in enumerate(books)]
    rows += [{"text": write(0, 50, 4000), "said": said} for said in ("0", "1", None)]
    (tmp_path / "books.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def run(*options):
        arguments = [str(tmp_path / "books.jsonl"), "--label", "author", *map(str, options)]
        return CliRunner().invoke(command, ["verify", *arguments])

    def verdicts(*options):
        assert "cannot be measured" in run(*options, "--out", tmp_path / "out.csv").output
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            return [row["verdict"] for row in csv.DictReader(file)]

    assert verdicts("--claims", "said", "--save", tmp_path / "model") == ["yes", "no"]
    assert verdicts("--claim", "0", "--model", tmp_path / "model") == ["yes"] * 3
    assert "either --claim" in run().output
    assert "No document has the label 'x'" in str(run("--claim", "x").exception)
