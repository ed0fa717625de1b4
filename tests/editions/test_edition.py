"""Results in files of every shape: where they go, and how they are read again."""

import re

import pytest
from lxml import etree

import kalends
from kalends._decisions.decision import Decision
from kalends._decisions.proposals import Proposal
from kalends._editions.copying import Copy
from kalends._editions.edition import changes, write_copy

pytestmark = pytest.mark.filterwarnings("ignore::kalends.CorpusWarning")

NS = 'xmlns="http://www.tei-c.org/ns/1.0"'
XI = 'xmlns:xi="http://www.w3.org/2001/XInclude"'
VALUES = {
    "date": "44 BC to AD 14",
    "place": "Ἄκραι <&> (37.05, -14.9)",
    "author": "Ivo",
    "hand": "B",
}


def header(source="<p/>", rest=""):
    return (
        "<teiHeader>\n <fileDesc><titleStmt><title>T</title></titleStmt>"
        f"<publicationStmt><p/></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>"
        f"{rest}\n <revisionDesc><change/></revisionDesc>\n</teiHeader>"
    )


def tei(head=None, body="<p>In dei nomine</p>"):
    return f"<TEI {NS} {XI}>{head or header()}<text><body>{body}</body></text></TEI>\n"


def stone(history):
    source = f"<msDesc><msIdentifier><idno>1</idno></msIdentifier>{history}<additional/></msDesc>"
    return tei(header(source), '<div type="edition"><ab>Dis Manibus</ab></div>')


def cei(description):
    return (
        '<c:text xmlns:c="http://www.monasterium.net/NS/cei" type="charter"><c:front/><c:body>'
        f"<c:idno>1</c:idno>{description}<c:tenor>Sciant presentes</c:tenor></c:body></c:text>"
    )


ACTS = "".join(f'<div type="charter"><head>{n}</head><p>Ego {n}</p></div>' for n in "ab")
SENT = '<correspDesc><correspAction type="sent"><date/></correspAction></correspDesc>'
JULIAN = '<origDate datingMethod="#julian" cert="low">(?)</origDate>'
#: Each file, with the path to its date.
SHAPES = {
    "bare": (tei(), "teiHeader/profileDesc/creation/date[@notBefore='-0044'][@notAfter='0014']"),
    "empty": (tei(header(rest="<profileDesc />")), "profileDesc/creation/date"),
    "letter": (tei(header(rest=f"<profileDesc>{SENT}</profileDesc>")), "correspAction/date[1]"),
    "stone": (stone(""), "history[following-sibling::additional]/origin/origDate"),
    "template": (stone("<history><origin><origDate/></origin></history>"), "origDate[1]"),
    "julian": (
        stone(f"<history><origin>{JULIAN}</origin></history>"),
        "origDate[2][@notBefore-custom='-0044'][@datingMethod='#julian']",
    ),
    "prose": (stone("<history><p>Found.</p></history>"), "creation/date"),
    "acts": (tei(body=ACTS), "div[2]/note[origDate/@notAfter]"),
    "corpus": (f"<teiCorpus {NS}>{header()}{tei()}{tei()}</teiCorpus>", "TEI[2]//creation/date"),
    "prefixed": (re.sub(r"<(/?)", r"<\1t:", tei()).replace("xmlns=", "xmlns:t="), "creation/date"),
    "p4": (
        f'<!DOCTYPE TEI.2 SYSTEM "tei2.dtd" [<!ENTITY w "<hi>w</hi>">]><TEI.2>{header()}'
        "<!-- <origin> --><text><body><p a='>'>&eacute; &w; <![CDATA[<x>]]></p>"
        "</body></text></TEI.2>",
        "creation/dateRange[@from='-0044']",
    ),
    "cei": (cei(""), "chDesc/issued/dateRange[@from='-0440101'][@to='0141231']"),
    "cei-unknown": (
        cei(
            '<c:chDesc><c:issued><c:dateRange from="99999999" to="99999999"/></c:issued></c:chDesc>'
        ),
        "chDesc/issued[2]/dateRange",
    ),
}


def write(source, folder, accepted=False, values=VALUES):
    corpus, wanted = kalends.read_corpus(source), []
    rows = range(len(corpus))
    for question, value in values.items():
        proposal = value and Proposal(value, f"about {value}", 0.9, [], corpus.ids)
        decision = Decision("", question, "accepted", value, "a\nb\x0b <c>", "Éa", "1", "x; y")
        estimates = dict.fromkeys(rows, None if accepted else proposal)
        wanted += changes(
            question, estimates, dict.fromkeys(rows if accepted else (), decision), {}
        )
    return write_copy(Copy(folder, [source], []), corpus, wanted)


def is_within(source, copy):
    rest = iter(copy)
    return all(byte in rest for byte in source)


def select(path, xpath):
    root = etree.parse(path, etree.XMLParser(resolve_entities=False)).getroot()
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    return root.xpath("//" + xpath)


def as_read(path):
    corpus = kalends.read_corpus(path)
    return corpus.ids, corpus.texts, str(corpus.years), corpus.columns


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@pytest.mark.parametrize("shape", SHAPES)
def test_results_are_inserted_and_count_only_once_accepted(source, tmp_path, shape):
    text, path = SHAPES[shape]
    (source / "a.xml").write_text(text, "utf-8")
    first, second, third, fourth = (tmp_path / name for name in "1234")
    assert not write(source, first).not_written
    copied = (first / "a.xml").read_bytes()
    assert select(first / "a.xml", path + "[@n='kalends estimated date']")
    assert as_read(first) == as_read(source)
    pointers = " ".join(select(first / "a.xml", "@resp")).replace("#", "").split()
    assert sorted(set(pointers)) == select(first / "a.xml", "respStmt/name/@xml:id")

    write(first, second)
    assert (second / "a.xml").read_bytes() == copied

    write(second, third, accepted=True)
    corpus = kalends.read_corpus(third)
    assert corpus.texts == as_read(source)[1]
    assert corpus.years.tolist() == [[-44, 14]] * len(corpus)
    assert corpus.place_names() == {(37.05, -14.9): "Ἄκραι <&>"}
    assert {*corpus.labels("author"), *corpus.labels("hand")} == {"Ivo", "B"}
    assert b"kalends estimated" not in (third / "a.xml").read_bytes()

    write(first, fourth, values=dict.fromkeys(VALUES))
    assert b"kalends estimated" not in (fourth / "a.xml").read_bytes()
    for folder in first, third, fourth:
        assert is_within(text.encode(), (folder / "a.xml").read_bytes())
    assert (source / "a.xml").read_text("utf-8") == text


@pytest.mark.parametrize(
    ("declared", "codec", "start"),
    [
        ("UTF-8", "utf-8", "\ufeff"),
        ("UTF-8", "utf-8", "\n "),
        ("ISO-8859-1", "latin-1", ""),
        ("UTF-16", "utf-16-be", "\ufeff"),
        ("UTF-16", "utf-16-le", "\ufeff"),
        ("Shift_JIS", "shift_jis", ""),
    ],
)
def test_the_encoding_and_the_line_ends_stay(source, tmp_path, declared, codec, start):
    text = f'<?xml version="1.0" encoding="{declared}"?>\n' + tei().replace(">T<", ">§ ±<")
    data = (start + text.replace("\n", "\r\n")).encode(codec)
    (source / "a.xml").write_bytes(data)
    write(source, tmp_path / "copy", accepted=True)
    copied = (tmp_path / "copy" / "a.xml").read_bytes()
    assert is_within(data, copied)
    assert not re.search("[^\r]\n", copied.decode(codec))
    assert kalends.read_corpus(tmp_path / "copy").labels("place") == ["Ἄκραι <&>"]


@pytest.mark.parametrize(
    ("value", "in_tei", "in_cei"),
    [
        ("1230 or later", {"notBefore": "1230"}, ["12300101", "99999999"]),
        ("800 or earlier", {"notAfter": "0800"}, ["99999999", "8001231"]),
        ("1 BC", {"when": "-0001"}, ["-0010101", "-0011231"]),
        (
            "1914-07-28 to 1914-08-02",
            {"notBefore": "1914-07-28", "notAfter": "1914-08-02"},
            ["19140728", "19140802"],
        ),
    ],
)
def test_dates_follow_each_standard(source, tmp_path, value, in_tei, in_cei):
    (source / "tei.xml").write_text(tei())
    (source / "cei.xml").write_text(cei(""))
    write(source, copy := tmp_path / "copy", accepted=True, values={"date": value})
    (date,), (span,) = select(copy / "tei.xml", "date"), select(copy / "cei.xml", "dateRange")
    assert {k: v for k, v in date.items() if k not in ("n", "resp", "cert")} == in_tei
    assert [span.get("from"), span.get("to")] == in_cei
    years = [float(year or "nan") for year in kalends.parse_date(value)]
    assert str(kalends.read_corpus(copy).years.tolist()) == str([years] * 2)


@pytest.mark.parametrize(
    ("doubts", "word", "value", "certainty"),
    [
        ([], None, "1200", "medium"),
        (["it hangs on one document"], None, "1200", "low"),
        ([], "accepted", "1200", "high"),
        (["it hangs on one document"], "accepted", "1200", "medium"),
        (["it hangs on one document"], "corrected", "1300", "high"),
        ([], "corrected", "1300?", "medium"),
    ],
)
def test_a_doubt_is_named_and_lowers_the_certainty(
    source, tmp_path, doubts, word, value, certainty
):
    (source / "a.xml").write_text(tei())
    proposal = Proposal("1200", "about 1200", 0.9, doubts, [])
    decision = Decision("a", "date", word, value, estimate=proposal.description)
    wanted = changes("date", *([{}, {0: decision}] if word else [{0: proposal}, {}]), {})
    write_copy(Copy(tmp_path / "copy", [source], []), kalends.read_corpus(source), list(wanted))
    (date,) = select(tmp_path / "copy" / "a.xml", "date")
    assert date.get("cert") == certainty
    assert all(doubt in date.findtext("note") for doubt in doubts)
    assert (date.find("certainty") is None) == bool(doubts or word)


def test_an_editors_value_stays_first(source, tmp_path):
    origin = '<history><origin><origDate when="1300">1300</origDate></origin></history>'
    (source / "a.xml").write_text(stone(origin))
    write(source, tmp_path / "copy", accepted=True)
    assert select(tmp_path / "copy" / "a.xml", "origDate[1]/@when") == ["1300"]
    assert kalends.read_corpus(tmp_path / "copy").years.tolist() == [[-44, 14]]


def test_a_result_goes_to_the_included_part_and_not_to_a_shared_header(source, tmp_path):
    (source / "parts").mkdir()
    (source / "header.xml").write_text(header())
    for name in "ab":
        (source / "parts" / f"{name}.xml").write_text(
            f'<div {NS} type="charter"><p>{name}</p></div>'
        )
    parts = '<xi:include href="parts/a.xml"/><xi:include href="parts/b.xml"/>'
    for name, body in {"all": parts, "one": "<p>c</p>"}.items():
        (source / f"{name}.xml").write_text(tei('<xi:include href="header.xml"/>', body))
    for n, given in enumerate([source, source / "all.xml"]):
        write(given, copy := tmp_path / str(n), accepted=True)
        assert kalends.read_corpus(copy / given.relative_to(source)).dated.all()
        for name in "all.xml", "header.xml":
            assert (copy / name).read_bytes() == (source / name).read_bytes()


def test_other_files_are_copied_and_links_lead_nowhere_back(source, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "b.xml").write_text(tei())
    (source / "a.xml").write_text(tei())
    (source / "plain.txt").write_text("Not in XML")
    (source / ".git").mkdir()
    links = {"again.xml": source / "a.xml", "more": outside, "up": tmp_path, "lost": "nowhere"}
    for name, target in links.items():
        (source / name).symlink_to(target)
    account = write(source, copy := tmp_path / "copy", values={"date": "1200"})
    assert account.not_written == {"the document is not in XML": ["plain"]}
    assert sorted(x.name for x in copy.iterdir()) == ["a.xml", "again.xml", "more", "plain.txt"]
    assert all(each.resolve().is_relative_to(copy) for each in copy.rglob("*"))
    assert len(select(copy / "again.xml", "date")) == len(select(copy / "more/b.xml", "date")) == 1
    assert (source / "a.xml").read_text() == (outside / "b.xml").read_text() == tei()

    (tmp_path / "alias").symlink_to(source)
    for folder in source, source / "new", tmp_path / "alias" / "new", outside / "new":
        with pytest.raises(ValueError, match="within the edition"):
            Copy(folder, [source], [])
    for folder in copy, tmp_path:
        with pytest.raises(ValueError, match="not an empty folder"):
            Copy(folder, [source], [])


def test_a_file_that_was_saved_meanwhile_gets_no_result(source, tmp_path):
    (source / "a.xml").write_text(tei(body=ACTS))
    copy, corpus = Copy(tmp_path / "copy", [source], []), kalends.read_corpus(source)
    (source / "a.xml").write_text(edited := tei(body="<pb/>" + ACTS))
    wanted = changes("date", {1: Proposal("1200", "", None, [], [])}, {}, {})
    (reason,) = write_copy(copy, corpus, list(wanted)).not_written
    assert "was changed" in reason
    assert (tmp_path / "copy" / "a.xml").read_text() == edited
