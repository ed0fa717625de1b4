"""Tables of persons with their years. The names and texts are made up."""

import numpy as np
import pytest

from kalends import LimitsTable

nan = np.nan
TABLE = LimitsTable(
    {
        "Hugo abbas": "1049-1109",
        "Willelmus comes; Guillaume le comte": (1080, 1120),
        "Paulus": "after 1100",
        "Henricus rex": "1100-1135",
        "Henricus rex iunior": "1170-1183",
        "Ἱέρων": "270-215 BC",
    }
)


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("tempore Hugonis abbatis", [1049, 1109]),
        ("coram abbate Ugone", [1049, 1109]),
        ("Hugo, Dei gratia abbas", [1049, 1109]),
        ("Hugone abbate et Guillelmo comite", [1080, 1109]),
        ("devant Guillaume le comte", [1080, 1120]),
        ("teste Paulo", [1100, nan]),
        ("βασιλέος Ἱέρωνος", [-270, -215]),
        ("Henrico rege iuniore", [1170, 1183]),
        ("quondam Hugo abbas", [1049, nan]),
        ("Hugo abbas et Henricus rex iunior", [1049, 1183]),
        ("Hugon[is] abbatis", [1049, 1109]),
        ("[Hugonis] abbatis", [nan, nan]),
        ("Petrus abbas Hugo prior", [nan, nan]),
        ("teste Paula", [nan, nan]),
        ("", [nan, nan]),
    ],
)
def test_a_text_keeps_to_the_years_of_those_whom_it_names(text, limits):
    np.testing.assert_array_equal(TABLE.limits([text]), [limits])


def test_a_restored_name_is_cited_but_used_only_if_asked_for():
    text = "sub [Hugone] abbate"
    ((unused,),), ((used,),) = TABLE.cite([text]), TABLE.cite([text], restored=True)
    assert (unused.used, used.used) == (False, True)
    assert text[used.start : used.end].endswith("Hugone] abbate")
    assert TABLE.limits([text], restored=True).tolist() == [[1049, 1109]]


@pytest.mark.parametrize(
    "content",
    ["Abbot,In office\nOdo,927-942\n", "Name,First attested,Last attested\nOdo,927,942\n"],
)
def test_the_usual_headings_of_a_list_of_office_holders_are_known(tmp_path, content):
    (path := tmp_path / "holders.csv").write_text(content)
    assert LimitsTable(path).limits(["Odoni"]).tolist() == [[927, 942]]


def test_namesakes_are_told_apart_by_the_other_names(tmp_path):
    path = tmp_path / "holders.csv"
    path.write_text("person,tenure\nOdo (I),927-942\nOdo (II),1100-1110\nRainaldus,1105-1130\n")
    table = LimitsTable(path)
    assert table.limits(["Odoni", "Odoni et Rainaldo"]).tolist() == [[927, 1110], [1105, 1110]]
    assert str(table.cite(["Rainaldo"])[0][0]) == "Rainaldus, 1105 to 1130 (holders.csv, row 4)"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,office\nOdo,abbot\n", "needs a column of names and one or two of years"),
        ("name,date\nOdo,soon\n", "row 2.*soon"),
        ("name,from,to\nOdo,942,927\n", "row 2.*backwards"),
        ("name,date\nOdo,927\n,930\n", "row 3 has years but no name"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, content, message):
    (tmp_path / "holders.csv").write_text(content)
    with pytest.raises(ValueError, match=message):
        LimitsTable(tmp_path / "holders.csv")
