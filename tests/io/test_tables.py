import csv
import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from kalends import CorpusWarning, read_corpus

ROWS = [
    ["ID", "Text", "Date", "Place"],
    ["00640214", 'Sciant presentes, et "futuri";\nquod ego', "1230x1240", "Düren"],
    ["00640215", "Notum sit omnibus", "1245.0", "York"],
    ["00640216", "Omnibus Christi fidelibus", "", "York"],
]
NAN = np.nan


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="corpus.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(tmp_path / name, **options)

    return write_and_read


def assert_clean(corpus):
    assert corpus.ids == [row[0] for row in ROWS[1:]]
    assert corpus.texts == [row[1] for row in ROWS[1:]]
    np.testing.assert_equal(corpus.years, [[1230, 1240], [1245, 1245], [NAN, NAN]])
    assert corpus.labels("PLACE") == ["Düren", "York", "York"]
    assert list(corpus.columns) == ["Date", "Place"]
    assert corpus.used == {"id": "ID", "text": "Text", "date": "Date"}


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
def test_separators_encodings_titles_and_empty_rows(read, separator, encoding):
    rows = [["Charters, by date"], ["Date", "2020"], [], *ROWS[:2], [""] * 4, *ROWS[2:], []]
    assert_clean(read(as_csv(rows, separator).encode(encoding)))


@pytest.mark.parametrize("word", ["città", "été", "Æthelred", "“quoted”", "£5", "cœur", "1230–40"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("padding", [0, 30_000])
def test_a_single_accent_comes_out_right_wherever_it_is(read, word, encoding, padding):
    text = "notum sit " * padding + f"Leo episcopus {word} servus"
    assert read(f"id,text\n1,{text}\n".encode(encoding)).texts == [text]


def test_named_encoding(read):
    content = "text\nTřebíč\n".encode("cp1250")
    assert read(content, encoding="cp1250").texts == ["Třebíč"]
    with pytest.raises(ValueError, match="cannot be read as utf-8"):
        read(content, encoding="utf-8")


def test_json_lines(read):
    lines = [json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]]
    assert_clean(read("\r\n\r\n".join(lines), "corpus.jsonl"))


def test_parquet(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {name: cells for name, *cells in zip(*ROWS, strict=True)}
    parquet.write_table(arrow.table(columns), tmp_path / "corpus.parquet")
    assert_clean(read_corpus(tmp_path / "corpus.parquet"))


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


@pytest.mark.parametrize(("name", "module"), [("a.xlsx", "openpyxl"), ("a.parquet", "pyarrow")])
def test_a_missing_library_is_named(read, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ImportError, match=f"pip install {module}"):
        read("", name)


def test_unquoted_tsv_keeps_its_quotes(read):
    corpus = read('id\ttext\n1\t"Sciant" omnes\n2\t"Notum\n', "corpus.tsv")
    assert corpus.texts == ['"Sciant" omnes', '"Notum']


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "is empty"),
        ("id,text\n", "a.csv", "no rows"),
        ('id,text\n1,"open\n2,b\n', "a.csv", "row 2 has a double quote"),
        ("id,text\n1,a, b\n", "a.csv", "row 2 has 3 cells"),
        ("id,words\n1,a\n", "a.csv", "'id', 'words' with the text option"),
        ("text,Text\na,b\n", "a.csv", "'text' or 'Text_2'"),
        ("text,date,year\na,1245,1246\n", "a.csv", "'date' or 'year'"),
        ("text,Date of issue\na,1245\n", "a.csv", "'Date of issue' with the date option"),
        ('{"text": "a"}\n{"text": \n', "a.jsonl", "line 2 is not valid JSON"),
        ("[" * 100_000, "a.jsonl", "line 1 is not valid JSON"),
        ('["a"]', "a.jsonl", "not a JSON object"),
        ('{"text": ["a"]}', "a.jsonl", "holds list"),
        ("text" + ",c" * 2000 + "\na\n", "a.csv", "more than 2,000 columns"),
        ("text" + ",c" * 1999 + "\na" * 26_000, "a.csv", "50,000,000 cells"),
        ("text\na\n", "a.ods", "save it as"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_named(read, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(content, name)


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


def test_unreadable_dates_are_neither_dated_nor_undated(read):
    content = "Title\ntext,from,to\na,1250,1240\n\nb,soon,\nc,,\nd,1245,1245\n"
    with pytest.warns(CorpusWarning, match="row 5: Cannot read the date 'soon'"):
        corpus = read(content)
    found = [(problem.kind, problem.place, problem.value) for problem in corpus.problems]
    assert found == [
        ("date", "corpus.csv, row 3", (1250, 1240)),
        ("date", "corpus.csv, row 5", "soon"),
    ]
    assert corpus.select(corpus.unreadable).texts == ["a", "b"]
    assert corpus.select(corpus.undated).texts == ["c"]
    assert corpus.select(corpus.dated).texts == ["d"]
    assert len(corpus.select([])) == 0


def test_empty_texts_and_repeated_ids_are_kept_and_reported(read):
    with pytest.warns(CorpusWarning):
        corpus = read("id,text\n1,\n1,b\n")
    assert corpus.texts == ["", "b"]
    assert [problem.kind for problem in corpus.problems] == ["text", "id"]


def test_jobs_without_dates(read):
    assert read("text,author\na, Jay \nb,\n").labels("Author") == ["Jay", None]
    assert not read("text,date\na,nonsense\n", dates=False).problems
    with pytest.raises(ValueError, match="date option"):
        read("text,author\na,Jay\n", dates=True)


def test_joining_a_file_of_undated_texts(read):
    both = read("id,text,date,Place\n1,a,1245,York\n").join(read("id,text,place,x\n2,b,Ely,y\n"))
    assert both.undated.tolist() == [False, True]
    assert both.columns == {"date": ["1245", None], "Place": ["York", "Ely"], "x": [None, "y"]}


def test_reigns_from_a_table(read, tmp_path):
    (tmp_path / "kings.csv").write_text("Ruler,Start,End\nLouis IX,1226-11-08,1270-08-25\n")
    corpus = read("text,date\na,3 Louis IX\n", reigns=tmp_path / "kings.csv")
    assert corpus.years.tolist() == [[1228, 1229]]
    assert tmp_path / "kings.csv" in corpus.sources


def test_reading_a_csv_file_imports_nothing_heavy(tmp_path):
    (tmp_path / "a.csv").write_text("text\na\n")
    code = "import sys, kalends; kalends.read_corpus(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.csv"], text=True)
    assert not {"scipy", "sklearn", "lxml", "openpyxl", "pyarrow"} & set(loaded.split())


def test_greek_code_page(read):
    text = "Ομολογώ ότι έλαβα παρά σου την τιμήν του αγρού"
    corpus = read(f"id,text\n1,{text}\n".encode("cp1253"))
    assert (corpus.texts, corpus.encodings) == ([text], {"corpus.csv": "Windows-1253"})
    assert not read(f"id,text\n1,{text}\n").encodings


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("text", ["a\x1bb", "été\x1b"])
def test_an_escape_character_is_text(read, text, encoding):
    assert read(f"id,text\n1,{text}\n".encode(encoding)).texts == [text]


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


def test_a_year_that_excel_made_into_a_day_is_reported(workbook, tmp_path):
    sheet = workbook["Charters"]
    sheet["C5"], sheet["C5"].number_format = 1245, "dd/mm/yyyy"
    workbook.save(tmp_path / "corpus.xlsx")
    with pytest.warns(CorpusWarning, match="row 5: The date 1903-05-29 is centuries after"):
        assert read_corpus(tmp_path / "corpus.xlsx").unreadable.tolist() == [False, True, False]
    sheet["C4"] = "12 March 1899"
    workbook.save(tmp_path / "corpus.xlsx")
    assert read_corpus(tmp_path / "corpus.xlsx").years[1, 0] == 1903
