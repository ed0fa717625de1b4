import pytest
from corpus_files import tei


@pytest.mark.parametrize("said", ["Same as findspot", "Unknown, probably findspot.", "Fundort"])
def test_a_pointer_to_the_findspot_is_no_place(read, said):
    found = "<provenance type='found'><placeName>Ostia</placeName></provenance>"
    assert read(tei("<p>a</p>", f"<origPlace>{said}</origPlace>{found}")).labels("place") == [
        "Ostia"
    ]


def test_a_letter_has_its_own_title_and_the_coordinates_of_its_place(read):
    header = """<fileDesc><titleStmt><title level="s">Letters</title>
        <title level="a">Ann to <supplied>Jo</supplied></title></titleStmt></fileDesc>
        <correspAction type="sent"><placeName ref="#w">Wien</placeName></correspAction>
        <place xml:id="w"><location><geo>48,2 16,37</geo></location></place>"""
    letter = read(tei("<p>a</p>", header))
    assert (letter.labels("title"), letter.places().tolist()) == (["Ann to Jo"], [[48.2, 16.37]])


def test_usual_metadata_of_an_inscription(read):
    header = """<fileDesc><titleStmt><title>Epitaph<note>Lost</note></title></titleStmt>
        <sourceDesc><msDesc>
          <msIdentifier><repository>Museo</repository><idno>3501</idno></msIdentifier>
          <msContents><summary>For Zethus</summary></msContents>
          <support><material>marble</material><objectType>lid</objectType></support>
          <origin><origPlace><placeName type="region">Sicilia</placeName><placeName/>
            <placeName>Catina</placeName><geo>37.5, 15.1</geo></origPlace></origin>
        </msDesc></sourceDesc></fileDesc>
        <profileDesc><textClass><keywords><term>funerary</term></keywords></textClass></profileDesc>"""
    corpus = read(tei("<div type='edition' xml:lang='la'>a</div>", header, "", "xml:lang='en'"))
    assert {name: cells[0] for name, cells in corpus.columns.items()} == {
        "date": "",
        "title": "Epitaph",
        "place": "Catina",
        "summary": "For Zethus",
        "type": "funerary",
        "latitude": 37.5,
        "longitude": 15.1,
        "language": "la",
        "repository": "Museo",
        "shelfmark": "3501",
        "material": "marble",
        "object": "lid",
        "file": "doc.xml",
    }


def test_usual_metadata_of_letters_and_charters(read):
    header = """<fileDesc><titleStmt><author>An editor</author></titleStmt></fileDesc>
        <correspAction type="sent"><placeName>Leeds</placeName>
          <persName><forename>Ann</forename><surname>Smith</surname></persName></correspAction>
        <correspAction type="received"><persName>Jo</persName></correspAction>"""
    letter = read(tei("<p>a</p>", header))
    found = [letter.labels(name)[0] for name in ("author", "recipient", "place")]
    assert found == ["Ann Smith", "Jo", "Leeds"]

    listed = "".join(
        f"<witness ana='#{kind}'><msDesc><msIdentifier><idno>{mark}</idno></msIdentifier></msDesc>"
        "</witness>"
        for kind, mark in [("copy", "B 9"), ("original", "A 17")]
    )
    assert read(tei("<p>a</p>", f"<listWit>{listed}</listWit>")).labels("shelfmark") == ["A 17"]

    charter = read(
        "<text type='charter'><body><idno>7</idno><chDesc><abstract><issuer>Otto</issuer> gives"
        "</abstract><witnessOrig><archIdentifier><arch>Wien</arch></archIdentifier></witnessOrig>"
        "<lang_MOM>Deutsch</lang_MOM></chDesc><tenor>a</tenor></body></text>"
    )
    names = ("author", "summary", "repository", "shelfmark", "language")
    found = [charter.labels(name)[0] for name in names]
    assert found == ["Otto", "Otto gives", "Wien", "7", "Deutsch"]
