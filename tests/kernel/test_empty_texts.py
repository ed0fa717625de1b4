"""The kernel estimators neither learn from texts without words nor score them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from synthetic import write

from kalends import KernelClassifier, KernelRegressor

YEARS = np.random.default_rng(0).integers(1100, 1301, 40)
TEXTS, EMPTY = write(YEARS), ["", " ", "[...]"] * 10
QUERIES = [*write(YEARS[:5], seed=1), "nothing in common"]


@pytest.mark.parametrize(
    ("kind", "labels"), [(KernelRegressor, YEARS), (KernelClassifier, YEARS // 70)]
)
def test_empty_texts_change_no_answer_and_no_score(kind, labels):
    texts, padded = EMPTY + TEXTS, np.r_[np.full(len(EMPTY), labels.max()), labels]
    clean, model = kind(fallback=True).fit(TEXTS, labels), kind(fallback=True).fit(texts, padded)
    assert_array_equal(model.predict(QUERIES), clean.predict(QUERIES))
    assert model.cv_loss_ == clean.cv_loss_
    assert model.score(texts, padded) == clean.score(TEXTS, labels)
    weights = model.neighbor_weights(QUERIES)[:, len(EMPTY) :]
    assert_array_equal(weights.toarray(), clean.neighbor_weights(QUERIES).toarray())
    validated = kind().fit(TEXTS[:20], labels[:20], validation=(texts, padded))
    expected = kind().fit(TEXTS[:20], labels[:20], validation=(TEXTS, labels))
    assert validated.cv_loss_ == expected.cv_loss_


def test_a_corpus_without_words_is_refused():
    with pytest.raises(ValueError, match="No labelled document has any words"):
        KernelRegressor().fit(EMPTY, YEARS[:30])


def test_your_own_tokenizer_decides_what_a_word_is():
    model = KernelRegressor(order=1, tokenizer=str.split, fallback=True)
    model.fit(["+ +", "+ -", "? ?", "? !", " "], [1, 1, 3, 3, 100])
    assert model.predict(["+", "?", "*"]).tolist() == pytest.approx([1, 3, 2])
