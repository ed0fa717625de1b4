import numpy as np
import pytest
from copied_texts import edited_texts
from numpy.testing import assert_array_equal

import kalends
from kalends.dask import find_copies

SHARD_SIZE = 16_000


@pytest.mark.parametrize(
    ("seed", "least", "options"),
    [
        (0, 0.7, {}),
        (1, 0.5, {"order": 1, "keep": "first"}),
        (2, 0.9, {"unit": "char", "order": 5}),
        (3, 1, {"tokenizer": str.split}),
        (4, 0.1, {"order": 3, "count_common": True}),
    ],
)
def test_copies_are_those_that_one_process_finds(inline, seed, least, options, tmp_path):
    texts = edited_texts(seed, 300)
    found = find_copies(texts, tmp_path, least, shard_size=2 * SHARD_SIZE, **options)
    assert_array_equal(found, kalends.find_copies(texts, least, **options), strict=True)


def test_pairs_exactly_at_the_threshold_are_found_as_often_as_promised(inline, tmp_path):
    pairs = [[f"w{pair}x{word}" for word in range(20)] for pair in range(1000)]
    texts = [" ".join(words[:size]) for size in (20, 14) for words in pairs]
    found = find_copies(texts, tmp_path, tokenizer=str.split, order=1, shard_size=200_000).compute()
    assert (found[:1000] == found[1000:]).mean() >= 0.98
    assert len(set(found[:1000])) == 1000


@pytest.mark.parametrize("keep", ["first", "longest"])
def test_a_chain_may_be_longer_than_a_shard(inline, keep, tmp_path):
    rng = np.random.default_rng(0)
    words = ["".join(letters) for letters in rng.choice(list("bfghknprst"), (500, 6))]
    texts = [" ".join(words[at : at + rng.integers(55, 65)]) for at in rng.permutation(150) * 2]
    options = {"keep": keep, "count_common": True}
    found = find_copies(texts, tmp_path, shard_size=SHARD_SIZE, **options)
    assert_array_equal(found, kalends.find_copies(texts, **options))


def test_of_equally_similar_kept_texts_the_preferred_one_is_joined(inline, tmp_path):
    words = [f"w{number}" for number in range(24)]
    texts = [" ".join(words[:21]), " ".join(words[3:]), " ".join(words[3:21])]
    options = {"tokenizer": str.split, "order": 1}
    found = find_copies(texts, tmp_path, 0.8, shard_size=1, **options)
    assert_array_equal(found, kalends.find_copies(texts, 0.8, **options))
    assert found.compute().tolist() == [0, 1, 1]


def test_a_notice_makes_no_copies(inline, tmp_path):
    notice = " ".join(f"notice {number}" for number in range(60))
    texts = [f"stone {1000 + n} of {2000 + n} {notice}" for n in range(60)]
    found = find_copies(texts + texts[:3], tmp_path, shard_size=SHARD_SIZE)
    assert found.compute().tolist() == [*range(60), 0, 1, 2]


@pytest.mark.parametrize("texts", [[""], ["", "", "?"], ["a b"] * 5], ids=len)
def test_shards_without_shingles_of_their_own(inline, texts, tmp_path):
    assert_array_equal(find_copies(texts, tmp_path, shard_size=40), kalends.find_copies(texts))
