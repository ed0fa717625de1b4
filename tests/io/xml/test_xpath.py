import numpy as np
import pytest
from corpus_files import ENTRIES

from kalends import read_corpus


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


def test_the_header_is_text_only_where_it_is_named(tmp_path):
    (tmp_path / "a.xml").write_text(
        "<TEI><teiHeader><p>Licence</p></teiHeader><text><body><p>dedi</p></body></text></TEI>"
    )
    assert read_corpus(tmp_path, xpath_text="//p").texts == ["dedi"]
    assert read_corpus(tmp_path, xpath_text="teiHeader/p").texts == ["Licence"]
