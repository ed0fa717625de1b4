"""Answers that hang on one document, or on an editor's restorations, in every command."""

import re

import pytest

QUESTIONS = {
    "date": "date",
    "quantity": "attribute --label year --as numbers",
    "label": "attribute --label author",
    "claim": "verify --label author --claim Anselm",
    "place": "locate",
}


@pytest.mark.parametrize("command", QUESTIONS.values(), ids=QUESTIONS)
def test_an_answer_that_hangs_on_one_document_is_marked(run, rows, tables, command):
    rows[0]["text"] = tables.invent(letters=("hkwxz", "iuy"))[0]["text"]
    rows[80]["text"] = rows[0]["text"][:250]
    tables.write("corpus.csv", tables.with_places(rows))
    printed = run(f"{command} corpus.csv --out found.csv").out
    first, *others = tables.read("found.csv")
    assert (first["fragile"], first["without_parallel"]) == ("True", "")
    assert all(row["without_parallel"] for row in others)
    n_fragile = 1 + sum(row["fragile"] == "True" for row in others)
    assert f"marked fragile: {n_fragile} of 8 answers" in printed
    assert re.search(r"0080: .*\. Without 0000: no evidence", printed)


def test_the_terminal_names_a_rows_doubts(run, rows, tables):
    rows[80]["text"] = "?"
    tables.write("corpus.csv", rows)
    heading, first, *_ = run("date corpus.csv").out.partition("\n\n")[2].splitlines()
    assert heading.split()[-2:] == ["doubts", "parallels"]
    assert first.split() == ["0080", "no_evidence"]


@pytest.mark.parametrize("command", QUESTIONS.values(), ids=QUESTIONS)
def test_restorations_are_read_only_if_asked_for(run, rows, tables, command):
    rows[80]["text"] = f"[{rows[80]['text']}]"
    tables.write("corpus.csv", tables.with_places(rows))
    for options, lacks in ("", "True"), ("--restored", "False"):
        run(f"{command} corpus.csv --notation leiden {options} --out found.csv")
        first = tables.read("found.csv")[0]
        assert (first["id"], first["no_evidence"], first["unfamiliar"]) == ("0080", lacks, "False")


def test_rolling_reads_restorations_only_if_asked(run, rows, tables):
    rows[80]["text"] = f"[{rows[80]['text']}]"
    tables.write("corpus.csv", rows)
    assert "Left out 1 chosen" in run("rolling corpus.csv --notation leiden").err
    run("rolling corpus.csv --notation leiden --restored --out found.csv --windows windows.csv")
    segment, window = tables.read("found.csv")[0], tables.read("windows.csv")[0]
    assert segment["opening"].startswith(rows[80]["text"][:7])
    assert segment["unfamiliar"] == window["unfamiliar"] == "False"


def test_evaluate_reads_restorations_only_if_asked(run, rows, tables):
    tables.write("corpus.csv", [x | {"text": f"{x['text'][:6]} [{x['text'][7:]}]"} for x in rows])
    errors = [
        float(re.search(r"Mean error +(\S+)", run(f"evaluate corpus.csv --folds 2 {x}").out)[1])
        for x in ("--notation leiden", "--notation leiden --restored", "--notation plain")
    ]
    assert errors[0] > 1.5 * max(errors[1:])
