import datetime
import zipfile

import pytest
from corpus_files import ROWS, assert_clean

from kalends import CorpusWarning, read_corpus


@pytest.fixture
def workbook():
    workbook = pytest.importorskip("openpyxl").Workbook()
    workbook.active.append(["About these charters"])
    sheet = workbook.create_sheet("Charters")
    for row in [["A title"], [], *ROWS]:
        sheet.append(row)
    return workbook


def test_excel_keeps_zeros_that_are_only_a_format(workbook, tmp_path):
    sheet = workbook["Charters"]
    sheet["A4"], sheet["C5"] = 640214, 1245
    sheet["A4"].number_format = "00000000"
    workbook.save(tmp_path / "corpus.xlsx")
    assert_clean(read_corpus(tmp_path / "corpus.xlsx"))


def test_excel_merged_cells_count_for_each_row(workbook, tmp_path):
    workbook["Charters"].merge_cells("A1:D1")
    workbook["Charters"].merge_cells("D5:D7")
    workbook.save(tmp_path / "corpus.xlsx")
    assert_clean(read_corpus(tmp_path / "corpus.xlsx"))


def test_excel_asks_which_of_two_sheets(workbook, tmp_path):
    workbook.copy_worksheet(workbook["Charters"])
    workbook.save(tmp_path / "corpus.xlsx")
    with pytest.raises(ValueError, match=r"'Charters Copy'.*sheet option"):
        read_corpus(tmp_path / "corpus.xlsx")
    assert_clean(read_corpus(tmp_path / "corpus.xlsx", sheet="charters"))


def test_a_formula_without_a_result_is_not_an_empty_date(workbook, tmp_path):
    workbook["Charters"]["C6"] = "=C5+1"
    workbook.save(tmp_path / "corpus.xlsx")
    with pytest.warns(CorpusWarning, match=r"row 6.*=C5\+1"):
        read_corpus(tmp_path / "corpus.xlsx")


def test_excel_expansion_is_limited(workbook, tmp_path):
    workbook.save(tmp_path / "corpus.xlsx")
    with zipfile.ZipFile(tmp_path / "corpus.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(21_000_000))
    with pytest.raises(ValueError, match="200 times its size"):
        read_corpus(tmp_path / "corpus.xlsx")


def test_a_year_that_excel_made_into_a_day_is_reported(workbook, tmp_path):
    sheet = workbook["Charters"]
    sheet["C5"], sheet["C5"].number_format = 1245, "dd/mm/yyyy"
    workbook.save(tmp_path / "corpus.xlsx")
    with pytest.warns(CorpusWarning, match="row 5: The cell format 'dd/mm/yyyy'"):
        assert read_corpus(tmp_path / "corpus.xlsx").unreadable.tolist() == [False, True, False]
    sheet["C4"] = "12 March 1899"
    workbook.save(tmp_path / "corpus.xlsx")
    assert read_corpus(tmp_path / "corpus.xlsx").years[1, 0] == 1903


@pytest.mark.parametrize(
    ("number", "number_format", "years"),
    [
        (44, '0" BC"', [-44, -44]),
        (44, r"General\ \B\C\E", [-44, -44]),
        (-44, '"AD "0;[Red]0" v. Chr."', [-44, -44]),
        (44, '"AD "0;0" BC"', [44, 44]),
        (1250, '"c. "#', [1240, 1260]),
        (1250, '#,##0" kg"', [1250, 1250]),
    ],
)
def test_words_that_a_cell_format_adds_to_a_year(tmp_path, number, number_format, years):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["text", "date"], ["a", number]):
        book.active.append(row)
    book.active["B2"].number_format = number_format
    book.save(tmp_path / "a.xlsx")
    assert read_corpus(tmp_path / "a.xlsx").years.tolist() == [years]


def save_sheet(path, rows, change):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for row in rows:
        workbook.active.append(row)
    change(workbook.active)
    workbook.save(path / "a.xlsx")
    return path / "a.xlsx"


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(tmp_path, state):
    def hide(sheet):
        sheet.sheet_state = state
        sheet.parent.active = shown = sheet.parent.create_sheet("now")
        for row in [["Wortlaut", "Jahreszahl"], ["new", 1300]]:
            shown.append(row)

    path = save_sheet(tmp_path, [["id", "text", "date"], [1, "old", 1200]], hide)
    with pytest.raises(ValueError, match="choose among 'Wortlaut', 'Jahreszahl'"):
        read_corpus(path)
    assert read_corpus(path, text="Wortlaut", date="Jahreszahl").texts == ["new"]
    assert read_corpus(path, sheet="Sheet").texts == ["old"]


@pytest.mark.parametrize(("cells", "second"), [("B2:C2", [1230, 1240]), ("B2:C3", [1245, 1245])])
def test_cells_merged_across_columns(tmp_path, cells, second):
    rows = [["text", "earliest", "latest"], ["a", 1245], ["b", 1230, 1240]]
    path = save_sheet(tmp_path, rows, lambda sheet: sheet.merge_cells(cells))
    assert read_corpus(path).years.tolist() == [[1245, 1245], second]


def test_a_column_widened_by_merging_is_one_column(tmp_path):
    def widen(sheet):
        sheet.merge_cells("A1:B1")
        sheet.merge_cells("A2:B2")

    rows = [["text", None, "date"], ["a", None, 1245], ["b", None, 1250]]
    corpus = read_corpus(save_sheet(tmp_path, rows, widen))
    assert (corpus.texts, list(corpus.columns)) == (["a", "b"], ["date"])


def format_as_dates(sheet):
    for cell in sheet["B"][1:]:
        cell.number_format = "yyyy-mm-dd"


@pytest.mark.parametrize("dates", [[1245, 1300], [-44, 14], [1850, "c. 1860"], [1895, "1890-1920"]])
def test_years_formatted_as_dates_are_reported(tmp_path, dates):
    rows = [["text", "date"], *(["a", date] for date in dates)]
    with pytest.warns(CorpusWarning, match=f"format 'yyyy-mm-dd' shows the number {dates[0]} as"):
        corpus = read_corpus(save_sheet(tmp_path, rows, format_as_dates))
    assert corpus.unreadable.tolist() == [isinstance(date, int) for date in dates]


def test_a_day_in_1903_among_later_days_is_a_day(tmp_path):
    rows = [["text", "date"], ["a", datetime.date(1903, 5, 29)], ["b", datetime.date(1911, 1, 2)]]
    assert read_corpus(save_sheet(tmp_path, rows, format_as_dates)).years[0, 0] == 1903


def test_a_recent_day_among_medieval_years_is_reported(tmp_path):
    rows = [["text", "date"], ["a", datetime.date(2024, 1, 12)], ["b", "1245"]]
    with pytest.warns(CorpusWarning, match="2024-01-12 is centuries after"):
        read_corpus(save_sheet(tmp_path, rows, format_as_dates))
