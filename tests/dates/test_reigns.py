import pytest

from kalends import parse_date


@pytest.mark.parametrize(
    ("written", "years"),
    [
        ("1 Henry IV", (1399, 1400)),
        ("2 Edw. III", (1328, 1329)),
        ("2 Edw.3", (1328, 1329)),
        ("12 March, 2 Edward III", (1328, 1329)),
        ("2-4 Edw. III", (1328, 1331)),
        ("51 Edw. III", (1377, 1377)),
        ("17 John", (1215, 1216)),
        ("5 Eliz.", (1562, 1563)),
        ("3 Jas. I", (1605, 1606)),
        ("1 Mary", (1553, 1554)),
        ("temp. Hen. III", (1216, 1272)),
        ("before 2 Ric. II", (None, 1379)),
        ("12 Mar. 1245", (1245, 1245)),
    ],
)
def test_english_regnal_years(written, years):
    assert parse_date(written, reigns="english") == years


@pytest.mark.parametrize("written", ["52 Edw. III", "0 John", "2 Edward", "2 Henry IX"])
def test_impossible_regnal_years(written):
    with pytest.raises(ValueError, match="Cannot read"):
        parse_date(written, reigns="english")


def test_regnal_years_ask_for_a_table():
    with pytest.raises(ValueError, match="reigns option"):
        parse_date("1 Henry IV")
    with pytest.raises(ValueError, match="Unknown reigns"):
        parse_date("1245", reigns="martian")


def test_own_table_of_reigns():
    reigns = {"Louis IX": ("1226-11-08", "1270-08-25"), "Pépin": ("751-11-01", "768-09-24")}
    assert parse_date("3 Louis IX", reigns=reigns) == (1228, 1229)
    assert parse_date("2 Pepin", reigns=reigns) == (752, 753)
    with pytest.raises(ValueError, match="YYYY-MM-DD"):
        parse_date("1245", reigns={"Louis IX": (1226, 1270)})
