import json
import re
from pathlib import Path

import numpy as np
import pytest

import kalends

FORMATS = pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl"])
TEXTS = [
    "=SUM(A1) dedi",
    "- et concessi",
    "'=already marked",
    "'-44",
    "-44",
    "1245",
    "  indented\tand with a tab ",
    'He said "no",\n"and left\n\nagain',
    '"',
    "ἐν _x000A_ \x0b ἀρχῇ",
    "",
    "=" + " ".join(f"verbum{n}" for n in range(9000)),
]
DATES = ["1245", "44 BC", "100 BC - AD 5", "after 1250", "before 30 BC", "the feast of fools", ""]
REGISTER = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>
  <div type="charter" n="1"><docDate><date when="1245"/></docDate>
    <p>Ego Petrus dedi pratum.<note>Peter died in 1301.</note></p></div>
  <div type="charter" n="2"><p>Ego <persName>Odo</persName> dedi vineam.</p></div>
</body></text></TEI>"""


def write_records(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records), "utf8")


def assert_same_documents(first, second):
    assert (first.ids, first.texts) == (second.ids, second.texts)
    np.testing.assert_array_equal(first.years, second.years)
    np.testing.assert_array_equal(first.unreadable, second.unreadable)


def test_says_what_was_read_from_a_table(run, rows):
    printed = run("inspect corpus.csv").out
    first = min(rows[:80], key=lambda row: row["year"])
    assert "88 documents with 5,280 words" in printed
    assert "80 dated to one year, 8 undated" in printed
    assert f"from {first['year']} ({first['id']})" in printed
    assert re.search(r"year +80 +0000", printed)
    assert re.search(r"archive +88 +4 +A \(22\)", printed)
    assert rows[0]["text"][:100] in printed


def test_says_what_was_read_from_xml(run, rows):
    Path("register.xml").write_text(REGISTER)
    kept, left_out = run("inspect register.xml").out.split("Markup left out")
    assert re.search(r"docDate/date +1 +1 \(1245\)", kept)
    assert re.search(r"persName +1 +1", kept)
    assert re.search(r"note +4 +1", left_out)
    assert "Found none" in left_out


def test_shows_a_whole_text(run, rows):
    printed = run("inspect corpus.csv --show 0007").out
    assert rows[7]["text"] in printed
    assert "Likely" not in printed
    assert "No document has the id '7'" in run("inspect corpus.csv --show 7", code=1).err


@FORMATS
@pytest.mark.filterwarnings("ignore::kalends.CorpusWarning")
def test_the_table_reads_back_as_the_same_documents(run, rows, suffix):
    # Each of the other columns would be taken for the text or a date if it kept its name.
    rivals = {"Text": "x", "text_2": "y", "texte": "z", "year": 900, "year_min": 1, "Latest": 2000}
    records = [
        {"id": f"-0{n}", "words": text, "when": DATES[n % len(DATES)], **rivals}
        for n, text in enumerate(TEXTS)
    ]
    write_records("odd.jsonl", records)
    original = kalends.read_corpus("odd.jsonl", text="words", date="when")
    assert original.unreadable.sum() == 1
    run(f"inspect odd.jsonl --text words --date when --out once{suffix}")
    run(f"inspect once{suffix} --out twice{suffix}")
    assert_same_documents(original, kalends.read_corpus(f"twice{suffix}"))
    back = kalends.read_corpus(f"once{suffix}")
    assert_same_documents(original, back)
    assert back.labels("date_source") == original.date_sources
    assert set(back.labels("original_year")) == {"900"}


def test_other_tables_keep_their_apostrophes(rows):
    Path("own.csv").write_text("id,text,text_2\na,'=b,c\n")
    with pytest.raises(ValueError, match="text_2"):
        kalends.read_corpus("own.csv")
    assert kalends.read_corpus("own.csv", text="text").texts == ["'=b"]


@FORMATS
def test_the_table_may_stand_in_the_corpus_folder(run, rows, suffix):
    Path("edition").mkdir()
    Path("edition/register.xml").write_text(REGISTER)
    line = f"inspect edition --out edition/documents{suffix}"
    assert run(line) == run(line)
    back = kalends.read_corpus(f"edition/documents{suffix}")
    assert_same_documents(kalends.read_corpus("edition"), back)


def test_prints_the_findings(run, rows, tables):
    rows[1]["text"] = rows[0]["text"]
    rows[2] |= {"year": 1090, "text": rows[2]["text"] + " mil nonante"}
    rows[3] |= {"year": 1245, "text": rows[3]["text"] + " 1245"}
    rows[87]["text"] = "ἐν ἀρχῇ ἦν ὁ λόγος καὶ ὁ λόγος ἦν πρὸς τὸν θεόν καὶ θεὸς ἦν ὁ λόγος οὗτος"
    for row in rows[:60]:
        row["text"] += " Archives de l'Aube"
    tables.write("corpus.csv", rows)
    printed = run("inspect corpus.csv").out
    assert '"Archives de l\'Aube": 60 texts' in printed
    assert "and 57 more" in printed
    assert re.search(r"would read: 1 text.\n.*\n +0002 \(1090\).*mil nonante", printed)
    assert re.search(r"would not read: 1 text.\n.*\n +0003 ", printed)
    assert re.search(r"another language than the rest: 1 text.\n.*\n +0087 .* ἐν", printed)
    assert re.search(r"disagree: 2 texts in 1 set.\n.*\n +0000 \(\d+\), 0001", printed)
    assert "    0059 (" in run("inspect corpus.csv --all-findings").out


@pytest.mark.parametrize("texts", [[""], ["a"], ["", "?"] * 4, ["a b c d e f g h i"] * 6])
def test_corpora_with_nothing_to_compare(run, rows, texts):
    write_records("few.jsonl", [{"id": n, "text": text} for n, text in enumerate(texts)])
    assert f"{len(texts)} undated" in run("inspect few.jsonl").out


def test_texts_without_spaces_are_pointed_out(run, rows):
    Path("run-on.txt").write_text("indeinomine" * 10)
    printed = run("inspect run-on.txt").out
    assert "between words: 1 document. Their words cannot be compared.\n    run-on\n" in printed
    assert "hardly any spaces" not in run("inspect corpus.csv").out


def test_no_dates(run, rows):
    Path("authors.csv").write_text("text,year of birth\nverba,1200\n")
    assert "--date" in run("inspect authors.csv", code=1).err
    assert "1 undated" in run("inspect authors.csv --no-dates").out
