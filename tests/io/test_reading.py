import gzip
import subprocess
import sys

import pytest

from kalends import CorpusWarning


@pytest.mark.parametrize(("name", "module"), [("a.xlsx", "openpyxl"), ("a.parquet", "pyarrow")])
def test_a_missing_library_is_named(read, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ImportError, match=f"pip install {module}"):
        read("", name)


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
