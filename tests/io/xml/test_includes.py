import shutil
from pathlib import Path

import pytest

from kalends import CorpusWarning, read_corpus

XI = 'xmlns:xi="http://www.w3.org/2001/XInclude"'


def tei(body, header=""):
    return f"<TEI {XI}><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"


@pytest.fixture
def folder(tmp_path):
    def fill(files):
        for name, content in files.items():
            (tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "corpus" / name).write_text(content, encoding="utf8")
        return tmp_path / "corpus"

    return fill


def test_a_part_is_read_or_else_reported(folder):
    path = folder({"other.txt": "b"})
    file = shutil.copy(Path(__file__).parent / "editions" / "xinclude.xml", path)
    with pytest.warns(CorpusWarning, match=r"'part\.xml' does not exist"):
        assert read_corpus(file).texts == ["ego"]
    folder({"part.xml": "<p>dedi</p>"})
    assert read_corpus(file).texts == ["ego dedi"]
    assert read_corpus(path).ids == ["other", "xinclude"]


def test_parts_of_parts_text_and_pointers(folder):
    files = {
        "a.xml": tei("<xi:include href='parts/my%20part.xml'/>"),
        "parts/my part.xml": f"<p {XI}>ego <xi:include href='c.txt' parse='text'/> "
        "<xi:include href='../b.xml' xpointer='x'/> meam</p>",
        "parts/c.txt": "dedi",
        "b.xml": tei("<p>vendidi <hi xml:id='x'>terram</hi> tuam</p>"),
    }
    assert read_corpus(folder(files)).texts == ["ego dedi terram meam", "vendidi terram tuam"]


@pytest.mark.parametrize("href", ["../outside.xml", "link.inc", "{outside}", "file://{outside}"])
def test_nothing_outside_the_folder_is_included(folder, tmp_path, href):
    outside = tmp_path / "outside.xml"
    outside.write_text("<p>outside</p>")
    include = f"<xi:include href='{href.format(outside=outside)}'><xi:fallback>Error</xi:fallback>"
    path = folder({"a.xml": tei(f"<p>ego</p>{include}</xi:include>")})
    (path / "link.inc").symlink_to(outside)
    with pytest.warns(CorpusWarning, match="outside the corpus's folder"):
        assert read_corpus(path).texts == ["ego"]


@pytest.mark.parametrize("href", [".notes", ".drafts/a.inc", "link.inc"])
def test_no_hidden_file_is_included(folder, href):
    body = f"<p>ego</p><xi:include href='{href}' parse='text'/>"
    path = folder({"a.xml": tei(body), ".notes": "private", ".drafts/a.inc": "private"})
    (path / "link.inc").symlink_to(path / ".notes")
    for source in (path, path / "a.xml"):
        with pytest.warns(CorpusWarning, match="is a hidden file"):
            assert read_corpus(source).texts == ["ego"]


def test_each_document_knows_where_it_stands(folder):
    header = "<encodingDesc><xi:include href='no'><xi:fallback/></xi:include></encodingDesc>"
    body = "<div type='charter'>a</div><xi:include href='b.inc' xpointer='x'/>"
    part = "<r><p/><div type='charter' xml:id='x'>b</div></r>"
    path = folder({"a.xml": tei(body, header), "b.inc": part, "c.xml": tei("c"), "d.txt": "d"})
    corpus = read_corpus(path)
    expected = [(path / "a.xml", 7), (path / "b.inc", 2), (path / "c.xml", 0), None]
    assert corpus.locations == expected
    assert corpus.select([1]).join(corpus).locations == [expected[1], *expected]


def test_a_missing_licence_is_no_problem(folder):
    header = "<publicationStmt><xi:include href='licence.inc'/></publicationStmt>"
    assert not read_corpus(folder({"a.xml": tei("<p>a</p>", header)})).problems


def test_a_corpus_file_does_not_double_its_members(folder):
    members = "<xi:include href='a.xml'/><xi:include href='b.xml'/>"
    path = folder(
        {"all.xml": f"<teiCorpus {XI}>{members}</teiCorpus>", "a.xml": tei("a"), "b.xml": tei("b")}
    )
    assert read_corpus(path).ids == ["a", "b"]
    assert read_corpus(path / "all.xml").texts == ["a", "b"]


def test_includes_are_limited(folder):
    path = folder({"a.xml": tei("<xi:include href='a.xml'/>")})
    with pytest.raises(ValueError, match="includes itself"):
        read_corpus(path / "a.xml")
    parts = {
        f"{n}.xml": f"<p {XI}>" + f"<xi:include href='{n + 1}.xml'/>" * 10 + "</p>"
        for n in range(6)
    }
    folder(
        parts | {"6.xml": f"<p>{'word ' * 20_000}</p>", "a.xml": tei("<xi:include href='0.xml'/>")}
    )
    with pytest.raises(ValueError, match="too many times"):
        read_corpus(path / "a.xml")
    deep = "<hi>" * 200 + "{}" + "</hi>" * 200
    folder({"a.xml": tei(deep.format("<xi:include href='b.xml'/>")), "b.xml": deep})
    with pytest.raises(ValueError, match="more than 256 deep"):
        read_corpus(path / "a.xml")
