"""Attributor with a few long works, on made-up authors whose habits outlast their subjects."""

import csv
import json
import warnings
from functools import partial

import numpy as np
import pytest
from authors import COMMON, TOPICS, WORDS, others, write
from click.testing import CliRunner
from scipy.spatial.distance import cosine
from sklearn.metrics import roc_auc_score

import kalends
from kalends import Attributor
from kalends._cli.commands import kalends as command
from kalends._contract.given_texts import GivenTexts, labelled_documents
from kalends._labels.style import pieces

KNOWN = range(6)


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


def test_look_alikes_are_seldom_confirmed_and_the_rates_say_how_often(four_each):
    strangers, (known, authors) = others(range(10, 40), 1000, 2)[0], others(KNOWN, 1000)
    false = four_each.verification(strangers, four_each.predict(strangers)).verdict == "yes"
    true = four_each.verification(known, authors).verdict == "yes"
    assert false.mean() <= 0.15 < 0.4 < true.mean()
    rates = four_each.claim_rates(1000)
    assert rates.n_words == pytest.approx(1000, rel=0.1)
    assert (rates.n_look_alike_claims, rates.n_true_claims, rates.n_true_labels) == (48, 48, 6)
    assert rates.false_yes_rate == pytest.approx(false.mean(), abs=0.1)
    assert rates.true_yes_rate == pytest.approx(true.mean(), abs=0.25)
    assert four_each.claim_rates(80).true_yes_rate < rates.true_yes_rate
    assert four_each.claim_rates(10**6).n_words == pytest.approx(2000, rel=0.1)


def test_one_work_each_measures_only_false_confirmations(one_each):
    rates = one_each.claim_rates(1000)
    assert (rates.n_look_alike_labels, rates.n_true_claims) == (6, 0)
    assert np.isnan(rates.true_yes_rate)


@pytest.mark.parametrize("n_words", [100, 1500])
def test_a_yes_agrees_with_the_estimates(four_each, n_words):
    texts, n_yes = others(range(12), n_words, 4)[0], 0
    for claim in KNOWN:
        found = four_each.verification(texts, claim)
        yes, estimates = found.verdict == "yes", found.estimates
        assert (estimates.label[yes] == claim).all()
        assert (estimates.none_probability[yes] < 0.4).all()
        assert (found.probability[estimates.none_of_these] < 0.7).all()
        assert ((found.reason != "") == (found.verdict == "undecided")).all()
        n_yes += yes
    assert np.max(n_yes) <= 1


def test_distant_authors_add_no_confidence():
    near = [write(author, 4 * author + work, 2000) for author in (0, 1) for work in range(4)]
    distant = [write(author, author, 5000, genre=1) for author in range(20, 30)]
    labels, texts = [0] * 4 + [1] * 4, others([0, 7, 8, 9], 2000, 4)[0]
    alone = Attributor().fit(near, labels).verification(texts, 0)
    found = Attributor().fit(near + distant, [*labels, *range(20, 30)]).verification(texts, 0)
    assert found.n_impostors == pytest.approx(1, abs=0.5)
    assert found.probability.mean() < alone.probability.mean() + 0.1
    assert "yes" not in found.verdict
    assert found.reason[0] == "too few comparable impostors"


def test_one_work_needs_more_impostors_than_two(books):
    texts = others([0], 4000, 3)[0]
    found = Attributor().fit(books[:3], range(3)).verification(texts, 0)
    assert set(found.reason) == {"no second work, and few comparable impostors"}
    two = Attributor().fit([*books[:3], write(0, 9, 6000)], [0, 1, 2, 0])
    assert "yes" in two.verification(texts, 0).verdict


def test_a_prolific_author_does_not_take_the_others_texts():
    known = [write(0, work, 400) for work in range(60)] + [write(1, 60, 400)]
    found = Attributor().fit(known, [0] * 60 + [1]).predict_proba(others([1], 400, 30)[0])
    assert np.mean(found[:, 0] > 0.9) < 0.1


def with_characters(author, work, chapter):
    words, random = write(author, work, 1000, chapter).split(), np.random.default_rng(chapter)
    for place in random.integers(1000, size=20):
        words[place] = f"N{WORDS[4 * work + place % 4]}"
    return " ".join(words)


def test_chapters_without_groups_are_held_out_as_books():
    works = np.repeat(range(8), 5)
    texts = [with_characters(work // 2, work, row) for row, work in enumerate(works)]
    with pytest.warns(
        kalends.SameWorkWarning, match="40 documents are passages of 8 works"
    ) as said:
        model = Attributor().fit(texts, works // 2)
    assert said[0].filename == __file__
    assert len(set(zip(model.documents_.works, works, strict=True))) == 8
    grouped = Attributor().fit(texts, works // 2, groups=works)
    assert model.cv_.log_loss == pytest.approx(grouped.group_cv_.log_loss, abs=0.1)
    assert model.estimate(others(range(4), 1000)[0]).none_of_these.mean() < 0.2
    first = np.flatnonzero(works % 2 == 0)
    with pytest.warns(kalends.SameWorkWarning), pytest.raises(ValueError, match="one work"):
        kalends.evaluate(Attributor(), [texts[row] for row in first], works[first])


def books_found(texts, labels):
    given = GivenTexts.read(texts, None, "plain", None)
    with warnings.catch_warnings(action="ignore", category=kalends.SameWorkWarning):
        return labelled_documents(given, labels, None, None, 1).works


def test_two_books_that_share_a_minor_name_stay_apart():
    works = np.repeat(range(8), 5)
    texts = [
        f"{with_characters(work // 2, work, row)} {f'M{WORDS[work // 2]} ' * 2}"
        for row, work in enumerate(works)
    ]
    found = books_found(texts, works // 2)
    assert len(set(found)) == len(set(zip(found, works, strict=True))) == 8


def test_essays_on_one_subject_beside_another_genre_are_no_book():
    novels = [with_characters(author, author, 0) for author in KNOWN]
    subject = " ".join([*TOPICS[-5:]] * 9)
    essays = [f"{write(9, work, 1000, genre=1)} {subject}" for work in range(10, 18)]
    labels = [*KNOWN, *[9] * 8]
    assert len(set(books_found(novels + essays, labels))) == 14
    with_names = [essay.replace(subject, subject.title()) for essay in essays]
    assert len(set(books_found(novels + with_names, labels))) == 7


@pytest.mark.parametrize("groups", [None, range(11)])
def test_evaluate_parts_an_authors_works_and_tests_no_only_work(groups):
    authors = [0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6]
    texts = [write(author, work, 3000) for work, author in enumerate(authors)]
    for seed in range(3):
        result = kalends.evaluate(Attributor(), texts, authors, 2, groups=groups, random_state=seed)
        assert (result.rows.tolist(), result.n_single_works) == (list(range(8)), 3)
        assert result.accuracy > 0.8
    assert "no other work: 3 documents" in repr(result)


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


@pytest.mark.parametrize(
    "method", [kalends.cosine_delta, partial(kalends.impostors, n_shingles=500)]
)
def test_the_usual_methods_name_the_author(books, method):
    texts, authors = others(KNOWN, 4000, 3)
    found = method([*texts, ""], [*books, "unlabelled"], [*KNOWN, None])
    assert np.mean(found.label[:-1] == authors) > 0.6
    assert found.label[-1] is None
    assert np.isnan(found.scores[-1]).all()
    assert method([], books, KNOWN).scores.shape == (0, 6)
    with pytest.raises(ValueError, match="2 different labels"):
        method(texts, books, [0] * 6)


def test_cosine_delta_is_the_cosine_of_z_scores():
    known, text = ["a a a b c", "a b b c c", "a a b b b c"], "a a b c c c"
    rates = np.array(
        [[each.split().count(w) / len(each.split()) for w in "abc"] for each in [*known, text]]
    )
    z_scores = (rates - rates[:3].mean(axis=0)) / rates[:3].std(axis=0)
    expected = [cosine(z_scores[3], each) for each in z_scores[:3]]
    assert kalends.cosine_delta([text], known, list("xyz")).scores[0] == pytest.approx(expected)


def test_one_authors_subject_is_no_habit(books):
    def with_subject(text):
        return " ".join("caesar" if n % 60 == 0 else word for n, word in enumerate(text.split()))

    model = Attributor().fit([with_subject(books[0]), *books[1:]], KNOWN)
    habits = model.explain(with_subject(write(0, 50, 3000))).habits
    assert habits
    assert "caesar" not in [each.text for each in habits]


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
    said = run("--claim", "0", "--compare", "--out", tmp_path / "out.csv").output
    assert "samples from 6 labels" in said
    assert "not measured, for want of a second work" in said
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert (first["delta_label"], first["reason"]) == ("0", "")
    by_impostors = kalends.impostors([rows[6]["text"]], books, KNOWN)
    assert float(first["impostors_score"]) == by_impostors.scores[0, 0]
    assert "either --claim" in run().output
    assert "No document has the label 'x'" in str(run("--claim", "x").exception)


def test_attribute_shows_the_usual_methods_beside_its_own(books, tmp_path):
    rows = [{"text": text, "author": name} for name, text in zip("abcdef", books, strict=True)]
    rows = [row | {"age": 20.5 + n} for n, row in enumerate(rows)] + [{"text": write(1, 50, 4000)}]
    (tmp_path / "books.jsonl").write_text("\n".join(map(json.dumps, rows)))
    arguments = ["attribute", str(tmp_path / "books.jsonl"), "--compare", "--label"]
    CliRunner().invoke(command, [*arguments, "author", "--out", str(tmp_path / "out.csv")])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["label"] == row["delta_label"] == "b"
    assert (
        row["impostors_label"]
        == kalends.impostors([rows[6]["text"]], books, list("abcdef")).label[0]
    )
    refused = CliRunner().invoke(command, [*arguments, "age", "--as", "numbers"])
    assert "--compare is for authors" in refused.output
