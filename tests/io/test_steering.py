import numpy as np
import pytest

from kalends import CorpusWarning, read_corpus

REGISTER = """<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:my="urn:my">
<teiHeader><title>Register</title><origDate when="1400"/></teiHeader>
<text><body>
  <div type="foreword"><p>I edited this in <date when="1887"/></p></div>
  <div type="entry" n="a" my:hand="Odo">
    <head>Grant</head><p>dedi <seg type="dating">anno <date when="1245-03"/></seg> terram</p>
    <note>Lost</note>
  </div>
  <div type="entry" n="b"><head>Sale: a deed</head><p>vendidi</p></div>
</body></text></TEI>"""
ENTRIES = "//div[@type='entry']"
TABLE = "id,text,date,Language,type\n1,a,1245,la,grant\n2,b,soon,fr,\n3,c,1300,LA,sale; forgery\n"


@pytest.fixture
def register(tmp_path):
    (tmp_path / "register.xml").write_text(REGISTER)
    return tmp_path / "register.xml"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path / "table.csv"


@pytest.mark.parametrize(
    "path",
    [
        ENTRIES,
        "tei:div[@type='entry']",
        "/tei:TEI/tei:text/tei:body/tei:div[tei:head and @n]",
        "//*:div[position() > 1]",
        "descendant::tei:div[@n='a'] | div[head = 'Sale: a deed']",
    ],
)
def test_documents_with_or_without_prefixes(register, path):
    corpus = read_corpus(register, xpath_documents=path)
    assert (corpus.ids, corpus.texts) == (["a", "b"], ["dedi anno terram", "vendidi"])
    assert corpus.undated.all()


@pytest.mark.parametrize("date", ["date", ".//date", "//date", "//tei:date/@when", "p/seg/date"])
def test_each_document_gets_only_its_own_date(register, date):
    corpus = read_corpus(register, xpath_documents=ENTRIES, xpath_date=date, xpath_drop="seg")
    np.testing.assert_equal(corpus.years[:, 0], [1245, np.nan])
    assert corpus.date_sources in (["seg/date", None], ["date/@when", None])
    assert corpus.texts[0] == "dedi terram"
    assert corpus.left_out_markup[0]["seg[@type='dating']"] == 1


def test_one_document_out_of_many_takes_no_other_date(register):
    with pytest.raises(ValueError, match="xpath_date option matches nothing"):
        read_corpus(register, xpath_documents="div[@n='b']", xpath_date="//date")


@pytest.mark.parametrize(
    ("path", "texts"),
    [
        ("//p", ["dedi anno terram", "vendidi"]),
        ("head | p | note", ["Grant dedi anno terram Lost", "Sale: a deed vendidi"]),
        ("p/text()", ["dedi terram", "vendidi"]),
    ],
)
def test_text(register, path, texts):
    assert read_corpus(register, xpath_documents=ENTRIES, xpath_text=path).texts == texts


def test_ids_and_columns(register):
    columns = {"hand": "@my:hand", "volume": "//title", "notes": "count(note)", "year": "'soon'"}
    corpus = read_corpus(register, xpath_documents=ENTRIES, xpath_id="head", xpath_columns=columns)
    assert corpus.ids == ["Grant", "Sale: a deed"]
    assert corpus.labels("hand") == ["Odo", None]
    assert corpus.labels("volume") == ["Register", "Register"]
    assert corpus.labels("notes") == ["1", "0"]
    assert corpus.undated.all()


def test_xml_of_any_kind(tmp_path):
    (tmp_path / "a.xml").write_text(
        "<deeds><deed from='1230' to='1240'><words>dedi</words><by>Odo</by></deed></deeds>"
    )
    assert read_corpus(tmp_path, xpath_text="words").texts == ["dedi"]
    corpus = read_corpus(
        tmp_path,
        xpath_documents="deed",
        xpath_columns={"a": "@from", "b": "@to"},
        earliest="a",
        latest="b",
    )
    assert corpus.years.tolist() == [[1230, 1240]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"xpath_text": "//p["}, "xpath_text option is not valid XPath"),
        ({"xpath_text": ""}, "not valid XPath"),
        ({"xpath_date": "matches(., 'a')"}, "only XPath 1.0"),
        ({"xpath_documents": "//charter"}, "xpath_documents option matches nothing"),
        ({"xpath_drop": ["seg", "sag"]}, "'sag' of the xpath_drop option matches nothing"),
        ({"xpath_drop": "//@n"}, "has to select elements"),
        ({"xpath_columns": {"x": "//absent"}}, "matches nothing"),
        ({"xpath_columns": {"Date": "//date"}}, "use the xpath_date option"),
        ({"text": "//p"}, "use the xpath_text option"),
        ({"pages": "book"}, "pages has to be"),
    ],
)
def test_mistakes_are_named(register, options, message):
    with pytest.raises(ValueError, match=message):
        read_corpus(register.parent, **options)


def test_xpath_is_refused_for_a_table(table):
    with pytest.raises(ValueError, match="XPath goes with"):
        read_corpus(table, xpath_text="p")


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("language=la", ["1", "3"]),
        (["language = la", "type != forgery"], ["1"]),
        (["id=1", "id=3"], ["1", "3"]),
        ("type!=", ["1", "3"]),
        ({"date": [1245, 1300], "Type": "sale"}, ["3"]),
    ],
)
def test_rows_are_filtered_with_their_problems(table, where, ids):
    corpus = read_corpus(table, where=where)
    assert corpus.ids == ids
    assert not corpus.problems


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("language=de", "'la', 'fr'"),
        ("tongue=la", "no column 'tongue'"),
        ("date", "in quotes"),
        ("date=>1200", "column=value"),
        ("date>=soon", "a number or a date"),
        ({"language": []}, "no value"),
    ],
)
def test_mistaken_conditions(table, where, message):
    with pytest.raises(ValueError, match=message):
        read_corpus(table, where=where)


def test_settings_file(register, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "dates.csv").write_text("id,date\na,3 Louis IX\nb,1300\n")
    (tmp_path / "mine" / "kings.csv").write_text("ruler,start,end\nLouis IX,1226-11-08,1270-08-25")
    settings = tmp_path / "mine" / "reading.toml"
    settings.write_text(
        f'xpath-documents = "{ENTRIES}"\nxpath_drop = ["seg"]\nmetadata = "dates.csv"\n'
        'reigns = "kings.csv"\ndates = true\n[xpath_columns]\nhand = "@hand | @my:hand"\n'
        '[where]\nhand = "odo"\n',
        encoding="utf-8-sig",
    )
    corpus = read_corpus(register, settings=settings)
    assert (corpus.texts, corpus.years.tolist()) == (["dedi terram"], [[1228, 1229]])
    assert settings in corpus.sources
    corpus = read_corpus(register, settings=settings, where=[], xpath_drop=[], dates=False)
    assert corpus.texts == ["dedi anno terram", "vendidi"]
    assert corpus.undated.all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("xpath_txt = 'p'", "did you mean 'xpath_text'"),
        ("drop = 'p'", "did you mean 'xpath_drop'"),
        ("colour = 'red'", "'colour' is not one of the reading options"),
        ("text = 3", "reading.toml: text has to be text"),
        ("text = p", "cannot be read as TOML.*line 1"),
        ("[xpath_columns]\nxpath_text = 'p'", "above the heading"),
        ("[reigns]\nLouis = 3", "Louis"),
    ],
)
def test_mistaken_settings(table, tmp_path, content, message):
    (tmp_path / "reading.toml").write_text(content)
    with pytest.raises(ValueError, match=message):
        read_corpus(table, settings=tmp_path / "reading.toml")


def test_problems_are_summed_up_by_cause(tmp_path):
    rows = [f"a,soon{letter} 1245" for letter in "bcdfg"] + ["a,1250-1240", ",1245"]
    (tmp_path / "a.csv").write_text("\n".join(["text,date", *rows]))
    with pytest.warns(CorpusWarning) as warned:
        assert len(read_corpus(tmp_path / "a.csv").problems) == 7
    lines = str(warned[0].message).splitlines()
    assert [line for line in lines if not line.startswith("  a.csv, row")] == [
        "Date not read: a word is not understood (5):",
        "  and 2 more",
        "Date not read: the range runs backwards (1):",
        "No text (1):",
        "Corpus.problems lists them all.",
    ]
    assert len(lines) == 10


def test_the_header_is_text_only_where_it_is_named(tmp_path):
    (tmp_path / "a.xml").write_text(
        "<TEI><teiHeader><p>Licence</p></teiHeader><text><body><p>dedi</p></body></text></TEI>"
    )
    assert read_corpus(tmp_path, xpath_text="//p").texts == ["dedi"]
    assert read_corpus(tmp_path, xpath_text="teiHeader/p").texts == ["Licence"]
