import numpy as np
import pytest
from corpus_files import cei, tei

from kalends import CorpusWarning


@pytest.mark.parametrize(
    "xml",
    [
        tei("<div><head>Grant, <date when='1245'/></head><p>a</p></div>"),
        tei("<opener><dateline>York, <date>12 March 1245</date></dateline></opener><p>a</p>"),
        cei(1, "12 March 1245", "a"),
    ],
)
def test_a_written_date_does_not_pass_as_undated(read, xml):
    assert read(xml).years.tolist() == [[1245, 1245]]


def witnesses(*descriptions):
    """Each description is some words and a year, either of which may be empty."""
    listed = "".join(
        f"<witness>{words}<origDate when='{year}'/></witness>" for words, year in descriptions
    )
    return f"<listWit>{listed}</listWit>"


def manuscript(description, year):
    origin = f"<history><origin><origDate when='{year}'/></origin></history>"
    return f"<sourceDesc><msDesc>{description}{origin}</msDesc></sourceDesc>"


def events(**years):
    dates = "".join(f"<date type='{kind}' when='{year}'/>" for kind, year in years.items())
    return f"<fileDesc><sourceDesc><bibl><bibl>{dates}</bibl></bibl></sourceDesc></fileDesc>"


@pytest.mark.parametrize(
    ("header", "year"),
    [
        (witnesses(("", 1311), ("", 1500)), 1311),
        (witnesses(("Copy of the original", 1500), ("Original, with a copy", 1311)), 1311),
        (witnesses(("", 1500)) + "<creation><date when='1311'/></creation>", 1311),
        ("<origDate when='1311'/><additions><origDate when='1700'/></additions>", 1311),
        ("<creation>1311</creation>", 1311),
        ("<creation when='1311'/><origin><origDate when='1500'/></origin>", 1311),
        ("<creation when='2015'/><origin><origDate when='1311'/></origin>", 1311),
        ("<origDate when='1500' type='document'/><origDate when='1311' type='content'/>", 1311),
        ("<origin><origPlace>York 1234</origPlace><geo>53.9 1.083</geo> 1311</origin>", 1311),
        ("<origDate when='1311'/><origDate when='1700' type='binding'/>", 1311),
        ("<origin><p>Written at <origPlace>Ely</origPlace> in 1311.</p></origin>", 1311),
        ("<origDate when-custom='1311' datingMethod='https://x.org/entity/Q11184'/>", 1311),
        ("<origDate when-iso='13110305/09'/>", 1311),
        ("<correspAction type='sent' when='1311'/>", 1311),
        (manuscript("<msItem><origDate when='1311'/></msItem>", 1850), 1311),
        (
            manuscript("<msItem><filiation>Copy</filiation><docDate>1311</docDate></msItem>", 1850),
            1311,
        ),
        (manuscript("<head><origDate when='1311'/></head><filiation>Copy</filiation>", 1850), 1311),
        (manuscript("<filiation>Abschrift, <origDate when='1850'/></filiation>", 1311), 1311),
        ("<origDate period='#a'/><category xml:id='a'><date when='1311'/></category>", 1311),
        (events(written=1730, premiere=1731, print=1732), 1730),
        (events(written="", print=1732, premiere=1731), 1731),
        (events(print=1732, premiere=1790), 1732),
        (
            "<fileDesc><sourceDesc><bibl type='printSource'><date>1920</date></bibl>"
            "<bibl type='firstEdition'><date>1860</date></bibl></sourceDesc></fileDesc>",
            1860,
        ),
    ],
)
def test_which_date_is_the_documents(read, header, year):
    np.testing.assert_equal(read(tei("<p>a</p>", header)).years, [[year, year]])


@pytest.mark.parametrize(
    ("front", "body"),
    [
        ("<div><closer><dateline><date when='1887'/></dateline></closer></div>", ""),
        ("<div type='introduction'><dateline>1887</dateline></div>", ""),
        ("<titlePage><docDate>1887</docDate></titlePage>", ""),
        ("", "<div type='commentary'><p/><dateline><date when='1887'/></dateline></div>"),
        ("", "<quote><dateline><date when='1100'/></dateline></quote>"),
        ("", "<div type='dorse'><dateline><date when='1700'/></dateline></div>"),
    ],
)
def test_dates_of_prefaces_comments_and_quotations_lose(read, front, body):
    body = f"<p>a</p>{body}<closer><dateline><date when='1245'/></dateline></closer>"
    assert read(tei(body, front=front)).years.tolist() == [[1245, 1245]]


@pytest.mark.parametrize(
    ("header", "reason"),
    [
        ("<origDate calendar='#hijri'>650</origDate>", "another calendar"),
        ("<origDate when-custom='0650' datingMethod='#hijri'>650</origDate>", "another calendar"),
        ("<origDate when='--03-12'/>", "no year"),
        ("<origDate when-custom='0312' datingPoint='#actium'/>", "another calendar"),
        ("<origDate period='#hellenistic'/>", "a period without years"),
        (
            "<sourceDesc><msDesc><filiation>Abschrift</filiation><origDate when='1850'/></msDesc>"
            "</sourceDesc>",
            "may be a later copy",
        ),
        ("<origDate notBefore='1250' notAfter='1240'/>", "backwards"),
        ("<origDate when='soon'/>", "Cannot read the date 'soon'"),
        ("<origDate>1245 — or a century later</origDate>", "Cannot read"),
        ("<origin><p>Made at York in 1245 or so</p></origin>", "Cannot read"),
        (witnesses(("Original perdu", ""), ("B", 1500)), "may be a later copy"),
        (witnesses(("Abschrift", 1500)), "may be a later copy"),
        ("<sourceDesc><msDesc n='copy'><origDate when='1500'/></msDesc></sourceDesc>", "copy"),
        (witnesses(("", ""), ("", 1500)), "may be a later copy"),
        (witnesses(("", 1500), ("", 1311)), "may be a later copy"),
        (manuscript("<support>Copy on paper</support>", 1850), "may be a later copy"),
    ],
)
def test_a_date_that_cannot_be_used_is_reported(read, header, reason):
    with pytest.warns(CorpusWarning, match=reason):
        corpus = read(tei("<p>a</p>", header))
    assert corpus.unreadable.all()
    assert np.isnan(corpus.years).all()


@pytest.mark.parametrize(
    ("listed", "year", "source"),
    [
        ([("Abschrift", "1311-05-02")], 1311, "witness/origDate"),
        ([("", 1500), ("Copy", "1312-02-01")], 1312, "witness/origDate"),
        ([("Abschrift", 1500)], 1311, "the year that the text states"),
        ([("", 1500)], 1311, "the year that the text states"),
        ([("Original", 1320)], 1320, "witness/origDate"),
        ([("", 1200)], 1200, "witness/origDate"),
    ],
)
def test_the_stated_year_settles_whose_date_a_witness_has(read, listed, year, source):
    corpus = read(tei("<p>Ego dedi. Datum anno Domini MCCCXI.</p>", witnesses(*listed)))
    assert (corpus.years.tolist(), corpus.date_sources) == ([[year, year]], [source])


@pytest.mark.parametrize(
    ("front", "body"),
    [
        ("<docDate when='1438'/>", ""),
        ("", "<closer><dateline><date when='1438'/></dateline></closer>"),
    ],
)
def test_a_manuscript_made_after_the_day_of_issue_is_a_copy(read, front, body):
    for made, year in [(1850, 1438), (1437, 1437)]:
        assert read(tei(f"<p>a</p>{body}", manuscript("", made), front)).years[0, 0] == year


def test_an_editors_heading_dates_a_letter_and_is_not_its_text(read):
    heading = "<seg rend='dateline'>Scr. a. <date when='-0043'>711 (43)</date></seg>"
    corpus = read(tei(f"<label>{heading}<seg rend='salute'>salutem</seg></label><p>dico</p>"))
    assert (corpus.texts, corpus.years.tolist()) == (["salutem dico"], [[-43, -43]])
