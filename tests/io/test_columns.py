import numpy as np
import pytest
from corpus_files import NAN


def test_options_name_columns(read):
    content = "Title\nKey;Words;Issued;Year\nk;a;1245;1999\n"
    corpus = read(content, text="words", id="KEY", date="issued")
    assert (corpus.ids, corpus.texts, corpus.years.tolist()) == (["k"], ["a"], [[1245, 1245]])
    with pytest.raises(ValueError, match="no column 'author'; it has 'Key', 'Issued', 'Year'"):
        corpus.labels("author")


@pytest.mark.parametrize("pair", ["Earliest,Latest", "year_min,year_max", "notBefore,Not After"])
def test_a_pair_comes_before_a_single_date(read, pair):
    corpus = read(f"text,year,{pair}\na,1235,1230,1240\nb,1250,,\nc,,,1260\nd,,-44,s. i\n")
    np.testing.assert_equal(corpus.years, [[1230, 1240], [1250, 1250], [NAN, 1260], [-44, 100]])
    assert corpus.undated.tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    "content",
    [
        "text,year,dating\na,,1230x1240",
        "text,earliest,latest,date_label\na,,,1230x1240",
        "text,earliest,latest,year,date_label\na,,,,1230x1240",
        "text,earliest,latest,date\na,1200,,1230x1240",
        "text,earliest,latest,data\na,1230,1240,x",
    ],
)
def test_a_date_in_a_further_column_is_not_undated(read, content):
    assert read(content).years.tolist() == [[1230, 1240]]


def test_a_lone_limit_beside_a_date_column_counts(read):
    years = read("text,date,not_after\na,,1250\nb,1245,1250\n").years
    np.testing.assert_equal(years, [[NAN, 1250], [1245, 1245]])
