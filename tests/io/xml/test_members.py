import numpy as np
from corpus_files import cei, tei

from kalends import read_corpus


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


def test_charters_as_divisions_of_one_body(read):
    first = "<div type='charter' n='7'><head><date when='1245'/></head><p>a</p></div>"
    body = f"<p>Preface</p><div>{first}<div type='charter'><p>b</p></div></div>"
    body += "<div type='translation'><div type='charter'><p>c</p></div></div>"
    corpus = read(tei(body, "<origDate when='1400'/>"))
    assert (corpus.ids, corpus.texts) == (["7", "doc-2"], ["a", "b"])
    np.testing.assert_equal(corpus.years[:, 0], [1245, np.nan])


def test_letters_in_a_novel_are_not_documents(read):
    letters = "<div type='letter'>b</div><div type='letter'>c</div>"
    assert read(tei(f"<div type='chapter'><p>a</p>{letters}</div>")).texts == ["a b c"]


def test_numbers_that_start_again_do_not_repeat_ids(read, tmp_path):
    letters = "<div type='letter' n='1'>a</div><div type='letter' n='2'>b</div>"
    assert read(tei(letters * 2)).ids == ["doc-1", "doc-2", "doc-3", "doc-4"]
    for name in ("doc", "more"):
        (tmp_path / f"{name}.xml").write_text(tei(letters))
    assert read_corpus(tmp_path).ids == ["doc-1", "doc-2", "more-1", "more-2"]
