import numpy as np
import pytest
import reference
from datasketch import LeanMinHash, MinHash, MinHashLSH
from numpy.testing import assert_array_equal

from kalends import MinHasher, Shingler, pairwise_distances, shingle_hash

TEXTS = [
    *reference.random_texts(5, 20),
    *reference.random_texts(6, 1, 5000, 9000),
    *("λόγος " + "z" * length for length in range(40, 130, 3)),
    "",
]


def theirs(text, shingler=None, **options):
    sketch = MinHash(**options)
    sketch.update_batch([s.encode() for s in (shingler or Shingler()).shingles(text)])
    return sketch


@pytest.mark.parametrize(("num_perm", "seed"), [(128, 1), (1, 0), (200, 2**32 - 1)])
@pytest.mark.parametrize("hash", ["kalends", "sha1"])
@pytest.mark.parametrize(("unit", "order"), [("word", 2), ("char", 5)])
def test_signatures_equal_datasketch(num_perm, seed, hash, unit, order, instruction_set):
    ours = MinHasher(num_perm, order, seed, hash=hash, unit=unit).transform(TEXTS)
    options = {
        "num_perm": num_perm,
        "seed": seed,
        "hashfunc": None if hash == "sha1" else shingle_hash,
    }
    assert ours.dtype == np.uint32
    assert_array_equal(
        ours, [theirs(t, Shingler(order, unit), **options).hashvalues for t in TEXTS]
    )


def test_the_shingle_hash_never_changes():
    assert [shingle_hash(text) for text in ("in dei", "λόγος " * 9)] == [2714027006, 635913145]


def test_ready_hashes():
    sets = [[shingle_hash(shingle) for shingle in Shingler().shingles(text)] for text in TEXTS]
    offsets, hashes = np.cumsum([0, *map(len, sets)]), [value for row in sets for value in row]
    assert_array_equal(MinHasher().transform_hashes(hashes, offsets), MinHasher().transform(TEXTS))
    with pytest.raises(ValueError, match="offsets"):
        MinHasher().transform_hashes([1, 2], [0, 3])
    with pytest.raises(ValueError, match="hashes must"):
        MinHasher().transform_hashes([2**32], [0, 1])


def test_signatures_estimate_resemblance():
    hasher = MinHasher(4096, order=1)
    signatures = hasher.transform(TEXTS)
    estimates = hasher.resemblance(signatures[:, None], signatures)
    assert abs(estimates - (1 - pairwise_distances(TEXTS, order=1))).max() < 0.04
    assert estimates[-1, -1] == 0


@pytest.mark.parametrize("hash", ["kalends", "sha1"])
def test_conversions_both_ways(hash):
    hasher, texts = MinHasher(hash=hash), TEXTS[20:23]
    signatures, lsh = hasher.transform(texts), MinHashLSH(0.9)
    for key, sketch in enumerate(hasher.to_datasketch(signatures)):
        lsh.insert(key, sketch)
    sketches = [theirs(text, hashfunc=hasher.hashfunc) for text in texts]
    assert lsh.query(sketches[1]) == [1]
    assert_array_equal(hasher.from_datasketch(sketches), signatures)
    lean = map(LeanMinHash, sketches)
    assert_array_equal(hasher.from_datasketch(lean, lean_hashfunc=hasher.hashfunc), signatures)


@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        (MinHash(hashfunc=shingle_hash, seed=2), "seed"),
        (MinHash(hashfunc=shingle_hash, num_perm=64), "num_perm"),
        (MinHash(hashfunc=shingle_hash, scheme="legacy"), "scheme"),
        (MinHash(), "hash function"),
        (LeanMinHash(MinHash(hashfunc=shingle_hash)), "hash function"),
        (
            MinHash(hashfunc=shingle_hash, permutations=np.ones((2, 128), int), scheme="affine32"),
            "permutations",
        ),
    ],
)
def test_other_sketches_are_refused(sketch, message):
    with pytest.raises(ValueError, match=message):
        MinHasher().from_datasketch([sketch])


def test_empty_texts_are_not_handed_over_as_duplicates():
    with pytest.raises(ValueError, match="Signature 1 has no shingles"):
        MinHasher().to_datasketch(MinHasher().transform(["a b", "a"]))
