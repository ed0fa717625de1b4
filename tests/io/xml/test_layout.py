import pytest

from kalends import read_corpus


def reading(text, index=""):
    return f"<TextEquiv {index}><Unicode>{text}</Unicode></TextEquiv>"


def region(*lines, attributes=""):
    inner = "".join(f"<TextLine>{reading(line)}</TextLine>" for line in lines)
    return f"<TextRegion {attributes}>{inner}{reading(' '.join(lines))}</TextRegion>"


def page(content):
    namespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
    created = "<Metadata><Created>2021-03-04T10:00:00</Created></Metadata>"
    return f'<PcGts xmlns="{namespace}">{created}<Page>{content}</Page></PcGts>'


def line(text, custom="", attributes=""):
    return f"<TextLine custom='{custom}' {attributes}>{reading(text)}</TextLine>"


def lines(*given):
    return page(f"<TextRegion>{''.join(given)}</TextRegion>")


def alto(blocks, tags=""):
    return f"<alto><Tags>{tags}</Tags><Layout><Page>{blocks}</Page></Layout></alto>"


def block(words, attributes="", end=""):
    strings = "".join(f"<String CONTENT='{word}'/>" for word in words.split())
    return f"<TextBlock {attributes}><TextLine>{strings}{end}</TextLine></TextBlock>"


@pytest.fixture
def folder(tmp_path):
    def fill(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf8")
        return tmp_path

    return fill


@pytest.mark.parametrize(
    "xml",
    [
        page(region("dedi ter-", "ram")),
        page(f"<TextRegion>{reading('dedi ter¬' + chr(10) + 'ram')}</TextRegion>"),
        page(
            f"<TextRegion><TextLine><Word>{reading('dedi')}</Word><Word>{reading('terram')}</Word>"
            "</TextLine></TextRegion>"
        ),
        page(
            "<TextRegion><TextLine>"
            + reading("dodi torram", "index='2'")
            + reading("dedi terram", "index='1'")
            + "</TextLine></TextRegion>"
        ),
        page(
            "<ReadingOrder><OrderedGroup><RegionRefIndexed index='10' regionRef='b'/>"
            "<RegionRefIndexed index='2' regionRef='a'/></OrderedGroup></ReadingOrder>"
            + region("terram", attributes="id='b'")
            + region("dedi", attributes="id='a'")
        ),
        page(
            region("12", attributes="type='page-number'")
            + region("dedi terram")
            + region("1311", attributes="custom='structure {type:marginalia;}'")
        ),
        lines(line("terram", attributes="index='1'"), line("dedi", attributes="index='0'")),
        lines(line("dedi terram"), line("ter", "structure {type:catch-word;}")),
        page(
            region("terram", attributes="custom='readingOrder {index:10;}'")
            + region("dedi", attributes="custom='readingOrder {index:9;}'")
        ),
        page(
            f"<TableRegion><TableCell row='1' col='0'>{line('terram')}</TableCell>"
            f"<TableCell row='0' col='1'>{line('dedi')}</TableCell></TableRegion>"
        ),
        page(region("dedi terram") + f"<GraphicRegion>{region('Archives')}</GraphicRegion>"),
        page(
            "<ReadingOrder><OrderedGroup><RegionRefIndexed index='0' regionRef='b'/></OrderedGroup>"
            "</ReadingOrder><Relations><Relation type='join'><SourceRegionRef regionRef='a'/>"
            "<TargetRegionRef regionRef='b'/></Relation></Relations>"
            + region("edi terram", attributes="id='b'")
            + region("d", attributes="id='a' type='drop-capital'")
        ),
        lines(
            "<TextLine>"
            + reading("dodi torram", "conf='0.4'")
            + reading("dedi terram", "conf='0.9'")
            + "</TextLine>"
        ),
        lines(
            f"<TextLine><Word>{reading('do')}<TextStyle strikethrough='true'/></Word>"
            f"<Word>{reading('dedi')}</Word>{reading('do dedi')}</TextLine>{line('terram')}"
        ),
        lines(line("dt", r"abbrev {offset:0; length:2; expansion:dedi\u0020terram;}")),
        lines(line("𝔞 dedi terram", "textStyle {offset:0; length:2; strikethrough:true;}")),
        lines(line("dedi terram", "abbrev {offset:99; length:x;} person {offset:0; length:4;}")),
        lines(
            line("dedi t", "abbrev {offset:5; length:1; continued:true; expansion:terram;}"),
            line("rm", "abbrev {offset:0; length:2; continued:true; expansion:terram;}"),
        ),
        alto(
            "<ComposedBlock ID='a'>{}</ComposedBlock><ComposedBlock ID='b' IDNEXT='a'>{}"
            "</ComposedBlock>".format(block("terram", "ID='c'"), block("dedi", "ID='d'"))
        ),
        alto(block("dedi", "ID='a' IDNEXT='b'") + block("terram", "ID='b' IDNEXT='a'")),
        alto(
            block(
                "dedi",
                end="<String CONTENT='x' STYLE='bold strikethrough'/>"
                "<String CONTENT='t.' SUBS_TYPE='Abbreviation' SUBS_CONTENT='terram'/>",
            )
        ),
        alto(block("dedi ter", end="<HYP CONTENT='-'/>") + block("ram")),
        alto(
            f"<TopMargin>{block('12')}</TopMargin><PrintSpace>{block('dedi terram')}</PrintSpace>"
        ),
        alto(
            block("dedi terram", "TAGREFS='a'") + block("Archives", "TAGREFS='b'"),
            "<OtherTag ID='a' LABEL='MainZone'/><OtherTag ID='b' LABEL='StampZone'/>",
        ),
    ],
)
def test_the_running_text_of_a_page(folder, xml):
    corpus = read_corpus(folder({"a.xml": xml}))
    assert corpus.texts == ["dedi terram"]
    assert corpus.undated.all()


def test_a_transcribers_losses_and_corrections_are_in_brackets(folder):
    tags = "supplied {offset:2; length:2;} gap {offset:5; length:0;}"
    xml = lines(line("dedi  teram", tags + " sic {offset:6; length:5; correction:terram;}"))
    assert read_corpus(folder({"a.xml": xml})).texts == ["de[di ---] <terram>"]


def test_a_drop_capital_goes_to_the_line_beside_it(folder):
    def placed(text, left, top):
        corners = f"{left},{top} {left + 40},{top} {left + 40},{top + 20} {left},{top + 20}"
        return f"<TextLine><Coords points='{corners}'/>{reading(text)}</TextLine>"

    text = f"<TextRegion>{placed('amen', 10, 10)}{placed('ciant omnes', 52, 60)}</TextRegion>"
    capital = f"<TextRegion type='drop-capital'>{placed('S', 10, 58)}</TextRegion>"
    assert read_corpus(folder({"a.xml": page(text + capital)})).texts == ["amen Sciant omnes"]


def test_a_word_may_have_only_glyphs(folder):
    word = f"<Word><Glyph>{reading('e')}</Glyph><Glyph>{reading('t')}</Glyph></Word>"
    assert read_corpus(folder({"a.xml": lines(f"<TextLine>{word}</TextLine>")})).texts == ["et"]


def test_a_divided_word_is_spelt_as_the_whole(folder):
    halves = "".join(
        f"<TextLine><String CONTENT='{half}' SUBS_TYPE='HypPart{n}' SUBS_CONTENT='Zucker'/>"
        "</TextLine>"
        for n, half in [(1, "Zuk"), (2, "ker,")]
    )
    xml = alto(f"<TextBlock>{halves}</TextBlock>")
    assert read_corpus(folder({"a.xml": xml})).texts == ["Zucker,"]


def test_a_drop_capital_may_be_a_word(folder):
    xml = page(region("O", attributes="type='drop-capital'") + region("Lord"))
    assert read_corpus(folder({"a.xml": xml})).texts == ["O Lord"]


def test_a_folder_of_pages_is_one_document(folder):
    path = folder(
        {
            "deed/page/2.xml": page(region("dedi ter¬")),
            "deed/page/10.xml": page(region("ram") + region("10", attributes="type='header'")),
            "deed/alto/2.xml": alto(block("dedi ter")),
            "deed/alto/10.xml": alto(block("ram")),
            "deed/mets.xml": "<mets/>",
            "loose.xml": page(region("ego")),
            "metadata.csv": "id,date\ndeed,1245\nloose,1300\n",
        }
    )
    corpus = read_corpus(path)
    assert (corpus.ids, corpus.texts) == (["loose", "deed"], ["ego", "dedi terram"])
    assert corpus.years[:, 0].tolist() == [1300, 1245]
    assert corpus.left_out_markup[1] == {"TextRegion (header)": 1}
    assert len(read_corpus(path, pages="file", metadata=False)) == 5
    assert read_corpus(path / "deed" / "page").ids == ["10", "2"]
    assert read_corpus(path / "deed" / "page", pages="folder").texts == ["dedi terram"]


def test_regions_are_chosen_by_xpath(folder):
    regions = region("a", attributes="id='x'") + region("b", attributes="id='y' type='marginalia'")
    path = folder({"register/1.xml": page(regions)})
    assert read_corpus(path, xpath_text="pc:TextRegion").texts == ["a b"]
    assert read_corpus(path, xpath_text="TextRegion", xpath_drop="*[@id='x']").texts == ["b"]
    corpus = read_corpus(path, xpath_documents="TextRegion")
    assert (corpus.ids, corpus.texts) == (["x", "y"], ["a", "b"])
