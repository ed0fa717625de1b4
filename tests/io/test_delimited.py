import pytest
from corpus_files import ROWS, as_csv, assert_clean


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
def test_separators_encodings_titles_and_empty_rows(read, separator, encoding):
    rows = [["Charters, by date"], ["Date", "2020"], [], *ROWS[:2], [""] * 4, *ROWS[2:], []]
    assert_clean(read(as_csv(rows, separator).encode(encoding)))


def test_unquoted_tsv_keeps_its_quotes(read):
    corpus = read('id\ttext\n1\t"Sciant" omnes\n2\t"Notum\n', "corpus.tsv")
    assert corpus.texts == ['"Sciant" omnes', '"Notum']


@pytest.mark.parametrize("separator", ",\t")
def test_a_table_may_be_named_txt(read, separator):
    assert_clean(read(as_csv([["A title"], *ROWS], separator).encode("utf-16"), "a.txt"))
    assert read("text\na\nb\n", "a.txt").texts == ["a", "b"]
    with pytest.raises(ValueError, match="choose among 'Wortlaut', 'Zeit'"):
        read("Wortlaut\tZeit\na\t1245\n", "a.txt")
