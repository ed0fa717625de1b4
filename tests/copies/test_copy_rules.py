import random
import unicodedata

import numpy as np
import pytest

from kalends import (
    find_copies,
)
from kalends._copies.copy_rules import CopyRules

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


def test_copies_ignore_case_and_spelling_but_not_numbers():
    texts = [
        "Vale",
        "",
        "uale!",
        "salve",
        "...",
        "vixit annos XX",
        "uixit annos xx",
        "vixit annos XL",
    ]
    assert find_copies(texts).tolist() == [0, 1, 0, 2, 3, 4, 4, 5]
    assert find_copies(["a-b", "A-b", "a-b"], tokenizer=str.split).tolist() == [0, 1, 0]


@pytest.mark.parametrize("first_letter", [0x0E01, 0x4E00])
def test_copies_are_found_in_scripts_without_spaces(first_letter):
    codes = first_letter + np.random.default_rng(0).integers(40, size=(3, 200))
    one, two, three = ("".join(map(chr, row)) for row in codes)
    texts = [one, "Vale", two, one[:90] + one[92:], "", three, "uale", f"{two[:50]} {two[55:]}"]
    assert find_copies(texts).tolist() == [0, 1, 2, 0, 3, 4, 1, 2]
