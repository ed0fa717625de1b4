import datetime
import json

import numpy as np
import pytest
from corpus_files import NAN, ROWS, assert_clean

from kalends import CorpusWarning, read_corpus


def test_parquet(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {name: cells for name, *cells in zip(*ROWS, strict=True)}
    parquet.write_table(arrow.table(columns), tmp_path / "corpus.parquet")
    assert_clean(read_corpus(tmp_path / "corpus.parquet"))


@pytest.mark.parametrize(
    ("index", "name", "ids"),
    [
        (range(101, 103), None, ["101", "102"]),
        (range(2), "id", ["0", "1"]),
        (["a", "b"], None, ["a", "b"]),
        ([7, 3], "charter", ["7", "3"]),
        (range(2), None, ["1", "2"]),
        (range(1200, 1202), "year", ["1", "2"]),
    ],
)
def test_the_index_of_a_data_frame_in_parquet(tmp_path, index, name, ids):
    pd = pytest.importorskip("pandas")
    pd.DataFrame({"text": ["a", "b"]}, pd.Index(index, name=name)).to_parquet(
        tmp_path / "a.parquet"
    )
    corpus = read_corpus(tmp_path / "a.parquet")
    assert (corpus.ids, corpus.dated.all()) == (ids, name == "year")


@pytest.fixture
def read_parquet(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def write_and_read(dates, kind=None, metadata=None, **options):
        column = arrow.array(dates, kind)
        fields = [("text", arrow.string()), arrow.field("date", column.type, metadata=metadata)]
        table = arrow.table([["a"] * len(column), column], arrow.schema(fields))
        parquet.write_table(table, tmp_path / "a.parquet", **options)
        return read_corpus(tmp_path / "a.parquet").years[:, 0]

    return write_and_read


@pytest.mark.parametrize("unit", ["D", "s", "us"])
def test_parquet_dates_of_any_age(read_parquet, unit):
    days = np.array(["-0043-03-15", "0000-01-01", "1245-03-12", "NaT"], f"datetime64[{unit}]")
    np.testing.assert_equal(read_parquet(days), [-44, -1, 1245, NAN])


def test_parquet_int96_times_do_not_wrap_round(read_parquet):
    days = np.array(["1245-03-12", "1500-01-01"], "datetime64[us]")
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    assert read_parquet(days, **options).tolist() == [1245, 1500]


def test_parquet_times_keep_their_zone(read_parquet):
    new_year = datetime.datetime.fromisoformat("1950-01-01T00:00+01:00")
    assert read_parquet([new_year]).tolist() == [1950]


def period_metadata(frequency):
    return {
        "ARROW:extension:name": "pandas.period",
        "ARROW:extension:metadata": json.dumps({"freq": frequency}),
    }


@pytest.mark.parametrize(
    ("frequency", "count"), [("Y-DEC", -725), ("Q-DEC", -2897), ("M", -8689), ("D", -264_700)]
)
def test_parquet_periods(read_parquet, frequency, count):
    years = read_parquet([count, None], metadata=period_metadata(frequency))
    np.testing.assert_equal(years, [1245, NAN])


def test_other_parquet_periods_are_reported(read_parquet):
    with pytest.warns(CorpusWarning, match="period -725 of frequency W-SUN"):
        read_parquet([-725], metadata=period_metadata("W-SUN"))


def test_periods_that_pandas_wrote(tmp_path):
    pandas, _ = pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    periods = pandas.PeriodIndex(["1245", "1300"], freq="Y")
    pandas.DataFrame({"text": ["a", "b"], "date": periods}).to_parquet(tmp_path / "a.parquet")
    assert read_corpus(tmp_path / "a.parquet").years[:, 0].tolist() == [1245, 1300]
