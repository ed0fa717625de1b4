import numpy as np


def test_removing_the_top_phrases_moves_the_answer_more_than_removing_others(dater, drift):
    random, texts, without_top, without_any = np.random.default_rng(0), drift.unseen[:100], [], []
    for text, explanation in zip(texts, dater.explain_all(texts), strict=True):
        supporting = sorted(explanation.phrases, key=lambda phrase: -phrase.pull)[:3]
        top, words = {word for each in supporting for word in each.text.split()}, text.split()
        other = set(random.choice(words, len(top), replace=False))
        without_top.append(" ".join(word for word in words if word not in top))
        without_any.append(" ".join(word for word in words if word not in other))
    before = dater.predict(texts)
    moves = [np.abs(dater.predict(each) - before).mean() for each in (without_top, without_any)]
    assert moves[0] > 1.5 * moves[1]


def test_a_phrase_comes_with_the_years_of_its_documents(dater, drift):
    for phrase in dater.explain(drift.unseen[0]).phrases:
        years = drift.years[[f" {phrase.text} " in f" {text} " for text in drift.texts]]
        assert (phrase.n_documents, phrase.earliest, phrase.latest) == (
            len(years),
            years.min(),
            years.max(),
        )
