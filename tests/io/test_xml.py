import json
import re
import warnings
from pathlib import Path

import numpy as np
import pytest

from kalends import CorpusWarning, read_corpus

EDITIONS = Path(__file__).parent / "editions"
CASES = [json.loads(line) for line in (EDITIONS / "expected.jsonl").read_text("utf8").splitlines()]
NAN = np.nan


def tei(body, header="", front="", attributes=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0" {attributes}><teiHeader>{header}</teiHeader>'
        f"<text><front>{front}</front><body>{body}</body><back><p>Index</p></back></text></TEI>"
    )


def cei(number, date, tenor):
    return (
        f'<text type="charter"><body><idno>{number}</idno><chDesc><abstract>In 1297</abstract>'
        f"<issued>{date}</issued></chDesc><tenor>{tenor}</tenor></body></text>"
    )


@pytest.fixture
def read(tmp_path):
    def write_and_read(xml):
        (tmp_path / "doc.xml").write_text(xml, encoding="utf8")
        return read_corpus(tmp_path / "doc.xml")

    return write_and_read


@pytest.mark.parametrize(
    "body",
    [
        "<head>1245</head><argument><p>Grant</p></argument><p>dedi</p><p>terram</p>",
        "<p>dedi<note>Died <date>1301</date></note> <!-- 1245 -->ter<?pi x?>ram</p>",
        "<dateline>1245</dateline><p>dedi</p><closer><dateline>terram</dateline></closer>",
        "<p>dedi<lb/>ter\n  <lb break='no'/>\n ram</p>",
        "<p>dedi ter-<pb break='no'/><fw>12</fw><lb/>ram</p>",
        "<p>dedi ter-\n<lb/>ram</p>",
        "<p><w>dedi</w><w>ter<lb/>ram</w></p>",
        "<p>dedi t<choice>\n<abbr>r</abbr> <expan>err</expan>\n</choice>am</p>",
        "<p>dedi <choice><orig>terra</orig><reg>terram</reg><reg>terras</reg></choice></p>",
        "<p>dedi <choice><unclear>terram</unclear><unclear>turrim</unclear></choice></p>",
        "<p><app><rdg>do</rdg><lem>dedi</lem></app> <app><rdg>terram</rdg><rdg>x</rdg></app></p>",
        "<p><app><rdgGrp><lem>dedi</lem></rdgGrp></app> terram</p>",
        "<p xml:id='a'>dedi</p><p xml:id='a'>terram<app from='#a'><lem>x</lem></app></p>",
        "<p>dedi<app loc='1'><rdg>do</rdg></app> terram</p>",
        "<p><subst><del rend='erasure'>do</del><add>dedi</add></subst> <del>et</del> terram</p>",
        "<ab>dedi<g type='interpunct'/>terram</ab>",
        "<ab>dedi terr<surplus>r</surplus>am#ter(r)am#TERAM</ab>",
        "<p type='regest'>Grant of 1245</p><p>dedi <restore><del>terram</del></restore></p>",
        "<ab>dedi <supplied reason='explanation'>sc. Henry</supplied> ter⸗<lb/>ram</ab>",
        "<div1><dateline>1245</dateline><l>dedi</l><dateline>terram</dateline></div1>",
        "<p>dedi terram</p><listPerson><person>Died 1301</person></listPerson>",
        "<div type='translation'><p>I gave</p></div><div><p>dedi terram</p></div>",
        "<div><p>Found 1901</p></div><div type='edition'><head>Text</head>dedi terram</div>",
        "<div type='edition' subtype='diplomatic'>DD</div><div type='edition'>dedi terram</div>",
        "<div type='edition'><ab><lb/><gap/></ab></div><div type='diplomatic'>dedi terram</div>",
        "<div type='transcription'>DD</div><div type='edition'>dedi terram</div>",
        "<div type='edition' subtype='transliteration'>DD</div>"
        "<div type='edition' subtype='reading'>dedi terram</div>",
        "<div type='translation'><div type='edition'>I gave</div></div><p>dedi terram</p>",
        "<div type='edition' subtype='diplomatic'>DD</div>"
        "<div type='edition' subtype='editorial'>dedi terram</div>",
        "<div type='editorialComments'><p>Lost</p></div><p>dedi terram</p>",
        "<div type='preface'><p>I edited</p></div><div subtype='preface'>dedi terram</div>",
        "<p>dedi terram</p><div type='endorsement'>1311</div><ab type='archiveStamp'>PRO</ab>",
        "<p>dedi terram <add place='dorse'>1311</add><stamp>PRO</stamp></p>",
        "<div type='edition'><div type='textpart' subtype='stamp'><ab>dedi terram</ab></div></div>",
        "<div type='edition'><ab><stamp>dedi terram</stamp></ab></div>",
        "<castList><castItem>A</castItem></castList><sp><speaker>A</speaker>dedi terram</sp>",
        "<l>dedi<stage>aside</stage>terram</l>",
        "<p><w>\n <choice><expan>ded</expan><abbr>d</abbr></choice>\n i</w> <w>terram</w></p>",
        "<p>dedi <w>\n<seg>ter</seg>\n<lb/>\n<seg>ram</seg>\n</w></p>",
        "<p>dedi <w part='I'>ter</w>\n<lb/><w part='F'>ram</w></p>",
        "<p><persName><w>dedi</w></persName><w>terram</w></p>",
        "<p><persName><forename>dedi</forename><surname>terram</surname></persName></p>",
        "<p>dedi <placeName>terra</placeName>m</p>",
        "<p>dedi <anchor>terram</anchor></p>",
        "<p>dedi <choice><abbr>terram</abbr><expan/></choice></p>",
        "<p>dedi <choice><orig>terram</orig><reg> </reg></choice></p>",
        "<p>dedi <abbr>terram</abbr><expan/></p>",
        "<p>dedi <choice><sic>dedi</sic><corr/></choice> terram</p>",
        "<p><w>dedi</w><foreign>terram</foreign></p>",
        "<p><w>dedi</w><choice><abbr>t</abbr><expan>terram</expan></choice></p>",
        "<p><seg type='letterhead'>dedi</seg>terram</p>",
        "<p><seg>dedi</seg><seg><seg type='syllable'>ter</seg><seg type='syll'>ram</seg></seg></p>",
        "<p>dedi ter-</p><pb/><p>ram</p>",
        "<p>dedi ter-\n   ram</p>",
        "<p>dedi<c rendition='#dots'/>terram</p>",
        "<p>dedi <delSpan spanTo='#e'/>a</p><p>b <hi>c</hi><lb xml:id='e'/>terram</p>",
        "<p>dedi <delSpan spanTo='#nowhere'/>terram</p>",
        "<p>dedi<formula>x^2</formula>terram<fs><f><string>noun</string></f></fs></p>",
        "<p>dedi <m:math xmlns:m='urn:m'><m:mi>x</m:mi></m:math> terram</p>",
        "<u>dedi<vocal><desc>coughs</desc></vocal>terram</u>",
        "<p>dedi<index><term>gifts</term></index> <index>terram</index></p>",
        "<p>dedi <placeName>terram<location><geo>1 2</geo></location></placeName></p>",
        "<div type='edition' subtype='a'>dedi</div><div type='edition' subtype='b'>terram</div>"
        "<div type='edition' subtype='simple-lemmatized'>do terra</div>",
        "<p>dedi ter<pc>-</pc>\n<pb/>\n<fw>12</fw>\n<lb break='no'/>ram</p>",
        "<p>dedi ter=<lb/>ram</p>",
        "<p>dedi ter<lb rend='hyphen'/>ram</p>",
        "<l>dedi ter¬</l><l>ram</l>",
        "<p>dedi ter<g ref='char:EOLhyphen'/>ram</p>",
        "<p>dedi<hi rend='sup'>12</hi> terra<hi rend='sup'>m</hi></p>",
        "<p>dedi <abbr>t</abbr><expan>terram</expan></p>",
        "<p>dedi <abbr>tra.<expan>terram</expan></abbr></p>",
        "<p>dedi <expan>terram<abbr>tra.</abbr></expan></p>",
        "<p>dedi <abbr>t<expan>er</expan>ram</abbr></p>",
        "<p>dedi <expan><abbr>t</abbr>erram</expan></p>",
        "<p><abbr expan='dedi'>d </abbr>terram</p>",
        "<p>dedi<choice><orig> terrã</orig><reg>terram</reg></choice></p>",
        "<p>dedi <choice><orig>ter </orig><reg>ter</reg></choice>ram</p>",
        "<p><choice><orig>dedy<lb/></orig><reg>dedi</reg></choice>terram</p>",
        "<p><choice><abbr>d.</abbr><expan>dedi</expan></choice><abbr expan='terram'>t.</abbr></p>",
        "<p>dedi <orig reg='terram'>terrã</orig></p>",
        "<p>dedi <app loc='1'><lem>terram</lem><rdg>turrim</rdg></app></p>",
        "<l>dedi terram <app loc='1'><lem>Dedi</lem><rdg>do</rdg></app></l>",
    ],
)
def test_only_the_documents_own_words(read, body):
    assert read(tei(body, front="<p>Abstract</p>")).texts == ["dedi terram"]


@pytest.mark.parametrize(
    ("header", "front", "years"),
    [
        ("<origDate when='1201-12'/>", "", [1201, 1201]),
        ("<origDate notBefore-custom='-0100' notAfter-custom='-0001'/>", "", [-100, -1]),
        ("<origDate notBefore='-0027' notAfter='0014'/>", "", [-27, 14]),
        ("<origDate notAfter='1250'/>", "", [np.nan, 1250]),
        ("<origin><origDate>s. xiii<note>Ker</note></origDate></origin>", "", [1201, 1300]),
        ("<creation><date from='1230' to='1240-05'/></creation>", "", [1230, 1240]),
        ("<correspAction type='sent'><date when='1795-01-02'/></correspAction>", "", [1795, 1795]),
        ("", "<docDate>12 March 1245</docDate>", [1245, 1245]),
        ("", "<dateline><date when='0779'/><date when='0783'/></dateline>", [779, 783]),
        ("", "<docImprint><docDate>1863</docDate></docImprint>", [np.nan, np.nan]),
        ("<binding><origDate when='1700'/></binding>", "<docDate when='1245'/>", [1245, 1245]),
        (
            "<listWit><witness><origDate when='1400'/></witness><witness/></listWit>",
            "<docDate when='1245'/>",
            [1245, 1245],
        ),
        ("<sourceDesc><bibl><date when='1863'/></bibl></sourceDesc>", "", [np.nan, np.nan]),
    ],
)
def test_dates(read, header, front, years):
    corpus = read(tei("<p>ad <date when='1066'>festum</date></p>", header, front))
    np.testing.assert_equal(corpus.years, [years])


@pytest.mark.parametrize(
    "date", ["<origDate>Hadrian</origDate>", "<origDate when-custom='0650' datingMethod='#hijri'/>"]
)
def test_unreadable_dates_are_reported(read, date):
    with pytest.warns(CorpusWarning, match=r"doc\.xml: Cannot read the date"):
        assert read(tei("<p>a</p>", date)).unreadable.all()


def test_tei_corpus(read):
    header = "<fileDesc><titleStmt><author>Bede</author></titleStmt></fileDesc>"
    first = tei("<p>a</p>", header + "<origDate when='0731'/>", attributes='xml:id="one"')
    corpus = read(f"<teiCorpus><teiHeader/>{first}{tei('<p>b</p>')}</teiCorpus>")
    assert (corpus.ids, corpus.texts) == (["one", "doc-2"], ["a", "b"])
    assert corpus.dated.tolist() == [True, False]
    assert corpus.labels("author") == ["Bede", None]


def test_a_group_does_not_take_the_date_of_its_cartulary(read):
    corpus = read(
        "<TEI><teiHeader><origDate when='1400'/></teiHeader><text><group>"
        "<text n='1'><front><docDate when='1245'/></front><body><p>a</p></body></text>"
        "<text n='2'><body><p>b</p></body></text></group></text></TEI>"
    )
    assert corpus.ids == ["1", "2"]
    np.testing.assert_equal(corpus.years[:, 0], [1245, np.nan])


def test_cei(read):
    charters = [
        cei(
            1, "<dateRange from='12970301' to='12989999'/>", "<pTenor>a</pTenor><pTenor>b</pTenor>"
        ),
        cei(2, "<date value='8170327'/>", "<expan abbr='dns'>dominus</expan><sup>1</sup>"),
        cei(3, "<date value='99999999'>ohne Datum</date>", "<sic corr='terram'>teram</sic>"),
    ]
    namespace = "http://www.monasterium.net/NS/cei"
    corpus = read(f'<cei xmlns="{namespace}"><text><group>{"".join(charters)}</group></text></cei>')
    assert (corpus.ids, corpus.texts) == (["1", "2", "3"], ["a b", "dominus", "<terram>"])
    np.testing.assert_equal(corpus.years, [[1297, 1298], [817, 817], [np.nan, np.nan]])


def test_only_internal_entities_are_read(read, tmp_path):
    assert read('<!DOCTYPE TEI [<!ENTITY e "et">]>' + tei("<p>&e;</p>")).texts == ["et"]
    assert read('<!DOCTYPE TEI SYSTEM "absent.dtd">' + tei("<p>a</p>")).texts == ["a"]
    (tmp_path / "other.txt").write_text("outside")
    (tmp_path / "other.dtd").write_text('<!ENTITY e "outside">')
    for doctype in (
        f'[<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]',
        f'SYSTEM "{(tmp_path / "other.dtd").as_uri()}"',
        f'[<!ENTITY % p SYSTEM "{(tmp_path / "other.dtd").as_uri()}"> %p;]',
    ):
        with pytest.raises(ValueError, match="external entities are never loaded"):
            read(f"<!DOCTYPE TEI {doctype}>" + tei("<p>&e;</p>"))


def test_entity_expansion_is_limited(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    with pytest.raises(ValueError, match="entities expand"):
        read(f'<!DOCTYPE TEI [<!ENTITY e0 "word ">{entities}]>' + tei("<p>&e7;</p>"))


def test_nesting_is_limited(read):
    assert read(tei("<hi>" * 250 + "a" + "</hi>" * 250)).texts == ["a"]
    with pytest.raises(ValueError, match="more than 256 deep"):
        read(tei("<hi>" * 260 + "a" + "</hi>" * 260))


def test_samples(shared):
    with pytest.warns(CorpusWarning, match="HD070403.xml is empty"):
        inscriptions = read_corpus(shared / "samples" / "epidoc")
    assert inscriptions.years.tolist() == [[71, 130], [-71, -31], [-100, -1], [98, 98]]
    charters = read_corpus(shared / "samples" / "tei")
    np.testing.assert_equal(charters.years[:, 1], [np.nan, 783, 775, 833, 744])
    assert not any(c.isdigit() for text in charters.texts + inscriptions.texts for c in text)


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


def test_charters_as_divisions_of_one_body(read):
    first = "<div type='charter' n='7'><head><date when='1245'/></head><p>a</p></div>"
    body = f"<p>Preface</p><div>{first}<div type='charter'><p>b</p></div></div>"
    body += "<div type='translation'><div type='charter'><p>c</p></div></div>"
    corpus = read(tei(body, "<origDate when='1400'/>"))
    assert (corpus.ids, corpus.texts) == (["7", "doc-2"], ["a", "b"])
    np.testing.assert_equal(corpus.years[:, 0], [1245, np.nan])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_faults_met_in_real_editions(case):
    with warnings.catch_warnings(action="ignore", category=CorpusWarning):
        corpus = read_corpus(EDITIONS / case["file"])
    expected = case["documents"]
    assert [re.findall(r"\w+", text) for text in corpus.texts] == [
        document["text"].split() for document in expected
    ]
    years = [[document["earliest"], document["latest"]] for document in expected]
    np.testing.assert_equal(corpus.years, np.array(years, float))
    for name in ("place", "author"):
        if name in expected[0]:
            assert corpus.labels(name) == [document[name] for document in expected]
    assert [problem.kind for problem in corpus.problems] == [
        "text" for document in expected if not document["text"]
    ]


def test_a_dash_at_the_end_of_a_line_joins_nothing(read):
    assert read(tei("<p>dedi -<lb/>terram</p>")).texts == ["dedi - terram"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Vor-\nund Mit-<lb/>und Nachwelt", "Vor- und Mit- und Nachwelt"),
        ("<l>and so-</l><l>The end</l>", "and so- The end"),
        ("vixit an<g ref='#interpunct'>·</g>nos decem", "vixit annos decem"),
        ("Dis<g ref='#leaf'/>Manibus vixit annos decem", "Dis Manibus vixit annos decem"),
        ("vixit<g ref='#leaf'>❦</g>annos<g ref='#leaf'/>decem", "vixit ❦ annos decem"),
        ("de <g ref='#leaf'>❦</g>\n<lb break='no'/>cem", "decem"),
    ],
)
def test_hyphens_and_signs_that_may_divide_words(read, body, text):
    assert read(tei(body)).texts == [text]


def test_a_sign_stands_for_the_letter_that_the_header_gives(read):
    header = "<encodingDesc><charDecl><glyph xml:id='r'><mapping>r</mapping></glyph></charDecl>"
    assert read(tei("<p>ter<g ref='#r'/>am</p>", header + "</encodingDesc>")).texts == ["terram"]


def test_cei_footnote_letters_are_told_from_letters_above_the_line(read):
    tenor = "Otto<sup>a</sup> zu<sup>o</sup> dem<sup>b</sup> bru<sup>e</sup>der<sup>c)</sup>"
    assert read(cei(1, "", tenor)).texts == ["Otto zuo dem brueder"]


@pytest.mark.parametrize(
    ("date", "years"),
    [
        ("<date when='1125' precision='medium'/>", [1115, 1135]),
        ("<date when='1125'><precision match='@when' degree='0.3'/></date>", [1115, 1135]),
        ("<date when='1125' cert='low'>1125?</date>", [1125, 1125]),
        ("<date when='1125'>um 1125</date>", [1115, 1135]),
        ("about <date when='1125'>1125</date>", [1115, 1135]),
        ("<date when='-0044' scope='circa'/>", [-54, -34]),
        ("<date notAfter='1125' scope='circa'/>", [NAN, 1135]),
        ("<date notBefore='1120' notAfter='1130' scope='circa'/>", [1110, 1140]),
        ("<date notBefore='1120' notAfter='1130'>c. 1120-1130</date>", [1110, 1140]),
        ("<date notBefore='1120' notAfter='1130' precision='medium'>c. 1125</date>", [1120, 1130]),
        ("<date notBefore='0101' notAfter='0200' precision='low'>s. ii</date>", [101, 200]),
        ("<date when='1139-12-31'>1132-1140<note>Or 1170</note></date>", [1132, 1140]),
        ("<date when='1701-02-03'>3 February 1700/1</date>", [1701, 1701]),
        ("<date when='1245' notBefore='1240' notAfter='1250'/>", [1240, 1250]),
        ("<date notAfter='1470-04-22'>April 1470 (before the 22nd)</date>", [1470, 1470]),
        ("<date notBefore='1470-04-09'>1470, avril (après le 9). — Paris</date>", [1470, 1470]),
        ("<date when='1470-04'>Avril (avant le 22) 1470</date>", [1470, 1470]),
        ("<date notAfter='1470-04-22'>before 22 April 1470</date>", [NAN, 1470]),
        ("before <date notAfter='1470-04-22'>22 April 1470</date>", [NAN, 1470]),
        ("<date notAfter='1250'>1250</date>", [NAN, 1250]),
        ("Vor 1250<date notBefore='1250-01-01' notAfter='1250-12-31'/>", [NAN, 1250]),
        ("<date notBefore='1230'/><date notAfter='1240'/>", [1230, 1240]),
        ("<date>Monday</date> <date when='1245-03-12+01:00'/>", [1245, 1245]),
        ("<date when-iso='124'/>", [1240, 1249]),
        ("<date when-iso='1230-05/1240'/>", [1230, 1240]),
        ("<date when-iso='-0043'/>", [-44, -44]),
        ("<date when-iso='1230/P10Y'/>", [1230, 1240]),
        ("<date when-iso='1245-071'/>", [1245, 1245]),
        ("<date from='1240-11-20' dur='P3M'/>", [1240, 1241]),
        ("<date to='1240' dur-iso='P5Y'/>", [1235, 1240]),
        ("<date when='1245-03-12' precision='low'/>", [1245, 1245]),
        ("<date when='1245-01-01' precision='low'/>", [1235, 1255]),
        ("<date when='1304'>Monday before Michaelmas 1304</date>", [1304, 1304]),
        ("<date notBefore='1150-06-02'>(kurz n. 2. Juni) 1150</date>", [1150, 1150]),
        ("<date when-custom='1245' datingMethod='#julian_annunciation'/>", [1245, 1245]),
        ("<date when-custom='1245' datingMethod='#lettering'/>", [1245, 1245]),
        ("<date when='0000-00-00'>1245</date>", [1245, 1245]),
        ("<date calendar='#julian'>1245</date>", [1245, 1245]),
        ("<placeName>York</placeName>, 12 March 1245", [1245, 1245]),
    ],
)
def test_attributes_and_words_of_a_date(read, date, years):
    corpus = read(tei("<p>a</p>", front=f"<docDate>{date}</docDate>"))
    np.testing.assert_equal(corpus.years, [years])


def test_a_rulers_name_stays_in_a_date(tmp_path):
    front = "<docDate>2 <persName>Edw. III</persName></docDate>"
    (tmp_path / "a.xml").write_text(tei("<p>a</p>", front=front))
    assert read_corpus(tmp_path, reigns="english").years.tolist() == [[1328, 1329]]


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


@pytest.mark.parametrize(
    ("date", "days"),
    [
        ("notBefore='1891-10-15' notAfter='1891-12-31'>nach 1891", ["1891-10-15", "1891-12-31"]),
        ("when='1893-06-20'>[vor dem 22. 6. 1893?]", ["NaT", "1893-06-22"]),
    ],
)
def test_open_words_lose_to_two_ends_and_keep_their_day(read, date, days):
    corpus = read(tei("<p>a</p>", front=f"<docDate {date}</docDate>"))
    assert corpus.days.astype(str).tolist() == [days]


@pytest.mark.parametrize("said", ["Same as findspot", "Unknown, probably findspot.", "Fundort"])
def test_a_pointer_to_the_findspot_is_no_place(read, said):
    found = "<provenance type='found'><placeName>Ostia</placeName></provenance>"
    assert read(tei("<p>a</p>", f"<origPlace>{said}</origPlace>{found}")).labels("place") == [
        "Ostia"
    ]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<w>dedi</w><hi>xii</hi><w>solidos</w>", "dedi xii solidos"),
        ("<supplied>An</supplied><w>ton</w><supplied>ius</supplied>", "[An]ton[ius]"),
        ("ex<placeName>Roma</placeName> d<name>Artois</name>", "ex Roma dArtois"),
        ("a <delSpan to='e'/>b <anchor id='e'/>c", "a c"),
        ("a <delSpan spanTo='#e'/>b <note><anchor xml:id='e'/></note>c", "a c"),
        (
            "a <delSpan spanTo='#e'/>b <delSpan spanTo='#f'/>c <pb xml:id='f'/>d <pb xml:id='e'/>e",
            "a e",
        ),
        ("<anchor xml:id='e'/>a <delSpan spanTo='#e'/>b", "a b"),
        (
            "a <mod type='del'>b</mod> <hi rend='strikethrough'>c</hi> <add type='gloss'>d</add>",
            "a",
        ),
        ("<choice><orig>a</orig><reg cert='low'>b</reg><reg cert='0.9'>c</reg></choice>", "c"),
        ("<choice><abbr>a</abbr><choice><expan>b</expan><expan>c</expan></choice></choice>", "b"),
        ("<app><rdgGrp><rdgGrp><lem>a</lem></rdgGrp><rdg>b</rdg></rdgGrp></app>", "a"),
        ("<orig>vt</orig><reg>ut</reg>", "ut"),
        ("ter<metamark>-</metamark><lb/>ram <metamark>hic</metamark>", "terram"),
        ("<cit><quote>a</quote><ref>Mt 1</ref></cit>", "a"),
        ("<ruby><rb>a</rb><rp>(</rp><rt>b</rt><rp>)</rp></ruby>", "a"),
        (
            "<seg type='letterhead'><seg rend='left'>Presse</seg><seg rend='right'>wien</seg></seg>"
            "<seg type='letterhead'>telephon</seg>",
            "Presse wien telephon",
        ),
    ],
)
def test_markup_of_transcription(read, body, text):
    assert read(tei(f"<p>{body}</p>")).texts == [text]


def test_a_letter_has_its_own_title_and_the_coordinates_of_its_place(read):
    header = """<fileDesc><titleStmt><title level="s">Letters</title>
        <title level="a">Ann to <supplied>Jo</supplied></title></titleStmt></fileDesc>
        <correspAction type="sent"><placeName ref="#w">Wien</placeName></correspAction>
        <place xml:id="w"><location><geo>48,2 16,37</geo></location></place>"""
    letter = read(tei("<p>a</p>", header))
    assert (letter.labels("title"), letter.places().tolist()) == (["Ann to Jo"], [[48.2, 16.37]])


def test_an_editors_heading_dates_a_letter_and_is_not_its_text(read):
    heading = "<seg rend='dateline'>Scr. a. <date when='-0043'>711 (43)</date></seg>"
    corpus = read(tei(f"<label>{heading}<seg rend='salute'>salutem</seg></label><p>dico</p>"))
    assert (corpus.texts, corpus.years.tolist()) == (["salutem dico"], [[-43, -43]])


def test_letters_in_a_novel_are_not_documents(read):
    letters = "<div type='letter'>b</div><div type='letter'>c</div>"
    assert read(tei(f"<div type='chapter'><p>a</p>{letters}</div>")).texts == ["a b c"]


def test_numbers_that_start_again_do_not_repeat_ids(read, tmp_path):
    letters = "<div type='letter' n='1'>a</div><div type='letter' n='2'>b</div>"
    assert read(tei(letters * 2)).ids == ["doc-1", "doc-2", "doc-3", "doc-4"]
    for name in ("doc", "more"):
        (tmp_path / f"{name}.xml").write_text(tei(letters))
    assert read_corpus(tmp_path).ids == ["doc-1", "doc-2", "more-1", "more-2"]


def test_standard_entities_need_no_dtd(read):
    doctype = """<!DOCTYPE TEI.2 SYSTEM "tei2.dtd" [
        <!-- <!ENTITY own "old"> --> <!ENTITY % set SYSTEM "set.ent"> %set;
        <!ENTITY own "<hi>&eacute;t</hi>"> <!ENTITY thorn "th">]>"""
    body = "<p n='&auml;'>&own; &thorn;e &lgr;&oacgr;&ggr;&ogr;&sfgr; &THgr; &LT; &amp;c</p>"
    corpus = read(doctype + tei(body, "<fileDesc>&funder;</fileDesc>"))
    assert corpus.texts == ["ét the λόγος Θ < &c"]
    assert read(tei("<p>a&nbsp;b</p>")).texts == ["a b"]
    with pytest.raises(ValueError, match="line 4"):
        read(doctype + "\n" + tei("<p>&eacute;</q>"))


def test_usual_metadata_of_an_inscription(read):
    header = """<fileDesc><titleStmt><title>Epitaph<note>Lost</note></title></titleStmt>
        <sourceDesc><msDesc>
          <msIdentifier><repository>Museo</repository><idno>3501</idno></msIdentifier>
          <msContents><summary>For Zethus</summary></msContents>
          <support><material>marble</material><objectType>lid</objectType></support>
          <origin><origPlace><placeName type="region">Sicilia</placeName><placeName/>
            <placeName>Catina</placeName><geo>37.5, 15.1</geo></origPlace></origin>
        </msDesc></sourceDesc></fileDesc>
        <profileDesc><textClass><keywords><term>funerary</term></keywords></textClass></profileDesc>"""
    corpus = read(tei("<div type='edition' xml:lang='la'>a</div>", header, "", "xml:lang='en'"))
    assert {name: cells[0] for name, cells in corpus.columns.items()} == {
        "date": "",
        "title": "Epitaph",
        "place": "Catina",
        "summary": "For Zethus",
        "type": "funerary",
        "latitude": 37.5,
        "longitude": 15.1,
        "language": "la",
        "repository": "Museo",
        "shelfmark": "3501",
        "material": "marble",
        "object": "lid",
        "file": "doc.xml",
    }


def test_usual_metadata_of_letters_and_charters(read):
    header = """<fileDesc><titleStmt><author>An editor</author></titleStmt></fileDesc>
        <correspAction type="sent"><placeName>Leeds</placeName>
          <persName><forename>Ann</forename><surname>Smith</surname></persName></correspAction>
        <correspAction type="received"><persName>Jo</persName></correspAction>"""
    letter = read(tei("<p>a</p>", header))
    found = [letter.labels(name)[0] for name in ("author", "recipient", "place")]
    assert found == ["Ann Smith", "Jo", "Leeds"]

    listed = "".join(
        f"<witness ana='#{kind}'><msDesc><msIdentifier><idno>{mark}</idno></msIdentifier></msDesc>"
        "</witness>"
        for kind, mark in [("copy", "B 9"), ("original", "A 17")]
    )
    assert read(tei("<p>a</p>", f"<listWit>{listed}</listWit>")).labels("shelfmark") == ["A 17"]

    charter = read(
        "<text type='charter'><body><idno>7</idno><chDesc><abstract><issuer>Otto</issuer> gives"
        "</abstract><witnessOrig><archIdentifier><arch>Wien</arch></archIdentifier></witnessOrig>"
        "<lang_MOM>Deutsch</lang_MOM></chDesc><tenor>a</tenor></body></text>"
    )
    names = ("author", "summary", "repository", "shelfmark", "language")
    found = [charter.labels(name)[0] for name in names]
    assert found == ["Otto", "Otto gives", "Wien", "7", "Deutsch"]


def test_words_are_counted_by_their_markup(read):
    body = (
        "<div type='edition'><p>dedi <hi>ter<hi>ram</hi> meam</hi><note>Died in 1301</note></p>"
        "</div><div type='translation'><p>I gave</p></div>"
    )
    corpus = read(tei(body, "<origin><origDate>1245</origDate></origin>"))
    assert corpus.date_sources == ["origin/origDate"]
    assert corpus.kept_markup == [{"div[@type='edition']": 3, "p": 3, "hi": 2}]
    assert corpus.left_out_markup == [
        {"note": 3, "div[@type='translation']": 2, "teiHeader": 1, "back": 1}
    ]
