import pytest
from corpus_files import cei, tei


@pytest.mark.parametrize(
    "body",
    [
        "<head>1245</head><argument><p>Grant</p></argument><p>dedi</p><p>terram</p>",
        "<p>dedi<note>Died <date>1301</date></note> <!-- 1245 -->ter<?pi x?>ram</p>",
        "<dateline>1245</dateline><p>dedi</p><closer><dateline>terram</dateline></closer>",
        "<p>dedi<lb/>ter\n  <lb break='no'/>\n ram</p>",
        "<p>dedi ter-<pb break='no'/><fw>12</fw><lb/>ram</p>",
        "<p>dedi ter-\n<lb/>ram</p>",
        "<p><w>dedi</w><w>ter<lb/>ram</w></p>",
        "<p>dedi t<choice>\n<abbr>r</abbr> <expan>err</expan>\n</choice>am</p>",
        "<p>dedi <choice><orig>terra</orig><reg>terram</reg><reg>terras</reg></choice></p>",
        "<p>dedi <choice><unclear>terram</unclear><unclear>turrim</unclear></choice></p>",
        "<p><app><rdg>do</rdg><lem>dedi</lem></app> <app><rdg>terram</rdg><rdg>x</rdg></app></p>",
        "<p><app><rdgGrp><lem>dedi</lem></rdgGrp></app> terram</p>",
        "<p xml:id='a'>dedi</p><p xml:id='a'>terram<app from='#a'><lem>x</lem></app></p>",
        "<p>dedi<app loc='1'><rdg>do</rdg></app> terram</p>",
        "<p><subst><del rend='erasure'>do</del><add>dedi</add></subst> <del>et</del> terram</p>",
        "<ab>dedi<g type='interpunct'/>terram</ab>",
        "<ab>dedi terr<surplus>r</surplus>am#ter(r)am#TERAM</ab>",
        "<p type='regest'>Grant of 1245</p><p>dedi <restore><del>terram</del></restore></p>",
        "<ab>dedi <supplied reason='explanation'>sc. Henry</supplied> ter⸗<lb/>ram</ab>",
        "<div1><dateline>1245</dateline><l>dedi</l><dateline>terram</dateline></div1>",
        "<p>dedi terram</p><listPerson><person>Died 1301</person></listPerson>",
        "<div type='translation'><p>I gave</p></div><div><p>dedi terram</p></div>",
        "<div><p>Found 1901</p></div><div type='edition'><head>Text</head>dedi terram</div>",
        "<div type='edition' subtype='diplomatic'>DD</div><div type='edition'>dedi terram</div>",
        "<div type='edition'><ab><lb/><gap/></ab></div><div type='diplomatic'>dedi terram</div>",
        "<div type='transcription'>DD</div><div type='edition'>dedi terram</div>",
        "<div type='edition' subtype='transliteration'>DD</div>"
        "<div type='edition' subtype='reading'>dedi terram</div>",
        "<div type='translation'><div type='edition'>I gave</div></div><p>dedi terram</p>",
        "<div type='edition' subtype='diplomatic'>DD</div>"
        "<div type='edition' subtype='editorial'>dedi terram</div>",
        "<div type='editorialComments'><p>Lost</p></div><p>dedi terram</p>",
        "<div type='preface'><p>I edited</p></div><div subtype='preface'>dedi terram</div>",
        "<p>dedi terram</p><div type='endorsement'>1311</div><ab type='archiveStamp'>PRO</ab>",
        "<p>dedi terram <add place='dorse'>1311</add><stamp>PRO</stamp></p>",
        "<div type='edition'><div type='textpart' subtype='stamp'><ab>dedi terram</ab></div></div>",
        "<div type='edition'><ab><stamp>dedi terram</stamp></ab></div>",
        "<castList><castItem>A</castItem></castList><sp><speaker>A</speaker>dedi terram</sp>",
        "<l>dedi<stage>aside</stage>terram</l>",
        "<p><w>\n <choice><expan>ded</expan><abbr>d</abbr></choice>\n i</w> <w>terram</w></p>",
        "<p>dedi <w>\n<seg>ter</seg>\n<lb/>\n<seg>ram</seg>\n</w></p>",
        "<p>dedi <w part='I'>ter</w>\n<lb/><w part='F'>ram</w></p>",
        "<p><persName><w>dedi</w></persName><w>terram</w></p>",
        "<p><persName><forename>dedi</forename><surname>terram</surname></persName></p>",
        "<p>dedi <placeName>terra</placeName>m</p>",
        "<p>dedi <anchor>terram</anchor></p>",
        "<p>dedi <choice><abbr>terram</abbr><expan/></choice></p>",
        "<p>dedi <choice><orig>terram</orig><reg> </reg></choice></p>",
        "<p>dedi <abbr>terram</abbr><expan/></p>",
        "<p>dedi <choice><sic>dedi</sic><corr/></choice> terram</p>",
        "<p><w>dedi</w><foreign>terram</foreign></p>",
        "<p><w>dedi</w><choice><abbr>t</abbr><expan>terram</expan></choice></p>",
        "<p><seg type='letterhead'>dedi</seg>terram</p>",
        "<p><seg>dedi</seg><seg><seg type='syllable'>ter</seg><seg type='syll'>ram</seg></seg></p>",
        "<p>dedi ter-</p><pb/><p>ram</p>",
        "<p>dedi ter-\n   ram</p>",
        "<p>dedi<c rendition='#dots'/>terram</p>",
        "<p>dedi <delSpan spanTo='#e'/>a</p><p>b <hi>c</hi><lb xml:id='e'/>terram</p>",
        "<p>dedi <delSpan spanTo='#nowhere'/>terram</p>",
        "<p>dedi<formula>x^2</formula>terram<fs><f><string>noun</string></f></fs></p>",
        "<p>dedi <m:math xmlns:m='urn:m'><m:mi>x</m:mi></m:math> terram</p>",
        "<u>dedi<vocal><desc>coughs</desc></vocal>terram</u>",
        "<p>dedi<index><term>gifts</term></index> <index>terram</index></p>",
        "<p>dedi <placeName>terram<location><geo>1 2</geo></location></placeName></p>",
        "<div type='edition' subtype='a'>dedi</div><div type='edition' subtype='b'>terram</div>"
        "<div type='edition' subtype='simple-lemmatized'>do terra</div>",
        "<p>dedi ter<pc>-</pc>\n<pb/>\n<fw>12</fw>\n<lb break='no'/>ram</p>",
        "<p>dedi ter=<lb/>ram</p>",
        "<p>dedi ter<lb rend='hyphen'/>ram</p>",
        "<l>dedi ter¬</l><l>ram</l>",
        "<p>dedi ter<g ref='char:EOLhyphen'/>ram</p>",
        "<p>dedi<hi rend='sup'>12</hi> terra<hi rend='sup'>m</hi></p>",
        "<p>dedi <abbr>t</abbr><expan>terram</expan></p>",
        "<p>dedi <abbr>tra.<expan>terram</expan></abbr></p>",
        "<p>dedi <expan>terram<abbr>tra.</abbr></expan></p>",
        "<p>dedi <abbr>t<expan>er</expan>ram</abbr></p>",
        "<p>dedi <expan><abbr>t</abbr>erram</expan></p>",
        "<p><abbr expan='dedi'>d </abbr>terram</p>",
        "<p>dedi<choice><orig> terrã</orig><reg>terram</reg></choice></p>",
        "<p>dedi <choice><orig>ter </orig><reg>ter</reg></choice>ram</p>",
        "<p><choice><orig>dedy<lb/></orig><reg>dedi</reg></choice>terram</p>",
        "<p><choice><abbr>d.</abbr><expan>dedi</expan></choice><abbr expan='terram'>t.</abbr></p>",
        "<p>dedi <orig reg='terram'>terrã</orig></p>",
        "<p>dedi <app loc='1'><lem>terram</lem><rdg>turrim</rdg></app></p>",
        "<l>dedi terram <app loc='1'><lem>Dedi</lem><rdg>do</rdg></app></l>",
    ],
)
def test_only_the_documents_own_words(read, body):
    assert read(tei(body, front="<p>Abstract</p>")).texts == ["dedi terram"]


def test_a_dash_at_the_end_of_a_line_joins_nothing(read):
    assert read(tei("<p>dedi -<lb/>terram</p>")).texts == ["dedi - terram"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Vor-\nund Mit-<lb/>und Nachwelt", "Vor- und Mit- und Nachwelt"),
        ("<l>and so-</l><l>The end</l>", "and so- The end"),
        ("vixit an<g ref='#interpunct'>·</g>nos decem", "vixit annos decem"),
        ("Dis<g ref='#leaf'/>Manibus vixit annos decem", "Dis Manibus vixit annos decem"),
        ("vixit<g ref='#leaf'>❦</g>annos<g ref='#leaf'/>decem", "vixit ❦ annos decem"),
        ("de <g ref='#leaf'>❦</g>\n<lb break='no'/>cem", "decem"),
    ],
)
def test_hyphens_and_signs_that_may_divide_words(read, body, text):
    assert read(tei(body)).texts == [text]


def test_a_sign_stands_for_the_letter_that_the_header_gives(read):
    header = "<encodingDesc><charDecl><glyph xml:id='r'><mapping>r</mapping></glyph></charDecl>"
    assert read(tei("<p>ter<g ref='#r'/>am</p>", header + "</encodingDesc>")).texts == ["terram"]


def test_cei_footnote_letters_are_told_from_letters_above_the_line(read):
    tenor = "Otto<sup>a</sup> zu<sup>o</sup> dem<sup>b</sup> bru<sup>e</sup>der<sup>c)</sup>"
    assert read(cei(1, "", tenor)).texts == ["Otto zuo dem brueder"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<w>dedi</w><hi>xii</hi><w>solidos</w>", "dedi xii solidos"),
        ("<supplied>An</supplied><w>ton</w><supplied>ius</supplied>", "[An]ton[ius]"),
        ("ex<placeName>Roma</placeName> d<name>Artois</name>", "ex Roma dArtois"),
        ("a <delSpan to='e'/>b <anchor id='e'/>c", "a c"),
        ("a <delSpan spanTo='#e'/>b <note><anchor xml:id='e'/></note>c", "a c"),
        (
            "a <delSpan spanTo='#e'/>b <delSpan spanTo='#f'/>c <pb xml:id='f'/>d <pb xml:id='e'/>e",
            "a e",
        ),
        ("<anchor xml:id='e'/>a <delSpan spanTo='#e'/>b", "a b"),
        (
            "a <mod type='del'>b</mod> <hi rend='strikethrough'>c</hi> <add type='gloss'>d</add>",
            "a",
        ),
        ("<choice><orig>a</orig><reg cert='low'>b</reg><reg cert='0.9'>c</reg></choice>", "c"),
        ("<choice><abbr>a</abbr><choice><expan>b</expan><expan>c</expan></choice></choice>", "b"),
        ("<app><rdgGrp><rdgGrp><lem>a</lem></rdgGrp><rdg>b</rdg></rdgGrp></app>", "a"),
        ("<orig>vt</orig><reg>ut</reg>", "ut"),
        ("ter<metamark>-</metamark><lb/>ram <metamark>hic</metamark>", "terram"),
        ("<cit><quote>a</quote><ref>Mt 1</ref></cit>", "a"),
        ("<ruby><rb>a</rb><rp>(</rp><rt>b</rt><rp>)</rp></ruby>", "a"),
        (
            "<seg type='letterhead'><seg rend='left'>Presse</seg><seg rend='right'>wien</seg></seg>"
            "<seg type='letterhead'>telephon</seg>",
            "Presse wien telephon",
        ),
    ],
)
def test_markup_of_transcription(read, body, text):
    assert read(tei(f"<p>{body}</p>")).texts == [text]


def test_words_are_counted_by_their_markup(read):
    body = (
        "<div type='edition'><p>dedi <hi>ter<hi>ram</hi> meam</hi><note>Died in 1301</note></p>"
        "</div><div type='translation'><p>I gave</p></div>"
    )
    corpus = read(tei(body, "<origin><origDate>1245</origDate></origin>"))
    assert corpus.date_sources == ["origin/origDate"]
    assert corpus.kept_markup == [{"div[@type='edition']": 3, "p": 3, "hi": 2}]
    assert corpus.left_out_markup == [
        {"note": 3, "div[@type='translation']": 2, "teiHeader": 1, "back": 1}
    ]
