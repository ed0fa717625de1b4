import datetime
import random

import numpy as np
import pytest

from kalends import parse_date
from kalends._dates.parser import _parse_by_grammar
from kalends._dates.words import WORDS

READABLE = {
    (
        1245,
        1245,
    ): """1245; 1245.0; 1245,0; 1245.5; 1245-03-12; 1245-03; 1245/03/12; 1245?;
        1245-00-00; 1,245; 1.245E+03; 1245–03–12; a) 1245 b) 04 26; 1245 and 12 March;
        1245-03-12T10:30:00Z; 1245-03-12 00:00:00; 12 March 1245; March 12, 1245; 12th March 1245;
        12/03/1245; 3/25/1245; 12.3.1245; 12. 3. 1245; 12-03-1245; 12-Mar-1245; 12.III.1245;
        1245 III 12; 03/1245; 12450312; 12459999; 1245 03 12; 12. März 1245; 1er août 1245;
        12 de marzo de 1245; 12 marzo 1245; 12 maart 1245; 12 marca 1245; Sept. 1245; A.D. 1245;
        12-14 March 1245; [1245, avant le 14 août]; 1245 vor 04 28; 124[5]; <1245 05 29>; MCCXLV;
        Easter 1245; late 1245; mid-1245; 1245 (n.s.); １２４５; 1245, March 3; 1245 12;
        Monday, 12 March 1245; 12 X 1245; Du 3 au 30 avril 1245; 12/3/1245 10:30""",
    (1230, 1240): """1230x1240; 1230 × 1240; 1230–1240; 1230—1240; 1230--1240; 1230-40; 1230x40;
        [1230-1240]; 1230/1240; 1230 to 1240; between 1230 and 1240; 1230 ou 1240; 1230 (1240);
        after 1230, before 1240; before 1240, after 1230; nach 1230 – vor 1240; 1230-240;
        3 May 1230 - 4 June 1240; 1230 - 4 June 1240; a) 1230 05 01 b) 1240; 1230, 1235, 1240;
        1230-05-01/1240-06-01; 12300501-12400601; 1.5.1230-4.6.1240; 1230/1-1239/40; 1230 or 40;
        A.D. 1230 x 1240; 1230-40 AD; May 1230 x June 1240; 1230-05 - 1240-06; 1230?-1240?""",
    (1185, 1186): "1185/6; 1185-6; 1185/86; 3 March 1185/6; 1185 (v.s.)",
    (1299, 1300): "1299/00; 1299/0; 1299/1300; 1299-300",
    (1201, 1212): "1201–12; 1201x12",
    (1201, 1202): "1201/02",
    (1240, 1249): "1240s; the 1240's; 1240er Jahre",
    (1210, 1229): "1210s-20s; 1210s-1220s",
    (101, 300): "II-III d.C.; 2nd-3rd c. AD",
    (1190, 1210): "n.d. [c. 1200]; undated, c. 1200",
    (-59, -50): "50s BC",
    (1200, 1299): "1200s",
    (
        1201,
        1300,
    ): """13th century; thirteenth-century; 13th c.; 13th cent.; C13; s. xiii;
        saec. XIII;
        13. Jh.; 13. Jahrhundert; XIIIe siècle; XIIIème s.; siglo XIII; sec. XIII; 13de eeuw""",
    (901, 1000): "s. x; Xe siècle; X secolo",
    (1201, 1400): """s. XIII-XIV; 13th-14th centuries; 13th/14th century; 13./14. Jh.;
        13th or 14th century; 13th century x 14th century; s. xiii - s. xiv""",
    (1291, 1310): "s. XIII/XIV",
    (1201, 1233): """early 13th century; s. xiii in.; Anfang des 13. Jh.; début du XIIIe siècle;
        first third of the 13th century""",
    (1234, 1267): "mid-13th century; s. xiii med.; metà del XIII secolo",
    (1268, 1333): "late 13th - early 14th century; s. xiii ex. - s. xiv in.; s. xiii ex.-xiv in.",
    (1201, 1267): "early to mid 13th century; early-mid 13th century",
    (1168, 1267): "late 12th - mid-13th century; late 12th to mid-13th century",
    (1251, 1300): """second half of the 13th century; 2. Hälfte 13. Jh.; s. xiii²;
        13th century, second half; seconda metà del XIII secolo""",
    (1276, 1300): "last quarter of the 13th century; s. xiii 4/4",
    (1240, 1260): "c. 1250; c.1250; ca 1250; um 1250; vers 1250; ~1250; 1250 ca.; 1250 (circa)",
    (1220, 1250): "c. 1230-40; c. 1230 - c. 1240",
    (None, 1250): """before 1250; vor 1250; <1250; not after 1250; 1250 or earlier; ?-1250;
        before March 12, 1250; before 12-14 March 1250; pre-1250; before 1240-1250; ../1250;
        before 12.3.1250; -/1250; bis 1250; to 1250; until 1250""",
    (1250, None): """after 1250; après 1250; >1250; 1250+; 1250-; 1250-?; post-1250; 1250 or later;
        from 1250; ab 1250""",
    (-44, -44): """44 BC; 44 B.C.E.; -44; -0044; −44; -44.0; 15 March 44 BC; 44 v. Chr.; 44 a.C.;
        44 av. J.-C.; -0044-03-15; 15.3.44 BC; BC 44""",
    (-100, -50): "100-50 BCE; 100 BC – 50 BC; -100 - -50; -100--50; -100 x -50; -0100/-0050",
    (-27, 14): "27 BC - AD 14; 27 BCE-14 CE; -27 to 14; -027 x 014",
    (-245, -244): "245/4 BC; 245-4 BC; 245/44 BC",
    (-200, -101): "2nd century BC; IIe s. av. J.-C.; 2. Jh. v. Chr.",
    (-200, -168): "early 2nd century BC",
    (-100, 100): "1st century BC - 1st century AD",
    (-15, 6): "c. 5 BC",
    (71, 130): "71-130; 71 AD – 130 AD; AD 71-130",
    (14, 37): "14-37; AD 14-37; 14-37 AD",
    (98, 98): "98; 8.6.98 AD; 0098-06-08; AD 98",
    (None, None): """; n.d.; s.d.; [s. d.]; ?; -; undated; o. J.; 99999999; N/A; #N/A; nan;
        Date Unknown; s.l.n.d.; Datum unbekannt; без даты; XXXX; XXXX-XX-XX""",
}


EDTF = {
    (1245, 1245): """1245-XX-XX; 1245-03-XX; +1245-03-12T00:00:00Z; +1245-00-00T00:00:00Z; 1245-21;
        1245-03-12T23:20:30+04:30; 1245-03-12+01:00; ?1245-03; 1245-~03; 1245-03-%12;
        1245-03-12/1245-04; 1245-03~-12; 1245-03-12~; 1245-03-05/09; 1245-03/05; 1245-03-05/P2W;
        1245-03-12 23:20:30 UTC; 1245-03-12 23:20:30+02; Fri, 12 Mar 1245 11:20 PM EST""",
    (1290, 1290): """lundi après Pâques 1290; Montag nach St. Gallus 1290; (av. le 2 juin) 1290;
        feria secunda post festum sancti Martini 1290; 1290, three days before Easter""",
    (1240, 1250): "1240/P10Y; P10Y/1250",
    (1235, 1255): "1245~; 1245%; ~1245-03; 1245~-03-12",
    (1240, 1249): "124X; 1245S3; 124X-03-12",
    (1200, 1299): "12XX; 1250S2",
    (1045, 1945): "1X45",
    (1, 99): "00XX",
    (-49, -40): "-004X",
    (1204, 1206): "1204-06/1206-08",
    (1230, 1240): "[1230..1240]; {1230,1240}; [1230, 1235..1240]; 1230?/1240; 1230-24/1240-21",
    (1230, 1249): "1230/124X",
    (1220, 1250): "1230~/1240~",
    (None, 1240): "[..1240]; /1240; ../1240-12; [..1230-12-03,1240]",
    (1230, None): "1230/; 1230/..; [1230..]; [1230-01,1230-12..]",
    (1210, 1221): "1210-21",
}


CATALOGUES = {
    (1470, 1470): """April 1470 (before the 22nd); April (before the 22nd) 1470; 1470 (vor Ostern);
        April, before the 22nd, 1470; [before 22 April] 1470; Avril (avant le 13) 1470;
        (avant le 13) avril 1470; Avril (le 13 au plus tard) 1470; 13 (ou avant) avril 1470;
        1470 [avant la mi-juillet]; Mars (avant Pâques) 1470; 1470 April (vor 22.);
        1470 vor April 22; aprile (prima del 22) 1470; abril (antes del 22) de 1470;
        1470, po 22 kwietnia; 1470 před 22. dubnem; 1470 (voor 22 april); 1470, ante 22 aprile;
        after 3 May, before 4 June 1470; April 1470 (22nd or later); 1470, towards the end;
        c. 22 April 1470; um Ostern 1470; vers la fin de 1470; 1470. IV. 22.; 1470年4月22日;
        o. J. [1470]; 1470 [sic]; ©1470; M.CCCC.LXX; 1470 X""",
    (1470, 1471): "1470 (après le 22 avril)-1471 (avant le 3 mai); 1470 [i.e. 1471]",
    (None, 1470): "before 22 April 1470; avant Pâques 1470; x1470; unknown-1470; kurz vor 1470",
    (1230, None): """1230 x; 1230x; 1230 ff.; 1230 onwards; from March 1230; 1230-03-12 or later;
        1230-unknown; peu après 1230; od 1230""",
    (1240, 1260): """Circa1250; cca. 1250; c:a 1250; v. 1250; h. 1250; ab. 1250; ≈1250; ±1250;
        1250±10; 1250 +/- 10; um das Jahr 1250; około 1250; kolem roku 1250; 1250 körül;
        omkring 1250; omstr. 1250; autour de 1250; aux environs de 1250; vers l'an 1250;
        intorno al 1250; alrededor de 1250; por volta de 1250; ca: 1250; 1250 or so;
        sans date (vers 1250); 3 May [c. 1250]; около 1250""",
    (1220, 1250): "1230 ca.-1240 ca.; 1230 (ca.)-1240",
    (1300, 1399): "13--; [13--?]; 13uu; 13??; 13..; 13xx",
    (1850, 1859): "[185-]; [185-?]; 185u; années 1850",
    (1151, 1200): "undatiert (2. Hälfte 12. Jh.); 2. poł. XII w.; вторая половина XII в.",
    (1201, 1225): "1. V. 13. Jh.",
    (1118, 1118): "AH 512/1118; 512 H./1118; 1118 (AH 512); 512 AH (1118 CE)",
    (512, 1118): "512-1118; 512 x 1118",
    (1200, 1500): "1200/1500",
}


UNREADABLE = """1201-12; 1 Henry IV; 1250-1240; 1250-40; 50-100 BC; 0; 12/03/45; 12 March; March 45;
    Mar-45; 3/12; 12-1245; 45123; 3000; 1.245; 1 245; 124x; 12[..]; 8…(?);
    8(?) 02 09; 13th; xiii; AH 650; 100 BC - 50; 1245 46; 1245-13-45; p. 245; True; inf; 1e3;
    half of the 13th century; before 1230 - after 1240; after 1240, before 1230; century;
    not 1245; #REF!; 14th-13th century; 1245 BC AD; 12 45; 1245-03-45; 1230-40-20;
    l245; 12o5; 12a5; the 60s; 1230.1240; 1245 or 12; 185-?; XXXX-03-12; Y-12000; 1245 AM;
    100 ± 20 BC; an 12; undated, March; 1240/1230; [1240..1230]"""


def labels(text):
    return [label.strip() for label in text.split(";")]


@pytest.mark.parametrize(
    ("written", "years"),
    [
        (label, years)
        for forms in (READABLE, EDTF, CATALOGUES)
        for years, text in forms.items()
        for label in labels(text)
    ],
)
def test_reads(written, years):
    assert parse_date(written) == years


@pytest.mark.parametrize("written", [*labels(UNREADABLE), "1245 " * 100])
def test_refuses_and_quotes_the_date(written):
    with pytest.raises(ValueError, match="Cannot read the date") as caught:
        parse_date(written)
    assert written[:20] in str(caught.value)


@pytest.mark.parametrize(
    "written",
    labels(
        """512/1118; 1118/512; 512 (1118); 512=1118; 512-13/1118-19; 700/1300; 1245/1829;
        c. 512/1118; 0512/1118; 6th/12th century; 510s/1110s; 1429/1118"""
    ),
)
def test_two_calendars_are_no_range(written):
    with pytest.raises(ValueError, match="two calendars"):
        parse_date(written)


def test_computers_count_a_year_zero():
    assert parse_date(np.datetime64("-0043-03-15")) == (-44, -44)
    assert parse_date(np.datetime64("0000")) == (-1, -1)
    assert parse_date(np.datetime64("1845-03-12T10", "ns")) == (1845, 1845)


@pytest.mark.parametrize(
    "value", [1245, 1245.0, np.int64(1245), np.float32(1245.5), datetime.date(1245, 3, 12)]
)
def test_reads_values_that_are_not_text(value):
    assert parse_date(value) == (1245, 1245)


@pytest.mark.parametrize("value", [None, float("nan"), np.datetime64("NaT", "D")])
def test_missing_values_are_undated(value):
    assert parse_date(value) == (None, None)


def test_plain_years_and_ranges_give_what_is_written():
    rng = random.Random(0)
    for _ in range(400):
        first, last = sorted(rng.sample(range(13, 2001), 2))
        link = rng.choice(["-", " - ", "–", "x", " x ", " to "])
        assert parse_date(str(first)) == (first, first)
        assert parse_date(f"{first}{link}{last}") == (first, last)
        assert parse_date(f"-{last}{link}-{first}") == (-last, -first)
        assert parse_date(f"{last} BC {link} {first} BC") == (-last, -first)
        assert parse_date(f"{last} BC {link} AD {first}") == (-last, first)


def test_sample_dates(shared):
    lines = (shared / "samples" / "dates.tsv").read_text(encoding="utf8").splitlines()[1:]
    for written, *ends, _ in (line.split("\t") for line in lines):
        if ends[0] == "!":
            with pytest.raises(ValueError, match="Cannot read"):
                parse_date(written)
        elif ends[0] != "~":
            assert parse_date(written) == tuple(int(end) if end else None for end in ends)


@pytest.mark.parametrize(
    ("written", "years"),
    [
        ("12 марта 1245 г.", (1245, 1245)),
        ("3 мая 1245", (1245, 1245)),
        ("XIII в.", (1201, 1300)),
        ("до 1250", (None, 1250)),
        ("44 до н. э.", (-44, -44)),
        ("12 Μαΐου 1245", (1245, 1245)),
        ("2ος αι. π.Χ.", (-200, -101)),
        ("44 př. n. l.", (-44, -44)),
        ("49 Hen. VI", (1470, 1471)),
        ("1 & 2 Philip and Mary", (1554, 1555)),
        ("5 & 6 Philip and Mary", (1558, 1558)),
    ],
)
def test_further_languages_and_irregular_reigns(written, years):
    assert parse_date(written, reigns="english") == years


def test_a_databases_mark_for_unknown_is_no_year():
    with pytest.raises(ValueError, match="outside"):
        parse_date(-9999)


def test_plain_labels_are_read_as_the_grammar_reads_them():
    years = [100, 817, 999, 1000, 1201, 1245, 1999, 2099]
    months = [word for word, meaning in WORDS.items() if meaning == ("M", 0) and word.isalpha()]
    labels = [f"{a}{link}{b}" for a in years for b in years if a <= b for link in [*"-x–", " x "]]
    for day, year in [(1, 817), (28, 1245)]:
        labels += [f"{day} {month} {year}" for month in months]
        labels += [f"{year} {month} {day}" for month in months]
        labels += [f"{day}.{gap}{month}.{gap}{year}" for month in (1, 12) for gap in ("", " ")]
    for label in [*map(str, years), *labels]:
        assert parse_date(label) == _parse_by_grammar(label, None, None), label


@pytest.mark.parametrize(
    "day",
    [
        "Mon. before Michaelmas",
        "die lune proxima post festum sancti Michaelis",
        "segunda-feira antes da Páscoa",
        "w poniedziałek po Wielkanocy",
        "måndag före påsk",
        "в понедельник после Пасхи",
        "morrow of All Saints",
        "Friday in the octave of Easter",
        "St Andrew's Day,",
    ],
)
def test_a_day_named_by_a_feast_lies_in_its_year(day):
    assert parse_date(f"{day} 1304") == (1304, 1304)


def test_a_feast_does_not_hide_doubt_of_the_year():
    assert parse_date("feast of St John, before 1304") == (None, 1304)
    assert parse_date("di prima del 1304") == (None, 1304)
    with pytest.raises(ValueError, match="'eve' is not understood"):
        parse_date("eve of 1304")
