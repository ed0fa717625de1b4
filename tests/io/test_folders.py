import numpy as np
import pytest

from kalends import CorpusWarning, read_corpus, write_results

TEI = "<TEI><teiHeader><origDate when='1200'/></teiHeader><text><body><p>a</p></body></text></TEI>"


@pytest.fixture
def folder(tmp_path):
    def fill(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf8")
        return tmp_path

    return fill


def test_texts_without_metadata(folder):
    path = folder({"Jay/2.txt": "b", "001.TXT": "a", "README.txt": "x", "._001.txt": "x"})
    corpus = read_corpus(path)
    assert (corpus.ids, corpus.texts) == (["001", "Jay/2"], ["a", "b"])
    assert corpus.labels("folder") == [None, "Jay"]
    with pytest.raises(ValueError, match="need a metadata table"):
        read_corpus(path, dates=True)


@pytest.mark.parametrize("names", [("001.txt", "sub\\b.txt"), ("001", "sub/b"), ("1", "B.txt")])
@pytest.mark.parametrize("table", ["metadata.csv", "list.csv"])
def test_metadata_names_files_in_any_usual_way(folder, names, table):
    rows = "File;Year;Author\n{1};1246;Jay\n{0};1245;Bede\n".format(*names)
    corpus = read_corpus(folder({"001.txt": "a", "sub/b.txt": "b", table: rows}))
    assert corpus.years[:, 0].tolist() == [1245, 1246]
    assert corpus.labels("author") == ["Bede", "Jay"]


def test_files_and_rows_that_do_not_match_are_reported(folder):
    path = folder({"a.txt": "a", "b.txt": "b", "metadata.csv": "id,date\na,soon\nc,1245\n"})
    with pytest.warns(CorpusWarning):
        corpus = read_corpus(path)
    assert [(problem.kind, problem.place) for problem in corpus.problems] == [
        ("metadata", "metadata.csv, row 3"),
        ("metadata", "b.txt"),
        ("date", "metadata.csv, row 2 (a.txt)"),
    ]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"x.csv": "id\na\n", "y.csv": "id\na\n"}, "metadata option"),
        ({"x.csv": "id,date\nq,1245\n"}, "id option"),
        ({"x.csv": "id,date\na,1245\na.txt,1246\n"}, "both describe"),
    ],
)
def test_doubtful_metadata(folder, tables, message):
    path = folder({"a.txt": "a", **tables})
    with pytest.raises(ValueError, match=message):
        read_corpus(path)
    assert read_corpus(path, metadata=False).texts == ["a"]


def test_metadata_dates_come_before_those_in_the_xml(folder):
    path = folder({"a.xml": TEI, "b.xml": TEI, "metadata.csv": "id,date\na,1245\nb,\n"})
    corpus = read_corpus(path)
    assert corpus.years[:, 0].tolist() == [1245, 1200]
    assert corpus.columns["date"] == ["1245", ""]


def test_a_broken_file_is_named_and_the_others_are_read(folder):
    path = folder({"good.xml": TEI, "cut.xml": TEI[:50], "other.xml": "<html/>"})
    with pytest.warns(CorpusWarning, match=r"cut\.xml"):
        corpus = read_corpus(path)
    assert corpus.ids == ["good"]
    assert [problem.place for problem in corpus.problems] == ["cut.xml", "other.xml"]


def test_a_link_back_to_the_folder_is_not_followed(folder):
    path = folder({"sub/a.txt": "a"})
    (path / "sub" / "loop").symlink_to(path, target_is_directory=True)
    assert read_corpus(path).texts == ["a"]


def test_nothing_to_read(tmp_path):
    with pytest.raises(ValueError, match=r"no \.txt or \.xml file"):
        read_corpus(tmp_path)
    with pytest.raises(FileNotFoundError, match="absent"):
        read_corpus(tmp_path / "absent.csv")


def test_a_word_file_without_a_copy_is_reported(folder):
    with pytest.warns(CorpusWarning, match=r"save it as \.txt"):
        corpus = read_corpus(folder({"a.txt": "a", "a.docx": "", "b.docx": ""}))
    assert [problem.place for problem in corpus.problems] == ["b.docx"]


def test_authors_and_works_are_taken_from_the_names(folder):
    names = "Anon_Play", "Austen_Emma_1", "Austen_Emma_2", "Orwell_1984", "Sue_Les_Mystères", "x"
    corpus = read_corpus(folder({f"{name}.txt": "a" for name in names}))
    assert corpus.labels("author") == [None, "Austen", "Austen", "Orwell", "Sue", None]
    assert corpus.labels("work") == [names[0], "Austen_Emma", "Austen_Emma", *names[3:]]


def test_numbered_works_of_named_authors(folder):
    corpus = read_corpus(folder({f"{name}.txt": "a" for name in ("Disputed_49", "Jay_2", "Jay_3")}))
    assert list(corpus.columns["author"]) == [None, "Jay", "Jay"]
    assert list(corpus.columns["work"]) == ["Disputed_49", "Jay_2", "Jay_3"]


@pytest.mark.parametrize(
    "names",
    [
        "charter_001 charter_002",
        "charter_001 letter_001 Ely_12r",
        "letter_to_Anne letter_to_John",
        "1850_Emma 1851_Ruth",
        "ms12_recto ms13_verso",
        "Austen_Emma Sue_Paris one two three",
    ],
)
def test_other_underscores_name_no_authors(folder, names):
    corpus = read_corpus(folder({f"{name}.txt": "a" for name in names.split()}))
    assert list(corpus.columns) == ["file"]


@pytest.mark.parametrize(
    ("files", "collections"),
    [
        (["ely/1/a", "ely/2/b", "york/c", "z"], ["ely", "ely", "york", None]),
        (["data/ely/1/a", "data/york/b"], ["ely", "york"]),
        (["data/ely/a", "data/york/b"], None),
    ],
)
def test_nested_folders_name_their_collection(tmp_path, files, collections):
    for file in files:
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{file}.txt").write_text("dedi")
    corpus = read_corpus(tmp_path)
    assert corpus.select(np.argsort(corpus.ids)).columns.get("collection") == collections


def test_restored_gaps_are_not_taken_for_metadata(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for n, text in enumerate(["Dis Manibus sacrum", "Dis Ma[..]bus sacrum"] * 3):
        (tmp_path / f"{n}.txt").write_text(text)
    run("restore . --out gaps.csv")
    assert list(read_corpus(tmp_path).columns) == ["file"]


SHARDS = {
    "part-10.jsonl": '{"text": "c", "year": 1300, "kind": "writ"}',
    "part-2.jsonl": '{"text": "a", "year": 1100}\n{"text": "b", "year": 1200}',
    "README.md": "About the data",
    "_SUCCESS": "",
}


def test_shards_are_read_as_one_table(folder):
    path = folder(SHARDS | {"z/part-2.jsonl": '{"text": "d", "year": "soon"}', "more.avro": "x"})
    with pytest.warns(CorpusWarning):
        corpus = read_corpus(path)
    assert (corpus.ids, corpus.texts) == (list("1234"), list("abcd"))
    assert corpus.years[:3, 0].tolist() == [1100, 1200, 1300]
    assert corpus.columns["kind"] == [None, None, "writ", None]
    places = [problem.place for problem in corpus.problems]
    assert places == [str(path / "more.avro"), "z/part-2.jsonl, line 1"]


def test_parquet_shards_may_stand_among_the_others(folder):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.table({"text": ["z"]}), (path := folder(SHARDS)) / "part-3.parquet")
    assert read_corpus(path).texts == list("abzc")


def test_results_are_not_written_among_shards(folder):
    path = folder(SHARDS)
    with pytest.raises(ValueError, match="part of the input"):
        write_results(path / "results.jsonl.gz", {}, read_corpus(path))


def test_other_tables_among_shards_are_refused(folder):
    with pytest.raises(ValueError, match="only if all are Parquet or JSON Lines"):
        read_corpus(folder(SHARDS | {"notes.csv": "a,b\n1,2"}))


def test_json_lines_beside_documents_are_their_metadata(folder):
    corpus = read_corpus(folder({"_a.txt": "words", "a.jsonl": '{"file": "_a", "year": 1100}'}))
    assert (corpus.texts, corpus.years[0, 0]) == (["words"], 1100)
