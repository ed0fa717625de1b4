import pickle
import random
from datetime import date
from difflib import SequenceMatcher
from itertools import combinations, count

import pytest

import kalends
from kalends._native import core
from kalends._reuse import matches

THAI = "".join(map(chr, range(0x0E01, 0x0E2F)))


class Writer:
    """Gives words that never repeat and are not spelt alike."""

    def __init__(self, seed=0, letters="bfghknopqrstwyzáéíóúäöüñ", length=5):
        self.rng, self.letters, self.length = random.Random(seed), letters, length

    def words(self, n):
        return ["".join(self.rng.choices(self.letters, k=self.length)) for _ in range(n)]

    def around(self, words, space=" "):
        return space.join(self.words(self.rng.randrange(30)) + words + self.words(20))

    def edited(self, words, every=10):
        edits = [[word] for word in words]
        for place in range(every // 2, len(words) - 3, every):
            edits[place] = self.rng.choice([[], self.words(1), [words[place], *self.words(1)]])
        return [word for some in edits for word in some]


def naive_passages(texts, least):
    """Every longest run of words that two texts share, as (later, earlier, words)."""
    found = set()
    for (i, earlier), (j, later) in combinations(enumerate(map(str.split, texts)), 2):
        for a, word in enumerate(earlier):
            for b in (b for b, other in enumerate(later) if other == word):
                if a and b and earlier[a - 1] == later[b - 1]:
                    continue
                n = 0
                while earlier[a + n : a + n + 1] == later[b + n : b + n + 1] != []:
                    n += 1
                if n >= least:
                    found.add((j, i, " ".join(earlier[a : a + n])))
    return found


def borrowing_corpus(seed):
    writer = Writer(seed)
    rng, texts = writer.rng, [[] for _ in range(12)]
    for _ in range(6):
        passage = writer.words(40)
        for text in rng.sample(texts, rng.randint(2, 9)):
            text += passage[rng.randrange(20) : rng.randint(20, 40)] + writer.words(25)
    return [" ".join(words) for words in texts]


@pytest.mark.parametrize("seed", range(8))
def test_rare_passages_are_those_of_a_naive_search(seed):
    texts, least = borrowing_corpus(seed), 5 + 2 * seed
    found = kalends.find_reuse(texts, min_words=least).passages
    expected = naive_passages(texts, least)
    assert len(found) == len(expected) > 0
    assert {(p.witness.row, p.other.row, p.witness.text) for p in found} == expected
    for passage in found:
        assert passage.other.text == passage.witness.text
        assert (passage.similarity, passage.n_words) == (1, len(passage.other.text.split()))


@pytest.mark.parametrize("seed", range(4))
def test_between_two_corpora_only_what_crosses_is_found(seed):
    texts = borrowing_corpus(seed)
    found = kalends.find_reuse(texts[6:], texts[:6]).passages
    expected = {(j - 6, i, words) for j, i, words in naive_passages(texts, 15) if i < 6 <= j}
    assert sorted((p.witness.row, p.other.row, p.other.text) for p in found) == sorted(expected)
    assert all(p.other.in_others and not p.witness.in_others for p in found)


@pytest.mark.parametrize("seed", range(10))
def test_edits_are_bridged_and_counted(seed):
    writer = Writer(seed)
    original = writer.words(60)
    copy = writer.edited(original)[:-1]
    original, copy = original[:-1] + (ending := writer.words(3)), copy + ending
    (passage,) = kalends.find_reuse([writer.around(original), writer.around(copy)]).passages
    assert (passage.other.text.split(), passage.witness.text.split()) == (original, copy)
    same = sum(block.size for block in SequenceMatcher(None, original, copy).get_matching_blocks())
    assert passage.similarity == same / max(len(original), len(copy))


def test_offsets_hold_through_spelling_and_typography():
    first = "Æ😀 Notum sit omnibus fidelibus sanctae ecclesiae quod ego Iohannes uillam meam dedi."
    second = (
        "ᾧ — NOTVM sit omnibus fide-\nlibus sanctę aecclesię, quod ego Johannis villam meam dedi"
    )
    (passage,) = kalends.find_reuse([first, second], min_words=10).passages
    assert passage.other.text == first[3:-1] == first[passage.other.start : passage.other.end]
    assert (passage.witness.start, passage.witness.end) == (4, len(second))
    assert passage.similarity == 1


def test_a_copy_with_every_word_respelt():
    first = "Sciant presentes quatinus karissimus monachus tradicionem hereditatis ecclesie fecit"
    second = "Sciunt presentis quatenus carissimus monacus traditionem ereditatis eclesie ficit"
    (passage,) = kalends.find_reuse([first, second], min_words=9).passages
    assert (passage.other.text, passage.witness.text, passage.similarity) == (first, second, 1)


def test_different_numbers_are_no_reuse():
    tables = [" ".join(map(str, range(start, start + 50))) for start in (100, 500)]
    assert not kalends.find_reuse(tables).passages


@pytest.mark.parametrize(
    ("letters", "length", "n_spaced"), [(THAI, 4, 0), (THAI, 4, 9), ("βγδζθκλμνξπρ", 5, 0)]
)
def test_scripts_without_spaces(letters, length, n_spaced):
    writer = Writer(1, letters, length)
    original = writer.words(60)
    texts = [writer.around(original, ""), writer.around(writer.edited(original), "")]
    spaced = [Writer(seed).around([]) for seed in range(n_spaced)]
    (passage,) = kalends.find_reuse(texts + spaced).passages
    start = texts[0].index("".join(original))
    assert passage.other.start == pytest.approx(start, abs=25)
    assert passage.other.end == pytest.approx(start + 60 * length, abs=25)
    assert SequenceMatcher(None, passage.other.text, passage.witness.text, False).ratio() > 0.85


@pytest.fixture(scope="module")
def archive():
    writer = Writer()
    formula, quoted = writer.words(20), writer.words(50)
    texts = [writer.around(formula) for _ in range(40)] + [writer.around(quoted) for _ in range(3)]
    years = [*range(1040, 1000, -1), (None, None), (1200, 1210), (900, None)]
    years = [year if isinstance(year, tuple) else (year, year) for year in years]
    return kalends.find_reuse(texts, years=years, ids=[f"<b>{n}" for n in range(43)])


def test_families_begin_with_their_earliest_witness(archive):
    (borrowing,), (formula,) = archive.borrowings, archive.formulas
    assert [(w.id, w.earliest, w.latest) for w in borrowing.witnesses] == [
        ("<b>42", 900, None),
        ("<b>41", 1200, 1210),
        ("<b>40", None, None),
    ]
    assert (borrowing.number, borrowing.n_documents, borrowing.n_words) == (0, 3, 50)
    assert [witness.earliest for witness in formula.witnesses] == list(range(1001, 1041))
    assert [(p.witness.row, p.other.row) for p in archive.passages_in("<b>41")] == [
        (41, 42),
        (40, 41),
    ]
    assert {p.other.row for p in archive.passages if p.formula} == {39}
    with pytest.raises(ValueError, match="No document has the id 41"):
        archive.passages_in(41)


def test_tables_and_displays(archive):
    frame = archive.to_frame()
    assert frame.other_text.tolist() == [passage.other.text for passage in archive.passages]
    assert frame.formula.sum() == 39 == len(archive) - 3
    assert archive.to_frame("witnesses").family.tolist() == [0] * 3 + [1] * 40
    assert archive.to_frame("families").id.tolist() == ["<b>42", "<b>39"]
    assert repr(archive) == "<Reuse: 42 shared passages, in 1 borrowing and 1 formula>"
    assert "&lt;b&gt;42" in archive._repr_html_()
    assert pickle.loads(pickle.dumps(archive)).passages[-1] == archive.passages[-1]


def test_full_dates_order_witnesses_within_a_year():
    days = [date(1917, 11, 7), date(1917, 3, 8)]
    reuse = kalends.find_reuse([" ".join(Writer().words(20))] * 2, years=days)
    assert reuse.families[0].witnesses[0].row == 1
    assert "1917-03-08" in reuse._repr_html_()


def test_two_formulas_in_a_row_are_no_borrowing():
    writer = Writer()
    first, second = writer.words(10), writer.words(10)
    texts = [writer.around(words) for words in [first, second] * 10 + [first + second] * 2]
    (family,) = kalends.find_reuse(texts).families
    assert (family.formula, family.n_documents) == (True, 2)
    assert not kalends.find_reuse(texts, formula_documents=13).formulas


def test_a_borrowing_is_found_around_a_formula():
    writer = Writer()
    formula = writer.words(30)
    quoted = writer.words(15) + formula + writer.words(15)
    texts = [writer.around(words) for words in [formula] * 50 + [quoted] * 2]
    reuse = kalends.find_reuse(texts)
    assert [witness.row for witness in reuse.borrowings[0].witnesses] == [50, 51]
    assert reuse.formulas[0].n_documents == 52


def test_every_witness_of_a_formula_is_found_on_either_side():
    writer = Writer()
    formula = writer.words(20)
    texts = [writer.around(formula) for _ in range(60)]
    (family,) = kalends.find_reuse(texts[:30], texts[30:], other_years=range(30, 0, -1)).families
    assert family.n_documents == 60
    assert (family.witnesses[0].row, family.witnesses[0].in_others) == (29, True)


def test_repetition_gives_linear_output():
    copies = kalends.find_reuse([" ".join(Writer().words(30))] * 3000)
    assert (len(copies), len(copies.families)) == (2999, 1)
    for refrain in "la ", "fa so la ti do ":
        (passage,) = kalends.find_reuse([refrain * 20_000] * 2).passages
        assert passage.n_words == 20_000 * len(refrain.split())


def test_threads_and_steps_change_nothing(monkeypatch):
    rng = random.Random(0)
    texts = [" ".join(rng.choices(["ab", "cd", "ef", "gh"], k=80)) for _ in range(40)]
    whole = kalends.find_reuse(texts, n_jobs=1).to_frame()
    monkeypatch.setattr(matches, "STEP_WORDS", 50)
    assert len(whole) > 100
    assert kalends.find_reuse(texts, n_jobs=3).to_frame().equals(whole)


@pytest.mark.parametrize("texts", [[], [""], ["", "...", "one", "\ud800"], ["la " * 99]])
@pytest.mark.parametrize("others", [None, [], ["", "two words"]])
def test_nothing_shared(texts, others):
    reuse = kalends.find_reuse(texts, others)
    assert (len(reuse), list(reuse.families)) == (0, [])
    assert all(reuse.to_frame(rows).empty for rows in ("passages", "witnesses", "families"))
    assert "0 shared passages" in reuse._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"years": [1000]}, "2 texts but 1 years"),
        ({"others": ["a"], "other_ids": [1, 2]}, "other_ids has shape"),
        ({"other_years": [1000]}, "others, which is not given"),
        ({"min_words": 4}, "at least 5"),
        ({"others": "one text"}, "not one str"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        kalends.find_reuse(["a", "b"], **options)


def test_running_out_of_memory_leaks_nothing():
    texts = borrowing_corpus(0)[:4]
    for nth in count(1):
        core.refuse_allocation(nth)
        try:
            found = kalends.find_reuse(texts, n_jobs=1)
            break
        except MemoryError:
            pass
        finally:
            assert core.refuse_allocation(0) == 0
    assert nth > 10
    assert len(found) == len(naive_passages(texts, 15))
