import numpy as np
import pytest

from kalends import Corpus, read_corpus
from kalends._io.reading import read_frame

NAN = np.nan


def test_ids_and_texts_are_enough():
    corpus = Corpus(ids=[1, "b"], texts=["dedi", "terram"])
    assert (corpus.ids, corpus.name) == (["1", "b"], "The corpus")
    assert corpus.undated.all()
    assert (corpus.date_sources, corpus.markup_totals()) == ([None, None], [])
    assert len(Corpus([], [])) == 0


@pytest.mark.parametrize(
    ("years", "expected"),
    [
        ([1245, None], [[1245, 1245], [NAN, NAN]]),
        ([(1230, 1240), (None, 1250)], [[1230, 1240], [NAN, 1250]]),
    ],
)
def test_years_are_single_or_ranges(years, expected):
    np.testing.assert_equal(Corpus("ab", ["x", "y"], years).years, expected)


@pytest.mark.parametrize(
    "more", [{"years": [1245]}, {"columns": {"place": ["York"]}}, {"date_sources": ["date"]}]
)
def test_lengths_have_to_agree(more):
    with pytest.raises(ValueError, match="There are 2 texts"):
        Corpus(["a", "b"], ["x", "y"], **more)


def test_sources_and_markup_survive_select_and_join():
    edition = Corpus(
        ["a", "b"],
        ["x", "y z"],
        date_sources=["origin/origDate", None],
        kept_markup=[{"p": 1}, {"p": 2, "hi": 1}],
        left_out_markup=[{"note": 7}, {}],
    )
    assert edition.markup_totals() == [("p", True, 3, 2), ("hi", True, 1, 1), ("note", False, 7, 1)]
    both = Corpus(["c"], ["w"]).join(edition.select([0]))
    assert both.date_sources == [None, "origin/origDate"]
    assert both.markup_totals() == [("p", True, 1, 1), ("note", False, 7, 1)]


def test_each_date_names_its_column(tmp_path):
    rows = "text,Year,Earliest,Latest\na,1235,1230,1240\nb,1250,,\nc,,,1260\nd,,,\n"
    (tmp_path / "a.csv").write_text(rows)
    corpus = read_corpus(tmp_path / "a.csv")
    assert corpus.date_sources == ["Earliest and Latest", "Year", "Latest", None]
    assert corpus.name == "a.csv"


def test_to_a_frame_and_back():
    pytest.importorskip("pandas")
    columns = {"place": ["York", None], "Text": ["p", "q"]}
    corpus = Corpus(["a", "b"], ["x", "y"], [(1230, 1240), (None, 1250)], columns=columns)
    frame = corpus.to_frame()
    assert list(frame.columns) == ["id", "text", "earliest", "latest", "place", "Text_2"]
    back = read_frame(frame.drop(columns="Text_2"))
    assert (back.ids, back.texts) == (corpus.ids, corpus.texts)
    assert back.labels("place") == ["York", None]
    np.testing.assert_equal(back.years, corpus.years)


def test_a_frame_is_read_like_a_file():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"Text": ["x", None, "z"], "Date": ["c. 1250", pd.NA, "soon"]})
    corpus = read_frame(frame)
    assert (corpus.ids, corpus.texts) == (["1", "2", "3"], ["x", "", "z"])
    np.testing.assert_equal(corpus.years, [[1240, 1260], [NAN, NAN], [NAN, NAN]])
    assert [(problem.kind, problem.place) for problem in corpus.problems] == [
        ("date", "row 2"),
        ("text", "row 1"),
    ]
    assert read_frame(frame.set_axis(["a", "b", "c"])).ids == ["a", "b", "c"]
    assert len(read_frame(frame.iloc[:0])) == 0
    with pytest.raises(ValueError, match="The data frame has no column"):
        read_frame(frame[["Date"]])


def test_columns_as_labels_and_as_covariates():
    columns = {"Hand": ["A", "?", " Disputed", "B"], "Size": ["1,5", "n/a", "2", None]}
    corpus = Corpus(range(4), ["text"] * 4, columns=columns)
    assert corpus.label_column("hand", "disputed") == (["A", None, None, "B"], None)
    assert corpus.label_column("size", kind="numbers") == ([1.5, None, 2, None], 0.001)
    assert corpus.covariates(["hand", "size"]) == {
        "hand": ["A", None, "Disputed", "B"],
        "size": [1.5, None, 2, None],
    }
    with pytest.raises(ValueError, match="should hold numbers"):
        corpus.label_column("hand", kind="numbers")
    with pytest.raises(ValueError, match="no column 'scribe'"):
        corpus.covariates("scribe")
