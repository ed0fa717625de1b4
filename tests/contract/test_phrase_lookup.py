import gc
import pickle
import random
import re
from fnmatch import fnmatchcase

import pytest

import kalends
from kalends._contract import phrase_lookup
from kalends._search import phrase_index
from kalends._text.shingle_rules import word_rules

TEXTS = [
    "Dedi <b>sanctæ</b> Ecclesiæ villam, et XII solidos.",
    "",
    "Ego Iohannes epi-\nscopus dono sancte ecclesie terram; ecclesia uero 20 solidos.",
    "ᾧ 😀 Λόγος: the terrae that ego Petrus episcopus",
]


@pytest.fixture(scope="module")
def dater():
    years = [(1100, 1110), (900, 900), (None, 1050), (1200, 1200)]
    return kalends.Dater().fit(TEXTS, years, ids=list("abcd"))


def spans_in(texts, phrase):
    index = phrase_index.PhraseIndex(texts, word_rules(), 1, False)
    rows, spans = index.locate(*index.find(phrase))
    return [(row, *span) for row, span in zip(rows.tolist(), spans.tolist(), strict=True)]


@pytest.mark.parametrize("seed", range(6))
def test_phrases_are_those_of_a_naive_search(seed):
    rng, rules = random.Random(seed), word_rules()

    def words(letters, n):
        return " ".join("".join(rng.choices(letters, k=rng.randint(1, 3))) for _ in range(n))

    texts = [words("bBnuvjiæę", rng.randrange(60)) for _ in range(12)]
    n_found = 0
    for _ in range(40):
        phrase = words("bnue**", rng.randint(1, 3))
        if not phrase.strip("* "):
            continue
        patterns, expected = phrase.split(), []
        for row, text in enumerate(texts):
            tokens, spans = rules.tokens(text), rules.spans(text).tolist()
            expected += [
                (row, spans[at][0], spans[at + len(patterns) - 1][1])
                for at in range(len(tokens) - len(patterns) + 1)
                if all(map(fnmatchcase, tokens[at:], patterns))
            ]
        assert spans_in(texts, phrase) == expected, phrase
        n_found += len(expected)
    assert n_found > 100


def test_spelling_is_folded_as_the_tokenizer_folds_it():
    rng, rules = random.Random(0), word_rules()
    words = ["b" + "".join(rng.choices("aAeEæÆęĘvVuJjiœ", k=3)) for _ in range(300)]
    folded = rules.tokens(" ".join(words))
    for word, token in list(zip(words, folded, strict=True))[:30]:
        found = [row for row, _, _ in spans_in(words, word)]
        assert found == [row for row, other in enumerate(folded) if other == token]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("ecclesiae", ["ecclesie", "Ecclesiæ"]),
        ("ecclesia*", ["ecclesia", "Ecclesiæ"]),
        ("terra*", ["terram", "terrae"]),
        ("tha*", ["that"]),
        ("EGO * episcopus", ["Ego Iohannes epi-\nscopus", "ego Petrus episcopus"]),
        ("jo**s", ["Iohannes"]),
        ("5 solidos", ["20 solidos", "XII solidos"]),
        ("λογοσ", ["Λόγος"]),
        ("solidos *", []),
        ("* dedi", []),
        ("eccles", []),
        ("dedi " * 500, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_a_phrase_finds(dater, phrase, expected):
    assert [each.text for each in dater.concordance(phrase)] == expected


@pytest.mark.parametrize("spaced", [[], ["words with spaces"] * 9])
def test_a_script_without_spaces(spaced):
    texts = ["ประเทศไทยมีประชากรมากกว่าหกสิบล้านคน", "คนไทยส่วนใหญ่มีบ้านอยู่ในประเทศ", *spaced]
    for phrase in "ประเทศ", "ไทย", "ไทย*มี", "ประเทศ*ไทย", "มี*าก*ล้าน":
        pattern = phrase.replace("*", ".{1,12}?")
        expected = [(n, *m.span()) for n, t in enumerate(texts) for m in re.finditer(pattern, t)]
        assert spans_in(texts, phrase) == expected, phrase
    assert spans_in(["子曰學而時習之", "學而不思"], "學*時") == [(0, 2, 5)]


def test_occurrences_come_by_date_with_their_context(dater):
    found = dater.concordance("ecclesiae", context=8)
    assert found[1] == found[-1] == found[1:][0]
    assert found[1] == kalends.Occurrence(
        "a", 0, 19, 27, "ctæ</b> ", "Ecclesiæ", " villam,", earliest=1100, latest=1110
    )
    assert (found[0].id, found[0].earliest, found[0].latest) == ("c", None, 1050)
    assert (len(found), found.counts.tolist(), found[2:]) == (2, [1, 1, 0], [])
    assert found.to_frame().left.tolist() == [each.left for each in found]
    assert repr(found) == "<Concordance: 2 occurrences of 'ecclesiae' in 2 documents>"
    assert "&lt;/b&gt;" in found._repr_html_()
    hebrew = kalends.Dater().fit(["בְּרֵאשִׁית בָּרָא", "ברא אלהים"], [1, 2]).concordance("ברא")
    assert len(hebrew) == 2
    assert 'dir="rtl"' in hebrew._repr_html_()
    assert dater.concordance("nemo").to_frame().columns.equals(found.to_frame().columns)
    assert dater.phrase_history("eccl*").ids.tolist() == ["a", "c"]
    with pytest.raises(IndexError):
        found[2]


@pytest.mark.parametrize(
    ("kind", "labels", "known"),
    [
        (kalends.Attributor, list("xyxy"), {"label": "x"}),
        (kalends.PaperAttributor, list("xyxy"), {"label": "x"}),
        (kalends.PaperDater, [1, 2, 3, 4], {"earliest": 3}),
        (kalends.Locator, [(1, 2), (3, 4), (5, 6), (7, 8)], {"latitude": 5, "longitude": 6}),
    ],
)
def test_every_estimator_has_one(kind, labels, known):
    first, _ = (
        kind()
        .fit([*TEXTS, *["ego sum", "ego sum qui sum"] * 2], labels * 2)
        .concordance("episcopus")
    )
    assert first.id == 2
    assert vars(first).items() >= known.items()


def test_the_index_is_built_once_and_goes_with_its_fit(monkeypatch):
    model = kalends.Dater().fit(TEXTS, [1, 2, 3, 4])
    gc.collect()
    n_before = len(phrase_lookup._indexes)
    assert len(model.concordance("ego")) == 2
    assert len(pickle.loads(pickle.dumps(model)).concordance("ego")) == 2
    with monkeypatch.context() as patch:
        patch.delattr(phrase_lookup, "PhraseIndex")
        assert len(model.concordance("dedi")) == 1
    assert len(model.fit(["ego sum", "tu es"], [1, 2]).concordance("ego")) == 1
    del model
    gc.collect()
    assert len(phrase_lookup._indexes) == n_before


@pytest.mark.parametrize(
    ("phrase", "message"),
    [("", "no words"), ("* ... *", "no words"), (["ego"], "one str"), ("a" * 10_001, "limit")],
    ids=lambda value: str(value)[:20],
)
def test_mistakes_are_named(dater, phrase, message):
    with pytest.raises((TypeError, ValueError), match=message):
        dater.concordance(phrase)


def test_a_word_is_found_across_brackets_line_breaks_and_marks_of_length():
    texts = ["Ulpiae con/iugi pi[en]tissimae", "Iuliae c[oniu]gi b(ene) m(erenti)", "cōniugī suae"]
    dater = kalends.PaperDater(notation="leiden").fit([*texts, "vixit", "fecit"], range(1, 6))
    found = [each.text for each in dater.concordance("coniugi")]
    assert found == ["con/iugi", "c[oniu]gi", "cōniugī"]
