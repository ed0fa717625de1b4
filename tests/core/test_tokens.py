import itertools
import random
import sys
import unicodedata

import pytest
import reference

from kalends import Shingler

PIECES = [
    *"aeAEvVjJixlcdmIXLCDMbo  .,.;-'[]()°º19Σσæę漢のカ\u0323\u0301\u0313\u0345\u0304\u0327ạậᾷΐ",
    *"\u00ad\u200b\u0640\u05f4\u064e\u05b8\u0663\u1100\u1161\u11a8\u3099\ud800\0İẞȺ😀가שب",
    *["XII", "iiij", ".xx.", "domini", "cim", " et ", "λόγος", "longer" * 4, "z" * 70],
]
OPTIONS = ["lowercase", "fold", "keep_numbers", "keep_underdots"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ego Willelmus, dei gratia: Rex.", "Ego Willelmus dei gratia Rex"),
        ("do[mi]ni Imp(erator) ⟨e⟩t [---] do\u00admini", "domini Imperator et domini"),
        ("ḍọmini λό\u0323γ\u0323ος", "domini λόγος"),
        ("anno 1245, 3.14 1,000 12th ٣٤", "anno # # # #th #"),
        ("XII .xx. iiij M°CC° DCCCXLIII VIIII XXXo IIIIor V", "# # # # # # # # #"),
        (".i. .vi. .M.C.L. vi° anno.i.de", "# # # # # # anno # de"),
        (
            "I vi di mix Mix id illi dici civil A.D. l'eau",
            "I vi di mix Mix id illi dici civil A D l eau",
        ),
        ("بِسْمِ اللَّـهِ، الرحمن", unicodedata.normalize("NFC", "بِسْمِ اللَّهِ الرحمن")),
        ("בְּרֵאשִׁית רמב״ם׃ על־פני", unicodedata.normalize("NFC", "בְּרֵאשִׁית רמבם על פני")),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("中文ab。", "中 文 ab"),
        ("a\ud800b\0c", "a b c"),
        (" ,.;[] ", ""),
    ],
)
def test_examples(text, expected):
    assert Shingler().tokenize(text) == expected.split()


@pytest.mark.parametrize(
    ("option", "text", "expected"),
    [
        ("lowercase", "Rex ΛΟΓΟΣ VI É", "rex λογος # é"),
        ("fold", "Vivus ejus Aecclesiae æ ę", "Uiuus eius Ecclesie e e"),
        ("keep_numbers", "XII 1,245.", "XII 1,245"),
        ("keep_underdots", "Vie\u0323\u0302t", "Việt"),
    ],
)
def test_options(option, text, expected):
    assert Shingler(**{option: True}).tokenize(text) == expected.split()


@pytest.mark.parametrize("flags", list(itertools.product([False, True], repeat=4)))
def test_random_texts_agree_with_the_reference(flags):
    rules, rng = dict(zip(OPTIONS, flags, strict=True)), random.Random(str(flags))
    for _ in range(400):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 90)))
        assert Shingler(**rules).tokenize(text) == reference.tokens(text, **rules), ascii(text)


def test_every_short_numeral_agrees_with_the_reference():
    words = ["".join(w) for n in range(1, 5) for w in itertools.product("ijvxlcdmIVXCMo", repeat=n)]
    assert Shingler().tokenize(" ".join(words)) == reference.tokens(" ".join(words))


def test_composed_and_decomposed_forms_agree_for_every_character():
    chars = [c for c in map(chr, range(sys.maxunicode)) if not unicodedata.is_normalized("NFD", c)]
    # Python may know characters that were added after the tables were built.
    text = " ".join(f"b{c}b {c}" for c in chars if ord(c) < 0x10000 or ord(c) > 0x1D000)
    shingler = Shingler(keep_underdots=True)
    assert shingler.tokenize(unicodedata.normalize("NFD", text)) == shingler.tokenize(text)
    assert shingler.tokenize(text) == reference.tokens(text, keep_underdots=True)


def test_spans_point_into_the_text():
    text = "Ἐν [ἀ]ρχ[ῇ] — anno .xii. do(mini)"
    found = [text[start:end] for start, end in Shingler().token_spans(text)]
    assert found == ["Ἐν", "ἀ]ρχ[ῇ", "anno", "xii", "do(mini"]


def test_a_million_stacked_marks_are_one_token():
    assert len(Shingler().tokenize("a" + "\u0301\u0327" * 500_000)) == 1


def test_texts_are_left_as_they_were():
    text = "λόγος " * 1000
    size = sys.getsizeof(text)
    Shingler().fit([text])
    assert sys.getsizeof(text) == size
