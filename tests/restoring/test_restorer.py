import random
import unicodedata

import numpy as np
import pytest

import kalends
from kalends._restoring.sites import as_surviving, rows_with_sites, sites_in

TEXTS = [
    "D(is) M(anibus) / Iuliae Primae / con/iugi carissimae / vixit annos XX",
    "D(is) M(anibus) / Claudiae Secundae / [coniugi caris]simae / vixit annos XXX",
    "Imp(eratori) Caes(ari) Traiano / Hadriano Aug(usto) / d(ecreto) d(ecurionum)",
    "[Imp(eratori) Caes(ari) Traiano Hadriano Aug(usto) pontifici] maximo",
    "Ἐνθάδε κεῖται Ζώσιμος χρηστὸς καὶ ἄμεμπτος",
    "Εὐτύχης χρηστὸς καὶ ἄμεμπτος ἔζησεν ἔτη λ",
    "Iovi Optimo Maximo / v(otum) s(olvit) l(ibens) m(erito) [---]",
    "",
]
IDS = list("abcdefgh")


@pytest.fixture(scope="module")
def restorer():
    years = [(101, 200), (150, np.nan), *[(120, 120)] * 5, (np.nan, np.nan)]
    places = ["Roma", None, *["Ostia"] * 6]
    return kalends.Restorer().fit(TEXTS, IDS, years=years, places=places)


def test_a_reading_cites_its_documents_and_whether_the_letters_survive_there(restorer):
    text = "Aureliae con[....] carissimae"
    (gap,) = restorer.restore(text)
    assert (text[gap.start : gap.end], gap.length, gap.note) == ("[....]", 4, "")
    assert gap.readings[0] == "iugi"
    assert (np.diff(gap.probabilities) <= 0).all()
    assert 0.5 < gap.probabilities.sum() < 1
    cited = {x.id: (x.earliest, x.latest, x.place, x.restored) for x in gap.parallels[0]}
    assert cited == {"a": (101, 200, "Roma", False), "b": (150, None, None, True)}
    for each in gap.parallels[0]:
        assert TEXTS[IDS.index(each.id)][each.start : each.end] == each.passage
    assert gap.filled("iugi") == "Aureliae con[iugi] carissimae"
    assert "iugi" in gap._repr_html_()


def test_a_passage_within_a_restoration_is_quoted_in_brackets(restorer):
    (gap,) = restorer.restore("divo Tra[....] patri", without="c")
    (parallel,) = gap.weigh("iano").parallels
    assert (parallel.passage, parallel.restored) == ("[Traiano]", True)


def test_several_gaps_of_known_rough_and_unknown_length(restorer):
    text = "Imp(eratori) [....] Traiano Had[ca. 4] Aug(usto) vixit an[---] XX"
    gaps = restorer.restore(text)
    assert [(x.length, x.approximate) for x in gaps] == [(4, False), (4, True), (None, False)]
    assert [x.readings[0] for x in gaps] == ["caes", "riano", "nos"]
    assert gaps[0].parallels[0][0].reading == "Caes(ari)"
    (alone,) = restorer.restore(text, at=gaps[1].start + 1)
    assert alone.probabilities.tolist() == gaps[1].probabilities.tolist()


def test_a_dot_is_a_space_only_if_spaces_are_counted(restorer):
    assert restorer.restore("vix[....]nos XX")[0].readings[0] == "it an"
    assert restorer.restore("vix[.....]nos XX", count_spaces=True)[0].readings[0] == "it an"
    assert {len(x) for x in restorer.restore("vix[....]nos", 50, True)[0].readings} == {4}


def test_greek_is_read_without_accents_and_written_with_them(restorer):
    accented = "Μᾶρκος χρη[....] καὶ ἄμεμπτος"
    forms = [accented, unicodedata.normalize("NFD", accented), "ΜΑΡΚΟϹ ΧΡΗ[....] ΚΑΙ ΑΜΕΜΠΤΟΣ"]
    first, *others = (restorer.restore(text)[0] for text in forms)
    assert first.readings[0] == "στὸς"
    assert all(x.probabilities.tolist() == first.probabilities.tolist() for x in others)
    assert first.weigh("ΣΤΟΣ").rank == 1


def test_nothing_is_likely_in_a_text_unlike_the_corpus(restorer):
    (gap,) = restorer.restore("zwölf Boxkämpfer [........] über den Deich")
    assert gap.note == "No reading is likely."
    assert gap.probabilities.sum() < 0.2


def test_a_proposed_reading_is_weighed_against_those_found(restorer):
    (gap,) = restorer.restore("Traiano Had[.....] Aug(usto)")
    right, wrong = gap.weigh("RIANO"), gap.weigh("qqqжq")
    assert (right.reading, right.rank) == ("riano", 1)
    assert right.probability == pytest.approx(gap.probabilities[0])
    assert (wrong.reading, wrong.rank, wrong.parallels) == ("qqqжq", None, [])
    assert wrong.probability < gap.probabilities[-1]
    with pytest.raises(ValueError, match="has 2 letters, and the gap has room for 5"):
        gap.weigh("ri")
    with pytest.raises(ValueError, match="a gap of its own"):
        gap.weigh("ri[...]")


def test_an_editors_restoration_is_checked_without_its_own_document(restorer):
    (gap,) = restorer.check(TEXTS[1])
    assert (gap.proposal.reading, gap.proposal.rank) == ("coniugi caris", 1)
    assert [x.id for x in gap.proposal.parallels] == ["a"]
    (alone,) = restorer.check(TEXTS[1], without="a")
    assert alone.proposal.probability < 0.01 < gap.proposal.probability
    # What the editor wrote has no bearing on what is found.
    (other,) = restorer.check(TEXTS[1].replace("coniugi", "xxxxxxx"), without="b")
    assert other.readings == gap.readings


def test_a_long_gap_and_a_lone_bracket_cost_no_other_gap(restorer):
    with pytest.warns(kalends.LongGapWarning, match="The first has 30, and begins at character 6"):
        long, short = restorer.restore(f"Iovi O[{'.' * 30}] vixit an[...] XX")
    assert (long.readings, long.note) == ([], "The gap has 30 letters; the limit is 20.")
    assert short.readings[0] == "nos"
    with pytest.raises(ValueError, match="the limit is 20"):
        long.weigh("ptimo")
    with pytest.warns(kalends.BracketWarning, match="has no partner"):
        (gap,) = restorer.restore("Iovi Op[timo vixit an[...] XX")
    assert gap.readings[0] == "nos"


def test_a_saved_model_and_any_number_of_threads_answer_alike(restorer, tmp_path):
    restorer.save(tmp_path / "model")
    text = "coniugi [---] vixit [.....] XX"
    for model in kalends.load(tmp_path / "model"), kalends.Restorer(n_jobs=1).fit(TEXTS, IDS):
        for ours, theirs in zip(restorer.restore(text), model.restore(text), strict=True):
            assert ours.readings == theirs.readings
            assert ours.probabilities.tolist() == theirs.probabilities.tolist()


def test_plain_text_and_a_script_without_spaces():
    plain = kalends.Restorer().fit(["this and/or that (perhaps)"])
    assert plain.notation_ == "plain"
    assert plain.restore("--- + that ([.......])")[0].readings[0] == "perhaps"
    (gap,) = kalends.Restorer().fit(["寒來暑往", "天地玄黄宇宙洪荒日月"]).restore("玄黄[..]洪荒")
    assert (gap.readings[0], gap.parallels[0][0].id) == ("宇宙", 1)


def test_bad_arguments_are_named(restorer):
    with pytest.raises(TypeError, match="one str, not list"):
        restorer.restore(["a[.]"])
    with pytest.raises(ValueError, match="has the id 'z'"):
        restorer.restore("a[.]", without="z")
    with pytest.raises(ValueError, match="At least 1 text with words"):
        kalends.Restorer().fit(["", "[---]"])
    with pytest.raises(ValueError, match="2 texts but 1 places"):
        kalends.Restorer().fit(["ab", "cd"], places=["Roma"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a[...]b", "axb"),
        ("a[b ---]c", "a[b ]xc"),
        ("[--- b]c", "x[ b]c"),
        ("[a --- b]", "[a ]x[ b]"),
    ],
)
def test_a_reading_can_pass_for_surviving_while_its_neighbours_stay_restored(text, expected):
    letters, start, end = as_surviving(text, sites_in(text, "leiden")[0][0], "x")
    assert text[:start] + letters + text[end:] == expected


@pytest.mark.filterwarnings("ignore::kalends.BracketWarning", "ignore::kalends.LongGapWarning")
@pytest.mark.parametrize("notation", ["leiden", "plain"])
def test_any_jumble_of_signs_is_answered(notation):
    rng = random.Random(0)
    signs = [*"ab σ[[]]()<>{}=/.+3\n\u0323\u0301\0", "---", "[..]", "[ab]", "ca. 2", "ά"]
    texts = ["".join(rng.choices(signs, k=rng.randrange(12))) for _ in range(100)]
    model = kalends.Restorer(notation=notation).fit(texts)
    for is_restored, method in enumerate([model.restore, model.check]):
        answers = [method(text, 2) for text in texts]
        rows = rows_with_sites(texts, notation, bool(is_restored)).tolist()
        assert rows == [row for row, gaps in enumerate(answers) if gaps]
        for text, gaps in zip(texts, answers, strict=True):
            for gap, site in zip(gaps, sites_in(text, notation)[is_restored], strict=True):
                assert 0 <= gap.start < gap.end <= len(text)
                assert 0 <= gap.probabilities.sum() <= 1
                assert len(gap.readings) == len(gap.probabilities) == len(list(gap.parallels))
                assert "x" in gap.filled("x")
                assert "x" in as_surviving(text, site, "x")[0]
