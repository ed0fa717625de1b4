import pytest

from kalends import read_corpus
from kalends._text.leiden import gaps_of, unbalanced
from kalends._text.notation import find_notation, read
from kalends._text.shingle_rules import GAP

LOST = "<supplied reason='lost'>{}</supplied>".format
UNKNOWN = "<gap reason='lost' extent='unknown' unit='character'/>"


def letters(n, more=""):
    return f"<gap reason='lost' quantity='{n}' unit='character' {more}/>"


def expansion(written, added):
    return f"<expan><abbr>{written}</abbr><ex>{added}</ex></expan>"


def choice(written, edited, tags=("sic", "corr")):
    return "<choice><{0}>{2}</{0}><{1}>{3}</{1}></choice>".format(*tags, written, edited)


@pytest.fixture
def text_of(tmp_path):
    def write_and_read(markup, epidoc=True):
        body = f"<div type='edition'><ab>{markup}</ab></div>" if epidoc else f"<p>{markup}</p>"
        (tmp_path / "a.xml").write_text(f"<TEI><text><body>{body}</body></text></TEI>", "utf8")
        return read_corpus(tmp_path / "a.xml").texts[0]

    return write_and_read


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"Ma{LOST('ni')}bus", "Ma[ni]bus"),
        ("Ma<supplied>ni</supplied>bus", "Ma[ni]bus"),
        ("co<supplied reason='omitted'>n</supplied>iugi", "co<n>iugi"),
        ("Ma<supplied reason='undefined' evidence='previouseditor'>ni</supplied>bus", "Manibus"),
        ("Ma<supplied reason='undefined' evidence='parallel'>ni</supplied>bus", "Ma[ni]bus"),
        (f"{UNKNOWN} {LOST('co')}niugi", "[--- co]niugi"),
        (f"a{letters(2)}{LOST('c')}d", "a[..c]d"),
        (f"a {letters(2)}<lb/>{letters(1)} b {letters(2)}{UNKNOWN}", "a [...] b [---]"),
        ("a <gap extent='3 letters'/> b <gap quantity='2' unit='line'/>", "a [...] b [---]"),
        (f"a {letters(10**8)} b {letters(10**20)} c {letters(0)}", "a [---] b [---] c [---]"),
        ("a <gap atLeast='4' atMost='6' unit='character'/>", "a [ca. 5]"),
        (LOST("ab") + letters(5, "precision='low'") + "c", "[ab][ca. 5]c"),
        ("a<damage/>b<gap><desc>lost</desc></gap><lb break='no'/>c", "a[---]b[---]c"),
        (f"<w part='I'>dedi</w>{UNKNOWN}<w part='F'>terram</w>", "dedi[---]terram"),
        (f"<w>{LOST(expansion('D', 'is'))}</w> <w>{LOST('Ma')}nibus</w>", "[D(is) Ma]nibus"),
        (f"{LOST('<w>Dis</w>')}<w>Manibus</w>", "[Dis] Manibus"),
        (f"θυ{LOST('γα-')}<lb/>{LOST('τρὶ')}", "θυ[γατρὶ]"),
        (f"{LOST(f' a {UNKNOWN} ')}b", "[a ---] b"),
        ("<expan>\n<abbr>t<am>~</am></abbr>\n<ex>erram</ex></expan>", "t(erram)"),
        ("pos<surplus>s</surplus>uit", "pos{s}uit"),
        (choice("Bixit", "vixit"), "<v=B>ixit"),
        (choice("possuit", "posuit"), "pos{s}uit"),
        (choice(expansion("coiug", "i"), expansion("coniug", "i")), "co<n>iug(i)"),
        (choice("phecit", "fecit", ("orig", "reg")), "<f=PH>ecit"),
        (f"<del rend='erasure'>Ge{LOST('ta')}</del> et", "[[Ge[ta]]] et"),
        # Brackets that the editor typed are kept, and not doubled.
        (f"[{LOST('a')}] b {LOST('[c]')} d [e] <ex>(f)</ex>", "[a] b [c] d [e] (f)"),
        # No full stop may pass for a lost letter.
        (f"a{LOST('.')} {LOST('Imp. Caes.')}", "a. [Imp Caes]"),
        (f"Ma{LOST('ni')}bus et/vel", "Ma[ni]bus et / vel"),
    ],
)
def test_epidoc_is_written_in_leiden_notation(text_of, markup, text):
    assert text_of(markup) == text
    assert not unbalanced(text)


def test_the_parser_finds_the_gaps_and_the_surviving_letters(text_of):
    markup = f"{LOST('ab')}{letters(1)} {LOST('c')}de {letters(7)} f {UNKNOWN} "
    text = text_of(markup + choice("Bixit", "vixit") + letters(4, "precision='low'"))
    found = [(gap.length, gap.approximate) for gap in gaps_of(text)]
    assert found == [(1, False), (7, False), (None, False), (4, True)]
    assert read([text], "leiden")[0].replace(GAP, " ").split() == ["de", "f", "vixit"]


def test_other_editions_show_no_letters_that_would_be_read_as_words(text_of):
    markup = f"dedi {choice('teram', 'terram')} me<surplus>e</surplus>am and/or"
    text = text_of(markup, epidoc=False)
    assert (text, find_notation([text])) == ("dedi <terram> meam and/or", "plain")


@pytest.mark.filterwarnings("ignore::kalends.CorpusWarning")
def test_gaps_alone_are_no_text(text_of):
    assert text_of(f"{UNKNOWN}<lb/>" + letters(4, "precision='low'")) == ""
