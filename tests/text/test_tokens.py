import itertools
import random
import sys
import unicodedata

import pytest
import reference

from kalends import Shingler
from kalends._native import core
from kalends._text.shingle_rules import ShingleRules

PIECES = [
    *"aeAEvVjJixlcdmIXLCDMbo  .,.;-'[]()°º19Σσæę漢のカ\u0323\u0301\u0313\u0345\u0304\u0327ạậᾷΐ",
    *"\u00ad\u200b\u0640\u05f4\u064e\u05b8\u0663\u1100\u1161\u11a8\u3099\ud800\0İẞȺ😀가שب",
    *["XII", "iiij", ".xx.", "domini", "cim", " et ", "λόγος", "longer" * 4, "z" * 70],
]
TYPOGRAPHIC_PIECES = [
    *"-=¬⸗|‖\n\t\u00a0&⁊⹒c;#ſﬃœǣꝛᵃᵒªʳⁱ²ʼ’ϲϹςᾄάϗ\u037a\u0364\u2de3\ufb2a\ufefb\ufe70\u0654\u0730",
    *["-\n", "-\r\n  ", "¬\n", "||", "&amp;", "&c", "ΟΙΚΟΣ", "\u0627", "Ｘ"],
    *["\n\u00ad", "\r\n\u00ad\n", "ā", "Ū", "\u06cc"],
]
FOLDS = [False, "latin", "typography", "variants", True]
OPTIONS = ["fold", "lowercase", "keep_numbers", "keep_underdots"]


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


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("con-\ncessi totam ter¬\nram", "concessi totam terram"),
        ("con- \r\n\t cessi ter⸗\nram do=\n=mini ab\u00ad\nbas", "concessi terram domini abbas"),
        ("ter¬ ram [con]-\n[ces]si CON‐\nCESSI ἀ-\nγροῦ", "terram concessi concessi αγρου"),
        ("pᵃrte ⁊ cu||riam ab|bas con-|cessi", "parte et curiam abbas concessi"),
        ("conﬁrmavi oﬃcium cœlum ĳs", "confirmavi officium coelum ijs"),
        ("conceſſi eccleſie poꝛta ꝺeuꞅ", "concessi ecclesie porta deus"),
        ("Mʳ gratiᵃ ᵃd zu\u0366 ho\u0364ren", "Mr gratia ad zuo hoeren"),
        ("MᵒCCᵒ xiiº IIIIᵒʳ XIIᵉ 1º 12ᵗʰ cᵒm", "1 1 1 1 1 12th com"),
        ("a & b&c. &amp; ⁊c ⹒ H&M ϗ", "a et b etc. et etc Et H et M καὶ"),
        ("ἀπʼ ἀγροῦ ἀπ᾽ ἐμοῦ δ\u0313 lʼeau", "ἀπ’ ἀγροῦ απ εμου δ' l'eau"),
        ("οἶκοϲ μέγαϲ τῷ ϑεῷ προϊών", "ΟΙΚΟΣ ΜΕΓΑΣ ΤΩ ΘΕΩ ΠΡΟΙΩΝ"),
        ("הַמֶּלֶךְ כָּתַב סֵ֣פֶר \ufb2aם", "המלך כתב ספר שם"),
        ("ٱلْحَمْدُ أَنَّ \ufefb", "الحمد أن لا"),
        ("mona\n\u00ad\nsterio", "monasterio"),
        ("ܡܰܠܟܳܐ", "ܡܠܟܐ"),
    ],
)
@pytest.mark.parametrize("fold", [True, "typography"])
def test_the_same_word_is_the_same_token(text, plain, fold):
    shingler = Shingler(lowercase=True, fold=fold)
    assert shingler.tokenize(text) == shingler.tokenize(plain)


@pytest.mark.parametrize(
    "text",
    [
        "côte côté schön Maße año й ё ɪ ı Hawaiʻi",
        "हिन्दी कि की น้ำ 한글 ㄱㅏ がか ガカ أن إن آن ܡܠܟ\u0308ܐ",
        "terram² 10² 1245-\n1250 H₂O",
        "well-known pre- and post-war so--\nand so -\nand so—\nand Anglo-\nSaxon a | b x = y",
        "caf&eacute; &#233; Vivus ejus aecclesię",
    ],
)
def test_typography_leaves_different_words_apart(text):
    folded = Shingler(fold="typography", keep_numbers=True)
    assert folded.tokenize(text) == Shingler(keep_numbers=True).tokenize(text)


def test_latin_folds_spelling_alone():
    tokens = Shingler(fold="latin").tokenize("Vivæ con-\nceſſi & pᵃrte λόγος")
    assert tokens == ["Uiue", "con", "ceſſi", "prte", "λόγος"]


def test_variants_of_letters_are_folded():
    letters = " ".join(map(chr, [*range(0xC0, 0x250), *range(0x620, 0x6D4)]))
    found = Shingler(fold="variants").tokenize(letters)
    assert found == reference.tokens(letters, fold="variants")
    assert Shingler(fold="latin+variants").tokenize("frūmentum vīllāe") == ["frumentum", "uille"]


def test_an_unknown_fold_is_refused():
    with pytest.raises(ValueError, match="fold must be True, False, or one or more of 'latin'"):
        Shingler(fold="greek").tokenize("text")


@pytest.mark.parametrize("flags", list(itertools.product(FOLDS, *[[False, True]] * 3)))
def test_random_texts_agree_with_the_reference(flags, instruction_set):
    rules, rng = dict(zip(OPTIONS, flags, strict=True)), random.Random(f"{flags}{instruction_set}")
    shingler = Shingler(**rules)
    for _ in range(100):
        text = "".join(rng.choices(PIECES + TYPOGRAPHIC_PIECES, k=rng.randint(0, 90)))
        found = shingler.tokenize(text), shingler.token_spans(text).tolist()
        assert found == reference.tokens_with_spans(text, **rules), ascii(text)


@pytest.mark.parametrize("lowercase", [False, True])
def test_every_character_folds_as_in_the_reference(lowercase):
    # Python may know characters that were added after the tables were built.
    old = [c for c in map(chr, range(0x20000)) if unicodedata.ucd_3_2_0.category(c) != "Cn"]
    chars = [c for c in old if not unicodedata.name(c, "CJK").startswith(("CJK", "HANGUL SYL"))]
    text = " ".join(f"{c} b{c}b α{c}" for c in chars + list(reference.LETTER_FORMS))
    rules = {"fold": "typography", "lowercase": lowercase}
    assert Shingler(**rules).tokenize(text) == reference.tokens(text, **rules)


@pytest.mark.parametrize("piece", ["&", "a&", "ﬃ", "\ufdf2", "Ǆ", "æ"])
@pytest.mark.parametrize("unit", ["word", "char"])
def test_texts_that_grow_when_folded_are_counted_whole(piece, unit):
    rules, text = {"order": 1, "unit": unit, "fold": "typography"}, piece * 500
    counts = Shingler(**rules).fit_transform([text])
    assert sorted(counts.data) == sorted(reference.shingle_counts(text, **rules).values())


@pytest.mark.parametrize("filler", ["\u00ad", "\u00ad[", "|", " ", "-\n"])
def test_a_million_signs_of_division_end_their_word(filler):
    assert Shingler(fold=True).tokenize("a-" + filler * 1_000_000 + ".b") == ["a", "b"]
    assert Shingler(fold=True).tokenize("a" + filler * 1_000_000 + ".b") == ["a", "b"]


def test_every_short_numeral_agrees_with_the_reference():
    words = ["".join(w) for n in range(1, 5) for w in itertools.product("ijvxlcdmIVXCMo", repeat=n)]
    assert Shingler().tokenize(" ".join(words)) == reference.tokens(" ".join(words))


@pytest.mark.parametrize("fold", [False, True])
def test_composed_and_decomposed_forms_agree_for_every_character(fold):
    chars = [c for c in map(chr, range(sys.maxunicode)) if not unicodedata.is_normalized("NFD", c)]
    # Python may know characters that were added after the tables were built.
    text = " ".join(f"b{c}b {c}" for c in chars if ord(c) < 0x10000 or ord(c) > 0x1D000)
    shingler = Shingler(fold=fold, keep_underdots=True)
    assert shingler.tokenize(unicodedata.normalize("NFD", text)) == shingler.tokenize(text)
    assert shingler.tokenize(text) == reference.tokens(text, fold=fold, keep_underdots=True)


def test_spans_point_into_the_text():
    text = "Ἐν [ἀ]ρχ[ῇ] — anno .xii. do(mini)"
    found = [text[start:end] for start, end in Shingler().token_spans(text)]
    assert found == ["Ἐν", "ἀ]ρχ[ῇ", "anno", "xii", "do(mini"]


def test_spans_cover_what_was_folded():
    text = "oﬃcium con-\n  cessi &amp; ⁊c. pᵃ ἀπʼ"
    found = [text[start:end] for start, end in Shingler(fold=True).token_spans(text)]
    assert found == ["oﬃcium", "con-\n  cessi", "&amp;", "⁊c", "pᵃ", "ἀπ"]


def test_typography_is_not_counted_as_punctuation():
    texts = ["con-\ncessi &amp; ἀπʼ ἀγροῦ, well-known.", "concessi et ἀπ’ ἀγροῦ, well-known."]
    printed, plain = core.count_surface(ShingleRules.of(Shingler(fold=True)).cutter, texts)
    assert printed.tolist() == plain.tolist()


def test_a_million_stacked_marks_are_one_token():
    assert len(Shingler().tokenize("a" + "\u0301\u0327" * 500_000)) == 1


def test_texts_are_left_as_they_were():
    text = "λόγος " * 1000
    size = sys.getsizeof(text)
    Shingler().fit([text])
    assert sys.getsizeof(text) == size
