"""Copies, overlaps and repeats agree with comparing every two texts, and lose nothing."""

import pickle
import random
import unicodedata

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kalends import (
    NeighborIndex,
    choose_representatives,
    cut_repeats,
    find_copies,
    find_overlaps,
    pairwise_distances,
)
from kalends._copies import keeping
from kalends._copies.census import Census, merged_samples
from kalends._copies.common_wording import common_shingles
from kalends._copies.copy_rules import CopyRules

WORDS = ["w" + a + b + c for a in "bcdfgh" for b in "klmnop" for c in "qrstwxyz"]


def words(rng, count):
    return [rng.choice(WORDS) for _ in range(count)]


def corpus(seed, n_texts=200):
    """Chains of copies of copies."""
    rng, rows = random.Random(seed), []
    for _ in range(n_texts):
        if rows and rng.random() < 0.8:
            damage = rng.choice([0, 0.03, 0.08])
            row = [rng.choice(WORDS) if rng.random() < damage else w for w in rng.choice(rows)]
            rows.append(row + words(rng, rng.randrange(3)))
        else:
            rows.append(words(rng, rng.randrange(3, 60)))
    return [" ".join(row) for row in rows]


def shingles(text, order=2):
    tokens = text.split()
    return {" ".join(tokens[n : n + order]) for n in range(len(tokens) - order + 1)}


def resemblance(one, other):
    return len(one & other) / len(one | other)


@pytest.mark.parametrize("least", [0.3, 0.7, 0.9])
@pytest.mark.parametrize("seed", range(3))
def test_each_text_joins_the_kept_one_that_it_resembles_most(seed, least, monkeypatch):
    if seed:
        monkeypatch.setattr(keeping, "BUNDLE_SHINGLES", 300)
        monkeypatch.setattr(keeping, "STEP_TEXTS", 3)
    texts, scores = corpus(seed), np.random.default_rng(seed).permutation(200)
    sets, kept, expected = list(map(shingles, texts)), [], np.arange(200)
    for row in np.argsort(-scores):
        best = max(kept, key=lambda other: resemblance(sets[row], sets[other]), default=None)
        if best is not None and resemblance(sets[row], sets[best]) >= least:
            expected[row] = best
        else:
            kept.append(row)
    clusters = find_copies(iter(texts), least, keep=scores, count_common=True, n_jobs=2)
    assert_array_equal(choose_representatives(texts, clusters, keep=scores)[clusters], expected)


@pytest.mark.parametrize("keep", ["first", "longest"])
def test_a_dropped_text_resembles_the_kept_one_with_common_wording_and_all(keep):
    rng = random.Random(0)
    notices = [" ".join(words(rng, 25)) for _ in range(2)]
    texts = [" ".join([text, *rng.sample(notices, rng.choice([1, 2]))]) for text in corpus(0)]
    clusters = find_copies(texts, keep=keep)
    chosen = choose_representatives(texts, clusters, keep=keep)[clusters]
    assert 50 < clusters.max() < 190
    for row, other in enumerate(chosen):
        assert resemblance(shingles(texts[row]), shingles(texts[other])) >= 0.7
        assert other <= row if keep == "first" else len(texts[other]) >= len(texts[row])


@pytest.mark.parametrize("n_without", [0, 1000])
def test_a_notice_makes_no_copies(n_without):
    rng = random.Random(0)
    notice, own = " ".join(words(rng, 300)), [" ".join(words(rng, 5)) for _ in range(500)]
    texts = [f"{text} {notice}" for text in own] + [
        " ".join(words(rng, 9)) for _ in range(n_without)
    ]
    clusters = find_copies([*texts, texts[0].upper(), notice, notice + "."])
    assert clusters.tolist() == [*range(len(texts)), 0, len(texts), len(texts)]
    assert not find_copies(texts[:500], count_common=True).any()


def test_identical_texts_do_not_make_their_wording_common():
    text = " ".join(words(random.Random(0), 50))
    assert not find_copies([text] * 500 + [text + " finis"]).any()


def test_the_parts_of_a_corpus_give_its_common_wording():
    texts, rules = [f"{text} ut supra" for text in corpus(0, 2000)], CopyRules.chosen()
    sample = merged_samples(Census.of(texts[n::3]).sample for n in range(3))
    assert sample == Census.of(texts).sample
    assert rules.cutter.fingerprints("ut supra")[0] in common_shingles(sample, rules)
    assert pickle.loads(pickle.dumps(rules)) == rules


DIFFERENT = [
    ("if (a < b) return x + y;", "if (a > b) return x - y;"),
    ("a<b", "a>b"),
    ("x != y", "x = y"),
    ("x!=y", "x=y"),
    ("return i", "return j"),
    ("mạ", "ma"),
    ("piszę list", "pisze list"),
    ("ποτέ", "πότε"),
    ("عَلِمَ", "عِلْم"),
    ("-5 degrees", "5 degrees"),
    ("costs $5", "costs €5"),
    ("rose 1.5%", "rose 15%"),
    ("good 😀", "good 😡"),
    ("...", "???"),
    *(
        tuple(" ".join(random.Random(n).choices(digits, k=800)) for n in (0, 1))
        for digits in ("01", "0123456789")
    ),
]


@pytest.mark.parametrize("least", [0.7, 1])
def test_code_figures_and_scripts_are_told_apart(least):
    for one, other in DIFFERENT:
        assert find_copies([one, other, one, other], least).tolist() == [0, 1, 0, 1], one


def test_similarity_one_is_the_same_text():
    texts = ["a b a", "b a b", "A b a", "a b a ", "a b a", "", "", " ", "\ud800", "\ud800"]
    assert find_copies(texts, 1).tolist() == [0, 1, 2, 3, 0, 4, 5, 6, 7, 7]
    assert find_copies(texts[:5], 1, lowercase=True).tolist() == [0, 1, 0, 0, 0]
    assert find_copies(texts[:5], 1, tokenizer=str.split).tolist() == [0, 1, 2, 0, 0]


def test_symbols_are_tokens_wherever_they_stand():
    rng, rules = random.Random(0), CopyRules.chosen(fold=False, lowercase=False)
    for _ in range(300):
        text = "".join(rng.choices("abcdéж   ,;<>+=%€😀", k=rng.randrange(200)))
        spaced = "".join(
            f" {c} " if unicodedata.category(c)[0] == "S" or c == "%" else " " if c in ",;" else c
            for c in text
        )
        assert rules.tokens(text) == spaced.split()
    assert len(rules.tokens("+" * 1000)) == 1000
    assert rules.tokens("Well-known! Aug(ustus)") == ["Well", "known", "Augustus"]


def test_a_wrong_choice_of_what_to_keep_is_refused():
    with pytest.raises(ValueError, match="keep must be one of"):
        find_copies(["a b"], keep="best")
    with pytest.raises(ValueError, match="a score for each of 2 texts"):
        find_copies(["a b", "a b"], keep=[1])
    assert choose_representatives(["a b"] * 3, [0] * 3, keep=[None, -np.inf, np.nan]) == [1]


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


def test_containment_is_the_share_of_the_query():
    texts = [*corpus(2, 150), "wbkq wbkr"]
    sets = [shingles(text) for text in texts]
    texts = [text for text, own in zip(texts, sets, strict=True) if len(own) == text.count(" ")]
    sets = [shingles(text) for text in texts]
    truth = 1 - np.array([[len(one & other) / len(one) for other in sets] for one in sets])
    assert_allclose(pairwise_distances(texts, metric="containment"), truth, atol=1e-12)
    index = NeighborIndex(metric="containment").fit(texts)
    assert_allclose(index.kneighbors(texts, 4)[0], np.sort(truth)[:, :4], atol=1e-12)
    assert [*map(len, index.radius_neighbors(texts, 0.33)[1])] == (truth <= 0.33).sum(1).tolist()
    with pytest.raises(ValueError, match="has a direction"):
        index.similar_pairs()


@pytest.mark.parametrize("n_words", [5, 8, 13])
def test_repeats_are_cut_wherever_an_earlier_text_has_them(n_words):
    texts, seen, expected = [*corpus(3, 3000), "", "a b c d e " * 9], set(), []
    for text in texts:
        tokens = text.split()
        runs = [tuple(tokens[n : n + n_words]) for n in range(len(tokens) - n_words + 1)]
        cut = {n + k for n, run in enumerate(runs) if run in seen for k in range(n_words)}
        expected.append([token for n, token in enumerate(tokens) if n not in cut])
        seen.update(runs)
    assert [text.split() for text in cut_repeats(texts, n_words)] == expected


def test_what_is_left_reads_on():
    texts = ["All rights are reserved here.", 'Één.\n"ALL rights are\nreserved here!" (Two.)']
    assert cut_repeats(texts, 5) == [texts[0], "Één.\n(Two.)"]
    thai = "".join(map(chr, random.Random(0).choices(range(0x0E01, 0x0E2E), k=600)))
    left = cut_repeats([thai[:400], thai[400:] + thai[:300]], 10)[1]
    assert left.startswith(thai[400:595])
    assert len(left) < 230
