from kalends._dates.column import parse_column


def test_other_rows_decide_between_a_month_and_a_range():
    assert parse_column(["1201-12", "1245-03"], None)[0] == (1201, 1201)
    assert parse_column(["1201-12", "1245-03-12"], None)[0] == (1201, 1201)
    assert parse_column(["1201-12", "1298-02", "1230-40"], None)[:2] == [(1201, 1212), (1298, 1302)]
    for others in (["1250"], ["1230-40", "1245-03"]):
        assert "may be month 12" in str(parse_column(["1201-12", *others], None)[0])


def test_zero_is_a_date_only_among_negative_years():
    assert parse_column([0, -25, 25], None)[0] == (-1, 1)
    assert isinstance(parse_column([0, 1245], None)[0], ValueError)
