import re
from dataclasses import replace

import numpy as np
import pytest

from kalends import Dater
from kalends._dating.clauses import DatingClauses

CLAUSES = DatingClauses.of("auto")


@pytest.mark.parametrize("seed", range(5))
def test_searching_near_stems_finds_every_clause(seed):
    random = np.random.default_rng(seed)
    pieces = [
        "anno",
        "ANNI domini",
        "annus ab",
        "annuatim",
        "Iohanni",
        "annotatio",
        "indictione",
        "vindicta",
        "incarnacionis",
        "milleſimo",
        "Milesima",
        "ducentesimo",
        "in the",
        "twenty-third",
        "year",
        "year of grace",
        "l'an",
        "L’AN",
        "en lan",
        "en\nlan",
        "en\xa0lan",
        "im Jahre",
        "nach Cristes geburte",
        "nach gotes Geburt",
        "λόγος",
        "città",
        "...",
        "\n",
    ]
    pieces += ["et", "testibus", "presentibus"] * 30
    pieces += [
        "annı domini",
        "İNDICTIONE",
        "millesımo",
        "octingentesimo",
        "sōxcentesima",
        "in",
        "the",
    ]
    gaps = np.array([" "] * 9 + ["\u2009", "\f", "\n" + " " * 60, ", ", ""], object)
    texts = [" ".join(random.choice(pieces, random.integers(60))) for _ in range(400)]
    texts = [re.sub(" ", lambda _: gaps[random.integers(len(gaps))], text) for text in texts]
    assert CLAUSES.blank(texts) == replace(CLAUSES, stems={}).blank(texts) != texts


@pytest.mark.parametrize(
    "clause",
    [
        "anno domini MCCXXX",
        "Anno regni regis Henrici tercio",
        "millesimo ducentesimo quinto",
        "indictione V",
        "an-\nno domini mille-\nsimo",
        "in[di]ctione V",
        "annᵒ domini MCC",
        "ab incarnatione domini DCCCXL",
        "in the twenty-third year of our reign",
        "in the year of our Lord twelve hundred and ten",
        "l’an de grace mil deux cens",
        "nach Christi geburt drewzehen hundert jar",
    ],
)
def test_dating_clauses_are_blanked_in_place(clause):
    text = f"vixit annos XX testes Petrus. {clause}"
    (read,) = CLAUSES.blank([text])
    assert len(read) == len(text)
    assert read.replace(" ab ", "").rstrip() == "vixit annos XX testes Petrus."


@pytest.mark.parametrize(("opening", "rule"), [("anno domini", "auto"), ("etous", r"etous \w+")])
def test_dating_clauses_do_not_flatter(dater, drift, opening, rule):
    names = drift.lexicon(301, 7)
    texts = [
        f"{t} {opening} {names[y - 1000]}" for t, y in zip(drift.texts, drift.years, strict=True)
    ]
    careful = Dater(dating_clause=rule).fit(texts, drift.years)
    assert careful.cv_.mean_error == pytest.approx(dater.cv_.mean_error, rel=0.02)
    # In texts of one length, a word that only one year has would mark them as passages of a work.
    texts = [text + " et" * (number % 9) for number, text in enumerate(texts)]
    naive = Dater(dating_clause=None).fit(texts, drift.years)
    assert naive.cv_.mean_error < 0.7 * dater.cv_.mean_error
