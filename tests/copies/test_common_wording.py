import pickle
import random

import pytest
from copied_texts import corpus, words

from kalends import (
    find_copies,
)
from kalends._copies.census import Census, merged_samples
from kalends._copies.common_wording import common_shingles
from kalends._copies.copy_rules import CopyRules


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
