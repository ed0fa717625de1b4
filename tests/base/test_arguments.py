"""An Arrow column serves wherever a list does."""

import datetime

import pytest
from numpy.testing import assert_array_equal

import kalends

arrow = pytest.importorskip("pyarrow")

TEXTS = [" ".join(f"w{letter}" for letter in "abcdefghijklmnopqrst"[n : n + 8]) for n in range(12)]
TEXTS[1] = TEXTS[0]
YEARS = [None, *range(1101, 1112)]
IDS, GROUPS, LABELS = list("abcdefghijkl"), list("aabbccddeeff"), [None, *[1] * 5, *[2] * 6]


def chunked(values):
    return arrow.chunked_array([values[:5], values[5:]])


def answers(column):
    texts, years, ids, groups, labels = map(column, (TEXTS, YEARS, IDS, GROUPS, LABELS))
    corpus = kalends.Corpus(ids, texts, years, columns={"label": labels})
    return [
        corpus.ids + corpus.texts + corpus.labels("label"),
        kalends.find_copies(texts),
        kalends.Shingler().fit(texts).transform(texts).toarray(),
        kalends.MinHasher().fit_transform(texts),
        kalends.Dater().fit(texts, years, groups=groups, ids=ids).predict(texts),
        list(map(repr, kalends.Attributor().fit(texts, labels).predict(texts).tolist())),
        kalends.evaluate(kalends.KernelRegressor(), texts, years, groups=groups).predictions,
    ]


@pytest.mark.parametrize("column", [arrow.array, chunked])
def test_arrow_columns_give_the_answers_of_lists(column):
    for found, expected in zip(answers(column), answers(list), strict=True):
        assert_array_equal(found, expected)


def test_an_arrow_time_stays_in_its_own_zone():
    time = datetime.datetime(2020, 1, 1, tzinfo=datetime.timezone(datetime.timedelta(hours=9)))
    assert kalends.Corpus(["a"], ["b"], arrow.array([time])).years.tolist() == [[2020, 2020]]


def test_a_missing_text_and_a_whole_table_are_refused():
    with pytest.raises(TypeError, match="Text 1 is missing"):
        kalends.find_copies(arrow.array(["a", None]))
    with pytest.raises(TypeError, match="not Table"):
        kalends.find_copies(arrow.table({"text": TEXTS}))
