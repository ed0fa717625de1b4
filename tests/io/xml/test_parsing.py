import pytest
from corpus_files import tei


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


def test_standard_entities_need_no_dtd(read):
    doctype = """<!DOCTYPE TEI.2 SYSTEM "tei2.dtd" [
        <!-- <!ENTITY own "old"> --> <!ENTITY % set SYSTEM "set.ent"> %set;
        <!ENTITY own "<hi>&eacute;t</hi>"> <!ENTITY thorn "th">]>"""
    body = "<p n='&auml;'>&own; &thorn;e &lgr;&oacgr;&ggr;&ogr;&sfgr; &THgr; &LT; &amp;c</p>"
    corpus = read(doctype + tei(body, "<fileDesc>&funder;</fileDesc>"))
    assert corpus.texts == ["ét the λόγος Θ < &c"]
    assert read(tei("<p>a&nbsp;b</p>")).texts == ["a b"]
    with pytest.raises(ValueError, match="line 4"):
        read(doctype + "\n" + tei("<p>&eacute;</q>"))
