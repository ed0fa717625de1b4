import numpy as np
import pytest
import synthetic
from sklearn.metrics import log_loss
from synthetic import lexicon

import kalends
from kalends import Attributor, PaperAttributor


@pytest.fixture(scope="module")
def write():
    common = lexicon(400, 3)

    def write(authors, seed, own_words=6):
        random = np.random.default_rng(seed)
        habits = {name: lexicon(60, ord(name)) for name in set(authors)}
        parts = (
            [*random.choice(habits[a], own_words), *random.choice(common, 30)] for a in authors
        )
        return [" ".join(random.permutation(words)) for words in parts]

    return write


@pytest.fixture(scope="module")
def attributor(write):
    authors = ["a"] * 200 + ["b"] * 40 + ["c"] * 10
    return Attributor().fit(write(authors, 0), authors)


def test_small_classes_are_found(attributor, write):
    for author in "abc":
        assert np.mean(attributor.predict(write([author] * 40, 1)) == author) > 0.85
    assert attributor.classes_.tolist() == ["a", "b", "c"]
    assert attributor.cv_.balanced_accuracy > 0.85


def test_probabilities_are_calibrated_with_noisy_labels(write):
    random = np.random.default_rng(0)
    authors = random.choice(list("abc"), 1000)
    labels = np.where(random.random(1000) < 0.4, random.choice(list("abc"), 1000), authors)
    texts = write(authors, 0)
    attributor = Attributor().fit(texts[:500], labels[:500])
    result = attributor.estimate(texts[500:])
    right = np.mean(result.label == labels[500:])
    assert result.probability.mean() == pytest.approx(right, abs=0.06)
    assert attributor.cv_.accuracy == pytest.approx(right, abs=0.07)
    assert np.allclose(attributor.predict_proba(texts[500:]).sum(axis=1), 1)


def test_none_of_these(attributor, write):
    assert attributor.estimate(write(["z"] * 50, 1, own_words=20)).none_of_these.mean() > 0.5
    assert attributor.estimate(write(["a"] * 100, 1)).none_of_these.mean() < 0.1
    empty = attributor.estimate([""])
    assert empty.no_evidence[0] & empty.none_of_these[0]
    assert np.allclose(empty.probabilities, [0.8, 0.16, 0.04], atol=0.001)


def test_an_order_helps():
    random, names = np.random.default_rng(0), np.array(list("qwertyuiopas"))
    years, unseen_years = random.integers(1100, 1301, 500)[:120], random.integers(1100, 1301, 400)
    texts, unseen = synthetic.write(years), synthetic.write(unseen_years, seed=1)
    labels, truth = (names[(each - 1100) // 17] for each in (years, unseen_years))
    losses = [
        log_loss(truth, Attributor(ordered=order).fit(texts, labels).predict_proba(unseen))
        for order in (False, names.tolist())
    ]
    assert losses[1] < losses[0] - 0.05


@pytest.mark.parametrize("kind", [Attributor, PaperAttributor])
def test_mislabelled_documents_are_outliers(write, kind):
    authors = list("abc") * 40
    model = kind().fit(write(authors, 0, own_words=40), ["b", "c", *authors[2:]])
    found = model.outliers(0.9)
    assert {(each.id, each.label, each.estimate) for each in found} == {
        (0, "b", "a"),
        (1, "c", "b"),
    }
    assert found[0].probability <= found[1].probability < 0.1
    with pytest.raises(ValueError, match="level"):
        model.outliers(99)


def test_explanations_name_the_authors_words(attributor, write):
    explanation = attributor.explain(write(["b"], 1, own_words=12)[0])
    assert explanation.parallels[0].label == "b"
    assert explanation.phrases[0].pull == 1
    assert set(explanation.phrases[0].text.split()) & set(lexicon(60, ord("b")))


def test_groups_reveal_labels_that_only_follow_the_source(write):
    books = np.repeat(list("abcdefghijkl"), 12)
    attributor = Attributor().fit(write(books, 0), np.repeat([0, 1] * 6, 12), groups=books)
    assert attributor.cv_.accuracy > 0.9
    assert attributor.group_cv_.accuracy < 0.62


def test_saving_changes_nothing(attributor, write, tmp_path):
    attributor.save(tmp_path / "model")
    loaded, texts = kalends.load(tmp_path / "model"), write(list("abc"), 1)
    assert np.array_equal(loaded.predict_proba(texts), attributor.predict_proba(texts))
    assert loaded.explain(texts[0]) == attributor.explain(texts[0])


@pytest.mark.parametrize("labels", ["a", "aa", "ab", "abc", "aabb", "aaaaab"])
@pytest.mark.parametrize("grouped", [False, True])
def test_tiny_corpora(write, labels, grouped):
    labels = [*labels, labels[0]] if len(labels) == 1 else list(labels)
    texts = write(labels, 0, own_words=60)
    attributor = Attributor().fit(
        [*texts, "x"], [*labels, None], [*labels, "x"] if grouped else None
    )
    assert attributor.estimate(write(labels, 1, own_words=60)).label.tolist() == labels


def test_repeated_texts_are_attributed():
    texts = ["alpha beta gamma"] * 30 + ["delta epsilon zeta"] * 30
    attributor = Attributor().fit(texts, [0] * 30 + [1] * 30)
    assert attributor.predict(["alpha beta", "delta zeta"]).tolist() == [0, 1]
    assert len(Attributor().fit(["b", "c"], [0, 1]).estimate(["a"])) == 1


@pytest.mark.parametrize(
    ("labels", "ordered", "message"),
    [
        (["a", 1], "auto", "only strings or only numbers"),
        (["a", None], "auto", "At least 2"),
        (["a", "b"], ["a", "c"], "lacks the label 'b'"),
        (["a", "b"], ["a", "b", "a"], "twice"),
        (["a", "b"], "yes", "ordered must be"),
    ],
)
def test_bad_labels_are_named(labels, ordered, message):
    with pytest.raises(ValueError, match=message):
        Attributor(ordered=ordered).fit(["a b", "c d"], labels)
