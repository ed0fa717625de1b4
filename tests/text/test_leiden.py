import random

import numpy as np
import pytest

from kalends._text import leiden
from kalends._text.notation import FILLER, find_notation, read
from kalends._text.shingle_rules import GAP


def wording(text, restored=False):
    return " ".join(read([text], "leiden", restored)[0].replace(GAP, "_").split())


@pytest.mark.parametrize(
    ("text", "surviving", "whole"),
    [
        ("D(is) M(anibus) / con/iugi pi[en]/tissimae", "Dis Manibus coniugi pi_tissimae", None),
        ("Ma[ni]bus", "Ma_bus", "Manibus"),
        ("[Aug](usto) Aug(us[to)]", "_ Augus_", "Augusto Augusto"),
        ("<v=B>ixit ann⟨o⟩s pos{s}uit", "vixit annos posuit", "vixit annos posuit"),
        ("vixit#<v>ixit#BIXIT annos", "vixit annos", "vixit annos"),
        ("Se[cun?]dus coiugi(sic) (!) A(---)", "Se_dus coiugi A", "Secundus coiugi A"),
        ("Silvano [3] sacrum [6] Tertius", "Silvano _ sacrum _ Tertius", None),
        ("[--- co]niugi", "_niugi", "_ coniugi"),
        ("ab[ - - - ]cd", "ab_cd", "ab_cd"),
        ("[[Getae]] et [[[Getae]]]", "Getae et _", "Getae et Getae"),
        ("θυ[γα-]\n[τρὶ] μνήμης", "θυ_ μνήμης", "θυγατρὶ μνήμης"),
        ("ὁμολο-\n5 γῶ ἔχειν\n10 καὶ", "ὁμολογῶ ἔχειν καὶ", None),
        ("] filio [\n] suo [", "_ filio _ suo _", None),
        ("$] filio / suo [&", "_ filio suo _", None),
        ("$ filio & filiae &", "_ filio & filiae _", None),
        ("------ / fil++ κα \u0323 \u0323ς", "_ fil_ κα _ς", None),
        ("[L. Aelius] [Jean-Paul] [1295]", "_ _ _", "L. Aelius Jean-Paul 1295"),
        ("ἔζησεν vac. 2 ἔτη vacca.", "ἔζησεν ἔτη vacca.", None),
        ("bene mer[enti fecit", "bene merenti fecit", None),
    ],
)
def test_a_text_is_read_as_its_editor_meant(text, surviving, whole):
    assert wording(text) == surviving
    if whole:
        assert wording(text, restored=True) == whole


@pytest.mark.parametrize(
    ("sign", "length", "approximate"),
    [
        ("[...]", 3, False),
        ("[.?]", None, False),
        ("[. . .]", 3, False),
        ("[..]/[...]", 5, False),
        ("[ \u0323 \u0323]", 2, False),
        ("[\u2024\u20245\u2024\u2024]", 5, False),
        ("[2]", 2, False),
        ("[ca. 12]", 12, True),
        ("[- c.5 -]", 5, True),
        ("[-ca.?-]", None, False),
        ("[---]", None, False),
        ("[3]", None, False),
        ("[…]", None, False),
        ("[]", None, False),
    ],
)
def test_a_gap_knows_its_length_if_that_is_given(sign, length, approximate):
    assert leiden.gaps_of(f"fil{sign}o suo") == [(3, 3 + len(sign), length, approximate)]


def test_a_gap_beside_a_restoration_is_only_its_own_sign():
    text = "[--- co]niugi [su..]"
    assert [text[gap.start : gap.end] for gap in leiden.gaps_of(text)] == ["---", ".."]


def test_only_a_bracket_within_a_line_is_unbalanced():
    assert leiden.unbalanced("] Aurel[ius [et] filio] suo [") == [7, 22]


def test_texts_are_parsed_alike_alone_and_together():
    rng = random.Random(0)
    pieces = [*"[]()<>{}=/-.?$&+ \n3ab#\u0323", "[[", "]]", "---", "ca."]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(14))) for _ in range(1500)]
    _, roles, starts = leiden.parse(texts)
    for text, start in zip(texts, starts, strict=False):
        assert np.array_equal(roles[start : start + len(text)], leiden.roles_of(text)), text
    for restored in (False, True):
        aligned = read(texts, "leiden", restored, aligned=True)
        assert list(map(len, aligned)) == list(map(len, texts))
        assert [each.replace(FILLER, "") for each in aligned] == read(texts, "leiden", restored)


def test_no_restoration_changes_what_survives():
    readings = ["[Hadriano]", "[Fl(avio) Constantino / Max]", "[---]", "[... et]"]
    assert len({wording(f"Imp(eratori) {each} Aug(usto)") for each in readings}) == 1


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("D(is) M(anibus) / Ulpiae", "leiden"),
        ("Silvano [3] sacrum", "leiden"),
        ("τῇ θυ[γατρὶ] μνήμης", "leiden"),
        ("Bread and/or wine (as they say) [applause] was given.", "plain"),
        ("def area(side): return side_of(square) * sides[i]\nx = area(y);", "plain"),
        ("<p>Some<b>thing</b></p>", "plain"),
    ],
)
def test_the_notation_is_recognised(text, notation):
    assert find_notation([text] * 3) == notation


def test_a_few_brackets_in_prose_are_no_notation():
    assert find_notation(["It was a long day. " * 5] * 99 + ["the book(s) [t]hat"]) == "plain"
    assert find_notation([]) == "plain"


@pytest.mark.parametrize(
    "exported",
    [
        "1. καὶ ἀπέ\n2.- χειν τὸν",
        "1 καὶ (hand 2) ἀπέ-\nχειν\n5 τὸν",
        "καὶ vac. 2 lines ἀπέχειν vac.1lin τὸν",
    ],
)
def test_the_remarks_and_line_numbers_of_an_export_are_no_words(exported):
    assert wording(exported) == wording("καὶ ἀπέχειν τὸν")


@pytest.mark.parametrize("sign", ["Traces 2 lines", "lost.2lin"])
def test_lost_lines_are_a_gap_of_unknown_length(sign):
    assert leiden.gaps_of(f"καὶ {sign} τὸν") == [(4, 4 + len(sign), None, False)]


def test_a_text_without_numbered_lines_keeps_its_first_number():
    assert not leiden.roles_of("1 modius\nfrumenti").any()
