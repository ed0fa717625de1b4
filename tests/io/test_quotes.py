import pytest
from corpus_files import as_csv

STRAY_QUOTES = [
    ["id", "text", "date"],
    ["1", '"Sciant presentes', "1230"],
    ["2", "omnibus", "c. 1240"],
    ["3", 'fidelibus salutem"', "1250"],
    ["4", "ego", "1260"],
]


@pytest.mark.parametrize("title", ["", "Charters\n\n"])
def test_stray_quotes_in_tsv_are_characters(read, title):
    corpus = read(title + "".join("\t".join(row) + "\n" for row in STRAY_QUOTES), "a.tsv")
    assert corpus.texts == [row[1] for row in STRAY_QUOTES[1:]]
    assert corpus.years.tolist() == [[1230, 1230], [1230, 1250], [1250, 1250], [1260, 1260]]


def test_tsv_may_mix_quoted_cells_and_stray_quotes(read):
    corpus = read('"text"\tplace\tdate\n"a ""b"""\tYork\t1230\n"c\tEly"\t1240\n', "a.tsv")
    assert (corpus.texts, corpus.years[:, 0].tolist()) == (['a "b"', '"c'], [1230, 1240])


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2), (2, 1), (0, 2, 1), (1, 0, 2)])
def test_stray_quotes_in_csv_take_no_rows(read, separator, order):
    with pytest.raises(ValueError, match="row 2 has a double quote that takes the rows below"):
        read("".join(separator.join(row[n] for n in order) + "\n" for row in STRAY_QUOTES))


@pytest.mark.parametrize(
    "content",
    [
        'id\ttext\tdate\tnote\n1\t"a\t1230\n2\tb\t1240\tcopy\n3\tc"\t1250\n',
        'author,text\nJay,"a\nMadison,b"\nMadison,c\n',
        'id,text,date\n1,"a,1230\n2,b",1240\n',
        'id, text, date\n1, "a, 1230\n2, b", 1240\n',
    ],
    ids=["rows of several lengths", "no numbers", "two rows", "spaces"],
)
def test_further_stray_quotes(read, content):
    with pytest.raises(ValueError, match="takes the rows below"):
        read(content)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("header", [["id", "text"], ["text", "date"], ["id", "text", "date"]])
@pytest.mark.parametrize(
    "text",
    [
        "Tyger, tyger, burning bright,\nIn the forests, of the night;\nWhat, hand; or eye",
        "Paid 1,230 marks\nand 1,000 more",
        "one,6\nanother,7 and a third,8 had",
        "in which 1,138\ndied at\n33,000mph",
        "They were 5,000\n12,500 men, and 1,250,000 marks",
        "London, 3 May, 1845\nDear Sir,\nI thank you",
        "London, 3 May, 1845\nDear Sir",
        "1, in nomine\n2, domini\n3, amen",
        "a\n\tindented\n\tindented again",
        "a\n\tindented",
    ],
)
def test_a_quoted_text_may_have_lines_and_separators(read, separator, header, text):
    rows = [{"id": n, "text": text, "date": 1245} for n in (1, 2)]
    content = as_csv([header, *([row[name] for name in header] for row in rows)], separator)
    assert read(content).texts == [text, text]
