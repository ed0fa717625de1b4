import csv
import datetime
import gzip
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
@pytest.mark.parametrize("padding", [1, 4000])
def test_a_single_accent_comes_out_right_wherever_it_is(read, word, encoding, padding):
    formula = "Sciant presentes et futuri quod ego dedi et concessi et hac carta mea confirmavi "
    text = formula * padding + f"Leo episcopus {word} servus servorum Dei"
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
        ("text\na\n", "a.xlsx.gz", "save it as"),
        ("text\na\n", "a.csv.gz", "a.csv.gz cannot be read as a gzip file"),
        (gzip.compress(b"text\na\n", mtime=0)[:-9], "a.csv.gz", "cannot be read as a gzip file"),
        ("", "a.json", "no rows"),
        ('[{"text": "a"},\n{"text": }]', "a.json", "line 2 is not valid JSON"),
        ('[{"text": "a"}, 5]', "a.json", "item 2 is not a JSON object"),
        ('{"a": [{"text": "a"}], "b": [{"text": "b"}]}', "a.json", "one JSON array"),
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
    with pytest.warns(CorpusWarning, match="row 5: The cell format 'dd/mm/yyyy'"):
        assert read_corpus(tmp_path / "corpus.xlsx").unreadable.tolist() == [False, True, False]
    sheet["C4"] = "12 March 1899"
    workbook.save(tmp_path / "corpus.xlsx")
    assert read_corpus(tmp_path / "corpus.xlsx").years[1, 0] == 1903


RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
JSON_LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (json.dumps(RECORDS), "a.json"),
        (json.dumps(RECORDS, indent=2), "a.jsonl"),
        (json.dumps({"title": "Charters", "tags": ["old"], "documents": RECORDS}), "a.json"),
        (JSON_LINES, "a.json"),
    ],
    ids=["array", "array named as lines", "enclosed array", "lines named as an array"],
)
def test_json(read, content, name):
    assert_clean(read(content, name))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (as_csv(ROWS), "a.csv.gz"),
        (as_csv(ROWS, "\t"), "a.TSV.GZ"),
        (JSON_LINES, "a.jsonl.gz"),
        (json.dumps(RECORDS), "a.json.gz"),
    ],
    ids=lambda value: value[:10],
)
def test_compressed_tables(read, content, name):
    assert_clean(read(gzip.compress(content.encode()), name))


def test_gzip_expansion_is_limited(read):
    with pytest.raises(ValueError, match=r"a\.csv\.gz .* 200 times its size"):
        read(gzip.compress(b"text\n" + b"a" * 21_000_000), "a.csv.gz")


STRAY_QUOTES = [
    ["id", "text", "date"],
    ["1", '"Sciant presentes', "1230"],
    ["2", "omnibus", "c. 1240"],
    ["3", 'fidelibus salutem"', "1250"],
    ["4", "ego", "1260"],
]


@pytest.mark.parametrize("title", ["", "Charters\n\n"])
def test_stray_quotes_in_tsv_are_characters(read, title):
    corpus = read(title + "".join("\t".join(row) + "\n" for row in STRAY_QUOTES), "a.tsv")
    assert corpus.texts == [row[1] for row in STRAY_QUOTES[1:]]
    assert corpus.years.tolist() == [[1230, 1230], [1230, 1250], [1250, 1250], [1260, 1260]]


def test_tsv_may_mix_quoted_cells_and_stray_quotes(read):
    corpus = read('"text"\tplace\tdate\n"a ""b"""\tYork\t1230\n"c\tEly"\t1240\n', "a.tsv")
    assert (corpus.texts, corpus.years[:, 0].tolist()) == (['a "b"', '"c'], [1230, 1240])


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2), (2, 1), (0, 2, 1), (1, 0, 2)])
def test_stray_quotes_in_csv_take_no_rows(read, separator, order):
    with pytest.raises(ValueError, match="row 2 has a double quote that takes the rows below"):
        read("".join(separator.join(row[n] for n in order) + "\n" for row in STRAY_QUOTES))


@pytest.mark.parametrize(
    "content",
    [
        'id\ttext\tdate\tnote\n1\t"a\t1230\n2\tb\t1240\tcopy\n3\tc"\t1250\n',
        'author,text\nJay,"a\nMadison,b"\nMadison,c\n',
        'id,text,date\n1,"a,1230\n2,b",1240\n',
        'id, text, date\n1, "a, 1230\n2, b", 1240\n',
    ],
    ids=["rows of several lengths", "no numbers", "two rows", "spaces"],
)
def test_further_stray_quotes(read, content):
    with pytest.raises(ValueError, match="takes the rows below"):
        read(content)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("header", [["id", "text"], ["text", "date"], ["id", "text", "date"]])
@pytest.mark.parametrize(
    "text",
    [
        "Tyger, tyger, burning bright,\nIn the forests, of the night;\nWhat, hand; or eye",
        "Paid 1,230 marks\nand 1,000 more",
        "one,6\nanother,7 and a third,8 had",
        "in which 1,138\ndied at\n33,000mph",
        "They were 5,000\n12,500 men, and 1,250,000 marks",
        "London, 3 May, 1845\nDear Sir,\nI thank you",
        "London, 3 May, 1845\nDear Sir",
        "1, in nomine\n2, domini\n3, amen",
        "a\n\tindented\n\tindented again",
        "a\n\tindented",
    ],
)
def test_a_quoted_text_may_have_lines_and_separators(read, separator, header, text):
    rows = [{"id": n, "text": text, "date": 1245} for n in (1, 2)]
    content = as_csv([header, *([row[name] for name in header] for row in rows)], separator)
    assert read(content).texts == [text, text]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Já Oldřich z Rožmberka vyznávám tímto listem přede všemi, ktož jej uzří"),
        ("cp1250", "My, Władysław, z łaski Bożej król, oznajmujemy wszystkim, którzy to ujrzą"),
        ("cp1251", "Се яз, князь великий, пожаловал есмь игумена с братьею"),
        ("koi8-r", "Се яз, князь великий, пожаловал есмь игумена с братьею"),
        ("cp866", "Се яз, князь великий, пожаловал есмь игумена с братьею"),
        ("mac-roman", "Heute früh schenkte der Fürst dem Kloster größere Äcker"),
        ("cp850", "Ce matin le vieux prince a donné à l'abbaye sa forêt et ses prés"),
        ("cp852", "My, Władysław, z łaski Bożej król, oznajmujemy wszystkim, którzy to ujrzą"),
        ("cp737", "Ο βασιλιάς έδωσε στο μοναστήρι τη γη"),
        ("iso8859-6", "هذا ما اشترى فلان بن فلان من الدار التي في المدينة"),
        ("euc-kr", "오늘 아침 늙은 왕은 수도원에 땅과 사람들을 주었다"),
        ("cp1254", "Bu mektubu gören herkes bilsin ki bağımı kardeşime bağışladım"),
        ("cp1255", "אנחנו העדים החתומים מטה מעידים על הדברים האלה"),
        ("cp1256", "هذا ما اشترى فلان بن فلان من الدار التي في المدينة"),
        ("gb18030", "立卖地契人今将自己的土地一段卖与他人为业"),
        ("cp932", "この土地を永代にわたって売り渡すことを証明します"),
    ],
)
@pytest.mark.parametrize("n_rows_before", [0, 2000])
def test_code_pages(read, encoding, text, n_rows_before):
    rows = [["text"], *[["Sciant presentes et futuri"]] * n_rows_before, [text]]
    assert read(as_csv(rows).encode(encoding)).texts[-1] == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1252", "la città è bella"), ("kz1048", "ӘҒҚ ҢӨҰ ҮҺІ")],
)
def test_an_encoding_that_cannot_be_told_is_asked_for(read, encoding, text):
    content = f"text\n{text}\n".encode(encoding)
    with pytest.raises(ValueError, match="with the encoding option"):
        read(content)
    assert read(content, encoding=encoding).texts == [text]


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


def test_a_stray_byte_garbles_nothing(read):
    content = "text\névêque de Châlons\n".encode() + b"caf\xe9\n"
    with pytest.raises(ValueError, match="utf-8: line 3 has a stray byte after 'caf'"):
        read(content)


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


BOOK = "THE MILL\n\nContents\n\nIt was late, and dark, and cold;\nthe miller slept."
GUTENBERG_FILES = [
    "The Project Gutenberg eBook of The Mill\n\nTitle: The Mill\nRelease date: May 1, 2004\n\n"
    f"*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n\n{BOOK}\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n\nUpdated editions will follow.\n",
    "Licence\r\n***START OF THIS PROJECT GUTENBERG EBOOK THE MILL, WITH A\r\nLONG TITLE***\r\n\r\n"
    f"Produced by A. Reader and the\r\nProofreading Team\r\n\r\n{BOOK}\r\n\r\n"
    "End of Project Gutenberg's The Mill\r\n\r\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\r\n",
    "Licence\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
    f"This etext was prepared by A. Reader.\n\n{BOOK}\n\nEnd of the Project Gutenberg Etext\n",
]


@pytest.mark.parametrize(
    "content", [*GUTENBERG_FILES, BOOK], ids=["new", "older", "oldest", "bare"]
)
def test_a_book_is_one_document_without_its_licence(read, tmp_path, content):
    for corpus in read(content, "mill.txt"), read_corpus(tmp_path):
        assert (corpus.ids, corpus.texts) == (["mill"], [BOOK])


@pytest.mark.parametrize("separator", ",\t")
def test_a_table_may_be_named_txt(read, separator):
    assert_clean(read(as_csv([["A title"], *ROWS], separator).encode("utf-16"), "a.txt"))
    assert read("text\na\nb\n", "a.txt").texts == ["a", "b"]
    with pytest.raises(ValueError, match="choose among 'Wortlaut', 'Zeit'"):
        read("Wortlaut\tZeit\na\t1245\n", "a.txt")
