import numpy as np
import pytest

from kalends import CorpusWarning, read_corpus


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
        "<p>dedi<gap><desc>lost</desc></gap><lb break='no'/>terram</p>",
        "<p>dedi t<choice>\n<abbr>r</abbr> <expan>err</expan>\n</choice>am</p>",
        "<p>dedi <expan><abbr>t<am>~</am></abbr><ex>erram</ex></expan></p>",
        "<p>dedi <choice><sic>teram</sic><corr>terram</corr></choice></p>",
        "<p>dedi <choice><orig>terra</orig><reg>terram</reg><reg>terras</reg></choice></p>",
        "<p>dedi <choice><unclear>terram</unclear><unclear>turrim</unclear></choice></p>",
        "<p><app><rdg>do</rdg><lem>dedi</lem></app> <app><rdg>terram</rdg><rdg>x</rdg></app></p>",
        "<p><app><rdgGrp><lem>dedi</lem></rdgGrp></app> terram</p>",
        "<p xml:id='a'>dedi</p><p xml:id='a'>terram<app from='#a'><lem>x</lem></app></p>",
        "<p>dedi<app loc='1'><rdg>do</rdg></app> terram</p>",
        "<p><subst><del rend='erasure'>do</del><add>dedi</add></subst> <del>et</del> terram</p>",
        "<ab><del rend='erasure'>dedi</del><g type='interpunct'/>ter<supplied>ram</supplied></ab>",
        "<ab>dedi terr<surplus>r</surplus>am#ter(r)am#TERAM</ab>",
        "<p type='regest'>Grant of 1245</p><p>dedi <restore><del>terram</del></restore></p>",
        "<ab>dedi <supplied reason='explanation'>sc. Henry</supplied> ter⸗<lb/>ram</ab>",
        "<div1><dateline>1245</dateline><l>dedi</l><dateline>terram</dateline></div1>",
        "<p>dedi terram</p><listPerson><person>Died 1301</person></listPerson>",
        "<div type='translation'><p>I gave</p></div><div><p>dedi terram</p></div>",
        "<div><p>Found 1901</p></div><div type='edition'><head>Text</head>dedi terram</div>",
        "<div type='edition' subtype='diplomatic'>DD</div><div type='edition'>dedi terram</div>",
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
    assert (corpus.ids, corpus.texts) == (["1", "2", "3"], ["a b", "dominus", "terram"])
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
