import kalends
from kalends import Corpus


def inspect(texts):
    return kalends.inspect_corpus(Corpus(range(len(texts)), texts))


def test_brackets_without_a_partner_matter_only_in_leiden_notation():
    texts = ["D(is) Ma[ni]bus", "co[n]iugi be]ne me]renti", "", "vi[xit annos"]
    found = inspect(texts)
    assert found.notation == "leiden"
    assert [(x.row, x.start, x.text) for x in found.unbalanced_brackets] == [
        (1, 12, "]"),
        (3, 2, "["),
    ]
    found = inspect(["see note 3] above"])
    assert (found.notation, found.unbalanced_brackets) == ("plain", [])


def test_html_is_told_from_an_editors_letters():
    texts = ["<p>ego <i>dedi</i></p>", "terr<a>m <v=B>ixit &c;", "a<BR>b", "a&nbsp;b", "1 < 2"]
    assert [(x.row, x.text) for x in inspect(texts).html] == [
        (0, "</i>"),
        (2, "<BR>"),
        (3, "&nbsp;"),
    ]


def test_elements_without_a_role_are_kept_and_named(tmp_path):
    body = "<p>ego <gift kind='x'>dedi <hi>terram</hi></gift><eol/></p>"
    (tmp_path / "a.xml").write_text(f"<TEI><text><body>{body}</body></text></TEI>")
    line = "<TextLine><String CONTENT='a'/></TextLine>"
    (tmp_path / "b.xml").write_text(f"<alto><TextBlock>{line}</TextBlock></alto>")
    corpus = kalends.read_corpus(tmp_path)
    assert corpus.texts == ["ego dedi terram", "a"]
    found = kalends.inspect_corpus(corpus).unknown_markup
    assert found == [("gift", True, 2, 1), ("eol", True, 0, 1)]
