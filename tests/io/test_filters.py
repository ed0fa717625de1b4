import pytest

from kalends import read_corpus


@pytest.fixture
def path(tmp_path):
    (tmp_path / "acts.csv").write_text(
        "id;date;height;text\n"
        "a;1190;9,5;una\n"
        "b;1195-1205;10;duo\n"
        "c;3 May 1200;100;tres\n"
        "d;after 1250;;quattuor\n"
        "e;44 BC;-2;quinque\n"
        "f;;0;sex\n"
    )
    return tmp_path / "acts.csv"


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("height<10", "aef"),
        ("height >= 10", "bc"),
        (["height>0", "height<=10"], "ab"),
        ("date<1200", "ae"),
        ("date<=1200", "ace"),
        ("date>1194", "bcd"),
        ("date>=1200-05-03", "cd"),
        ("date>1200-05-03", "d"),
        ("date<1 BC", "e"),
    ],
)
def test_all_of_a_cell_must_meet_the_bound(path, where, ids):
    assert read_corpus(path, where=where).ids == list(ids)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("height<tall", "a number or a date"),
        ("height=<3", "takes column=value"),
        ("height>500", "No document"),
    ],
)
def test_a_faulty_comparison_is_refused(path, where, message):
    with pytest.raises(ValueError, match=message):
        read_corpus(path, where=where)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("language=la", ["1", "3"]),
        (["language = la", "type != forgery"], ["1"]),
        (["id=1", "id=3"], ["1", "3"]),
        ("type!=", ["1", "3"]),
        ({"date": [1245, 1300], "Type": "sale"}, ["3"]),
    ],
)
def test_rows_are_filtered_with_their_problems(table, where, ids):
    corpus = read_corpus(table, where=where)
    assert corpus.ids == ids
    assert not corpus.problems


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("language=de", "'la', 'fr'"),
        ("tongue=la", "no column 'tongue'"),
        ("date", "in quotes"),
        ("date=>1200", "column=value"),
        ("date>=soon", "a number or a date"),
        ({"language": []}, "no value"),
    ],
)
def test_mistaken_conditions(table, where, message):
    with pytest.raises(ValueError, match=message):
        read_corpus(table, where=where)
