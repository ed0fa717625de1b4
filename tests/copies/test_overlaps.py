import random

import numpy as np
import pytest
from copied_texts import corpus, resemblance, shingles, words

from kalends import (
    find_overlaps,
)


@pytest.mark.parametrize("least", [0.4, 0.7])
def test_overlaps_are_exact(least):
    rng, everything = random.Random(1), corpus(1, 300)
    others = everything[::3]
    texts = [" ".join([*words(rng, rng.choice([0, 80])), text]) for text in everything[1::3]]
    found = find_overlaps(texts, others, least, count_common=True)
    for text, row, similarity, contained in zip(texts, *found, strict=True):
        values = [resemblance(shingles(text), shingles(other)) for other in others]
        if not (is_copy := max(values) >= least):
            runs = [shingles(other, 4) for other in others]
            values = [
                len(each & shingles(text, 4)) / len(each) if len(each) > 4 else 0 for each in runs
            ]
        if max(values) < least:
            assert (row, similarity, contained) == (-1, 0, False)
        else:
            assert (row, similarity, contained) == (np.argmax(values), max(values), not is_copy)
    assert 0 < found.contained.sum() < (found.rows >= 0).sum() < len(texts)


@pytest.mark.parametrize("least", [0.7, 1])
def test_containment_has_a_direction_and_spares_stubs(least):
    rng = random.Random(0)
    question, book = " ".join(words(rng, 12)), " ".join(words(rng, 300_000))
    assert len(shingles(question) & shingles(book)) > 8
    texts = [f"of the {question} and more {book[:900]}", question[:20], book, "of the", ""]
    found = find_overlaps(texts, ["of the", question, ""], least)
    assert found.rows.tolist() == [1, -1, -1, 0, -1]
    assert find_overlaps([], ["a"]).rows.shape == (0,)
    assert find_overlaps(["a"], []).rows.tolist() == [-1]


def test_common_wording_neither_makes_an_overlap_nor_hides_one():
    rng = random.Random(0)
    prompt, questions = " ".join(words(rng, 90)), [" ".join(words(rng, 20)) for _ in range(60)]
    tests = [f"{prompt} {question}" for question in questions[:30]]
    assert find_overlaps([f"{prompt} {questions[30]}", questions[7]], tests).rows.tolist() == [
        -1,
        7,
    ]
    texts = [f"{prompt} {question}" for question in questions]
    assert (find_overlaps(texts, texts[:1]).rows == 0).tolist() == [True] + [False] * 59
    assert (find_overlaps(texts, [prompt]).rows == 0).all()
    assert (find_overlaps(texts, [texts[3][: len(prompt) + 5]]).rows == 0).sum() == 1
