import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import reference
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from kalends import Shingler
from kalends._native import core
from kalends._text import shingle_rules

TEXTS = [*reference.random_texts(0, 60), "λόγος ἦν ὁ λόγος ἦν", "", "unus"]


def named_counts(shingler, matrix, texts):
    names = shingler.name_columns(texts)
    return [dict(zip(names[row.indices], row.data, strict=True)) for row in matrix]


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize("order", [1, 2, 3, 7, 35])
def test_counts_agree_with_the_reference(unit, order):
    shingler, gap = Shingler(order, unit), " " * (unit == "word")
    expected = [
        {gap.join(shingle): n for shingle, n in reference.shingle_counts(t, order, unit).items()}
        for t in TEXTS
    ]
    assert named_counts(shingler, shingler.fit_transform(TEXTS), TEXTS) == expected


def test_transform_leaves_out_unseen_shingles():
    shingler = Shingler(order=1).fit(["a b", "b e"])
    assert shingler.transform(["z e e a", "z"]).toarray().tolist() == [[1, 0, 2], [0, 0, 0]]
    assert shingler.transform([]).shape == (0, 3)


@pytest.mark.parametrize(
    "container", [tuple, iter, np.array, pd.Series, pl.Series, lambda t: np.array(t, object)]
)
def test_containers_threads_and_batches_change_nothing(container, monkeypatch):
    expected = Shingler(n_jobs=1).fit_transform(TEXTS)
    monkeypatch.setattr(shingle_rules, "BATCH_CHARACTERS", 200)
    monkeypatch.setattr(shingle_rules, "TEXTS_READ_AHEAD", 17)
    assert (Shingler(n_jobs=3).fit_transform(container(TEXTS)) != expected).nnz == 0


def test_own_tokens_are_used_as_they_are():
    shingler = Shingler(tokenizer=lambda text: text.split("|"))
    texts = ["New York|12,", "New|York 12,", "New York||12,", "\ud800|\0", ""]
    assert shingler.fit_transform(texts).toarray().tolist() == [
        [1, 0, 0],
        [0, 1, 0],
        [1, 0, 0],
        [0, 0, 1],
        [0, 0, 0],
    ]


def test_fingerprints_of_similar_shingles_look_random():
    shingles = [f"{a:x} {'z' * (a % 40)}{b:x}".encode() for a in range(700) for b in range(700)]
    prints = np.array([core.fingerprint(shingle) for shingle in shingles], np.uint64)
    assert len(np.unique(prints)) == len(prints)
    for half in prints.view(np.uint32).reshape(-1, 2).T:
        assert 8 < len(half) - len(np.unique(half)) < 56  # chance gives 28


def test_works_in_scikit_learn():
    pipeline = clone(make_pipeline(Shingler(order=1), Ridge(1e-6))).fit(["a b", "e f"], [0, 1])
    assert pickle.loads(pickle.dumps(pipeline)).predict(["e f"]) == pytest.approx([1], abs=1e-3)


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        ("one text", TypeError, "not one str"),
        (None, TypeError, "NoneType"),
        ({"a"}, TypeError, "set"),
        (["a", None], TypeError, "Text 1 is missing"),
        (["a", float("nan")], TypeError, "Text 1 is nan"),
        ([b"a"], TypeError, "Decode"),
        (pd.DataFrame({"text": ["a"]}), ValueError, "one column"),
        ([], ValueError, "no texts"),
    ],
)
def test_bad_texts(texts, error, message):
    with pytest.raises(error, match=message):
        Shingler().fit(texts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 0}, "order must"),
        ({"order": 1.5}, "order must"),
        ({"unit": "line"}, "unit must"),
        ({"tokenizer": "spaces"}, "tokenizer must"),
        ({"tokenizer": str.lower}, "list of str"),
        ({"tokenizer": str.split, "fold": True}, "as they are"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Shingler(**options).fit(["a b"])


def test_transform_needs_fitting():
    with pytest.raises(NotFittedError):
        Shingler().transform(["a b"])


def test_a_fold_of_none_folds_nothing():
    assert Shingler(fold=None).tokenize("vae ſic") == ["vae", "ſic"]
