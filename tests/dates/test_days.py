"""Dates that are finer than a year."""

import datetime

import numpy as np
import polars as pl
import pytest

import kalends
from kalends._base.day_fractions import as_days, as_decimal_years
from kalends._base.year_arrays import as_ranges, decimal_year
from kalends._dates.column import parse_column
from kalends._dates.days import parse_days
from kalends._dates.words import _MONTHS, MONTH_NUMBERS


def days_of(*cells):
    found = parse_days(cells, parse_column(cells, None))
    return ["/".join(str(day or "") for day in days) for days in found]


def shown(corpus):
    return ["/".join(days).replace("NaT", "") for days in corpus.days.astype(str)]


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-03-05", "2024/3/5", "20240305", 20240305, "2024-03-05T23:10:00+01:00", "5.3.2024"],
        *["5 March 2024", "March 5th, 2024", "Tuesday, 5 March 2024", "5. März 2024", "5-Mar-2024"],
        *[
            "5 de marzo de 2024",
            "2024 March 5",
            "2024年3月5日",
            "[5 March 2024?]",
            "2024-03-05 10:00",
        ],
        *[datetime.date(2024, 3, 5), datetime.datetime(2024, 3, 5, 9), np.datetime64("2024-03-05")],
    ],
)
def test_a_day(cell):
    assert days_of(cell) == ["2024-03-05/2024-03-05"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("February 2024", "2024-02-01/2024-02-29"),
        ("2024-02", "2024-02-01/2024-02-29"),
        ("02/2024", "2024-02-01/2024-02-29"),
        ("2024-02-XX", "2024-02-01/2024-02-29"),
        ("2024-03-05/2025-01-02", "2024-03-05/2025-01-02"),
        ("3-5 March 2024", "2024-03-03/2024-03-05"),
        ("March-April 2024", "2024-03-01/2024-04-30"),
        ("3 March 2023 to 5 April 2024", "2023-03-03/2024-04-05"),
        ("after 5 March 2024", "2024-03-05/"),
        ("before March 2024", "/2024-03-31"),
        ("2024-03-05/..", "2024-03-05/"),
        ("01/02/2024", "2024-01-02/2024-02-01"),
        *[(cell, "/") for cell in ["2024", "2020-2024", "Easter 2024", "c. 2024", "2024-21", None]],
        *[(cell, "/") for cell in ["29 February 1300", "nonsense", "15 March 44 BC", 2024.12]],
    ],
)
def test_months_ranges_and_whole_years(cell, expected):
    assert days_of(cell) == [expected]


def test_the_column_settles_which_figure_is_the_day():
    assert days_of("01/02/2024", "13/02/2024")[0] == "2024-02-01/2024-02-01"
    assert days_of("01/02/2024", "02/13/2024")[0] == "2024-01-02/2024-01-02"
    assert days_of("01/02/2024", "02/13/2024", "13/02/2024")[0] == "2024-01-02/2024-02-01"


def test_every_month_has_its_number():
    numbers = [MONTH_NUMBERS[month] for month in _MONTHS.split()]
    assert numbers[:24] == 2 * list(range(1, 13))


def test_days_and_decimal_years_go_both_ways():
    days = np.arange("1899-12-25", "1905-01-05", dtype="datetime64[D]")
    years = as_decimal_years(days)
    assert years.tolist() == list(map(decimal_year, days.tolist()))
    assert (as_days(years) == days).all()


def read(tmp_path, heading, *rows):
    (tmp_path / "a.csv").write_text("\n".join([f"text,{heading}", *(f"a b,{x}" for x in rows)]))
    return kalends.read_corpus(tmp_path / "a.csv")


def test_a_short_corpus_has_days_and_keeps_its_years(tmp_path):
    corpus = read(tmp_path, "date", "2021-07-02", "2022", "", "after 2022-05-01")
    assert corpus.years[:2].tolist() == [[2021, 2021], [2022, 2022]]
    assert corpus.by_day
    assert as_days(corpus.dates()).astype(str).tolist() == [
        ["2021-07-02", "2021-07-02"],
        ["2022-01-01", "2022-12-31"],
        ["NaT", "NaT"],
        ["2022-05-01", "NaT"],
    ]
    assert shown(corpus.select([3]).join(corpus))[:2] == ["2022-05-01/", "2021-07-02/2021-07-02"]
    assert shown(kalends.Corpus("a", ["a"], [datetime.date(2021, 7, 2)])) == shown(corpus)[:1]


@pytest.mark.parametrize(
    ("heading", "rows"),
    [
        ("date", ["1201-07-02", "1299-03-04"]),
        ("date", ["2021-01-01", "2022-01-01"]),
        ("earliest,latest", ["2021-01-01,2021-12-31", "2022-01-01,2023-12-31"]),
    ],
)
def test_a_long_corpus_or_one_of_padded_years_is_dated_by_the_year(tmp_path, heading, rows):
    corpus = read(tmp_path, heading, *rows)
    assert not corpus.by_day
    assert (corpus.dates() == corpus.years).all()


def test_a_full_date_refines_columns_of_years(tmp_path):
    corpus = read(tmp_path, "earliest,latest,date", "2021,2021,2021-07-02", "2020,2021,2021-07-02")
    assert shown(corpus) == ["2021-07-02/2021-07-02", "/"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<origDate when="1916-07-02"/>', "1916-07-02/1916-07-02"),
        ('<origDate notBefore="1916-07" notAfter="1916-09-03"/>', "1916-07-01/1916-09-03"),
        ('<origDate notBefore="1916-07-02"/>', "1916-07-02/"),
        ("<origDate>2 July 1916</origDate>", "1916-07-02/1916-07-02"),
        ('<origDate when="1916-07-02"/><origDate when="1916-08-01"/>', "1916-07-02/1916-08-01"),
        ('<origDate when="1916-07-02" precision="circa"/>', "1916-07-02/1916-07-02"),
    ],
)
def test_days_in_xml(tmp_path, markup, expected):
    header = f"<teiHeader><origin>{markup}</origin></teiHeader>"
    (tmp_path / "a.xml").write_text(f"<TEI>{header}<text><body><p>Dear sir</p></body></text></TEI>")
    assert shown(kalends.read_corpus(tmp_path / "a.xml")) == [expected]


def test_days_and_months_in_parquet(tmp_path):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    for column, expected in [
        (pandas.to_datetime(["2024-02-03"]), "2024-02-03/2024-02-03"),
        (pandas.PeriodIndex(["2024-02"], freq="M"), "2024-02-01/2024-02-29"),
    ]:
        pandas.DataFrame({"text": ["a"], "date": column}).to_parquet(tmp_path / "a.parquet")
        assert shown(kalends.read_corpus(tmp_path / "a.parquet")) == [expected]


def test_a_polars_time_keeps_the_day_of_its_zone():
    times = pl.Series([datetime.datetime(2020, 1, 1, 0, 30)]).dt.replace_time_zone("Europe/Berlin")
    assert as_ranges(times, "years").tolist() == [[2020, 2020]]
