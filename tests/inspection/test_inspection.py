import random

import numpy as np
import pytest

import kalends

LICENCE = "This text is given to all who wish to read it, in 1998, by the Record Office"


def invent(n_texts, letters=("bcdfglmnprst", "aeiou"), n_words=60, seed=0):
    """Texts in a made-up language, whose words are as unevenly common as real ones."""
    rng = random.Random(seed)
    words = ["".join(rng.choice(kind) for _ in range(3) for kind in letters) for _ in range(2000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [" ".join(rng.choices(words, weights, k=n_words)) for _ in range(n_texts)]


def inspect(texts, years=None):
    return kalends.inspect_corpus(kalends.Corpus(range(len(texts)), texts, years))


@pytest.mark.parametrize(("n_texts", "n_words"), [(300, 12), (100, 60), (20, 5000)])
def test_a_clean_corpus_has_no_findings(n_texts, n_words):
    assert inspect(invent(n_texts, n_words=n_words)) == kalends.Inspection([], [], [], [], [], [])


@pytest.mark.parametrize("passage", ["Státní oblastní archiv", LICENCE])
@pytest.mark.parametrize("n_holders", [20, 21, 40])
def test_a_passage_in_most_texts(passage, n_holders):
    texts = invent(40)
    for row in range(n_holders):
        words = texts[row].split()
        words.insert(row, passage.replace("1998", str(1950 + row)))
        texts[row] = " ".join(words)
    found = inspect(texts).recurring_passages
    assert [len(each.excerpts) for each in found] == [n_holders] * (n_holders > 20)
    for each in found:
        assert each.n_words == len(passage.split())
        for row, excerpt in enumerate(each.excerpts):
            written = passage.replace("1998", str(1950 + row))
            assert (excerpt.row, excerpt.text) == (row, written)
            assert texts[row][excerpt.start : excerpt.end] == written


def test_a_passage_does_not_run_from_one_text_into_the_next():
    texts = [f"of Aube {text} County Archives" for text in invent(10)]
    assert inspect(texts).recurring_passages == []


@pytest.mark.parametrize(
    ("text", "years", "numeral", "year", "is_read"),
    [
        ("No. 12 (1245). Ego dedi", (1245, 1245), "1245", 1245, False),
        ("York, 12.3.1245", (1240, 1250), "12.3.1245", 1245, False),
        ("after 1250", (1250, np.nan), "1250", 1250, False),
        ("written in 200 BC", (-200, -200), "200", -200, False),
        ("actum MCCXLV", (1245, 1245), "MCCXLV", 1245, False),
        ("actum M°CC°XL°V°", (1245, 1245), "M°CC°XL°V", 1245, False),
        ("actum M CC XL viij kalendas", (1248, 1248), "M CC XL viij", 1248, False),
        ("actum DCCCL. V. kalendas", (850, 850), "DCCCL", 850, False),
        ("actum DCCC", (800, 800), "DCCC", 800, False),
        ("actum Mccxlv", (1245, 1245), "Mccxlv", 1245, False),
        ("actum MoCCoXLVto", (1245, 1245), "MoCCoXLVto", 1245, False),
        ("fait en mil et trente", (1030, 1030), "mil et trente", 1030, True),
        ("anno domini Mccxlv", (1245, 1245), "Mccxlv", 1245, False),
        ("1030. Fait en mil trente", (1030, 1030), "mil trente", 1030, True),
    ],
)
def test_own_year(text, years, numeral, year, is_read):
    (found,) = inspect([text], [years]).stated_years
    assert (found.excerpt.text.rstrip("°"), found.year, found.read_by_dater) == (
        numeral,
        year,
        is_read,
    )


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("actum 1246 et MCCXLIV", (1245, 1245)),
        ("solidos 1245", (1201, 1300)),
        ("solidos 11245 et 1,245", (245, 245)),
        ("solidos DCCC", (795, 805)),
        ("vixit annis LXX", (70, 70)),
        ("mi frater, mix, mio", (1001, 1009)),
        ("actum 1245", (np.nan, np.nan)),
    ],
)
def test_other_numbers_are_no_own_year(text, years):
    assert inspect([text], [years]).stated_years == []


@pytest.mark.parametrize("n_foreign", [1, 10, 60])
def test_another_language_in_the_same_alphabet(n_foreign):
    texts = invent(100) + invent(n_foreign, ("hkwzbst", "aeuy"), seed=1)
    assert sorted(inspect(texts).other_language) == list(range(100, 100 + n_foreign))


def test_copies_and_their_dates():
    texts = invent(30)
    texts += [texts[0] + " amen", texts[1].upper(), texts[2], "", ""]
    years = np.full((35, 2), 1200.0)
    years[30], years[31], years[32] = (1190, 1210), (1201, np.nan), np.nan
    assert inspect(texts, years).copies == [
        kalends.Copies([1, 31], True),
        kalends.Copies([0, 30], False),
        kalends.Copies([2, 32], False),
    ]


def test_a_path_is_no_corpus():
    with pytest.raises(TypeError, match="read_corpus"):
        kalends.inspect_corpus("charters.csv")
