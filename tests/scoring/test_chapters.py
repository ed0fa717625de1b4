import warnings

import numpy as np
import pytest
from authors import KNOWN, TOPICS, WORDS, others, write

import kalends
from kalends import Attributor
from kalends._contract.given_texts import GivenTexts, labelled_documents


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
