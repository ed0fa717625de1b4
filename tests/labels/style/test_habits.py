import pytest
from authors import COMMON, KNOWN, write

from kalends import Attributor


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
