import re
import tomllib
from pathlib import Path

import pytest

import kalends
from kalends._io.settings import check_options

COMMANDS = ["inspect", "date", "attribute --label author", "neighbors", "evaluate --folds 2"]


def write_edition(name, bodies):
    charters = "".join(
        f'<div type="charter" n="{Path(name).stem}{n}">{body}</div>'
        for n, body in enumerate(bodies)
    )
    Path(name).write_text(f"<TEI><text><body>{charters}</body></text></TEI>")


@pytest.fixture
def edition(rows):
    bodies = [
        f"<p>{row['text']}</p><closer>Actum <num>{row['truth']}</num> <name>{row['archive']}</name>"
        "</closer>"
        for row in rows[:20]
    ]
    write_edition("edition.xml", bodies)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_settings_file(run, rows, command):
    Path("s.toml").write_text('where = ["archive=A"]')
    assert "Read 22 documents" in run(f"{command} corpus.csv --settings s.toml").out


def test_a_typed_option_replaces_only_its_own_setting(run, rows):
    Path("s.toml").write_text('where = ["archive=A"]\ndate = "truth"')
    printed = run("inspect corpus.csv --settings s.toml --where archive=B --where archive=C").out
    assert "44 dated to one year." in printed


def test_the_command_does_not_override_dates_in_the_settings(run, rows):
    Path("s.toml").write_text("dates = false")
    assert "88 undated" in run("inspect corpus.csv --settings s.toml").out


def test_xpath_options(run, edition, rows, tables):
    xpaths = "--xpath-drop closer --xpath-date num --xpath-columns house=name[1] --where house=B"
    run(f"inspect edition.xml {xpaths} --out found.csv")
    found = [(row["text"], int(row["latest"])) for row in tables.read("found.csv")]
    assert found == [(row["text"], row["truth"]) for row in rows[1:20:4]]


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("edition.xml --xpath-drop nothing", 1, "'nothing' of --xpath-drop matches nothing"),
        ("edition.xml --xpath-columns date=num", 1, "--xpath-columns cannot .* use --xpath-date"),
        ("edition.xml --xpath-columns name[@n='a']", 2, "NAME=XPATH"),
        ("corpus.csv --where archive", 1, "Error: --where takes"),
        ("corpus.csv --xpath-drop closer", 1, "XPath goes with"),
        ("corpus.csv --settings none.toml", 1, "no settings file"),
        ("corpus.csv edition.xml --xpath-drop nothing", 1, "matches nothing"),
        ("corpus.csv edition.xml --text wording", 1, "no column 'wording'"),
        ("corpus.csv edition.xml --where archive=Z", 1, "meets --where"),
        ("corpus.csv --save-settings corpus.csv", 1, "is an input"),
    ],
)
def test_mistakes(run, edition, line, code, message):
    assert re.search(message, run(f"inspect {line}", code).err)


def test_each_source_gets_the_options_that_apply_to_it(run, edition, rows, tables):
    tables.write("german.csv", [{"id": "g", "Wortlaut": "ego dedi", "archive": "A"}])
    tables.write("none.csv", [{"id": "n", "text": "ego vendidi", "archive": "B"}])
    Path("mine.txt").write_text("ego concessi")
    options = "--text Wortlaut --xpath-drop closer --where archive=A --out all.csv"
    printed = run(f"inspect german.csv none.csv mine.txt edition.xml {options}")
    texts = [row["text"] for row in tables.read("all.csv")]
    assert texts == ["ego dedi", "ego concessi", *(row["text"] for row in rows[:20])]
    assert "mine.txt has no column 'archive'" in printed.err


def test_a_text_file_is_dated_against_a_steered_edition(run, edition, rows):
    Path("mine.txt").write_text(rows[0]["text"])
    options = "--xpath-drop closer --xpath-date num --xpath-columns house=name --where house!=D"
    printed = run(f"date edition.xml {options} --undated mine.txt")
    assert "15 dated, 1 to date" in printed.out
    assert re.search(r"^mine +1\d{3} ", printed.out, re.MULTILINE)
    assert "no column" not in printed.err


def test_queries_are_prepared_like_the_corpus(run, edition, rows):
    text = rows[0]["text"]
    write_edition("with.xml", [f"<p>{text}</p><closer>Actum Romae feliciter</closer>"])
    write_edition("without.xml", [f"<p>{text}</p>"])
    for queries in ("with.xml", "without.xml"):
        printed = run(f"neighbors edition.xml --xpath-drop closer -n 1 --queries {queries}")
        assert printed.out.split()[-2:] == ["edition0", "1.0"]


def test_a_folder_can_be_read_without_its_tables(run, edition):
    assert "names a file" in run("inspect .", code=1).err
    assert "Read 20 documents" in run("inspect . --no-metadata").out


def test_outputs_replace_no_file_that_the_settings_name(run, rows):
    Path("own").mkdir()
    Path("own/s.toml").write_text('reigns = "reigns.csv"')
    Path("own/reigns.csv").write_text("ruler,start,end\nLouis IX,1226-11-08,1270-08-25\n")
    for output in ("--out own/reigns.csv", "--save own/s.toml"):
        line = f"date corpus.csv --settings own/s.toml --reigns english {output}"
        assert "is an input" in run(line, code=1).err


def test_saved_settings_read_the_same_documents(run, edition, rows):
    Path("own").mkdir()
    Path("notes.csv").write_text("id,year\n" + "".join(f"edition{n},900\n" for n in range(20)))
    options = "--metadata notes.csv --xpath-columns house=name --xpath-drop closer --where house=A"
    run(f"inspect edition.xml {options} --save-settings own/s.toml")
    corpus = kalends.read_corpus("edition.xml", settings="own/s.toml")
    assert corpus.texts == [row["text"] for row in rows[:20:4]]
    assert (corpus.years == 900).all()
    assert "it exists" in run("inspect edition.xml --save-settings own/s.toml", code=1).err


def test_the_examples_in_saved_settings_are_valid(run, rows):
    run("inspect corpus.csv --save-settings s.toml")
    examples = tomllib.loads(re.sub(r"(?m)^# (?=\w+ = )", "", Path("s.toml").read_text()))
    check_options(examples)
    assert {"where", "xpath_drop", "xpath_columns"} <= examples.keys()


def test_problems_are_summed_up_unless_all_are_asked_for(run, rows, tables):
    for row in rows[:30]:
        row["year"] = "1250-1240"
    tables.write("corpus.csv", rows)
    summary = run("inspect corpus.csv").err
    assert "runs backwards (30)" in summary
    assert summary.count("corpus.csv, row") == 3
    assert "--all-problems" in summary
    whole = run("inspect corpus.csv --all-problems").err
    assert whole.count("corpus.csv, row") == 30
    assert "--all-problems" not in whole


def column(rows, name):
    return [row[name] for row in rows]


def test_says_what_it_assumed_in_reading(run, rows):
    with Path("corpus.csv").open("a", encoding="cp1252") as file:
        file.write("x,999,,,,Düren\ny,after 1200,,,,dedi\n")
    printed = run("date corpus.csv").out
    assert "Took corpus.csv for Windows-125" in printed  # Several of these pages have the ü.
    assert "The dates run from 999 to" in printed
    assert "only an earliest or a latest year: 1 document" in printed
    assert "Took" not in run("neighbors corpus.csv --encoding cp1250").out
