"""Kept rows come out as they went in, whatever the format."""

import datetime
import decimal
import gzip
import io
import json
from pathlib import Path

import pytest

import kalends
from kalends._io.compression import packing, unpacking

arrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")

A, B = "alpha beta gamma delta epsilon zeta eta theta", "uno dos tres cuatro cinco seis siete ocho"
LINES = [
    f'{{"id":1,  "text":"{A}", "x":1.10, "n":Infinity, "q":3}}\r\n',
    f'{{"id":{2**70}, "text":"{A} iota", "t":"2020-01-01T00:00:00+02:00", "q":1}}\n',
    f'{{"text":"{B} \\u00e9\\ud800","id":3}}\n',
    '{"id":4,"text":null}\n',
    f'{{"id":5,"text":"{A}","q":null}}',
]


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stored, packing(stored, path) as file:
        file.write(text.encode())
    return name


def read(name):
    with Path(name).open("rb") as stored, unpacking(stored, Path(name)) as file:
        return file.read().decode()


@pytest.mark.parametrize("packed", ["", ".gz", ".bz2", ".xz", ".zst", ".lz4"])
def test_lines_are_copied_as_they_are(packed):
    source = write(f"in.jsonl{packed}", "\ufeff" + "".join(LINES[:2]) + "\n" + "".join(LINES[2:]))
    found = kalends.deduplicate(source, f"out.jsonl{packed}")
    assert read(f"out.jsonl{packed}") == "".join(LINES[1:4])
    assert found.to_columns()["dropped_for"] == [str(2**70)] * 2
    assert found.kept.tolist() == [False, True, True, True, False]
    with pytest.warns(kalends.CorpusWarning):
        assert len(kalends.read_corpus(f"out.jsonl{packed}", dates=False)) == 3
    if packed:
        Path(source).write_bytes(Path(source).read_bytes()[:-9])
        with pytest.raises(ValueError, match="cannot be read as a"):
            kalends.deduplicate(source, "never.jsonl")
        assert not Path("never.jsonl").exists()


@pytest.mark.parametrize(
    ("keep", "row"), [("first", 0), ("longest", 1), ("max:q", 0), ("min:Q", 1)]
)
def test_the_choice_of_what_to_keep(keep, row):
    found = kalends.deduplicate(write("in.jsonl", "".join(LINES)), keep=keep)
    assert found.matches[4] == row


def test_the_best_by_time_or_by_numbers_in_text():
    write(
        "in.csv", f"text,at,size,tag\n{A},2020-01-01T12:00+09:00,9,a\n{A},2020-01-01T05:00Z,10,b\n"
    )
    for keep in ("max:at", "max:size"):
        assert kalends.deduplicate("in.csv", keep=keep).kept.tolist() == [False, True]
    for keep, message in [
        ("max:tag", "only numbers"),
        ("max:no", "no column"),
        ("best", "must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            kalends.deduplicate("in.csv", keep=keep)


def typed_table():
    noon = datetime.datetime(2020, 1, 1, 12, tzinfo=datetime.UTC)
    columns = {
        "id": arrow.array([7, 8, 2**62], "int64"),
        "text": arrow.array([A, A, f"{B} {A}"], arrow.large_string()),
        "at": arrow.array([noon] * 3, arrow.timestamp("ms", "Asia/Tokyo")),
        "blob": [b"\0", b"", None],
        "size": arrow.array([float("inf"), 0, 1.1], "float32"),
        "price": [decimal.Decimal("1.10")] * 3,
        "tags": [[{"a": 1}], [], None],
        "kind": arrow.array(["x", "y", "x"]).dictionary_encode(),
    }
    return arrow.table(columns, metadata={"origin": "here"})


@pytest.mark.parametrize("options", [{}, {"where": "price=1.10"}])
def test_parquet_keeps_its_schema(options):
    parquet.write_table(typed_table(), "in.parquet", compression="zstd", row_group_size=2)
    kalends.deduplicate("in.parquet", "out.parquet", **options)
    before, after = parquet.read_table("in.parquet"), parquet.read_table("out.parquet")
    assert after.schema.equals(before.schema, check_metadata=True)
    assert after.to_pylist() == before.take([0, 2]).to_pylist()
    assert parquet.read_metadata("out.parquet").row_group(0).column(0).compression == "ZSTD"
    kalends.deduplicate("in.parquet", "cut.parquet", cut_repeats=5, **options)
    assert parquet.read_table("cut.parquet")["text"].to_pylist() == [A, f"{B} "]


@pytest.mark.parametrize(("unit", "time"), [("ns", 1), ("us", -(2 * 10**16))])
def test_sparks_times_keep_their_range_or_their_precision(unit, time):
    table = arrow.table({"text": [A], "at": arrow.array([time], arrow.timestamp(unit))})
    parquet.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True)
    kalends.deduplicate("in.parquet", "out.parquet")
    assert parquet.read_table("out.parquet", coerce_int96_timestamp_unit=unit) == table


def test_a_data_frames_index_survives():
    pandas = pytest.importorskip("pandas")
    for index in (pandas.RangeIndex(10, 13, name="key"), pandas.RangeIndex(5, 8), ["a", "b", "c"]):
        frame = pandas.DataFrame({"text": [A, A, B]}, index)
        frame.to_parquet("in.parquet")
        assert kalends.deduplicate("in.parquet", "out.parquet").ids == list(map(str, index))
        pandas.testing.assert_frame_equal(pandas.read_parquet("out.parquet"), frame.iloc[[0, 2]])


def test_another_format_holds_the_same_values_or_is_refused():
    table = typed_table()
    for names, out, message in [
        (["text", "blob"], "out.jsonl", "binary in the column 'blob'"),
        (["text", "size"], "out.jsonl", "infinity or NaN in the column 'size'"),
        (["text"], "out.csv", "keeps the values"),
    ]:
        parquet.write_table(table.select(names), "in.parquet")
        with pytest.raises(ValueError, match=message):
            kalends.deduplicate("in.parquet", out)
        assert not Path(out).exists()
    parquet.write_table(table.select(["id", "text", "at", "tags"]), "in.parquet")
    kalends.deduplicate("in.parquet", "out.jsonl")
    records = list(map(json.loads, read("out.jsonl").splitlines()))
    assert records[0] == {"id": 7, "text": A, "at": "2020-01-01T21:00:00+09:00", "tags": [{"a": 1}]}
    kalends.deduplicate("out.jsonl", "back.parquet")
    assert parquet.read_table("back.parquet").to_pylist() == records
    with pytest.raises(ValueError, match="do not fit Parquet"):
        kalends.deduplicate(
            write("in.jsonl", '{"text":"a","x":1}\n{"text":"b","x":"1"}'), "a.parquet"
        )


def test_a_folder_of_shards_is_mirrored():
    write("in/part-10.jsonl.gz", LINES[0] + LINES[2])
    write("in/part-9.jsonl", LINES[0])
    write("elsewhere/empty.jsonl", "")
    Path("in/linked").symlink_to(Path("elsewhere").resolve())
    parquet.write_table(arrow.table({"body": [A]}), "in/z.parquet")
    for name in ("_SUCCESS", "README.md", "info.json"):
        write(f"in/{name}", '{"rows": 4}')
    with pytest.warns(kalends.CorpusWarning, match=r"Left out 1 file.*info\.json"):
        found = kalends.deduplicate(["in", "in/part-9.jsonl"], "out")
    assert found.ids == ["1", "1", "3", "z.parquet:1"]
    names = ["part-9.jsonl", "part-10.jsonl.gz", "linked/empty.jsonl"]
    assert [read(f"out/{name}") for name in names] == [LINES[0], LINES[2], ""]
    assert parquet.read_table("out/z.parquet").shape == (0, 1)
    Path("in/info.json").unlink()
    for out, message in [("out", "new or empty"), ("in/new", "part of"), ("a.parquet", "differ")]:
        with pytest.raises(ValueError, match=message):
            kalends.deduplicate("in", out)
    kalends.deduplicate("in", "one.jsonl")
    assert read("one.jsonl") == LINES[0] + LINES[2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_delimited_rows_are_copied_as_they_are(encoding):
    rows = [
        "My corpus\r\n\r\nNr;Text;Note\r\n",
        f'007;"{A}";=1+1\r\n',
        f'008;"{A}";"two\r\nlines"\r\n',
        f'009;"Même été\r\n{B}; ""so""";café \r\n\r\n',
        f"010;Zero {A};x",
    ]
    Path("in.csv").write_bytes("".join(rows).encode(encoding))
    kalends.deduplicate("in.csv", "out.csv", min_similarity=1)
    assert Path("out.csv").read_bytes() == "".join(rows[:2] + rows[3:]).encode(encoding)
    kalends.deduplicate("in.csv", "cut.csv", min_similarity=1, cut_repeats=5, where="nr!=009")
    assert Path("cut.csv").read_bytes().decode(encoding) == "".join(rows[:2]) + "\r\n010;Zero ;x"


def test_json_that_cannot_be_streamed():
    records = [{"id": 1, "text": A}, {"id": 2, "text": A}, {"id": 3, "text": "é"}]
    for content in (records, {"about": "x", "rows": records}):
        kalends.deduplicate(write("in.json", json.dumps(content)), "out.json")
        kept = records[::2] if content is records else content | {"rows": records[::2]}
        assert json.loads(read("out.json")) == kept
    lines = [json.dumps(record, ensure_ascii=False) + "\r\n" for record in records]
    Path("in.jsonl").write_bytes("".join(lines).encode("utf-16"))
    kalends.deduplicate("in.jsonl", "out.jsonl")
    assert Path("out.jsonl").read_bytes() == "".join(lines[::2]).encode("utf-16")


def test_a_workbook_keeps_its_cells_and_sheets():
    openpyxl = pytest.importorskip("openpyxl")
    workbook, day = openpyxl.Workbook(), datetime.datetime(2001, 2, 3)
    rows = [("id", "text", "seen"), (1, A, day), (2, A, 1.5), (3, B, "007"), (4, B, None)]
    for row in rows:
        workbook.active.append(row)
    workbook.active["C4"].font = openpyxl.styles.Font(bold=True)
    workbook.create_sheet("notes").append(["mine"])
    workbook.save("in.xlsx")
    kalends.deduplicate("in.xlsx", "out.xlsx")
    copy = openpyxl.load_workbook("out.xlsx")
    assert list(copy.active.values) == [rows[0], rows[1], rows[3]]
    assert (copy.active["C3"].font.bold, copy["notes"]["A1"].value) == (True, "mine")
    workbook.active["B5"] = f"Two_x000D_\nlines {A} end"
    workbook.save("in.xlsx")
    kalends.deduplicate("in.xlsx", "cut.xlsx", min_similarity=1, cut_repeats=5)
    assert kalends.read_corpus("cut.xlsx").texts == [A, B, "Two\nlines end"]


def test_only_the_text_changes_where_a_repeat_is_cut():
    line = '{ "a" : {"text":"x"}, "n":1.10, "text" : "%s" , "z":[NaN]}\n'
    write("in.jsonl", line % A + line % f"{B} é {A}")
    found = kalends.deduplicate("in.jsonl", "out.jsonl", cut_repeats=5)
    assert read("out.jsonl") == line % A + line % f"{B} é "
    assert found.characters_cut.tolist() == [0, len(A)]


def test_others_are_not_merged_with_the_corpus():
    lines = [json.dumps({"doc": text}) + "\n" for text in (A, f"{B} {B.title()} {A} x", B, B)]
    write("test.csv", f"id,question\nstub,uno dos\nq7,{A}\n")
    source = write("in.jsonl", "".join(lines))
    found = kalends.deduplicate(
        source, "out.jsonl", others="test.csv", text="doc", others_text="question"
    )
    assert read("out.jsonl") == "".join(lines[2:])
    assert found.to_columns() == {
        "id": ["1", "2"],
        "dropped_for": ["q7", "q7"],
        "relation": ["copies", "contains"],
        "similarity": [1, 1],
    }
    with pytest.raises(ValueError, match="is an input"):
        kalends.deduplicate(source, "more.jsonl", others=write("more.jsonl", lines[0]), text="doc")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "a', "line 3002 is not valid JSON"),
        (b"[1]", "line 3002 is not a JSON object"),
        (b'{"text": "\xe9"}', "line 3002 is not in UTF-8"),
        (b'{"text": ["a"]}', "row 3001: 'text' holds list"),
    ],
)
def test_a_bad_line_is_named(line, message):
    Path("in.jsonl").write_bytes(b'{"text": "a"}\n' * 3000 + b"\n" + line)
    with pytest.raises(ValueError, match=message):
        kalends.deduplicate("in.jsonl", "out.jsonl")
    assert not Path("out.jsonl").exists()


def test_texts_in_memory_are_sent_to_the_functions_for_them():
    frame = pytest.importorskip("pandas").DataFrame({"text": [A, B]})
    with pytest.raises(TypeError, match=r"not DataFrame\. For texts in memory, use find_copies"):
        kalends.deduplicate(frame)
    with pytest.raises(TypeError, match="not Series"):
        kalends.deduplicate(write("in.jsonl", LINES[0]), others=frame.text)


def test_a_file_that_changes_meanwhile_is_noticed():
    def tokens(text):
        write("in.jsonl", LINES[2] + LINES[0])
        return text.split()

    with pytest.raises(ValueError, match="changed while"):
        kalends.deduplicate(write("in.jsonl", LINES[0] * 2), "out.jsonl", tokenizer=tokens)
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("rows", [["", *LINES[:1] * 2], ["text\n", "a b\n", "a b\n"], ["", "", ""]])
def test_standard_streams(pack, rows, monkeypatch, capsysbinary):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(pack("".join(rows).encode()))))
    kalends.deduplicate("-", "-")
    assert capsysbinary.readouterr().out.decode() == "".join(rows[:2])


@pytest.mark.parametrize(
    "scores",
    [
        [2**62 + 1, 2**62 + 2, 2**62],
        [2**70 + 1, 2**70 + 2, 2**70],
        [str(2**62 + 1), str(2**62 + 2), "7"],
        [f"2020-01-01T00:00:00.{digits}Z" for digits in ("000000001", "00000001", "0")],
    ],
)
@pytest.mark.parametrize(("keep", "row"), [("max:q", 1), ("min:q", 2)])
def test_close_scores_do_not_tie(scores, keep, row):
    lines = [json.dumps({"text": A, "q": score}) for score in [*scores, None]]
    found = kalends.deduplicate(write("in.jsonl", "\n".join(lines)), keep=keep)
    assert found.kept.nonzero()[0].tolist() == [row]
