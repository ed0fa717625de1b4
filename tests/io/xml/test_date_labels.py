import numpy as np
import pytest
from corpus_files import NAN, tei

from kalends import CorpusWarning, read_corpus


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
