"""The years that texts state. The examples are made up, in the spellings of the sources."""

import numpy as np
import pytest

from kalends import stated_dates
from kalends._dates.stated.own_year import find_stated_dates
from kalends._dates.stated.year_numbers import Wording
from kalends._dating.clauses import DatingClauses
from kalends._text.shingle_rules import word_rules

BODY = "Notum sit omnibus quod ego Petrus dedi monachis terram meam quae est iuxta pontem. " * 3

LATIN = {
    "anno Domini millesimo ducentesimo nonagesimo quinto": 1295,
    "Actum anno ab incarnatione Domini M. C. L. XXX. VII, indictione quinta": 1187,
    "anno incarnationis domini DCCCXLVIIII. indictione XII.": 849,
    "anno Domini M°CC°XL°V°": 1245,
    "anno gratie Mo CCo septimo decimo, mense aprili": 1217,
    "anno gracie MoCCoXXVto": 1225,
    "Datum anno domini m.cccc.lxxiiij.": 1474,
    "anno dni Mᵒ CCCᵒ xlviijᵒ": 1348,
    "Anno a nativitate eiusdem millesimo trecentessimo octuagesimo tercio": 1383,
    "anno millesimo quadringentesimo tricesimooctavo": 1438,
    "anno Domini millesimo quatercentesimo vigesimo": 1420,
    "millesimo, ducentesimo, quinquagesimo primo": 1251,
    "anno dominice incarnacionis nongentesimo et duodevicesimo": 918,
    "anno incarnationis octingentesimo saexagesimo": 860,
    "anno Domini millesimo CCC": 1300,
    "Anno Domini M": 1000,
    "anno Domini MCCCCCXII": 1512,
    "anno salutis CIↃ IↃ C XII": 1612,
    "anno Domini MVcXX": 1520,
    "MLXVI ab incarnatione Domini": 1066,
    "anni ab incarnatione mille centum viginti duo": 1122,
    "Facta carta sub era MCCXLV": 1207,
    "Data MLXXXXI, indictione XV": 1091,
    "Actum anno 1113 sub Willelmo abbate": 1113,
    "anno Domini MCCX, V kalendas maii": 1210,
    "anno Domini M. CC. X. V. kalendas maii": 1210,
    "anno Domini M CC XLV kalendas maii": 1245,
    "anno Domini millesimo trecentesimo quarto, die lune": 1304,
    "anno Domini millesimo trecentesimo decimo quinto die mensis maii": 1310,
    "anno Domini MXC, sub domno abbate": 1090,
    "anno Domini mille-\nsimo ducen-\ntesimo nono": 1209,
    "anno Domini .DCCC0.LXX0.VIII0.": 878,
    "anno Domini M o CC o L mo nono": 1259,
    "anno gratie Mccxlv": 1245,
    "[anno] Domini MCCXLV": 1245,
    "anno d(omi)ni mill(esim)o CC° XII°": 1212,
}
FRENCH = {
    "l'an de grace mil deus cens et quatre vins et dis et set": 1297,
    "Ce fu fait en l'an de l'incarnation Nostre Seigneur mil CC LX et sis, ou mois de mai": 1266,
    "l'an mil CCC IIIIxx et XII": 1392,
    "l'an mil IIIIc IIII xx et ung": 1481,
    "l'an mil cinq cens soixante dix-huit": 1578,
    "Donné à Paris l'an de grace mil six cent quatre-vingt-dix-neuf": 1699,
    "l'an de grasce mil trois cenz quarante et wit": 1348,
    "quant li miliaires corroit par M et CC et LX et XV ans": 1275,
    "l'an mil et deus cens et chiunquante chiunc": 1255,
    "l'an XVc et trente": 1530,
    "l'an de Nostre Signour mil dous cens et quarante dous, en la ville": 1242,
    "Fait à Lyon, le 3 mars 1721": 1721,
    "l'an dix-sept cent douze": 1712,
}
GERMAN = {
    "nach Christi geburt drewzehen hundert jar darnach in dem vier und zwaintzigisten jar": 1324,
    "do man zalte von gottes gebúrte tusent zwei hundert vnd núnzig iar": 1290,
    "von Christes gepurd tausent iar vnd drev hvndert iar vnd dar nach in dem ahten iar": 1308,
    "nach Cristi gepurt vierzehenhundert und im fünfunddreissigsten jare": 1435,
    "na godes bort dusent verhundert iar": 1400,
    "na godes bort dusent drehundert jar in deme seven unde veftighesten jare": 1357,
    "na der bort Cristi verteynhundert jar darna in dem twe unde twintigesten jare": 1422,
    "na godes bort dritteynhundert jar in deme negen unde achtentigesten jare": 1389,
    "nach Gots geburte druzehen hundert jar an dem zwelften tage des merzen": 1300,
    "nach Cristus geburt 1300 jar und darnach in dem 24. jar": 1324,
    "im Jahre eintausendsechshundertvierundzwanzig": 1624,
    "geben zu Wien im funffzehenhundert vnd achtundviertzigisten jar": 1548,
    "do man zalt MCCC und LXXII jar": 1372,
    "Wien, 12. März 1901": 1901,
    "Wien, 12.3.1901": 1901,
    "Wien, 12. 3. 1901": 1901,
}
ENGLISH = {
    "in the year of our Lord one thousand seven hundred and eighty-seven": 1787,
    "in the yere of oure Lorde God a thowsand foure hundreth and fyftie": 1450,
    "in the yeare of our Lord God one thousand sixe hundred threescore and twelve": 1672,
    "in the year of grace twelve hundred and four and twenty": 1224,
    "the yere of our lord MlCCCCxlv": 1445,
    "Given at Westminster the 4th day of May, 1689": 1689,
    "Dated this tenth of June A.D. 1802": 1802,
    "in the year eighteen hundred and sixty-three": 1863,
}
CLAUSES = LATIN | FRENCH | GERMAN | ENGLISH


@pytest.mark.parametrize(("clause", "year"), CLAUSES.items())
def test_a_dating_clause(clause, year):
    assert stated_dates([BODY + clause, f"{clause}. {BODY}"]).tolist() == [[year, year]] * 2


@pytest.mark.parametrize("clause", CLAUSES)
def test_dater_reads_no_word_of_a_year_that_is_stated(clause):
    (found,), (hidden,) = find_stated_dates([clause]), DatingClauses.of("auto").blank([clause])
    assert set(word_rules().tokens(hidden[found.start : found.end])) <= {"#", "one", "a", "dix"}


@pytest.mark.parametrize(
    "words",
    [
        "anno regni regis Henrici tricesimo quinto",
        "anno vicesimo regnante Karolo, indictione XII",
        "Actum anno domini abbatis Bartholomei VIII",
        "vixit annos DC",
        "reddendo quolibet anno MCC anguillas",
        "anno Domini quo supra, pro DCCC solidis",
        "Datum est ei DCCLX solidos",
        "dedit mille ducentos solidos",
        "anno ab urbe condita DCCLIII",
        "anno mundi 1656",
        "in the year 753 B.C.",
        "paying every year 1200 pounds",
        "in the year of our Lord aforesaid, the sum of £1245",
        "in the twenty-third year of our reign",
        "aged one thousand and one years",
        "pour la somme de mil deux cens livres par an",
        "umb tusent zwei hundert guldin alle jar",
        "tausend Jahre sind vor dir wie ein Tag",
        "anno Domini, eo modo quo supra",
        "Signum (M.) Caroli regis",
        "D M S",
        "The law was changed in December 2012.",
        "The data suggest that between November 2012 and now",
        "since 1245",
        "Datum era DCC--- / in pace",
        "usque ad annum Domini MCCL",
        "natus anno Domini MCCL",
        "per litteras sub data anno Domini MCCL",
        "",
    ],
)
def test_other_numbers_are_no_year(words):
    assert np.isnan(stated_dates([words, BODY + words])).all()


@pytest.mark.parametrize(
    "clause",
    [
        "anno Domini [MCCXLV]",
        "anno Domini MCC[XLV]",
        "anno Domini M[CC]XLV",
        "[anno Domini MCCXLV, mense maio]",
        "anno Domini millesimo ducentesimo [quinto]",
        "anno Domini MCC[---]",
        "anno Domini MCCXLV[.]",
        "anno Domini MCC [...] mense maio",
        "anno Domini DCL... indictione XV",
        "anno Domini M. G. XXX. VIIII",
        "Actum anno quo supra (1245)",
    ],
)
def test_a_year_that_is_restored_or_broken_is_not_stated(clause):
    assert find_stated_dates([BODY + clause]) == [None]


@pytest.mark.parametrize(
    ("text", "year"),
    [
        (
            f"{BODY} in hec verba: {BODY} Datum anno Domini MCCX. {BODY} Datum anno Domini MCCL.",
            1250,
        ),
        (f"Anno Domini MCCL. {BODY} cuius tenor talis est: {BODY} Datum anno Domini MCCX.", 1250),
        (f"{BODY} anno Domini MCCX dedit. {BODY} Actum anno Domini MCCL. {BODY}", 1250),
        (f"{BODY} solvet in Pascha anno Domini MCCLX. {BODY} Actum anno Domini MCCL.", 1250),
        (f"Actum anno Domini MCCL. {BODY} Valeat usque ad annum Domini MCCLX.", 1250),
        (f"in hec verba: {BODY} Datum anno Domini MCCX. {BODY} Teste me ipso anno regni V.", None),
        (f"{BODY} Datum anno Domini MCCX. {BODY} Datum anno Domini MCC[L].", None),
        (f"{BODY} It was in the year 1812, on 3 May 1812, that he came. {BODY}", None),
    ],
)
def test_an_acts_own_date_is_preferred(text, year):
    found = find_stated_dates([text])[0]
    assert (found and found.earliest) == year


def test_annals_are_not_read_again_for_each_year(monkeypatch):
    annals = " ".join(f"Anno Domini {year} rex [in] Saxoniam venit." for year in range(701, 1001))
    read, line = [], Wording.line
    monkeypatch.setattr(Wording, "line", lambda *x: read.append(line(*x)) or read[-1])
    assert stated_dates([annals]).tolist() == [[1000, 1000]]
    assert sum(map(len, read)) < 20 * len(annals)


def test_the_words_that_were_read():
    text = BODY + "Given at York, 12 February 1660/61, by me."
    earliest, latest, start, end = find_stated_dates([text])[0]
    assert (earliest, latest, text[start:end]) == (1660, 1661, "1660/61")


def test_shapes_and_bad_input():
    assert stated_dates([]).shape == (0, 2)
    with pytest.raises(TypeError, match="Put it in a list"):
        stated_dates("anno Domini MCC")
    with pytest.raises(TypeError, match="Text 1 is missing"):
        stated_dates(["a", None])


def test_hundreds_that_cannot_be_read_do_not_leave_the_bare_thousand():
    assert np.isnan(stated_dates(["na godes bort dusent dryjghundert iar"])).all()
